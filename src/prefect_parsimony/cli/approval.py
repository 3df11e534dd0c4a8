"""`parsimony approve` and `parsimony reject`: answer a replacement, or a held run's model, that waits."""

import argparse
from functools import partial
from typing import Literal

from prefect_parsimony.cli.acts import announce, in_force, turn
from prefect_parsimony.cli.options import Commands, add_command, add_out, add_signature, place_of, signature
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say


def add_parser(commands: Commands) -> None:
    approve = add_command(commands, "approve", partial(handle, "approved"), "put a waiting replacement in force")
    reject = add_command(commands, "reject", partial(handle, "rejected"), "turn a waiting replacement down")
    for parser in (approve, reject):
        parser.add_argument("target", metavar="RUN", help="the run that proposed it, or a spec's file or folder")
        add_signature(parser)
        add_out(parser)


def handle(verdict: Literal["approved", "rejected"], arguments: argparse.Namespace) -> int:
    from prefect_parsimony.history import History, StoredRun, is_run

    by, reason = signature(arguments)
    place = place_of(arguments.target, arguments.out)
    # The run is fixed before the wait for the lock, so that nobody approves a proposal they have not seen.
    run = StoredRun.open(place) if is_run(place) else History(place).latest_selected()
    history = History(run.place.parent)
    with turn(history):
        ruling = history.rule(verdict, by=by, reason=reason, run_id=run.id)
        say(f"{ruling.by} {ruling.verdict} {ruling.model} of the {'held run' if run.held else 'run'} {run.id}.")
        say(in_force(history, history.runs()))
    if verdict == "approved":
        from prefect_parsimony.flows import events

        announce(events.approval(run, ruling), "approval")
    return Status.DONE
