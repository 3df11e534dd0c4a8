"""Rows that are equal because they were copied, as by a join, and not because the columns allow few different rows."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints

_FEWEST_COPIED = 3
_FEWEST_DISTINCT = 15
_BEYOND_CHANCE = 10  # columns that are correlated agree several times as often as independent ones
_MOST_WITNESSES, _LEAST_WITNESSED = 8, 0.02
_MOST_LEFT_OUT = 16
_GLANCE, _MOST_ROWS = 1_000, 50_000
_CROWD_SHARE, _CROWD_ROWS = 0.05, 10


def find_copies(compared: pd.DataFrame, others: Iterable[pd.Series] = ()) -> Ints | None:
    """For each row the position of the first that it copies, or its own. None if the table has no copies.

    Copies agree in all of `compared`. Where that much could be chance, `others` can show that it is not.
    """
    columns = _finest_first(column for _, column in compared.items())
    first = first_equal(columns, len(compared))
    if _recurring(first) < _FEWEST_COPIED:
        return None
    if not recur_beyond_chance(columns, first):
        if not (witnesses := _witnesses(columns, first, _finest_first(others)[:_MOST_WITNESSES])):
            return None
        first = first_equal([*witnesses, pd.Series(first)], len(first))
    # A crowd of equal rows, such as accounts that were never used, is what those rows are like.
    is_crowd = np.bincount(first)[first] > max(_CROWD_SHARE * len(first), _CROWD_ROWS)
    first = np.where(is_crowd, np.arange(len(first)), first)
    return None if (first == np.arange(len(first))).all() else first


def _witnesses(columns: list[pd.Series], first: Ints, others: list[pd.Series]) -> list[pd.Series]:
    """The fewest other columns with which equal rows are beyond chance, as a sample of the rows shows."""
    rows = np.random.default_rng(0).choice(len(first), min(len(first), _MOST_ROWS), replace=False)
    needed = max(_FEWEST_COPIED, _LEAST_WITNESSED * len(rows) ** 2 / len(first))
    sampled, equal, taken = [column.take(rows) for column in columns], first[rows], list[pd.Series]()
    for column in others:
        finer = first_equal([own := column.take(rows), pd.Series(equal)], len(rows))
        if _recurring(finer) >= needed:  # an id parts all copies, and a column that a join brought in parts most
            equal, sampled, taken = finer, [*sampled, own], [*taken, column]
            if recur_beyond_chance(sampled, equal):
                return taken
    return []


def first_equal(columns: Iterable[pd.Series], count: int) -> Ints:
    """For each row the position of the first that agrees with it in every column. A gap agrees with a gap."""
    first, rows = np.arange(count), np.arange(count)
    cells: Ints = np.zeros(count, dtype=np.int64)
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
    """Whether far more rows recur than would if the distinct rows were drawn afresh."""
    recurring, distinct = _recurring(first), np.flatnonzero(np.bincount(first))
    if recurring < _FEWEST_COPIED or len(distinct) < _FEWEST_DISTINCT:
        return False
    originals = [column.take(distinct) for column in columns]
    originals.sort(key=lambda column: column[:_GLANCE].nunique(dropna=False))
    allowed = (recurring - _FEWEST_COPIED) / _BEYOND_CHANCE
    return _ties_by_splitting(originals) <= allowed and all(ties <= allowed for ties in _ties_by_near_misses(originals))


def _ties_by_splitting(columns: list[pd.Series]) -> float:
    """The columns split the rows, the coarsest first, until no two agree. The ties to expect are the pairs that the
    last had to part, times its chance of a tie. Columns that follow from the others never get a turn.
    """
    cells: Ints = np.zeros(len(columns[0]), dtype=np.int64)
    expected = 0.0
    for column in columns:
        if not (pairs := _pairs(cells)):
            break
        codes = _codes(column)
        expected, cells = pairs * _chance_of_a_tie(codes), _split(cells, codes)
    return expected


def _ties_by_near_misses(columns: list[pd.Series]) -> Iterator[float]:
    """Where rows are equal by nature, others differ in just one column. Such a pair might as well have tied."""
    for place in np.unique(np.linspace(0, len(columns) - 1, _MOST_LEFT_OUT).astype(int)):
        rest = [*columns[:place], *columns[place + 1 :]]
        if pairs := _pairs(first_equal(reversed(rest), len(columns[0]))):
            chance = _chance_of_a_tie(_codes(columns[place]))
            yield pairs * chance / max(1 - chance, chance)


def _finest_first(columns: Iterable[pd.Series]) -> list[pd.Series]:
    """Fine columns leave few rows for the others to compare. Of a wide table the first will do."""
    columns = list(columns)
    return [*sorted(columns[:50], key=lambda column: -_codes(column[:_GLANCE]).max(initial=0)), *columns[50:]]


def _recurring(first: Ints) -> int:
    return int(np.count_nonzero(np.bincount(first) > 1))


def _chance_of_a_tie(codes: Ints) -> float:
    return 2 * _pairs(codes) / len(codes) / (len(codes) - 1)


def _codes(column: pd.Series) -> Ints:
    return np.asarray(pd.factorize(column, use_na_sentinel=False)[0])


def _split(cells: Ints, codes: Ints) -> Ints:
    return np.asarray(pd.factorize(cells * (codes.max(initial=0) + 1) + codes)[0])


def _pairs(codes: Ints) -> float:
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1) / 2)
