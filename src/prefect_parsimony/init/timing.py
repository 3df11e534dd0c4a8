"""What `init` finds out about a table in time: its clock, its separate series, its season and what is known ahead."""

import re
from itertools import islice

import numpy as np
import pandas as pd
import scipy

from prefect_parsimony.data.reading import dates, periods
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.data.reading.wide import reshaping_advice
from prefect_parsimony.data.times.cycles import calendar_of
from prefect_parsimony.data.times.timeline import SLACK, Timeline
from prefect_parsimony.init import names
from prefect_parsimony.init.series import SeriesPlan
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.formula.tokens import quote
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.selection.validation.series import require_even_steps
from prefect_parsimony.selection.validation.series_rows import series_calendar

_MOST_PREDICTORS = 8
_LONGEST_SEASON = 366


def find_time(columns: dict[str, TypedColumn], unusable: dict[str, str]) -> str:
    """The column with most values among the dates, else the years, else the numbers that count or name times."""
    dated = [name for name, column in columns.items() if column.kind == "date"]
    if not dated and (unread := [why for why in unusable.values() if "date" in why or "months" in why]):
        raise DataError(f"{unread[0]}.")
    numbers = {name: column.values for name, column in columns.items() if column.kind == "number"}
    named = sorted(filter(_is_calendar, numbers), key=lambda name: -numbers[name].nunique())
    steps = {name: values.diff()[1:] for name, values in numbers.items()}
    counting = [name for name, own in steps.items() if len(own) and own.min() > 0.95 * own.max() > 0]
    years = [name for name in (*named, *counting) if are_years(name, columns[name]) and numbers[name].nunique() > 2]
    # A row's number is the time only for want of a better one: in a panel it runs on from one series into the next.
    complete = (name for name in (*years, *named) if numbers[name].nunique() > 2 and _is_whole_time(columns, name))
    if not (found := dated or list(islice(complete, 1)) or years or [*counting, *named]):
        advice = reshaping_advice([*columns, *unusable]) or "Name it with --time."
        raise DataError(f"A forecast needs a column of dates, or of numbers that count the steps. {advice}")
    return max(found, key=lambda name: (columns[name].values.nunique(), _is_calendar(name)))


def _is_whole_time(columns: dict[str, TypedColumn], name: str) -> bool:
    """Whether it gives each row of a series a time of its own."""
    try:
        find_series(columns, name)
    except DataError:
        return False
    return True


def are_years(name: str, column: TypedColumn) -> bool:
    """Whole ones, or with the months as their fractions."""
    is_possible = column.kind == "number" and periods.unit_in(name) in (None, "year", "quarter", "month")
    return is_possible and periods.from_years(column.values) is not None


def hidden_dates(name: str, column: TypedColumn) -> TypedColumn | None:
    """Numbers that are dates only under a `date_format`: days such as 800102, or a spreadsheet's day numbers."""
    if column.kind != "number" or not _is_calendar(name):
        return None
    numbers = column.values.dropna()
    if numbers.between(100_101, 991_231).all() and numbers.nunique() > 31:
        read = dates.from_numbers(column.values, "%y%m%d")
        is_in_order = numbers.diff().gt(0).mean() > 0.9 or numbers.is_monotonic_decreasing
        return read if read and is_in_order and read.values.dt.year.max() < 2060 else None
    if numbers.between(20_000, 60_000).all():
        read = dates.from_numbers(column.values, "excel")
        are_months = read is not None and Timeline(read.values, None, None).span[1] == "month"
        return read if are_months or re.search("(?i)date|日期", name) else None
    return None


def _is_calendar(name: str) -> bool:
    return names.is_calendar(name) or periods.unit_in(name) is not None


def find_series(columns: dict[str, TypedColumn], time: str) -> str | None:
    """The column that tells the series apart, where times repeat."""
    times = columns[time].values.dropna()
    if times.is_unique or not Timeline(times, None, None, columns[time].how.get("timezone")).has_repeats:
        return None
    others = {name: column.values[times.index] for name, column in columns.items() if name != time}
    most = 2 * times.value_counts().max()
    for name in sorted(others, key=lambda name: others[name].nunique()):
        is_key = not _is_calendar(name) and others[name].nunique() <= most
        if is_key and not Timeline(times, pd.factorize(others[name], use_na_sentinel=False)[0], None).has_repeats:
            return name
    examples = listing(str(each).removesuffix(" 00:00:00") for each in times[times.duplicated()][:3])
    raise DataError(
        f"{time} repeats ({examples}), and no one column tells the series apart. Sum the rows of each time, or join "
        "the columns that name a series into one. If several columns make the time, pass them as in --time year,month."
    )


def describe(
    response: str,
    y: pd.Series,
    columns: dict[str, TypedColumn],
    named: dict[str, str],
    predictors: list[str],
    horizon: int,
) -> tuple[SeriesPlan, int | None]:
    """With the season, where the spec must state it. `named` has the `time` column, and any `by`."""
    times = columns[named["time"]].values
    groups = pd.factorize(columns[named["by"]].values)[0] if "by" in named else np.zeros(len(y), dtype=int)
    zone = columns[named["time"]].how.get("timezone")
    timeline = series_calendar(times, y.notna().to_numpy(), groups, None, zone)[1]
    if is_uneven := "by" not in named and _keeps_no_step(named["time"], timeline):
        timeline = Timeline(times, groups, "observed", zone)
    known = np.isfinite(y.to_numpy()) & timeline.known & ~timeline.closed
    first = pd.Series(np.where(known, timeline.position, np.nan)).groupby(groups).transform("min").to_numpy()
    sizes = np.bincount(groups[known])
    longest = np.flatnonzero(known & (groups == sizes.argmax()))
    values = y.to_numpy()[longest[np.argsort(timeline.position[longest])]]
    has_dates, future = times.dtype.kind == "M", timeline.position > timeline.position[known].max()
    future &= ~timeline.closed
    lost = ~known & ~future & ~timeline.closed & ~(timeline.known & (timeline.position < first))
    stated = None if has_dates else _season_of(values, timeline.span[0])
    terms = []
    for name in predictors:
        own = columns[name].values
        if name == named["time"] or _is_calendar(name) or own.groupby(groups).nunique().max() < 2:
            continue
        if columns[name].kind == "number" and _counts_rows(own):
            continue
        if future.any() and own[future].notna().all():
            terms.append(quote(name))
        elif columns[name].kind == "number" and len(values) > 5 * horizon:
            terms.append(f"lag({quote(name)}, {horizon})")
    series = SeriesPlan(
        response=quote(response),
        horizon=horizon,
        season=stated or timeline.season,
        calendar=calendar_of(timeline),
        lost=float(lost.mean()),
        is_uneven=is_uneven,
        values=values,
        count=int((sizes > 0).sum()),
        predictors=terms[:_MOST_PREDICTORS],
    )
    return series, stated


def _keeps_no_step(name: str, timeline: Timeline) -> bool:
    """Raises the run's `SpecError` if most times do keep one, since the others are then likely to be mistyped."""
    try:
        require_even_steps(name, timeline)
    except SpecError:
        if np.mean(np.abs(np.diff(timeline.steps) - 1) <= SLACK) > 0.5:
            raise
        return True
    return False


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
    first = 3 + int(np.argmax(correlations[3:] > 0.85 * peak))  # the shortest, and no multiple of it
    return first + int(np.argmax(correlations[first : first + first // 4 + 1]))
