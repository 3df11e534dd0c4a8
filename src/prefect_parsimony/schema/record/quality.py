"""The one figure by which a model is introduced, on page one and in the index."""

from typing import Self

from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.explanation import Accuracy


class Quality(Part):
    measure: str
    """`mae`, `points` of a share, `auc`, `right` for the share of classes, `lift`, or else the name of a loss."""
    value: float

    @classmethod
    def of(cls, kind: str, accuracy: Accuracy) -> Self | None:
        """`kind` is the response's."""
        misfit = accuracy.misfit
        if accuracy.classification:
            return cls(measure="right", value=1 - accuracy.classification.wrong)
        if kind == "successes" and misfit:
            return cls(measure="points", value=100 * misfit.mae)
        # An exposure alone ranks events and explains amounts, so only rates show what the predictors add.
        if accuracy.bands and (accuracy.has_exposure or _is_mostly_zero(accuracy)):
            return cls(measure="lift", value=accuracy.bands[-1].lift)
        if accuracy.ranking:
            return cls(measure="auc", value=accuracy.ranking.auc)
        return cls(measure="mae", value=misfit.mae) if misfit else None


def _is_mostly_zero(accuracy: Accuracy) -> bool:
    """Then the MAE rewards predicting zero, whose miss is the mean."""
    misfit, mean = accuracy.misfit, accuracy.actual
    if misfit is None or mean is None or misfit.median_relative is not None:
        return False
    return mean < 1 or mean <= misfit.constant_mae
