"""The one measure by which a run's model is summed up, on page one and wherever else a single figure is shown."""

from typing import Literal

from prefect_parsimony.record.basics import Part
from prefect_parsimony.record.explanation import Accuracy
from prefect_parsimony.record.whole import Record


class Headline(Part):
    measure: Literal["mae", "points", "auc", "accuracy", "lift"]
    """`points` is the MAE of a share in percentage points, and `lift` that of the rows with the highest rates."""
    value: float
    baseline: float
    """What a prediction without predictors scores."""

    @property
    def higher_is_better(self) -> bool:
        return self.measure not in ("mae", "points")


def headline_of(record: Record) -> Headline | None:
    """Of the chosen model, on rows that it had not seen. None where the record has no such measure."""
    accuracy = record.explanation.accuracy if record.explanation else None
    if accuracy is None:
        return None
    if classes := accuracy.classification:
        return Headline(measure="accuracy", value=1 - classes.wrong, baseline=1 - classes.constant_wrong)
    if record.response.kind == "successes" and accuracy.misfit:
        return Headline(measure="points", value=100 * accuracy.misfit.mae, baseline=100 * accuracy.misfit.constant_mae)
    # An exposure alone ranks events and explains amounts, so only a comparison of rates shows what the predictors add.
    if accuracy.bands and ((record.spec or {}).get("exposure") or _is_mostly_zero(accuracy)):
        return Headline(measure="lift", value=accuracy.bands[-1].lift, baseline=1)
    if accuracy.ranking:
        return Headline(measure="auc", value=accuracy.ranking.auc, baseline=0.5)
    if accuracy.misfit:
        return Headline(measure="mae", value=accuracy.misfit.mae, baseline=accuracy.misfit.constant_mae)
    return None


def _is_mostly_zero(accuracy: Accuracy) -> bool:
    """Then the MAE rewards predicting zero, whose miss is the mean."""
    misfit, mean = accuracy.misfit, accuracy.actual
    if misfit is None or mean is None or misfit.median_relative is not None:
        return False
    return mean < 1 or mean <= misfit.constant_mae
