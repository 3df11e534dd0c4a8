"""The candidates that a forecaster would start from."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.core.arrays import Floats


@dataclass(frozen=True)
class Series:
    """Names are as a formula spells them."""

    response: str
    time: str
    horizon: int
    season: int
    has_dates: bool
    is_daily: bool
    """Its steps are days or weekdays."""
    values: Floats
    """The responses of the longest series, in order."""
    shortest: int
    """Under `by`, the rows of the shortest series."""
    predictors: list[str]
    """Each is already lagged by the horizon, unless it is known in advance."""


def candidates(series: Series) -> Iterator[dict[str, object]]:
    """Entries of a spec, in order. A `#` key is a comment."""
    yield {"name": "ets", "ets": "auto", "#": "exponential smoothing"}
    yield {"name": "arima", "arima": "auto"}
    yield {"name": "theta", "theta": True}
    yield {"name": "average", "average": ["ets", "arima", "theta"]}
    if series.predictors and np.ptp(series.values):
        yield {"name": "regression", "arima": "auto", "formula": f"{series.response} ~ {' + '.join(series.predictors)}"}
