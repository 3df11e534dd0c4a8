"""The columns of scored rows, and what names a row."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prefect_parsimony.data.reading.cells import as_text
from prefect_parsimony.production.models.stored import MARKS
from prefect_parsimony.production.storage.place import StorageError
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import Spec

VERSION, SCORED_AT = "model_version", "scored_at"
STAMPS = (*MARKS, VERSION, SCORED_AT)
TEXT, INSTANT, LOCAL_TIME = pa.string(), pa.timestamp("us", "UTC"), pa.timestamp("us")
_INTEGER = r"^(0|-?[1-9][0-9]{0,17})$"


def key_columns(spec: Spec) -> list[str]:
    """With the version, they name a scored row."""
    data = spec.data
    if not (data.id or data.time):
        raise SpecError("Scoring needs `data.id`, a column that names each row, so that a rerun can replace its rows.")
    own = [data.id] if data.id and not spec.horizon else [data.group, data.time]
    keys = list(dict.fromkeys(str(name) for name in (spec.by, *own) if name))
    added = ("prediction", "low", "high", *STAMPS, *(["decision"] if spec.costs else []))
    if taken := [key for key in keys if key.lower() in added]:
        raise SpecError(f"The scores have a column {taken[0]!r} of their own. Rename the one in the data.")
    return keys


def key_text(cells: pd.Series) -> pd.Series:
    """An id is the same text whichever format stored it, and 007 is not 7."""
    return as_text(cells)


def are_integers(text: pa.ChunkedArray) -> bool:
    """Whether the text would come back unchanged from a column of integers."""
    return pc.all(pc.match_substring_regex(text, _INTEGER)).as_py() is not False


def text_of(values: pa.ChunkedArray) -> pa.ChunkedArray:
    """Any column as a text file has it. A number reads back exactly, and a day has no time."""
    text = values.cast(TEXT)
    if pa.types.is_timestamp(values.type):
        return pc.replace_substring_regex(text, r" 00:00:00\.000000$|\.000000", "")
    return text


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """With the schema's columns and types. A column that the table lacks is empty."""
    present = set(table.column_names)

    def column(field: pa.Field) -> pa.ChunkedArray:
        if field.name not in present:
            return pa.nulls(len(table), field.type)
        return text_of(table[field.name]) if field.type == TEXT else table[field.name].cast(field.type)

    return pa.table([column(field) for field in schema], schema)


def wider(one: pa.DataType, other: pa.DataType) -> pa.DataType:
    """A type that holds the values of both."""
    if one == other:
        return one
    return pa.float64() if {one, other} == {pa.int64(), pa.float64()} else TEXT


def merged(old: pa.Schema, new: pa.Schema) -> pa.Schema:
    """The old columns and then any new ones, each of a type that holds both kinds of value."""
    types = {field.name: field.type for field in old}
    return pa.schema(types | {field.name: wider(types.get(field.name, field.type), field.type) for field in new})


def require_scores(columns: list[str], keys: list[str], destination: object) -> None:
    """What is there already must be scores, so that no other table or file is ever changed."""
    if absent := [name for name in (*keys, VERSION, SCORED_AT) if name not in columns]:
        raise StorageError(
            f"{destination} is there already, and is not this job's scores: it has no column {absent[0]}. "
            "Choose another `scoring.destination` or `scoring.table`."
        )
