"""Newton's method for many candidates and folds at once. It halves no step, so what does not settle needs a plain fit.

Arrays are shaped (subset, fold, ...). A step's length is the root mean square of what it does to the linear predictor.
The error that it leaves is that length times the relative error of the information, and the information of a row
changes no faster than its linear predictor does (Bach, Self-concordant analysis for logistic regression, 2010).
That bound is loose on long tables, so a multiple of the rate at which the steps are seen to shrink may stand for it.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.dispersion import Counts, row_derivatives
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.fast.stacks import SubsetStack
from prefect_parsimony.engines.glm.irls import LONG

_STEPS = 30
# The estimated error at which a fit has settled. The fewer the rows, the more an error moves a fold's loss, so shorter
# tables allow less, by the root of their length. Losses then keep about eight digits, as those of plain fits do.
_ERROR, _AT_ROWS = 1e-6, 100_000
# The folds of a long table may stop sooner. The bound is loosest there, and their losses still keep six digits.
_SLACK_ROWS, _MOST_SLACK = 5_000, 1_000
_CAUTION = 10
_STALE = 0.05  # the information is used again until some linear predictor may have moved this far
_SLOW = 0.25  # that of a wide design, which is costly, until a step is more than this share of the one before
_LONGEST_STEP = 1.5
_WORST_CONDITION = 1e7
_CELLS_AT_ONCE = 2**17
_NARROW = 24


@dataclass(frozen=True, eq=False)
class Optima:
    coefficients: Floats
    alphas: Floats
    settled: Flags

    @classmethod
    def none(cls, subsets: int, folds: int, width: int) -> "Optima":
        return cls(
            np.zeros((subsets, folds, width)), np.zeros((subsets, folds)), np.zeros((subsets, folds), dtype=bool)
        )


class _Sums(NamedTuple):
    """Over the training rows."""

    gradient: Floats
    information: Floats
    alpha_slopes: Floats
    """The rows' parts in the first two derivatives in alpha, and the gradient's derivative in ln alpha."""
    allowed: Flags


def maximise_together(
    family: Family, stack: SubsetStack, sample: Sample, training: Flags, start: Floats, alphas: Floats
) -> Optima:
    """Fit each subset to each row of `training`, from the subset's own `start` and alpha."""
    found = Optima.none(len(start), len(training), start.shape[1])
    with np.errstate(all="ignore"):
        iterates = _Iterates(family, stack, sample, training, start, alphas)
        for _ in range(_STEPS):
            settled, active = iterates.step(), iterates.active
            found.coefficients[active], found.alphas[active] = iterates.coefficients, iterates.alphas
            found.settled[active] = settled
            if not (going := ~(settled | iterates.lost).all(axis=1)).any():
                break
            if not going.all():
                iterates.keep(going)
    return found


class _Iterates:
    """The subsets that have a fold still to settle. All folds of one share a start, and so the first evaluation."""

    def __init__(
        self, family: Family, stack: SubsetStack, sample: Sample, training: Flags, start: Floats, alphas: Floats
    ) -> None:
        self.family, self.sample, self.training, self.y = family, sample, training, family.modelled(sample)
        self.counts = Counts(sample) if family.has_alpha else None
        self.totals = self.counts.totals(training) if self.counts else np.zeros(0)
        self.active, self.columns, self.reach = np.arange(len(start)), stack.columns, stack.reach[:, None]
        self.padding = np.arange(start.shape[1]) >= stack.ranks[:, None, None]
        self.coefficients, self.alphas = start[:, None], alphas[:, None]
        self.unit = np.ones_like(self.reach) if family.link.unitless else np.linalg.norm(self.coefficients, axis=2)
        self.lost = np.tile(stack.ranks[:, None] == 0, len(training))
        self.drift, self.length = np.zeros(self.lost.shape), np.full(self.lost.shape, np.nan)
        self.tolerance = _ERROR * min(np.sqrt(len(sample) / _AT_ROWS), 1)
        if len(training) > 1 and len(sample) > LONG:
            self.tolerance *= min((len(sample) / _SLACK_ROWS) ** 2, _MOST_SLACK)
        self.is_wide, self.is_stale = start.shape[1] > _NARROW, True
        self.inverse: Floats = np.zeros(self.lost.shape)
        self.most_information = np.zeros(self.lost.shape)

    def keep(self, subsets: Flags) -> None:
        for name in ("active", "columns", "reach", "padding", "coefficients", "alphas", "unit", "lost", "drift"):
            setattr(self, name, getattr(self, name)[subsets])
        self.inverse, self.most_information = self.inverse[subsets], self.most_information[subsets]
        self.length = self.length[subsets]

    def step(self) -> Flags:
        """Take one, and say which fits have settled."""
        family, sums = self.family, self._sums(self.is_stale)
        if self.is_stale:
            self._invert(sums.information)
        step: Floats = (self.inverse @ sums.gradient[..., None])[..., 0]
        shift: Floats = np.zeros(1)
        at_a_maximum: Flags = np.ones(1, dtype=bool)
        if self.counts:
            step, shift, at_a_maximum = self._with_alpha(self.counts, sums, step)
        length = np.sqrt(np.einsum("sfp,sfp->sf", step, step) / self.unit**2 + shift**2 / 4)
        self.lost |= ~(np.isfinite(length) & sums.allowed)
        share = np.minimum((np.inf if family.least_squares else _LONGEST_STEP) / length, 1)
        self.coefficients = self.coefficients + np.where(self.lost[..., None], 0, step * share[..., None])
        self.alphas = self.alphas * np.exp(np.where(self.lost, 0, shift * share))
        self.drift += self.reach * length
        bound = np.minimum(self.drift, 1) if family.has_newton_terms else self.reach
        error = length * np.fmin(bound, _CAUTION * length / self.length)
        settled = (family.least_squares | (error <= self.tolerance)) & at_a_maximum & ~self.lost
        stale = (self.drift > _STALE) & ((length > _SLOW * np.fmin(self.length, 1)) | (not self.is_wide))
        self.is_stale, self.length = bool((stale & ~(settled | self.lost)).any()), length
        return np.asarray(settled)

    def _sums(self, with_information: bool) -> _Sums:
        family, sample, shape = self.family, self.sample, self.lost.shape
        width, alphas = self.columns.shape[1], self.alphas[..., None]
        gradient, information = np.zeros((*shape, width)), np.zeros((*shape, width, width) if with_information else 0)
        alpha_slopes, allowed = np.zeros((*shape, width + 2) if self.counts else 0), np.ones(shape, dtype=bool)
        at_once = max(_CELLS_AT_ONCE // (shape[0] * max(shape[1], min(width, _NARROW) // 2)), 256, 16 * width)
        for start in range(0, len(sample), at_once):
            rows = slice(start, start + at_once)
            y, columns = self.y[rows], self.columns[..., rows]
            eta = self.coefficients @ columns
            if sample.exposure is not None:
                eta += sample.offset[rows]
            mean = family.link.mean(eta)
            if family.can_leave_its_range:
                allowed &= family.allows(mean).all(axis=2)
            if self.coefficients.shape[1] < shape[1]:  # the folds differ only in which rows they sum
                weights, scores = family.newton_terms(y, sample.prior_weights[rows], eta, mean, alphas)
                counted = self.training[:, rows].astype(float)
                gradient += counted @ (columns * scores).mT
                if width > _NARROW // 2:
                    information += _without_the_other_rows(columns, weights, self.training[:, rows])
                else:
                    information += _informations(columns * np.sqrt(weights), counted)
                if self.counts:
                    prior_weights, scores = counted * sample.prior_weights[rows], counted * scores
            else:
                prior_weights = self.training[:, rows] * sample.prior_weights[rows]
                weights, scores = family.newton_terms(y, prior_weights, eta, mean, alphas)
                gradient += scores @ columns.mT
                if with_information:
                    information += _informations(columns, weights)
            if self.counts:
                first, second, pull = row_derivatives(y, mean, alphas)
                alpha_slopes[..., 0] += np.vecdot(first, prior_weights)
                alpha_slopes[..., 1] += np.vecdot(second, prior_weights)
                alpha_slopes[..., 2:] += (scores * pull) @ columns.mT
        return _Sums(gradient, information, alpha_slopes, allowed)

    def _invert(self, information: Floats) -> None:
        """A fit is lost once some direction has next to no information, as when a fold is aliased or separated."""
        diagonal = np.einsum("sfpp->sfp", information)
        self.most_information = np.fmax(self.most_information, diagonal.max(axis=2))
        diagonal += self.most_information[..., None] * (self.padding + 1e-15)
        self.lost |= ~(np.isfinite(diagonal) & (diagonal > 0)).all(axis=2)
        information[self.lost] = np.eye(information.shape[-1])
        try:
            self.inverse = np.linalg.inv(information)
        except np.linalg.LinAlgError:
            self.inverse = np.full_like(information, np.nan)
        largest = np.abs(self.inverse.diagonal(axis1=2, axis2=3)).max(axis=2)
        self.lost |= ~(largest * self.most_information < _WORST_CONDITION)
        self.drift[:] = 0

    def _with_alpha(self, counts: Counts, sums: _Sums, step: Floats) -> tuple[Floats, Floats, Flags]:
        """The joint step in the coefficients and in ln alpha, by the Schur complement. An alpha of zero stays there."""
        first, second, pull = sums.alpha_slopes[..., 0], sums.alpha_slopes[..., 1], sums.alpha_slopes[..., 2:]
        slope, information = counts.in_log_alpha(self.totals, self.alphas, first, second)
        follows = (self.inverse @ pull[..., None])[..., 0]
        slope, information = slope + np.vecdot(pull, step), information - np.vecdot(pull, follows)
        is_poisson, is_concave = self.alphas == 0, information > 0
        shift = np.where(is_poisson, 0, np.where(is_concave, np.clip(slope / information, -1, 1), np.sign(slope)))
        self.lost |= ~is_poisson & (self.alphas < counts.faint_alpha)
        if is_poisson.any():
            mean = self.family.link.mean(self.coefficients @ self.columns + self.sample.offset)
            self.lost |= is_poisson & (self.drift < _STALE) & counts.overdispersed(self.training, mean)
        return step + follows * shift[..., None], shift, is_concave | is_poisson


def _informations(columns: Floats, weights: Floats) -> Floats:
    """X'WX for each fold's weights. The products of a narrow design's columns serve all folds at once."""
    count, width, rows = columns.shape
    folds = weights.shape[-2]
    if width > _NARROW or (
        folds == 1 and width > _NARROW // 2
    ):  # a matrix times its own transpose takes half the operations
        rooted = (columns * np.sqrt(weights[..., fold, None, :]) for fold in range(folds))
        return np.stack([each @ each.mT for each in rooted], axis=1)
    if width > 2 * folds:
        return np.stack([(columns * weights[..., fold, None, :]) @ columns.mT for fold in range(folds)], axis=1)
    products, places = np.empty((count, width * (width + 1) // 2, rows)), _places(width)
    for first, place in enumerate(places.diagonal().tolist()):
        np.multiply(columns[:, first, None], columns[:, first:], out=products[:, place : place + width - first])
    return np.asarray((weights @ products.mT)[..., places])


def _without_the_other_rows(columns: Floats, weights: Floats, training: Flags) -> Floats:
    """Where folds share their weights, each one's information is that of all rows less that of the few it lacks."""
    others = (np.flatnonzero(~rows) for rows in training)
    lacking = [_informations(columns.take(rows, axis=2), weights.take(rows, axis=2)) for rows in others]
    return _informations(columns, weights) - np.concatenate(lacking, axis=1)


@cache
def _places(width: int) -> Ints:
    """Of each cell of a symmetric matrix, among those of its upper half."""
    places = np.zeros((width, width), dtype=int)
    places[np.triu_indices(width)] = np.arange(width * (width + 1) // 2)
    return np.maximum(places, places.T)
