"""Where each series of a forecast under `by` stands at the table's latest time: open, closed or new."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.panel import SeriesPanel
from prefect_parsimony.data.reading import Table
from prefect_parsimony.data.times.silence import allowed_silence
from prefect_parsimony.data.times.timeline import SLACK
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.rows import values_of
from prefect_parsimony.selection.validation.series_rows import series_calendar

_MOST_CELLS = 20_000_000
_FEWEST_STEPS = 8


@dataclass(frozen=True)
class Standing:
    present: pd.Timestamp
    closed: dict[str, pd.Timestamp]
    """With the time of each one's last response."""


def standing_of(spec: Spec, table: Table, rows: Mapping[str, Ints]) -> Standing | None:
    """None unless the times are dates. Numbers may count from each series' own start."""
    times = table.frame[str(spec.data.time)]
    if times.dtype.kind != "M":
        return None
    stamps = times.where(table.frame[spec.response].notna()).to_numpy()
    own = {label: pd.DatetimeIndex(np.unique(stamps[each])).dropna() for label, each in rows.items()}
    own = {label: each for label, each in own.items() if len(each)}
    steps = {label: pd.Timedelta(np.median(np.diff(each))) for label, each in own.items() if len(each) > 1}
    if not steps:
        return None
    usual = pd.Series(steps).median()
    # A last row that stands far from the rest of its series may be mistyped, and must not close all the others.
    present = max(
        own[label][-2 if own[label][-1] - own[label][-2] > allowed_silence(own[label][:-1], step) else -1]
        for label, step in steps.items()
    )
    closed = {
        label: each[-1]
        for label, each in own.items()
        if present - each[-1] > allowed_silence(each, steps.get(label, usual))
    }
    return Standing(present, closed)


def panel_of(spec: Spec, table: Table, rows: Mapping[str, Ints], standing: Standing | None) -> SeriesPanel | None:
    """None unless the responses are amounts and the segments single series. A time between two steps is left out."""
    time, y = str(spec.data.time), table.frame[spec.response]
    if y.dtype.kind != "f" or spec.data.group or spec.exposure or spec.trials or spec.order:
        return None
    times, y, series = table.frame[time], y.to_numpy(), np.full(len(y), -1)
    for position, own in enumerate(rows.values()):
        series[own] = position
    known = np.isfinite(y) & (series >= 0) & (times <= standing.present if standing else times.notna()).to_numpy()
    if times.dtype.kind not in "Mf" or times[known].nunique() < 2:
        return None
    zone = next(column.how.get("timezone") for column in table.source.columns if column.name == time)
    times, y, series = times[known].reset_index(drop=True), y[known], series[known]
    try:
        times, timeline = series_calendar(times, np.ones(len(y), dtype=bool), series, spec.data.frequency, zone)
    except SpecError:  # each segment will say so
        return None
    steps = timeline.steps[timeline.position]
    steps = steps - np.sort(steps)[len(steps) // 2]  # the first time of all may be the odd one
    whole = np.round(steps).astype(int)
    keep = (np.abs(steps - whole) <= SLACK) & ~timeline.closed & (whole > whole.max() - _MOST_CELLS // len(rows))
    if not keep.any():
        return None
    places = whole[keep] - whole[keep].min()
    values = np.full((places.max() + 1, len(rows)), np.nan)
    values[places, series[keep]] = y[keep]
    by_step = times[keep].groupby(places).max().reindex(range(len(values)))
    frame, season = pd.DataFrame(values, columns=list(rows)), timeline.season_given(spec.data.season)
    return SeriesPanel(frame, by_step, np.asarray(values_of(by_step)), season, spec.horizon or 1)


def off_the_steps(spec: Spec, table: Table, rows: Mapping[str, Ints], panel: SeriesPanel) -> list[str]:
    """The series whose responses lie between the panel's steps, or keep a longer step, as on two weekdays."""
    times, y = table.frame[str(spec.data.time)], table.frame[spec.response]
    inside = (y.notna() & times.between(panel.times.min(), panel.times.max())).to_numpy()

    def is_off(label: str) -> bool:
        gaps = np.diff(np.flatnonzero(panel.frame[label].notna()))
        if not len(gaps):
            return bool(inside[rows[label]].sum() > 2)
        return bool(len(gaps) >= _FEWEST_STEPS and gaps.min() > 1 and np.median(gaps) < 1.2 * gaps.min())

    return list(filter(is_off, rows))


def too_short(panel: SeriesPanel, standing: Standing) -> list[str]:
    """The open series that began within the last season and horizon, where others have twice as long a past."""
    known = panel.frame.drop(columns=list(standing.closed)).notna()
    ages = len(known) - known.loc[:, known.any()].idxmax()
    return list(ages.index[(ages < max(panel.season + panel.horizon, _FEWEST_STEPS)) & (2 * ages <= ages.max())])
