"""Penalised fits that move from one lambda to the next, each starting where the last one ended.

The objective is glmnet's (Friedman, Hastie and Tibshirani, 2010): half the deviance per unit of weight, plus
lambda (alpha |b| + (1 - alpha) b'b / 2). Least squares needs one quadratic minimum, and other families a few
proximal Newton steps (Lee, Sun and Saunders, 2014).
"""

from abc import ABC, abstractmethod

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.penalised.active_set import minimise
from prefect_parsimony.engines.penalised.curvature import Curvature
from prefect_parsimony.engines.penalised.moments import Moments
from prefect_parsimony.engines.penalised.stack import FoldStack
from prefect_parsimony.engines.penalised.unpenalised import Unpenalised
from prefect_parsimony.schema.failure import Failure

EXACT = 1e-12
"""Newton's method stops after a step that gains less than this share of the objective."""

_DAMPING = 1e-12  # of the Hessian's diagonal; it makes the system of aliased columns solvable
_PROHIBITIVE = 1e100  # a lasso penalty under which no column enters
_MOST_STEPS = 200
_MOST_HALVINGS = 40
_STALE = 0.1  # the working weights may drift by this share before the Hessian is renewed
_SLOW = 0.05  # it is also renewed after a step that gains more than this share of the one before


class Descent(ABC):
    """It starts at the fit without terms. `coefficients` are those of the standardised columns."""

    intercept: Floats
    coefficients: Floats
    ridge: Floats
    separated: Flags
    scale: Floats
    """As in glmnet, a normal response is standardised too, which divides the ridge penalty by its spread."""

    def __init__(
        self, source: FoldStack | Moments, curvature: Curvature, unpenalised: Unpenalised, alpha: float
    ) -> None:
        self.unpenalised = unpenalised
        count, width = source.centre.shape
        self.centre, self.spread, self.curvature, self.alpha = source.centre, source.spread, curvature, alpha
        self.fits, self.coefficients = np.arange(count), np.zeros((count, width))
        self.diagonal, self.ridge, self.separated = np.ones(count), np.zeros(count), np.zeros(count, dtype=bool)
        self.bounds = np.zeros((count, width))
        """The only sign that each coefficient may have, or 0."""

    @staticmethod
    def of(stack: FoldStack, alpha: float, tolerance: float) -> "Descent":
        return (
            LeastSquaresDescent(Moments.of(stack), alpha)
            if stack.family.least_squares
            else Newton(stack, alpha, tolerance)
        )

    def move_to(self, strength: float) -> None:
        """Raises `Failure`. An infinite lambda can only come first."""
        if np.isfinite(strength):
            self.ridge = strength * (1 - self.alpha) / self.scale
        elif not self.unpenalised.flags.any():
            return
        try:
            with np.errstate(all="ignore"):
                self._descend(strength * self.alpha if np.isfinite(strength) else _PROHIBITIVE)
        except np.linalg.LinAlgError:
            raise Failure("not-converged.penalised") from None

    @abstractmethod
    def _descend(self, lasso: float) -> None: ...

    @abstractmethod
    def gradient(self) -> Floats:
        """Of the log-likelihood per unit of weight."""

    def degrees_of_freedom(self, fit: int) -> float:
        """The trace of the hat matrix on the columns that are left (Zou, Hastie and Tibshirani, 2007), without the
        intercept. For the lasso that is their rank."""
        unpenalised = float(self.unpenalised.ranks[fit])
        if not len(active := self._penalised(self.coefficients)[fit].nonzero()[0]):
            return unpenalised
        eigenvalues = np.linalg.eigvalsh(self.curvature.compact(fit, active))
        eigenvalues = eigenvalues[eigenvalues > _DAMPING * self.diagonal[fit]]
        return unpenalised + float((eigenvalues / (eigenvalues + self.ridge[fit])).sum())

    def deviance_to_gain(self) -> Floats:
        """What the unpenalised fit would still gain, by Newton's decrement g' H^-1 g."""
        gradient = self.gradient()
        everything = np.ones(gradient.shape, dtype=bool)
        damping = _DAMPING * self.diagonal * max(gradient.shape[1] / 100, 1)
        return np.vecdot(gradient, self.curvature.solve(self.fits, everything, gradient, damping))

    def _penalised(self, coefficients: Floats) -> Floats:
        return np.where(self.unpenalised.flags, 0.0, coefficients)

    def _minimum(self, fits: Ints, linear: Floats, lasso: float) -> Floats:
        """Of the penalised columns."""
        linear = self.unpenalised.profiled(fits, linear)
        start, damping = self._penalised(self.coefficients)[fits], _DAMPING * self.diagonal[fits]
        linear, ridge = linear + damping[:, None] * start, self.ridge[fits] + damping
        return minimise(self.curvature, fits, linear, lasso, ridge, start, self.bounds)


class LeastSquaresDescent(Descent):
    def __init__(self, moments: Moments, alpha: float) -> None:
        super().__init__(moments, moments.curvature, moments.unpenalised, alpha)
        self.intercept, self.scale, self.linear = moments.mean, moments.scale, moments.linear

    def _descend(self, lasso: float) -> None:
        self.coefficients = self.unpenalised.completed(
            self.fits, self._minimum(self.fits, self.linear, lasso), self.linear
        )

    def gradient(self) -> Floats:
        return self.unpenalised.profiled(self.fits, self.linear) - self.curvature.times(self.coefficients, self.fits)


class Newton(Descent):
    """The intercept is profiled out of each step, by centring the columns under the working weights."""

    def __init__(self, stack: FoldStack, alpha: float, tolerance: float) -> None:
        super().__init__(stack, Curvature.empty(*stack.columns.shape), Unpenalised(stack.unpenalised), alpha)
        self.stack, self.separated = stack, stack.separated
        self.tolerance, self.scale = tolerance, np.ones(len(self.fits))
        self.level = np.vecdot(stack.weights, stack.y)
        self.intercept = stack.family.link.of(self.level / np.vecdot(stack.weights, np.exp(stack.offset)))
        self.eta = self.intercept[:, None] + stack.offset
        self.mean = stack.family.link.mean(self.eta)
        self.deviance = stack.deviance(self.eta, self.mean)
        self.working, self.working_centre = np.zeros_like(self.eta), np.zeros_like(self.coefficients)
        self._renew(np.ones(len(self.fits), dtype=bool), 0.0)
        self.earlier: tuple[Floats, Floats] | None = None

    def gradient(self) -> Floats:
        return self.unpenalised.profiled(
            self.fits, self.stack.products(self.stack.weights * (self.stack.y - self.mean))
        )

    def degrees_of_freedom(self, fit: int) -> float:
        if self.alpha < 1:
            self._renew(self.fits == fit, 0.0)
        return super().degrees_of_freedom(fit)

    def _renew(self, among: Flags, stale: Floats | float) -> None:
        """The Hessians whose working weights have drifted by more than a share."""
        working = self.stack.weights * self.stack.family.variance(self.mean)
        totals = working.sum(axis=1)
        for fit in np.flatnonzero(among & (np.abs(working - self.working).sum(axis=1) > stale * totals)).tolist():
            columns = self.stack.columns[fit]
            self.working[fit], self.diagonal[fit] = working[fit], totals[fit]
            self.working_centre[fit] = columns @ working[fit] / totals[fit]
            root = columns - self.working_centre[fit][:, None]
            root *= np.sqrt(working[fit])
            self.curvature.renew(fit, self.unpenalised.residuals(fit, root))

    def _objective(self, deviance: Floats, coefficients: Floats, lasso: float) -> Floats:
        coefficients = self._penalised(coefficients)
        squares = np.vecdot(coefficients, coefficients)
        return (deviance + self.ridge * squares) / 2 + lasso * np.abs(coefficients).sum(axis=1)

    def _descend(self, lasso: float) -> None:
        stack, pending = self.stack, ~self.stack.separated
        objective, last = self._objective(self.deviance, self.coefficients, lasso), np.full(len(self.fits), np.inf)
        objective = self._extrapolate(objective, lasso)
        for _ in range(_MOST_STEPS):
            if not len(fits := pending.nonzero()[0]):
                return
            residuals = stack.weights * (stack.y - self.mean)
            total = residuals.sum(axis=1) * pending
            gradient = (stack.products(residuals) - total[:, None] * self.working_centre)[fits]
            start, step = self.coefficients[fits], np.zeros_like(self.coefficients)
            target = self._minimum(fits, gradient + self.curvature.times(start, fits), lasso)
            step[fits] = self.unpenalised.completed(fits, target - start, gradient)
            shift = total / self.diagonal - np.vecdot(self.working_centre, step)
            change = stack.linear(step) + shift[:, None]
            gain = np.vecdot(self.working, change**2) + self.ridge * np.vecdot(self._penalised(step), step)
            objective = self._advance(step, shift, change, objective, lasso)
            pending &= gain > self.tolerance * (objective + 1e-6 * self.level)
            if pending.any():
                self._renew(pending, np.where(gain > _SLOW * last, 0.0, _STALE))
            last = gain
        raise Failure("not-converged.penalised")

    def _extrapolate(self, objective: Floats, lasso: float) -> Floats:
        """Repeat the move from the lambda before, where that lowers the objective, and give the objective."""
        earlier, self.earlier = self.earlier, (self.intercept, self.coefficients)
        if earlier is None:
            return objective
        intercept, coefficients = 2 * self.intercept - earlier[0], 2 * self.coefficients - earlier[1]
        if lasso or self.bounds.any():
            coefficients *= coefficients * self.coefficients > 0
        eta = self.stack.linear(coefficients) + intercept[:, None] + self.stack.offset
        mean = self.stack.family.link.mean(eta)
        deviance = self.stack.deviance(eta, mean)
        reached = self._objective(deviance, coefficients, lasso)
        if (falls := reached < objective).any():
            self.intercept = np.where(falls, intercept, self.intercept)
            self.coefficients = np.where(falls[:, None], coefficients, self.coefficients)
            self.eta[falls], self.mean[falls], self.deviance[falls] = eta[falls], mean[falls], deviance[falls]
            self._renew(falls, _STALE)
        return np.where(falls, reached, objective)

    def _advance(self, step: Floats, shift: Floats, change: Floats, before: Floats, lasso: float) -> Floats:
        """Take the step, halved until the objective does not rise, and give the objective."""
        share = np.ones((len(step), 1))
        for _ in range(_MOST_HALVINGS):
            coefficients, eta = self.coefficients + share * step, self.eta + share * change
            mean = self.stack.family.link.mean(eta)
            deviance = self.stack.deviance(eta, mean)
            objective = self._objective(deviance, coefficients, lasso)
            if (falls := objective <= before + 1e-13 * (before + self.level)).all():
                self.coefficients, self.intercept = coefficients, self.intercept + share[:, 0] * shift
                self.eta, self.mean, self.deviance = eta, mean, deviance
                return objective
            share[~falls] /= 2
        raise Failure("not-converged.penalised")
