"""`parsimony rollback`: put an earlier model back in force."""

import argparse
from typing import TYPE_CHECKING

from prefect_parsimony.cli.acts import announce, in_force, renew_index, segmented, turn
from prefect_parsimony.cli.options import (
    Commands,
    add_command,
    add_out,
    add_segments,
    add_signature,
    place_of,
    signature,
)
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect.events import Event

    from prefect_parsimony.history import History, SegmentedHistory
    from prefect_parsimony.history.documents import Rollback


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "rollback", handle, "put an earlier run's model back in force")
    parser.add_argument(
        "target",
        metavar="RUN",
        help="the run whose model to put back; or a spec's file or folder, for the model before the one in force",
    )
    parser.add_argument("--to", metavar="ID", help="with a spec, the run as `parsimony history` lists it")
    add_segments(parser, "a segment to roll back (default: all); repeat it for more")
    add_signature(parser)
    add_out(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.history import History, StoredRun, is_run

    by, reason = signature(arguments)
    place, run_id = place_of(arguments.target, arguments.out), arguments.to
    if is_run(place):
        if run_id is not None:
            raise ParsimonyError("Name the run once: as its folder, or as a spec with --to.")
        run = StoredRun.open(place)
        place, run_id = run.place.parent, run.id
    history = History(place)
    # Fixed before the wait for the lock, so that nobody undoes a run they have not seen.
    if seen_segments := segmented(history, arguments.segment):
        return _by_segment(seen_segments, arguments.segment, run_id, by, reason)
    seen = history.require_in_force()
    with turn(history):
        waiting = history.waiting(history.runs())
        rollback = history.roll_back(run_id, by=by, reason=reason, seen=seen)
        say(f"{by} rolled {rollback.previous} back to {rollback.model} of the run {rollback.run}.")
        if waiting:
            say(f"The proposal of {waiting.manifest.pending} by the run {waiting.id} is void.")
        say(in_force(history, history.runs()))
        renew_index(history)
    announce(history, _event(history, rollback), "rollback")
    return Status.DONE


def _by_segment(seen: "SegmentedHistory", labels: list[str], run_id: str | None, by: str, reason: str) -> int:
    from prefect_parsimony.history import StorageError
    from prefect_parsimony.history.ledger import SEGMENT_ROLLBACKS
    from prefect_parsimony.record.messages import listing

    history, before = seen.history, seen.in_force()
    with turn(history):
        segments = segmented(history, labels)
        if segments is None or segments.in_force() != before:
            raise StorageError(f"The models in force in {history.place} have just changed. See `parsimony history`.")
        if labels:
            rollback = segments.roll_back(labels, run_id, by=by, reason=reason)
        else:
            rollback = segments.roll_all_back(run_id, by=by, reason=reason)
        runs = listing(each.run for each in rollback.segments.values())
        say(f"{by} rolled {segments.by} {listing(rollback.segments)} back to the models of the run {runs}.")
        if void := [label for label in segments.waiting() if label in rollback.segments]:
            say(f"The proposals for {listing(void)} are void.")
        if rest := [label for label in before if label not in rollback.segments and not labels]:
            say(f"These stay as they are, since that run left them the same model or none: {listing(rest)}.")
        renew_index(history)

    from prefect_parsimony.flows import events

    where = {"run": rollback.run or runs, "folder": (history.place / SEGMENT_ROLLBACKS / rollback.id).location}
    event = events.segments_replaced(
        history.place, segments.by, rollback.segments, f"{by} rolled back", reason, **where
    )
    announce(history, event, "rollback")
    return Status.DONE


def _event(history: "History", rollback: "Rollback") -> "Event":
    from prefect_parsimony.flows import events

    return events.event(
        events.REPLACED,
        history.place.name,
        message=f"{rollback.by} rolled back to {rollback.model} of the run {rollback.run}: {rollback.reason}",
        run=rollback.run,
        folder=history.folder_of(rollback).location,
        serving=rollback.model,
        previous=rollback.previous,
    )
