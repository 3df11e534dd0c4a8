"""Sums of squares of the subsets that lie one term from a base, as a stepwise search asks for them.

The base is decomposed once. An added term is regressed on what the base leaves, and a dropped term gives back the
directions that it alone spans (Miller, Subset Selection in Regression, chapter 3).
"""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import MARGIN
from prefect_parsimony.engines.glm.fast.decomposition import column_flags, decompose
from prefect_parsimony.engines.glm.fast.r_factors import RFactors

# A sum of squares is found by subtraction only where this share of it remains.
_REMAINS = 1e-4
_VOTERS = 15  # each differs from the base in a term of its own, so a few tell the base


def of_neighbours(r_factors: RFactors, members: Flags) -> tuple[Ints, Floats]:
    """Per subset its rank and its sum of squares on the training rows, which is NaN where another path must give it."""
    (train,), floors, widths = r_factors.train, r_factors.floors * MARGIN, r_factors.widths
    ranks, squares = np.zeros(len(members), dtype=int), np.full(len(members), np.nan)
    base = 2 * members[:_VOTERS].sum(axis=0) > len(members[:_VOTERS])
    columns = np.flatnonzero(column_flags(base[None], widths, r_factors.intercept))
    orthonormal, r_factor = np.linalg.qr(train[:, columns])
    if not (np.abs(r_factor.diagonal()) > floors[0, columns]).all():
        return ranks, squares
    explained, changes = orthonormal.T @ train, members ^ base
    residuals = train[:, -1] - orthonormal @ explained[:, -1]
    total = residuals @ residuals
    terms, is_near = changes.argmax(axis=1), changes.view(np.uint8).sum(axis=1, dtype=np.uint16) == 1
    starts, widths, leaves = r_factors.starts[terms], widths[terms], base[terms]
    ranks[:] = len(columns) + np.where(leaves, -widths, widths)

    if (lines := is_near & ~leaves & (widths == 1)).any():
        unexplained = r_factors.column_squares - np.einsum("ij,ij->j", explained, explained)
        rest = total - (residuals @ train) ** 2 / unexplained
        is_exact = (unexplained > _REMAINS * r_factors.column_squares) & (rest > _REMAINS * total)
        is_exact[:-1] &= unexplained[:-1] > floors[0] ** 2
        squares[lines] = np.where(is_exact, rest * r_factors.unit, np.nan)[starts[lines]]
    if (wide := is_near & ~leaves & np.isnan(squares)).any():
        left = train - orthonormal @ explained
        added, found = decompose(
            replace(r_factors, train=left[None], floors=floors), changes[wide], with_intercept=False
        )
        squares[wide] = np.where(added == widths[wide], found[:, 0], np.nan)
    if (drops := is_near & leaves).any():
        places = np.searchsorted(columns, starts[drops])
        lost = _given_back(np.linalg.inv(r_factor), explained[:, -1], places, widths[drops])
        squares[drops] = (total + lost) * r_factors.unit
    return ranks, squares


def _given_back(inverse: Floats, response: Floats, starts: Ints, widths: Ints) -> Floats:
    """A term's rows of the inverse R factor span what the other terms do not."""
    lost = np.empty(len(starts))
    for width in np.unique(widths):
        rows = inverse[starts[widths == width, None] + np.arange(width)].mT
        spanned = np.linalg.qr(rows).Q if width > 1 else rows / np.linalg.norm(rows, axis=1, keepdims=True)
        lost[widths == width] = ((response @ spanned) ** 2).sum(axis=1)
    return lost
