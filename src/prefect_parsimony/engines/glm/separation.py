"""Separated rows in a GLM: how they are recognised, and their fit with Firth's penalty.

With h a row's leverage and W its weight in the information, the penalty adds h (d ln W / d eta) / 2 to its score.
Under the logit and the log that is as if the row had h / 2 more events and, for a binomial, h / 2 more misses.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.levelled import LevelColumns
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Successes
from prefect_parsimony.engines import firth
from prefect_parsimony.engines.glm.dispersion import Counts
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.families.base import fractional
from prefect_parsimony.engines.glm.irls import Problem, Solution, leverage_of, maximise
from prefect_parsimony.schema.failure import Failure

_DISPERSION_ROUNDS = 30
_WIDTH = 1e-4


def separated(family: Family, columns: Floats, sample: Sample, near: Solution | None = None) -> bool:
    """Whether some direction raises the likelihood for ever, so that it has no maximum.

    The next step from a fit that has levelled off, `near`, nearly always shows one. Otherwise the linear programme of
    Konis (2007) looks for b with x'b >= 0 for events and <= 0 for the rest, not all zero.
    """
    y = sample.observed
    falls = y == 0
    rises = (y == 1) & (family.largest_mean == 1 and family.link_name != "log")
    free, signs = falls | rises, np.where(rises, 1.0, -1.0)
    if not (family.discrete and family.link.unitless and free.any()):
        return False
    if near is not None:
        moves = Problem(family, columns, sample).next_moves(near) * signs
        if moves.max() > 1e-2 and np.where(free, moves, -np.abs(moves)).min() > -1e-8 * moves.max():
            return True
    if isinstance(columns, LevelColumns):
        if not (columns.totals(~falls).all() and columns.totals(~rises).all()):  # a level with one outcome
            return True
        columns = columns.as_sparse()
    signed, pinned = columns[free] * signs[free, None], columns[~free]
    best = scipy.optimize.linprog(
        -signed.sum(axis=0),
        A_ub=-signed,
        b_ub=np.zeros(free.sum()),
        A_eq=None if free.all() else pinned,
        b_eq=None if free.all() else np.zeros((~free).sum()),
        bounds=(-1, 1),
    )
    return bool(best.status == 0 and (signed @ best.x).max() > 1e-4)


def has_no_maximum(family: Family, columns: Floats, sample: Sample, solution: Solution) -> bool:
    """Only a fit that found none needs the test."""
    return (solution.drifting or not solution.converged) and separated(family, columns, sample, solution)


def estimate(family: Family, basis: Basis, sample: Sample) -> Solution:
    """By maximum likelihood or, if the rows are separated, with the penalty. Raises `Failure`."""
    solution = maximise(family, basis, sample)
    if firth.is_used() and has_no_maximum(family, basis.columns, sample, solution):
        return penalised(family, basis.columns, sample)
    return solution


def penalised(family: Family, columns: Floats, sample: Sample) -> Solution:
    """Raises `Failure`."""
    stacked = columns if isinstance(columns, LevelColumns) else columns.T[None]
    found = Penalised(family, stacked, sample, np.ones((1, len(sample)), dtype=bool)).maxima()
    if not found.settled.all():
        raise Failure("not-converged")
    with np.errstate(all="ignore"):
        solution = Problem(family, columns, sample).at(found.coefficients[0, 0], float(found.alphas[0, 0]))
    return replace(solution, converged=True, separated=True)


def with_pseudo_responses(family: Family, columns: Floats, sample: Sample, solution: Solution) -> Sample:
    """The rows with the events and misses that the penalty adds at its `solution`.

    No longer separated, they carry the penalty into a model that has more than these columns.
    """
    weights = family.fisher_terms(sample.observed, sample.prior_weights, solution.eta, solution.mean, solution.alpha)[0]
    added = leverage_of(columns, weights) * _unit(family, sample) / (1 if sample.weights is None else sample.weights)
    if family.largest_mean > 1:
        return replace(sample, y=sample.y + added / 2)
    trials = added + (1 if sample.trials is None else sample.trials)
    return replace(sample, y=sample.y + added / 2, trials=trials, target=Successes())


def _unit(family: Family, sample: Sample, rows: Flags | slice = slice(None)) -> float:
    """Of the prior weights. Amounts are not counted in ones, so there a small amount stands for one event."""
    if family.largest_mean > 1 and fractional(y := sample.y[rows]).any():
        return firth.unit_of((y * sample.prior_weights[rows])[y > 0])
    return 1.0 if sample.weights is None else firth.unit_of(sample.weights[rows])


class PenalisedMaxima(NamedTuple):
    """Per design and fold."""

    coefficients: Floats
    alphas: Floats
    settled: Flags


class Penalised:
    """Of each design on each fold's `training` rows. `columns` is those of a `Stack`, or one design with levels."""

    def __init__(self, family: Family, columns: Floats, sample: Sample, training: Flags) -> None:
        self.family, self.columns, self.sample = family, columns, sample
        self.weights = np.array([rows * sample.prior_weights / _unit(family, sample, rows) for rows in training])
        self.shape = 1 if isinstance(columns, LevelColumns) else len(columns), len(training)
        self.alphas = np.zeros(np.prod(self.shape))

    def maxima(self) -> PenalisedMaxima:
        """A negative binomial's alpha is that of maximum likelihood given the means, by turns."""
        found, cells = self._start(), len(self.sample) * (1 if self._has_levels else self.columns.shape[1])
        settled, moving = np.zeros(len(found), dtype=bool), np.arange(len(found))
        for _ in range(_DISPERSION_ROUNDS):
            found[moving], settled[moving] = self._maximise(found[moving], moving, cells)
            moving = moving[settled[moving] & self.family.has_alpha]
            alphas = np.array([self._best_alpha(found[fit], fit) for fit in moving.tolist()])
            is_new = np.abs(alphas - self.alphas[moving]) > 1e-5 * alphas
            if not len(moving := moving[is_new]):
                break
            self.alphas[moving] = alphas[is_new]
        settled[moving] = False
        shape = self.shape
        return PenalisedMaxima(found.reshape(*shape, -1), self.alphas.reshape(shape), settled.reshape(shape))

    @property
    def _has_levels(self) -> bool:
        return isinstance(self.columns, LevelColumns)

    def _maximise(self, start: Floats, fits: Ints, cells: int) -> tuple[Floats, Flags]:
        return firth.maximise(lambda coefficients, some: self._slope(coefficients, fits[some]), start, cells)

    def _start(self) -> Floats:
        """A constant, with half an event more than the fold has."""
        sample, ones = self.sample, np.ones(len(self.sample))
        levels = (self.weights @ sample.observed + 0.5) / (self.weights.sum(axis=1) + 1)
        flat = self.family.link.of(levels) - np.log(np.exp(sample.offset).mean())
        totals = (ones @ self.columns)[None] if self._has_levels else self.columns @ ones
        return np.asarray(totals[:, None] * flat[:, None] / len(sample)).reshape(len(self.alphas), -1)

    def _linear(self, coefficients: Floats, fits: Ints) -> tuple[Floats, Floats]:
        """The fits' columns, and their linear predictors."""
        if self._has_levels:
            return self.columns, (self.columns @ coefficients[0] + self.sample.offset)[None]
        columns = self.columns if len(self.columns) == 1 else self.columns[fits // self.shape[1]]
        return columns, (coefficients[:, None] @ columns)[:, 0] + self.sample.offset

    def _best_alpha(self, coefficients: Floats, fit: int) -> float:
        rows, eta = self.weights[fit % self.shape[1]] > 0, self._linear(coefficients[None], np.array([fit]))[1]
        return Counts(self.sample.only(()).take(rows)).best_alpha(self.family.link.mean(eta[0, rows]))

    def _slope(self, coefficients: Floats, fits: Ints) -> firth.Slope:
        family, y, alphas = self.family, self.sample.observed, self.alphas[fits]
        (columns, eta), prior_weights = self._linear(coefficients, fits), self.weights[fits % self.shape[1]]
        mean = family.link.mean(eta)
        weights, scores = family.fisher_terms(y, prior_weights, eta, mean, alphas[:, None])
        if alphas.any():
            deviances = np.array([family.deviances(y, *each) for each in zip(mean, alphas, strict=True)])
        else:
            deviances = family.deviances(y, mean)
        logliks = np.where(family.allows(mean).all(axis=1), -np.vecdot(prior_weights, deviances) / 2, -np.inf)
        rise = self._rise(eta, mean, alphas[:, None])
        if isinstance(columns, LevelColumns):
            if not np.isfinite(logliks).all():
                return firth.Slope(logliks, np.zeros_like(coefficients), lambda each: each)
            gradient = (scores[0] + columns.leverage(weights[0]) * rise[0] / 2) @ columns
            height = logliks + columns.log_determinant(weights[0]) / 2
            return firth.Slope(height, gradient[None], lambda each: columns.step(weights[0], each[0])[0][None])
        padding = np.eye(columns.shape[1]) * ~columns.any(axis=2, keepdims=True)
        penalties, inverses = firth.inverted((columns * weights[:, None]) @ columns.mT + padding)
        scores += weights * ((inverses @ columns) * columns).sum(axis=1) * rise / 2
        gradient = (columns @ scores[..., None])[..., 0]
        return firth.Slope(logliks + penalties, gradient, lambda each: np.vecdot(inverses, each[:, None]))

    def _rise(self, eta: Floats, mean: Floats, alphas: Floats) -> Floats:
        """d ln W / d eta."""
        family, y = self.family, self.sample.observed
        if family.canonical:
            return 1 - 2 * mean / family.largest_mean
        below, above = (
            family.fisher_terms(y, np.ones(1), near, family.link.mean(near), alphas)[0]
            for near in (eta - _WIDTH, eta + _WIDTH)
        )
        return np.nan_to_num(np.log(above / below) / (2 * _WIDTH), posinf=0, neginf=0)
