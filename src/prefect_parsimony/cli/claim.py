"""`parsimony claim`: hand the history of a spec's name to that spec, on purpose."""

import argparse

from prefect_parsimony.cli.acts import in_force, renew_index, turn
from prefect_parsimony.cli.options import Commands, add_command, add_out, add_signature, add_spec, signature
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "claim", handle, "hand another job's history to a spec of the same name")
    for add in (add_spec, add_signature, add_out):
        add(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.production.history import AnotherJob, History, Origin
    from prefect_parsimony.schema.spec import Spec

    by, reason = signature(arguments)
    spec = Spec.load(arguments.spec)
    history, origin = History.of(spec.name, arguments.out), Origin.of(spec, None)
    history.require_in_force()
    with turn(history):
        try:
            history.claim(spec, origin)
        except AnotherJob:
            history.hand_over(spec, origin, by=by, reason=reason)
            say(f"{by} handed {history.place} to {arguments.spec}. Its next run may replace the model in force.")
            renew_index(history)
        else:
            say(f"{history.place} is this spec's history already.")
        say(in_force(history, history.runs()))
    return Status.DONE
