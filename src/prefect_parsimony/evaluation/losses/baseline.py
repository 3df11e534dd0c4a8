"""The constant predictions that any model should beat, fold by fold. With an exposure they are constant rates."""

from collections.abc import Callable

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds

_MOST_REFITS = 1_000


def median_for(train: Sample, test: Sample) -> Floats:
    before, after = (np.ones(len(each)) if each.exposure is None else each.exposure for each in (train, test))
    weights = train.prior_weights * before
    return np.quantile(train.observed / before, 0.5, weights=weights, method="inverted_cdf") * after


def medians_out_of_fold(sample: Sample, folds: Folds) -> Floats:
    return _out_of_fold(median_for, sample, folds)


def _out_of_fold(constant: Callable[[Sample, Sample], Floats], sample: Sample, folds: Folds) -> Floats:
    """Per repeat and row. With very many folds none moves the constant, so that of all rows stands."""
    sample, predicted = sample.only(()), np.empty((*folds.assignment.shape, *sample.target.shape))
    predicted[:] = constant(sample, sample)
    if folds.count <= _MOST_REFITS:
        for repeat, fold in folds:
            testing = folds.testing(repeat, fold)
            predicted[repeat, testing] = constant(sample.take(folds.training(repeat, fold)), sample.take(testing))
    return predicted


def means_out_of_fold(sample: Sample, folds: Folds) -> Floats:
    """The target's own baseline per repeat and row, from running totals where it allows."""
    target = sample.target
    if (amounts := target.amounts(sample)) is None:
        return _out_of_fold(target.baseline, sample, folds)
    predicted = np.empty((*folds.assignment.shape, *target.shape))
    for row, assignment in zip(predicted, folds.assignment, strict=True):
        if folds.train_before is None:
            totals = np.array([each.sum() - np.bincount(assignment, each) for each in amounts])
        else:
            totals = amounts.cumsum(axis=1)[:, folds.train_before - 1]
        row[:] = target.baseline_from(totals[:, assignment], sample)
    return predicted
