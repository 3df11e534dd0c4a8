"""What `init` does for many series: it sums a log, and sets the columns of a hierarchy apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.cells import match_headers
from prefect_parsimony.data.times.sums import sum_by
from prefect_parsimony.init import timing
from prefect_parsimony.init.table import Reading
from prefect_parsimony.schema.errors import DataError, SpecError, suggestion


def without_hierarchy(table: Reading, names: Sequence[str]) -> tuple[Reading, list[str]]:
    """With those columns as the table spells them. They neither predict nor tell the series apart."""
    headers = list(table.columns)
    found = match_headers(names, headers)
    for name in (name for name in names if name not in found):
        raise SpecError(f"--hierarchy: there is no column {name!r} to group by.{suggestion(name, headers)}")
    hierarchy = list(dict.fromkeys(headers[found[name][0]] for name in names))
    if set(hierarchy) & set(table.given.values()):
        raise SpecError("--hierarchy names the columns above the series, as in --by store --hierarchy region.")
    return replace(
        table, columns={name: each for name, each in table.columns.items() if name not in hierarchy}
    ), hierarchy


def as_sums(table: Reading, unit: str) -> Reading:
    """Only the time and any `by` stay, since a sum has no value of another column."""
    time = table.given.get("time") or timing.find_time(table.columns, table.unusable)
    keys = [name for role, name in table.given.items() if role in ("by", "group")]
    columns = {name: table.columns[name] for name in (time, *keys)} | {table.response: table.outcome}
    if columns[time].kind != "date" or table.outcome.kind != "number":
        raise DataError(f"--sum-by needs dates in {time} and numbers in {table.response}.")
    log = pd.DataFrame({name: column.values for name, column in columns.items()})
    if (log := log[log[time].notna() & np.isfinite(log[table.response])]).empty:
        raise DataError(f"No row has both {time} and {table.response}, so there is nothing to sum.")
    sums = sum_by(log, unit, time, table.response, keys, columns[time].how.get("timezone")).frame
    columns = {name: replace(column, values=sums[name], findings=()) for name, column in columns.items()}
    outcome = columns.pop(table.response)
    return replace(table, outcome=outcome, columns=columns, given=table.given | {"time": time}, unusable={})
