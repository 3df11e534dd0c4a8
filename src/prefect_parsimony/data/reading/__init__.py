"""From a source to a typed table."""

from prefect_parsimony.data.reading.cells import as_recorded
from prefect_parsimony.data.reading.reader import read_raw, read_table
from prefect_parsimony.data.reading.table import Request, Table

__all__ = ["Request", "Table", "as_recorded", "read_raw", "read_table"]
