"""Times as steps, and the row that lies some steps before another in the same group."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.core.arrays import Flags, Floats, Ints
from prefect_parsimony.errors import SpecError

# A time may miss its step by this share of a step: an hour of daylight saving, or a month as 0.083 years.
_SLACK = 0.05
_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
_MONTHS = {"month": 1, "quarter": 3, "year": 12}
_SPELLINGS = {
    "second": "s",
    "minute": "min",
    "hour": "h hourly",
    "day": "d daily",
    "week": "w weekly",
    "month": "m ms me monthly",
    "quarter": "q qs qe quarterly",
    "year": "y ys ye a yearly annual",
    "weekday": "b",
}
_UNITS = {word: unit for unit, words in _SPELLINGS.items() for word in (unit, f"{unit}s", *words.split())}


class Timeline:
    def __init__(self, times: pd.Series, groups: Ints | None, frequency: str | None, forecasts: bool = False) -> None:
        """For `forecasts`, days that never fall on a weekend count as weekdays, so that none is forecast."""
        self.position, self.distinct = pd.factorize(times.replace([np.inf, -np.inf], np.nan), sort=True)
        self.groups = np.zeros(len(times), dtype=int) if groups is None else groups.astype(np.int64)
        self.known = (self.position >= 0) & (self.groups >= 0)
        few = len(self.distinct) < 2
        self.frequency = frequency.strip().lower() if frequency else "observed" if few else self._inferred()
        if forecasts and not frequency and self._skips_weekends():
            self.frequency = "weekday"
        # Each distinct time, in steps.
        self.steps: Floats = np.arange(len(self.distinct), dtype=float)
        if self.frequency != "observed" and not few:
            clock, step = self._clock(self.frequency)
            self.steps = (clock - clock[0]) / step

    @cached_property
    def keys(self) -> Ints:
        """Per row, one number for its group and step; -1 without them."""
        first_of_step = np.append(np.searchsorted(self.steps, self.steps - 1e-9), -1)
        return np.where(self.known, self.groups * len(self.steps) + first_of_step[self.position], -1)

    @cached_property
    def _first_steps(self) -> Floats:
        steps = pd.Series(np.append(self.steps, np.nan)[self.position])
        return np.asarray(steps.groupby(self.groups).transform("min"))

    def earlier(self, lag: int) -> tuple[Ints, Flags]:
        """Per row, the row `lag` steps earlier or -1, and whether that lies before the start of its series."""
        if not self.known.any():
            return np.full(len(self.known), -1), self.known
        wanted = self.steps - lag
        nearest = pd.Index(self.steps).unique().get_indexer(wanted, method="nearest", tolerance=_SLACK)
        found = np.where(nearest < 0, -1, np.unique(self.steps, return_index=True)[1][nearest])[self.position]
        keys, rows = np.unique(self.keys, return_index=True)
        place = pd.Index(keys).get_indexer(self.groups * len(self.steps) + found)
        before_start = self.known & (wanted[self.position] < self._first_steps - _SLACK)
        return np.where(self.known & (found >= 0) & (place >= 0), rows[place], -1), before_start

    @property
    def span(self) -> tuple[float, str]:
        """One step, in `second`s, `month`s or `weekday`s; for times that are numbers, in their own unit."""
        if self.frequency == "observed":
            return 1.0, "observed"
        count, unit = _parsed(self.frequency)
        if unit in _SECONDS:
            return count * _SECONDS[unit], "second"
        return (count * _MONTHS[unit], "month") if unit in _MONTHS else (count, unit)

    @property
    def is_even(self) -> bool:
        """Whether every time lies on a whole step."""
        return bool((np.abs(self.steps - np.round(self.steps)) <= _SLACK).all())

    @property
    def whole_steps(self) -> Ints:
        """Per row; -1 without a time."""
        return np.append(np.round(self.steps).astype(np.int64), -1)[self.position]

    @property
    def season(self) -> int:
        """The steps in the shortest of a day, a week and a year that holds several; 1 if none does."""
        count, unit = self.span
        cycles = {"second": (86_400, 604_800, 52 * 604_800), "month": (12,), "weekday": (5,)}.get(unit, ())
        return next((int(cycle // count) for cycle in cycles if cycle > count and cycle % count == 0), 1)

    def following(self, position: int, count: int) -> pd.Index:
        """The next times after one of the distinct ones; none where steps are only observed."""
        (size, unit), last, steps = self.span, self.distinct[position], range(1, count + 1)
        if unit == "observed":
            return self.distinct[:0]
        if unit == "month":
            day = 31 if self.distinct.is_month_end.all() else int(pd.Series(self.distinct.day).mode().max())
            return pd.DatetimeIndex([last + pd.DateOffset(months=round(size) * step, day=day) for step in steps])
        if unit == "weekday":
            return pd.DatetimeIndex([last + pd.offsets.BDay(round(size) * step) for step in steps])
        return pd.Index([last + step * (pd.Timedelta(seconds=size) if unit else size) for step in steps])

    def _skips_weekends(self) -> bool:
        if self.span != (_SECONDS["day"], "second"):
            return False
        return len(self.distinct) >= 10 and bool((self.distinct.day_of_week < 5).all())

    def _seconds(self) -> Floats:
        return np.asarray((self.distinct - self.distinct[0]).total_seconds(), dtype=float)

    def _months(self) -> Floats:
        return np.asarray(self.distinct.year * 12 + self.distinct.month, dtype=float)

    def _clock(self, frequency: str) -> tuple[Floats, float]:
        count, unit = _parsed(frequency)
        dates = isinstance(self.distinct, pd.DatetimeIndex)
        if count and not dates and not unit:
            return np.asarray(self.distinct, dtype=float), count
        if count and dates and unit in _SECONDS:
            return self._seconds(), count * _SECONDS[unit]
        if count and dates and unit in _MONTHS:
            if not self._spacings(self._months()).all():
                raise SpecError(
                    f"data.frequency: {frequency!r} counts {unit}s, but a series has several times in one month. "
                    "Spell a shorter unit out, as in `15 minutes`."
                )
            return self._months(), count * _MONTHS[unit]
        if count and dates and unit == "weekday":
            days = self.distinct.to_numpy().astype("datetime64[D]")
            return np.busday_count(days[0], days).astype(float), count
        valid = f"a span such as `2 weeks`, in {', '.join(_SPELLINGS)}" if dates else "a number, as the times are"
        raise SpecError(f"data.frequency: {frequency!r} is not valid. Give `observed`, or {valid}.")

    def _inferred(self) -> str:
        """The commonest spacing; for dates that lie whole months apart, in months."""
        if not isinstance(self.distinct, pd.DatetimeIndex):
            return repr(self._commonest(np.asarray(self.distinct, dtype=float)))
        seconds, months, day = self._seconds(), self._months(), self.distinct.day
        step = self._commonest(seconds)
        same_day = ((day == day.max()) | self.distinct.is_month_end).all()
        evenly_spaced = np.allclose(seconds / step, np.round(seconds / step), rtol=0, atol=1e-3)
        if step >= 28 * _SECONDS["day"] and (same_day or not evenly_spaced) and self._spacings(months).all():
            return f"{self._commonest(months)} months"
        return f"{step} seconds"

    def _spacings(self, clock: Floats) -> Floats:
        """Between the neighbouring times of each group."""
        group, position = np.divmod(np.unique((self.groups * len(clock) + self.position)[self.known]), len(clock))
        within = np.diff(clock[position])[np.diff(group) == 0]
        return within if len(within) else np.diff(clock)

    def _commonest(self, clock: Floats) -> float:
        spacings = self._spacings(clock)
        _, first, counts = np.unique(np.round(np.log(spacings), 6), return_index=True, return_counts=True)
        commonest = float(spacings[first[counts.argmax()]])
        # A whole-number clock is exact. A decimal one is rounded, and the mean spacing undoes that.
        return (
            commonest if commonest.is_integer() else float(spacings[np.abs(spacings / commonest - 1) < _SLACK].mean())
        )


def _parsed(frequency: str) -> tuple[float, str]:
    match = re.fullmatch(r"([0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?)?\s*([a-z]*)", frequency)
    return (float(match[1] or 1), _UNITS.get(match[2], match[2])) if match else (0.0, "")


def spell_time(time: Any) -> str:
    return str(time).removesuffix(" 00:00:00") if isinstance(time, pd.Timestamp) else f"{time:.12g}"
