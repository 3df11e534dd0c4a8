"""Penalised fits that move from one lambda to the next, each starting where the last one ended.

The objective is glmnet's (Friedman, Hastie and Tibshirani, 2010): half the deviance per unit of weight, plus
lambda (alpha |b| + (1 - alpha) b'b / 2). Least squares needs one quadratic minimum, and other families a few
proximal Newton steps (Lee, Sun and Saunders, 2014).
"""

from abc import ABC, abstractmethod

import numpy as np

from prefect_parsimony.core.arrays import Flags, Floats, Ints
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.engines.penalised.active_set import minimise
from prefect_parsimony.engines.penalised.curvature import Curvature
from prefect_parsimony.engines.penalised.stack import Stack

EXACT = 1e-12
"""Newton's method stops after a step that gains less than this share of the objective."""

_DAMPING = 1e-12  # of the Hessian's diagonal; it makes the system of aliased columns solvable
_MOST_STEPS = 200
_MOST_HALVINGS = 40
_STALE = 0.1  # the working weights may drift by this share before the Hessian is renewed
_SLOW = 0.05  # it is also renewed after a step that gains more than this share of the one before


class Descent(ABC):
    """It starts at the fit without terms. `coefficients` are those of the standardised columns."""

    intercept: Floats
    coefficients: Floats
    ridge: Floats
    scale: Floats
    """As in glmnet, a normal response is standardised too, which divides the ridge penalty by its spread."""

    def __init__(self, stack: Stack, alpha: float) -> None:
        count, width, rows = stack.columns.shape
        self.stack, self.alpha, self.fits = stack, alpha, np.arange(count)
        self.coefficients, self.curvature = np.zeros((count, width)), Curvature.empty(count, width, rows)
        self.diagonal, self.ridge = np.ones(count), np.zeros(count)
        self.most_entering = max(min(width, rows) // 4, 8)

    @staticmethod
    def of(stack: Stack, alpha: float, tolerance: float = EXACT) -> "Descent":
        return _LeastSquares(stack, alpha) if stack.family.least_squares else _Newton(stack, alpha, tolerance)

    def move_to(self, strength: float) -> None:
        """Raises `Failure`. An infinite lambda can only come first."""
        if np.isinf(strength):
            return
        self.ridge = strength * (1 - self.alpha) / self.scale
        try:
            with np.errstate(all="ignore"):
                self._descend(strength * self.alpha)
        except np.linalg.LinAlgError:
            raise Failure("not-converged.penalised") from None

    @abstractmethod
    def _descend(self, lasso: float) -> None: ...

    @abstractmethod
    def mean(self) -> Floats:
        """Per fit and row."""

    def gradient(self) -> Floats:
        """Of the log-likelihood per unit of weight."""
        return self.stack.products(self.stack.weights * (self.stack.y - self.mean()))

    def degrees_of_freedom(self, fit: int) -> float:
        """The trace of the hat matrix on the columns that are left (Zou, Hastie and Tibshirani, 2007), without the
        intercept. For the lasso that is their rank."""
        if not len(active := self.coefficients[fit].nonzero()[0]):
            return 0.0
        eigenvalues = np.linalg.eigvalsh(self.curvature.compact(fit, active))
        eigenvalues = eigenvalues[eigenvalues > _DAMPING * self.diagonal[fit]]
        return float((eigenvalues / (eigenvalues + self.ridge[fit])).sum())

    def deviance_to_gain(self) -> Floats:
        """What the unpenalised fit would still gain, by Newton's decrement g' H^-1 g."""
        gradient = self.gradient()
        everything = np.ones(gradient.shape, dtype=bool)
        damping = _DAMPING * self.diagonal * max(gradient.shape[1] / 100, 1)
        return np.vecdot(gradient, self.curvature.solve(self.fits, everything, gradient, damping))

    def _minimum(self, fits: Ints, linear: Floats, lasso: float) -> Floats:
        start, damping = self.coefficients[fits], _DAMPING * self.diagonal[fits]
        linear, ridge = linear + damping[:, None] * start, self.ridge[fits] + damping
        return minimise(self.curvature, fits, linear, lasso, ridge, start, self.most_entering)


class _LeastSquares(Descent):
    def __init__(self, stack: Stack, alpha: float) -> None:
        super().__init__(stack, alpha)
        y = stack.y - stack.offset
        self.intercept = np.vecdot(stack.weights, y)
        y -= self.intercept[:, None]
        with np.errstate(over="ignore"):
            spread = np.sqrt(np.vecdot(stack.weights, y**2))
        if not np.isfinite(spread).all():
            raise Failure("not-converged.overflow")
        self.scale, self.linear = np.where(spread > 0, spread, 1.0), stack.products(stack.weights * y)
        for fit, (columns, weights) in enumerate(zip(stack.columns, stack.weights, strict=True)):
            self.curvature.renew(fit, columns * np.sqrt(weights))

    def _descend(self, lasso: float) -> None:
        self.coefficients = self._minimum(self.fits, self.linear, lasso)

    def mean(self) -> Floats:
        return self.stack.linear(self.coefficients) + self.intercept[:, None] + self.stack.offset


class _Newton(Descent):
    """The intercept is profiled out of each step, by centring the columns under the working weights."""

    def __init__(self, stack: Stack, alpha: float, tolerance: float) -> None:
        super().__init__(stack, alpha)
        self.tolerance, self.scale = tolerance, np.ones(len(self.fits))
        self.level = np.vecdot(stack.weights, stack.y)
        self.intercept = stack.family.link.of(self.level / np.vecdot(stack.weights, np.exp(stack.offset)))
        self.eta = self.intercept[:, None] + stack.offset
        self._mean = stack.family.link.mean(self.eta)
        self.deviance = stack.deviance(self._mean)
        self.working, self.centre = np.zeros_like(self.eta), np.zeros_like(self.coefficients)
        self._renew(np.ones(len(self.fits), dtype=bool), 0.0)

    def mean(self) -> Floats:
        return self._mean

    def degrees_of_freedom(self, fit: int) -> float:
        if self.alpha < 1:
            self._renew(self.fits == fit, 0.0)
        return super().degrees_of_freedom(fit)

    def _renew(self, among: Flags, stale: Floats | float) -> None:
        """The Hessians whose working weights have drifted by more than a share."""
        working = self.stack.weights * self.stack.family.variance(self._mean)
        totals = working.sum(axis=1)
        for fit in np.flatnonzero(among & (np.abs(working - self.working).sum(axis=1) > stale * totals)).tolist():
            columns = self.stack.columns[fit]
            self.working[fit], self.diagonal[fit] = working[fit], totals[fit]
            self.centre[fit] = columns @ working[fit] / totals[fit]
            root = columns - self.centre[fit][:, None]
            root *= np.sqrt(working[fit])
            self.curvature.renew(fit, root)

    def _objective(self, deviance: Floats, coefficients: Floats, lasso: float) -> Floats:
        squares = np.vecdot(coefficients, coefficients)
        return (deviance + self.ridge * squares) / 2 + lasso * np.abs(coefficients).sum(axis=1)

    def _descend(self, lasso: float) -> None:
        stack, pending = self.stack, ~self.stack.separated
        objective, last = self._objective(self.deviance, self.coefficients, lasso), np.full(len(self.fits), np.inf)
        for _ in range(_MOST_STEPS):
            if not len(fits := pending.nonzero()[0]):
                return
            residuals = stack.weights * (stack.y - self._mean)
            total = residuals.sum(axis=1) * pending
            gradient = (stack.products(residuals) - total[:, None] * self.centre)[fits]
            start, step = self.coefficients[fits], np.zeros_like(self.coefficients)
            step[fits] = self._minimum(fits, gradient + self.curvature.times(start, fits), lasso) - start
            shift = total / self.diagonal - np.vecdot(self.centre, step)
            change = stack.linear(step) + shift[:, None]
            gain = np.vecdot(self.working, change**2) + self.ridge * np.vecdot(step, step)
            objective = self._advance(step, shift, change, objective, lasso)
            pending &= gain > self.tolerance * (objective + 1e-6 * self.level)
            if pending.any():
                self._renew(pending, np.where(gain > _SLOW * last, 0.0, _STALE))
            last = gain
        raise Failure("not-converged.penalised")

    def _advance(self, step: Floats, shift: Floats, change: Floats, before: Floats, lasso: float) -> Floats:
        """Take the step, halved until the objective does not rise, and give the objective."""
        share = np.ones((len(step), 1))
        for _ in range(_MOST_HALVINGS):
            coefficients, eta = self.coefficients + share * step, self.eta + share * change
            mean = self.stack.family.link.mean(eta)
            deviance = self.stack.deviance(mean)
            objective = self._objective(deviance, coefficients, lasso)
            if (falls := objective <= before + 1e-13 * (before + self.level)).all():
                self.coefficients, self.intercept = coefficients, self.intercept + share[:, 0] * shift
                self.eta, self._mean, self.deviance = eta, mean, deviance
                return objective
            share[~falls] /= 2
        raise Failure("not-converged.penalised")
