"""Days that differ from their week each time they come round, such as Christmas or a public holiday.

Each occasion has a prior probability of any effect, and a wide prior on its size. Any day may also be a shock, so one
storm does not make its date special. Occasions are taken in the order of their posterior odds, and a day has only one.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy import ndimage, sparse

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.times import occasions
from prefect_parsimony.data.times.cycles import SeriesCalendar

_FEWEST_STEPS = 28
_LEVEL_DAYS, _PATTERN_WEEKS = 35, 13  # of the running medians
_SIZES = np.geomspace(1, 200, 20)  # of an effect, in standard deviations of the noise
_FINER = np.linspace(0.5, 1.5, 51)
_FREEDOM = 4
_SHOCK_DENSITY = 0.001  # over its size, on the scale of `_log_density`: about one day in 300 is a shock
_VARIATION = 0.3  # of an effect from year to year, as a share of it
_BESIDE = 0.09  # the prior probability of an occasion that falls next to a special one
_MOST_OCCASIONS = 80
_LARGEST_NOISE = 3.0  # standard deviations, beyond which a day is a shock
_LASTING = 3  # days: a shock of this length at the end may be a new level
_MOST_SHOCKS = 0.06  # as a share of the days; more are a part of the series
_ERRATIC = 0.4  # noise as a share of the level, from which peaks make much of the mean


@dataclass(frozen=True)
class SpecialDays:
    """The fields are plain values, which are stored."""

    effects: dict[str, float]
    """By occasion, on an ordinary weekday's mean at the latest level. A day takes the first that it has."""
    holidays: str | None
    span: int
    """The days in a step, or 1 for shorter steps."""
    minutes: list[int]
    """The times of day."""
    week: list[list[float]]
    """The usual value by weekday and time of day."""

    def on(self, clock: Floats) -> Floats:
        """The effect at each of these times, which are in days."""
        if not (self.effects and len(clock)):
            return np.zeros(len(clock))
        days, minutes = _parted(clock)
        found, ranks = occasions.between(days.min(), days.max(), self.holidays, self.span), dict[int, int]()
        order = {name: rank for rank, name in enumerate(self.effects)}
        for day, name, prior in zip(found.day.tolist(), found.name.tolist(), found.prior.tolist(), strict=True):
            rank = order.get(name, order.get(occasions.ANY_HOLIDAY, len(order)) if prior == occasions.HOLIDAY else None)
            ranks[day] = min(ranks.get(day, len(order)), len(order) if rank is None else rank)
        sizes = np.array([*self.effects.values(), 0.0])[[ranks.get(day, -1) for day in days.tolist()]]
        slots = np.minimum(np.searchsorted(self.minutes, minutes), len(self.minutes) - 1)
        return _effects(np.array(self.week), sizes, _weekdays(days), slots)


class Learned(NamedTuple):
    days: SpecialDays
    effects: Floats
    """For each row."""
    shocks: Floats
    """For each row, the part of an unexplained day's deviation that lies beyond any ordinary one."""


def learn(y: Floats, clock: Floats, calendar: SeriesCalendar, in_logs: bool) -> Learned | None:
    """None for too few days or too long a step."""
    (days, minutes), span = _parted(clock), max(round(calendar.step), 1)
    dates, day = np.unique(days, return_inverse=True)
    if len(dates) < _FEWEST_STEPS or span > occasions.LONGEST_STEP or (span > 1 and not calendar.holidays):
        return None
    times, slot = np.unique(minutes if calendar.step < 1 else np.zeros_like(minutes), return_inverse=True)
    weekdays, is_amount = _weekdays(dates), not in_logs and y.min() >= 0
    shape = _hours(y, weekdays[day], slot, np.ones(len(y)))
    means = np.bincount(day, y - shape[weekdays[day], slot]) / np.bincount(day)
    level, pattern = _usual(means, weekdays if span == 1 else None)
    height = level + np.pad(np.convolve(pattern, np.ones(7) / 7, "valid"), 3, mode="edge")
    growth = np.clip(height / height[-1], 0.25, 4) if is_amount and height[-1] > 0 else np.ones(len(dates))
    rest = (means - level - pattern) / growth
    noise = 1.35 * np.minimum(np.abs(rest), np.quantile(np.abs(rest), 0.9)).mean()
    noise = max(noise, 0.005 * np.abs(rest).max())
    if not noise > 1e-9 * np.abs(y).max():
        return None
    recent = slice(-364, None)
    usual = _by_weekday((pattern / growth)[recent], weekdays[recent], np.zeros_like(weekdays[recent]), growth[recent])
    is_ordinary = np.abs(rest) < _LARGEST_NOISE * noise
    week = level[-1] + usual + _hours(y / growth[day], weekdays[day], slot, is_ordinary[day] + 1e-6)
    is_erratic = is_amount and noise > _ERRATIC * height[-1]
    found = occasions.between(dates[0], dates[-1], calendar.holidays, span)
    wanted = np.isin(found.day, dates) & ((found.prior >= occasions.LIKELY) | (not is_erratic))
    found = occasions.Occasions(np.searchsorted(dates, found.day[wanted]), found.name[wanted], found.prior[wanted])
    daily = week.mean(axis=1, keepdims=True)
    effects, sizes = _choose(found, rest / noise, daily / noise, weekdays)
    special = SpecialDays({}, calendar.holidays, span, times.tolist(), week.tolist())
    special = replace(special, effects={name: float(size * noise) for name, size in effects.items()})
    rest -= _effects(daily, sizes * noise, weekdays, np.zeros_like(weekdays))
    shocks = np.zeros(len(dates)) if is_erratic or span > 1 else _shocks(rest, _LARGEST_NOISE * noise)
    own = _effects(week, (sizes * noise)[day], weekdays[day], slot)
    return Learned(special, own * growth[day], (shocks * growth)[day] * _shares(week)[weekdays[day], slot])


def _parted(clock: Floats) -> tuple[Ints, Ints]:
    days, minutes = np.divmod(np.round(clock * 1_440).astype(np.int64), 1_440)
    return days, minutes


def _weekdays(days: Ints) -> Ints:
    return (days + 3) % 7


def _by_weekday(values: Floats, weekdays: Ints, slots: Ints, weights: Floats) -> Floats:
    """The means by weekday and time of day. Where there is none, that of the time of day stands in."""
    width = int(slots.max()) + 1
    cells = weekdays * width + slots
    sums, counts = (np.bincount(cells, each, 7 * width).reshape(7, -1) for each in (weights * values, weights))
    return np.asarray(np.where(counts, sums / np.maximum(counts, 1e-300), sums.sum(axis=0) / counts.sum(axis=0)))


def _hours(values: Floats, weekdays: Ints, slots: Ints, weights: Floats) -> Floats:
    """For each weekday, how far each time of day lies from the day's mean."""
    means = _by_weekday(values, weekdays, slots, weights)
    return np.asarray(means - means.mean(axis=1, keepdims=True))


def _usual(means: Floats, weekdays: Ints | None) -> tuple[Floats, Floats]:
    """The level and the weekly pattern, as running medians, which special days do not move."""
    pattern = np.zeros(len(means))
    if weekdays is None:
        return _running(means, _PATTERN_WEEKS), pattern
    distinct = np.unique(weekdays)
    level = _running(ndimage.uniform_filter1d(means, len(distinct)), _LEVEL_DAYS)
    for weekday in distinct:
        pattern[weekdays == weekday] = _running((means - level)[weekdays == weekday], _PATTERN_WEEKS)
    return _running(means - pattern, _LEVEL_DAYS), pattern


def _running(values: Floats, width: int) -> Floats:
    return np.asarray(ndimage.median_filter(values, min(width, (len(values) - 1) | 1), mode="mirror"))


def _shares(week: Floats) -> Floats:
    """How a change in a day's mean falls on its times: in proportion to them if they are amounts."""
    means = week.mean(axis=1, keepdims=True)
    if week.min() < -0.1 * means.min() or means.min() <= 0:
        return np.ones_like(week)
    return np.asarray(week / means)


def _effects(week: Floats, sizes: Floats, weekdays: Ints, slots: Ints) -> Floats:
    """A quiet day first comes to resemble the quietest weekday, and a busy one the busiest.

    So a holiday takes much from a Monday and little from a Sunday, and has a Sunday's hours.
    """
    means = week.mean(axis=1)
    extreme = np.where(sizes < 0, means.argmin(), means.argmax())
    gap = means[extreme] - np.median(means)
    share = np.minimum(np.abs(sizes) / np.maximum(np.abs(gap), 1e-300), 1)
    likeness = share * (week[extreme, slots] - week[weekdays, slots])
    return np.asarray(likeness + (sizes - share * gap) * _shares(week)[extreme, slots])


def _log_density(errors: Floats, scale: Floats | float) -> Floats:
    return np.asarray(-(_FREEDOM + 1) / 2 * np.log1p((errors / scale) ** 2 / _FREEDOM) - np.log(scale))


def _choose(found: occasions.Occasions, rest: Floats, week: Floats, weekdays: Ints) -> tuple[dict[str, float], Floats]:
    """The effects by occasion and by day, in standard deviations of the noise. `found` has places in `rest`."""
    names, first, occasion = np.unique(found.name, return_index=True, return_inverse=True)
    priors, grid = found.prior[first], np.append(-_SIZES, _SIZES)
    weights = np.abs(grid) ** -0.25 / np.sum(np.abs(grid) ** -0.25)
    expected = _effects(week, grid, np.arange(7)[:, None], np.zeros(1, int))[weekdays]
    as_shock = np.log(_SHOCK_DENSITY / (np.abs(rest[:, None]) + _LARGEST_NOISE))
    support = np.logaddexp(_log_density(rest[:, None] - expected, np.hypot(1, _VARIATION * expected)), as_shock)
    support -= np.logaddexp(_log_density(rest[:, None], 1.0), as_shock)
    members = sparse.csr_array((np.ones(len(occasion)), (occasion, found.day)), (len(names), len(rest)))
    fewest, is_holiday = np.where(priors >= occasions.LIKELY, 1, 2), priors == occasions.HOLIDAY
    effects, sizes, free = dict[str, float](), np.zeros(len(rest)), np.ones(len(rest), bool)
    posterior, counts = np.zeros((len(names), len(grid))), np.zeros(len(names))
    evidence, changed = np.zeros(len(names)), np.arange(len(names))
    while len(names) and len(effects) < _MOST_OCCASIONS:
        some = members[changed]
        logs, counts[changed] = some @ (support * free[:, None]), some @ free
        scaled = weights * np.exp(logs - logs.max(axis=1, keepdims=True))
        posterior[changed] = scaled / scaled.sum(axis=1, keepdims=True)
        evidence[changed] = logs.max(axis=1) + np.log(scaled.sum(axis=1))
        odds = np.where(counts >= fewest, evidence + np.log(priors / (1 - priors)), -np.inf)
        if odds[best := odds.argmax()] <= 0:
            break
        own = np.zeros(len(rest), bool)
        own[found.day[occasion == best]] = True
        own &= free
        size = _refined(float(posterior[best] @ grid), rest[own], week, weekdays[own])
        sizes[own] = effects[str(names[best])] = float(size / (1 + np.exp(-odds[best])))
        free, changed = free & ~own, np.unique(occasion[own[found.day]])
        priors = np.where(2 * (members @ _beside(own)) > np.maximum(counts, 2), np.maximum(priors, _BESIDE), priors)
    if is_holiday.any():  # one that is yet to be seen is taken to be like the usual one
        usual = np.median([sizes[found.day[occasion == each]].mean() for each in np.flatnonzero(is_holiday)])
        effects |= {str(name): 0.0 for name in names[is_holiday] if name not in effects}
        effects[occasions.ANY_HOLIDAY] = float(usual)
    return effects, sizes


def _refined(size: float, rest: Floats, week: Floats, weekdays: Ints) -> float:
    """The posterior mean on a finer grid. The scale is held fixed, or the smaller sizes would be favoured."""
    expected = _effects(week, size * _FINER, weekdays[:, None], np.zeros(1, int))
    logs = _log_density(rest[:, None] - expected, np.hypot(1, _VARIATION / 3 * size)).sum(axis=0)
    return float(size * np.average(_FINER, weights=np.exp(logs - logs.max())))


def _beside(days: Flags) -> Flags:
    return np.asarray(np.append(days[1:], False) | np.append(False, days[:-1]))


def _shocks(rest: Floats, limit: float) -> Floats:
    excess = rest - np.clip(rest, -limit, limit)
    if (run := int((rest * np.sign(rest[-1]) > limit)[::-1].argmin())) >= _LASTING:
        excess[-run:] = 0
    return excess if np.mean(np.abs(excess) > limit) <= _MOST_SHOCKS else np.zeros(len(rest))
