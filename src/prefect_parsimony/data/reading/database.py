"""A SQL query, run so that it cannot change the database."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd
import sqlalchemy as sa
import sqlparse

from prefect_parsimony.data.reading.cells import Cells
from prefect_parsimony.data.reading.formats import from_frame
from prefect_parsimony.data.reading.remote import safe_cause, with_retries
from prefect_parsimony.runtime import blocks
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec.data import DataSpec

READ_ONLY = {
    "postgresql": "SET TRANSACTION READ ONLY",
    "oracle": "SET TRANSACTION READ ONLY",
    "mysql": "START TRANSACTION READ ONLY",
    "mariadb": "START TRANSACTION READ ONLY",
    "sqlite": "PRAGMA query_only = ON",
}
_PSYCOPG = "postgresql+psycopg"
_ONE_STATEMENT_ONLY = (_PSYCOPG, "sqlite", "sqlite+pysqlite")
_WRITING_WORDS = {"ALTER", "COMMIT", "CREATE", "DELETE", "DROP", "EXEC", "EXECUTE", "GRANT", "INSERT", "INTO", "MERGE"}
_WRITING_WORDS |= {"REVOKE", "TRUNCATE", "UPDATE"}


@dataclass(frozen=True, repr=False)
class Connection:
    location: str
    """A SQLAlchemy URL, or the path of a SQLite file."""
    arguments: dict[str, Any] = field(default_factory=dict)
    """For the driver. They may hold secrets too."""


def named_connection(options: DataSpec) -> Connection:
    """From the environment variable or the Prefect block that the spec names."""
    if options.connection_block:
        connection = _from_block(options.connection_block)
    elif url := os.environ.get(options.connection_env or "", "").strip():
        connection = Connection(url)
    else:
        raise DataError(
            f"The environment variable {options.connection_env}, which `data.connection_env` names, is not set. "
            "Set it to a URL such as postgresql://user:password@host/database."
        )
    if "://" not in connection.location:
        raise DataError("The database's address must be a URL, such as postgresql://user:password@host/database.")
    return connection


def read_query(connection: Connection, folder: Path, query: str) -> Cells:
    location = connection.location
    url = parse_url(location, folder)
    backend = url.get_backend_name()
    statement = only_select(query, url.drivername)
    try:
        engine = sa.create_engine(url, poolclass=sa.NullPool, connect_args=connection.arguments)
        frame = with_retries(lambda: _fetch(engine, statement), lambda error: is_transient(error, backend))
    except ImportError as error:
        extra = "prefect-parsimony[postgres]" if url.drivername == _PSYCOPG else f"the driver {error.name}"
        raise DataError(f"Reading from {backend} needs {extra}, which is not installed.") from None
    except (sa.exc.SQLAlchemyError, ValueError, TypeError) as error:
        cause = safe_cause(getattr(error, "orig", None) or error, location, *texts_in(connection.arguments))
        raise DataError(f"Cannot run `data.query` on {redact(location)}: {cause}.") from None
    return from_frame(frame, "sql")


def _from_block(named: str) -> Connection:
    kind, _, name = named.rpartition("/")
    block = blocks.load(name, *([kind] if kind else [blocks.SECRET, blocks.CONNECTOR]))
    if info := getattr(block, "connection_info", None):
        url = info.create_url().render_as_string(hide_password=False) if hasattr(info, "create_url") else str(info)
        return Connection(url, dict(block.connect_args or {}))
    if not isinstance(url := block.get(), str):
        raise DataError(f"The Secret block {name!r} must hold a database URL as text.")
    return Connection(url.strip())


def texts_in(arguments: Mapping[str, Any]) -> Iterator[str]:
    for value in arguments.values():
        if isinstance(value, Mapping):
            yield from texts_in(value)
        elif isinstance(value, str) and value:
            yield value


def parse_url(location: str, folder: Path) -> sa.URL:
    try:
        url = sa.make_url(location) if "://" in location else sa.URL.create("sqlite", database=location)
    except (sa.exc.ArgumentError, ValueError):
        raise DataError(
            "The database URL is not of the form postgresql://user:password@host/database. "
            "In a password, write @ as %40 and / as %2F."
        ) from None
    # A SqlAlchemyConnector block cannot name psycopg 3, which takes the same addresses and arguments as psycopg2.
    lacks_driver = url.drivername == "postgresql+psycopg2" and find_spec("psycopg2") is None
    if lacks_driver or url.drivername in ("postgres", "postgresql"):
        return url.set(drivername=_PSYCOPG)
    if url.get_backend_name() != "sqlite":
        return url
    path = (folder / Path(url.database or "").expanduser()).absolute()
    if not path.is_file():
        raise DataError(f"There is no SQLite file {path}.")
    return url.set(database=path.as_uri(), query={"mode": "ro", "uri": "true"})


def only_select(query: str, driver: str) -> str:
    """The query's one statement. What the database or its driver would not refuse is refused here, by its words."""
    try:
        statements = [part for part in sqlparse.split(query, strip_semicolon=True) if _keywords(part)]
    except sqlparse.exceptions.SQLParseError as error:
        raise DataError(f"`data.query` cannot be parsed: {error}") from None
    words = _keywords(query)
    if (
        len(statements) != 1
        or words[0] not in ("SELECT", "WITH")
        or (driver not in _ONE_STATEMENT_ONLY and ";" in statements[0])
        or (driver.partition("+")[0] not in READ_ONLY and _WRITING_WORDS & set(words))
    ):
        raise DataError("`data.query` must be a single SELECT statement that changes nothing.")
    return statements[0]


def _keywords(sql: str) -> list[str]:
    return [text.split()[0].upper() for kind, text in sqlparse.lexer.tokenize(sql) if kind in sqlparse.tokens.Keyword]


def _fetch(engine: sa.Engine, statement: str) -> pd.DataFrame:
    """Leaving the connection rolls its transaction back. Cells stay objects, so that long integers stay exact."""
    with engine.connect() as connection:
        if engine.name in READ_ONLY:
            connection.exec_driver_sql(READ_ONLY[engine.name])
        # A server-side cursor also makes PostgreSQL itself refuse anything but one SELECT.
        result = connection.execution_options(stream_results=True, no_parameters=True).exec_driver_sql(statement)
        return pd.DataFrame([tuple(row) for row in result], columns=list(result.keys()), dtype=object)


def is_transient(error: BaseException, backend: str) -> bool:
    """A connection that failed or broke may work the next time. A wrong password or query will not."""
    if not isinstance(error, sa.exc.DBAPIError) or backend == "sqlite":
        return False
    rejected = any(words in str(error.orig).lower() for words in ("authentication", "denied", "does not exist"))
    return error.connection_invalidated or (error.statement is None and not rejected)
