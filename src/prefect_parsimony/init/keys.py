"""Whole numbers that name things, told from those that measure them.

Names are handed out, so they leave marks that measurements do not, and their order says nothing of the response.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.detectors.copies import first_equal
from prefect_parsimony.data.detectors.evidence import Evidence, Variable
from prefect_parsimony.init import names

FEWEST_UNITS, _FEWEST_NAMED_UNITS = 15, 5
_FEWEST_ROWS, _FEWEST_TO_JUDGE_SPREAD = 20, 80
_NEAR = 10  # steps within which two numbers are neighbours
_LONG = 10_000
_ORDER_LEVEL, _MARK_LEVEL, _SCATTER_LEVEL = 0.005, 0.001, 1e-6
_ROWS_PER_CODE = 10


def is_handed_out(column: Variable) -> bool:
    """Whether it has hardly a tie, where measurements that lay so close together would have many."""
    ties, expected = _ties(column)
    is_a_grid = np.diff(column.distinct).min() > 1  # as of doses
    return bool(not is_a_grid and ties <= expected / 10 and special.pdtr(ties, expected) < _MARK_LEVEL)


def may_be_id(column: Variable) -> bool:
    """For numbers that all differ and lie far apart, as amounts may too."""
    is_sorted, is_named = bool((np.diff(column.values) > 0).all()), names.is_code(column.name)
    is_flat, count = is_evenly_spread(column), len(column.distinct)
    if is_named:
        return is_flat or is_sorted or _has_one_length(column) or count >= _FEWEST_TO_JUDGE_SPREAD
    return is_flat and count >= (_FEWEST_ROWS if is_sorted else _FEWEST_TO_JUDGE_SPREAD)


def marks_units(column: Variable, others: Iterable[Variable]) -> bool:
    """Whether its repeats look like the rows of one thing. That takes two signs, of which the name may be one."""
    is_named, count = names.is_code(column.name), len(column.distinct)
    if count < (_FEWEST_NAMED_UNITS if is_named else FEWEST_UNITS) or names.is_occasion(column.name):
        return False
    signs = [is_named, _comes_in_blocks(column), _has_even_sizes(column)]
    if column.kind == "number":
        if not (is_named or is_evenly_spread(column)):
            return False
        ties, expected = _ties(column)
        is_long = _has_one_length(column)
        signs += [
            is_handed_out(column),
            is_long,
            is_long and (ties > 3 * expected + _FEWEST_ROWS or _lie_close(column)),
        ]
    return sum(signs) >= 2 or (sum(signs) == 1 and any(_describes(other, column) for other in others))


def is_nested(column: Variable, group: Variable) -> bool:
    """Whether each of its values recurs, and lies within one group."""
    return len(group.distinct) < len(column.distinct) <= column.known.sum() / 1.5 and settles(column, group)


def settles(column: Variable, other: Variable) -> bool:
    """Whether rows that agree in the column agree in the other."""
    return len(pd.unique((column.codes * len(other.sizes) + other.codes)[column.known])) == len(column.distinct)


def lie_within(columns: list[Variable], key: Variable) -> bool:
    """Whether rows that agree in all the columns nearly always agree in the key."""
    first = first_equal((pd.Series(each.codes) for each in columns), len(key.codes))
    return bool(np.mean(key.codes[first] == key.codes) > 0.9)


def follows_order(name: str, evidence: Evidence) -> bool:
    """Whether the response follows the size of the numbers, by itself or once the other columns are allowed for."""
    column = next((each for each in evidence.variables if each.name == name), None)
    if column is None:  # too few rows to tell
        return False
    return _has_order(column, evidence.outcomes) or _has_order(column, evidence.without({name}).residuals)


def is_scattered(column: Variable, evidence: Evidence) -> bool:
    """Whether each of its numbers has an effect of its own, which neither a parabola nor a steady rise would give."""
    count, rows = len(column.distinct), int(column.known.sum())
    if not 4 <= count <= rows / _ROWS_PER_CODE or not (total := np.square(evidence.residuals[column.known]).sum()):
        return False
    if column.sizes[:count].min() < np.median(column.sizes[:count]) / 4:  # a measurement's ends are rare
        return False
    share = min(column.sizes[:count] @ np.square(_means(column, evidence.residuals)).sum(axis=1) / total, 1)
    if share - count / rows < 0.05 or special.betainc((rows - count) / 2, (count - 1) / 2, 1 - share) > _SCATTER_LEVEL:
        return False
    if count >= FEWEST_UNITS and _has_order(column, evidence.outcomes):
        return False
    steps = np.diff(_means(column, evidence.without({column.name}).residuals), axis=0)
    return bool(np.abs(steps.sum(axis=0)).sum() < 0.6 * np.abs(steps).sum() and _turns(steps) > 1)


def may_be_code(values: pd.Series) -> bool:
    """A few consecutive whole numbers, none of them rare, as the largest values of a count would be."""
    sizes = values.value_counts().sort_index()
    is_a_run = 3 <= len(sizes) <= 6 and sizes.index[0] in (0, 1) and bool((np.diff(sizes.index) == 1).all())
    return bool(is_a_run and sizes.min() >= sizes.max() / 4)


def _turns(steps: Floats) -> int:
    """How often the means change direction, by more than a little."""
    largest = steps[:, np.abs(steps).sum(axis=0).argmax()]
    return int(np.count_nonzero(np.diff(np.sign(largest[np.abs(largest) > 0.1 * np.abs(largest).max()]))))


def _means(column: Variable, outcomes: Floats) -> Floats:
    return np.column_stack([np.bincount(column.codes, each) / column.sizes for each in outcomes.T])[
        : len(column.distinct)
    ]


def _has_order(column: Variable, outcomes: Floats) -> bool:
    """Whether the means by value rise, bend or resemble their neighbours more than they would in a random order."""
    if (count := len(column.distinct)) < 3:
        return True
    weights = np.minimum(column.sizes[:count], np.median(column.sizes[:count]))
    roots, means = np.sqrt(weights)[:, None], _means(column, outcomes)
    means = roots * (means - np.average(means, axis=0, weights=weights))
    means = means[:, means.any(axis=0)] / np.linalg.norm(means[:, means.any(axis=0)], axis=0)
    chances = [special.ndtr(-np.sum(means[1:] * means[:-1], axis=0) * np.sqrt(count))]
    for place in (np.linspace(-1, 1, count), (column.distinct - column.distinct[0]) / np.ptp(column.distinct)):
        basis = np.linalg.qr(roots * np.vander(place, 3, increasing=True))[0]
        shares = np.minimum(np.cumsum(np.square(basis[:, 1:].T @ means), axis=0), 1)
        chances += [special.betainc((count - k - 1) / 2, k / 2, 1 - shares[k - 1]) for k in (1, 2) if count > k + 1]
    return bool(np.min(chances, initial=1) < _ORDER_LEVEL)


def _ties(column: Variable) -> tuple[float, float]:
    """The pairs of equal values, and those to expect from the pairs of neighbours."""
    if len(column.distinct) < 2 or np.abs(column.distinct).max() > 2**53:
        return 0.0, 0.0
    sizes, whole = column.sizes[: len(column.distinct)].astype(float), column.distinct.astype(np.int64)
    before = np.cumsum(sizes)
    within = before[np.searchsorted(whole, whole + _NEAR, side="right") - 1] - before
    return float(sizes @ (sizes - 1) / 2), float(sizes @ within / (2 * _NEAR))


def is_evenly_spread(column: Variable) -> bool:
    """By Kolmogorov's test of the distinct values, and without tails: their range is near 3.5 standard deviations."""
    count, places = len(column.distinct), (column.distinct - column.distinct[0]) / np.ptp(column.distinct)
    distance = np.abs(places - np.linspace(0, 1, count)).max()
    return bool(special.kolmogorov(distance * np.sqrt(count)) > _MARK_LEVEL and places.std() > 0.255)


def _has_one_length(column: Variable) -> bool:
    """Whether most are long numbers with as many digits as the largest."""
    middle = np.median(column.distinct)
    return bool(
        column.distinct[0] >= 0 and middle >= max(_LONG, 10 ** np.floor(np.log10(column.distinct[-1] + 1) - 0.3))
    )


def _lie_close(column: Variable) -> bool:
    return bool(np.ptp(column.distinct) < column.distinct[0] / 5)


def _comes_in_blocks(column: Variable) -> bool:
    return bool(np.count_nonzero(np.diff(column.codes[column.known])) + 1 == len(column.distinct))


def _has_even_sizes(column: Variable) -> bool:
    """More even than chance would make them."""
    sizes = column.sizes[: len(column.distinct)]
    return bool(
        sizes.mean() > 1.8 and special.chdtr(len(sizes) - 1, len(sizes) * sizes.var() / sizes.mean()) < _MARK_LEVEL
    )


def _describes(trait: Variable, column: Variable) -> bool:
    """Whether the trait is the same in all rows of a value, without being a band of the values or their copy."""
    repeats = column.known.sum() - len(column.distinct)
    if trait is column or not 2 <= len(trait.sizes) <= len(column.distinct) or repeats < _FEWEST_ROWS:
        return False
    if trait.sizes.max() > 0.8 * len(trait.codes) or not settles(column, trait):
        return False
    in_order = trait.codes[np.argsort(column.codes, kind="stable")]
    steps = np.diff(in_order)[np.diff(in_order) != 0]
    return bool(len(steps) >= len(trait.sizes) or (trait.kind != "label" and 0.1 < np.mean(steps > 0) < 0.9))
