"""What a model with a horizon keeps of its fit: where its forecasts start, and how far they missed in the folds."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import wraps
from typing import TypeVar, cast

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Ints, ranks_of
from prefect_parsimony.data.sample import Sample, digest
from prefect_parsimony.data.times import zones
from prefect_parsimony.engines.groups import likeliest_to_grow
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import FitsSeries
from prefect_parsimony.evaluation.backtest import Backtest, steps_from_origin
from prefect_parsimony.evaluation.intervals.forecasts import Spread, learn
from prefect_parsimony.evaluation.intervals.precision import WeightColumn
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.production.models.origin import Cell, ForecastOrigin
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection.study import Study

_PARTS = 10
_Result = TypeVar("_Result")


def _once(work: Callable[[Study, Model], _Result]) -> Callable[[Study, Model], _Result]:
    """The record, the stored model and the plan all ask for it, so it is kept beside the fits that it comes from."""

    @wraps(work)
    def remembered(study: Study, model: Model) -> _Result:
        assert study.sample.context
        name = f"{work.__name__} {model.identity} {digest(study.folds.assignment)}"
        if (key := (name, study.sample.stamp())) not in (kept := study.sample.context.fits):
            kept[key] = work(study, model)
        return cast(_Result, kept[key])

    return remembered


def origin_of(study: Study, model: Model, columns: list[str]) -> ForecastOrigin:
    """`columns` are those that a forecast needs."""
    return _without_errors(study, model, columns).model_copy(update=_errors_of(study, model))


@_once
def _errors_of(study: Study, model: Model) -> dict[str, object]:
    if not study.sample.target.has_intervals:
        return {}
    try:
        found = backtest(study, model)
    except Failure:
        return {}
    misses = pd.Series(np.abs(found.rows.y - found.prediction.mean)).groupby(found.ahead).mean()
    return {"spread": _spread_of(study, model, found), "misses": misses.to_dict()}


def _has_own_spread(model: Model) -> bool:
    """Whether its quantiles allow for the steps ahead. Those of a regression are for known lags."""
    return all(map(_has_own_spread, model.parts)) if model.parts else isinstance(model.engine, FitsSeries)


@_once
def backtest(study: Study, model: Model) -> Backtest:
    """Raises `Failure`."""
    sample, folds = study.sample, study.folds
    flags = folds.assignment[0] >= 0
    rows, fold = sample.only(()).take(flags), folds.assignment[0, flags]
    if _has_own_spread(model):  # its fits are remembered
        splits = (folds.split(sample.only(model.columns), 0, each) for each in range(folds.count))
        prediction = Prediction.joined([model.fit(train).forecast(test) for train, test in splits])
    else:
        prediction = Prediction(model.out_of_fold(sample, folds).predicted[0, flags])
    return Backtest(rows, prediction, steps_from_origin(rows, folds, fold), fold)


def _without_errors(study: Study, model: Model, columns: list[str]) -> ForecastOrigin:
    timeline, context, frame = study.timeline, study.sample.context, study.frame
    assert timeline and context
    known = frame[study.spec.response].notna().to_numpy() & timeline.known
    steps, last = timeline.whole_steps, int(timeline.position[known].max())
    origin, reach = int(steps[known].max()), max([1, *(column.lag for column in model.columns)])
    ends = pd.Series(np.where(known, steps, np.nan)).groupby(timeline.groups).transform("max").to_numpy()
    has_ended = ends <= origin - max(context.horizon, reach)
    since = np.where(has_ended | np.isnan(ends), origin, ends) - reach
    skips = timeline.zone and timeline.is_hourly_or_finer
    spare = math.ceil(3_600 / timeline.span[0]) if skips else 0  # for an hour that the clock skips
    times = pd.Series(timeline.distinct[[last]].append(timeline.following(last, context.horizon + spare)))
    listed = pd.Series(timeline.distinct, np.round(timeline.steps).astype(int) - origin)
    times.update(listed[~listed.index.duplicated()])  # the table's own future rows may spell their times otherwise
    if skips:
        times = times[~zones.are_skipped(pd.DatetimeIndex(times), timeline.zone)][: context.horizon + 1]
    recent = frame.loc[
        timeline.known & (steps > since) & (steps <= origin + max(context.horizon, times.index[-1])), columns
    ]
    reached = max(np.max(np.asarray(study.complete.step)), steps[timeline.replaced].max(initial=0))
    return ForecastOrigin(
        horizon=context.horizon,
        season=context.season,
        step=origin,
        times=_plain(times),
        ended=len(np.unique(timeline.groups[has_ended & known])),
        unused=origin - int(reached),
        recent={name: _plain(recent[name]) for name in columns},
    )


def _plain(column: pd.Series) -> list[Cell]:
    if column.dtype.kind == "f":
        return [value if np.isfinite(value) else None for value in column.tolist()]
    return [None if pd.isna(value) else str(value) for value in column]


def _spread_of(study: Study, model: Model, found: Backtest) -> Spread:
    """From the forecasts that the folds `found`, and for new groups from forecasts of their own."""
    groups, training = likeliest_to_grow(model, study.sample), study.complete.y
    if groups is None or before_format(3):
        spread = learn(found, training)
    else:
        known, new = _in_known_groups(groups, study.folds), _tested_as_new(model, study.sample, study.folds, groups)
        spread = learn(found, training, known if known.any() else None)
        spread = spread.model_copy(update={"new_groups": new and learn(new, training)})
    if spread.by_weight or (spread.new_groups and spread.new_groups.by_weight):
        return spread.model_copy(update={"weights": WeightColumn.among(study.source.columns, study.spec.weights)})
    return spread


def _in_known_groups(groups: Ints, folds: Folds) -> Flags:
    """Per tested row, whether its fold's training rows have its group."""
    known = np.zeros(len(groups), dtype=bool)
    for fold in range(folds.count):
        known |= folds.testing(0, fold) & np.isin(groups, groups[folds.training(0, fold)])
    return known[folds.assignment[0] >= 0]


def _tested_as_new(model: Model, sample: Sample, folds: Folds, groups: Ints) -> Backtest | None:
    """Each part of the groups is forecast in one fold, by a fit that never saw them.

    The errors of one group are correlated, so its number stands in for the fold's.
    """
    if not (found := list(_forecasts(model, sample.only(model.columns), folds, groups % _PARTS))):
        return None
    places = np.concatenate([rows for rows, _ in found])
    rows, prediction = sample.only(()).take(places), Prediction(np.concatenate([each.mean for _, each in found]))
    return Backtest(
        rows, prediction, steps_from_origin(rows, folds, folds.assignment[0, places]), ranks_of(groups[places])
    )


def _forecasts(model: Model, sample: Sample, folds: Folds, parts: Ints) -> Iterator[tuple[Ints, Prediction]]:
    for part in np.unique(parts).tolist():
        fold = folds.count - 1 - part % folds.count
        training, testing = folds.training(0, fold), folds.testing(0, fold)
        (train, test), is_new = folds.split(sample, 0, fold), parts == part
        if is_new[testing].any() and not is_new[training].all():
            with suppress(Failure):
                prediction = model.fit(train.take(~is_new[training])).forecast(test.take(is_new[testing]))
                yield np.flatnonzero(testing & is_new), prediction
