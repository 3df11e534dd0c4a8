"""What may be wrong with a table of follow-up: several intervals for a subject, or columns filled in at its end."""

from itertools import permutations

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.detectors.giveaways import Giveaway

_FEWEST_LINKS = 10
_LINKED = 0.9
_FEWEST_TIMES, _MOST_CLOCKS = 10, 30
_EXACT = 0.995  # a correlation, which allows for rounding
_TOGETHER = 0.2
_PAST_BY_CHANCE = 10  # rows; that none is past its time then has a chance of about exp(-10)


def find_start(numbers: pd.DataFrame, time: Floats, status: Floats) -> str | None:
    """The column at which each row's interval starts, if the rows are (start, stop] as for predictors that vary.

    A later interval starts where a censored one stopped: in the row before it or, if the times are so many that they
    do not meet by chance, in any row.
    """
    stops, counts = np.unique(time[status == 0], return_counts=True)
    for name in numbers:
        start = numbers[name].to_numpy(dtype=float)
        if np.isnan(start).all() or (start > time).any():
            continue
        later = np.flatnonzero(start > np.nanmin(start))
        if len(later) < _FEWEST_LINKS:
            continue
        values, needed = np.unique(start[later], return_counts=True)
        shared = np.isin(values, stops)
        matched = np.minimum(needed[shared], counts[stops.searchsorted(values[shared])]).sum()
        are_rare = len(values) >= _FEWEST_LINKS and np.isin(values + np.diff(values).min(), stops).mean() < 0.5
        if np.mean(start[later] == time[later - 1]) > _LINKED or (are_rare and matched > _LINKED * len(later)):
            return str(name)
    return None


def find_later_columns(frame: pd.DataFrame, time: Floats) -> list[Giveaway]:
    """The columns that only the follow-up itself can have filled in."""
    if len(np.unique(time)) < _FEWEST_TIMES:
        return []
    numbers = {str(name): _in_days(column) for name, column in frame.items() if column.dtype.kind in "fM"}
    many = {
        name: values for name, values in numbers.items() if len(np.unique(values[~np.isnan(values)])) >= _FEWEST_TIMES
    }
    signs = {name: "computed" for name, values in many.items() if abs(_correlation(values, time)) > _EXACT}
    # Wherever another event did not come, the time to it is this very time, or is blank.
    others = {name: values for name, values in many.items() if name not in signs}
    came = {name: values != time for name, values in others.items() if _ends_together(values, time)}
    came |= {name: ~np.isnan(values) for name, values in others.items() if _is_noted_within(values, time)}
    signs |= dict.fromkeys(came, "other-event")
    for name, column in frame.items():
        codes, distinct = pd.factorize(column)
        marks = [codes, (codes >= 0).astype(int)] if len(distinct) == 2 else [(codes >= 0).astype(int)]
        if any(_says_the_same(mark, rows) for mark in marks for rows in came.values()):
            signs[str(name)] = "other-event"
    # Of a start and an end, the end tells the time.
    clocks = [name for name in many if name not in signs][:_MOST_CLOCKS]
    for start, end in permutations(clocks, 2):
        span = many[end] - many[start]
        if not (span < 0).any() and _correlation(span, time) > _EXACT:
            signs[end] = "end"
    return [Giveaway(name, sign) for name, sign in signs.items()]


def _in_days(column: pd.Series) -> Floats:
    if column.dtype.kind == "M":
        column = (column.dt.tz_localize(None) - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)
    values = np.asarray(column, dtype=float)
    return np.where(np.isfinite(values), values, np.nan)


def _correlation(values: Floats, time: Floats) -> float:
    known = ~np.isnan(values + time)
    if known.sum() < _FEWEST_TIMES or not (np.ptp(values[known]) and np.ptp(time[known])):
        return 0.0
    with np.errstate(all="ignore"):
        return float(np.corrcoef(values[known], time[known])[0, 1])


def _ends_together(values: Floats, time: Floats) -> bool:
    """Far more often than it equals the time of another row."""
    shuffled = np.random.default_rng(0).permutation(time)
    return bool(np.mean(values == time) > _TOGETHER + 2 * np.mean(values == shuffled))


def _is_noted_within(values: Floats, time: Floats) -> bool:
    """Often blank, and never past its row's time, although it is often past that of another row."""
    known = ~np.isnan(values)
    if known.mean() > 1 - _TOGETHER or (values > time).any():
        return False
    return bool(np.searchsorted(np.sort(time[known]), values[known]).mean() > _PAST_BY_CHANCE)


def _says_the_same(codes: Ints, came: Flags) -> bool:
    """Whether codes of two values mark the rows that had the other event, but for a few."""
    known = codes >= 0
    wrong = np.mean((codes > 0)[known] != came[known])
    return bool(min(wrong, 1 - wrong) < 0.4 * min(came.mean(), 1 - came.mean()))
