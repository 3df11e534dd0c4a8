"""Times as steps, and the row that lies some steps before another in the same group."""

import re
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.times import zones
from prefect_parsimony.data.times.opening import WEEKDAYS, Opening
from prefect_parsimony.schema.errors import SpecError

# A time may miss its step by this share of a step: an hour of daylight saving, or a month as 0.083 years.
SLACK = 0.05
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
    def __init__(self, times: pd.Series, groups: Ints | None, frequency: str | None, zone: str | None = None) -> None:
        """Dates are those of the local clock in `zone`."""
        self.zone = zone
        self.aside: dict[str, Flags] = {}
        """By cause, the rows whose time or response was set aside before the steps were counted."""
        self.position, self.distinct = pd.factorize(times.replace([np.inf, -np.inf], np.nan), sort=True)
        self.groups = np.zeros(len(times), dtype=int) if groups is None else groups.astype(np.int64)
        self.known = (self.position >= 0) & (self.groups >= 0)
        few = len(self.distinct) < 2
        self.frequency = frequency.strip().lower() if frequency else "observed" if few else self._inferred()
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
    def opening(self) -> Opening | None:
        return opening_of(self.frequency)

    @property
    def closed(self) -> Flags:
        """Per row, whether its time is a closed one."""
        if self.opening is None or not isinstance(self.distinct, pd.DatetimeIndex):
            return np.zeros(len(self.position), dtype=bool)
        return np.append(self.opening.is_closed(self.distinct), False)[self.position]

    @property
    def replaced(self) -> Flags:
        """Per row, whether an expected value stands in for its response."""
        none = np.zeros(len(self.position), dtype=bool)
        return self.aside.get("outlier", none) | self.aside.get("incomplete", none)

    @property
    def is_hourly_or_finer(self) -> bool:
        size, unit = self.span
        return unit == "second" and size <= _SECONDS["hour"]

    @cached_property
    def in_repeated_hour(self) -> Flags:
        """Per row, whether it is the second of its series at a time that the clock shows twice."""
        second = self.known & (pd.Series(self.keys).groupby(self.keys).cumcount().to_numpy() == 1)
        if not (self.is_hourly_or_finer and second.any()):
            return np.zeros_like(second)
        second[second] = zones.are_repeated(self.distinct[self.position[second]], self.zone)
        return np.asarray(second)

    @property
    def has_repeats(self) -> bool:
        """Whether a series has two rows at one step, for another cause than a change of clocks."""
        repeats = pd.Series(self.keys).duplicated().to_numpy() & self.known
        return bool(repeats.any() and (repeats & ~self.in_repeated_hour).any())

    @cached_property
    def _first_steps(self) -> Floats:
        steps = pd.Series(np.append(self.steps, np.nan)[self.position])
        return np.asarray(steps.groupby(self.groups).transform("min"))

    def earlier(self, lag: int) -> tuple[Ints, Flags]:
        """Per row, the row `lag` steps earlier or -1, and whether that lies before the start of its series."""
        if not self.known.any():
            return np.full(len(self.known), -1), self.known
        wanted = self.steps - lag
        if self.zone and self.is_hourly_or_finer and not self.opening:  # an hour that the clock skipped is no gap
            skipped = zones.are_skipped(self.distinct - pd.Timedelta(seconds=lag * self.span[0]), self.zone)
            wanted = wanted - skipped * _SECONDS["hour"] / self.span[0]
        nearest = pd.Index(self.steps).unique().get_indexer(wanted, method="nearest", tolerance=SLACK)
        found = np.where(nearest < 0, -1, np.unique(self.steps, return_index=True)[1][nearest])[self.position]
        keys, rows = np.unique(self.keys, return_index=True)
        place = pd.Index(keys).get_indexer(self.groups * len(self.steps) + found)
        before_start = self.known & (wanted[self.position] < self._first_steps - SLACK)
        return np.where(self.known & (found >= 0) & (place >= 0), rows[place], -1), before_start

    @property
    def span(self) -> tuple[float, str]:
        return span_of(self.frequency)

    @property
    def is_even(self) -> bool:
        """Whether every time lies on a whole step."""
        return bool((np.abs(self.steps - np.round(self.steps)) <= SLACK).all())

    @property
    def whole_steps(self) -> Ints:
        """Per row; -1 without a time."""
        return np.append(np.round(self.steps).astype(np.int64), -1)[self.position]

    @property
    def season(self) -> int:
        """The steps in the shortest of a day, a week and a year that holds several; 1 if none does."""
        count, unit = self.span
        if self.opening and unit == "second":
            return self.opening.season
        cycles = {"second": (86_400, 604_800, 52 * 604_800), "month": (12,), "weekday": (5,)}.get(unit, ())
        return next((int(cycle // count) for cycle in cycles if cycle > count and cycle % count == 0), 1)

    def season_given(self, steps: int | None) -> int:
        """The season, if the spec gives these steps. Those of a whole day or week stand for its open ones."""
        if steps and self.opening and self.span[1] == "second":
            return self.opening.steps_in(steps)
        return steps or self.season

    def following(self, position: int, count: int) -> pd.Index:
        """The next times after one of the distinct ones; none where steps are only observed."""
        (size, unit), last, steps = self.span, self.distinct[position], range(1, count + 1)
        if unit == "observed":
            return self.distinct[:0]
        if unit == "month":
            day = 31 if self.distinct.is_month_end.all() else int(pd.Series(self.distinct.day).mode().max())
            return pd.DatetimeIndex([last + pd.DateOffset(months=round(size) * step, day=day) for step in steps])
        if self.opening:
            return self.opening.after(last, np.array(steps) * (round(size) if unit == "weekday" else 1))
        return pd.Index([last + step * (pd.Timedelta(seconds=size) if unit else size) for step in steps])

    def _seconds(self) -> Floats:
        return np.asarray((self.distinct - self.distinct[0]).total_seconds(), dtype=float)

    def _months(self) -> Floats:
        return np.asarray(self.distinct.year * 12 + self.distinct.month, dtype=float)

    def _clock(self, frequency: str) -> tuple[Floats, float]:
        count, unit = _parsed(frequency)
        dates = isinstance(self.distinct, pd.DatetimeIndex)
        if count and self.opening and dates:
            return self.opening.clock(self.distinct).astype(float), count if unit == "weekday" else 1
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
        return commonest if commonest.is_integer() else float(spacings[np.abs(spacings / commonest - 1) < SLACK].mean())


def span_of(frequency: str) -> tuple[float, str]:
    """One step, in `second`s, `month`s or `weekday`s; for times that are numbers, in their own unit."""
    count, unit = _parsed(frequency)
    if unit in _SECONDS:
        return count * _SECONDS[unit], "second"
    return (count * _MONTHS[unit], "month") if unit in _MONTHS else (count, unit)


def opening_of(frequency: str) -> Opening | None:
    """None if no hour or day is closed."""
    (size, unit), times = span_of(frequency), frequency.partition(",")[2]
    if times:
        return Opening.parse(times, size / 60 if unit == "second" else 0)
    return WEEKDAYS if unit == "weekday" else None


def _parsed(frequency: str) -> tuple[float, str]:
    match = re.fullmatch(r"([0-9]*\.?[0-9]+(?:e[-+]?[0-9]+)?)?\s*([a-z]*)\s*", frequency.partition(",")[0])
    return (float(match[1] or 1), _UNITS.get(match[2], match[2])) if match else (0.0, "")


def spell_time(time: Any) -> str:
    return str(time).removesuffix(" 00:00:00") if isinstance(time, pd.Timestamp) else f"{time:.12g}"
