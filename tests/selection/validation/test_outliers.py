"""What a forecast sets aside, and all that only looks like it."""

import numpy as np
import pandas as pd
import pytest
from jobs import message, spec_of
from pytest import approx

from prefect_parsimony import Spec, fit
from prefect_parsimony.selection.procedure import prepare
from prefect_parsimony.selection.validation import outliers

STEPS = np.arange(72)
TRUTH = 100 + STEPS / 3 + 20 * np.sin(2 * np.pi * STEPS / 12)
MONTHS = pd.date_range("2018-01-01", periods=72, freq="MS")


def series(seed=0, **times):
    """`at5=100` multiplies the value at step 5."""
    y = TRUTH + np.random.default_rng(seed).normal(0, 2, 72)
    for place, factor in times.items():
        y[int(place[2:])] *= factor
    return y


def suspects(y, season=12, year=12, events=()):
    steps = np.arange(len(y))
    wild = outliers.wild(np.asarray(y, float), steps, season, year, lambda: list(events)).positions.tolist()
    return wild + ["last"] * (outliers.expected_if_incomplete(np.asarray(y, float), steps, season) is not None)


def job(formula="y ~ trend(date) + fourier(date)", **data):
    return spec_of(formula, data={"time": "date"} | data, horizon=3, cv={"folds": 3})


@pytest.mark.parametrize("factor", [100, 10, 0.1, 0, -1])
def test_a_mistyped_value_is_found_wherever_it_stands(factor):
    for place in range(72):
        assert suspects(series(place, **{f"at{place}": factor}))[:1] == [place]


def test_several_typos_are_found_and_a_lone_smaller_error():
    assert suspects(series(at5=10, at30=100, at41=10)) == [5, 30, 41]
    assert suspects(series(at40=2.5)) == [40]


def test_two_typos_side_by_side_do_not_excuse_each_other():
    found = outliers.wild(series(at20=100, at21=100), STEPS, 12, 12, list)
    assert found.positions.tolist() == [20, 21]
    assert found.expected == approx(TRUTH[20:22], abs=8)
    assert suspects(series(at20=100, at21=100), events=[np.isin(STEPS, [20, 21])]) == []


def test_a_code_for_gaps_is_set_aside_however_often_it_stands():
    places = [5, 6, 7, 20, 33, 40]
    assert suspects(np.where(np.isin(STEPS, places), -999, series())) == places
    assert suspects(np.minimum(series() * 8, 999)) == []


@pytest.mark.parametrize("factor", [0.3, 1.5, 10])
def test_a_shift_of_level_is_no_error(factor):
    for start in range(2, 71):
        assert suspects(series(start) * np.where(start <= STEPS, factor, 1)) == []


def test_a_return_to_an_earlier_level_may_be_real():
    y = np.random.default_rng(0).normal(100, 2, 72) * np.where(STEPS > 50, 3, 1)
    assert suspects(np.where(STEPS == 60, 100, y)) == []
    assert suspects(np.where(STEPS == 60, 30, y)) == [60]


def test_peaks_that_come_again_are_kept():
    assert suspects(series() * np.where(STEPS % 12 == 11, 10, 1)) == []
    assert suspects(series(at7=3, at22=3.5, at50=2.5)) == []
    easter = np.random.default_rng(0).normal(100, 5, 1_100)
    easter[[110, 467, 824]] *= 10
    assert suspects(easter, 7, 365) == []


def test_ordinary_series_seldom_lose_a_value():
    random = np.random.default_rng(0)
    kinds = (
        lambda: random.normal(100, 20, 72),
        lambda: 500 + 10 * random.normal(size=72).cumsum(),
        lambda: random.poisson(2, 72),
        lambda: (random.random(72) < 0.25) * random.lognormal(2, 0.8, 72).round(),
        lambda: TRUTH * 1.04**STEPS * random.lognormal(0, 0.05, 72),
    )
    for make in kinds:
        assert sum(bool(suspects(make())) for _ in range(100)) <= 2


def test_a_typo_stands_out_of_intermittent_demand():
    y = np.where(STEPS % 5 == 2, 3.0 + STEPS % 4, 0)
    y[37] *= 100
    assert suspects(y) == [37]


def test_a_predictor_explains_its_promotion_but_no_typo():
    frame = pd.DataFrame({"date": MONTHS, "y": series(at20=8), "offer": np.where(STEPS == 20, "yes", "no")})
    assert not prepare(Spec.load(job("y ~ offer")), frame, None).rows.lost
    assert suspects(series(at10=1.5, at20=100, at33=1.5, at50=1.5), events=[np.isin(STEPS, [10, 20, 33, 50])]) == [20]


@pytest.mark.parametrize(("place", "formula"), [(64, "y ~ trend(date) + lag(y, 12)"), (71, "y ~ lags(y, 3)")])
def test_a_typo_is_named_counted_and_harmless(place, formula):
    clean = fit(job(formula), pd.DataFrame({"date": MONTHS, "y": series()}))
    model = fit(job(formula), pd.DataFrame({"date": MONTHS, "y": series(**{f"at{place}": 100})}))
    assert f"{MONTHS[place]:%Y-%m}" in message(model.record, "outlier")
    assert [each.first for each in model.record.rows.lost if each.cause == "outlier"] == [1]
    assert list(model.forecast().date) == list(clean.forecast().date)
    assert list(model.forecast().prediction) == approx(list(clean.forecast().prediction), abs=8)
    assert max(each.value for each in model.record.forecast.series) < 200


@pytest.mark.parametrize("share", [0.05, 0.4, 0.7])
def test_an_incomplete_last_period_is_named_and_the_forecast_begins_after_it(share):
    frame = pd.DataFrame({"date": MONTHS, "y": series(at71=share)})
    model = fit(job() | {"candidates": [{"theta": True}]}, frame)
    assert "2023-12" in message(model.record, "incomplete-period")
    ahead = model.forecast()
    assert ahead.date[0] == pd.Timestamp("2024-01-01") and ahead.prediction[0] == approx(124, abs=5)
    assert not prepare(Spec.load(job(outliers="keep")), frame, None).rows.lost


def test_in_a_panel_a_peak_that_the_series_share_is_real():
    shops = [pd.DataFrame({"date": MONTHS, "shop": shop, "y": series(shop, at20=4)}) for shop in range(4)]
    shops[1].loc[50, "y"] *= 100
    study = prepare(Spec.load(job(group="shop")), pd.concat(shops), None)
    assert np.flatnonzero(study.timeline.replaced).tolist() == [72 + 50]
