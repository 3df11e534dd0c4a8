"""Penalised maximum likelihood for given smoothing parameters, by Newton's method with step halving.

It minimises the deviance plus b'Sb, where S is diagonal. Forming X'WX is costly, so steps reuse the last one for
as long as they converge quickly (the chord method), and least squares forms it only once.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.irls import Problem, Solution, information_of
from prefect_parsimony.engines.halving import HALVINGS, halve

_STEPS = 200
_ROWS_AT_ONCE = 2**12  # whose weighted copy stays in the processor's cache
_SLOW = 0.2  # a step that leaves more than this share of the decrement calls for a new X'WX
# Newton decrements, as shares of the deviance: where cheap steps stop, where full ones do, and what rounding may leave.
_POLISHED, _SETTLED, _STALLED = 1e-13, 1e-10, 1e-8
_RIDGE = 1e-13  # keeps the Hessian positive definite where separated rows have lost their weight


@dataclass(frozen=True, eq=False)
class Optimum:
    """A maximum of the penalised likelihood, with its curvature."""

    solution: Solution
    penalty: Floats
    """The diagonal of S."""
    information: Floats
    """X'WX, with Newton's weights."""
    inverse: Floats
    """Of X'WX + S."""
    covariance: Floats
    """The same inverse with Fisher's weights, from which the hat matrix is made."""

    @cached_property
    def freedoms(self) -> Floats:
        """Each column's effective degrees of freedom: the diagonal of (X'WX + S)^-1 X'WX."""
        return 1 - self.penalty * self.covariance.diagonal()


class Pirls(Problem):
    def __init__(self, family: Family, columns: Floats, sample: Sample) -> None:
        super().__init__(family, columns, sample)
        self.unit_weight = float(self.prior_weights.mean()) if family.discrete else 0.0

    def maximise(self, start: Solution, penalty: Floats, information: Floats | None = None) -> Optimum | None:
        """None if there is none to be found. `information` may be that of a point nearby."""
        if self.family.least_squares:
            return self._least_squares(start, penalty)
        current, is_fresh, last = start, information is None, np.inf
        if not np.isfinite(start.deviance):
            return None
        if information is None:
            information, factor = self._curvature(current, penalty)
        else:
            factor = _cholesky(information, penalty)
        for _ in range(_STEPS):
            if factor is None:
                return None
            gradient = self._rows(current.eta, current.mean, current.alpha)[1] @ self.columns
            gradient -= penalty * current.coefficients
            step = lapack.dpotrs(factor, gradient, lower=True)[0]
            decrement, unit = float(gradient @ step), current.deviance + self.unit_weight
            following = None
            if decrement > _SETTLED * unit if is_fresh else _POLISHED * unit < decrement < _SLOW * last:
                following = self._lower(current, penalty, step, decrement, HALVINGS if is_fresh else 2)
            if following is not None:
                current, is_fresh, last = following, False, decrement
            elif not is_fresh:
                (information, factor), is_fresh = self._curvature(current, penalty), True
            elif decrement <= _STALLED * unit:
                drifting = self.family.link.unitless and bool(np.abs(self.columns @ step).max() > 0.1)
                solution = replace(current, converged=True, drifting=drifting)
                return self._optimum(solution, penalty, information, factor)
            else:
                return None
        return None

    def weight_slopes(self, at: Solution) -> tuple[Floats, Floats]:
        """Of Fisher's weights and of Newton's in the linear predictor, by central differences."""
        width, (weights, scores) = self._beside(at)
        fisher = (weights[1] - weights[0]) / (2 * width)
        if self.family.canonical:
            return fisher, fisher
        return fisher, (2 * self._rows(at.eta, at.mean, at.alpha)[1] - scores.sum(axis=0)) / width**2

    @cached_property
    def _fixed_information(self) -> Floats:
        return _gram(self.columns, self.prior_weights)

    def _least_squares(self, start: Solution, penalty: Floats) -> Optimum | None:
        """One step is exact. Taking it from the residuals also mends the rounding of the step before."""
        if (factor := _cholesky(self._fixed_information, penalty)) is None:
            return None
        gradient = (self.prior_weights * (self.y - start.mean)) @ self.columns - penalty * start.coefficients
        coefficients = start.coefficients + lapack.dpotrs(factor, gradient, lower=True)[0]
        mean = self.columns @ coefficients + self.offset
        deviance, inverse = float(self.prior_weights @ (self.y - mean) ** 2), _inverse(factor)
        if not math.isfinite(deviance):
            return None
        solution = Solution(coefficients, mean, mean, deviance, 0.0, converged=True)
        return Optimum(solution, penalty, self._fixed_information, inverse, inverse)

    def _rows(self, eta: Floats, mean: Floats, alpha: float) -> tuple[Floats, Floats]:
        return self.family.fisher_terms(self.y, self.prior_weights, eta, mean, alpha)

    def _beside(self, at: Solution) -> tuple[Floats | float, tuple[Floats, Floats]]:
        """A small distance in the linear predictor, and the weights and scores so far below and above it."""
        link = self.family.link
        width = 1e-4 * (1.0 if link.unitless else np.abs(at.eta) + 1e-100)
        etas = np.array([at.eta - width, at.eta + width])
        return width, self._rows(etas, link.mean(etas), at.alpha)

    def _expected(self, at: Solution) -> Floats:
        return _gram(self.columns, self._rows(at.eta, at.mean, at.alpha)[0])

    def _curvature(self, at: Solution, penalty: Floats) -> tuple[Floats, Floats | None]:
        """X'WX, with Newton's weights if they lead to a maximum and else Fisher's, and the factor of X'WX + S."""
        if not self.family.canonical:
            width, (_, scores) = self._beside(at)
            information = _gram(self.columns, (scores[0] - scores[1]) / (2 * width))
            if (factor := _cholesky(information, penalty)) is not None:
                return information, factor
        information = self._expected(at)
        return information, _cholesky(information, penalty)

    def _optimum(self, solution: Solution, penalty: Floats, information: Floats, factor: Floats) -> Optimum:
        inverse = _inverse(factor)
        fisher = None if self.family.canonical else _cholesky(self._expected(solution), penalty)
        return Optimum(solution, penalty, information, inverse, inverse if fisher is None else _inverse(fisher))

    def _lower(self, current: Solution, penalty: Floats, step: Floats, decrement: float, tries: int) -> Solution | None:
        height = _objective(current, penalty)
        return halve(
            lambda share: self.at(current.coefficients + share * step, current.alpha),
            lambda trial, share: _objective(trial, penalty) < height * (1 + 1e-14) - share * decrement / 4,
            tries,
        )


def _objective(solution: Solution, penalty: Floats) -> float:
    return solution.deviance + float(penalty @ solution.coefficients**2)


def _gram(columns: Floats, weights: Floats) -> Floats:
    """X'WX. A matrix times its own transpose takes half the work."""
    if not weights.min() >= 0:
        return information_of(columns, weights)
    pieces = (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(columns), _ROWS_AT_ONCE))
    weighted = (columns[rows] * np.sqrt(weights[rows])[:, None] for rows in pieces)
    return np.asarray(sum(piece.T @ piece for piece in weighted))


def _cholesky(information: Floats, penalty: Floats) -> Floats | None:
    hessian = information.copy(order="F")
    hessian.flat[:: len(penalty) + 1] = information.diagonal() * (1 + _RIDGE) + penalty
    factor, fault = lapack.dpotrf(hessian, lower=True, overwrite_a=True)
    return None if fault or not math.isfinite(factor[-1, -1]) else factor


def _inverse(factor: Floats) -> Floats:
    root = lapack.dtrtri(factor, lower=True)[0]
    return np.asarray(root.T @ root)
