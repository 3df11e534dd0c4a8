"""Out-of-fold predictions at many lambdas, with the folds stacked and the design built as seldom as possible."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from prefect_parsimony.core.arrays import Flags, Floats, Ints
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.pool import Pool
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.core.scores import Losses, OutOfFold
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.judgement import require_support
from prefect_parsimony.engines.penalised.descent import EXACT, Descent
from prefect_parsimony.engines.penalised.model import alpha_of, strength_of
from prefect_parsimony.engines.penalised.path import PATH_TOLERANCE
from prefect_parsimony.engines.penalised.stack import Stack
from prefect_parsimony.formulas.design import Design
from prefect_parsimony.formulas.irregular import relearns
from prefect_parsimony.formulas.terms import Block, columns_in
from prefect_parsimony.losses.base import Loss
from prefect_parsimony.resampling.folds import Folds

_CELLS_AT_ONCE = 2**21


class Tested(NamedTuple):
    repeat: int
    fold: int
    rows: Ints
    predicted: Floats
    """Per lambda and test row. It stops short at a lambda whose fit failed."""
    separated: bool


class _Designs:
    """Each fold's design, transposed. Only the terms that learn from the training rows are built again."""

    def __init__(self, blocks: tuple[Block, ...], sample: Sample, folds: Folds) -> None:
        design, matrix = Design.learn(blocks, False, sample, sort=True)
        learns = [relearns(block, sample, folds) for block in blocks]
        self.width = matrix.shape[1]
        self._shared = matrix.T[~np.repeat(np.array(learns, dtype=bool), list(map(len, design.spans())))]
        self._learning = tuple(block for block, flag in zip(blocks, learns, strict=True) if flag)
        self._sample = sample.only(columns_in(self._learning))

    def split(self, training: Flags, testing: Flags) -> tuple[Floats, Floats]:
        train, test = self._shared.compress(training, axis=1), self._shared.compress(testing, axis=1)
        if not self._learning:
            return train, test
        design, matrix = Design.learn(self._learning, False, self._sample.take(training), sort=True)
        return np.vstack([train, matrix.T]), np.vstack([test, design.matrix(self._sample.take(testing)).T])


def out_of_fold(model: Model, sample: Sample, folds: Folds) -> OutOfFold:
    predicted, separated = np.full(folds.assignment.shape, np.nan), False
    for tested in _tested_folds(model, [strength_of(model)], sample, folds, EXACT):
        if not len(tested.predicted):
            raise Failure("cv-failed.penalised")
        predicted[tested.repeat, tested.rows] = tested.predicted[0]
        separated |= tested.separated
    return OutOfFold(predicted, separated)


def fold_losses(pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
    losses, bare = Losses.empty(len(pool), folds.sizes.shape), sample.only(())
    losses.stamps[sample.stamp()] = 0
    strengths = np.array([strength_of(pool.model(member)) for member in range(len(pool))])
    order, tolerance = np.argsort(-strengths, kind="stable"), PATH_TOLERANCE if pool.search else EXACT
    try:
        for tested in _tested_folds(pool.whole, strengths[order].tolist(), sample, folds, tolerance):
            reached, failed = np.split(order, [len(tested.predicted)])
            losses.folds[reached, tested.repeat, tested.fold] = _means(loss, bare.take(tested.rows), tested.predicted)
            losses.separated[reached] |= tested.separated
            losses.failures.mark(failed, Failure("cv-failed.penalised"))
    except Failure as failure:
        losses.failures.mark(order, failure)
    return losses


def _means(loss: Loss, test: Sample, predicted: Floats) -> Floats:
    """The fold's loss at each lambda."""
    if not loss.by_row:
        return np.array([loss.mean(test, each) for each in predicted])
    with np.errstate(all="ignore"):
        return np.asarray(loss.rows(test, predicted) @ test.prior_weights / test.prior_weights.sum())


def _tested_folds(
    model: Model, strengths: Sequence[float], sample: Sample, folds: Folds, tolerance: float
) -> Iterator[Tested]:
    """`strengths` run from the largest. Raises `Failure` if no fit can start."""
    family, bare = family_of(model), sample.only(())
    require_support(family, sample)
    designs, every = _Designs(model.blocks, sample, folds), list(folds)
    at_once = max(_CELLS_AT_ONCE // (len(sample) * (designs.width + 8)), 1)
    for first in range(0, len(every), at_once):
        some = every[first : first + at_once]
        flags = [(folds.training(*each), folds.testing(*each)) for each in some]
        trains, tests = zip(*(designs.split(*pair) for pair in flags), strict=True)
        samples = [bare.take(training) for training, _ in flags]
        stack = Stack.of(family, trains, samples)
        intercepts, coefficients = _follow(Descent.of(stack, alpha_of(model), tolerance), strengths)
        for fit, ((repeat, fold), (_, testing), test) in enumerate(zip(some, flags, tests, strict=True)):
            own, train = slice(len(test)), samples[fit]
            log_variance: Floats | float = 0.0
            if family.is_logged:
                fitted = intercepts[fit] + coefficients[fit] @ stack.columns[fit, :, : len(train)] + train.offset
                log_variance = family.log_variance(train, fitted)
            with np.errstate(all="ignore"):
                standardised = (test - stack.centre[fit, own, None]) / stack.spread[fit, own, None]
                eta = intercepts[fit] + coefficients[fit, :, own] @ standardised + bare.offset[testing]
                predicted = family.response_mean(family.link.mean(eta), log_variance)
            yield Tested(repeat, fold, np.flatnonzero(testing), predicted, bool(stack.separated[fit]))


def _follow(descent: Descent, strengths: Sequence[float]) -> tuple[Floats, Floats]:
    """The intercepts and the coefficients, per fit and lambda, as far as every fit converges."""
    count, width = descent.coefficients.shape
    intercepts, coefficients = np.empty((count, len(strengths), 1)), np.empty((count, len(strengths), width))
    for step, strength in enumerate(strengths):
        try:
            descent.move_to(strength)
        except Failure:
            return intercepts[:, :step], coefficients[:, :step]
        intercepts[:, step, 0], coefficients[:, step] = descent.intercept, descent.coefficients
    return intercepts, coefficients
