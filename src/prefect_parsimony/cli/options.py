"""Arguments that several commands share."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from prefect_parsimony.cli.terminal import complain

if TYPE_CHECKING:
    from prefect_parsimony.production.history import Place
    from prefect_parsimony.production.models.segmented import SegmentedModel
    from prefect_parsimony.production.models.stored import StoredModel

DEFAULT_OUT = "runs"
Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"


def add_command(commands: Commands, name: str, handler: object, summary: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(handler=handler)
    return parser


def add_spec(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("spec", metavar="SPEC", help="the spec's YAML file")


def add_data(parser: argparse.ArgumentParser, replaced: str = "the spec's source") -> None:
    parser.add_argument("--data", metavar="SOURCE", help=f"a file, glob or URL to read in place of {replaced}")


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        metavar="DIR",
        default=DEFAULT_OUT,
        help="the folder or URL that holds each spec's runs (default: runs)",
    )


def add_dask(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dask", metavar="ADDRESS", help="fit on Dask: `local`, or a scheduler's address")


def add_segments(parser: "argparse._ActionsContainer", purpose: str) -> None:
    parser.add_argument("--segment", metavar="LABEL", action="append", default=[], help=f"under `by`, {purpose}")


def add_version(parser: "argparse._ActionsContainer", purpose: str) -> None:
    parser.add_argument("--version", metavar="VERSION", help=f"with a spec, {purpose}")


def add_run(parser: argparse.ArgumentParser) -> None:
    """A stored model, which `model_of` loads."""
    which = "a run folder, a saved model, or a spec's folder for its model in force; under runs/, also its file or name"
    parser.add_argument("run", metavar="RUN", help=which)
    add_version(parser, "the version to use in place of the one in force")


def add_model(parser: argparse.ArgumentParser) -> None:
    """A stored model, and the file for what it gives."""
    add_run(parser)
    parser.add_argument(
        "--out",
        metavar="FILE",
        required=True,
        help="the .csv, .tsv, .parquet, .jsonl or .xlsx file to write or replace; .gz after that compresses it",
    )


def add_signature(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reason", "--why", metavar="TEXT", required=True, help="why, which the history records")
    parser.add_argument("--by", dest="author", metavar="NAME", help="who does it (default: your login name)")


def model_of(arguments: argparse.Namespace) -> "StoredModel | SegmentedModel":
    from prefect_parsimony.production.loading import approved_since, load_model

    place = place_of(arguments.run, DEFAULT_OUT)
    model = load_model(place, arguments.version)
    if approved := approved_since(place):
        complain(f"This is the model in force when that run ended. Its approved proposal is the version {approved}.")
    return model


def place_of(target: str, out: str) -> "Place":
    """The folder that `target` names. A spec's file, or its name, stands for the spec's folder under `out`."""
    from prefect_parsimony.production.history import History, Place, Provenance
    from prefect_parsimony.schema.spec import Spec

    if target.lower().endswith((".yaml", ".yml")) and not Path(target).is_dir():
        spec = Spec.load(target)
        history = History.of(spec.name, out)
        history.claim(spec, Provenance.of(spec, None))
        return history.place
    place, by_name = Place.at(target), History.of(target, out).place
    return by_name if not place.exists() and "/" not in target and by_name.exists() else place
