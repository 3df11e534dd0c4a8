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
    evaluate,
    export,
    forecast,
    history,
    index,
    init,
    monitor,
    notify,
    predict,
    report,
    rollback,
    run,
    schema,
    score,
    serve,
    trigger,
    verify,
)
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain
from prefect_parsimony.schema.errors import ParsimonyError, Refused

COMMANDS = {
    "choose a model": (demo, init, check, run, report, schema),
    "use a model": (predict, forecast, evaluate, export, score, monitor),
    "look after the model in force": (history, approval, rollback, verify, claim, index),
    "run unattended": (serve, trigger, notify),
}
EXIT_STATUSES = {
    Status.DONE: "done",
    1: "a bug",
    Status.UNUSABLE: "the spec, a file or a server cannot be used",
    Status.REFUSED: "a check refused the run",
    Status.DIFFERS: "`verify` found a difference",
    Status.HELD: "the run or the batch is held, so the model in force and the scores are unchanged",
    Status.PARTIAL: "some segments failed",
    Status.DEGRADED: "`monitor` found that the model in force has got worse",
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="parsimony",
        usage="%(prog)s [-h] [--version] COMMAND ...",
        description="Choose among statistical models, and document the choice.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    for task, commands in add_commands(parser).items():
        lines = (f"{name:<10}{command.description}" for name, command in commands.items())
        parser.add_argument_group(task, "\n".join(lines))
    parser.add_argument_group("exit status", "\n".join(f"{code:d}  {text}" for code, text in EXIT_STATUSES.items()))
    return parser


def add_commands(parser: argparse.ArgumentParser) -> dict[str, dict[str, argparse.ArgumentParser]]:
    """Each command's parser, by task and name. argparse cannot group commands, so its own list of them is hidden."""
    subparsers = parser.add_subparsers(prog=parser.prog, metavar="COMMAND", required=True, help=argparse.SUPPRESS)
    by_task = {}
    for task, modules in COMMANDS.items():
        earlier = set(subparsers.choices)
        for module in modules:
            module.add_parser(subparsers)
        by_task[task] = {name: command for name, command in subparsers.choices.items() if name not in earlier}
    return by_task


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
