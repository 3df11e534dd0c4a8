"""How the spread of the residuals depends on predictors, beyond what the prediction tells of it."""

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints, Labels, Values
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.formula.expressions import Column
from prefect_parsimony.schema.record.basics import Part

_MOST_WIDENINGS = 3
_FEWEST_ROWS = 20
_ROWS_PER_BIN = 40
_MOST_BINS = 8
_ROWS_FOR_EDGES = 2_000
_PRIOR_ROWS = 3
_SIGNIFICANCE = 0.01
_LEAST_RATIO = 1.3


class Widening(Part):
    """Factors on the spread, by one column. They are interpolated along a number. Any other value takes 1."""

    column: str
    lag: int = 0
    at: list[float] = []
    levels: list[str] = []
    factors: list[float]

    def of(self, rows: Sample) -> Floats:
        values = rows.columns[Column(self.column, self.lag)]
        if isinstance(values, Labels):
            known = dict(zip(self.levels, self.factors, strict=True))
            return np.asarray(np.array([*(known.get(name, 1.0) for name in values.names), 1.0])[values.codes])
        return np.asarray(np.nan_to_num(np.interp(values, self.at, self.factors), nan=1.0))


def widenings(residuals: Floats, rows: Sample) -> tuple[list[Widening], Floats]:
    """The columns that clearly tell the residuals' size, the clearest first, and the residuals over their factors."""
    found: list[Widening] = []
    if len(rows) < 2 * _FEWEST_ROWS:
        return found, residuals
    cells = {column: _cells(values) for column, values in rows.columns.items()}
    while cells and len(found) < _MOST_WIDENINGS:
        roots = np.sqrt(np.abs(residuals))  # which are nearly normal, where the sizes themselves are skewed
        tests = {column: _test(roots, own) for column, own in cells.items()}
        column = min(tests, key=tests.__getitem__)
        if tests[column][0] * len(rows.columns) >= _SIGNIFICANCE:
            break
        own, misses = cells.pop(column), np.abs(residuals)
        widening = _widening(column, rows.columns[column], own, misses)
        if max(widening.factors) > _LEAST_RATIO * min(widening.factors):
            found.append(widening)
            residuals = residuals / widening.of(rows) / left_out(misses, own)
    return found, residuals


def left_out(misses: Floats, cells: Ints) -> Floats:
    """Per row, the mean miss of its cell without it, over that with it: a new row has no say in its scale."""
    sizes, sums = np.bincount(cells)[cells], np.bincount(cells, misses)[cells]
    others = np.divide(sums - misses, sums, out=np.ones(len(misses)), where=sums > 0) * sizes / np.maximum(sizes - 1, 1)
    return np.clip(others, 0.5, None)


def _cells(values: Values) -> Ints:
    """Each row's level or range. Cell 0 holds the missing values and the rare ones."""
    if isinstance(values, Labels):
        cells = values.codes + 1
    else:
        some = np.sort(values[:: len(values) // _ROWS_FOR_EDGES + 1])
        some, count = some[np.isfinite(some)], min(max(len(values) // _ROWS_PER_BIN, 2), _MOST_BINS)
        edges = some[np.arange(1, count) * len(some) // count] if len(some) else some
        # An edge is a cell of its own, which is kept if many rows are tied at it.
        below, up_to = np.searchsorted(edges, values), np.searchsorted(edges, values, "right")
        is_tied = np.bincount(below, up_to > below, count)[below] >= _FEWEST_ROWS
        cells = np.where(np.isfinite(values), 1 + 2 * below + (is_tied & (up_to > below)), 0)
    return np.where(np.bincount(cells)[cells] >= _FEWEST_ROWS, cells, 0)


def _test(roots: Floats, cells: Ints) -> tuple[float, float]:
    """The p-value of the one-way F test among the cells but the first, and minus its statistic to settle ties."""
    sizes, sums = np.bincount(cells)[1:], np.bincount(cells, roots)[1:]
    count, between = sizes.sum(), np.count_nonzero(sizes) - 1
    if between < 1:
        return 1.0, 0.0
    explained = float((sums**2 / np.maximum(sizes, 1)).sum())
    within = (float((roots**2) @ (cells > 0)) - explained) / (count - between - 1)
    statistic = max(explained - sums.sum() ** 2 / count, 0) / between / max(within, 1e-12)
    return float(special.fdtrc(between, count - between - 1, statistic)), -statistic


def _widening(column: Column, values: Values, cells: Ints, misses: Floats) -> Widening:
    sizes = np.bincount(cells)
    used = np.flatnonzero(sizes[1:]) + 1
    factors = ((np.bincount(cells, misses) / misses.mean() + _PRIOR_ROWS) / (sizes + _PRIOR_ROWS))[used].tolist()
    if isinstance(values, Labels):
        levels = [values.names[cell - 1] for cell in used]
        return Widening(column=column.name, lag=column.lag, levels=levels, factors=factors)
    at = np.bincount(cells, np.where(cells, values, 0))[used] / sizes[used]
    return Widening(column=column.name, lag=column.lag, at=at.tolist(), factors=factors)
