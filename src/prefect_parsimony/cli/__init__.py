"""The `parsimony` command. A command imports what it needs only when it runs, so that help and errors are quick."""

import argparse
import os
import sys
from collections.abc import Sequence

from prefect_parsimony.cli import (
    approval,
    check,
    claim,
    demo,
    forecast,
    history,
    index,
    init,
    notify,
    predict,
    report,
    rollback,
    run,
    schema,
    serve,
    trigger,
    verify,
)
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain
from prefect_parsimony.schema.errors import ParsimonyError, Refused

COMMANDS = (
    demo,
    init,
    check,
    run,
    report,
    predict,
    forecast,
    history,
    index,
    approval,
    rollback,
    claim,
    verify,
    serve,
    trigger,
    notify,
    schema,
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="parsimony",
        description="Choose among statistical models, and document the choice.",
        epilog=(
            "Exit status: 0 done, 1 a bug, 2 an unusable spec, file or server, 3 refused, 4 a replay differs, 5 held, "
            "6 some segments failed."
        ),
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in COMMANDS:
        command.add_parser(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if os.environ.get("PREFECT_SERVER_ANALYTICS_ENABLED", "").lower() not in ("1", "true", "yes", "on"):
        os.environ.setdefault("DO_NOT_TRACK", "1")
    try:
        return int(arguments.handler(arguments))
    except ParsimonyError as error:
        complain(str(error))
        return Status.REFUSED if isinstance(error, Refused) else Status.UNUSABLE
    except KeyboardInterrupt:
        complain("Interrupted.")
        return Status.INTERRUPTED
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return Status.BROKEN_PIPE


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"parsimony {version('prefect-parsimony')}")
        parser.exit()
