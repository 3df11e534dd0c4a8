"""The regression that all series share."""

import numpy as np
import pandas as pd
import pytest

from prefect_parsimony import SpecError, fit, load_model
from prefect_parsimony.data.panel import SeriesPanel
from prefect_parsimony.engines.pooled.features import Cycles, features
from prefect_parsimony.engines.pooled.regression import fit_at_origins

MONTHS = pd.date_range("2019-01-01", periods=66, freq="MS")
SIZES = np.array([1, 10, 100, 1000])
TRUTH = np.outer(10 + np.arange(66) / 10 + 3 * np.sin(np.pi * np.arange(66) / 6), SIZES)
VALUES = TRUTH + np.random.default_rng(0).normal(0, 0.2, TRUTH.shape) * SIZES
SPEC = {"data": {"time": "month"}, "response": "y", "by": "store", "horizon": 6, "assess": False, "cv": {"folds": 2}}


def long(values, times=MONTHS):
    wide = pd.DataFrame(values, times[: len(values)]).rename_axis(index="month", columns="store")
    return wide.unstack().rename("y").reset_index()


def fits_of(values):
    times = pd.Series(MONTHS[: len(values)])
    return fit_at_origins(SeriesPanel(pd.DataFrame(values), times, 30.4 * np.arange(len(values)), 12, 6))


def test_series_of_any_size_are_forecast_and_the_stored_model_goes_on_learning(tmp_path):
    fit(SPEC | {"candidates": [{"pooled": True}]}, long(VALUES[:60])).save(tmp_path)
    model = load_model(tmp_path)
    ahead = model.forecast()
    assert ahead.prediction.to_numpy() == pytest.approx(TRUTH[60:].T.ravel(), rel=0.04)
    assert ((ahead.low < ahead.prediction) & (ahead.high < 1.15 * ahead.prediction)).all()
    later = long(VALUES).query("store == 1")[-6:].assign(y=[*2 * VALUES[60:65, 1], np.nan])
    assert model.predict(later).iloc[-1] > 1.2 * TRUTH[-1, 1]


def test_no_fit_knows_what_came_after_its_origin():
    changed = VALUES.copy()
    changed[54:] *= 3
    before, after = fits_of(VALUES), fits_of(changed)
    assert before.known_at(30.4 * 58) == after.known_at(30.4 * 58) != before.known_at(30.4 * 47)
    assert before.known_at(30.4 * 59) != after.known_at(30.4 * 59)


@pytest.mark.parametrize("cycles", [Cycles(1), Cycles(12), Cycles(7, is_daily=True), Cycles(24, week=168)])
def test_no_feature_looks_beyond_its_origin_or_its_reach(cycles):
    values, origin = np.random.default_rng(1).normal(10, 1, (3_000, 1)), 2_600
    seen = np.where(np.abs(np.arange(3_000) - origin + (cycles.reach - 1) / 2)[:, None] < cycles.reach / 2, values, 99)
    rows = np.zeros(300, dtype=int), np.full(300, origin), origin + 1 + np.arange(300)
    full, part = (features(each, np.arange(3_000.0), cycles, *rows) for each in (values, seen))
    np.testing.assert_allclose(full.matrix, part.matrix, atol=1e-8)


def test_a_wrong_value_in_one_series_hardly_moves_another():
    spoilt = VALUES[:60].copy()
    spoilt[50, 0] *= 1_000
    ahead = fit(SPEC | {"candidates": [{"pooled": True}]}, long(spoilt)).segment(3).forecast()
    assert ahead.prediction.to_numpy() == pytest.approx(TRUTH[60:, 3], rel=0.04)


def test_items_that_seldom_sell_keep_their_mean():
    days, generator = pd.date_range("2025-01-01", periods=200), np.random.default_rng(2)
    sold = 5.0 * (generator.random((200, 6)) < 0.1)
    spec = SPEC | {"data": {"time": "month", "outliers": "keep"}, "candidates": [{"pooled": True}]}
    assert fit(spec, long(sold, days)).forecast().prediction.mean() == pytest.approx(0.5, rel=0.3)


def test_a_holiday_is_known_to_the_stored_model(tmp_path):
    days = pd.date_range("2022-06-01", "2023-11-15")
    values = np.random.default_rng(3).normal(100, 2, (len(days), 2)) - 70 * (days == "2022-11-24")[:, None]
    spec = SPEC | {
        "data": {"time": "month", "holidays": "US", "outliers": "keep"},
        "horizon": 14,
        "candidates": [{"pooled": True}],
    }
    fit(spec, long(values, days)).save(tmp_path)
    ahead = load_model(tmp_path).forecast().groupby("month").prediction.mean()
    assert ahead["2023-11-23"] < 50 and ahead.drop(pd.Timestamp("2023-11-23")).between(90, 110).all()


def test_it_takes_its_stated_share_of_an_average():
    parts = [{"name": "pooled", "pooled": True}, {"name": "theta", "theta": True}, {"name": "ets", "ets": "ANN"}]
    average = {"average": ["theta", "pooled", "ets"], "shares": {"pooled": 0.6}}
    table = long(VALUES[:60, :2])
    each = [fit(SPEC | {"candidates": [part]}, table).forecast().prediction for part in parts]
    both = fit(SPEC | {"candidates": [*(part | {"role": "benchmark"} for part in parts), average]}, table)
    assert both.forecast().prediction.to_numpy() == pytest.approx(np.dot([0.6, 0.2, 0.2], each))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"by": None, "candidates": [{"pooled": True}]}, "needs `by` and `horizon`"),
        ({"candidates": [{"average": ["a", "b"], "shares": {"c": 0.5}}]}, "name some of the averaged entries"),
    ],
)
def test_a_spec_that_cannot_work_is_refused(keys, message):
    with pytest.raises(SpecError, match=message):
        fit(SPEC | keys, long(VALUES[:, :1]))
