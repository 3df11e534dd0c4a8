"""Scores in a table of SQLite or PostgreSQL. One transaction makes the table, replaces rows and adds the others."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from pyarrow import csv

from prefect_parsimony.data.reading import database
from prefect_parsimony.data.reading.remote import with_retries
from prefect_parsimony.production.history import Place, StorageError
from prefect_parsimony.production.scoring import layout
from prefect_parsimony.production.scoring.chunks import CHUNK_ROWS, database_cause
from prefect_parsimony.production.scoring.layout import INSTANT, LOCAL_TIME, TEXT, VERSION
from prefect_parsimony.production.scoring.spool import Spool
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.redaction import redact

_SQL_TYPES = {
    TEXT: "TEXT",
    pa.int64(): "BIGINT",
    pa.float64(): "DOUBLE PRECISION",
    pa.bool_(): "BOOLEAN",
    LOCAL_TIME: "TIMESTAMP",
    INSTANT: "TIMESTAMP WITH TIME ZONE",
}
_KINDS = ((sa.Boolean, pa.bool_()), (sa.Integer, pa.int64()), ((sa.Float, sa.Numeric), pa.float64()))
_LONGEST_NAME = 63  # in bytes, beyond which PostgreSQL cuts a name short without a word
_WAIT_SECONDS = 600
_REPLACED = "parsimony_replaced"


@dataclass(frozen=True, repr=False)
class ScoreTable:
    connection: database.Connection
    url: sa.URL
    name: str

    @classmethod
    def at(cls, connection: database.Connection, folder: Path, name: str) -> "ScoreTable":
        location = connection.location
        if "://" not in location or location.startswith("sqlite"):
            file = location.partition(":///")[2].partition("?")[0] if "://" in location else location
            if file in ("", ":memory:") or "." in name:
                raise SpecError("For SQLite, give a file as in sqlite:///scores.db, and a table without a schema.")
            path = str((folder / Path(file).expanduser()).absolute())
            arguments = {"timeout": _WAIT_SECONDS} | connection.arguments
            return cls(database.Connection(path, arguments), sa.URL.create("sqlite", database=path), name)
        if (url := database.parse_url(location, folder)).get_backend_name() != "postgresql":
            raise SpecError(f"Scores go to SQLite, PostgreSQL or a file, and {redact(location)} is none of these.")
        return cls(connection, url.set(drivername="postgresql+psycopg"), name)

    def __str__(self) -> str:
        return f"the table {self.name} of {redact(self.connection.location)}"

    @property
    def _is_sqlite(self) -> bool:
        return self.url.drivername == "sqlite"

    @property
    def _is_absent(self) -> bool:
        """Connecting would make the file."""
        return self._is_sqlite and not Path(self.connection.location).exists()

    @property
    def _quoted(self) -> str:
        return ".".join(map(_quote, self.name.split(".")))

    def check(self, keys: list[str]) -> None:
        if not self._is_absent:
            with self._connected("read") as session:
                if columns := self._columns(session):
                    layout.require_scores(list(columns), keys, self)

    def tables(self, version: str | None) -> Iterator[pa.Table]:
        if self._is_absent:
            return
        with self._connected("read") as session:
            if not (types := self._columns(session)):
                return
            *schema, name = self.name.split(".")
            names: list[sa.ColumnClause] = [sa.column(sa.quoted_name(column, True)) for column in types]
            table = sa.table(sa.quoted_name(name, True), *names, schema=next(iter(schema), None))
            query = sa.select(table) if version is None else sa.select(table).where(table.c[VERSION] == version)
            for rows in session.execution_options(stream_results=True).execute(query).partitions(CHUNK_ROWS):
                yield pa.table(dict(zip(types, map(pa.array, zip(*rows, strict=True)), strict=True)))

    def write(self, spool: Spool) -> None:
        if self._is_sqlite:
            with Place.at(self.connection.location).explained("write"):
                Path(self.connection.location).parent.mkdir(parents=True, exist_ok=True)
        elif any(len(name.encode()) > _LONGEST_NAME for name in (*spool.schema.names, *self.name.split("."))):
            raise StorageError(f"A name in {self} would pass PostgreSQL's {_LONGEST_NAME} bytes. Write to a file.")
        with self._connected("write") as session:
            if self._is_sqlite:
                _run(session, "BEGIN IMMEDIATE")  # the driver itself would begin only after the table is made
            else:
                session.execute(sa.select(sa.func.pg_advisory_xact_lock(sa.func.hashtext(self.name.split(".")[-1]))))
            schema = self._prepare(session, spool)
            self._delete(session, spool, pa.schema(map(schema.field, spool.keys)))
            self._insert(session, self._quoted, spool.tables(schema))
            session.commit()

    @contextmanager
    def _connected(self, verb: str) -> Iterator[sa.Connection]:
        backend = self.url.get_backend_name()
        try:
            engine = sa.create_engine(self.url, poolclass=sa.NullPool, connect_args=self.connection.arguments)
        except ImportError:
            raise StorageError("PostgreSQL needs prefect-parsimony[postgres], which is not installed.") from None
        try:
            with with_retries(engine.connect, lambda error: database.is_transient(error, backend)) as session:
                yield session
        except (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error) as error:
            raise StorageError(f"Cannot {verb} {self}: {database_cause(error, self.connection)}.") from None

    def _columns(self, session: sa.Connection) -> dict[str, pa.DataType | None]:
        """The type of each column, or None for one of times. A table that is not there has no columns."""
        *schema, name = self.name.split(".")
        inspector = sa.inspect(session)
        if not inspector.has_table(name, *schema):
            return {}
        with warnings.catch_warnings(action="ignore", category=sa.exc.SAWarning):
            types = {column["name"]: column["type"] for column in inspector.get_columns(name, *schema)}
        return {column: _arrow_type(kind) for column, kind in types.items()}

    def _prepare(self, session: sa.Connection, spool: Spool) -> pa.Schema:
        """Make the table or add the columns that it lacks. It gives the types in which to send the rows."""
        new, old = spool.schema, self._columns(session)
        if not old:
            primary = ", ".join(map(_quote, spool.keys))
            _run(session, f"CREATE TABLE {self._quoted} ({self._defined(new)}, PRIMARY KEY ({primary}))")
            return new
        for field in new:
            if field.name not in old:
                _run(session, f"ALTER TABLE {self._quoted} ADD COLUMN {self._defined([field])}")
            elif (kind := old[field.name]) and layout.wider(kind, field.type) != kind:
                remedy = " To keep ids as text from the start, list them under `data.categorical`."
                raise StorageError(
                    f"In {self}, {field.name} is of type {_SQL_TYPES[kind]}, and this batch needs "
                    f"{_SQL_TYPES[field.type]}. Change the column's type, or choose another `scoring.table`."
                    + remedy
                    * (field.name in spool.keys)
                )
        return pa.schema({field.name: old.get(field.name) or field.type for field in new})

    def _defined(self, fields: Iterable[pa.Field]) -> str:
        """SQLite has one type of time, whose text shows any zone."""
        types = _SQL_TYPES | ({INSTANT: _SQL_TYPES[LOCAL_TIME]} if self._is_sqlite else {})
        return ", ".join(f"{_quote(field.name)} {types[field.type]}" for field in fields)

    def _delete(self, session: sa.Connection, spool: Spool, keys: pa.Schema) -> None:
        """The rows that this batch replaces. A version's first batch replaces none."""
        versions = ", ".join("'{}'".format(version.replace("'", "''")) for version in spool.versions)
        if not _run(session, f"SELECT 1 FROM {self._quoted} WHERE {VERSION} IN ({versions}) LIMIT 1").first():
            return
        names = ", ".join(map(_quote, keys.names))
        _run(session, f"CREATE TEMPORARY TABLE {_REPLACED} AS SELECT {names} FROM {self._quoted} LIMIT 0")
        self._insert(session, _REPLACED, spool.tables(keys))
        _run(session, f"ANALYZE {_REPLACED}")
        _run(session, f"DELETE FROM {self._quoted} WHERE ({names}) IN (SELECT {names} FROM {_REPLACED})")

    def _insert(self, session: sa.Connection, into: str, tables: Iterable[pa.Table]) -> None:
        """Values go as data, and never into a statement."""
        cursor = session.connection.cursor()
        for table in tables:
            target = f"{into} ({', '.join(map(_quote, table.column_names))})"
            if self._is_sqlite:
                columns = (_for_sqlite(column) for column in table.columns)
                marks = ", ".join("?" * table.num_columns)
                cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", zip(*columns, strict=True))  # type: ignore[arg-type]
            else:
                csv.write_csv(table, rows := pa.BufferOutputStream(), csv.WriteOptions(include_header=False))
                with cursor.copy(f"COPY {target} FROM STDIN (FORMAT csv, ENCODING 'UTF8')") as copy:
                    copy.write(memoryview(rows.getvalue()))


def _quote(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def _run(session: sa.Connection, statement: str) -> sa.CursorResult:
    return session.exec_driver_sql(statement, execution_options={"no_parameters": True})


def _arrow_type(kind: sa.types.TypeEngine) -> pa.DataType | None:
    if isinstance(kind, sa.Date | sa.DateTime):
        return None
    return next((arrow for sql, arrow in _KINDS if isinstance(kind, sql)), TEXT)


def _for_sqlite(column: pa.ChunkedArray) -> list[object]:
    """NaN is stored as NULL."""
    if pa.types.is_timestamp(column.type):
        coded = pc.dictionary_encode(column.combine_chunks())
        column = layout.text_of(coded.dictionary).take(coded.indices)
    return column.to_pylist() if column.null_count and column.type != pa.float64() else np.asarray(column).tolist()
