"""`parsimony trigger`: tell a served spec that data has arrived."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_data, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "trigger", handle, "tell a served spec that data has arrived")
    add_spec(parser)
    add_data(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    name = Spec.load(arguments.spec).name

    from prefect_parsimony.flows import deployment, events

    deployment.trigger(name, arguments.data)
    say(f"Sent {events.ARRIVED} for {name}.")
    return Status.DONE
