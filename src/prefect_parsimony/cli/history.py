"""`parsimony history`: list the runs, and what people did between them."""

import argparse
import json
from collections.abc import Iterator
from datetime import datetime
from typing import TYPE_CHECKING, Any

from prefect_parsimony.cli.acts import in_force, segmented
from prefect_parsimony.cli.options import Commands, add_command, add_out, place_of
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say, show_table

if TYPE_CHECKING:
    from prefect_parsimony.production.history import SegmentedHistory, StoredRun
    from prefect_parsimony.production.history.documents import Rollback, SegmentRollback
    from prefect_parsimony.production.history.ledger import Ledger

_COUNTED = ("replaced", "held", "failed", "absent", "unchanged")


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "history", handle, "list the runs, and the model in force")
    parser.add_argument("target", metavar="SPEC", nargs="?", help="a spec's file, name or folder (default: every spec)")
    add_out(parser)
    parser.add_argument("--segment", metavar="LABEL", help="under `by`, list one segment's history")
    parser.add_argument("--json", action="store_true", help="print JSON, one object a run or rollback")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.production.history import History, StorageError

    place = place_of(arguments.target or arguments.out, arguments.out)
    if place.bucket:
        place.require_folder()
    if not place.exists():
        raise StorageError(f"There are no runs in {place}. Name their folder with --out.")
    inner = [History(place / name) for name, entry in place.entries().items() if entry["type"] == "directory"]
    histories: list[Ledger] = [History(place), *inner]
    if arguments.segment is not None:
        if not arguments.target:
            raise StorageError("Name the spec whose segment that is.")
        segments = segmented(History(place), named=True)
        histories = [segments.whole_ledger(arguments.segment)] if segments else []
    found = [(history, history.runs()) for history in histories]
    listed = [(history, runs) for history, runs in found if runs or history.rollbacks()]
    if arguments.json:
        print(json.dumps([entry for history, runs in listed for entry in _entries(history, runs)], indent=2))
    elif not listed:
        say(f"There are no runs in {place}.")
    else:
        for history, runs in listed:
            _show(history, runs)
    return Status.DONE


def _entries(history: "Ledger", runs: "list[StoredRun]") -> list[dict[str, Any]]:
    """Runs and rollbacks in their order. A handover goes with the entry that it followed."""
    from prefect_parsimony.production.history import History, SegmentedHistory

    waiting = history.waiting(runs)
    entries = {run.manifest.number: _of_run(history, run, waits=run == waiting) for run in runs}
    entries |= {rollback.number: _of_rollback(history, rollback) for rollback in history.rollbacks()}
    if isinstance(history, History) and (segments := SegmentedHistory.of(history, runs)):
        for run in segments.runs:
            entries[run.manifest.number] |= _of_segments(segments, run)
        entries |= {rollback.number: _of_segment_rollback(history, rollback) for rollback in segments.rollbacks}
    for tenure in history.tenures(runs):
        if not tenure.run.manifest.segments:
            entries[tenure.number]["version"] = tenure.version
    for handover in history.handovers():
        if before := [number for number in entries if number < handover.number]:
            facts = handover.model_dump(mode="json", include={"by", "at", "reason"})
            entries[max(before)]["handovers"].append(facts | {"response": handover.owner.target.response})
    return [entries[number] for number in sorted(entries)]


def _of_run(history: "Ledger", run: "StoredRun", *, waits: bool) -> dict[str, Any]:
    from prefect_parsimony.schema.record.versions import proposal_of

    ruling = history.ruling(run)
    return history.outcome(run).model_dump(mode="json") | {
        "spec": history.place.name,
        "folder": run.place.location,
        "held": run.held,
        "pending": run.manifest.pending if waits else None,
        "pending_version": proposal_of(run.id) if run.manifest.pending else None,
        "ruling": ruling and ruling.model_dump(mode="json"),
        "rollback": None,
        "handovers": [],
    }


def _of_rollback(history: "Ledger", rollback: "Rollback") -> dict[str, Any]:
    """With the keys of a run, which describe the run whose model came back."""
    facts = rollback.model_dump(
        mode="json", include={"run", "model", "previous", "previous_version", "by", "at", "reason"}
    )
    return rollback.manifest.summary.model_dump(mode="json") | {
        "started": facts["at"],
        "status": "rollback",
        "serving": rollback.model,
        "action": "rollback",
        "spec": history.place.name,
        "folder": history.folder_of(rollback).location,
        "held": False,
        "pending": None,
        "pending_version": None,
        "ruling": None,
        "rollback": facts,
        "handovers": [],
    }


def _of_segments(segments: "SegmentedHistory", run: "StoredRun") -> dict[str, Any]:
    tally = run.manifest.segments
    assert tally is not None
    rulings = {label: ruling.model_dump(mode="json") for label, ruling in segments.rulings(run.id).items()}
    waiting = list(segments.waiting()) if run == segments.latest else []
    return {"held": tally.held > 0, "segments": tally.model_dump() | {"waiting": waiting, "rulings": rulings}}


def _of_segment_rollback(history: "Ledger", rollback: "SegmentRollback") -> dict[str, Any]:
    """As the rollback of its first segment, but with no model's name."""
    from prefect_parsimony.production.history.ledger import SEGMENT_ROLLBACKS

    entry = _of_rollback(history, next(iter(rollback.segments.values())))
    return entry | {
        **dict.fromkeys(("chosen", "serving", "version", "loss", "cv")),
        "rows": sum(each.manifest.summary.rows for each in rollback.segments.values()),
        "folder": (history.place / SEGMENT_ROLLBACKS / rollback.id).location,
        "rollback": entry["rollback"] | {"model": None, "previous": None, "previous_version": None},
        "segments": {"by": rollback.column, "restored": list(rollback.segments)},
    }


def _show(history: "Ledger", runs: "list[StoredRun]") -> None:
    entries = _entries(history, runs)
    say(history.place, "bold")
    rows = ([*_row(entry), entry["version"]] for entry in entries)
    show_table(["run", "status", "rows", "chosen", "action", "serving", "version"], rows, numbers=["rows"])
    for entry in entries:
        for note in _notes(entry):
            say(f"{entry['run']}: {note}")
    if (waiting := history.waiting(runs)) and (incumbent := waiting.record().incumbent):
        for hold in incumbent.holds:
            say(f"Held: {hold.message}")
    if any("segments" in entry for entry in entries):
        say("--segment shows one segment's history.")
    say(f"{in_force(history, runs)}\n")


def _row(entry: dict[str, Any]) -> list[object]:
    status = "held" if entry["held"] else entry["status"]
    if "total" in (tally := entry.get("segments", {})):
        counts = ", ".join(f"{tally[key]:,} {key}" for key in _COUNTED if tally[key])
        present = tally["total"] - tally["absent"]
        chosen, serving = f"{present - tally['failed']:,} of {present:,} segments", f"{tally['serving']:,} models"
        return [entry["run"], status, f"{entry['rows']:,}", chosen, counts, serving if tally["serving"] else None]
    return [entry["run"], status, f"{entry['rows']:,}", entry["chosen"], entry["action"], entry["serving"]]


def _notes(entry: dict[str, Any]) -> Iterator[str]:
    from prefect_parsimony.schema.messages import listing
    from prefect_parsimony.schema.record.versions import named

    if ruling := entry["ruling"]:
        yield _signed(ruling, f"{ruling['verdict']} {named(ruling['model'], entry['pending_version'])}")
    if entry["pending"]:
        approve = "approve --override-hold" if entry["held"] else "approve"
        yield f"{entry['pending']} waits for `parsimony {approve}` or `reject`, as version {entry['pending_version']}."
    segments, answered = entry.get("segments", {}), dict[str, list[str]]()
    for label, ruling in segments.get("rulings", {}).items():
        answered.setdefault(ruling["at"], []).append(label)
    for _, labels in sorted(answered.items()):
        ruling = segments["rulings"][labels[0]]
        yield _signed(ruling, f"{ruling['verdict']} the models for {segments['by']} {listing(labels)}")
    if segments.get("waiting"):
        yield f"Waiting for `parsimony approve` or `reject`: {segments['by']} {listing(segments['waiting'])}."
    if "restored" in segments:
        yield _signed(entry["rollback"], f"rolled {segments['by']} {listing(segments['restored'])} back")
    elif rollback := entry["rollback"]:
        yield _signed(rollback, f"rolled {rollback['previous']} back to {named(rollback['model'], entry['version'])}")
    for handover in entry["handovers"]:
        yield _signed(handover, f"then handed the history to another job, which models {handover['response']},")


def _signed(act: dict[str, Any], what: str) -> str:
    return f"{act['by']} {what} at {datetime.fromisoformat(act['at']):%F %R} UTC: {act['reason']}"
