"""The calendar that a series keeps, even where a few of its times do not."""

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.times.opening import DAY, MONDAY, WEEKDAYS, Opening
from prefect_parsimony.data.times.timeline import SLACK, Timeline
from prefect_parsimony.schema.errors import SpecError

_FURTHEST = 0.45  # of a step, by which one time may miss it: three days of a week
_ON_AVERAGE = 0.1  # of a step, by which all times may
_MOST = 0.8
_ROUND_STEPS = pd.to_timedelta(["1s", "1min", "5min", "10min", "15min", "30min", "1h", "1D", "7D", "14D", "28D"])
_DAY = pd.Timedelta(days=1)


def regular(times: pd.Series, groups: Ints | None, frequency: str | None) -> pd.Series:
    """Dates that miss their steps a little, as a week reported a day early does, moved to those steps."""
    if times.dtype.kind != "M" or _suits(times, groups, frequency):
        return times
    timeline = Timeline(times, groups, None)
    if (timeline.steps % 1 == 0).all():
        return times
    distinct = pd.Series(timeline.distinct)
    usual = distinct.diff().median()
    if usual >= 28 * _DAY and (monthly := _on_months(distinct)) is not None:
        return times.map(monthly.set_axis(distinct))
    size, unit = timeline.span
    steps = [_ROUND_STEPS[np.abs(np.log(_ROUND_STEPS / usual)).argmin()]]
    for step in steps + ([pd.Timedelta(seconds=size)] if unit == "second" else []):
        phases = ((distinct - MONDAY) % step).value_counts(normalize=True)
        usual_phase = MONDAY + phases.index[0]
        for anchor in (usual_phase,) if phases.iloc[0] > 0.3 else (MONDAY, usual_phase):
            misses = np.abs((((distinct - anchor) / step) + 0.5) % 1 - 0.5)
            if misses.max() < _FURTHEST and misses.mean() <= _ON_AVERAGE and 0.9 < usual / step < 1.1:
                return times.mask(
                    times.notna(), anchor + ((times - anchor) / step).round().fillna(0).astype(int) * step
                )
    return times


def on_steps_from(anchor: pd.Timestamp, step: pd.Timedelta, times: pd.Series) -> pd.Series:
    """Each time on its nearest step, if it is near one. Among days, a time of day belongs to its date."""
    dated = times.dt.normalize() if step >= _DAY and anchor == anchor.normalize() else times
    steps, exact = (dated - anchor) / step, (times - anchor) / step
    moves = ((steps - steps.round()).abs() < _FURTHEST) & ((exact - exact.round()).abs() > SLACK)
    return times.mask(moves, anchor + steps.round().fillna(0).astype(int) * step)


def with_open_times(timeline: Timeline, observed: pd.DatetimeIndex) -> str:
    """The frequency, with the hours and days on which the sorted, distinct `observed` times fall."""
    size, unit = timeline.span
    if unit != "second" or len(observed) < 2:
        return timeline.frequency
    # Mondays, Wednesdays and Fridays are no fixed span apart, and yet they are days.
    step = size if timeline.is_even else np.gcd.reduce(((observed - observed[0]).total_seconds()).astype(int))
    opening = Opening.of(observed, int(step // 60)) if step and not step % 60 else None
    if opening is None or opening == WEEKDAYS:
        return "weekday" if opening or are_weekdays(timeline) else timeline.frequency
    first, last = opening.clock(observed[[0, -1]])
    if not timeline.is_even and len(observed) < _MOST * (last - first):
        return timeline.frequency
    return f"day, {opening}" if opening.step == DAY else f"{opening.step} minutes, {opening}"


def are_weekdays(timeline: Timeline) -> bool:
    """Two weeks of days without a weekend are too few for a test, and enough for so common a calendar."""
    days = timeline.distinct
    return timeline.span == (60 * DAY, "second") and len(days) >= 10 and not WEEKDAYS.is_closed(days).any()


def _suits(times: pd.Series, groups: Ints | None, frequency: str | None) -> bool:
    try:
        return frequency is not None and Timeline(times, groups, frequency).is_even
    except SpecError:
        return False


def _on_months(times: pd.Series) -> pd.Series | None:
    """Each time on the nearest first, last or other usual day of a month, if most lie on one and the rest close by."""
    day = 31 if times.dt.is_month_end.mean() > 0.5 else int(times.dt.day.mode()[0])
    months = (times.dt.to_period("M") + shift for shift in (-1, 0, 1))
    options = pd.concat(
        [each.dt.start_time + (each.dt.days_in_month.clip(upper=day) - 1) * _DAY for each in months], axis=1
    )
    misses = options.sub(times.dt.normalize(), axis="index").abs()
    nearest = misses.min(axis="columns")
    if nearest.max() > 7 * _DAY or (nearest < _DAY).mean() < _MOST:
        return None
    return pd.Series(options.to_numpy()[np.arange(len(times)), misses.to_numpy().argmin(axis=1)])
