"""The log score: minus the log density that a model gave to what happened. It judges the whole distribution."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.protocols import ModelLike
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure


@dataclass(frozen=True)
class LogScore(Loss):
    constants: tuple[ModelLike, ...] = ()
    """The candidates' distributions without predictors. The best is the baseline, so that shape alone beats nothing."""

    name, needs, safer = "log_score", "log_density", "squared_error"

    def formula(self, y: Floats, predicted: Floats) -> Floats:
        return -predicted

    def rows(self, sample: Sample, predicted: Floats) -> Floats:
        """Per trial, since a row's weight counts its trials."""
        return -predicted if sample.trials is None else -predicted / sample.trials

    def tolerated(self, expected: float, factor: float) -> float:
        """Its zero depends on the units. Normal errors with `factor` times the variance add (factor - 1) / 2."""
        return expected + (factor - 1) / 2

    def baseline(self, train: Sample, test: Sample) -> Floats:
        best, lowest = np.full(len(test), np.nan), np.inf
        for model in self.constants:
            with suppress(Failure):
                fitted = model.fit(train)
                if (loss := self.mean(train, fitted.predict(train).values(self.needs))) < lowest:
                    best, lowest = fitted.predict(test).values(self.needs), loss
        return best

    def baseline_out_of_fold(self, sample: Sample, folds: Folds) -> Floats:
        best, lowest = np.full(folds.assignment.shape, np.nan), np.inf
        for model in self.constants:
            with suppress(Failure):
                predicted = model.out_of_fold(sample, folds, self.needs).predicted
                if (loss := float(np.average(self.by_fold(folds, sample, predicted), weights=folds.sizes))) < lowest:
                    best, lowest = predicted, loss
        return best
