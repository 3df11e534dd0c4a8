"""The bases of many subsets of one design's columns, stacked so that one array operation serves them all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Conditioned, independent

_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class SubsetStack:
    subsets: Ints
    columns: Floats
    """Shaped (subset, column, row): orthogonal, of unit mean square, and padded to one width with columns of zeros."""
    ranks: Ints
    places: Ints
    """Per subset, the design's columns that it keeps. Padding stands one past the last."""
    transforms: Floats
    """From coefficients of `columns` to those of `places`."""
    design_width: int

    @cached_property
    def reach(self) -> Floats:
        """Per subset, the longest row, which bounds what a step of length one does to any linear predictor."""
        return np.sqrt(np.einsum("spn,spn->sn", self.columns, self.columns).max(axis=1))

    def projected(self, predictors: Floats) -> Floats:
        """The coefficients that come nearest to a linear predictor, or to one for each subset."""
        return np.asarray((self.columns @ predictors[..., None])[..., 0] / self.columns.shape[2])

    def of_the_design(self, coefficients: Floats) -> Floats:
        """From (subset, fold, column), to coefficients of all the scaled design's columns."""
        spread = np.zeros((len(self.subsets), self.design_width + 1, coefficients.shape[1]))
        spread[np.arange(len(spread))[:, None], self.places] = self.transforms @ coefficients.mT
        return spread[:, :-1].mT


def stacks_of(conditioned: Conditioned, flags: Flags, folds: int = 1) -> Iterator[SubsetStack]:
    """`flags` has each subset's columns. The narrowest come first, as many at a time as stay in the cache."""
    widths = flags.sum(axis=1)
    order, start = np.argsort(widths, kind="stable"), 0
    cells = np.maximum(widths[order], 2 * folds) * len(conditioned.matrix)
    while start < len(order):
        some = cells[start : start + _CELLS_AT_ONCE // cells[start] + 1]
        count = max(int((np.arange(1, len(some) + 1) * some <= _CELLS_AT_ONCE).sum()), 1)
        yield _stack(conditioned, order[start : start + count], flags[order[start : start + count]])
        start += count


def _stack(conditioned: Conditioned, subsets: Ints, flags: Flags) -> SubsetStack:
    rows, design_width = conditioned.matrix.shape
    places, padding, r_factors = _factored(conditioned.r_factor, flags)
    aliased = (np.abs(r_factors.diagonal(axis1=1, axis2=2)) <= conditioned.floors[places]) & ~padding
    if aliased.any():
        for subset in np.flatnonzero(aliased.any(axis=1)):
            own = np.flatnonzero(flags[subset])
            flags[subset, np.delete(own, independent(conditioned.r_factor[:, own], conditioned.floors[own]))] = False
        places, padding, r_factors = _factored(conditioned.r_factor, flags)
    transforms = np.linalg.inv(r_factors) * (np.sqrt(rows) * ~padding[:, None])
    columns, step = np.empty((*places.shape, rows)), max(_CELLS_AT_ONCE // places.size, 1_000)
    wanted = slice(None) if flags.all() else places  # all columns need no copy
    for some in (slice(start, start + step) for start in range(0, rows, step)):
        np.matmul(transforms.mT, conditioned.matrix.T[wanted, some], out=columns[..., some])
    return SubsetStack(
        subsets, columns, flags.sum(axis=1), np.where(padding, design_width, places), transforms, design_width
    )


def _factored(r_factor: Floats, flags: Flags) -> tuple[Ints, Flags, Floats]:
    """Each subset's columns, which of them only pad it, and their R factor, in which padding is the identity."""
    widths = flags.sum(axis=1)
    width = max(int(widths.max()), 1)
    places, padding = np.argsort(~flags, axis=1, kind="stable")[:, :width], np.arange(width) >= widths[:, None]
    r_factors = np.linalg.qr((r_factor.T[places] * ~padding[..., None]).mT, mode="r")
    return places, padding, r_factors + padding[:, None] * np.eye(width)
