"""`parsimony check`: validate a spec and its data, and state the work ahead, without fitting."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_data, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "check", handle, "validate a spec and its data, and state the work ahead")
    add_spec(parser)
    add_data(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.spec import Spec

    spec = Spec.load(arguments.spec)

    from prefect_parsimony.cli.workload import show_workload

    show_workload(spec, arguments.data)
    say(f"{spec.name} is ready to run.", "bold")
    return Status.DONE
