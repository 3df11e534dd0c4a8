"""The one reader: a source in, a typed table out."""

import hashlib
from os import PathLike
from pathlib import Path

import pandas as pd

from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.table import Request, Table
from prefect_parsimony.record.data import ColumnReading, Source
from prefect_parsimony.record.messages import finding, listing
from prefect_parsimony.spec.data import DataSpec

Data = pd.DataFrame | str | PathLike[str] | None
MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "-"}


def read_raw(options: DataSpec, folder: Path, data: Data = None) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data.reset_index(drop=True)
    try:
        return pd.read_csv(data or folder / (options.source or ""), dtype=str, keep_default_na=False, index_col=False)
    except (OSError, ValueError) as error:
        raise DataError(f"Cannot read the data: {error}") from None


def read_table(options: DataSpec, request: Request, folder: Path, data: Data = None) -> Table:
    raw = read_raw(options, folder, data)
    columns, strays, findings, readings = {}, {}, [], []
    for name in raw:
        if name not in request.columns and not request.everything:
            continue
        cells = raw[name]
        labels = name in request.labels or name in options.categorical
        if cells.dtype.kind in "iuf" and not labels:
            values = cells.astype("float64")
        elif cells.dtype.kind == "M":
            values = cells
        else:
            text = (cells.astype(str).str.lower() if cells.dtype.kind == "b" else cells.astype(str)).str.strip()
            text = text.mask((text == "") | text.isin(options.missing))
            filled = text.mask(text.str.lower().isin(MISSING))
            numeric = pd.to_numeric(filled, errors="coerce").notna()
            if not labels and (name in request.numbers or 2 * numeric.sum() > filled.count()):
                values = filled.where(numeric).astype(object).astype("float64")
                if (filled.notna() & ~numeric).any():
                    strays[name] = filled[filled.notna() & ~numeric]
            elif name in request.dates:
                values = pd.to_datetime(filled)
            else:
                text = filled if name == request.response else text
                if len(odd := text[filled.isna()].dropna()):
                    findings.append(
                        finding("warning", "label-looks-missing", column=name, count=len(odd), labels=listing(odd))
                    )
                values = pd.Series(pd.Categorical(text, categories=text.dropna().unique()))
        columns[name] = values
        kind = {"f": "number", "M": "date"}.get(values.dtype.kind, "label")
        readings.append(ColumnReading(name=name, header=name, kind=kind, missing=int(values.isna().sum())))
    frame = pd.DataFrame(columns, index=raw.index, copy=False)
    digest = hashlib.sha256(pd.util.hash_pandas_object(frame).to_numpy()).hexdigest() if columns else ""
    location = "DataFrame" if isinstance(data, pd.DataFrame) else str(data or options.source)
    source = Source(location=location, format="csv", fingerprint=digest, columns=readings)
    return Table(frame, tuple(raw.columns), source, strays, tuple(findings))
