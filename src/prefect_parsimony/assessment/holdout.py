"""The holdout: scored once, and the only rows from which an interval or a p-value is ever given."""

import numpy as np

from prefect_parsimony.core.arrays import Ints, ranks_of
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.engines.fitted import Fitted, Intervals
from prefect_parsimony.losses.summary import score_of
from prefect_parsimony.pipeline.study import Study
from prefect_parsimony.record.messages import statement
from prefect_parsimony.record.trust import Holdout
from prefect_parsimony.resampling.splitting import unit_of

_TIME_BLOCKS = 8


def score_holdout(study: Study, fitted: Fitted, held: Sample) -> Holdout:
    loss, unit = study.loss, unit_of(study.folds, study.sample)
    baseline = loss.baseline(study.sample, held)
    try:
        predicted = study.as_served(fitted.forecast(held).values(loss.needs), study.sample, held)
    except Failure:
        predicted = np.full(baseline.shape, np.nan)
    try:
        intervals = fitted.intervals(held, unit)
    except Failure as failure:
        intervals = Intervals(caveat=statement("holdout.refit", code=failure.code))
    own, constant, spread = loss.mean(held, predicted), loss.mean(held, baseline), None
    if np.isfinite(own) and loss.by_row:
        units = _units(held, unit)
        sizes = np.bincount(units, held.prior_weights).astype(float)
        spread = score_of(np.bincount(units, held.prior_weights * loss.rows(held, predicted)) / sizes, sizes)
    return Holdout(
        rows=len(held),
        unit=unit,
        loss=own if np.isfinite(own) else None,
        se=spread.se if spread else None,
        constant=constant if np.isfinite(constant) else None,
        errors=intervals.errors,
        coefficients=intervals.coefficients,
        caveat=intervals.caveat if np.isfinite(own) else statement("holdout.loss", loss=loss.name),
    )


def _units(held: Sample, unit: str) -> Ints:
    if unit == "time":
        times = ranks_of(held.time)
        return ranks_of(times * _TIME_BLOCKS // (times.max() + 1))
    return ranks_of(held.group if unit == "groups" else held.rows)
