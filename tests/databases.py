"""A database of each dialect, in which a model's SQL is compared with its own predictions."""

import sqlite3
import warnings
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import postgres_server
import pytest

from prefect_parsimony.schema.dialects import DIALECTS

_TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP", "O": "TEXT"}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


@dataclass
class Database:
    dialect: str
    connection: Any

    def run(self, statement):
        cursor = self.connection.execute(statement)
        return pd.DataFrame(cursor.fetchall(), columns=[column[0] for column in cursor.description], dtype=object)

    def load(self, frame, name="rows"):
        columns = ", ".join(f"{quoted(column)} {_TYPES[cells.dtype.kind]}" for column, cells in frame.items())
        self.connection.execute(f"DROP TABLE IF EXISTS {quoted(name)}")
        self.connection.execute(f"CREATE TABLE {quoted(name)} ({columns})")
        if self.dialect == "duckdb":
            return self.connection.from_df(frame).query("given", f"INSERT INTO {quoted(name)} SELECT * FROM given")
        cells = frame.astype(object).where(frame.notna(), None).to_numpy()
        rows = [[str(cell) if isinstance(cell, pd.Timestamp) else cell for cell in row] for row in cells]
        mark, percent = ("%s", "%%") if self.dialect == "postgres" else ("?", "%")
        marks = ", ".join([mark] * frame.shape[1])
        return self.connection.cursor().executemany(
            f"INSERT INTO {quoted(name).replace('%', percent)} VALUES ({marks})", rows
        )

    def scores(self, model, frame, name="rows"):
        """The columns that the model's SQL adds, which must leave the table's own as they are."""
        self.load(frame, name)
        found = self.run(model.to_sql([name], dialect=self.dialect))
        assert list(found.columns[: frame.shape[1]]) == list(frame.columns)
        return found.iloc[:, frame.shape[1] :]

    def agrees(self, model, frame, name="rows"):
        """Asserts that, and gives the predictions."""
        with warnings.catch_warnings(action="ignore"):
            expected = model.predict_frame(frame).drop(columns=["low", "high"], errors="ignore")
        found = self.scores(model, frame, name)
        assert list(found.columns) == list(expected.columns)
        for column, own in expected.items():
            if own.dtype.kind == "f":
                np.testing.assert_allclose(found[column].astype(float), own, rtol=1e-9, atol=1e-9, err_msg=column)
            else:
                assert found[column].tolist() == own.astype(object).where(own.notna(), None).tolist()
        return expected["prediction"]


@pytest.fixture(scope="session")
def connections():
    """Opens each on first use, and keeps it."""
    opened = {}

    def connect(dialect):
        if dialect == "sqlite":
            return sqlite3.connect(":memory:")
        if dialect == "duckdb":
            settings = {"threads": 1, "autoinstall_known_extensions": False}
            return pytest.importorskip("duckdb").connect(config=settings)
        psycopg = pytest.importorskip("psycopg")
        if (programs := postgres_server.binaries()) is None:
            pytest.skip("PostgreSQL is not installed")
        return psycopg.connect(
            stack.enter_context(postgres_server.running(programs)), autocommit=True, options="-c jit=off"
        )

    def find(dialect):
        if dialect not in opened:
            opened[dialect] = stack.enter_context(closing(connect(dialect)))
        return opened[dialect]

    with ExitStack() as stack:
        yield find


@pytest.fixture(params=DIALECTS)
def database(request, connections):
    return Database(request.param, connections(request.param))
