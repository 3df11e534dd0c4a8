"""Predictions for rows that their model had not seen, from which every measure of accuracy comes."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses.baseline import means_out_of_fold
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.spec.costs import CostsSpec


@dataclass(frozen=True, eq=False)
class Judged:
    rows: Sample
    predicted: Floats
    constant: Floats
    """What the baseline predicts."""
    costs: CostsSpec | None = None
    adds_up: bool = False
    """Whether totals over rows mean something."""

    @property
    def cutoff(self) -> float:
        """The probability above which an event is called."""
        return self.costs.cutoff if self.costs else 0.5

    @property
    def flagged(self) -> Flags:
        return self.predicted > self.cutoff

    def mean(self, values: Floats | Flags) -> float:
        return float(np.average(values, weights=self.rows.prior_weights))

    def take(self, rows: Flags) -> "Judged":
        return Judged(self.rows.take(rows), self.predicted[rows], self.constant[rows], self.costs, self.adds_up)


@dataclass(frozen=True, eq=False, kw_only=True)
class Tested(Judged):
    """Out of fold. The constant is the mean of the same training rows."""

    sample: Sample
    folds: Folds
    where: Flags
    """Which of the sample's rows have a prediction."""

    @classmethod
    def of(cls, sample: Sample, folds: Folds, predicted: Floats) -> "Tested":
        """`predicted` is NaN for a row that the first repeat does not test."""
        where = np.asarray(np.isfinite(predicted).reshape(len(sample), -1).all(axis=1))
        rows, constant = sample.only(()).take(where), means_out_of_fold(sample, folds.first())[0]
        return cls(rows, predicted[where], constant[where], sample=sample, folds=folds, where=where)
