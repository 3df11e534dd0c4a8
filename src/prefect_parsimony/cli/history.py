"""`parsimony history`: list the runs."""

import argparse
import json
from typing import TYPE_CHECKING, Any

from prefect_parsimony.cli.options import Commands, add_command, add_out, place_of
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say, show_table

if TYPE_CHECKING:
    from prefect_parsimony.history import History, StoredRun


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "history", handle, "list the runs, and the model in force")
    parser.add_argument("target", metavar="SPEC", nargs="?", help="a spec's file, name or folder (default: every spec)")
    add_out(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, one object a run")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.history import History, StorageError

    place = place_of(arguments.target or arguments.out, arguments.out)
    if not place.exists():
        raise StorageError(f"There are no runs in {place}. Name their folder with --out.")
    inner = [History(place / name) for name, entry in place.entries().items() if entry["type"] == "directory"]
    listed = {history: runs for history in [History(place), *inner] if (runs := history.runs())}
    if arguments.json:
        print(json.dumps([_entry(history, run) for history, runs in listed.items() for run in runs], indent=2))
    elif not listed:
        say(f"There are no runs in {place}.")
    else:
        for history, runs in listed.items():
            _show(history, runs)
    return Status.DONE


def _entry(history: "History", run: "StoredRun") -> dict[str, Any]:
    ruling = history.ruling(run)
    return history.outcome(run).model_dump(mode="json") | {
        "spec": history.place.name,
        "folder": run.place.location,
        "pending": None if ruling else run.manifest.pending,
        "ruling": ruling and ruling.model_dump(mode="json"),
    }


def _show(history: "History", runs: "list[StoredRun]") -> None:
    selected = [run for run in runs if run.selected]
    rows, notes = [], []
    for run in runs:
        past = history.outcome(run)
        rows.append([run.id, past.status, f"{past.rows:,}", past.chosen, past.action, past.serving])
        if ruling := history.ruling(run):
            notes.append(
                f"{run.id}: {ruling.by} {ruling.verdict} {ruling.model} at {ruling.at:%F %R} UTC: {ruling.reason}"
            )
        elif run.manifest.pending and run is selected[-1]:
            notes.append(f"{run.id}: {run.manifest.pending} waits for `parsimony approve` or `reject`.")
    say(history.place, "bold")
    show_table(["run", "status", "rows", "chosen", "action", "serving"], rows, numbers=["rows"])
    for note in notes:
        say(note)
    say(f"In force: {history.outcome(selected[-1]).serving if selected else 'no model'}\n")
