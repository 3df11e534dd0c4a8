"""The error and the calibration within each value of a column."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.formulas.levels import MISSING
from prefect_parsimony.evaluation.measures import auc_of
from prefect_parsimony.evaluation.tested import Tested
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.explanation import Breakdown, Cell

FEWEST_ROWS = 10
_MOST_CELLS = 25
_RANGES = 5


def breakdown(column: pd.Series, tested: Tested, held: Floats | None, *, counted: bool, hidden: bool) -> Breakdown:
    """`held` says whether each row's interval held. No label of a `hidden` column is shown."""
    codes, labels = _cells_of(column.iloc[tested.rows.rows])
    counts = np.bincount(codes, minlength=len(labels))
    largest = np.argsort(-counts, kind="stable")[: 0 if hidden else _MOST_CELLS]
    shown = sorted(code for code in largest if counts[code] >= FEWEST_ROWS)
    target = tested.rows.target
    shown = [code for code in shown if target.as_far_as(tested.rows.take(codes == code)) == target]
    return Breakdown(
        column=str(column.name),
        cells=[_cell(labels[code], tested, codes == code, held, counted) for code in shown],
        fewest_rows=FEWEST_ROWS,
        suppressed=np.count_nonzero(counts) - len(shown),
    )


def biased_segments(part: Breakdown, *, of_classes: bool) -> Iterator[Finding]:
    """For classes, what is too low or too high is the probability of the likeliest one."""
    for side, labels in part.biased.items():
        key = f"biased-segment.{'classes-' if of_classes else ''}{side.replace('_', '-')}"
        yield finding("warning", key, column=part.column, labels=listing(labels))


def _cells_of(values: pd.Series) -> tuple[Ints, list[str]]:
    """Numbers and dates with many values are cut into ranges of about equal size."""
    is_ordered = pd.api.types.is_numeric_dtype(values) or pd.api.types.is_datetime64_any_dtype(values)
    if is_ordered and values.nunique() > _MOST_CELLS:
        codes, edges = pd.qcut(values, _RANGES, labels=False, retbins=True, duplicates="drop")
        labels = [f"{_spelled(low, 4)} – {_spelled(high, 4)}" for low, high in pairwise(edges)]
        codes = codes.fillna(-1).to_numpy(int)
    else:
        codes, distinct = pd.factorize(values if is_ordered else values.astype(object), sort=True)
        labels = [_spelled(value, 15) for value in distinct]
    return np.where(codes < 0, len(labels), codes), [*labels, MISSING]


def _spelled(value: object, digits: int) -> str:
    if isinstance(value, pd.Timestamp):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, float):
        return np.format_float_positional(value, digits, fractional=False, trim="-")
    return str(value)


def _cell(label: str, tested: Tested, members: Flags, held: Floats | None, counted: bool) -> Cell:
    rows, predicted = tested.rows.take(members), tested.predicted[members]
    weights, (actual, expected, variance, sizes) = rows.prior_weights, rows.target.claims(rows, predicted, counted)
    size = weights @ sizes
    gaps = weights * (actual - expected) / size
    # A cell without events has residuals that are all alike, so its SE is at least the binomial or Poisson one.
    se = max(np.hypot.reduce(gaps - gaps.mean()), np.sqrt(np.maximum(variance, 0) @ weights**2) / size)
    intervals = np.array([]) if held is None else held[members][np.isfinite(held[members])]
    return Cell(
        label=label,
        rows=len(rows),
        actual=weights @ actual / size,
        predicted=weights @ expected / size,
        se=se,
        is_off=abs(gaps.sum()) > max(3 * se, np.abs(gaps).sum() / 10),
        error=np.average(rows.target.errors(rows, predicted), weights=weights),
        auc=auc_of(rows, predicted) if "ranking" in rows.target.measures else None,
        coverage=intervals.mean() if len(intervals) >= FEWEST_ROWS else None,
    )
