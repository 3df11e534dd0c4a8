"""A response of measurements, amounts or counts."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.targets.base import Claims, Target
from prefect_parsimony.data.targets.cap import Cap
from prefect_parsimony.schema.record.explanation import Accuracy, Quality

if TYPE_CHECKING:
    from prefect_parsimony.data.sample import Sample


@dataclass(frozen=True)
class Number(Target):
    kind, predicts, has_intervals = "number", "number", True
    measures = ("actual", "predicted", "misfit", "calibration")

    def cap(self, training: "Sample") -> Cap:
        return Cap.of(training)

    def adds_up(self, sample: "Sample", counted: bool) -> bool:
        """Amounts that are mostly zero, as pure premiums are, do so whatever the model's family."""
        return bool(sample.y.min() >= 0) and not sample.context and (counted or not np.median(sample.y))

    def errors(self, sample: "Sample", predicted: Floats) -> Floats:
        return np.abs(sample.y - predicted)

    def claims(self, sample: "Sample", predicted: Floats, counted: bool) -> Claims:
        """A count varies at least as a Poisson one does."""
        variance = predicted if counted and not (sample.y % 1).any() else np.zeros(len(sample))
        size = np.ones(len(sample)) if sample.exposure is None else sample.exposure
        return Claims(sample.y, predicted, variance, size)

    def deviances(self, loss: str, counted: bool) -> tuple[str, ...]:
        if loss == "gamma_deviance":
            return loss, "squared_error"
        return ("poisson_deviance", "squared_error") if counted else ("squared_error",)

    def headline(self, accuracy: Accuracy) -> Quality | None:
        """An exposure alone explains amounts, so only rates show what the predictors add."""
        if accuracy.bands and (accuracy.has_exposure or _is_mostly_zero(accuracy)):
            return Quality(measure="lift", value=accuracy.bands[-1].lift)
        return Quality(measure="mae", value=accuracy.misfit.mae) if accuracy.misfit else None


def _is_mostly_zero(accuracy: Accuracy) -> bool:
    """Then the MAE rewards predicting zero, whose miss is the mean."""
    misfit, mean = accuracy.misfit, accuracy.actual
    if misfit is None or mean is None or misfit.median_relative is not None:
        return False
    return mean < 1 or mean <= misfit.constant_mae
