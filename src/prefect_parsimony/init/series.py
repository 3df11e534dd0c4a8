"""The candidates that a forecaster would start from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.times.cycles import SeriesCalendar
from prefect_parsimony.engines.forecasting.keys import USUAL_NETWORK

_POOLED_SHARE, _PRETRAINED_SHARE = 0.25, 0.5


@dataclass(frozen=True)
class SeriesPlan:
    """Names are as a formula spells them."""

    response: str
    horizon: int
    season: int
    calendar: SeriesCalendar | None
    lost: float
    """The share of the rows that lack a time, or a response inside their series."""
    values: Floats
    """The responses of the longest series, in order."""
    predictors: list[str]
    """Each is already lagged by the horizon, unless it is known in advance."""
    is_uneven: bool = False
    """Its times keep no step, so each counts as one."""
    count: int = 1
    """The series under `by`."""


def candidates(series: SeriesPlan, pretrained: bool = False) -> Iterator[dict[str, object]]:
    """Entries of a spec, in order. A `#` key is a comment.

    A few origins cannot tell the methods apart, so they are only scored beside their average. For weeks, days and hours
    the structural model stands alone: the others know one season and no special day, and would only dilute it.
    """
    is_fine = series.season > 12 or (series.season > 1 and series.calendar is not None and series.calendar.step < 28)
    methods: dict[str, object] = {} if is_fine else {"ets": "auto", "arima": "auto", "theta": True}
    shares = {}
    if series.season > 1:
        methods["structural"] = True
    if series.count > 1:
        methods["pooled"], shares["pooled"] = True, _POOLED_SHARE
    if pretrained:
        methods["pretrained"] = USUAL_NETWORK
        shares = {name: share * (1 - _PRETRAINED_SHARE) for name, share in shares.items()}
        shares["pretrained"] = _PRETRAINED_SHARE
    role = {"role": "benchmark"} if len(methods) > 1 else {}
    yield from ({"name": name, name: setting} | role for name, setting in methods.items())
    if len(methods) > 1:
        average = {"name": "average", "average": list(methods)} | ({"shares": shares} if shares else {})
        yield average | {"#": "usually better than a choice among its parts"}
    if series.predictors and np.ptp(series.values):
        method = {"structural": True} if is_fine else {"arima": "auto"}
        yield {"name": "regression", **method, "formula": f"{series.response} ~ {' + '.join(series.predictors)}"}
