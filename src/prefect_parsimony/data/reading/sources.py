"""From `data.source`, or whatever overrides it, to cells."""

import os
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from prefect_parsimony.data.reading.cells import MISSING_WORDS, Cells, as_text, match_headers, without
from prefect_parsimony.data.reading.files import read_files
from prefect_parsimony.data.reading.formats import from_frame
from prefect_parsimony.data.reading.records import Records, frame_of, records_in
from prefect_parsimony.data.reading.totals import with_totals
from prefect_parsimony.data.reading.wide import reshaping_advice
from prefect_parsimony.schema.errors import DataError, suggestion
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.record.data import SkipCause
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec.data import DataSpec

Data: TypeAlias = pd.DataFrame | Records | str | os.PathLike[str] | None

DATABASE = re.compile(r"^(sqlite|postgres(ql)?|mysql|mariadb|mssql|oracle)(\+\w+)?://|\.(db|sqlite3?)$", re.IGNORECASE)


def read_cells(options: DataSpec, folder: Path, data: Data = None, response: str | None = None) -> tuple[Cells, str]:
    """The cells of the rows that hold data, and their location as a record may hold it."""
    cells, location = read_every_row(options, folder, data, response)
    headers = list(cells.frame.columns)
    if response and not match_headers([response], headers) and (advice := reshaping_advice(headers)):
        raise DataError(f"There is no column {response!r}.{suggestion(response, headers)} {advice}")
    empty = set(cells.blank)
    if not before_format(2):
        empty.update(_empty_rows(cells.frame))
    if empty:
        skipped = cells.skipped + Counter[SkipCause]({"empty": len(empty - set(cells.footer))})
        cells = replace(cells, how=cells.how | {"empty_rows": str(len(empty))}, skipped=skipped)
    return cells.less(sorted({*empty, *cells.footer})), location


def _empty_rows(frame: pd.DataFrame) -> pd.Index:
    """Rows with no value under any header, however the format spells that. In a single column, NA may be a label."""
    columns = [cells for name, cells in frame.items() if name]
    rows = frame.index if columns else frame.index[:0]
    for cells in columns:
        cells = cells if len(rows) == len(cells) else cells[rows]
        if cells.dtype.kind in "OU":
            cells = without(as_text(cells), MISSING_WORDS if len(columns) > 1 else ())
        if (rows := rows[cells.isna().to_numpy()]).empty:
            break
    return rows


def read_every_row(
    options: DataSpec, folder: Path, data: Data = None, response: str | None = None
) -> tuple[Cells, str]:
    """As `read_cells`, with blank rows and footers still in their places."""
    if (records := records_in(data)) is not None:
        data = frame_of(records)
    if isinstance(data, pd.DataFrame):
        try:
            return with_totals(from_frame(data, "dataframe"), options, response), "DataFrame"
        except DataError as error:
            raise DataError(f"Cannot read the DataFrame: {error}") from None
    if data is not None and not isinstance(data, str | os.PathLike):
        raise DataError(
            f"The data must be a pandas DataFrame, dicts of values, a path or a URL, not a {type(data).__name__}."
        )
    source, folder = (options.source, folder) if data is None else (os.fspath(data), Path.cwd())
    has_connection = source is None and (options.connection_env or options.connection_block)
    if not source and not has_connection:
        raise DataError("There is no data to read. Set `data.source` in the spec, or pass the data beside it.")
    if not source or (options.query and (data is None or DATABASE.search(source))):
        from prefect_parsimony.data.reading.database import Connection, named_connection, read_query  # slow to import

        connection = Connection(source) if source else named_connection(options)
        cells = read_query(connection, folder, options.query or "")
        return with_totals(cells, options, response), redact(connection.location)
    if "://" in source and DATABASE.match(source):
        raise DataError(f"{redact(source)} is a database. Say what to read from it with `data.query`.")
    return read_files(source, folder, options, response), redact(source)
