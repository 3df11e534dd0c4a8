"""From `data.source`, or whatever overrides it, to cells."""

import os
import re
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.cells import Cells
from prefect_parsimony.reading.files import read_files
from prefect_parsimony.reading.formats import from_frame
from prefect_parsimony.redaction import redact
from prefect_parsimony.spec.data import DataSpec

Data: TypeAlias = pd.DataFrame | str | os.PathLike[str] | None

_DATABASE = re.compile(r"^(sqlite|postgres(ql)?|mysql|mariadb|mssql|oracle)(\+\w+)?://|\.(db|sqlite3?)$", re.IGNORECASE)


def read_cells(options: DataSpec, folder: Path, data: Data = None) -> tuple[Cells, str]:
    """The cells of the rows that hold data, and their location as a record may hold it."""
    cells, location = read_every_row(options, folder, data)
    return cells.less(cells.blank + cells.footer), location


def read_every_row(options: DataSpec, folder: Path, data: Data = None) -> tuple[Cells, str]:
    """As `read_cells`, with blank rows and footers still in their places."""
    if isinstance(data, pd.DataFrame):
        try:
            return from_frame(data, "dataframe"), "DataFrame"
        except DataError as error:
            raise DataError(f"Cannot read the DataFrame: {error}") from None
    if data is not None and not isinstance(data, str | os.PathLike):
        raise DataError(f"The data must be a pandas DataFrame, a path or a URL, not a {type(data).__name__}.")
    source, folder = (options.source, folder) if data is None else (os.fspath(data), Path.cwd())
    if source is None and (options.connection_env or options.connection_block):
        return _query(None, folder, options)
    if not source:
        raise DataError("There is no data to read. Set `data.source` in the spec, or pass the data beside it.")
    if options.query and (data is None or _DATABASE.search(source)):
        return _query(source, folder, options)
    if "://" in source and _DATABASE.match(source):
        raise DataError(f"{redact(source)} is a database. Say what to read from it with `data.query`.")
    return read_files(source, folder, options), redact(source)


def _query(source: str | None, folder: Path, options: DataSpec) -> tuple[Cells, str]:
    from prefect_parsimony.reading.database import connection_url, read_query  # SQLAlchemy is slow to import

    location = source or connection_url(options)
    if source is None and "://" not in location:
        raise DataError("The database's address must be a URL, such as postgresql://user:password@host/database.")
    return read_query(location, folder, options.query or ""), redact(location)
