"""An automatic search is made at the first origin and on all rows, and sees no value that tests it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from prefect_parsimony import Spec, select
from prefect_parsimony.engines.forecasting import ets, orders
from prefect_parsimony.selection import replays
from prefect_parsimony.selection.procedure import prepare

FRAME = pd.DataFrame({"t": np.arange(80), "y": 50 + np.random.default_rng(0).normal(size=80).cumsum()})
METHODS = [{"name": "ets", "ets": "auto"}, {"name": "arima", "arima": "auto"}, {"name": "theta", "theta": True}]


def job(*entries):
    return {"response": "y", "data": {"time": "t", "outliers": "keep"}, "horizon": 4, "candidates": list(entries)}


def test_a_foregone_choice_searches_twice_and_its_estimate_is_its_cv_loss(monkeypatch):
    lengths, automatic = [], orders.automatic
    monkeypatch.setattr(orders, "automatic", lambda y, *rest: lengths.append(len(y)) or automatic(y, *rest))
    monkeypatch.delattr(replays, "decide_on")
    parts = [each | {"role": "benchmark"} for each in METHODS]
    record = select(job(*parts, {"name": "all", "average": ["ets", "arima", "theta"]}), FRAME)
    assert set(lengths) == {40, 80} and record.stability is None
    assert record.estimate.mean == approx(next(each.cv.mean for each in record.candidates if each.name == "all"))


@pytest.mark.parametrize("entry", METHODS, ids=str)
def test_later_values_change_no_earlier_forecast(entry):
    def forecasts(frame):
        study = prepare(Spec.load(job(entry)), frame)
        return study.searches[0].whole.out_of_fold(study.sample, study.folds).predicted[0, 40:]

    plain, changed = forecasts(FRAME), forecasts(FRAME.assign(y=FRAME.y + 9 * (FRAME.t >= 60)))
    assert changed[:24] == approx(plain[:24], rel=1e-12) and (changed[24:] > plain[24:] + 3).all()


def test_a_carried_likelihood_is_that_of_all_the_errors():
    y = FRAME.y.to_numpy()
    carried = ets.estimate(y[:40], 1, "ANN").carry.to(y, np.zeros((80, 0)))
    squares = np.sum((y - carried.fitted.mean) ** 2)
    assert carried.likelihood.loglik == approx(-40 * np.log(squares))
    assert carried.state.sigma == approx(np.sqrt(squares / 78))
