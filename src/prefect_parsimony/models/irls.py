"""Maximum likelihood by Fisher scoring on an orthogonal basis: with care for one fit, or for many folds at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize_scalar

from prefect_parsimony.arrays import Flags, Floats
from prefect_parsimony.models.conditioning import Basis
from prefect_parsimony.models.families import Family
from prefect_parsimony.sample import Sample

_CAREFUL_STEPS = 200
_QUICK_STEPS = 25
_HALVINGS = 30
_DISPERSION_ROUNDS = 50
_ROWS_AT_ONCE = 2**14
_NARROW = 12


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: Floats
    """Of the basis."""
    eta: Floats
    mean: Floats
    deviance: float
    alpha: float
    converged: bool = False
    drifting: bool = False
    """The likelihood has levelled off, but some linear predictors still run toward infinity."""


def maximise(family: Family, basis: Basis, sample: Sample) -> Solution:
    with np.errstate(all="ignore"):
        problem = _Problem(family, basis.columns, sample)
        solution = problem.climb(problem.start())
        if family.name != "negative_binomial":
            return solution
        for _ in range(_DISPERSION_ROUNDS):
            if not solution.converged:
                return solution
            alpha = _best_alpha(family, sample, solution.mean)
            if abs(alpha - solution.alpha) <= 1e-5 * alpha:
                return solution
            solution = problem.climb(problem.at(solution.coefficients, alpha))
        return replace(solution, converged=False)


def _best_alpha(family: Family, sample: Sample, mean: Floats) -> float:
    """The dispersion that maximises the likelihood; zero where the counts vary no more than Poisson counts."""

    def badness(log_alpha: float) -> float:
        return -float(sample.mass @ family.logliks(sample, mean, np.exp(log_alpha)))

    # Below this the variance is within a hundred-thousandth of the Poisson's in every row.
    least = np.log(1e-5 / max(float(mean.max()), 1.0))
    best = minimize_scalar(badness, bounds=(least, np.log(1e6)), method="bounded", options={"xatol": 1e-7})
    return float(np.exp(best.x)) if best.fun < badness(-np.inf) - 1e-5 else 0.0


class _Problem:
    def __init__(self, family: Family, columns: Floats, sample: Sample) -> None:
        self.family, self.columns = family, columns
        self.y, self.mass, self.offset = family.modelled(sample), sample.mass, sample.offset

    def at(self, coefficients: Floats, alpha: float) -> Solution:
        eta = self.columns @ coefficients + self.offset
        mean = self.family.link.mean(eta)
        deviance = float(self.mass @ self.family.deviances(self.y, mean, alpha))
        valid = np.isfinite(deviance) and self.family.allows(mean).all()
        return Solution(coefficients, eta, mean, deviance if valid else np.inf, alpha)

    def start(self) -> Solution:
        """The better of a constant mean and a weighted regression of the linked response."""
        family, y, link = self.family, self.y, self.family.link
        level = np.average(y, weights=self.mass)
        guess = (y + level) / 2 if family.discrete else y
        eta = link.of(guess)
        weights = self.mass * link.slope(eta, guess) ** 2 / family.variance(guess)
        regression = _solve(information_of(self.columns, weights), (weights * (eta - self.offset)) @ self.columns)
        if family.least_squares:
            return self.at(regression, 0.0)
        if family.discrete:
            level = np.clip(level, 1e-9, 1 - 1e-9 if family.name == "binomial" else np.inf)
        flat = link.of(np.array([level])) - np.log(np.mean(np.exp(self.offset)))
        options = [self.at(each, 0.0) for each in (flat * self.columns.mean(axis=0), regression)]
        return min(options, key=lambda option: option.deviance)

    def climb(self, current: Solution) -> Solution:
        family = self.family
        for _ in range(_CAREFUL_STEPS if np.isfinite(current.deviance) else 0):
            weights, scores = _working(family, self.y, self.mass, current.eta, current.mean, current.alpha)
            gradient = scores @ self.columns
            step = _solve(information_of(self.columns, weights), gradient)
            promise = float(gradient @ step)
            unit = current.deviance + (self.mass.mean() if family.discrete else 0.0)
            following = self._descend(current, step, promise) if promise > 1e-14 * unit else None
            if following is None:
                drifting = family.link.unitless and bool(np.abs(self.columns @ step).max() > 1e-2)
                settled = family.least_squares or abs(promise) <= 1e-8 * unit
                return replace(current, converged=settled, drifting=drifting)
            current = following
        return current

    def _descend(self, current: Solution, step: Floats, promise: float) -> Solution | None:
        for share in 0.5 ** np.arange(_HALVINGS if promise > 1e-11 * current.deviance else 1):
            trial = self.at(current.coefficients + share * step, current.alpha)
            if trial.deviance < current.deviance - share * promise / 4:
                return trial
        return None


def maximise_folds(
    family: Family, basis: Basis, sample: Sample, training: Flags, start: Floats
) -> tuple[Floats, Flags]:
    """Refit on each row of `training` from the full fit's coefficients, with no safeguard.

    Returns the means of all rows under each refit, and which refits settled. The others need `maximise`.
    """
    columns, y, link = basis.columns, family.modelled(sample), family.link
    masses, inform = training * sample.mass, _informer(columns)
    coefficients = np.tile(start, (len(training), 1))
    eta = (columns @ start + sample.offset)[None]
    # The step's length times the longest row bounds the change in any linear predictor.
    reach = np.sqrt(basis.leverage.max() * len(columns))
    enough = (1e-3 if family.canonical else 1e-7) * (1.0 if link.unitless else np.abs(eta).mean()) / reach
    with np.errstate(all="ignore"):
        for _ in range(_QUICK_STEPS):
            weights, scores = _working(family, y, masses, eta, link.mean(eta), 0.0)
            information = inform(weights)
            regular = _well_posed(information)
            information[~regular] = np.eye(len(start))
            step = np.linalg.solve(information, (scores @ columns)[:, :, None])[:, :, 0]
            step[~regular] = 0
            coefficients += step
            eta = coefficients @ columns.T
            if sample.exposure is not None:
                eta += sample.offset
            small = family.least_squares | (np.linalg.norm(step, axis=1) <= enough)
            if small.all():
                break
        means = link.mean(eta)
        valid = family.canonical or family.allows(means).all(axis=1)
        return means, regular & small & valid


def _working(family: Family, y: Floats, mass: Floats, eta: Floats, mean: Floats, alpha: float) -> tuple[Floats, Floats]:
    """Each row's weight in the information, and its part in the gradient."""
    slope = family.link.slope(eta, mean)
    pull = mass if family.canonical else mass * (slope / family.variance(mean, alpha))
    return pull * slope, pull * (y - mean)


def working_regression(family: Family, sample: Sample, solution: Solution) -> tuple[Floats, Floats]:
    """The weights and residuals of the least-squares problem that the solution also solves."""
    y = family.modelled(sample)
    weights, _ = _working(family, y, sample.mass, solution.eta, solution.mean, solution.alpha)
    return weights, (y - solution.mean) / family.link.slope(solution.eta, solution.mean)


def information_of(columns: Floats, weights: Floats) -> Floats:
    """X'WX, a piece of the rows at a time."""
    information = np.zeros((columns.shape[1],) * 2)
    for start in range(0, len(columns), _ROWS_AT_ONCE):
        piece = columns[start : start + _ROWS_AT_ONCE]
        information += (piece.T * weights[start : start + _ROWS_AT_ONCE]) @ piece
    return information


def _informer(columns: Floats) -> Callable[[Floats], Floats]:
    """X'WX for each row of weights. A narrow design's column products are kept, to serve all folds at once."""
    rows, width = columns.shape
    if width > _NARROW or rows > _ROWS_AT_ONCE:
        return lambda weights: np.array([information_of(columns, row) for row in weights])
    products = np.concatenate([columns.T[first] * columns.T[first:] for first in range(width)])
    place = np.zeros((width, width), dtype=int)
    place[np.triu_indices(width)] = np.arange(len(products))
    return lambda weights: (weights @ products.T)[:, np.maximum(place, place.T)]


def _well_posed(informations: Floats) -> Flags:
    finite = np.isfinite(informations.sum(axis=(1, 2)))
    values = np.linalg.eigvalsh(np.where(finite[:, None, None], informations, 0))
    return np.asarray(values[:, 0] > 1e-7 * values[:, -1])


def _solve(information: Floats, gradient: Floats) -> Floats:
    if not (np.isfinite(information).all() and np.isfinite(gradient).all()):
        return np.full(len(gradient), np.nan)
    try:
        return np.linalg.solve(information, gradient)
    except np.linalg.LinAlgError:
        return np.linalg.lstsq(information, gradient)[0]
