"""The file of tables that a command writes. It replaces no input or run, and no text in it becomes a formula."""

import gzip
import io
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd
import pyarrow as pa

from prefect_parsimony.cli import typesetting
from prefect_parsimony.production.history import Place
from prefect_parsimony.production.history.run_folder import MANIFEST
from prefect_parsimony.production.inert import inert
from prefect_parsimony.production.storage.files import DECISION
from prefect_parsimony.schema.errors import DataError

Writer = Callable[[pd.DataFrame], bytes]
TablesWriter = Callable[[Mapping[str, pd.DataFrame]], bytes]
EXCEL_ROWS = 2**20 - 1
_FITTED_ROWS, _WIDEST_COLUMN = 10_000, 400  # pixels


def writer_to(out: Place) -> Writer:
    refuse_run_folder(out)
    return writer_for(out.name)


def tables_writer_to(out: Place, also: Iterable[str] = ()) -> TablesWriter:
    """Unless the format `holds_many`, it takes a single table. `also` are the command's other suffixes."""
    refuse_run_folder(out)
    if holds_many(out.name):
        return _OF_MANY_TABLES[PurePosixPath(out.name).suffix.lower()]
    write = writer_for(out.name, [*_OF_MANY_TABLES, *also])
    return lambda tables: write(*tables.values())


def holds_many(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in _OF_MANY_TABLES


def refuse_run_folder(out: Place) -> None:
    if (out.parent / MANIFEST).exists() and (out.parent / DECISION).exists():
        raise DataError(f"{out.parent} is a run folder, and a run is never changed. Choose another --out.")


def refuse_overwriting(out: Place, paths: Iterable[str]) -> None:
    if any(_is_same_file(out, path) for path in paths):
        raise DataError("--out is the data itself. Choose another file, so that the original stays as it is.")


def _is_same_file(out: Place, path: str) -> bool:
    if not out.is_local:
        return path in (out.location, out.path)
    source = Path(path.rpartition("file://")[2]).expanduser()
    return out.exists() and source.exists() and source.samefile(out.path)


def writer_for(name: str, also: Iterable[str] = ()) -> Writer:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".gz":
        inner = writer_for(name[: -len(suffix)])
        return lambda table: gzip.compress(inner(table))
    if suffix not in WRITERS:
        known = ", ".join(dict.fromkeys([*WRITERS, *also]))
        raise DataError(f"Cannot tell a format from {name!r}. End the name in one of {known}.")
    return WRITERS[suffix]


def _as_inert(cells: pd.Series | pd.Index) -> pd.api.extensions.ExtensionArray:
    return pd.array(inert(pa.chunked_array([pa.array(cells.astype("str"), pa.string())])), dtype="str")


def _delimited(table: pd.DataFrame, separator: str) -> bytes:
    table = table.set_axis(_as_inert(table.columns), axis="columns")
    for place in np.flatnonzero([dtype.kind == "O" for dtype in table.dtypes]):
        table.isetitem(place, _as_inert(table.iloc[:, place]))
    text = table.to_csv(sep=separator, index=False, lineterminator="\r\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel guesses a code page


def _parquet(table: pd.DataFrame) -> bytes:
    mixed = [name for name in table if pd.api.types.infer_dtype(table[name]) in ("mixed", "mixed-integer")]
    return table.astype(dict.fromkeys(mixed, "str")).to_parquet(index=False)


def _json_lines(table: pd.DataFrame) -> bytes:
    options = {"date_format": "iso", "double_precision": 15, "force_ascii": False}
    return table.to_json(orient="records", lines=True, **options).encode()


def _workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    buffer = io.BytesIO()
    as_text = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs=as_text) as workbook:
        for name, table in tables.items():
            if len(table) > EXCEL_ROWS:
                raise DataError(f"A worksheet cannot hold {len(table):,} rows. Write .csv or .parquet.")
            zoned = {column: table[column].dt.tz_localize(None) for column in table.select_dtypes("datetimetz")}
            table.assign(**zoned).to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 0))
            if len(table) <= _FITTED_ROWS:
                workbook.sheets[name].autofit(_WIDEST_COLUMN)
    return buffer.getvalue()


WRITERS: dict[str, Writer] = {
    ".csv": partial(_delimited, separator=","),
    ".tsv": partial(_delimited, separator="\t"),
    ".parquet": _parquet,
    ".jsonl": _json_lines,
    ".xlsx": lambda table: _workbook({"Sheet1": table}),
}
_OF_MANY_TABLES: dict[str, TablesWriter] = {".xlsx": _workbook, ".md": typesetting.markdown, ".tex": typesetting.latex}
