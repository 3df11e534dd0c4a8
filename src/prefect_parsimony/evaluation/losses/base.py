"""What every loss offers."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses import baseline
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds


class Loss(ABC):
    name: ClassVar[str]
    scores: ClassVar[tuple[str, ...]] = ("number", "probability")
    """The types of prediction that it takes, as targets name them."""
    needs: ClassVar[Need] = "mean"
    by_row: ClassVar[bool] = True
    """Whether single rows have a loss."""
    squared: ClassVar[bool] = False
    """Whether it is the squared error of the mean, which least squares can give without predictions."""
    safer: ClassVar[str | None] = None
    """A loss to suggest where this one is not finite; None if it is finite for every finite prediction."""

    @classmethod
    def suited(cls, sample: Sample) -> "Loss | None":
        """The loss in the form that these rows need, or None if it is not defined for them."""
        return cls() if sample.target.predicts in cls.scores else None

    def tolerated(self, expected: float, factor: float) -> float:
        """The loss that is `factor` times as bad as the expected one."""
        return factor * expected

    @abstractmethod
    def formula(self, y: Floats, predicted: Floats) -> Floats: ...

    def rows(self, sample: Sample, predicted: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.formula(sample.observed, predicted)

    def mean(self, sample: Sample, predicted: Floats) -> float:
        """Not finite where the loss is undefined."""
        return float(np.average(self.rows(sample, predicted), weights=sample.prior_weights))

    def by_fold(self, folds: Folds, sample: Sample, predicted: Floats) -> Floats:
        """Per repeat and fold, from out-of-fold predictions per repeat and row."""
        if not self.by_row:
            tests = ((repeat, folds.testing(repeat, fold)) for repeat, fold in folds)
            each = [self.mean(sample.only(()).take(test), predicted[repeat, test]) for repeat, test in tests]
            return np.reshape(each, folds.sizes.shape)
        weighted = self.rows(sample, predicted) * sample.prior_weights
        totals = [np.bincount(own + 1, row)[1:] for own, row in zip(folds.assignment, weighted, strict=True)]
        return np.array(totals) / folds.sizes

    def baseline(self, train: Sample, test: Sample) -> Floats:
        """The predictions of the best constant on the training rows."""
        return train.target.baseline(train, test)

    def baseline_out_of_fold(self, sample: Sample, folds: Folds) -> Floats:
        return baseline.means_out_of_fold(sample, folds)
