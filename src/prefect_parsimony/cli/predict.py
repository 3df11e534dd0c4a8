"""`parsimony predict`: apply a stored model to a table."""

import argparse
from typing import TYPE_CHECKING

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.status import Status
from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.errors import DataError

if TYPE_CHECKING:
    from prefect_parsimony.history import Place

COLUMN = "prediction"


def add_parser(commands: Commands) -> None:
    parser = add_command(commands, "predict", handle, "add a stored model's predictions to a table")
    parser.add_argument("run", metavar="RUN", help="a run folder, or a spec's folder for the model in force")
    parser.add_argument("data", metavar="DATA", help="a file, glob or URL")
    parser.add_argument("--out", metavar="FILE", required=True, help="a .csv, .tsv, .parquet, .jsonl or .xlsx file")


def handle(arguments: argparse.Namespace) -> int:
    from pathlib import Path

    from prefect_parsimony.cli.sheets import writer_for
    from prefect_parsimony.history import Place, load_model
    from prefect_parsimony.reading import read_raw

    out = Place.at(arguments.out)
    write = writer_for(out.name)
    _check_target(out, Place.at(arguments.data))
    model = load_model(arguments.run)
    predictions = model.apply(arguments.data)
    table = read_raw(model.reading, Path.cwd(), arguments.data)
    if COLUMN in table.columns:
        raise DataError(f"The data has a column called {COLUMN!r} already. Rename it, so that it is not lost.")
    if len(table) != len(predictions.values):
        raise DataError("The data changed while it was read. Try again.")
    out.write(write(table.assign(**{COLUMN: predictions.values.to_numpy()})))
    for column, count in predictions.outside.items():
        complain(
            f"{column}: {count:,} of {len(table):,} values are far outside the range that the model was fitted on."
        )
    if blank := int(predictions.values.isna().sum()):
        complain(f"{blank:,} of {len(table):,} rows have no prediction, since a value that the model needs is missing.")
    say(f"{len(table) - blank:,} predictions by {model.name}: {out}")
    return Status.DONE


def _check_target(out: "Place", data: "Place") -> None:
    from prefect_parsimony.history.run_folder import MANIFEST

    if out.location == data.location:
        raise DataError("--out is the data itself. Choose another file, so that the original stays as it is.")
    if (out.parent / MANIFEST).exists() and (out.parent / "decision.json").exists():
        raise DataError(f"{out.parent} is a run folder, and a run is never changed. Choose another --out.")
