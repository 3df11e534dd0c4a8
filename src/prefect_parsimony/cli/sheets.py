"""The file that `predict` and `forecast` write. It replaces no input or run, and no text in it becomes a formula."""

import gzip
import io
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path, PurePosixPath

import numpy as np
import pandas as pd

from prefect_parsimony.production.history import Place
from prefect_parsimony.production.history.run_folder import MANIFEST
from prefect_parsimony.production.storage.files import DECISION
from prefect_parsimony.schema.errors import DataError

Writer = Callable[[pd.DataFrame], bytes]
# A sign starts a formula only if more than a number follows it.
FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d\s.,'%]*(?:[eE][+-]?\d+)?$))")
_HARMLESS = r"^(?:[0-9A-Za-z]|$|-[0-9.]+(?:[eE][+-]?[0-9]+)?$)"
EXCEL_ROWS = 2**20 - 1


def writer_to(out: Place) -> Writer:
    if (out.parent / MANIFEST).exists() and (out.parent / DECISION).exists():
        raise DataError(f"{out.parent} is a run folder, and a run is never changed. Choose another --out.")
    return writer_for(out.name)


def refuse_overwriting(out: Place, paths: Iterable[str]) -> None:
    if any(_is_same_file(out, path) for path in paths):
        raise DataError("--out is the data itself. Choose another file, so that the original stays as it is.")


def _is_same_file(out: Place, path: str) -> bool:
    if not out.is_local:
        return path in (out.location, out.path)
    source = Path(path.rpartition("file://")[2]).expanduser()
    return out.exists() and source.exists() and source.samefile(out.path)


def writer_for(name: str) -> Writer:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix == ".gz":
        inner = writer_for(name[: -len(suffix)])
        return lambda table: gzip.compress(inner(table))
    if suffix not in WRITERS:
        raise DataError(f"Cannot tell a format from {name!r}. End the name in one of {', '.join(WRITERS)}.")
    return WRITERS[suffix]


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


def _all_inert(column: pd.Series) -> pd.Series:
    """Nearly all cells are plainly harmless, and are passed over together."""
    text = column.astype("str")
    doubtful = ~(text.isna() | text.str.contains(_HARMLESS, na=False)).to_numpy()
    if not doubtful.any():
        return column
    cells = column.to_numpy(dtype=object, copy=True)
    cells[doubtful] = np.frompyfunc(_inert, 1, 1)(cells[doubtful])
    return pd.Series(cells, column.index, dtype=object)


def _delimited(table: pd.DataFrame, separator: str) -> bytes:
    inert = table.apply(lambda column: _all_inert(column) if column.dtype.kind == "O" else column)
    text = inert.rename(columns=_inert).to_csv(sep=separator, index=False, lineterminator="\r\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")  # without the mark, Excel guesses a code page


def _parquet(table: pd.DataFrame) -> bytes:
    mixed = [name for name in table if pd.api.types.infer_dtype(table[name]) in ("mixed", "mixed-integer")]
    return table.astype(dict.fromkeys(mixed, "str")).to_parquet(index=False)


def _json_lines(table: pd.DataFrame) -> bytes:
    options = {"date_format": "iso", "double_precision": 15, "force_ascii": False}
    return table.to_json(orient="records", lines=True, **options).encode()


def _workbook(table: pd.DataFrame) -> bytes:
    if len(table) > EXCEL_ROWS:
        raise DataError(f"A worksheet cannot hold {len(table):,} rows. Write .csv or .parquet.")
    zoned = {name: table[name].dt.tz_localize(None) for name in table.select_dtypes("datetimetz")}
    buffer = io.BytesIO()
    as_text = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs=as_text) as workbook:
        table.assign(**zoned).to_excel(workbook, index=False)
    return buffer.getvalue()


WRITERS: dict[str, Writer] = {
    ".csv": partial(_delimited, separator=","),
    ".tsv": partial(_delimited, separator="\t"),
    ".parquet": _parquet,
    ".jsonl": _json_lines,
    ".xlsx": _workbook,
}
