"""`parsimony history`: list the runs, and what people did between them."""

import argparse
import json
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from prefect_parsimony.cli.acts import in_force
from prefect_parsimony.cli.options import Commands, add_command, add_out, place_of
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say, show_table

if TYPE_CHECKING:
    from prefect_parsimony.history import History, StoredRun
    from prefect_parsimony.history.documents import Rollback


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "history", handle, "list the runs, and the model in force")
    parser.add_argument("target", metavar="SPEC", nargs="?", help="a spec's file, name or folder (default: every spec)")
    add_out(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, one object a run or rollback")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.history import History, StorageError

    place = place_of(arguments.target or arguments.out, arguments.out)
    if place.bucket:
        place.require_folder()
    if not place.exists():
        raise StorageError(f"There are no runs in {place}. Name their folder with --out.")
    inner = [History(place / name) for name, entry in place.entries().items() if entry["type"] == "directory"]
    found = {history: history.runs() for history in [History(place), *inner]}
    listed = {history: runs for history, runs in found.items() if runs or history.rollbacks()}
    if arguments.json:
        print(json.dumps([entry for history, runs in listed.items() for entry in _entries(history, runs)], indent=2))
    elif not listed:
        say(f"There are no runs in {place}.")
    else:
        for history, runs in listed.items():
            _show(history, runs)
    return Status.DONE


def _entries(history: "History", runs: "list[StoredRun]") -> list[dict[str, Any]]:
    """Runs and rollbacks in their order. A handover goes with the entry that it followed."""
    waiting = history.waiting(runs)
    entries = {run.manifest.number: _of_run(history, run, waits=run == waiting) for run in runs}
    entries |= {rollback.number: _of_rollback(history, rollback) for rollback in history.rollbacks()}
    for handover in history.handovers():
        if before := [number for number in entries if number < handover.number]:
            facts = handover.model_dump(mode="json", include={"by", "at", "reason"})
            entries[max(before)]["handovers"].append(facts | {"response": handover.owner.target.response})
    return [entries[number] for number in sorted(entries)]


def _of_run(history: "History", run: "StoredRun", *, waits: bool) -> dict[str, Any]:
    ruling = history.ruling(run)
    return history.outcome(run).model_dump(mode="json") | {
        "spec": history.place.name,
        "folder": run.place.location,
        "held": run.held,
        "pending": run.manifest.pending if waits else None,
        "ruling": ruling and ruling.model_dump(mode="json"),
        "rollback": None,
        "handovers": [],
    }


def _of_rollback(history: "History", rollback: "Rollback") -> dict[str, Any]:
    """With the keys of a run, which describe the run whose model came back."""
    facts = rollback.model_dump(mode="json", include={"run", "model", "previous", "by", "at", "reason"})
    return rollback.manifest.summary.model_dump(mode="json") | {
        "started": facts["at"],
        "status": "rollback",
        "serving": rollback.model,
        "action": "rollback",
        "spec": history.place.name,
        "folder": history.folder_of(rollback).location,
        "held": False,
        "pending": None,
        "ruling": None,
        "rollback": facts,
        "handovers": [],
    }


def _show(history: "History", runs: "list[StoredRun]") -> None:
    entries = _entries(history, runs)
    say(history.place, "bold")
    show_table(["run", "status", "rows", "chosen", "action", "serving"], map(_row, entries), numbers=["rows"])
    for entry in entries:
        for note in _notes(entry):
            say(f"{entry['run']}: {note}")
    if (waiting := history.waiting(runs)) and (incumbent := waiting.record().incumbent):
        for hold in incumbent.holds:
            say(f"Held: {hold.message}")
    say(f"{in_force(history, runs)}\n")


def _row(entry: dict[str, Any]) -> list[object]:
    status = "held" if entry["held"] else entry["status"]
    return [entry["run"], status, f"{entry['rows']:,}", entry["chosen"], entry["action"], entry["serving"]]


def _notes(entry: dict[str, Any]) -> Iterator[str]:
    if ruling := entry["ruling"]:
        yield _signed(ruling, f"{ruling['verdict']} {ruling['model']}")
    if entry["pending"]:
        fitted = ", fitted on this run's rows," if entry["held"] else ""
        yield f"{entry['pending']}{fitted} waits for `parsimony approve` or `reject`."
    if rollback := entry["rollback"]:
        yield _signed(rollback, f"rolled {rollback['previous']} back to this run's {rollback['model']}")
    for handover in entry["handovers"]:
        yield _signed(handover, f"then handed the history to another job, which models {handover['response']},")


def _signed(act: dict[str, Any], what: str) -> str:
    return f"{act['by']} {what} at {datetime.fromisoformat(act['at']):%F %R} UTC: {act['reason']}"
