"""`parsimony trigger`: tell a served spec that data has arrived."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_data, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "trigger", handle, "tell a served spec that data has arrived")
    add_spec(parser)
    add_data(parser)
    flow = "what to start: a selection, the scoring of a batch, or a look at new outcomes (default: select)"
    parser.add_argument("--flow", choices=("select", "score", "monitor"), default="select", help=flow)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    name = Spec.load(arguments.spec).name

    from prefect_parsimony.flows import deployment

    flow = f"{arguments.flow}-model"
    deployment.trigger(name, arguments.data, flow)
    say(f"Sent {deployment.ARRIVALS[flow]} for {name}.")
    return Status.DONE
