"""The baseline: a constant prediction, or a constant rate where there is an exposure."""

from typing import TYPE_CHECKING

import numpy as np

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.core.sample import Sample

if TYPE_CHECKING:
    from prefect_parsimony.resampling.folds import Folds

_MOST_MEDIANS = 1_000


def median_for(train: Sample, test: Sample) -> Floats:
    before, after = (np.ones(len(each)) if each.exposure is None else each.exposure for each in (train, test))
    weights = train.prior_weights * before
    return np.quantile(train.target / before, 0.5, weights=weights, method="inverted_cdf") * after


def mean_for(train: Sample, test: Sample) -> Floats:
    if train.classes:
        totals = train.prior_weights @ train.indicators
        totals[totals == 0] = train.prior_weights.mean() / 2  # or its first row would cost an infinite loss
        return np.tile(totals / totals.sum(), (len(test), 1))
    return _predict(_amounts(train).sum(axis=1, keepdims=True), test)


def medians_out_of_fold(sample: Sample, folds: "Folds") -> Floats:
    """Per repeat and row. With very many folds none moves the median, so that of all rows stands."""
    sample, predicted = sample.only(()), np.empty(folds.assignment.shape)
    predicted[:] = median_for(sample, sample)
    if folds.count <= _MOST_MEDIANS:
        for repeat, fold in folds:
            testing = folds.testing(repeat, fold)
            predicted[repeat, testing] = median_for(sample.take(folds.training(repeat, fold)), sample.take(testing))
    return predicted


def means_out_of_fold(sample: Sample, folds: "Folds") -> Floats:
    """Per repeat and row, from running totals."""
    if sample.classes:
        sample, shares = sample.only(()), np.full((*folds.assignment.shape, len(sample.classes)), np.nan)
        for repeat, fold in folds:
            shares[repeat, folds.testing(repeat, fold)] = mean_for(*folds.split(sample, repeat, fold))
        return shares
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
    return 1 - (1 - np.clip(mean, 0, 1)) ** relative if test.binary else mean * relative
