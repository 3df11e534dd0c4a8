"""A basis for a design with a factor of many levels, in which the factor stays a column of codes.

Its columns are each level's indicator, and then the other columns less their level's mean. X'WX is diagonal but for a
narrow border, so a step of a fit costs the same however many levels there are (Frisch and Waugh, 1933; Lovell, 1963).
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import MARGIN, Basis, Scaling, r_factor_of


@dataclass(frozen=True, eq=False)
class LevelColumns:
    """It multiplies vectors as the matrix would."""

    codes: Ints
    heights: Floats
    """Of each level's indicator, for a mean square of one."""
    within: Floats

    __array_ufunc__ = None  # so that an array on the left leaves the product to this

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.codes), len(self.heights) + self.within.shape[1]

    def __len__(self) -> int:
        return len(self.codes)

    def __matmul__(self, coefficients: Floats) -> Floats:
        return self.of_levels(coefficients) + self.within @ coefficients[len(self.heights) :]

    def __rmatmul__(self, rows: Floats) -> Floats:
        return np.concatenate([self.heights * self.totals(rows), rows @ self.within])

    def of_levels(self, coefficients: Floats) -> Floats:
        """The factor's part of the linear predictor."""
        return (self.heights * coefficients[: len(self.heights)]).take(self.codes)

    def totals(self, rows: Floats) -> Floats:
        return np.asarray(np.bincount(self.codes, rows, len(self.heights)), dtype=float)

    def as_sparse(self) -> sparse.csr_array:
        indicators = sparse.csr_array((self.heights[self.codes], (np.arange(len(self)), self.codes)))
        return sparse.hstack([indicators, sparse.csr_array(self.within)], format="csr")

    def information(self, weights: Floats) -> Floats:
        diagonal, border, corner = self._parts(weights)
        return np.block([[np.diag(diagonal), border.T], [border, corner]])

    def step(self, weights: Floats, gradient: Floats) -> tuple[Floats, bool]:
        """The solution of X'WX step = gradient by the Schur complement, and whether X'WX is positive definite."""
        diagonal, border, corner = self._parts(weights)
        own, rest = np.split(gradient, [len(diagonal)])
        inverse = np.divide(1, diagonal, out=np.zeros_like(diagonal), where=diagonal != 0)
        complement = corner - (border * inverse) @ border.T
        if not (np.isfinite(complement).all() and np.isfinite(gradient).all()):
            return np.full(len(gradient), np.nan), False
        others = np.linalg.lstsq(complement, rest - border @ (inverse * own), rcond=1e-15)[0]
        is_definite = diagonal.min() > 0 and (np.linalg.eigvalsh(complement) > 0).all()
        return np.concatenate([inverse * (own - others @ border), others]), bool(is_definite)

    def leverage(self, weights: Floats) -> Floats:
        diagonal, border, corner = self._parts(weights)
        centred = self.within - (border * self.heights / diagonal).T[self.codes]
        inverse = np.linalg.pinv(corner - (border / diagonal) @ border.T, hermitian=True)
        return np.asarray(weights * ((self.heights**2 / diagonal)[self.codes] + np.vecdot(centred @ inverse, centred)))

    def log_determinant(self, weights: Floats) -> float:
        """Of X'WX."""
        diagonal, border, corner = self._parts(weights)
        return float(np.log(diagonal).sum() + np.linalg.slogdet(corner - (border / diagonal) @ border.T)[1])

    def _parts(self, weights: Floats) -> tuple[Floats, Floats, Floats]:
        weighted = self.within.T * weights
        border = np.reshape([self.totals(column) for column in weighted], (len(weighted), len(self.heights)))
        return self.heights**2 * self.totals(weights), border * self.heights, weighted @ self.within


class LevelBasis(Basis):
    """`span` has the factor's columns in the design, whose first level is the reference."""

    def __init__(self, columns: LevelColumns, span: range, means: Floats, inverse: Floats) -> None:
        vars(self).update(columns=columns, kept=np.arange(columns.shape[1]))
        vars(self).update(_levels=columns, _span=span, _means=means, _inverse=inverse)

    _levels: LevelColumns
    _span: range
    _means: Floats
    _inverse: Floats

    @classmethod
    def of(cls, others: Floats, codes: Ints, span: range) -> tuple["LevelBasis", Scaling] | None:
        """`others` is the design without the factor, and is scaled in place. None if a column may be aliased."""
        rows, sizes = len(codes), np.bincount(codes)
        scaling, width = Scaling.fit_in_place(others, intercept=True), others.shape[1] - 1
        means = np.reshape([np.bincount(codes, column) / sizes for column in others.T[1:]], (width, len(sizes)))
        within = (others.T[1:] - means.take(codes, axis=1)).T
        r_factor = r_factor_of(within) if width else np.zeros((0, 0))
        if not (np.abs(r_factor.diagonal()) > MARGIN * scaling.floors(others, rows)[1:]).all():
            return None
        inverse = np.linalg.inv(r_factor) * np.sqrt(rows)
        columns = LevelColumns(codes, np.sqrt(rows / sizes), (inverse.T @ within.T).T)
        centre = np.insert(scaling.centre, span.start, sizes[1:] / rows)
        spread = np.insert(scaling.spread, span.start, np.ones(len(span)))
        return cls(columns, span, means, inverse), Scaling(centre, spread)

    def of_the_design(self, coefficients: Floats) -> Floats:
        heights = self._levels.heights
        own, rest = np.split(coefficients, [len(heights)])
        slopes = self._inverse @ rest
        effects = (own.T * heights).T - self._means.T @ slopes
        intercept, before = (heights**-2 @ effects)[None], self._span.start - 1
        return np.concatenate([intercept, slopes[:before], effects[1:] - effects[0], slopes[before:]])

    @cached_property
    def transform(self) -> Floats:
        return self.of_the_design(np.eye(self.rank))
