"""Where a stored model's forecasts start: its origin, the next times, and the few rows that its lags reach back to."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from prefect_parsimony.data.times import zones
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.intervals.forecasts import Spread
from prefect_parsimony.schema.record.basics import Part

if TYPE_CHECKING:
    from prefect_parsimony.selection.study import Study

Cell = float | str | None


class Outset(Part):
    horizon: int
    season: int
    origin: int
    """The last step with a response."""
    times: list[Cell]
    """The origin's, and then the next `horizon` unless steps are only observed."""
    recent: dict[str, list[Cell]]
    """By column, the rows from the longest lag before each series' last response to the horizon after the origin."""
    ended: int = 0
    """The series that ended before the last horizon and the longest lag. They are not forecast."""
    unused: int = 0
    """The steps at the end whose rows have a response and could not be used."""
    spread: Spread | None = None
    misses: dict[int, float] = {}
    """The mean absolute error at each step ahead."""


def outset_of(study: "Study", model: Model, columns: list[str]) -> Outset:
    timeline, context, frame = study.timeline, study.sample.context, study.frame
    assert timeline and context
    known = frame[study.spec.response].notna().to_numpy() & timeline.known
    steps, last = timeline.whole_steps, int(timeline.position[known].max())
    origin, reach = int(steps[known].max()), max([1, *(column.lag for column in model.columns)])
    ends = pd.Series(np.where(known, steps, np.nan)).groupby(timeline.groups).transform("max").to_numpy()
    has_ended = ends <= origin - max(context.horizon, reach)
    since = np.where(has_ended | np.isnan(ends), origin, ends) - reach
    skips = timeline.zone and timeline.is_hourly_or_finer
    spare = math.ceil(3_600 / timeline.span[0]) if skips else 0  # for an hour that the clock skips
    times = pd.Series(timeline.distinct[[last]].append(timeline.following(last, context.horizon + spare)))
    listed = pd.Series(timeline.distinct, np.round(timeline.steps).astype(int) - origin)
    times.update(listed[~listed.index.duplicated()])  # the table's own future rows may spell their times otherwise
    if skips:
        times = times[~zones.are_skipped(pd.DatetimeIndex(times), timeline.zone)][: context.horizon + 1]
    recent = frame.loc[
        timeline.known & (steps > since) & (steps <= origin + max(context.horizon, times.index[-1])), columns
    ]
    reached = max(np.max(np.asarray(study.complete.step)), steps[timeline.replaced].max(initial=0))
    return Outset(
        horizon=context.horizon,
        season=context.season,
        origin=origin,
        times=_plain(times),
        ended=len(np.unique(timeline.groups[has_ended & known])),
        unused=origin - int(reached),
        recent={name: _plain(recent[name]) for name in columns},
    )


def typed(cells: Mapping[str, list[Cell] | pd.Series], kinds: Mapping[str, str]) -> pd.DataFrame:
    """As the reader would give them."""
    types = {"number": "float64", "date": "datetime64[us]", "label": "category"}
    return pd.DataFrame({name: pd.Series(own, dtype=object).astype(types[kinds[name]]) for name, own in cells.items()})


def _plain(column: pd.Series) -> list[Cell]:
    if column.dtype.kind == "f":
        return [value if np.isfinite(value) else None for value in column.tolist()]
    return [None if pd.isna(value) else str(value) for value in column]
