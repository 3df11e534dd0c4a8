"""The yardstick: a constant prediction, or a constant rate where there is an exposure."""

import numpy as np

from prefect_parsimony.arrays import Floats
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.folds import Folds

_MOST_MEDIANS = 1_000


def constant_for(train: Sample, test: Sample, loss: str) -> Floats:
    """The best constant on the training rows: their median under absolute error, and otherwise their mean."""
    if loss == "absolute_error":
        before, after = (np.ones(len(each)) if each.exposure is None else each.exposure for each in (train, test))
        return np.quantile(train.target / before, 0.5, weights=train.mass * before, method="inverted_cdf") * after
    return _predict(_amounts(train).sum(axis=1, keepdims=True), test)


def constant_out_of_fold(sample: Sample, folds: Folds, loss: str) -> Floats:
    """Per repeat and row. Means come from running totals."""
    amounts, predicted = _amounts(sample), np.empty(folds.assignment.shape)
    if loss == "absolute_error":
        sample = sample.only(())
        predicted[:] = constant_for(sample, sample, loss)  # with very many folds, none moves the median
        for repeat, fold in folds if folds.count <= _MOST_MEDIANS else ():
            testing = folds.testing(repeat, fold)
            predicted[repeat, testing] = constant_for(
                sample.take(folds.training(repeat, fold)), sample.take(testing), loss
            )
        return predicted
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
    return np.array([ones, sample.target, ones if sample.exposure is None else sample.exposure]) * sample.mass


def _predict(totals: Floats, test: Sample) -> Floats:
    mass, response, exposure = totals
    mean = response / mass
    if test.exposure is None:
        return np.broadcast_to(mean, len(test))
    relative = test.exposure / (exposure / mass)
    return 1 - (1 - np.clip(mean, 0, 1)) ** relative if test.binary else mean * relative
