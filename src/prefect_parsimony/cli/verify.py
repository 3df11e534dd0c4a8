"""`parsimony verify`: check a run's files, and recompute its decision and its model."""

import argparse

from prefect_parsimony.cli.options import Commands, add_command, add_data, add_segments
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import say

SHOWN = 20


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "verify", handle, "check a run's hashes, and recompute its decision and its model")
    parser.add_argument("run", metavar="RUN", help="a run folder")
    add_data(parser, "the table that the run read")
    add_segments(parser, "a segment to recompute (default: all); repeat it for more")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.production.history import StoredRun
    from prefect_parsimony.production.verify import verify

    run = StoredRun.open(arguments.run)
    found = verify(run, arguments.data, arguments.segment)
    if found.faults:
        _show(f"{run.id} does not hold:", found.faults)
    elif arguments.segment:
        say(f"{run.id} holds: its files are unchanged, and the named segments give the same decisions and models.")
    else:
        say(f"{run.id} holds: its files are unchanged, and its spec and data give the same decision and model.")
    if found.remarks:
        _show("An earlier version made this run. This version words or judges these differently:", found.remarks)
    return Status.DIFFERS if found.faults else Status.DONE


def _show(heading: str, lines: list[str]) -> None:
    say(heading, "bold")
    for line in lines if len(lines) <= SHOWN else [*lines[: SHOWN - 1], f"... {len(lines) - SHOWN} more", lines[-1]]:
        say(f"  {line}")
