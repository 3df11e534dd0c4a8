"""The yardstick: a constant prediction, or a constant rate where there is an exposure."""

import numpy as np

from prefect_parsimony.arrays import Floats
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.folds import Folds


def constant_for(train: Sample, test: Sample) -> Floats:
    return _predict(_amounts(train).sum(axis=1, keepdims=True), test)


def constant_out_of_fold(sample: Sample, folds: Folds) -> Floats:
    """Per repeat and row, from running totals."""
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
    return np.array([ones, sample.target, ones if sample.exposure is None else sample.exposure]) * sample.mass


def _predict(totals: Floats, test: Sample) -> Floats:
    mass, response, exposure = totals
    mean = response / mass
    if test.exposure is None:
        return np.broadcast_to(mean, len(test))
    relative = test.exposure / (exposure / mass)
    return 1 - (1 - np.clip(mean, 0, 1)) ** relative if test.binary else mean * relative
