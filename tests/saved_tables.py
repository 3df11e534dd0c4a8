"""Short ways to save a table and read it back, and one table with every kind of column."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading import Request, Table, read_table
from prefect_parsimony.schema.spec import DataSpec

EVERYTHING = Request((), everything=True)
MIXED_REQUEST = Request((), everything=True, labels=frozenset({"key", "code", "site"}), dates=frozenset({"day"}))


def mixed_table() -> pd.DataFrame:
    return pd.DataFrame(
        {
            "key": ["007", "07", "7", "70"],
            "code": [1.0, 2.0, np.nan, 10.0],
            "site": [3, 1, 3, 2],
            "day": pd.to_datetime(["2024-01-31", "2024-02-01", None, "1999-12-13"]),
            "seen": pd.to_datetime(["2024-01-31 10:30:00", "2024-02-01 00:00:00", "2024-03-01 23:59:59", None]),
            "region": ["NA", "华北", None, "São Paulo"],
            "member": [True, False, True, True],
            "amount": [1234567.25, -0.1, np.nan, 1e-7],
            "count": [3, 0, 12, 10**12],
        }
    )


def read(source, request: Request = EVERYTHING, **options) -> Table:
    """Reads a DataFrame, a path, or a file's content given as bytes or as text with a line break."""
    if isinstance(source, bytes) or (isinstance(source, str) and "\n" in source):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "data.csv")
            path.write_bytes(source.encode() if isinstance(source, str) else source)
            return read(path, request, **options)
    return read_table(DataSpec(**options), request, Path.cwd(), source)


def column(cells: list, request: Request = EVERYTHING, **options) -> Table:
    """Reads cells as the column x, beside another that keeps their rows from being empty."""
    return read(pd.DataFrame({"x": pd.Series(cells, dtype=object), "other": 1}), request, **options)


def values(table: Table, name: str = "x") -> list:
    return [None if pd.isna(value) else value for value in table.frame[name]]


def codes(table: Table) -> list[str]:
    return [found.code for found in table.findings]


def assert_same(table: Table, expected: Table) -> None:
    pd.testing.assert_frame_equal(table.frame, expected.frame, check_exact=True)
    assert table.source.fingerprint == expected.source.fingerprint
    assert not table.strays
