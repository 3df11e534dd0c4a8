"""A model's forecasts of every fold, beside what happened."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds


@dataclass(frozen=True, eq=False)
class Tested:
    rows: Sample
    prediction: Prediction
    """With quantiles if the model, or every part of it, is one of the series."""
    ahead: Ints
    """Per row, the steps from its origin."""
    fold: Ints


def has_own_spread(model: Model) -> bool:
    """Whether its quantiles allow for the steps ahead. Those of a regression are for known lags."""
    return all(map(has_own_spread, model.parts)) if model.parts else model.engine.models_a_series


def tested(model: Model, sample: Sample, folds: Folds) -> Tested:
    """Raises `Failure`."""
    flags = folds.assignment[0] >= 0
    rows, fold = sample.only(()).take(flags), folds.assignment[0, flags]
    if has_own_spread(model):  # its fits are remembered
        splits = (folds.split(sample.only(model.columns), 0, each) for each in range(folds.count))
        prediction = Prediction.joined([model.fit(train).forecast(test) for train, test in splits])
    else:
        prediction = Prediction(model.out_of_fold(sample, folds).predicted[0, flags])
    return Tested(rows, prediction, steps_from_origin(rows, folds, fold), fold)


def steps_from_origin(rows: Sample, folds: Folds, fold: Ints) -> Ints:
    """Of tested rows, given the fold of each."""
    return np.ones(len(rows), dtype=int) if folds.origins is None else np.asarray(rows.step) - folds.origins[fold]
