"""`parsimony predict`: apply a stored model to a table."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.reading_options import add_reading, flag, reading_keys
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
    add_reading(parser, "For new data that leaves it open; each stands for its key under a spec's `data`.")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.cli.sheets import writer_for
    from prefect_parsimony.history import Place, load_model
    from prefect_parsimony.serving.new_data import as_options

    out = Place.at(arguments.out)
    write = writer_for(out.name)
    _refuse_run_folder(out)
    model = load_model(arguments.run)
    try:
        predictions = model.apply(arguments.data, **reading_keys(arguments))
    except DataError as error:
        raise DataError(as_options(str(error), flag)) from None
    if any(_is_same_file(out, path) for path in predictions.paths):
        raise DataError("--out is the data itself. Choose another file, so that the original stays as it is.")
    table = predictions.rows
    if COLUMN in table.columns:
        raise DataError(f"The data has a column called {COLUMN!r} already. Rename it, so that it is not lost.")
    out.write(write(table.assign(**{COLUMN: predictions.values.to_numpy()})))
    for found in predictions.findings:
        complain(as_options(found.message, flag))
    for column, count in predictions.outside.items():
        complain(
            f"{column}: {count:,} of {len(table):,} values are far outside the range that the model was fitted on."
        )
    if blank := int(predictions.values.isna().sum()):
        complain(f"{blank:,} of {len(table):,} rows have no prediction, since a value that the model needs is missing.")
    say(f"{len(table) - blank:,} predictions by {model.name}: {out}")
    return Status.DONE


def _is_same_file(out: "Place", path: str) -> bool:
    if not out.is_local:
        return path in (out.location, out.path)
    source = Path(path.rpartition("file://")[2]).expanduser()
    return out.exists() and source.exists() and source.samefile(out.path)


def _refuse_run_folder(out: "Place") -> None:
    from prefect_parsimony.history.run_folder import MANIFEST

    if (out.parent / MANIFEST).exists() and (out.parent / "decision.json").exists():
        raise DataError(f"{out.parent} is a run folder, and a run is never changed. Choose another --out.")
