"""The pooled regression's part of a spec."""

from typing import Literal

from prefect_parsimony.engines.forecasting.keys import SeriesKeys


class PooledKeys(SeriesKeys):
    called = "the pooled regression"
    engine_path = "pooled.engine:PooledEngine"
    takes = frozenset()
    links = {}

    pooled: Literal[True]
    """One regression on scaled lags and the calendar, fitted to all the series of `by` together."""
