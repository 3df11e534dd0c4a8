"""Values of one series that are almost surely wrong, and a last period that is not over yet."""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints

_FEWEST = 10  # values other than zero, below which nothing can be said to be usual
_APART = 4  # times the next largest surprise
_APART_IF_INTERMITTENT = 10
_SLIPPED_DIGIT = 7  # times the expected value, or as far below it
_HARMLESS = 0.3  # of the expected value
_SHORT = 0.2  # of the expected value, which an incomplete period lacks at the least
_RECENT = 120


class Suspects(NamedTuple):
    positions: Ints
    """Among the values."""
    expected: Floats


def wild(values: Floats, steps: Ints, season: int, year: float, events: Callable[[], list[Flags]]) -> Suspects:
    """Values that nothing else in the series resembles.

    `events` gives the unusual rows of each predictor. `year` is in steps.
    """
    if np.count_nonzero(values) < _FEWEST:
        return Suspects(np.zeros(0, dtype=int), np.zeros(0))
    gross = _codes_for_gaps(values) | _slipped_pair(values, steps, year, events)
    rest = np.flatnonzero(~gross)
    found, expected = _lone(values[rest], steps[rest], season, year, lambda: [each[rest] for each in events()])
    mended = values.copy()
    mended[rest[found]] = expected
    mended[gross] = np.interp(steps[gross], steps[rest], mended[rest])
    positions = np.union1d(rest[found], np.flatnonzero(gross))
    return Suspects(positions, mended[positions])


def _codes_for_gaps(values: Floats) -> Flags:
    """A run of nines such as -999 that recurs, further from all other values than those are from each other."""
    for end in (values.min(), values.max()):
        rest = values[values != end]
        is_code = re.fullmatch(r"-9{2,}(\.9+)?|9{3,}(\.9+)?", f"{end:.15g}") and len(values) - len(rest) > 1
        if is_code and len(rest) >= _FEWEST and np.abs(rest - end).min() > np.ptp(rest) > 0:
            return np.asarray(values == end)
    return np.zeros(len(values), dtype=bool)


def _slipped_pair(values: Floats, steps: Ints, year: float, events: Callable[[], list[Flags]]) -> Flags:
    """Two neighbours that dwarf all else, in a series that goes on afterwards and shows that they are not yearly."""
    sizes = np.abs(values)
    is_pair = sizes >= np.sort(sizes)[-2]
    places = np.flatnonzero(is_pair)
    is_inside = len(places) == 2 and places[1] - places[0] == 1 and not is_pair[[0, -1]].any()
    is_gross = is_inside and sizes[is_pair].min() > _SLIPPED_DIGIT * sizes[~is_pair].max()
    is_once = max(steps[places[0]] - steps[0], steps[-1] - steps[places[-1]]) > year or np.isinf(year)
    return np.asarray(is_pair & bool(is_gross and is_once and not any(each[is_pair].any() for each in events())))


def _lone(values: Floats, steps: Ints, season: int, year: float, events: Callable[[], list[Flags]]) -> Suspects:
    """Single values.

    A value surprises by how far it lies outside all that its two neighbours suggest, alone or with the change of the
    season before or after. So a shift of level, and a peak that each season has, are no surprise. The largest surprises
    are wild if they stand far apart from the rest, and are a single one beyond the range of all others or a few
    with a slipped digit.
    """
    count = len(values)
    sides = np.array([np.r_[2, : count - 1], np.r_[1:count, count - 3]])
    plain, seasonal = values[sides], _by_seasons(values, steps, sides, (-season, season))
    every, expected = np.vstack([plain, seasonal]), _middle(seasonal, plain)
    surprise = values - np.clip(values, np.nanmin(every, axis=0), np.nanmax(every, axis=0))
    size, most = np.abs(surprise), max(3, count // 200)
    order = np.argsort(-size)[: most + 1]
    apart = _APART_IF_INTERMITTENT if np.mean(values == 0) > 0.3 else _APART
    usual = np.maximum(size[order[1:]], 2.5 * np.median(np.abs(values - expected)))
    is_slip = (np.abs(values) >= _SLIPPED_DIGIT * np.abs(expected)) | (
        _SLIPPED_DIGIT * values * expected <= expected**2
    )
    matters = size > np.maximum(_HARMLESS * np.abs(expected), 2 * np.sign(surprise) * (expected - plain.mean(axis=0)))
    matters[-1] &= is_slip[-1]  # a new level may begin there
    found = order[:0]
    for end in np.flatnonzero(size[order[:-1]] > apart * usual) + 1:
        alike = order[len(found) : end]
        if (len(alike) > 1 and not is_slip[alike].all()) or _recur(np.sort(steps[alike]), steps, year):
            break
        found = order[:end]
    for unusual in events() if len(found) else ():
        # An event explains a peak, unless the peak has a slipped digit and several other events have none.
        matters &= ~unusual | (is_slip & (np.delete(unusual, found).sum() >= 3))
    others = np.delete(values, found)
    matters &= is_slip | (values < others.min()) | (values > others.max())
    found = np.sort(found[matters[found]])
    return Suspects(found, expected[found])


def expected_if_incomplete(values: Floats, steps: Ints, season: int) -> float | None:
    """What the last value should have been, if it falls short of that by much more than any recent one did."""
    if np.count_nonzero(values) < _FEWEST or values.min() < 0:
        return None
    kept = max(_RECENT, 2 * season)
    values, steps = values[-kept - 2 * season :], steps[-kept - 2 * season :]
    sides = np.maximum(np.arange(len(values)) - np.array([[1], [2]]), 0)
    # The lower median, since a shift of level one season ago spoils half of the estimates.
    expected = _middle(_by_seasons(values, steps, sides, (-season, -2 * season)), values[sides], lower=True)
    start = season + 2 if len(values) >= 2 * season + _FEWEST // 2 else 2  # the first season has no other to go by
    *earlier, last = (expected - values)[start:][-kept:]
    is_short = last > max(_SHORT * expected[-1], 2.5 * np.quantile(np.abs(earlier), 0.9), 1.25 * max(earlier))
    return float(expected[-1]) if is_short else None


def _by_seasons(values: Floats, steps: Ints, sides: Ints, shifts: tuple[int, int]) -> Floats:
    """For each value, each of its `sides` plus the change between the same two steps of another season, or NaN."""
    if abs(shifts[0]) == 1:
        return np.full((1, len(values)), np.nan)
    places = np.minimum(np.searchsorted(steps, steps + np.array(shifts)[:, None]), len(steps) - 1)
    others = np.where(steps[places] == steps + np.array(shifts)[:, None], values[places], np.nan)
    return np.vstack([values[sides] + other - other[sides] for other in others])


def _middle(estimates: Floats, otherwise: Floats, *, lower: bool = False) -> Floats:
    """The median of each column, and where a column has no value the mean of that in `otherwise`."""
    ordered, known = np.sort(estimates, axis=0), np.isfinite(estimates).sum(axis=0)
    middle = np.take_along_axis(ordered, np.array([(known - 1) // 2, (known - lower) // 2]), axis=0).mean(axis=0)
    return np.where(known, middle, otherwise.mean(axis=0))


def _recur(peaks: Ints, steps: Ints, year: float) -> bool:
    """Whether the peaks come at a steady pace from one end of the series to the other, as Easter does."""
    spans = np.diff(peaks)
    if not len(spans):
        return False
    pace = year if len(spans) == 1 else spans.mean()
    return bool(np.abs(spans / pace - 1).max() < 0.15 and max(peaks[0] - steps[0], steps[-1] - peaks[-1]) < 1.15 * pace)
