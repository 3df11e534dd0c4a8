"""A log of events as series: the sum of each step, which is zero for a step without a row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.times import zones
from prefect_parsimony.data.times.silence import allowed_silence
from prefect_parsimony.data.times.timeline import spell_time
from prefect_parsimony.schema.errors import DataError

_PERIODS = {"hour": "h", "day": "D", "week": "W-SUN", "month": "M", "quarter": "Q", "year": "Y"}
_MOST_ROWS = 50_000_000
_LENIENCY = 3.0  # times its longest pause, for which a series may have no event before it counts as ended
_WEEKS_COMPARED = 4
_MISSED_ROWS = 4  # so many are seldom absent by chance
_STRAY_ROWS, _STRAY_GAP = 3, 10
_DAY, _WEEK = pd.Timedelta(days=1), pd.Timedelta(days=7)


class Sums(NamedTuple):
    frame: pd.DataFrame
    partial: list[pd.Timestamp]
    """The first or last step, if it was left out because the log covers only a part of it."""


def sum_by(
    log: pd.DataFrame, unit: str, time: str, response: str, keys: Sequence[str] = (), zone: str | None = None
) -> Sums:
    """Each row of `log` has a time and a response. `keys` tell its series apart, and any other column describes one.

    A series runs from its own first event to the log's last step, or to its own last event if it has ended.
    Raises `DataError`.
    """
    log = log.sort_values(time, kind="stable")
    _require_no_stray_time(log[time], unit)
    periods = log[time].dt.to_period(_PERIODS[unit])
    calendar = pd.period_range(periods.iloc[0], periods.iloc[-1] + 1).start_time.as_unit("us")
    places, times = periods.array.asi8 - periods.iloc[0].ordinal, pd.DatetimeIndex(log[time])
    last = len(calendar) - 2
    is_finer = not (times == calendar[places]).all()  # otherwise each row stands for its whole step
    cut = {0: is_finer and _starts_late(times, calendar[0])}
    cut[last] = cut.get(last) or (is_finer and _ends_early(times, calendar[-1]))
    first, last = int(cut[0]), last - int(cut[last])
    if last < first:
        raise DataError(f"{time} covers no whole {unit}. Sum by a shorter step.")
    series = log.groupby(list(keys), dropna=False, observed=True).ngroup() if keys else np.zeros(len(log), dtype=int)
    groups = pd.Series(np.arange(len(log))).groupby(np.asarray(series)).indices.values()
    if sum(last - places[rows[0]] for rows in groups) > _MOST_ROWS:
        raise DataError(f"The sums by {unit} would pass {_MOST_ROWS:,} rows. Sum by a longer step.")
    y, parts, step = log[response].to_numpy(), [], calendar[1] - calendar[0]
    for rows in groups:
        own = places[rows]
        start = max(own[0] + (is_finer and own[0] < last and _starts_late(times[rows], calendar[own[0]])), first)
        has_ended = calendar[last] - calendar[own[-1]] > allowed_silence(calendar[own], step, _LENIENCY)
        steps = np.arange(start, (own[-1] if has_ended else last) + 1)
        parts.append((np.full(len(steps), rows[-1]), steps, np.bincount(own, y[rows], len(calendar))[steps]))
    latest, steps, sums = map(np.concatenate, zip(*parts, strict=True))
    frame = log.iloc[latest].assign(**{time: calendar[steps], response: sums})
    frame = frame[~zones.are_skipped(calendar[steps], zone if unit == "hour" else None)].reset_index(drop=True)
    return Sums(frame, [calendar[place] for place, is_cut in cut.items() if is_cut])


def _ends_early(times: pd.DatetimeIndex, end: pd.Timestamp) -> bool:
    """Whether the rest of the last step had events in the weeks before, so that their absence means a cut."""
    return _lacks_rows(times[-1] - times[::-1], end - times[-1], _are_dates(times), is_open=True)


def _starts_late(times: pd.DatetimeIndex, start: pd.Timestamp) -> bool:
    return _lacks_rows(times - times[0], times[0] - start, _are_dates(times), is_open=False)


def _are_dates(times: pd.DatetimeIndex) -> bool:
    return bool(times.is_normalized)


def _lacks_rows(inward: pd.TimedeltaIndex, rest: pd.Timedelta, are_dates: bool, *, is_open: bool) -> bool:
    """`inward` counts from the log's outermost row, and `rest` from there out to the edge of its step.

    The rest is compared with the same hours and days of other weeks, so a month that ends on a closed day is whole.
    """
    cycle = _WEEK if are_dates or inward[-1] > 2 * _WEEK else _DAY
    shifts = pd.TimedeltaIndex([cycle * (rest // cycle + 1 + each) for each in range(_WEEKS_COMPARED)])
    if not len(shifts := shifts[shifts <= inward[-1]]):
        return False
    counts = inward.searchsorted(shifts) - inward.searchsorted(shifts - rest, side="right" if is_open else "left")
    return bool(counts.mean() >= _MISSED_ROWS or (are_dates and counts.min() > 0 and len(counts) > 1))


def _require_no_stray_time(times: pd.Series, unit: str) -> None:
    """A mistyped year would otherwise add a year of zeros."""
    gaps = np.diff(times.dt.to_period(_PERIODS[unit]).array.asi8)
    if len(gaps) <= 4 * _STRAY_ROWS:
        return
    usual, widest = gaps[_STRAY_ROWS:-_STRAY_ROWS].max(), int(gaps.argmax())
    if gaps[widest] > _STRAY_GAP * max(usual, 1):
        place = widest if widest < _STRAY_ROWS else widest + 1
        raise DataError(
            f"{spell_time(times.iloc[place])} in {times.name} (data row {times.index[place] + 1:,}) lies "
            f"{gaps[widest]:,} {unit}s from the other times, and all between would count as zero. Correct it, or "
            "remove its row."
        )
