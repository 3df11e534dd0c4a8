"""`parsimony rollback`: put an earlier model back in force."""

import argparse
from typing import TYPE_CHECKING, Any

from prefect_parsimony.cli.acts import announce, as_previous, facts_in_force, in_force, renew_index, segmented, turn
from prefect_parsimony.cli.options import (
    Commands,
    add_command,
    add_out,
    add_segments,
    add_signature,
    add_version,
    place_of,
    signature,
)
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.schema.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect_parsimony.production.history import History, SegmentedHistory
    from prefect_parsimony.production.history.tenures import Earlier


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "rollback", handle, "put an earlier run's model back in force")
    parser.add_argument(
        "target",
        metavar="RUN",
        help="the run whose model to put back; or a spec's file or folder, for the model before the one in force",
    )
    parser.add_argument("--to", metavar="ID", help="with a spec, the run as `parsimony history` lists it")
    add_version(parser, "the version to put back")
    add_segments(parser, "a segment to roll back (default: all); repeat it for more")
    add_signature(parser)
    add_out(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.production.history import History, StorageError, StoredRun, is_run
    from prefect_parsimony.production.history.loading import with_version
    from prefect_parsimony.production.history.tenures import Earlier

    by, reason = signature(arguments)
    place, version = with_version(place_of(arguments.target, arguments.out), arguments.version)
    to = Earlier(arguments.to, version)
    if sum(map(bool, (is_run(place), to.run, to.version))) > 1:
        raise ParsimonyError("Name the run once: as its folder, or as a spec with --to or --version.")
    if is_run(place):
        run = StoredRun.open(place)
        place, to = run.place.parent, Earlier(run.id)
    history = History(place)
    history.require_in_force()
    # Fixed before the wait for the lock, so that nobody undoes a run they have not seen.
    before = facts_in_force(history)
    with turn(history):
        if facts_in_force(history) != before:
            raise StorageError(f"The model in force in {history.place} has just changed. See `parsimony history`.")
        if segments := segmented(history, arguments.segment):
            facts = _by_segment(segments, arguments.segment, to, by, reason)
        else:
            facts = _whole(history, to, by, reason)
        say(in_force(history, history.runs()))
        say("The next model will wait for approval.")
        renew_index(history)
    announce(history, "rollback", **facts, **as_previous(before))
    return Status.DONE


def _whole(history: "History", to: "Earlier", by: str, reason: str) -> dict[str, Any]:
    """Roll back, and give the facts of the event."""
    from prefect_parsimony.schema.record.versions import named, proposal_of

    waiting = history.waiting(history.runs())
    rollback = history.roll_back(to, by=by, reason=reason)
    facts = facts_in_force(history)
    what = f"{named(rollback.previous, rollback.previous_version)} back to {named(rollback.model, facts['version'])}"
    say(f"{by} rolled {what}.")
    if waiting:
        say(f"The proposal of {named(waiting.manifest.pending, proposal_of(waiting.id))} is void.")
    where = {"run": rollback.run, "folder": history.folder_of(rollback).location}
    return facts | where | {"message": f"{by} rolled {what}: {reason}"}


def _by_segment(segments: "SegmentedHistory", labels: list[str], to: "Earlier", by: str, reason: str) -> dict[str, Any]:
    from prefect_parsimony.production.history.ledger import SEGMENT_ROLLBACKS
    from prefect_parsimony.schema.messages import listing

    history, before, waiting = segments.history, segments.in_force(), segments.waiting()
    if labels:
        rollback = segments.roll_back(labels, to, by=by, reason=reason)
    else:
        rollback = segments.roll_all_back(to, by=by, reason=reason)
    restored = rollback.segments
    versions = listing(dict.fromkeys(str(each.manifest.summary.version) for each in restored.values()))
    say(f"{by} rolled {segments.by} {listing(restored)} back to the version {versions}.")
    if void := [label for label in waiting if label in restored]:
        say(f"The proposals for {listing(void)} are void.")
    if rest := [label for label in before if label not in restored and not labels]:
        say(f"These stay as they are, since that run left them the same model or none: {listing(rest)}.")
    return facts_in_force(history, restored) | {
        "message": f"{by} rolled back the models of {len(restored):,} segments of {segments.by}: {reason}",
        "run": rollback.run or listing(each.run for each in restored.values()),
        "folder": (history.place / SEGMENT_ROLLBACKS / rollback.id).location,
    }
