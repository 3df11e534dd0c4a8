"""The one figure by which a model is introduced, on page one and in the index."""

from typing import Self

from prefect_parsimony.record.basics import Part
from prefect_parsimony.record.explanation import Accuracy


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
        if accuracy.ranking:
            return cls(measure="auc", value=accuracy.ranking.auc)
        if misfit and len(accuracy.bands) > 1 and (accuracy.actual or 0) < 1 and not misfit.median_relative:
            return cls(measure="lift", value=accuracy.bands[-1].lift)
        return cls(measure="mae", value=misfit.mae) if misfit else None
