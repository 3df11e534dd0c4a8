"""`parsimony approve` and `parsimony reject`: answer a replacement, or a held run's model, that waits."""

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
    approve = add_command(commands, "approve", handle, "put a model that waits for approval in force")
    reject = add_command(commands, "reject", handle, "turn down a model that waits for approval")
    approve.set_defaults(verdict="approved")
    reject.set_defaults(verdict="rejected", override_hold=False)
    for parser, but in ((approve, ", but for the held ones without --override-hold"), (reject, "")):
        parser.add_argument("target", metavar="RUN", help="the run that proposed it, or a spec's file, name or folder")
        which = parser.add_mutually_exclusive_group()
        add_segments(which, "a segment to answer for; repeat it for more")
        which.add_argument("--all", action="store_true", help=f"under `by`, answer for all segments that wait{but}")
        add_version(parser, "the version that you answer for")
        add_signature(parser)
        add_out(parser)
    approve.add_argument("--override-hold", action="store_true", help="approve the model although its run was held")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.cli import acts

    acts.rule(arguments)
    return Status.DONE
