"""The file that `predict` and `forecast` write, which may replace neither their input nor a part of a run."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from prefect_parsimony.schema.errors import DataError

if TYPE_CHECKING:
    from prefect_parsimony.cli.sheets import Writer
    from prefect_parsimony.production.history import Place


def add_out(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        metavar="FILE",
        required=True,
        help="the .csv, .tsv, .parquet, .jsonl or .xlsx file to write or replace; .gz after that compresses it",
    )


def writer_to(out: "Place") -> "Writer":
    from prefect_parsimony.cli.sheets import writer_for
    from prefect_parsimony.production.history.run_folder import MANIFEST
    from prefect_parsimony.production.storage.files import DECISION

    write = writer_for(out.name)
    if (out.parent / MANIFEST).exists() and (out.parent / DECISION).exists():
        raise DataError(f"{out.parent} is a run folder, and a run is never changed. Choose another --out.")
    return write


def refuse_overwriting(out: "Place", paths: Iterable[str]) -> None:
    if any(_is_same_file(out, path) for path in paths):
        raise DataError("--out is the data itself. Choose another file, so that the original stays as it is.")


def _is_same_file(out: "Place", path: str) -> bool:
    if not out.is_local:
        return path in (out.location, out.path)
    source = Path(path.rpartition("file://")[2]).expanduser()
    return out.exists() and source.exists() and source.samefile(out.path)
