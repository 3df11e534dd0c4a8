"""`parsimony rollback`: put an earlier model back in force."""

import argparse
from typing import TYPE_CHECKING

from prefect_parsimony.cli.acts import announce, in_force, turn
from prefect_parsimony.cli.options import Commands, add_command, add_out, add_signature, place_of, signature
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say
from prefect_parsimony.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect.events import Event

    from prefect_parsimony.history import History
    from prefect_parsimony.history.documents import Rollback


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "rollback", handle, "put an earlier run's model back in force")
    parser.add_argument(
        "target",
        metavar="RUN",
        help="the run whose model to put back; or a spec's file or folder, for the model before the one in force",
    )
    parser.add_argument("--to", metavar="ID", help="with a spec, the run as `parsimony history` lists it")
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
    seen = history.require_in_force()
    with turn(history):
        waiting = history.waiting(history.runs())
        rollback = history.roll_back(run_id, by=by, reason=reason, seen=seen)
        say(f"{by} rolled {rollback.previous} back to {rollback.model} of the run {rollback.run}.")
        if waiting:
            say(f"The proposal of {waiting.manifest.pending} by the run {waiting.id} is void.")
        say(in_force(history, history.runs()))
    announce(_event(history, rollback), "rollback")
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
