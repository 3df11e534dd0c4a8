"""A fit seen as weighted least squares, on which a search can rank other sets of columns without fitting them."""

from collections.abc import Callable
from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class JointFit(WorkingFit):
    """Of several linear predictors on the same columns, one for each class but the first.

    Its arrays have a row for each. `response` holds the linear predictors and `residuals` the scores, and a row of data
    has the matrix diag(weights) - weights shares' for its weight.
    """

    shares: Floats


Lineariser = Callable[[Floats], WorkingFit]
"""Fits a design matrix, which it may overwrite. Raises `Failure` if the fit could not compete."""
