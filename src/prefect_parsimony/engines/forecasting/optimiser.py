"""Many small likelihoods maximised side by side, each a sum of squares within bounds.

The steps are Levenberg and Marquardt's. Near a minimum, BFGS updates correct the Gauss-Newton Hessian, which is poor
where the residuals stay large (the hybrid of Fletcher and Xu, 1987).
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints

LEAST_VARIANCE = 1e-20
"""Of a series scaled to steps of about one. It gives an exact fit a finite likelihood, equal for all models."""
_NUDGE = 1e-6
_TOWARDS_BOUND = 0.9  # a bound is often a stationary point, so no step lands on it
_LONGEST_STEP = 0.4  # as a share of the width between the bounds


@dataclass(frozen=True, eq=False)
class Problems:
    residuals: Callable[[Floats, Ints], Floats]
    """Given points and the problem of each, a row for each point. It is not finite where a point is not allowed."""
    free: Flags
    """Per problem, the parameters that may move."""
    low: Floats
    high: Floats
    rows: int
    """The n of the likelihood."""

    def solve(self, starts: Floats, tolerance: float, iterations: int) -> tuple[Floats, Floats]:
        """The best points, and at each n/2 ln(sum of squares / n), which is infinite if its start is not allowed."""
        points, damping = starts.copy(), np.full(len(starts), 0.01)
        with np.errstate(all="ignore"):
            values, gradients, hessians = self._evaluate(points, np.arange(len(points)))
            going = np.flatnonzero(np.isfinite(values) & self.free.any(axis=1))
            for _ in range(iterations):
                if not len(going):
                    break
                steps = self._steps(points[going], gradients[going], hessians[going], damping[going])
                bent = np.einsum("kij,kj->ki", hessians[going], steps)
                promised = -((gradients[going] + bent / 2) * steps).sum(axis=1)
                unsettled = np.abs(promised) > tolerance
                going, steps, bent, promised = going[unsettled], steps[unsettled], bent[unsettled], promised[unsettled]
                if not len(going):
                    break
                value, gradient, hessian = self._evaluate(points[going] + steps, going)
                gain, change = values[going] - value, gradient - gradients[going]
                curvature, expected = (change * steps).sum(axis=1), (bent * steps).sum(axis=1)
                near = (gain < 0.5) & (curvature > 0.05 * expected) & (expected > 0)
                hessian[near] = (hessians[going] + _outer(change, curvature) - _outer(bent, expected))[near]
                better = gain > 0
                damping[going] = np.where(
                    better, damping[going] * np.where(gain > promised / 4, 0.2, 1.5), 8 * damping[going] + 0.01
                )
                moved = going[better]
                points[moved] += steps[better]
                values[moved], gradients[moved], hessians[moved] = value[better], gradient[better], hessian[better]
        return points, values

    def _evaluate(self, points: Floats, problems: Ints) -> tuple[Floats, Floats, Floats]:
        """Values, gradients and Gauss-Newton Hessians, by forward differences in one call."""
        count, (owner, parameter) = len(points), np.nonzero(self.free[problems])
        nudges = np.where(points[owner, parameter] + _NUDGE > self.high[parameter], -_NUDGE, _NUDGE)
        nudged = points[owner]
        nudged[np.arange(len(owner)), parameter] += nudges
        found = self.residuals(np.concatenate([points, nudged]), np.concatenate([problems, problems[owner]]))
        residuals, jacobians = found[:count], np.zeros((*points.shape, found.shape[1]))
        jacobians[owner, parameter] = (found[count:] - residuals[owner]) / nudges[:, None]
        variances = np.maximum((residuals**2).sum(axis=1) / self.rows, LEAST_VARIANCE)
        gradients = (jacobians @ residuals[:, :, None])[:, :, 0] / variances[:, None]
        hessians = jacobians @ jacobians.transpose(0, 2, 1) / variances[:, None, None]
        allowed = np.isfinite(variances + hessians.sum(axis=(1, 2)))
        return np.where(allowed, self.rows / 2 * np.log(variances), np.inf), gradients, hessians

    def _steps(self, points: Floats, gradients: Floats, hessians: Floats, damping: Floats) -> Floats:
        """A parameter that would go too far is held at its limit, and the others allow for that."""
        identity, longest = np.eye(points.shape[1]), _LONGEST_STEP * (self.high - self.low)
        least = np.maximum(_TOWARDS_BOUND * (self.low - points), -longest)
        most = np.minimum(_TOWARDS_BOUND * (self.high - points), longest)
        ridges = (damping[:, None] + 1e-9) * (np.abs(hessians.diagonal(axis1=1, axis2=2)) + 1)
        damped = hessians + ridges[:, :, None] * identity
        limits = np.where(gradients > 0, least, most)
        held = np.abs(limits) * damped.diagonal(axis1=1, axis2=2) < 0.01 * np.abs(gradients)
        for _ in range(3):
            system, right = np.where(held[:, :, None], identity, damped), np.where(held, limits, -gradients)
            steps = np.linalg.solve(system, right[:, :, None])[:, :, 0]
            limits = np.clip(steps, least, most)
            if not (beyond := (limits != steps) & ~held).any():
                break
            held |= beyond
        return np.asarray(limits)


def _outer(vectors: Floats, divisors: Floats) -> Floats:
    return np.asarray(vectors[:, :, None] * vectors[:, None, :] / divisors[:, None, None])


def unit_of(values: Floats) -> float:
    """The size of a usual step. Dividing by it makes a fit the same in any units."""
    known = values[np.isfinite(values)]
    steps = np.abs(np.diff(known, prepend=known[0]))
    return float(steps.mean() or abs(known[0]) or 1.0)
