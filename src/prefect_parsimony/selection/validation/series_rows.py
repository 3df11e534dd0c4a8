"""A table on its calendar: times moved to their steps, and the rows that do not belong to the series set aside."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.times.steps import regular, with_open_times
from prefect_parsimony.data.times.timeline import Timeline, spell_time
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.formula.syntax import scan
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation import outliers
from prefect_parsimony.selection.validation.rows import codes_of, forecasts, timeline_of

_SHARED_BY = 3  # series, which do not all mistype one date


class InTime(NamedTuple):
    frame: pd.DataFrame
    """A time that was set aside is missing. Such a response is the expected one, which only lags and origins use."""
    timeline: Timeline | None
    findings: tuple[Finding, ...] = ()
    checked: tuple[str, ...] = ()


def in_time(spec: Spec, table: Table) -> InTime:
    """Raises `SpecError` for a frequency that does not suit the times."""
    frame, data = table.frame, spec.data
    if data.time is None or any(name not in frame for name in (spec.response, data.time, data.group) if name):
        return InTime(frame, None)
    times, groups, is_forecast = frame[data.time], codes_of(frame, data.group), forecasts(spec)
    if before_format(3) or not (is_forecast or any(scan(formula).has_lags for formula in spec.formulas())):
        return InTime(frame, timeline_of(spec, frame))
    zone = next(column.how.get("timezone") for column in table.source.columns if column.name == data.time)
    has_response = frame[spec.response].notna().to_numpy()
    if is_forecast:
        times, timeline = series_calendar(times, has_response, groups, data.frequency, zone)
    else:
        timeline = Timeline(times, groups, data.frequency, zone)
    aside = {"closed": timeline.closed, "repeated_hour": timeline.in_repeated_hour & ~timeline.closed}
    findings, checked = list(_closed_times(data.time, times, aside, has_response)), ["closed-times"]
    if (gone := aside["closed"] | aside["repeated_hour"]).any():
        times = times.mask(gone)
        timeline = Timeline(times, groups, timeline.frequency, zone)
    frame = frame.assign(**{data.time: times})
    if is_forecast:
        aside["not_started"] = _before_first_response(timeline, has_response)
        if _may_have_outliers(spec, frame, timeline):
            y, aside["outlier"], aside["incomplete"] = _without_outliers(spec, frame, timeline)
            frame = frame.assign(**{spec.response: y})
            findings += _outliers(spec, times, aside)
            checked += ["outlier", "incomplete-period"]
    timeline.aside = aside
    return InTime(frame, timeline, tuple(findings), tuple(checked))


def series_calendar(
    times: pd.Series, has_response: Flags, groups: Ints | None, frequency: str | None, zone: str | None = None
) -> tuple[pd.Series, Timeline]:
    """The times of a forecast on their steps, and those steps, which by default leave out closed hours and days."""
    times = regular(times, groups, frequency)
    timeline = Timeline(times, groups, frequency, zone)
    if frequency or times.dtype.kind != "M":
        return times, timeline
    frequency = with_open_times(
        timeline, timeline.distinct[np.unique(timeline.position[has_response & timeline.known])]
    )
    return times, timeline if frequency == timeline.frequency else Timeline(times, groups, frequency, zone)


def _closed_times(name: str, times: pd.Series, aside: dict[str, Flags], has_response: Flags) -> Iterator[Finding]:
    for cause, key in (("closed", "closed-times"), ("repeated_hour", "closed-times.repeated-hour")):
        if (rows := aside[cause] & has_response).any():
            is_many = rows.sum() > max(0.01 * len(rows), 1)
            yield finding(
                "warning" if is_many else "note", key, column=name, count=int(rows.sum()), times=_spelled(times[rows])
            )


def _before_first_response(timeline: Timeline, has_response: Flags) -> Flags:
    steps = pd.Series(np.where(has_response & timeline.known, timeline.position, np.inf))
    first = steps.groupby(timeline.groups).transform("min").to_numpy()
    return np.asarray(timeline.known & (timeline.position < first) & np.isfinite(first))


def _may_have_outliers(spec: Spec, frame: pd.DataFrame, timeline: Timeline) -> bool:
    """A response per exposure, trial or weight may differ from its neighbours for good reason."""
    y = frame[spec.response]
    is_plain = y.dtype.kind == "f" and not (spec.exposure or spec.trials or spec.weights or spec.order)
    is_series = timeline.is_even and not timeline.has_repeats
    return spec.data.outliers == "set_aside" and is_plain and is_series and y.nunique() > 2


def _without_outliers(spec: Spec, frame: pd.DataFrame, timeline: Timeline) -> tuple[Floats, Flags, Flags]:
    """The responses with expected values in place of the wild and the incomplete ones, and which rows those are."""
    given, steps = frame[spec.response].to_numpy(), timeline.whole_steps
    y, season, year = given.copy(), timeline.season_given(spec.data.season), _steps_in_a_year(timeline)
    wild, incomplete = np.zeros((2, len(y)), dtype=bool)
    predictors = frame[[name for name in frame if name not in spec.roles.values()]]
    usable = np.flatnonzero(timeline.known & np.isfinite(y))
    usable = usable[np.lexsort((steps[usable], timeline.groups[usable]))]
    for rows in np.split(usable, np.flatnonzero(np.diff(timeline.groups[usable])) + 1):
        found, expected = outliers.wild(y[rows], steps[rows], season, year, partial(_events, predictors, rows))
        y[rows[found]], wild[rows[found]] = expected, True
        y[rows[-1:]], stand_in = given[rows[-1:]], y[rows[-1:]]
        if (whole := outliers.expected_if_incomplete(y[rows], steps[rows], season)) is None:
            y[rows[-1:]] = stand_in
        else:
            y[rows[-1]], incomplete[rows[-1]], wild[rows[-1]] = whole, True, False
    shared = np.isin(steps, np.flatnonzero(np.bincount(steps[wild]) >= _SHARED_BY)) & wild
    return np.where(shared, given, y), wild & ~shared, incomplete


def _steps_in_a_year(timeline: Timeline) -> float:
    if not isinstance(times := timeline.distinct, pd.DatetimeIndex) or len(times) < 2:
        return np.inf
    return float(timeline.steps[-1] * (pd.Timedelta(days=365) / (times[-1] - times[0])))


def _events(predictors: pd.DataFrame, rows: Ints) -> list[Flags]:
    return [_unusual(values) for _, values in predictors.iloc[rows].items()]


def _unusual(values: pd.Series) -> Flags:
    """The rows of a predictor that mark an event: a rare label, or a number beyond Tukey's far fences."""
    if values.dtype.kind != "f":
        shares = values.value_counts(normalize=True, dropna=False)
        return np.asarray(~values.isin(shares.index[:1]) & (shares.max() >= 0.75))
    low, high = values.quantile([0.25, 0.75])
    return np.asarray((values < low - 3 * (high - low)) | (values > high + 3 * (high - low)))


def _outliers(spec: Spec, times: pd.Series, aside: dict[str, Flags]) -> Iterator[Finding]:
    for cause, key in (("outlier", "outlier"), ("incomplete", "incomplete-period")):
        if len(rows := np.flatnonzero(aside[cause])):
            where = {"times": _spelled(times.iloc[rows]), "rows": listing(rows[:7] + 1, total=len(rows))}
            yield finding("warning", f"{key}.rows" if spec.data.group else key, column=spec.response, **where)


def _spelled(times: pd.Series) -> str:
    distinct = times.drop_duplicates().sort_values()
    return listing(map(spell_time, distinct[:7]), total=len(distinct))
