"""The smoothing parameters that minimise GCV or UBRE, by Newton's method on their logarithms (Wood, 2008).

With D the deviance and tau the trace of the hat matrix, UBRE orders fits as D + 2 tau does, and GCV as
n ln D - 2n ln(n - tau). In these forms both count in units of twice the log-likelihood. The gradient is exact. So is
the Hessian for least squares; otherwise it leaves out how the weights move tau, which would cost a pass over the rows
for each smooth.
"""

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.engines.additive.pirls import Optimum, Pirls
from prefect_parsimony.engines.glm.irls import Solution
from prefect_parsimony.engines.halving import halve

_STEPS = 100
_HALVINGS = 8
# Where GCV is not convex mgcv takes the steepest descent. A few such steps settle which minimum it will find.
_STEEPEST_STEPS = 8
_LONGEST_STEP = 5.0
_STRIDE, _STRIDES = 2.0, 5
_STRAIGHT = 0.1  # the degrees of freedom of bends that are all but gone
# Bends that move a logit or a log mean by this much have made some outcomes certain.
_CERTAIN = 30.0


class Smoother:
    """`sizes` counts the bends of each smooth, which are the last of the problem's columns."""

    def __init__(self, problem: Pirls, sizes: Ints) -> None:
        self.problem, self.sizes = problem, sizes
        self.rows, width = problem.columns.shape
        self.bent = slice(width - sizes.sum(), width)
        self.owners = np.eye(len(sizes)).repeat(sizes, axis=0)
        """A row for each bend, and a column for each smooth."""
        self.flat = min(max(1e-6 * self.rows, 2e-4), 5e-3)
        """The gradient that counts as zero."""

    def at(self, start: Solution, lambdas: Floats) -> Optimum | None:
        return self.problem.maximise(start, np.concatenate([np.zeros(self.bent.start), self.owners @ lambdas]))

    def best(self, start: Solution, lambdas: Floats) -> Optimum | None:
        """The minimum that is reached from these smoothing parameters. None if there is no fit at them."""
        first = self.at(start, lambdas)
        if first is None or not len(self.sizes):
            return first
        optimum = first
        for count in range(_STEPS):
            if self._makes_certain(optimum):
                return self._by_marginal_likelihood(first)
            gradient, hessian = self.derivatives(optimum)
            if (following := self._downhill(optimum, gradient, hessian, count)) is None:
                break
            optimum = following
        return self._beyond_ridges(optimum, gradient) if self.problem.family.least_squares else optimum

    def lambdas(self, optimum: Optimum) -> Floats:
        return optimum.penalty[self.bent.start + np.cumsum(self.sizes) - 1]

    def score(self, optimum: Optimum) -> float:
        deviance, trace = optimum.solution.deviance, float(optimum.freedoms.sum())
        if self.problem.family.discrete:
            return deviance + 2 * trace
        return float(self.rows * np.log(deviance / (self.rows - trace) ** 2)) if trace < self.rows else np.inf

    def derivatives(self, optimum: Optimum) -> tuple[Floats, Floats]:
        """The score's gradient and Hessian in the log smoothing parameters."""
        bent, owners, columns = self.bent, self.owners, self.problem.columns
        penalty = optimum.penalty[bent]
        pulls = owners * (penalty * optimum.solution.coefficients[bent])[:, None]
        moves = -(optimum.inverse[:, bent] @ pulls)
        drift = moves.sum(axis=1)
        d_deviance = -2 * pulls.sum(axis=1) @ moves[bent]
        crossed = (owners * (penalty * drift[bent])[:, None]).T @ moves[bent]
        dd_deviance = 2 * (moves.T @ optimum.information @ moves - crossed - crossed.T) + np.diag(d_deviance)

        roots = np.sqrt(penalty)
        halves = optimum.covariance[:, bent] * roots
        shrinkage = halves[bent] * roots[:, None]
        squared = shrinkage.T @ shrinkage
        d_trace = (squared.diagonal() - shrinkage.diagonal()) @ owners
        dd_trace = 2 * owners.T @ (shrinkage * (shrinkage - squared)) @ owners + np.diag(d_trace)
        if not self.problem.family.least_squares:
            fisher, newton = self.problem.weight_slopes(optimum.solution)
            etas, spread = columns @ moves, columns @ halves
            d_trace += (np.einsum("ij,ij->i", spread, spread) * fisher) @ etas
            dd_deviance -= 2 * (etas.T * (newton * etas.sum(axis=1))) @ etas
        if self.problem.family.discrete:
            return d_deviance + 2 * d_trace, dd_deviance + 2 * dd_trace

        deviance, rest = optimum.solution.deviance, self.rows - optimum.freedoms.sum()
        d_deviance, d_trace = d_deviance / deviance, d_trace / rest
        gradient = d_deviance + 2 * d_trace
        # GCV's own Hessian over GCV, as mgcv has it, and not that of its logarithm.
        hessian = dd_deviance / deviance + 2 * dd_trace / rest
        hessian += d_trace[:, None] * (2 * d_deviance + 6 * d_trace) + 2 * d_deviance[:, None] * d_trace
        return self.rows * gradient, self.rows * hessian

    def _freedoms(self, optimum: Optimum) -> Floats:
        """Of each smooth's bends."""
        return optimum.freedoms[self.bent] @ self.owners

    def _downhill(self, optimum: Optimum, gradient: Floats, hessian: Floats, count: int) -> Optimum | None:
        """The next point after so many steps, or None at a minimum."""
        moving = np.abs(gradient) > self.flat
        if not (moving.any() and np.isfinite(hessian).all()):
            return None
        curvatures, directions = np.linalg.eigh(hessian[moving][:, moving])
        if curvatures[0] < 0 and self.problem.family.least_squares and count < _STEEPEST_STEPS:
            step = -gradient / np.abs(gradient).max()
        else:
            step, sizes = np.zeros(len(gradient)), np.abs(curvatures)
            step[moving] = -directions @ (gradient[moving] @ directions / (sizes + 1e-10 * sizes.max()))
            step *= min(_LONGEST_STEP / np.abs(step).max(), 1)
        # On the way to a straight line the score decays exponentially, where Newton's steps are all of length one.
        step[(self._freedoms(optimum) < _STRAIGHT) & (step > 0.8) & (gradient < 0)] = _LONGEST_STEP
        height, gains = self.score(optimum), -gradient @ step * 0.5 ** np.arange(1, _HALVINGS)
        tries = 1 + int((gains >= self.flat**2).sum())  # no shorter step could gain more than what counts as zero
        return halve(
            lambda share: self._moved(optimum, share * step), lambda trial, _: self.score(trial) < height, tries
        )

    def _beyond_ridges(self, optimum: Optimum, gradient: Floats) -> Optimum:
        """Stride on in each smoothing parameter for as long as the score falls, as mgcv does for least squares."""
        for strides in np.diag(np.where(gradient < 0, _STRIDE, -_STRIDE))[self._freedoms(optimum) > _STRAIGHT]:
            for _ in range(_STRIDES):
                trial = self._moved(optimum, strides)
                if trial is None or not self.score(trial) < self.score(optimum):
                    break
                optimum = trial
        return optimum

    def _moved(self, optimum: Optimum, step: Floats) -> Optimum | None:
        penalty = optimum.penalty.copy()
        penalty[self.bent] *= self.owners @ np.exp(step)
        return self.problem.maximise(optimum.solution, penalty, optimum.information)

    def _makes_certain(self, optimum: Optimum) -> bool:
        family = self.problem.family
        if not (family.discrete and family.link.unitless):
            return False
        bends = self.problem.columns[:, self.bent] @ optimum.solution.coefficients[self.bent]
        return bool(np.abs(bends).max() > _CERTAIN)

    def _by_marginal_likelihood(self, optimum: Optimum) -> Optimum:
        """REML, by the updates of Wood and Fasiolo (2017).

        Where bends can separate the outcomes, UBRE falls all the way to no penalty and a perfect fit. REML does not.
        """
        for _ in range(_STEPS):
            freedoms = self._freedoms(optimum)
            roughness = (optimum.penalty * optimum.solution.coefficients**2)[self.bent] @ self.owners
            step = np.log(np.maximum(freedoms, 1e-100) / np.maximum(roughness, 1e-100))
            step = np.where(freedoms > 1e-3, step.clip(-_LONGEST_STEP, _LONGEST_STEP), 0)
            if np.abs(freedoms - roughness).max() < 0.01 or (following := self._moved(optimum, step)) is None:
                break
            optimum = following
        return optimum
