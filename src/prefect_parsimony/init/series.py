"""The candidates that a forecaster would start from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.forecasting.keys import LONGEST_ETS_SEASON

_LONG_IN_STEPS, _LONG_IN_HORIZONS = 300, 20


@dataclass(frozen=True)
class SeriesPlan:
    """Names are as a formula spells them."""

    response: str
    time: str
    horizon: int
    season: int
    is_daily: bool
    """Its steps are days or weekdays."""
    days_in_a_week: int | None
    """The open ones, if its season is a day."""
    lost: float
    """The share of the rows that lack a time, or a response inside their series."""
    values: Floats
    """The responses of the longest series, in order."""
    shortest: int
    """Under `by`, the rows of the shortest series."""
    predictors: list[str]
    """Each is already lagged by the horizon, unless it is known in advance."""
    is_uneven: bool = False
    """Its times keep no step, so each counts as one."""
    count: int = 1
    """The series under `by`."""


def candidates(series: SeriesPlan) -> Iterator[dict[str, object]]:
    """Entries of a spec, in order. A `#` key is a comment.

    A few origins cannot tell the methods apart, so on a short series they are only scored beside their average. Theta
    never competes alone, since as the smallest it would win whenever the folds are unclear.
    """
    methods: dict[str, object] = {"ets": "auto", "arima": "auto", "theta": True}
    if series.season > LONGEST_ETS_SEASON:
        del methods["ets"]
    if series.count > 1:
        methods["pooled"] = True
    is_long = series.shortest >= max(_LONG_IN_STEPS, _LONG_IN_HORIZONS * series.horizon)
    for name, setting in methods.items():
        entry = {"name": name, name: setting}
        yield entry if is_long and name != "theta" else entry | {"role": "benchmark"}
    shares = {"shares": {"pooled": 0.5}} if "pooled" in methods else {}
    yield {"name": "average", "average": list(methods), **shares, "#": "usually better than a choice among its parts"}
    if not np.ptp(series.values):
        return
    if calendar := _longer_season(series):
        yield {"name": "calendar", "arima": "auto", "formula": f"{series.response} ~ {calendar[0]}"}
    if series.predictors:
        terms = " + ".join([*calendar, *series.predictors])
        yield {"name": "regression", "arima": "auto", "formula": f"{series.response} ~ {terms}"}


def _longer_season(series: SeriesPlan) -> list[str]:
    """The year of a daily series, or the week of one whose season is a day, if there are enough rounds of it."""
    if series.is_daily and series.shortest >= 2 * 52 * series.season:
        return [f'fourier({series.time}, "year", K = 4)']
    if series.days_in_a_week and series.shortest >= 4 * series.days_in_a_week * series.season:
        return [f'fourier({series.time}, "week", K = 6)']
    return []
