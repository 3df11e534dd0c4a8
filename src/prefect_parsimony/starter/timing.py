"""What `init` finds out about a table in time: its clock, its separate series, its season and what is known ahead."""

import numpy as np
import pandas as pd
import scipy

from prefect_parsimony.core.timeline import Timeline
from prefect_parsimony.errors import DataError
from prefect_parsimony.formulas.tokens import quote
from prefect_parsimony.reading.columns import Column
from prefect_parsimony.record.messages import listing
from prefect_parsimony.starter import roles
from prefect_parsimony.starter.series import Series

_MOST_PREDICTORS = 8
_LONGEST_SEASON = 366


def find_time(columns: dict[str, Column]) -> str:
    """Of the dates, or else of the numbers that are named as times or that count the rows, the one with most values."""
    dates = [name for name, column in columns.items() if column.kind == "date"]
    numbers = {name: column.values for name, column in columns.items() if column.kind == "number"}
    named = [name for name in numbers if roles.is_calendar(name)]
    steps = {name: values.diff()[1:] for name, values in numbers.items()}
    counting = [name for name, own in steps.items() if len(own) and own.min() > 0.95 * own.max() > 0]
    if not (found := dates or [*counting, *named]):
        raise DataError("A forecast needs a column of dates, or of numbers that count the steps. Name it with --time.")
    return max(found, key=lambda name: (columns[name].values.nunique(), roles.is_calendar(name)))


def find_series(columns: dict[str, Column], time: str) -> str | None:
    """The column that tells the series apart, where times repeat."""
    times = columns[time].values.dropna()
    if times.is_unique:
        return None
    others = {name: column.values[times.index] for name, column in columns.items() if name != time}
    most = 2 * times.value_counts().max()
    for name in sorted(others, key=lambda name: others[name].nunique()):
        is_key = not roles.is_calendar(name) and others[name].nunique() <= most
        if is_key and not pd.DataFrame({"time": times, "series": others[name]}).duplicated().any():
            return name
    examples = listing(str(each).removesuffix(" 00:00:00") for each in times[times.duplicated()][:3])
    raise DataError(
        f"{time} repeats ({examples}), and no one column tells the series apart. Sum the rows of each time, or join "
        "the columns that name a series, or a year and a month, into one."
    )


def describe(
    response: str, y: pd.Series, columns: dict[str, Column], named: dict[str, str], predictors: list[str], horizon: int
) -> tuple[Series, int | None]:
    """With the season, where the spec must state it. `named` has the `time` column, and any `by`."""
    times = columns[named["time"]].values
    groups = pd.factorize(columns[named["by"]].values)[0] if "by" in named else np.zeros(len(y), dtype=int)
    timeline = Timeline(times, groups, None, forecasts=True)
    known = np.isfinite(y.to_numpy()) & timeline.known
    sizes = np.bincount(groups[known])
    longest = np.flatnonzero(known & (groups == sizes.argmax()))
    values = y.to_numpy()[longest[np.argsort(timeline.position[longest])]]
    has_dates, future = times.dtype.kind == "M", timeline.position > timeline.position[known].max()
    stated = None if has_dates else _season_of(values, timeline.span[0])
    terms = []
    for name in predictors:
        own = columns[name].values
        if name == named["time"] or roles.is_calendar(name) or own.groupby(groups).nunique().max() < 2:
            continue
        if columns[name].kind == "number" and _counts_rows(own):
            continue
        if future.any() and own[future].notna().all():
            terms.append(quote(name))
        elif columns[name].kind == "number" and len(values) > 5 * horizon:
            terms.append(f"lag({quote(name)}, {horizon})")
    series = Series(
        response=quote(response),
        time=quote(named["time"]),
        horizon=horizon,
        season=stated or timeline.season,
        has_dates=has_dates,
        is_daily=timeline.span in ((86_400, "second"), (1, "weekday")),
        values=values,
        shortest=int(sizes[sizes > 0].min()),
        predictors=terms[:_MOST_PREDICTORS],
    )
    return series, stated


def _counts_rows(values: pd.Series) -> bool:
    return values.diff().nunique() == 1


def calendar_terms(name: str, times: pd.Series) -> list[str]:
    """For a regression on dates: the cycles that they span at least twice."""
    if times.dtype.kind != "M":
        return []
    days, step = (times.max() - times.min()).days, times.drop_duplicates().sort_values().diff().median().days
    terms = [f"month({quote(name)})"] if days >= 700 and step < 100 else []
    return [*terms, f"weekday({quote(name)})"] if days >= 14 and step < 2 else terms


def _season_of(values: np.ndarray, step: float) -> int | None:
    """For times that are numbers: the steps in a year if they are its fractions, or a clear cycle in the changes."""
    if step <= 0.5 and round(1 / step) in (4, 12, 52):
        return round(1 / step)
    changes = np.diff(values) - np.diff(values).mean() if len(values) > 12 else np.zeros(1)
    if not changes.any():
        return None
    lags = min(len(changes) // 3, _LONGEST_SEASON)
    correlations = scipy.signal.correlate(changes, changes)[len(changes) - 1 :][: lags + 1] / (changes @ changes)
    peak = correlations[3:].max()
    if peak < max(0.3, 4 / np.sqrt(len(changes))):
        return None
    return 3 + int(np.argmax(correlations[3:] > 0.85 * peak))  # the shortest, and no multiple of it
