"""What `init --horizon` makes of a table."""

import numpy as np

from prefect_parsimony.data.reading import periods
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.data.times.occasions import require_holidays
from prefect_parsimony.init import timing
from prefect_parsimony.init.found import Survey
from prefect_parsimony.init.predictors import take_predictors
from prefect_parsimony.init.response import ResponseGuess
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.spec.data import DataSpec


def plan_forecast(
    found: Survey, columns: dict[str, TypedColumn], outcome: TypedColumn, horizon: int, holidays: str | None = None
) -> None:
    if outcome.kind != "number" or "exposure" in found.roles:
        raise DataError(f"`init` forecasts a number without an exposure. Leave --horizon out for {found.response}.")
    found.guess = ResponseGuess(("gaussian",), "gaussian", f"is forecast {horizon:,} steps ahead")
    time = found.roles["time"] = found.roles.get("time") or timing.find_time(columns, found.left_out)
    if columns[time].kind == "label" or len(columns[time].strays) > columns[time].values.count():
        raise DataError(f"{time} holds text, and times are dates or numbers. Give their pattern with --date-format.")
    found.dates = []
    if timing.are_years(time, columns[time]):
        columns[time], found.dates = periods.from_years(columns[time].values) or columns[time], [time]
    elif hidden := timing.hidden_dates(time, columns[time]):
        columns[time], found.date_format = hidden, hidden.how["date_format"]
    if by := found.roles.pop("group", None) or found.roles.get("by") or timing.find_series(columns, time):
        found.roles["by"] = by
    take_predictors(found, columns, outcome.values.notna())
    found.series, found.season = timing.describe(
        found.response, outcome.values, columns, found.roles, found.predictors, horizon
    )
    if holidays:
        require_holidays(holidays, found.series.calendar)
    lost = found.series.lost
    found.max_dropped = min(np.floor(lost * 20 + 1) / 20, 1) if lost > DataSpec().max_dropped else None
