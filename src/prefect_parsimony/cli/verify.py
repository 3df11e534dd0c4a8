"""`parsimony verify`: check a run's files, and recompute its decision."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_data
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say

SHOWN = 20


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "verify", handle, "check a run's hashes, and recompute its decision")
    parser.add_argument("run", metavar="RUN", help="a run folder")
    add_data(parser)


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.history import StoredRun
    from prefect_parsimony.verification import differences

    run = StoredRun.open(arguments.run)
    found = differences(run, arguments.data)
    if not found:
        say(f"{run.id} holds: its files are unchanged, and its spec and data give the same decision.")
        return Status.DONE
    say(f"{run.id} does not hold:", "bold")
    for line in found if len(found) <= SHOWN else [*found[: SHOWN - 1], f"... {len(found) - SHOWN} more", found[-1]]:
        say(f"  {line}")
    return Status.DIFFERS
