"""What a plan needs of each series: the forecasts of its model in force, and its errors in the tests."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefect_parsimony.evaluation.intervals.forecasts import Spread
from prefect_parsimony.production.fitting.backtesting import backtest
from prefect_parsimony.production.models.ahead import ENDS, from_present, last_time_of, on_local_clock
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.challenge import find
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.trust import LEVEL
from prefect_parsimony.selection.study import Study

TIME = "time"


@dataclass(frozen=True, eq=False)
class Trace:
    ahead: pd.DataFrame | None
    """From the present, on the local clock. None if the model needs future values of predictors."""
    errors: pd.Series | None = None
    """By the clock and the step ahead. Only a model that this run fitted has them."""
    spread: Spread | None = None
    """Likewise."""
    is_kept: bool = False


def kept_trace(model: StoredModel, present: pd.Timestamp) -> Trace:
    """Of a model from an earlier run."""
    with suppress(ParsimonyError):
        made = model.look_ahead(None, LEVEL)
        table = (from_present(model, made, present, LEVEL) if last_time_of(model) < present else made).table
        time = table.columns[0]
        if len(table) and "low" in table and table["prediction"].notna().all():
            return Trace(table[["prediction", *ENDS]].assign(**{TIME: on_local_clock(table[time])}), is_kept=True)
    return Trace(None, is_kept=True)


def fresh_trace(study: Study, record: Record, model: StoredModel, present: pd.Timestamp) -> Trace:
    if record.forecast and model.name == record.chosen and last_time_of(model) >= present:
        points = [(each.value, each.low, each.high) for each in record.forecast.ahead]
        times = pd.to_datetime([each.time for each in record.forecast.ahead], format="ISO8601")
        ahead = pd.DataFrame(points, None, ["prediction", *ENDS], float).assign(**{TIME: times}) if points else None
    else:
        ahead = kept_trace(model, present).ahead
    if (pool := find(study, model.document.model())) is None or not study.sample.target.has_intervals:
        return Trace(ahead)
    try:
        tested = backtest(study, pool.model(0))
    except Failure:
        return Trace(ahead)
    keys = pd.MultiIndex.from_arrays([np.asarray(tested.rows.clock), tested.ahead])
    origin = model.document.forecast_origin
    return Trace(ahead, pd.Series(tested.rows.y - tested.prediction.mean, keys), origin.spread if origin else None)
