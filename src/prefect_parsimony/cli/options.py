"""Arguments that several commands share."""

import argparse
import getpass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from prefect_parsimony.schema.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect_parsimony.production.history import Place

DEFAULT_OUT = "runs"
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(commands: Commands, name: str, handler: object, summary: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(handler=handler)
    return parser


def add_spec(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help="the spec's YAML file")


def add_data(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--data", metavar="SOURCE", help="a file, glob or URL to read in place of the spec's source")


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", default=DEFAULT_OUT, help="the folder or URL of runs (default: runs)")


def add_dask(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dask", metavar="ADDRESS", help="work on Dask: `local`, or a scheduler's address")


def add_segments(parser: "argparse._ActionsContainer", purpose: str) -> None:
    parser.add_argument("--segment", metavar="LABEL", action="append", default=[], help=f"under `by`, {purpose}")


def add_version(parser: "argparse._ActionsContainer", purpose: str) -> None:
    parser.add_argument("--version", metavar="VERSION", help=f"with a spec, {purpose}")


def add_signature(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reason", "--why", metavar="TEXT", required=True, help="why, for the history")
    parser.add_argument("--by", metavar="NAME", help="who (default: your login name)")


def signature(arguments: argparse.Namespace) -> tuple[str, str]:
    """Who, and why."""
    by, reason = _as_typed(arguments.by or _login()), _as_typed(arguments.reason)
    if not (by and reason):
        raise ParsimonyError("The history records who and why, so give both --by and --reason in words.")
    return by, reason


def place_of(target: str, out: str) -> "Place":
    """The folder that `target` names. A spec's file, or its name, stands for the spec's folder under `out`."""
    from prefect_parsimony.production.history import History, Origin, Place
    from prefect_parsimony.schema.spec import Spec

    if target.lower().endswith((".yaml", ".yml")) and not Path(target).is_dir():
        spec = Spec.load(target)
        history = History.of(spec.name, out)
        history.claim(spec, Origin.of(spec, None))
        return history.place
    place, by_name = Place.at(target), History.of(target, out).place
    return by_name if not place.exists() and "/" not in target and by_name.exists() else place


def _as_typed(text: str) -> str:
    return text.encode(errors="replace").decode().strip()


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
