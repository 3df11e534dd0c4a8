"""What every loss offers."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.losses import baseline
from prefect_parsimony.evaluation.prediction import Need

if TYPE_CHECKING:
    from prefect_parsimony.evaluation.resampling.folds import Folds


class Loss(ABC):
    name: ClassVar[str]
    needs: ClassVar[Need] = "mean"
    by_row: ClassVar[bool] = True
    """Whether single rows have a loss."""
    squared: ClassVar[bool] = False
    """Whether it is the squared error of the mean, which least squares can give without predictions."""
    safer: ClassVar[str | None] = None
    """A loss to suggest where this one is not finite; None if it is finite for every finite prediction."""

    def suits(self, sample: Sample) -> bool:
        """Whether it is defined for this response."""
        return not sample.classes

    def tolerated(self, expected: float, factor: float) -> float:
        """The loss that is `factor` times as bad as the expected one."""
        return factor * expected

    @abstractmethod
    def formula(self, y: Floats, predicted: Floats) -> Floats: ...

    def rows(self, sample: Sample, predicted: Floats) -> Floats:
        with np.errstate(all="ignore"):
            return self.formula(sample.target, predicted)

    def mean(self, sample: Sample, predicted: Floats) -> float:
        """Not finite where the loss is undefined."""
        return float(np.average(self.rows(sample, predicted), weights=sample.prior_weights))

    def baseline(self, train: Sample, test: Sample) -> Floats:
        """The predictions of the best constant on the training rows."""
        return baseline.mean_for(train, test)

    def baseline_out_of_fold(self, sample: Sample, folds: "Folds") -> Floats:
        return baseline.means_out_of_fold(sample, folds)
