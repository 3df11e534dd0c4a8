"""What the pooled regression knows of a series at an origin. No feature looks beyond that origin.

Each is in the response's units and is a distance from the series' present level, so that series of any size share
their coefficients (Montero-Manso and Hyndman, 2021).
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints

NAMES = (
    *("last season", "last 3 seasons", "mean season", "median season", "proportional season"),
    *("last value", "value before", "third last value", "last values"),
    *("mean of a season", "mean of 2 seasons", "mean of 2 windows", "drift"),
    *("last week", "mean week", "median week"),
    *("last year", "mean year", "median year", "same date", "time of year"),
)
_YEARS = 3
_NEIGHBOURS = np.array([-3, -2, -1, 1, 2, 3])  # in seasons
_LONGEST_WINDOW = 12


class Cycles(NamedTuple):
    season: int
    week: int = 0
    """Its steps, if the season is a day."""
    is_daily: bool = False
    """The steps are days, and the season is a week."""

    @classmethod
    def of(cls, season: int, days_per_step: float | None) -> "Cycles":
        """Closed days lengthen the mean step. Times that are numbers have no days."""
        days = season * days_per_step if days_per_step and season > 1 else np.inf
        return cls(season, season * round(7 / days) if 0.9 < days < 4 else 0, 6 < days < 8 and season <= 7)

    @property
    def window(self) -> int:
        """The steps whose mean is the level."""
        return self.week or (4 * self.season if self.is_daily else self.season if self.season > 1 else 3)

    @property
    def reach(self) -> int:
        """The steps that the features look back."""
        return (53 * _YEARS + 8) * self.season if self.is_daily else (_LONGEST_WINDOW + 1) * self.window


class Features(NamedTuple):
    level: Floats
    scale: Floats
    """The series' usual change over a season."""
    matrix: Floats
    """A column for each of `NAMES`. It is zero where the series is too short, or has no such cycle."""
    activity: Floats
    """The share of the recent responses that are not zero."""


class _Running:
    """Means over any stretch of steps, without the gaps."""

    def __init__(self, values: Floats) -> None:
        start = np.zeros((1, values.shape[1]))
        self._sums = np.vstack([start, np.nancumsum(values, axis=0)])
        self._counts = np.vstack([start, np.cumsum(~np.isnan(values), axis=0)])

    def mean(self, series: Ints, last: Ints, steps: int) -> Floats:
        stop, start = np.maximum(last + 1, 0), np.maximum(last + 1 - steps, 0)
        counts = self._counts[stop, series] - self._counts[start, series]
        return np.asarray((self._sums[stop, series] - self._sums[start, series]) / counts)


@dataclass(frozen=True, eq=False)
class _Seen:
    """Series as they were known at their origins. Steps have a column for each row of the features."""

    values: Floats
    running: _Running
    series: Ints
    origin: Ints

    def at(self, steps: Ints) -> Floats:
        known = (steps >= 0) & (steps <= self.origin)
        return np.where(known, self.values[np.where(known, steps, 0), self.series], np.nan)

    def mean(self, last: Ints, steps: int) -> Floats:
        return self.running.mean(self.series, np.minimum(last, self.origin), steps)

    def rounds(self, step: Ints, last: Ints, count: int, cycle: int) -> tuple[Floats, Floats]:
        """The latest values up to `last` in the step's phase of the cycle, and the mean of the cycle around each."""
        steps = step + cycle * ((last - step) // cycle - np.arange(count)[:, None])
        return self.at(steps), self.mean(steps + cycle // 2, cycle)

    def surprise(self, steps: Ints, season: int) -> Floats:
        """How far each value lay from those of its weekday in the weeks around it."""
        return self.at(steps) - _median(self.at(np.add.outer(season * _NEIGHBOURS, steps)))


def features(values: Floats, days: Floats, cycles: Cycles, series: Ints, origin: Ints, target: Ints) -> Features:
    """`values` has a row for each step and a column for each series. `days` is the clock, as far as the targets."""
    season, window = cycles.season, cycles.window
    seen = _Seen(values, _Running(values), series, origin)
    with np.errstate(invalid="ignore", divide="ignore"):
        level = seen.mean(origin, window)
        changes = _Running(_changes(values, season))
        scale = _mean(np.array([changes.mean(series, origin, times * window) for times in (4, _LONGEST_WINDOW)]))
        scale = np.where(np.isnan(scale), np.abs(level) / 2, scale)
        seasons = _seasons(seen, target, level, cycles)
        columns = [
            *seasons,
            *_latest(seen, level, season),
            *(seen.mean(origin, steps) - level for steps in (season, 2 * season, 2 * window)),
            scale,
            *_weeks(seen, target, cycles),
            *_years(seen, target, days, cycles, np.nan_to_num(seasons[3])),
        ]
        activity = _Running(np.where(np.isnan(values), np.nan, values != 0)).mean(series, origin, 4 * window)
    return Features(level, scale, np.nan_to_num(np.column_stack(columns), posinf=0, neginf=0), activity)


def _changes(values: Floats, season: int) -> Floats:
    changes = np.full(values.shape, np.nan)
    changes[season:] = np.abs(values[season:] - values[:-season])
    return changes


def _seasons(seen: _Seen, target: Ints, level: Floats, cycles: Cycles) -> list[Floats]:
    values, around = seen.rounds(target, seen.origin, 8 if cycles.week or cycles.is_daily else 5, cycles.season)
    effects, ratios = values - around, values / around
    is_amount = ~((values < 0) | (around <= 0) | (ratios > cycles.season)).any(axis=0)
    proportional = np.where(is_amount, level * (_mean(ratios) - 1), _mean(effects))
    return [effects[0], _mean(effects[:3]), _mean(effects), _median(effects), proportional]


def _latest(seen: _Seen, level: Floats, season: int) -> list[Floats]:
    """Seasonally adjusted."""
    adjusted = []
    for back in range(min(max(season // 2, 3), 6)):
        step = seen.origin - back
        effect = np.nan_to_num(_mean(np.subtract(*seen.rounds(step, step - 1, 4, season))))
        adjusted.append(seen.at(step) - level - effect)
    return [*adjusted[:3], _mean(np.array(adjusted))]


def _weeks(seen: _Seen, target: Ints, cycles: Cycles) -> list[Floats]:
    if not cycles.week:
        return [np.zeros(len(target))] * 3
    effects = np.subtract(*seen.rounds(target, seen.origin, 4, cycles.week))
    return [effects[0], _mean(effects), _median(effects)]


def _years(seen: _Seen, target: Ints, days: Floats, cycles: Cycles, weekday: Floats) -> list[Floats]:
    """What followed this time in earlier years: on the same weekday, on the same date, and in the week around."""
    if not cycles.is_daily:
        return [np.zeros(len(target))] * 5
    season, years = cycles.season, np.arange(1, _YEARS + 1)[:, None]
    steps, then = target - 52 * season * years, seen.mean(seen.origin - 52 * season * years, cycles.window)
    effects = seen.at(steps) - then - weekday
    same_date = _median(seen.surprise(_earlier_alike(_dates(days), target), season))
    around = _mean(seen.mean(steps + season // 2, season) - then)
    return [effects[0], _mean(effects), _median(effects), same_date, around]


def _dates(days: Floats) -> Ints:
    """A number for each day of the year, and -1 for a step whose date is not known."""
    dates = np.nan_to_num(days).astype(np.int64).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    return np.where(np.isnan(days), -1, 31 * (months.astype(int) % 12) + (dates - months).astype(int))


def _earlier_alike(kinds: Ints, target: Ints) -> Ints:
    """For each target, the latest steps before it that are of its kind; -1 for none. Kinds below zero are no kind."""
    order = np.argsort(kinds, kind="stable")
    follows = (np.diff(kinds[order]) == 0) & (kinds[order][1:] >= 0)
    before = np.full(len(kinds) + 1, -1)
    before[order[1:][follows]] = order[:-1][follows]
    steps = [before[target]]
    while len(steps) < _YEARS:
        steps.append(before[steps[-1]])
    return np.array(steps)


def _mean(values: Floats) -> Floats:
    """Along the first axis and without the gaps, as is the median. NumPy's own warn, and are slow on small arrays."""
    known = ~np.isnan(values)
    return np.asarray(np.where(known, values, 0).sum(axis=0) / known.sum(axis=0))


def _median(values: Floats) -> Floats:
    count = (~np.isnan(values)).sum(axis=0)
    middle = np.stack([np.maximum(count - 1, 0) // 2, count // 2])
    return np.asarray(np.take_along_axis(np.sort(values, axis=0), middle, axis=0).mean(axis=0))
