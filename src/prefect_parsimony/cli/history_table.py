"""A history as `parsimony history` shows it to a person."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from prefect_parsimony.cli.terminal import say, show_table
from prefect_parsimony.production.history import Snapshot
from prefect_parsimony.production.history.listing import Entry, entries_of
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.versions import named

_COUNTED = ("replaced", "held", "failed", "absent", "unchanged")


def show_history(snapshot: Snapshot) -> None:
    entries = entries_of(snapshot)
    say(snapshot.history.place, "bold")
    rows = ([*_row(entry), entry["version"]] for entry in entries)
    show_table(["run", "status", "rows", "chosen", "action", "serving", "version"], rows, numbers=["rows"])
    for entry in entries:
        for note in _notes(entry):
            say(f"{entry['run']}: {note}")
    if (waiting := snapshot.whole.waiting) and (incumbent := waiting.record().incumbent):
        for hold in incumbent.holds:
            say(f"Held: {hold.message}")
    if snapshot.by:
        say("--segment shows one segment's history.")
    say(f"{snapshot.describe_in_force()}\n")


def _row(entry: Entry) -> list[object]:
    status = "held" if entry["held"] else entry["status"]
    if "total" in (tally := entry.get("segments", {})):
        counts = ", ".join(f"{tally[key]:,} {key}" for key in _COUNTED if tally[key])
        present = tally["total"] - tally["absent"]
        idle = tally["failed"] + tally.get("closed", 0) + tally.get("new", 0)
        chosen, serving = f"{present - idle:,} of {present:,} segments", f"{tally['serving']:,} models"
        return [entry["run"], status, f"{entry['rows']:,}", chosen, counts, serving if tally["serving"] else None]
    return [entry["run"], status, f"{entry['rows']:,}", entry["chosen"], entry["action"], entry["serving"]]


def _notes(entry: Entry) -> Iterator[str]:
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
