"""Which columns can be predictors."""

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.init.found import Survey
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec.data import DataSpec

MOST_LEVELS = 50
_MOST_SPELLINGS = 3
_CALENDAR_COLUMNS = 60


def take_predictors(found: Survey, columns: dict[str, TypedColumn], known: pd.Series) -> None:
    taken = {name for role, name in found.roles.items() if role != "time"}  # a time is also a trend
    usable = {name: column for name, column in columns.items() if name not in taken and name not in found.left_out}
    counts = {name: column.values[known].value_counts() for name, column in usable.items() if column.kind == "label"}
    if counts:
        found.rare_labels = _fewest_rows_of_a_level(list(counts.values()), found.rows, len(usable) - len(counts))
    for name, column in usable.items():
        sizes, rare = counts.get(name), found.rare_labels or 0
        if name in found.nested:
            found.crowded.append(name)
            found.left_out[name] = "each of its labels lies within one group, so it can only be a random term"
        elif sizes is not None and _suits_only_a_random_term(sizes, rare):
            found.crowded.append(name)
            found.left_out[name] = "each of its many labels has few rows, so it can only be a random term"
        elif reason := _flaw(column, known, sizes, rare):
            found.left_out[name] = reason
        else:
            found.predictors.append(name)
            found.missing += [word for word in map(str, column.strays.unique()) if word not in found.missing]
            values = column.values[known]
            found.width += int(values.isna().any()) + (1 if sizes is None else _levels(sizes, rare))
            found.curves += sizes is None and values.nunique() > 2
    if found.width > widest(found.rows):
        raise DataError(
            f"The table's {len(found.predictors):,} predictors make {found.width:,} columns, and a model of its rows "
            f"may have {widest(found.rows):,}. Export fewer columns."
        )
    found.codes = [name for name in found.codes if name in found.predictors or name in found.crowded]
    if (exposure := found.roles.get("exposure")) is not None:
        known = known & (columns[exposure].values != 0)
    for role, name in found.roles.items():
        if role != "id":
            known = known & columns[name].values.notna() & ~columns[name].values.isin([np.inf, -np.inf])
            found.missing += [word for word in map(str, columns[name].strays.unique()) if word not in found.missing]
    if (lost := 1 - known.mean()) > DataSpec().max_dropped:
        found.max_dropped = min(np.floor(lost * 20 + 1) / 20, 1)


def widest(rows: int) -> int:
    """The most columns of a design, with room for the terms of a calendar."""
    return min(limits.DESIGN_COLUMNS, limits.DESIGN_CELLS // rows) - _CALENDAR_COLUMNS


def _fewest_rows_of_a_level(counts: list[pd.Series], rows: int, numbers: int) -> int:
    """With fewer rows a level can be smaller, or whole columns would be pooled away."""
    crowded = [int(sizes.iloc[MOST_LEVELS]) + 1 for sizes in counts if len(sizes) > MOST_LEVELS]
    rare = max(int(np.clip(rows // 50, 2, 10)), min(max(crowded, default=0), rows // 200))
    while rare < rows / 20 and 2 * numbers + sum(_levels(sizes, rare) + 1 for sizes in counts) >= widest(rows):
        rare *= 2
    return rare


def _levels(counts: pd.Series, rare: int) -> int:
    """Beside the reference."""
    return int(counts.ge(rare).sum() + counts.between(1, rare - 1).any()) - 1


def _suits_only_a_random_term(counts: pd.Series, rare: int) -> bool:
    levels = counts.gt(0).sum()
    return bool(counts.max() < rare and MOST_LEVELS < levels <= counts.sum() / 2)


def _flaw(column: TypedColumn, known: pd.Series, counts: pd.Series | None, rare: int) -> str | None:
    """A few words without digits among numbers, such as ? or unknown, are gaps. Any other text needs a person."""
    words = pd.Series(column.strays.unique(), dtype=str)
    if len(words) > _MOST_SPELLINGS or words.str.contains(r"\d").any():
        return f"it holds text among its numbers ({listing(column.strays, 3)})"
    values = column.values[known]
    if values.nunique(dropna=False) < 2:
        return "it never varies"
    if counts is not None and (counts.max() < rare or counts.gt(0).sum() >= max(0.9 * len(values), 20)):
        return f"nearly every row has a label of its own ({values.nunique():,} labels)"
    return None
