"""Out-of-fold predictions at many lambdas, with the folds stacked and the design built as seldom as possible."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.formulas.terms import columns_in
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.judgement import require_support
from prefect_parsimony.engines.irregular import relearns
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.penalised.curvature import is_tall
from prefect_parsimony.engines.penalised.descent import EXACT, Descent, LeastSquaresDescent
from prefect_parsimony.engines.penalised.model import alpha_of, column_bounds, strength_of, unpenalised_columns
from prefect_parsimony.engines.penalised.moments import Totals
from prefect_parsimony.engines.penalised.path import PATH_TOLERANCE
from prefect_parsimony.engines.penalised.stack import FoldStack
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Losses, OutOfFold
from prefect_parsimony.schema.failure import Failure

_CELLS_AT_ONCE = 2**21


class PathPredictions(NamedTuple):
    repeat: int
    fold: int
    rows: Ints
    predicted: Floats
    """Per lambda and test row. It stops short at a lambda whose fit failed."""
    separated: bool


class _Designs:
    """Each fold's design, transposed. Only the terms that learn from the training rows are built again."""

    def __init__(self, model: Model, sample: Sample, folds: Folds) -> None:
        self._model, blocks = model, model.blocks
        design, matrix = Design.learn(blocks, False, sample, sort=True)
        learns = [relearns(block, sample, folds) for block in blocks]
        self.width, self.shared = matrix.shape[1], matrix.T
        self.unpenalised, self.bounds = unpenalised_columns(model, design), column_bounds(model, design)
        self.learning = tuple(block for block, flag in zip(blocks, learns, strict=True) if flag)
        if self.learning:
            is_shared = ~np.repeat(learns, list(map(len, design.spans())))
            self.shared, self.unpenalised = self.shared[is_shared], self.unpenalised[is_shared]
            self.bounds = self.bounds[is_shared]
        self._sample = sample.only(columns_in(self.learning))

    def split(self, training: Flags, testing: Flags) -> tuple[Floats, Floats, Flags, Floats]:
        """The training and the test design, which of their columns carry no penalty, and their bounds."""
        train, test = self.shared.compress(training, axis=1), self.shared.compress(testing, axis=1)
        if not self.learning:
            return train, test, self.unpenalised, self.bounds
        design, matrix = Design.learn(self.learning, False, self._sample.take(training), sort=True)
        train, test = np.vstack([train, matrix.T]), np.vstack([test, design.matrix(self._sample.take(testing)).T])
        unpenalised = np.append(self.unpenalised, unpenalised_columns(self._model, design))
        return train, test, unpenalised, np.append(self.bounds, column_bounds(self._model, design))


def out_of_fold(model: Model, sample: Sample, folds: Folds) -> OutOfFold:
    predicted, separated = np.full(folds.assignment.shape, np.nan), False
    for tested in _tested_folds(model, [strength_of(model)], sample, folds, EXACT):
        if not len(tested.predicted):
            raise Failure("cv-failed.penalised")
        predicted[tested.repeat, tested.rows] = tested.predicted[0]
        separated |= tested.separated
    return OutOfFold(predicted, separated, sample.stamp())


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
) -> Iterator[PathPredictions]:
    """`strengths` run from the largest. Raises `Failure` if no fit can start."""
    family, alpha, bare = family_of(model), alpha_of(model), sample.only(())
    require_support(family, sample)
    designs, every, totals = _Designs(model, sample, folds), list(folds), None
    needs_rows = family.is_logged or designs.learning or designs.unpenalised.any()
    if family.least_squares and not needs_rows and is_tall(designs.width, len(sample)):
        totals = Totals(FoldStack.of(family, [designs.shared], [bare], [designs.unpenalised]))
    at_once = max(_CELLS_AT_ONCE // (len(sample) * (designs.width + 8)), 1)
    for first in range(0, len(every), at_once):
        some = every[first : first + at_once]
        trainings, testings = [folds.training(*each) for each in some], [folds.testing(*each) for each in some]
        if moments := totals and totals.within(trainings):
            descent: Descent = LeastSquaresDescent(moments, alpha)
            tests = tuple(designs.shared.compress(testing, axis=1) for testing in testings)
            bounds = (designs.bounds,) * len(some)
        else:
            trains, tests, unpenalised, bounds = zip(*map(designs.split, trainings, testings), strict=True)
            descent = Descent.of(
                FoldStack.of(family, trains, list(map(bare.take, trainings)), unpenalised), alpha, tolerance
            )
        for fit, own in enumerate(bounds):
            descent.bounds[fit, : len(own)] = own
        steps = _follow(descent, strengths)
        for fit, (repeat, fold) in enumerate(some):
            log_variance: Floats | float = 0.0
            if family.is_logged:
                train = bare.take(trainings[fit])
                log_variance = family.log_variance(train, steps.linear(fit, trains[fit]) + train.offset)
            with np.errstate(all="ignore"):
                mean = family.link.mean(steps.linear(fit, tests[fit]) + bare.offset[testings[fit]])
            predicted = family.response_mean(mean, log_variance)
            yield PathPredictions(repeat, fold, np.flatnonzero(testings[fit]), predicted, bool(descent.separated[fit]))


class _Steps(NamedTuple):
    descent: Descent
    intercepts: Floats
    coefficients: Floats
    """Per fit, lambda and column."""

    def linear(self, fit: int, transposed: Floats) -> Floats:
        """Per lambda and row."""
        own = slice(len(transposed))
        standardised = (transposed - self.descent.centre[fit, own, None]) / self.descent.spread[fit, own, None]
        return self.intercepts[fit] + self.coefficients[fit, :, own] @ standardised


def _follow(descent: Descent, strengths: Sequence[float]) -> _Steps:
    """As far as every fit converges."""
    count, width = descent.coefficients.shape
    intercepts, coefficients = np.empty((count, len(strengths), 1)), np.empty((count, len(strengths), width))
    for step, strength in enumerate(strengths):
        try:
            descent.move_to(strength)
        except Failure:
            return _Steps(descent, intercepts[:, :step], coefficients[:, :step])
        intercepts[:, step, 0], coefficients[:, step] = descent.intercept, descent.coefficients
    return _Steps(descent, intercepts, coefficients)
