"""Forecasts of many series as one plan: from the same time, with the new series, and with totals that add up."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.times import zones
from prefect_parsimony.data.times.timeline import Timeline
from prefect_parsimony.production.models.base import Predictions
from prefect_parsimony.production.models.origin import typed
from prefect_parsimony.production.models.stored import MARKS, StoredModel
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.record.planning import Hierarchy, Newcomer, Width

ENDS = ["low", "high"]
_SPARE_STEPS = 60  # for an hour that the clock skips


def last_time_of(model: StoredModel) -> pd.Timestamp | float:
    """On the local clock."""
    assert model.forecaster
    last = model.forecaster.last_time
    return last.tz_localize(None) if isinstance(last, pd.Timestamp) else last


def has_passed(model: StoredModel, present: pd.Timestamp) -> bool:
    """Whether the present lies beyond all that the model's own horizon reaches."""
    assert model.forecaster
    return bool(pd.Timestamp(model.forecaster.origin.times[-1]) <= present)


def on_local_clock(times: pd.Series) -> pd.Series:
    return times.dt.tz_localize(None) if times.dtype.kind == "M" else times


def from_present(model: StoredModel, made: Predictions, present: pd.Timestamp, level: float) -> Predictions:
    """The forecasts that a model `made` from an earlier origin, carried on to a whole horizon after the present.

    One that needs more than the time keeps what is still ahead.
    """
    forecaster = model.forecaster
    assert forecaster
    time, horizon = forecaster.keys[-1], forecaster.origin.horizon
    table = made.table[on_local_clock(made.table[time]) > present]
    if set(model.document.kinds) == {time, model.document.job.response}:
        known = typed({time: forecaster.origin.times}, model.document.kinds)[time]
        timeline, count = Timeline(known, None, model.document.reading.frequency, model.inputs.zone), horizon
        spare = horizon + _SPARE_STEPS * timeline.is_hourly_or_finer
        while (times := timeline.following(0, count))[-spare:].min() <= present and count < 4 * limits.HORIZON:
            count *= 2
        if timeline.is_hourly_or_finer:
            times = times[~zones.are_skipped(times, model.inputs.zone)]
        if first := int(times.searchsorted(present, side="right")):
            with suppress(DataError):
                rows = pd.DataFrame({time: times[: first + horizon].as_unit("us")})
                scored = pd.concat([rows, model.score(rows, level)], axis=1)[first:]
                table = forecaster.on_the_clock(scored[made.table.columns])
    return replace(made, table=table.reset_index(drop=True))


def adjusted(table: pd.DataFrame, labels: pd.Series, times: pd.Series, hierarchy: Hierarchy) -> pd.DataFrame:
    """With MinT's adjustments for these rows. An interval moves with its forecast."""
    own = {label: each for label in labels.unique() if (each := hierarchy.adjustments.get(label))}
    if not own:
        return table
    known = pd.DataFrame(own, pd.to_datetime(hierarchy.times, format="ISO8601")).unstack()
    shift = known.reindex(pd.MultiIndex.from_arrays([labels, on_local_clock(times)])).fillna(0.0).to_numpy()
    moved = table.assign(prediction=table["prediction"] + shift)
    return _with_ends(moved, labels, table["low"] + shift, table["high"] + shift) if "low" in table else moved


def widened(table: pd.DataFrame, labels: pd.Series, widths: Mapping[str, Width], level: float) -> pd.DataFrame:
    """With the intervals that all the series' errors support."""
    if "low" not in table or not widths:
        return table
    upper, mean = (1 + level) / 2, table["prediction"]
    ratios = {
        label: each.ratio * special.stdtrit(each.freedom, upper) / special.stdtrit(each.own_freedom, upper)
        for label, each in widths.items()
    }
    ratio = labels.map(ratios).fillna(1.0).to_numpy(float)
    low, high = (mean + ratio * (table[end] - mean) for end in ENDS)
    return _with_ends(table, labels, low.mask(table["low"] == 0, 0.0), high)


def _with_ends(table: pd.DataFrame, labels: pd.Series, low: pd.Series, high: pd.Series) -> pd.DataFrame:
    """Ends that were whole numbers stay so, and none falls below zero that was not there."""
    are_whole = (table[ENDS].fillna(0) % 1 == 0).all(axis=1).groupby(labels.to_numpy()).transform("all")
    low = low.mask((low < 0) & (table["low"] >= 0), 0.0)
    return table.assign(low=low.mask(are_whole, low.round()), high=high.mask(are_whole, high.round()))


def summed(table: pd.DataFrame, by: str, time: str, correlation: float) -> pd.DataFrame:
    """By time, up to where the first of the series' forecasts ends. Their intervals combine as correlated errors do."""
    table = table[table[time] <= table.groupby(by)[time].max().min()]
    reach = (table["high"] - table["low"]) / 2
    parts = pd.DataFrame({"prediction": table["prediction"], "reach": reach, "square": reach**2, "low": table["low"]})
    # An hour that the clock repeats is two times, since they have their zone.
    sums = parts.groupby(table[time]).sum(skipna=False)
    reach = np.sqrt((1 - correlation) * sums["square"] + correlation * sums["reach"] ** 2)
    centre = sums["prediction"]
    low = centre - reach if (parts["low"] < 0).any() else np.maximum(centre - reach, 0)
    return pd.DataFrame({"prediction": centre, "low": low, "high": centre + reach}).reset_index()


def with_newcomers(
    table: pd.DataFrame,
    by: str,
    time: str,
    new: Mapping[str, Newcomer],
    ignored: Sequence[str],
    correlation: float,
    level: float,
) -> pd.DataFrame:
    others, parts = summed(table[~table[by].isin(ignored)], by, time, correlation), [table]
    for label, each in new.items():
        mean, stays_positive = each.offset + each.share * others["prediction"], not each.offset and each.share >= 0
        variances = np.take(each.variances, np.arange(len(others)), mode="clip")
        own = special.ndtri((1 + level) / 2) * np.sqrt(np.maximum(variances * mean**2, each.noise))
        reach = np.hypot(own, each.share * (others["high"] - others["prediction"]))
        low = np.maximum(mean - reach, 0) if stays_positive else mean - reach
        rows = pd.DataFrame({by: label, time: others[time], "prediction": mean, "low": low, "high": mean + reach})
        parts.append(rows.assign(**{mark: False for mark in MARKS if mark in table}))
    return pd.concat(parts, ignore_index=True)


def with_totals(table: pd.DataFrame, by: str, time: str, hierarchy: Hierarchy) -> pd.DataFrame:
    """The series under their parents, and then the totals from the smallest up."""
    parents = pd.DataFrame.from_dict(hierarchy.parents, "index", "str", hierarchy.columns)
    table = pd.concat([parents.reindex(table[by]).reset_index(drop=True), table.reset_index(drop=True)], axis=1)
    whole = pd.concat([table, *_totals(table, by, time, hierarchy)], ignore_index=True)
    return whole.astype(dict.fromkeys([*hierarchy.columns, by], "str"))


def _totals(table: pd.DataFrame, by: str, time: str, hierarchy: Hierarchy) -> Iterator[pd.DataFrame]:
    for total in reversed(hierarchy.totals):
        named = _named(hierarchy.columns, total.values)
        members = table[(table[list(named)] == list(named.values())).all(axis=1)]
        if len(members):
            yield summed(members, by, time, total.correlation).assign(**named)


def _named(columns: Sequence[str], values: Sequence[str | None]) -> dict[str, str]:
    return {name: value for name, value in zip(columns, values, strict=True) if value is not None}
