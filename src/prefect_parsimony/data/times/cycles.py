"""The seasons that a series' dates imply, beside the one that its spec names."""

from typing import NamedTuple

import pandas as pd

from prefect_parsimony.data.times.timeline import Timeline

_DAY, _YEAR = 86_400, 365.25


class SeriesCalendar(NamedTuple):
    step: float
    """In days."""
    seasons: tuple[float, ...] = ()
    """In steps: the day and the week of a series of hours, or the week and the year of one of days."""
    holidays: str | None = None
    """A code of the holidays package."""


def calendar_of(timeline: Timeline, holidays: str | None = None) -> SeriesCalendar | None:
    """None unless the times are dates that keep a step."""
    size, unit = timeline.span
    if not isinstance(timeline.distinct, pd.DatetimeIndex) or unit not in ("second", "weekday", "month"):
        return None
    if unit == "month":
        return SeriesCalendar(size * _YEAR / 12, (), holidays)
    step = size if unit == "weekday" else size / _DAY
    in_a_week = len(timeline.opening.slots) if timeline.opening and unit == "second" else 7 / step
    in_a_week = 5 / size if unit == "weekday" else round(in_a_week, 6)
    return SeriesCalendar(step, (timeline.season, in_a_week if step < 1 else in_a_week * _YEAR / 7), holidays)
