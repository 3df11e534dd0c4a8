"""Columns that were computed from a numeric response. Arithmetic leaves only rounding, where a law leaves noise."""

from itertools import pairwise

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.detectors.evidence import FEWEST_ROWS, Evidence, Variable

_MANY_VALUES, _FEWEST_ON_A_CURVE = 30, 10
_GLANCE = 200
_MOST_DECIMALS = 6
_MOST_COLUMNS = 40


def follows_from(variable: Variable, response: Variable) -> bool:
    """Whether it is the response in other units, its rank, or the band in which it lies."""
    if variable.kind == "date" or variable.is_time or variable.known.sum() < max(len(variable.known) / 2, FEWEST_ROWS):
        return False
    for rows in (slice(_GLANCE), slice(None)):  # the first rows settle most columns
        x, y = (each.values[rows][variable.known[rows]] for each in (variable, response))
        if variable.kind == "label":
            codes = np.unique(x, return_inverse=True)[1]
            x = (np.bincount(codes, y) / np.bincount(codes))[codes]
        if not any((np.diff(each[np.lexsort((each, y))]) >= 0).all() for each in (x, -x)):
            return False
    levels, values = len(np.unique(x)), len(np.unique(y))
    order, is_one_to_one = np.argsort(y), levels == values == len(np.unique(x + 1j * y)) > 2
    if is_one_to_one or min(levels, values) >= _MANY_VALUES:
        is_exact = values < _FEWEST_ON_A_CURVE or _lies_on_a_curve(x[order], y[order])
        return variable.kind == "number" and is_exact and not _grows_smoothly(y[order])
    return levels > 1 and values >= _MANY_VALUES and _bands_abut(y[order], np.flatnonzero(np.diff(x[order])) + 1)


def _lies_on_a_curve(x: Floats, y: Floats) -> bool:
    """Whether x is a function of the sorted y but for rounding. Little noise may also leave their order intact."""
    y, firsts = np.unique(y, return_index=True)
    x, rounding = x[firsts], _resolution(x)
    if np.diff(x).all() and abs(np.corrcoef(x, firsts)[0, 1]) > 1 - 0.3 / len(x) ** 1.5:  # a rank
        return True
    slopes = (x[2:] - x[:-2]) / (y[2:] - y[:-2])
    misses = x[1:-1] - x[:-2] - slopes * (y[1:-1] - y[:-2])  # from the line between a row's neighbours
    if np.mean(misses[1:] * misses[:-1] > 0) > 0.9:  # a bend keeps its sign from one row to the next
        return True
    slack = np.median(np.abs(slopes)) * _resolution(y) / 2 + 1e-12 * np.abs(x).max()
    # With x rounded about as finely as y, there is no room for noise to hide in its rounding.
    if rounding <= 20 * slack and np.median(np.abs(misses)) <= slack + 0.3 * rounding:
        return True
    if np.diff(x).all() and np.median(np.abs(misses)) <= slack:
        return True
    if np.mean(np.diff(x) == 0) > 0.2:  # rounded values take steps wherever y happens to be, not in gaps
        gaps, steps = np.diff(y), np.diff(x) != 0
        return bool(np.median(gaps[steps]) < 12 * np.median(gaps[~steps]))
    curves = (np.polynomial.Polynomial.fit(each, x, 3)(each) for each in (y, *([np.log(y)] if y[0] > 0 else [])))
    return any(_was_computed(x, curve, slack + rounding / len(x) ** 0.5) for curve in curves)


def _grows_smoothly(ordered: Floats) -> bool:
    """A series that only grows, or a curve on a grid, takes like steps. Those of a sorted sample vary threefold."""
    steps = np.diff(ordered)
    return bool(steps.all() and np.median(np.abs(np.diff(np.log(steps)))) < 0.6)


def _bands_abut(ordered: Floats, cuts: np.ndarray) -> bool:
    """Bands are cut through the thick of the values. A factor with a large effect leaves room between its levels."""
    room, edges = [], [0, *cuts, len(ordered)]
    for cut, (below, above) in zip(cuts, pairwise(np.diff(edges)), strict=True):
        far = min(below, above) // 2
        if (near := far // 4) >= 2:
            middle = (ordered[cut - 1] + ordered[cut]) / 2
            reach = min(ordered[cut + far - 1] - middle, middle - ordered[cut - far])
            room.append((ordered[cut + near - 1] - ordered[cut - near]) / (2 * reach))
    return bool(room and np.median(room) < 0.45)


def find_identities(evidence: Evidence) -> dict[str, str]:
    """By column, `sum` for a term of a sum that is the response, and `ratio` for the response per or times another."""
    y = evidence.response.values
    numbers = [each for each in evidence.variables if each.kind == "number" and each.known.mean() > 0.9]
    if len(numbers) < 2 or len(evidence.response.distinct) < _MANY_VALUES:
        return {}
    if len(numbers) > (most := min(_MOST_COLUMNS, len(y) // 3)):
        numbers = sorted(numbers, key=lambda each: -abs(np.corrcoef(each.codes, evidence.response.codes)[0, 1]))[:most]
    known = np.all([each.known for each in numbers], axis=0)
    if known.sum() < max(2 * len(numbers), FEWEST_ROWS):
        return {}
    table, y = np.column_stack([each.values[known] for each in numbers]), y[known]
    signs = _whole_coefficients(table, y)
    rounding = sum(_resolution(each) for each in (y, *table.T[signs != 0])) / 2
    if np.abs(signs).max() == 1 < np.count_nonzero(signs) and _is_rounding(y - table @ signs, rounding, y):
        # What is subtracted, as a cost is from a total, may well be known beforehand.
        return {each.name: "sum" for each, sign in zip(numbers, signs, strict=True) if sign > 0}
    if y.min() < 0 or (y > 0).sum() < max(2 * len(numbers), FEWEST_ROWS):
        return {}
    return {numbers[place].name: "ratio" for place in _ratios(table[y > 0], y[y > 0])}


def _ratios(table: Floats, y: Floats) -> list[int]:
    """The columns that were computed from the response and one other, or else the numerator of the response."""
    positive = np.flatnonzero((table > 0).all(axis=0))
    if len(positive) < 2:
        return []
    powers = _whole_coefficients(np.log(table[:, positive]), np.log(y))
    if np.count_nonzero(powers) != 2 or np.abs(powers).max() > 1:
        return []
    left = y / np.prod(table[:, positive] ** powers, axis=1)
    left /= 10 ** np.round(np.log10(np.median(left)))  # as in per cent
    computed = [
        int(place)
        for place, power in zip(positive, powers, strict=True)
        if power and _was_computed(table[:, place], table[:, place] * left**power)
    ]
    is_quotient = not powers.sum() and _is_rounding(y - y / left, _resolution(y) / 2, y)
    return computed or ([int(positive[powers.argmax()])] if is_quotient else [])


def _whole_coefficients(table: Floats, y: Floats) -> Floats:
    centred = table - table.mean(axis=0)
    scales = np.where(np.ptp(table, axis=0) > 0, centred.std(axis=0), 1.0)
    slopes = np.linalg.lstsq(centred / scales, y - y.mean())[0]
    return np.asarray(np.where(np.abs(slopes) > 1e-3 * y.std(), np.round(slopes / scales), 0))


def _resolution(values: Floats) -> float:
    """The last decimal place, or 0 for numbers that were not rounded."""
    shifted = (values[:_GLANCE] * 10**decimals for decimals in range(_MOST_DECIMALS + 1))
    return next((0.1**place for place, each in enumerate(shifted) if np.abs(each - each.round()).max() < 1e-4), 0.0)


def _is_rounding(misses: Floats, rounding: float, values: Floats) -> bool:
    return bool(np.quantile(np.abs(misses), 0.99) <= min(rounding, 0.01 * values.std()) + 1e-9 * np.abs(values).max())


def _was_computed(written: Floats, exact: Floats, slack: float = 0.0) -> bool:
    """A computed number has endless decimals, or misses its exact value by anything up to half of its last place."""
    half = _resolution(written) / 2
    return _is_rounding(written - exact, half + slack, written) and bool(
        np.median(np.abs(written - exact)) >= 0.4 * half
    )
