"""`parsimony score`: the scoring flow."""

import argparse
import os
import sys
from contextlib import nullcontext
from pathlib import Path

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
    from prefect_parsimony.cli.bar import ProgressBar
    from prefect_parsimony.runtime.embedded import SERVER
    from prefect_parsimony.schema.messages import listing
    from prefect_parsimony.schema.spec import Spec

    Spec.load(arguments.spec).require_scoring()
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    if not os.environ.get("PREFECT_API_URL"):
        SERVER.launch()  # it starts while the imports below run
    with ProgressBar() as bar:
        bar.begin("Starting")
        with uncollected():
            from prefect_parsimony.flows import progress, score_model, server
        with server.connected() if server.is_configured() else nullcontext(), progress.reporting_to(bar):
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
    if bar.server_lost:  # at a usual exit Prefect would try each unsent event again, for minutes
        sys.stdout.flush()
        os._exit(status)
    return status
