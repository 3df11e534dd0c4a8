"""A model's forecasts of every fold, beside what happened."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds


@dataclass(frozen=True, eq=False)
class Backtest:
    rows: Sample
    prediction: Prediction
    """With quantiles if the model, or every part of it, is one of the series."""
    ahead: Ints
    """Per row, the steps from its origin."""
    fold: Ints


def steps_from_origin(rows: Sample, folds: Folds, fold: Ints) -> Ints:
    """Of tested rows, given the fold of each."""
    return np.ones(len(rows), dtype=int) if folds.origins is None else np.asarray(rows.step) - folds.origins[fold]
