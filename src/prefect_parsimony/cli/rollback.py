"""`parsimony rollback`: put an earlier model back in force."""

import argparse

from prefect_parsimony.cli.options import (
    Commands,
    add_command,
    add_out,
    add_segments,
    add_signature,
    add_version,
)
from prefect_parsimony.cli.status import Status


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "rollback", handle, "put an earlier model back in force")
    target = "the run whose model to put back, or a spec's file, name or folder for the model before the one in force"
    parser.add_argument("target", metavar="RUN", help=target)
    parser.add_argument("--to", metavar="ID", help="with a spec, the id of the run whose model to put back")
    add_version(parser, "the version to put back")
    add_segments(parser, "a segment to roll back (default: all); repeat it for more")
    add_signature(parser)
    add_out(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.cli import acts

    acts.roll_back(arguments)
    return Status.DONE
