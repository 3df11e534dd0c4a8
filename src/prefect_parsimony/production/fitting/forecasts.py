"""What a record says of forecasts: the next ones, their errors in the folds, and how the last run's turned out."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.times.timeline import spell_time
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.intervals import forecasts as intervals
from prefect_parsimony.evaluation.losses.naive import known_at, last_seasons
from prefect_parsimony.production.fitting.backtesting import backtest
from prefect_parsimony.production.fitting.refitting import refit
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.forecast import Ahead, Forecast, LastForecast, Misses, Observed
from prefect_parsimony.schema.record.trust import LEVEL
from prefect_parsimony.selection.recording import ForecastAccount
from prefect_parsimony.selection.study import Study

_TIMES_SHOWN = (100, 400)
_MOST_LAGS = 60


def forecast_account(study: Study, model: Model, name: str, found: Iterable[Finding]) -> ForecastAccount:
    """`found` are the findings so far. A response that is no number has no account."""
    sample, context = study.sample, study.sample.context
    if context is None or not study.sample.target.has_intervals:
        return ForecastAccount()
    try:
        folds, stored = backtest(study, model), refit(study, model, name)
        residuals = model.engine.final_fit(model, sample).pearson_residuals(sample)
    except Failure:
        return ForecastAccount()
    is_tested, origins = study.folds.assignment[0] >= 0, np.zeros(len(sample), dtype=int)
    origins[is_tested] = np.asarray(folds.rows.step) - folds.ahead
    errors = np.column_stack([np.abs(folds.rows.y - folds.prediction.mean), _errors(sample, origins)[is_tested]])
    firsts = _times(study, folds.rows)[np.unique(folds.fold, return_index=True)[1]]
    forecast = Forecast(
        horizon=context.horizon,
        season=context.season,
        level=LEVEL,
        series=_observed(study),
        groups=None if sample.group is None else len(np.unique(sample.group)),
        ahead=_ahead(stored),
        known_in_advance=sorted(stored.document.known_in_advance()),
        misses=_misses(errors),
        by_step={int(step): _misses(errors[folds.ahead == step]) for step in np.unique(folds.ahead)},
        by_origin={spell_time(first): _misses(errors[folds.fold == fold]) for fold, first in enumerate(firsts)},
        coverage=intervals.coverage(folds, study.complete.y, LEVEL),
        autocorrelation=_autocorrelation(residuals, sample),
        autocorrelation_limit=1.96 / np.sqrt(len(sample)),
    )
    findings = tuple(_findings(forecast, {each.code for each in found}))
    return ForecastAccount(
        forecast, findings, frozenset({"known-in-advance", "narrow-intervals", "no-better-than-last-value"})
    )


def _findings(forecast: Forecast, codes: set[str]) -> Iterator[Finding]:
    misses = forecast.misses
    if misses.last_season is not None and misses.last_season <= min(misses.model, misses.last_value):
        yield finding("warning", "no-better-than-last-value.season", miss=misses.model, last=misses.last_season)
    elif misses.last_value <= misses.model and "no-better-than-last-value" not in codes:
        yield finding("warning", "no-better-than-last-value.folds", miss=misses.model, last=misses.last_value)
    # The errors of one block are correlated, so it counts as the square root of its rows.
    count = sum(np.sqrt(each.rows) for each in forecast.by_origin.values())
    if forecast.coverage is not None and forecast.coverage < LEVEL - max(
        2 * np.sqrt(LEVEL * (1 - LEVEL) / count), 0.05
    ):
        yield finding("warning", "narrow-intervals.forecast", level=LEVEL, coverage=forecast.coverage)
    if forecast.known_in_advance:
        yield finding("note", "known-in-advance", columns=listing(forecast.known_in_advance), horizon=forecast.horizon)


def last_forecast(study: Study, model: StoredModel) -> LastForecast | None:
    """The model's first block against this run's rows, which also give any predictors that it needs."""
    origin, context = model.document.forecast_origin, study.complete.context
    if not (origin and context and study.timeline and study.sample.target.has_intervals):
        return None
    with suppress(ParsimonyError):
        every_row = model.sample_of(study.frame)
        steps = np.asarray(every_row.step)
        seen = every_row.take(np.isfinite(every_row.y) & (np.asarray(every_row.time) >= 0) & ~study.timeline.replaced)
        seen = seen.take(np.asarray(seen.step) <= origin.step + origin.horizon)
        later = np.asarray(seen.step) > origin.step
        for rows, prediction, ahead, _ in model.pieces(seen.take(later), origin.horizon):
            own = seen.take(later).take(rows)
            errors = _errors(seen, np.full(len(seen), origin.step))[later][rows]
            errors = np.column_stack([np.abs(own.y - prediction.mean), errors])
            if not np.isfinite(errors[:, 0]).all() or np.isnan(errors[:, 1]).all():
                return None
            points = pd.DataFrame({"step": steps[own.rows], "value": prediction.mean, "actual": own.y})
            if origin.spread:
                points["low"], points["high"] = intervals.bounds(origin.spread, prediction, ahead, LEVEL)
            expected = [origin.misses[step] for step in ahead.tolist() if step in origin.misses]
            return LastForecast(
                level=LEVEL,
                points=_points(points, study.frame[str(study.spec.data.time)].to_numpy()[own.rows]),
                misses=_misses(errors),
                expected=float(np.mean(expected)) if expected else None,
                coverage=points["actual"].between(points["low"], points["high"]).mean() if origin.spread else None,
            )
    return None


def _errors(sample: Sample, origins: np.ndarray) -> Floats:
    """The absolute errors of the last value and the last season. Where a season has no value, the last stands in."""
    assert sample.step is not None and sample.context
    last = known_at(sample, sample.step, origins)
    seasonal = last_seasons(sample, origins) if sample.context.season > 1 else np.full(len(sample), np.nan)
    if np.isfinite(seasonal).any():
        seasonal = np.where(np.isnan(seasonal), last, seasonal)
    return np.abs(sample.y[:, None] - np.column_stack([last, seasonal]))


def _misses(table: Floats) -> Misses:
    """From the errors of the model, the last value and the last season.

    A series that begins inside a block has no baseline, and is left out if any other row is.
    """
    has_baseline = np.isfinite(table[:, 1])
    model, last, seasonal = table[has_baseline].mean(axis=0) if has_baseline.any() else table[:, [0, 0, 2]].mean(axis=0)
    rows = int(has_baseline.sum()) or len(table)
    return Misses(rows=rows, model=model, last_value=last, last_season=None if np.isnan(seasonal) else seasonal)


def _times(study: Study, rows: Sample) -> pd.Index:
    assert study.timeline
    return study.timeline.distinct[rows.time]


def _observed(study: Study) -> list[Observed]:
    """With the rows that start the series, which lags cost the models."""
    timeline, context = study.timeline, study.sample.context
    assert timeline and context
    y = study.frame[study.spec.response].to_numpy()
    known = timeline.known & np.isfinite(y)
    if study.spec.data.group is None:  # a total over several series keeps the stand-in, or it would dip
        known &= ~timeline.replaced
    totals = pd.Series(y[known]).groupby(timeline.position[known]).sum()
    shown = totals[-int(np.clip(max(8 * context.horizon, 4 * context.season), *_TIMES_SHOWN)) :]
    return [
        Observed(time=spell_time(time), step=round(timeline.steps[position]), value=value)
        for time, (position, value) in zip(timeline.distinct[shown.index], shown.items(), strict=True)
    ]


def _ahead(stored: StoredModel) -> list[Ahead]:
    assert stored.forecaster
    try:
        table = stored.look_ahead(None, LEVEL).table
    except ParsimonyError:
        return []
    if table["prediction"].isna().any():
        return []
    times = table[stored.forecaster.keys[-1]]
    table = table.assign(step=stored.forecaster.origin.step + times.rank(method="dense").astype(int))
    return _points(
        table.rename(columns={"prediction": "value"}),
        (times.dt.tz_localize(None) if times.dtype.kind == "M" else times).to_numpy(),
    )


def _points(table: pd.DataFrame, times: np.ndarray) -> list[Ahead]:
    """One for each time. Several series are summed, and their intervals cannot be."""
    shown = ["value", "actual"] if table["step"].duplicated().any() else ["value", "actual", "low", "high"]
    sums = table.groupby([table["step"], times])[table.columns.intersection(shown)].sum()
    return [Ahead(time=spell_time(time), step=step, **row) for (step, time), row in sums.to_dict("index").items()]


def _autocorrelation(residuals: Floats, sample: Sample) -> list[float]:
    """Pairs lie in one series, and exactly so many steps apart."""
    assert sample.step is not None and sample.context
    lags, known = min(max(2 * sample.context.season, 10), _MOST_LAGS, len(sample) // 3), np.isfinite(residuals)
    if not known.any():  # a pretrained model has no fitted values
        return []
    groups = sample.series.astype(np.int64)
    keys = pd.Index((groups * (sample.step[-1] + lags + 1) + sample.step)[known])
    centred = np.append(residuals[known] - residuals[known].mean(), 0.0)
    if not (total := centred @ centred):
        return []
    return [float(centred[:-1] @ centred[keys.get_indexer(keys + lag)] / total) for lag in range(1, lags + 1)]
