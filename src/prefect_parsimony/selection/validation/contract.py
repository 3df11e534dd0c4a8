"""The data contract: `data.checks` and a user's own pandera schema.

pandera's coercion would turn 1.9 into 1 and a missing value into True, so it is never used. Each column is shown to
its checks in the declared type without loss, and the cells that have no value of that type are breaches.
"""

import copy
import re
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
import pandas as pd
import pandera.pandas as pa

from prefect_parsimony.data.reading.cells import as_text, spell
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec.checks import Checks, ColumnChecks
from prefect_parsimony.schema.spec.data import DataSpec
from prefect_parsimony.selection.validation.schemas import failures

UserSchema: TypeAlias = pa.DataFrameSchema | type[pa.DataFrameModel]

_TYPES = {"u?int[0-9]": "integer", "float|decimal": "number", "bool": "boolean", "date": "date", "str|categ": "label"}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_CHECK_NAMES = {"not_nullable": "complete", "field_uniqueness": "unique", "multiple_fields_uniqueness": "unique"}


def breaches(table: Table, options: DataSpec, schema: UserSchema | None = None) -> list[Finding]:
    """One refusal per broken check, with the number of rows that break it."""
    found: list[Finding] = []
    if options.checks != Checks():
        types = {name: kind for name, checks in options.checks.columns.items() if (kind := checks.type or checks.kind)}
        found += _enforce(_from_checks(options.checks, table.frame), types, table)
    if schema is not None:
        own = as_schema(schema)
        found += _enforce(_only_checks(own), _declared_types(own, table.frame), table)
    return found


def as_schema(schema: UserSchema) -> pa.DataFrameSchema:
    if isinstance(schema, type) and issubclass(schema, pa.DataFrameModel):
        return schema.to_schema()
    if not isinstance(schema, pa.DataFrameSchema):
        raise SpecError(f"The schema must be a pandera DataFrameSchema or DataFrameModel, not {type(schema).__name__}.")
    return schema


def label_columns(schema: UserSchema) -> frozenset[str]:
    """The columns that the schema declares as text. The reader must not take their 007 for a number."""
    return frozenset(name for name, column in as_schema(schema).columns.items() if _type_of(column.dtype) == "label")


def _from_checks(checks: Checks, frame: pd.DataFrame) -> pa.DataFrameSchema:
    columns = {
        name: pa.Column(checks=list(_column_checks(column)), nullable=not column.complete)
        for name, column in checks.columns.items()
    }
    least = checks.min_rows or 0
    enough_rows = pa.Check(lambda table: len(table) >= least, error=f"min_rows: {least}")
    joint = list(checks.unique) if set(checks.unique) <= set(frame) else []
    required = {name: pa.Column(nullable=True) for name in checks.unique}
    return pa.DataFrameSchema(required | columns, checks=enough_rows, unique=joint or None)


def _column_checks(column: ColumnChecks) -> Iterator[pa.Check]:
    if column.min is not None:
        yield pa.Check.ge(column.min, error=f"min: {spell(column.min)}")
    if column.max is not None:
        yield pa.Check.le(column.max, error=f"max: {spell(column.max)}")
    if column.allowed:
        yield pa.Check(lambda values: _among(values, column.allowed), error=f"allowed: {listing(column.allowed)}")
    if column.unique:
        yield pa.Check(lambda values: ~values.duplicated(keep=False), error="unique")


def _among(values: pd.Series, allowed: tuple[str, ...]) -> pd.Series:
    """Numbers are compared as numbers, and yes and no in any letter case."""
    if values.dtype.kind in "if":
        return values.isin(pd.to_numeric(pd.Series(allowed), errors="coerce"))
    text = as_text(values)
    return text.isin(allowed) | text.str.lower().isin(_TRUTH.keys() & map(str.lower, allowed))


def _type_of(dtype: object) -> str | None:
    return next((kind for start, kind in _TYPES.items() if re.match(start, str(dtype), re.IGNORECASE)), None)


def _declared_types(schema: pa.DataFrameSchema, frame: pd.DataFrame) -> dict[str, str]:
    dtypes = dict.fromkeys(frame, schema.dtype)
    for key, column in schema.columns.items():
        names = [name for name in frame if re.match(key, name)] if column.regex else [key]
        dtypes |= dict.fromkeys(names, schema.dtype or column.dtype)
    return {name: kind for name, dtype in dtypes.items() if (kind := _type_of(dtype))}


def _only_checks(schema: pa.DataFrameSchema) -> pa.DataFrameSchema:
    """A copy that only checks. Whatever it parsed, repaired or dropped would still reach the fits."""
    schema = copy.deepcopy(schema)
    for part in (schema, *schema.columns.values()):
        if (categories := getattr(part.dtype, "categories", None)) is not None:
            part.checks = [*part.checks, pa.Check.isin([spell(category) for category in categories])]
        part.dtype, part.coerce, part.drop_invalid_rows, part.parsers = None, False, False, []
    for column in schema.columns.values():
        column.default = None
    schema.add_missing_columns, schema.index = False, None
    return schema


def _in_type(values: pd.Series, kind: str) -> pd.Series:
    """The values as `kind`, missing where they are not of it."""
    if kind == "label":
        return as_text(values)
    if kind == "boolean":
        return as_text(values).str.lower().map(_TRUTH).astype("boolean")
    if kind == "date":
        return (
            pd.to_datetime(as_text(values), format="%Y-%m-%d", errors="coerce") if values.dtype.kind != "M" else values
        )
    numbers = values if values.dtype.kind == "f" else pd.to_numeric(as_text(values), errors="coerce")
    with np.errstate(invalid="ignore"):
        return numbers.where(numbers % 1 == 0 if kind == "integer" else np.isfinite(numbers))


def _enforce(schema: pa.DataFrameSchema, types: dict[str, str], table: Table) -> Iterator[Finding]:
    typed = {name: _in_type(table.frame[name], kind) for name, kind in types.items() if name in table.frame}
    mistyped = {}
    for name, values in typed.items():
        cells = as_text(table.frame[name][values.isna()]).dropna()
        mistyped[name] = pd.concat([cells, table.strays.get(name)]).sort_index()
        check = pa.Check(pd.isna, error=f"type: {types[name]}")
        yield from _findings(pa.DataFrameSchema({name: pa.Column(checks=check)}), mistyped[name].to_frame(name))
    frame = table.frame.copy(deep=False)
    for name, values in typed.items():
        frame[name] = values
    yield from _findings(schema, frame, mistyped)


def _findings(
    schema: pa.DataFrameSchema, frame: pd.DataFrame, mistyped: dict[str, pd.Series] | None = None
) -> Iterator[Finding]:
    cases = failures(schema, frame)
    if cases.empty:
        return
    for name, cells in (mistyped or {}).items():  # they show as missing, and are counted already
        cases = cases[
            ~((cases["column"] == name) & (cases["check"] == "not_nullable") & cases["index"].isin(cells.index))
        ]
    # A check on whole rows lists each of their cells.
    subject = cases["column"].where(cases["schema_context"] == "Column", "").fillna("")
    for (column, check), broken in cases.groupby([subject, cases["check"].astype(str)], sort=False):
        check = _CHECK_NAMES.get(check, check)
        if broken["index"].isna().all():
            yield _of_table(check, column, broken["failure_case"], len(frame))
            continue
        rows = broken["index"].dropna().drop_duplicates().astype(int).sort_values()
        values = broken["failure_case"].dropna().drop_duplicates().head(3) if column else []
        examples = listing(map(spell, values)) or listing(f"#{row + 1}" for row in rows.head(3))
        column = column or listing(broken["column"].dropna())
        yield finding("refusal", "data-contract", column=column, check=check, count=len(rows), examples=examples)


def _of_table(check: str, column: str, cases: pd.Series, rows: int) -> Finding:
    details = [case for case in cases if isinstance(case, str)]
    if not details:
        return finding("refusal", "data-contract.rows", check=f"{check} on {column}" if column else check, rows=rows)
    return finding("refusal", "data-contract.table", check=check, detail=listing(details))
