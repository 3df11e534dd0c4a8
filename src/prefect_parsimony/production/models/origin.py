"""Where a stored model's forecasts start: its origin, the next times, and the few rows that its lags reach back to."""

from collections.abc import Mapping

import pandas as pd
from pydantic import Field

from prefect_parsimony.evaluation.intervals.forecasts import Spread
from prefect_parsimony.schema.record.basics import Part

Cell = float | str | None


class ForecastOrigin(Part):
    horizon: int
    season: int
    step: int = Field(alias="origin")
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


def typed(cells: Mapping[str, list[Cell] | pd.Series], kinds: Mapping[str, str]) -> pd.DataFrame:
    """As the reader would give them."""
    types = {"number": "float64", "date": "datetime64[us]", "label": "category"}
    return pd.DataFrame({name: pd.Series(own, dtype=object).astype(types[kinds[name]]) for name, own in cells.items()})
