"""The smoothing parameters that minimise GCV or UBRE, by Newton's method on their logarithms (Wood, 2008).

With D the deviance and tau the trace of the hat matrix, UBRE orders fits as D + 2 tau does, and GCV as
n ln D - 2n ln(n - tau). In these forms both count in units of twice the log-likelihood. The gradient is exact. So is
the Hessian for least squares; otherwise it leaves out how the weights move tau, which would cost a pass over the rows
for each smooth.
"""

import numpy as np

from prefect_parsimony.core.arrays import Floats, Ints
from prefect_parsimony.engines.additive.pirls import Peak, Pirls
from prefect_parsimony.engines.glm.irls import Solution

_STEPS = 100
_HALVINGS = 8
_LONGEST_STEP = 5.0
_FLAT = 2e-4
# Bends that move a logit or a log mean by this much have made some outcomes certain.
_CERTAIN = 30.0


class Smoother:
    """`sizes` counts the bends of each smooth, which are the last of the problem's columns."""

    def __init__(self, problem: Pirls, sizes: Ints) -> None:
        self.problem, self.sizes = problem, sizes
        self.rows, width = problem.columns.shape
        self.bent = slice(width - sizes.sum(), width)
        self.owners = np.repeat(np.eye(len(sizes)), sizes, axis=0)
        """A row for each bend, and a column for each smooth."""

    def best(self, start: Solution, lambdas: Floats) -> Peak | None:
        first = self.problem.peak(start, self._penalty(lambdas), tolerance=1e-9)
        if first is None or not len(self.sizes):
            return first
        peak = first
        for _ in range(_STEPS):
            if self._makes_certain(peak):
                return self._by_marginal_likelihood(first)
            following = self._following(peak)
            if following is None:
                break
            peak = following
        return peak

    def lambdas(self, peak: Peak) -> Floats:
        return peak.penalty[self.bent.start + np.cumsum(self.sizes) - 1]

    def score(self, peak: Peak) -> float:
        deviance, trace = peak.solution.deviance, float(peak.freedoms.sum())
        if self.problem.family.discrete:
            return deviance + 2 * trace
        return float(self.rows * np.log(deviance / (self.rows - trace) ** 2)) if trace < self.rows else np.inf

    def derivatives(self, peak: Peak) -> tuple[Floats, Floats, Floats]:
        """The score's gradient and Hessian in the log smoothing parameters, and the coefficients' slopes in them."""
        bent, owners, columns = self.bent, self.owners, self.problem.columns
        penalty = peak.penalty[bent]
        pulls = owners * (penalty * peak.solution.coefficients[bent])[:, None]
        moves = -(peak.inverse[:, bent] @ pulls)
        drift = moves.sum(axis=1)
        d_deviance = -2 * pulls.sum(axis=1) @ moves[bent]
        crossed = (owners * (penalty * drift[bent])[:, None]).T @ moves[bent]
        dd_deviance = 2 * (moves.T @ peak.information @ moves - crossed - crossed.T) + np.diag(d_deviance)

        roots = np.sqrt(penalty)
        halves = peak.covariance[:, bent] * roots
        shrinkage = halves[bent] * roots[:, None]
        squared = shrinkage.T @ shrinkage
        d_trace = (squared.diagonal() - shrinkage.diagonal()) @ owners
        dd_trace = 2 * owners.T @ (shrinkage * (shrinkage - squared)) @ owners + np.diag(d_trace)
        if not self.problem.family.least_squares:
            fisher, newton = self.problem.weight_slopes(peak.solution)
            etas, spread = columns @ moves, columns @ halves
            d_trace += (np.einsum("ij,ij->i", spread, spread) * fisher) @ etas
            dd_deviance -= 2 * (etas.T * (newton * etas.sum(axis=1))) @ etas
        if self.problem.family.discrete:
            return d_deviance + 2 * d_trace, dd_deviance + 2 * dd_trace, moves

        deviance, rest = peak.solution.deviance, self.rows - peak.freedoms.sum()
        d_deviance, d_trace = d_deviance / deviance, d_trace / rest
        hessian = dd_deviance / deviance - np.outer(d_deviance, d_deviance)
        hessian += 2 * (dd_trace / rest + np.outer(d_trace, d_trace))
        return self.rows * (d_deviance + 2 * d_trace), self.rows * hessian, moves

    def _following(self, peak: Peak) -> Peak | None:
        """The next point downhill, or None at a minimum."""
        gradient, hessian, moves = self.derivatives(peak)
        moving = np.abs(gradient) > _FLAT
        if not (moving.any() and np.isfinite(hessian).all()):
            return None
        curvatures, directions = np.linalg.eigh(hessian[np.ix_(moving, moving)])
        curvatures = np.maximum(np.abs(curvatures), 1e-10 * np.abs(curvatures).max() + 1e-100)
        step = np.zeros(len(gradient))
        step[moving] = -directions @ (gradient[moving] @ directions / curvatures)
        step *= min(_LONGEST_STEP / np.abs(step).max(), 1)
        # On the way to a straight line the score decays exponentially, where Newton's steps are all of length one.
        freedoms = peak.freedoms[self.bent] @ self.owners
        step[(freedoms < 0.1) & (step > 0.8) & (gradient < 0)] = _LONGEST_STEP
        height = self.score(peak)
        for _ in range(_HALVINGS):
            trial = self._moved(peak, step, moves)
            if trial is not None and self.score(trial) < height:
                return trial
            step /= 2
        return None

    def _moved(self, peak: Peak, step: Floats, moves: Floats | None = None) -> Peak | None:
        problem, start = self.problem, peak.solution
        penalty = self._penalty(self.lambdas(peak) * np.exp(step))
        return problem.peak(start, penalty, peak.information)

    def _penalty(self, lambdas: Floats) -> Floats:
        return np.concatenate([np.zeros(self.bent.start), np.repeat(lambdas, self.sizes)])

    def _makes_certain(self, peak: Peak) -> bool:
        family = self.problem.family
        if not (family.discrete and family.link.unitless):
            return False
        bends = self.problem.columns[:, self.bent] @ peak.solution.coefficients[self.bent]
        return bool(np.abs(bends).max() > _CERTAIN)

    def _by_marginal_likelihood(self, peak: Peak) -> Peak:
        """REML, by the updates of Wood and Fasiolo (2017).

        Where bends can separate the outcomes, UBRE falls all the way to no penalty and a perfect fit. REML does not.
        """
        for _ in range(_STEPS):
            freedoms = peak.freedoms[self.bent] @ self.owners
            roughness = (peak.penalty * peak.solution.coefficients**2)[self.bent] @ self.owners
            step = np.log(np.maximum(freedoms, 1e-100) / np.maximum(roughness, 1e-100))
            step = np.where(freedoms > 1e-3, step.clip(-_LONGEST_STEP, _LONGEST_STEP), 0)
            if np.abs(freedoms - roughness).max() < 0.01 or (following := self._moved(peak, step)) is None:
                break
            peak = following
        return peak
