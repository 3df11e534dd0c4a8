"""Arguments that several commands share."""

import argparse
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from prefect_parsimony.history import Place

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
    parser.add_argument("--out", metavar="DIR", default="runs", help="the folder or URL of the runs (default: runs)")


def add_dask(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dask", metavar="ADDRESS", help="work on Dask: `local`, or a scheduler's address")


def place_of(target: str, out: str) -> "Place":
    """The folder that `target` names. A spec's file, or its name, stands for the spec's folder under `out`."""
    from prefect_parsimony.history import History, Place
    from prefect_parsimony.spec import Spec

    if target.lower().endswith((".yaml", ".yml")):
        return History.of(Spec.load(target).name, out).place
    place, by_name = Place.at(target), History.of(target, out).place
    return by_name if not place.exists() and "/" not in target and by_name.exists() else place
