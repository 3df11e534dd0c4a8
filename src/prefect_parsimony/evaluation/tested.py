"""Predictions for rows that their model had not seen, from which every measure of accuracy comes."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses.baseline import means_out_of_fold
from prefect_parsimony.evaluation.resampling.folds import Folds


@dataclass(frozen=True, eq=False)
class Tested:
    sample: Sample
    folds: Folds
    where: Flags
    """Which of the sample's rows have a prediction."""
    rows: Sample
    predicted: Floats
    constant: Floats
    """The mean of the same training rows."""

    @classmethod
    def of(cls, sample: Sample, folds: Folds, predicted: Floats) -> "Tested":
        """`predicted` is NaN for a row that the first repeat does not test."""
        where = np.asarray(np.isfinite(predicted).reshape(len(sample), -1).all(axis=1))
        constant = means_out_of_fold(sample, folds.first())[0]
        return cls(sample, folds, where, sample.only(()).take(where), predicted[where], constant[where])

    def mean(self, values: Floats | Flags) -> float:
        return float(np.average(values, weights=self.rows.prior_weights))
