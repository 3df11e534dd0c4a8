"""`parsimony score`: the scoring flow."""

import argparse
from pathlib import Path

from prefect_parsimony.cli.flow_run import connected, finish, start
from prefect_parsimony.cli.options import Commands, add_command, add_data, add_out, add_spec
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.runtime.imports import uncollected


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "score", handle, "write a batch's predictions to a database table or a file")
    add_spec(parser)
    add_data(parser, "`scoring.source`")
    add_out(parser)
    parser.add_argument("--force", action="store_true", help="write the batch even if its values look broken")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.schema.messages import listing
    from prefect_parsimony.schema.spec import Spec

    Spec.load(arguments.spec).require_scoring()
    with start() as bar:
        bar.begin("Starting")
        with uncollected():
            from prefect_parsimony.flows import score_model
        with connected(bar):
            path = str(Path(arguments.spec).expanduser().absolute())
            scoring = score_model(path, arguments.data, arguments.out, arguments.force)
    if scoring.is_held:
        complain(scoring.message)
        if segments := [label for hold in scoring.holds for label in hold.segments]:
            complain(f"The segments: {listing(segments, 20)}.")
        if all(hold.can_be_forced for hold in scoring.holds):
            complain("If the batch is right, add --force, or list the columns under `scoring.unchecked`.")
    else:
        say(scoring.message)
    if scoring.shadow:
        say(scoring.shadow.message)
    status = Status.HELD if scoring.is_held else Status.DONE
    return finish(bar, status)
