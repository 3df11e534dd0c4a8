"""The baseline: a constant prediction, or a constant rate where there is an exposure."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.formats import before_format

if TYPE_CHECKING:
    from prefect_parsimony.evaluation.resampling.folds import Folds

_MOST_REFITS = 1_000


def median_for(train: Sample, test: Sample) -> Floats:
    before, after = (np.ones(len(each)) if each.exposure is None else each.exposure for each in (train, test))
    weights = train.prior_weights * before
    return np.quantile(train.target / before, 0.5, weights=weights, method="inverted_cdf") * after


def mean_for(train: Sample, test: Sample) -> Floats:
    if train.classes:
        totals = train.prior_weights @ train.indicators
        totals[totals == 0] = train.prior_weights.mean() / 2  # or its first row would cost an infinite loss
        return np.tile(totals / totals.sum(), (len(test), 1))
    if train.binary and train.exposure is not None and test.exposure is not None and not before_format(3):
        return _at_one_hazard(train, train.exposure, test.exposure)
    return _predict(_amounts(train).sum(axis=1, keepdims=True), test)


def _at_one_hazard(train: Sample, exposure: Floats, others: Floats) -> Floats:
    """The chances over other exposures, at the hazard that expects as many events as the training rows have."""
    weights, unit = train.prior_weights / train.prior_weights.sum(), exposure.mean()
    spared = float(weights @ (1 - train.target))
    if train.target.min() == train.target.max():
        return np.full(len(others), train.target[0])
    survival = scipy.optimize.brentq(
        lambda each: weights @ each ** (exposure / unit) - spared, 0, 1, xtol=1e-300, disp=False
    )
    return np.asarray(1 - survival ** (others / unit))


def medians_out_of_fold(sample: Sample, folds: "Folds") -> Floats:
    return _out_of_fold(median_for, sample, folds)


def _out_of_fold(constant: Callable[[Sample, Sample], Floats], sample: Sample, folds: "Folds") -> Floats:
    """Per repeat and row. With very many folds none moves the constant, so that of all rows stands."""
    sample, predicted = sample.only(()), np.empty(folds.assignment.shape)
    predicted[:] = constant(sample, sample)
    if folds.count <= _MOST_REFITS:
        for repeat, fold in folds:
            testing = folds.testing(repeat, fold)
            predicted[repeat, testing] = constant(sample.take(folds.training(repeat, fold)), sample.take(testing))
    return predicted


def means_out_of_fold(sample: Sample, folds: "Folds") -> Floats:
    """Per repeat and row, from running totals."""
    if sample.classes:
        sample, shares = sample.only(()), np.full((*folds.assignment.shape, len(sample.classes)), np.nan)
        for repeat, fold in folds:
            shares[repeat, folds.testing(repeat, fold)] = mean_for(*folds.split(sample, repeat, fold))
        return shares
    if sample.binary and sample.exposure is not None and not before_format(3):
        return _out_of_fold(mean_for, sample, folds)
    amounts, predicted = _amounts(sample), np.empty(folds.assignment.shape)
    for row, assignment in zip(predicted, folds.assignment, strict=True):
        if folds.train_before is None:
            totals = np.array([each.sum() - np.bincount(assignment, each) for each in amounts])
        else:
            totals = amounts.cumsum(axis=1)[:, folds.train_before - 1]
        row[:] = _predict(totals[:, assignment], sample)
    return predicted


def _amounts(sample: Sample) -> Floats:
    """Each row's weight, weighted response and weighted exposure."""
    ones = np.ones(len(sample))
    return np.array([ones, sample.target, ones if sample.exposure is None else sample.exposure]) * sample.prior_weights


def _predict(totals: Floats, test: Sample) -> Floats:
    prior_weights, response, exposure = totals
    mean = response / prior_weights
    if test.exposure is None:
        return np.broadcast_to(mean, len(test))
    relative = test.exposure / (exposure / prior_weights)
    # For an event this expects too few where exposures differ, and serves only to repeat runs of earlier formats.
    return 1 - (1 - np.clip(mean, 0, 1)) ** relative if test.binary else mean * relative
