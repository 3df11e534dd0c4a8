"""`parsimony approve` and `parsimony reject`: answer a replacement, or a held run's model, that waits."""

import argparse
from functools import partial
from typing import TYPE_CHECKING, Literal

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
    from prefect_parsimony.history import SegmentedHistory


def add_parser(commands: Commands) -> None:
    approve = add_command(commands, "approve", partial(handle, "approved"), "put a waiting replacement in force")
    reject = add_command(commands, "reject", partial(handle, "rejected"), "turn a waiting replacement down")
    for parser in (approve, reject):
        parser.add_argument("target", metavar="RUN", help="the run that proposed it, or a spec's file or folder")
        which = parser.add_mutually_exclusive_group()
        add_segments(which, "a segment to answer for; repeat it for more")
        which.add_argument("--all", action="store_true", help="under `by`, answer for every segment that waits")
        add_signature(parser)
        add_out(parser)


def handle(verdict: Literal["approved", "rejected"], arguments: argparse.Namespace) -> int:
    from prefect_parsimony.history import History, StoredRun, is_run
    from prefect_parsimony.record.messages import listing

    by, reason = signature(arguments)
    place = place_of(arguments.target, arguments.out)
    # The run is fixed before the wait for the lock, so that nobody approves a proposal they have not seen.
    run = StoredRun.open(place) if is_run(place) else History(place).latest_selected()
    history = History(run.place.parent)
    with turn(history):
        if segments := segmented(history, arguments.segment):
            labels = _labels(segments, arguments)
            labels = list(segments.rule(verdict, labels, by=by, reason=reason, run_id=run.id))
            say(f"{by} {verdict} the models of the run {run.id} for {segments.by} {listing(labels)}.")
            if left := [label for label in segments.waiting() if label not in labels]:
                say(f"Still waiting: {listing(left)}.")
        else:
            ruling = history.rule(verdict, by=by, reason=reason, run_id=run.id)
            say(f"{ruling.by} {ruling.verdict} {ruling.model} of the {'held run' if run.held else 'run'} {run.id}.")
            say(in_force(history, history.runs()))
        renew_index(history)
    if verdict == "approved":
        from prefect_parsimony.flows import events

        if segments:
            where = {"run": run.id, "folder": run.place.location}
            event = events.segments_replaced(history.place, segments.by, labels, f"{by} approved", reason, **where)
        else:
            event = events.approval(run, ruling)
        announce(history, event, "approval")
    return Status.DONE


def _labels(segments: "SegmentedHistory", arguments: argparse.Namespace) -> list[str]:
    """Nobody answers for a segment without saying so."""
    from prefect_parsimony.record.messages import listing

    if arguments.segment:
        return list(arguments.segment)
    if not (waiting := list(segments.waiting())):
        raise ParsimonyError(f"No replacement waits for approval in {segments.history.place}.")
    if not arguments.all:
        raise ParsimonyError(f"These segments of {segments.by} wait: {listing(waiting)}. Give --segment, or --all.")
    return waiting
