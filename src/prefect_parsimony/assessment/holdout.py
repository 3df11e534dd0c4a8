"""The holdout: scored once, and the only rows from which an interval or a p-value is ever given."""

from typing import Any

import numpy as np

from prefect_parsimony.arrays import Ints
from prefect_parsimony.assessment.intervals import LEVEL, intervals, ranks_of
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.fitting import Fitted, FittedFormula
from prefect_parsimony.record.messages import statement
from prefect_parsimony.record.trust import Holdout
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.constant import constant_for
from prefect_parsimony.scoring.losses import ROW_LOSSES, mean_loss, row_losses, score_of
from prefect_parsimony.scoring.splitting import unit_of
from prefect_parsimony.study import Study

_TIME_BLOCKS = 8


def score_holdout(study: Study, fitted: Fitted) -> Holdout:
    held = study.holdout
    assert held is not None
    unit = unit_of(study.folds, study.sample)
    try:
        predicted = fitted.predict(held)
    except Failure:
        predicted = np.full(len(held), np.nan)
    loss, constant = (
        mean_loss(study.loss, held, each) for each in (predicted, constant_for(study.sample, held, study.loss))
    )
    fields: dict[str, Any] = {"caveat": statement("holdout.estimator")}
    if isinstance(fitted, FittedFormula):
        try:
            fields = intervals(fitted, held, unit)
        except Failure as failure:
            fields = {"caveat": statement("holdout.refit", code=failure.code)}
    if not np.isfinite(loss):
        fields["caveat"] = statement("holdout.loss", loss=study.loss)
    elif study.loss in ROW_LOSSES:
        units = _units(held, unit)
        sizes = np.bincount(units, held.mass).astype(float)
        spread = score_of(np.bincount(units, held.mass * row_losses(study.loss, held, predicted)) / sizes, sizes)
        fields["se"] = spread and spread.se
    finite = {key: value if np.isfinite(value) else None for key, value in {"loss": loss, "constant": constant}.items()}
    return Holdout(rows=len(held), unit=unit, level=LEVEL, **finite, **fields)


def _units(held: Sample, unit: str) -> Ints:
    if unit == "time":
        times = ranks_of(held.time)
        return ranks_of(times * _TIME_BLOCKS // (times.max() + 1))
    return ranks_of(held.group if unit == "groups" else held.rows)
