"""Maximum likelihood by Fisher scoring on an orthogonal basis, with step halving.

Each step solves X'WX step = X'u, where W = w (dmean/deta)^2 / V(mean) and u = w (y - mean) (dmean/deta) / V(mean)
(McCullagh and Nelder, section 2.5). It stops on the Newton decrement, u'X step, which is the gain in deviance that the
quadratic model expects (Boyd and Vandenberghe, Convex Optimization, section 9.5).
"""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.levelled import LevelColumns
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.glm.dispersion import Counts
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.halving import HALVINGS, halve
from prefect_parsimony.schema.formats import before_format

_CAREFUL_STEPS = 200
_FISHER_STEPS = 8
_DISPERSION_ROUNDS = 50
_ROWS_AT_ONCE = 2**14
LONG, THINNING = 2**15, 17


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
    separated: bool = False
    """The likelihood has no maximum, and this is that of Firth's penalised one."""


def maximise(family: Family, basis: Basis, sample: Sample) -> Solution:
    with np.errstate(all="ignore"):
        problem = Problem(family, basis.columns, sample)
        if family.least_squares and sample.weights is None:
            return problem.projected()
        solution = problem.from_a_few_rows() or problem.best()
        if not family.has_alpha:
            return solution
        counts = Counts(sample)
        for _ in range(_DISPERSION_ROUNDS):
            if not solution.converged:
                return solution
            alpha = counts.best_alpha(solution.mean)
            if abs(alpha - solution.alpha) <= 1e-5 * alpha:
                return solution
            drifted = solution.drifting and not before_format(3)
            solution = problem.maximise_from(problem.at(solution.coefficients, alpha))
            # Each round drifts further, until rounding hides the next step.
            solution = replace(solution, drifting=solution.drifting or drifted)
        return replace(solution, converged=False)


class Problem:
    def __init__(self, family: Family, columns: Floats, sample: Sample) -> None:
        self.family, self.columns, self.sample = family, columns, sample
        self.y, self.prior_weights, self.offset = family.modelled(sample), sample.prior_weights, sample.offset
        # With a 0/1 response the deviance needs one logarithm a row and not two, which is most of a step's work.
        self.misses = 1 - self.y if isinstance(sample.target, Event) and family.largest_mean == 1 else None

    def at(self, coefficients: Floats, alpha: float) -> Solution:
        eta = self.columns @ coefficients + self.offset
        mean = self.family.link.mean(eta)
        if self.misses is None:
            deviance = float(self.prior_weights @ self.family.deviances(self.y, mean, alpha))
        else:
            deviance = -2 * float(self.prior_weights @ np.log(np.abs(self.misses - mean)))
        deviance -= 2 * float(self.family.rounded_off(self.y, self.prior_weights, eta, mean))
        valid = np.isfinite(deviance) and self.family.allows(mean).all()
        return Solution(coefficients, eta, mean, deviance if valid else np.inf, alpha)

    def projected(self) -> Solution:
        """Least squares on orthogonal columns. The second round makes up for their rounding."""
        found = self.at(np.zeros(self.columns.shape[1]), 0.0)
        for _ in range(2):
            found = self.at(found.coefficients + (self.y - found.mean) @ self.columns / len(self.y), 0.0)
        return replace(found, converged=bool(np.isfinite(found.deviance)))

    def best(self) -> Solution:
        """A likelihood that is not concave may have several maxima, so there the fit begins from every start."""
        starts = sorted(self.starts(), key=lambda start: start.deviance)
        optima = [self.maximise_from(start) for start in (starts[:1] if self.family.concave else starts)]
        return min(optima, key=lambda optimum: (not optimum.converged, optimum.deviance))

    def from_a_few_rows(self) -> Solution | None:
        """On a long table a fit to a few of the rows comes near, and saves most of the steps."""
        if len(self.y) <= LONG or not self.family.concave or isinstance(self.columns, LevelColumns):
            return None
        few = slice(None, None, THINNING)
        near = Problem(self.family, np.asfortranarray(self.columns[few]), self.sample.only(()).take(few)).best()
        found = self.maximise_from(self.at(near.coefficients, 0.0)) if near.converged and not near.drifting else None
        return found if found and found.converged else None

    def starts(self) -> list[Solution]:
        """A constant mean, and R's start: a weighted regression of the linked response."""
        family, y, link = self.family, self.y, self.family.link
        level = np.average(y, weights=self.prior_weights)
        guess = (y + level) / 2 if family.discrete else y
        eta = link.of(guess)
        weights = self.prior_weights * link.slope(eta, guess) ** 2 / family.variance(guess)
        regression = _step(self.columns, weights, (weights * (eta - self.offset)) @ self.columns)
        if family.least_squares:
            return [self.at(regression, 0.0)]
        flat = flat_predictor(family, self.sample)
        return [self.at(each, 0.0) for each in (flat * means_of(self.columns), regression)]

    def maximise_from(self, current: Solution) -> Solution:
        family = self.family
        for count in range(_CAREFUL_STEPS if np.isfinite(current.deviance) else 0):
            weights, scores = family.fisher_terms(self.y, self.prior_weights, current.eta, current.mean, current.alpha)
            gradient = scores @ self.columns
            newton = self._newton_step(current, gradient) if count >= _FISHER_STEPS else None
            step = _step(self.columns, weights, gradient) if newton is None else newton
            decrement = float(gradient @ step)
            unit = current.deviance + (self.prior_weights.mean() if family.discrete else 0.0)
            following = self._descend(current, step, decrement) if decrement > 1e-14 * unit else None
            if following is None:
                drifting = family.link.unitless and bool(np.abs(self.columns @ step).max() > 1e-2)
                settled = family.least_squares or abs(decrement) <= 1e-8 * unit
                return replace(current, converged=settled, drifting=drifting)
            current = following
        return current

    @np.errstate(all="ignore")
    def next_moves(self, current: Solution) -> Floats:
        """What one more step would add to each row's linear predictor."""
        weights, scores = self.family.fisher_terms(self.y, self.prior_weights, current.eta, current.mean, current.alpha)
        return self.columns @ _step(self.columns, weights, scores @ self.columns)

    def _newton_step(self, current: Solution, gradient: Floats) -> Floats | None:
        """By the observed information, if it differs from the expected one and is positive definite.

        Fisher scoring converges only linearly under a link that is not canonical, and very slowly on skewed data.
        """
        family = self.family
        if family.canonical or family.largest_mean == 1:
            return None
        width = 1e-5 * (1.0 if family.link.unitless else np.abs(current.eta))
        below, above = (
            family.fisher_terms(self.y, self.prior_weights, eta, family.link.mean(eta), current.alpha)[1]
            for eta in (current.eta - width, current.eta + width)
        )
        weights = (below - above) / (2 * width)
        if isinstance(self.columns, LevelColumns):
            step, is_definite = self.columns.step(weights, gradient)
            return step if is_definite else None
        hessian = information_of(self.columns, weights)
        return _solve(hessian, gradient) if np.isfinite(hessian).all() and np.linalg.eigvalsh(hessian)[0] > 0 else None

    def _descend(self, current: Solution, step: Floats, decrement: float) -> Solution | None:
        return halve(
            lambda share: self.at(current.coefficients + share * step, current.alpha),
            lambda trial, share: trial.deviance < current.deviance - share * decrement / 4,
            HALVINGS if decrement > 1e-11 * current.deviance else 1,
        )


def flat_predictor(family: Family, sample: Sample) -> float:
    """Beside the offset, the constant that gives about the mean response."""
    level = np.average(family.modelled(sample), weights=sample.prior_weights)
    if family.discrete:
        level = np.clip(level, 1e-9, family.largest_mean - 1e-9)
    exposure = np.mean(np.exp(sample.offset)) if sample.offset.any() else 1.0
    return float(family.link.of(np.array([level]))[0] - np.log(exposure))


def working_regression(family: Family, sample: Sample, solution: Solution) -> tuple[Floats, Floats]:
    """The weights and residuals of the least-squares problem that the solution also solves."""
    y = family.modelled(sample)
    weights, _ = family.fisher_terms(y, sample.prior_weights, solution.eta, solution.mean, solution.alpha)
    return weights, (y - solution.mean) / family.link.slope(solution.eta, solution.mean)


def means_of(columns: Floats) -> Floats:
    return np.ones(len(columns)) @ columns / len(columns)


def information_of(columns: Floats, weights: Floats) -> Floats:
    """X'WX, a piece of the rows at a time."""
    if isinstance(columns, LevelColumns):
        return columns.information(weights)
    information = np.zeros((columns.shape[1],) * 2)
    for start in range(0, len(columns), _ROWS_AT_ONCE):
        piece = columns[start : start + _ROWS_AT_ONCE]
        information += (piece.T * weights[start : start + _ROWS_AT_ONCE]) @ piece
    return information


def leverage_of(columns: Floats, weights: Floats) -> Floats:
    """The diagonal of W^(1/2) X (X'WX)^-1 X' W^(1/2)."""
    if isinstance(columns, LevelColumns):
        return columns.leverage(weights)
    inverse = np.linalg.pinv(information_of(columns, weights), hermitian=True)
    pieces = np.array_split(columns, len(columns) // _ROWS_AT_ONCE + 1)
    return np.concatenate([((piece @ inverse) * piece).sum(axis=1) for piece in pieces]) * weights


def _step(columns: Floats, weights: Floats, gradient: Floats) -> Floats:
    if isinstance(columns, LevelColumns):
        return columns.step(weights, gradient)[0]
    return _solve(information_of(columns, weights), gradient)


def _solve(information: Floats, gradient: Floats) -> Floats:
    if not (np.isfinite(information).all() and np.isfinite(gradient).all()):
        return np.full(len(gradient), np.nan)
    try:
        return np.linalg.solve(information, gradient)
    except np.linalg.LinAlgError:
        return np.linalg.lstsq(information, gradient)[0]
