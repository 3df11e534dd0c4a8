"""Least squares for a few subsets of a design's terms, by a QR decomposition of their columns of its R factors."""

from collections.abc import Iterator

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import independent, r_factor_of
from prefect_parsimony.engines.glm.fast.r_factors import RFactors

_CELLS_AT_ONCE = 2**21


def column_flags(members: Flags, widths: Ints, intercept: bool) -> Flags:
    """Per subset of terms, the columns of the design that it has."""
    flags = np.ones((len(members), intercept + int(widths.sum())), dtype=bool)
    flags[:, intercept:] = members if flags.shape[1] - intercept == len(widths) else members.repeat(widths, axis=1)
    return flags


def decompose(r_factors: RFactors, members: Flags, *, with_intercept: bool = True) -> tuple[Ints, Floats]:
    """Per subset, its rank in the first fold, and per fold its sum of squares: on the test rows, if there are any."""
    ranks, squares = np.empty(len(members), dtype=int), np.empty((len(members), len(r_factors.train)))
    for subsets, columns in _by_width(r_factors, members, with_intercept):
        ranks[subsets], reduced = _reduced(r_factors, columns)
        if r_factors.test is None:
            squares[subsets] = reduced[:, :, -1, -1].T ** 2
        else:
            residuals = r_factors.test[:, None, :, -1:] - _taken(r_factors.test, columns) @ _solved(reduced)
            squares[subsets] = (residuals**2).sum(axis=(2, 3)).T
    return ranks, squares * r_factors.unit


def coefficients_of(r_factors: RFactors, members: Flags) -> Floats:
    """Per subset in the first fold, of every column. One that it lacks, or that is aliased, has zero."""
    coefficients = np.zeros((len(members), r_factors.floors.shape[1]))
    for subsets, columns in _by_width(r_factors, members):
        coefficients[subsets[:, None], columns] = _solved(_reduced(r_factors, columns)[1])[0, ..., 0]
    return coefficients


def _by_width(r_factors: RFactors, members: Flags, with_intercept: bool = True) -> Iterator[tuple[Ints, Ints]]:
    """Some subsets of one width, and the columns of each."""
    flags = column_flags(members, r_factors.widths, r_factors.intercept)
    flags[:, : r_factors.intercept] = with_intercept
    widths = flags.sum(axis=1)
    for width in np.unique(widths):
        alike = np.flatnonzero(widths == width)
        step = max(_CELLS_AT_ONCE // (r_factors.train[:, 0].size * (width + 1)), 1)
        for start in range(0, len(alike), step):
            subsets = alike[start : start + step]
            yield subsets, np.nonzero(flags[subsets])[1].reshape(len(subsets), width)


def _taken(r_factor: Floats, columns: Ints) -> Floats:
    """Shaped (fold, subset, row, column)."""
    return r_factor[:, :, columns].transpose(0, 2, 1, 3)


def _solved(reduced: Floats) -> Floats:
    return np.linalg.solve(reduced[:, :, :-1, :-1], reduced[:, :, :-1, -1:])


def _reduced(r_factors: RFactors, columns: Ints) -> tuple[Ints, Floats]:
    """Each subset's rank in the first fold, and per fold its own R factor."""
    count, width = columns.shape
    train = _taken(r_factors.train, np.column_stack([columns, np.full(count, -1)]))
    reduced, floors = np.asarray(np.linalg.qr(train, mode="r")), r_factors.floors[:, columns]
    ranks = np.full(floors.shape[:2], width)
    aliased = (np.abs(reduced.diagonal(axis1=2, axis2=3)[..., :-1]) <= floors).any(axis=2)
    for place in zip(*np.nonzero(aliased), strict=True):
        # An aliased column gets the equation "its coefficient is zero".
        kept = np.append(independent(reduced[place][:, :-1], floors[place]), width)
        repaired = np.eye(width + 1)
        repaired[np.ix_(kept, kept)] = r_factor_of(reduced[place][:, kept])
        reduced[place], ranks[place] = repaired, len(kept) - 1
    return ranks[0], reduced
