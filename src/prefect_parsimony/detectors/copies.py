"""Rows that are equal because they were copied, as by a join, and not because the columns allow few different rows."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from prefect_parsimony.core.arrays import Ints

_FEWEST_COPIED = 3
_FEWEST_DISTINCT = 15
_BEYOND_CHANCE = 10  # columns that are correlated agree several times as often as independent ones
_GLANCE = 1_000
_CROWD_SHARE, _CROWD_ROWS = 0.05, 10


def find_copies(compared: pd.DataFrame, others: pd.DataFrame | None = None) -> Ints | None:
    """For each row the position of the first that it copies, or its own. None if the table has no copies.

    Copies agree in all of `compared`. Where that much could be chance, `others` can show that it is not. Among
    those, a column in which every row differs is an id, and does not count.
    """
    columns = _finest_first(compared)
    first = first_equal(columns, len(compared))
    if (first == np.arange(len(first))).all():
        return None
    if not recur_beyond_chance(columns, first):
        further = [] if others is None else [each for each in _finest_first(others) if not each.is_unique]
        first = first_equal([*further[:1], pd.Series(first), *further[1:]], len(compared))
        if not further or not recur_beyond_chance([*columns, *further], first):
            return None
    # A crowd of equal rows, such as accounts that were never used, is what those rows are like.
    is_crowd = np.bincount(first)[first] > max(_CROWD_SHARE * len(first), _CROWD_ROWS)
    first = np.where(is_crowd, np.arange(len(first)), first)
    return None if (first == np.arange(len(first))).all() else first


def first_equal(columns: Iterable[pd.Series], count: int) -> Ints:
    """For each row the position of the first that agrees with it in every column. A gap agrees with a gap."""
    first, rows, cells = np.arange(count), np.arange(count), np.zeros(count, dtype=np.int64)
    for column in columns:
        cells = _split(cells, _codes(column.take(rows)))
        has_equal = np.bincount(cells)[cells] > 1
        rows, cells = rows[has_equal], cells[has_equal]
        if not len(rows):
            break
    _, starts, cells = np.unique(cells, return_index=True, return_inverse=True)
    first[rows] = rows[starts][cells]
    return first


def recur_beyond_chance(columns: Sequence[pd.Series], first: Ints) -> bool:
    """Whether far more rows recur than the distinct rows would, were they drawn afresh.

    The columns split the distinct rows, the coarsest first, until no two agree. The pairs that the last column had to
    part, times its chance of a tie, are the ties to expect. Columns that follow from the others never get a turn.
    """
    sizes = np.bincount(first)
    recurring, distinct = int((sizes > 1).sum()), np.flatnonzero(sizes)
    if recurring < _FEWEST_COPIED or len(distinct) < _FEWEST_DISTINCT:
        return False
    cells, expected = np.zeros(len(distinct), dtype=np.int64), 0.0
    everyone = _pairs(cells)
    for column in sorted(columns, key=lambda column: column.take(distinct[:_GLANCE]).nunique(dropna=False)):
        if not (pairs := _pairs(cells)):
            break
        codes = _codes(column.take(distinct))
        expected, cells = pairs * _pairs(codes) / everyone, _split(cells, codes)
    return recurring >= _FEWEST_COPIED + _BEYOND_CHANCE * expected


def _finest_first(frame: pd.DataFrame) -> list[pd.Series]:
    """Fine columns leave few rows for the others to compare. Of a wide table the first will do."""
    columns = [frame.iloc[:, place] for place in range(frame.shape[1])]
    return [*sorted(columns[:50], key=lambda column: -_codes(column[:_GLANCE]).max(initial=0)), *columns[50:]]


def _codes(column: pd.Series) -> Ints:
    return np.asarray(pd.factorize(column, use_na_sentinel=False)[0])


def _split(cells: Ints, codes: Ints) -> Ints:
    return np.asarray(pd.factorize(cells * (codes.max(initial=0) + 1) + codes)[0])


def _pairs(codes: Ints) -> float:
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1) / 2)
