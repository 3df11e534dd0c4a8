"""Where a spec's scores go, and how they are read back."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

import pandas as pd
import pyarrow as pa

from prefect_parsimony.data.reading.database import Connection, named_connection
from prefect_parsimony.production.history import Place
from prefect_parsimony.production.models.stored import MARKS
from prefect_parsimony.production.scoring import layout
from prefect_parsimony.production.scoring.layout import SCORED_AT, VERSION
from prefect_parsimony.production.scoring.score_file import SEPARATORS, ScoreFile
from prefect_parsimony.production.scoring.score_table import ScoreTable
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec import DataSpec, Spec

_DATABASE = re.compile(r"(?i)^(sqlite|postgres(ql)?|mysql|mariadb|mssql|oracle)(\+\w+)?://|^[^:]*\.(db|sqlite3?)$")


def destination_of(spec: Spec) -> ScoreFile | ScoreTable:
    """Neither is made until a batch is written."""
    scoring = spec.require_scoring()
    if not (location := scoring.destination):
        named = {"connection_env": scoring.destination_env, "connection_block": scoring.destination_block}
        try:
            connection = named_connection(DataSpec().model_copy(update=named))
        except DataError as error:
            raise SpecError(str(error).replace("`data.connection_", "`scoring.destination_")) from None
        return ScoreTable.at(connection, spec.folder, scoring.table)
    if _DATABASE.search(location):
        return ScoreTable.at(Connection(location), spec.folder, scoring.table)
    if PurePosixPath(redact(location)).suffix.lower() not in SEPARATORS:
        raise SpecError(
            f"scoring.destination: {redact(location)} is neither a URL of SQLite or PostgreSQL, nor a file that ends "
            f"in {', '.join(SEPARATORS)}."
        )
    return ScoreFile(Place.at(location if "://" in location else spec.folder / Path(location).expanduser()))


def read_scores(spec: Spec, version: str | None = None) -> Iterator[pd.DataFrame]:
    """The scored rows in chunks, alike from every destination. Ids and labels are text, and instants are in UTC."""
    destination, keys = destination_of(spec), layout.key_columns(spec)
    destination.check(keys)
    for table in filter(len, destination.tables(version)):
        texts = {*keys, VERSION} - {spec.data.time}
        if any(name.startswith("p_") for name in table.column_names if name not in keys):
            texts.add("prediction")
        columns = {name: _typed(name, table[name], name in texts, spec) for name in table.column_names}
        yield pd.DataFrame(columns)


def _typed(name: str, values: pa.ChunkedArray, is_text: bool, spec: Spec) -> pd.Series:
    if is_text:
        text = layout.text_of(values)
        return (text.fill_null("") if name == spec.by else text).to_pandas().astype("str")
    if name in MARKS:
        return values.cast(pa.bool_()).fill_null(False).to_pandas()
    if name == "decision":
        return values.cast(pa.bool_()).to_pandas().astype("boolean")
    if pa.types.is_timestamp(values.type):
        return values.cast(layout.INSTANT if values.type.tz else layout.LOCAL_TIME).to_pandas()
    is_time = name in (SCORED_AT, spec.data.time)
    for kind in (pa.float64(), *((layout.LOCAL_TIME, layout.INSTANT) if is_time else ())):
        with suppress(pa.ArrowException):
            values[:1].cast(kind)  # Arrow tries every cell before it gives up
            return values.cast(kind).to_pandas()
    return values.to_pandas()
