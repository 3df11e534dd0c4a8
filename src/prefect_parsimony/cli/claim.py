"""`parsimony claim`: hand the history of a spec's name to that spec, on purpose."""

import argparse

from prefect_parsimony.cli.options import (
    Commands,
    add_command,
    add_out,
    add_signature,
    add_spec,
)
from prefect_parsimony.cli.status import Status


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "claim", handle, "hand another job's history to a spec of the same name")
    for add in (add_spec, add_signature, add_out):
        add(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.cli import acts

    acts.claim(arguments)
    return Status.DONE
