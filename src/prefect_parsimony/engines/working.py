"""A fit seen as weighted least squares, on which a search can rank other sets of columns without fitting them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats


@dataclass(frozen=True, eq=False)
class WorkingFit:
    """Regressing `response` on the fit's columns, with `weights`, leaves `residuals`."""

    k: float
    rank: int
    loglik: float
    weights: Floats
    response: Floats
    residuals: Floats
    has_scale: bool
    """If so, -2 logL moves with n ln RSS, and otherwise with RSS."""
    is_exact: bool
    """The weights and the response are the same for any columns, so that sums of squares give true likelihoods."""

    @property
    def scores(self) -> Floats:
        """Their product with any column is the slope of minus half the RSS along it."""
        return self.weights * self.residuals

    @property
    def squares(self) -> float:
        """The RSS."""
        return float(self.weights @ self.residuals**2)

    def whitened(self, columns: Floats) -> Floats:
        """The columns as ordinary least squares would take them."""
        return np.asarray(columns * np.sqrt(self.weights)[:, None])


@dataclass(frozen=True, eq=False)
class CorrelatedFit(WorkingFit):
    """Of rows with a covariance V, by generalised least squares. The `weights` are given the random effects."""

    marginal_scores: Floats
    """V^-1 times the residuals."""
    decorrelate: Callable[[Floats], Floats]
    """From columns X, a matrix whose cross-products are X' V^-1 X. It may have more rows."""

    @property
    def scores(self) -> Floats:
        return self.marginal_scores

    @property
    def squares(self) -> float:
        return float(self.marginal_scores @ self.residuals)

    def whitened(self, columns: Floats) -> Floats:
        return self.decorrelate(columns)


@dataclass(frozen=True, eq=False)
class JointFit(WorkingFit):
    """Of several linear predictors on the same columns, one for each class but the first.

    Its arrays have a row for each. `response` holds the linear predictors and `residuals` the scores, and a row of data
    has the matrix diag(weights) - weights shares' for its weight.
    """

    shares: Floats


Lineariser = Callable[[Floats], WorkingFit]
"""Fits a design matrix, which it may overwrite. Raises `Failure` if the fit could not compete."""
