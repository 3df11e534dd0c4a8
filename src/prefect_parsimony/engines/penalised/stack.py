"""Several regressions as one array, so that the folds of a cross-validation take each step together."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.predictor import DRIFT_FLOOR
from prefect_parsimony.schema.failure import Failure

_ROUNDING = 1e-14  # a column that varies by less than this share of its mean is constant


@dataclass(frozen=True, eq=False)
class FoldStack:
    """The first axis runs over the fits. Those with fewer rows or columns are padded with zeros."""

    family: Family
    columns: Floats
    """Per fit, column and row, with a weighted mean of zero and a weighted variance of one, or all zero."""
    centre: Floats
    spread: Floats
    y: Floats
    weights: Floats
    """They sum to one in each fit."""
    offset: Floats
    separated: Flags
    """The fit's rows have no events, or nothing else."""
    unpenalised: Flags
    """Per fit and column."""

    @classmethod
    def of(
        cls, family: Family, transposed: Sequence[Floats], samples: Sequence[Sample], unpenalised: Sequence[Flags]
    ) -> "FoldStack":
        """`transposed` has each fit's design, without the intercept and with a row for each column."""
        count, width, rows = len(samples), max(map(len, transposed)), max(map(len, samples))
        columns, separated = np.zeros((count, width, rows)), np.zeros(count, dtype=bool)
        centre, spread = np.zeros((count, width)), np.ones((count, width))
        free = np.zeros((count, width), dtype=bool)
        y, weights, offset = np.zeros((3, count, rows))
        for fit, (matrix, sample) in enumerate(zip(transposed, samples, strict=True)):
            own, used = slice(len(matrix)), slice(len(sample))
            weights[fit, used], offset[fit, used] = sample.prior_weights / sample.prior_weights.sum(), sample.offset
            y[fit, used], separated[fit] = _response(family, sample)
            centre[fit, own], spread[fit, own] = _standardise(matrix, weights[fit, used], columns[fit, own, used])
            free[fit, own] = unpenalised[fit]
        return cls(family, columns, centre, spread, y, weights, offset, separated, free)

    def linear(self, coefficients: Floats) -> Floats:
        """X b, per fit and row."""
        return (coefficients[:, None, :] @ self.columns)[:, 0]

    def products(self, values: Floats) -> Floats:
        """X' v, per fit and column."""
        return (self.columns @ values[:, :, None])[:, :, 0]

    def deviance(self, eta: Floats, mean: Floats) -> Floats:
        """Per unit of weight. That of a logit comes from `eta`, since 1 - mean has no digits left near certainty."""
        if self.family.link_name != "logit":
            return np.vecdot(self.weights, self.family.deviances(self.y, mean))
        surprise = np.maximum(eta, 0) - self.y * eta - np.log(np.maximum(mean, 1 - mean))
        return 2 * (np.vecdot(self.weights, surprise) - self._entropy)

    @cached_property
    def _entropy(self) -> Floats:
        return np.vecdot(self.weights, special.entr(self.y) + special.entr(1 - self.y))


def _response(family: Family, sample: Sample) -> tuple[Floats, bool]:
    """No penalty holds the intercept back, so rows with one outcome are moved off the edge."""
    y = family.modelled(sample)
    if family.discrete and (not y.any() or (y == family.largest_mean).all()):
        return np.clip(y, DRIFT_FLOOR, family.largest_mean - DRIFT_FLOOR), True
    return y, False


def _standardise(matrix: Floats, weights: Floats, out: Floats) -> tuple[Floats, Floats]:
    with np.errstate(all="ignore"):
        np.subtract(matrix, matrix[:, :1], out=out)  # makes a constant column exactly zero
        shift = out @ weights
        out -= shift[:, None]
        centre, spread = matrix[:, 0] + shift, np.sqrt(np.einsum("cr,cr,r->c", out, out, weights))
    if not np.isfinite(spread).all():
        raise Failure("not-converged.overflow")
    varies = spread > _ROUNDING * np.abs(centre)
    spread = np.where(varies, spread, 1.0)
    out *= (varies / spread)[:, None]
    return centre, spread
