"""Which columns can be predictors."""

import numpy as np
import pandas as pd

from prefect_parsimony.core import limits
from prefect_parsimony.errors import DataError
from prefect_parsimony.reading.columns import Column
from prefect_parsimony.record.messages import listing
from prefect_parsimony.spec.data import DataSpec
from prefect_parsimony.starter.found import Survey

MOST_LEVELS = 50
_MOST_SPELLINGS = 3


def take_predictors(found: Survey, columns: dict[str, Column], known: pd.Series) -> None:
    taken = {name for role, name in found.roles.items() if role != "time"}  # a time is also a trend
    usable = {name: column for name, column in columns.items() if name not in taken and name not in found.left_out}
    counts = {name: column.values[known].value_counts() for name, column in usable.items() if column.kind == "label"}
    if counts:
        # With fewer rows a level can be smaller, or whole columns would be pooled away.
        usual = int(np.clip(found.rows // 50, 2, 10))
        crowded = [int(sizes.iloc[MOST_LEVELS]) + 1 for sizes in counts.values() if len(sizes) > MOST_LEVELS]
        found.rare_labels = max(usual, min(max(crowded, default=0), found.rows // 200))
    for name, column in usable.items():
        if name in counts and _suits_only_a_random_term(counts[name], found.rare_labels or 0):
            found.crowded.append(name)
            found.left_out[name] = "each of its many labels has few rows, so it can only be a random term"
        elif reason := _flaw(column, known, counts.get(name), found.rare_labels or 0):
            found.left_out[name] = reason
        else:
            found.predictors.append(name)
            found.missing += [word for word in map(str, column.strays.unique()) if word not in found.missing]
    if len(found.predictors) > limits.FORMULA_TERMS // 2:
        raise DataError(
            f"The table has {len(found.predictors):,} predictors, and `init` takes {limits.FORMULA_TERMS // 2:,}."
        )
    found.codes = [name for name in found.codes if name in found.predictors]
    for role, name in found.roles.items():
        if role != "id":
            known = known & columns[name].values.notna()
    if (lost := 1 - known.mean()) > DataSpec().max_dropped:
        found.max_dropped = min(np.floor(lost * 20 + 1) / 20, 1)


def _suits_only_a_random_term(counts: pd.Series, rare: int) -> bool:
    levels = counts.gt(0).sum()
    return bool(counts.max() < rare and MOST_LEVELS < levels <= counts.sum() / 2)


def _flaw(column: Column, known: pd.Series, counts: pd.Series | None, rare: int) -> str | None:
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
