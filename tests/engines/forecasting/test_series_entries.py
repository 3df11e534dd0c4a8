"""Models of a series in a spec, and the entries that init writes."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from jobs import normal
from pytest import approx

from prefect_parsimony import Spec, SpecError, fit, select
from prefect_parsimony.data.times.cycles import SeriesCalendar
from prefect_parsimony.evaluation.blocks import in_blocks
from prefect_parsimony.init.series import SeriesPlan, candidates
from prefect_parsimony.selection.procedure import prepare

FRAME = pd.DataFrame({"t": np.arange(60), "x": normal(5, 60), "y": np.exp(3 + (normal(3, 60) / 10).cumsum())})


def job(*entries, **keys):
    spec = {"response": "y", "data": {"time": "t"}, "horizon": 3, "cv": {"folds": 2}, "assess": False}
    return spec | {"candidates": list(entries)} | keys


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ({"arima": [1, 1]}, r"\[p, d, q\]"),
        ({"arima": [1, 3, 1]}, "between 0 and"),
        ({"arima": [0, 1, 1], "seasonal": [0, 1, 1, 12]}, "data.season"),
        ({"arima": [0, 1, 1], "seasonal": [0, 1, 1]}, "has no season"),
        ({"arima": "auto", "seasonal": [0, 1, 1]}, "chooses the seasonal orders"),
        ({"arima": [0, 2, 1], "drift": True}, "remove a drift"),
        ({"arima": "auto", "formula": "y ~ lag(y, 1)"}, "Take its lags out"),
        ({"pretrained": "../weights"}, "owner and name"),
        ({"ets": "MMN"}, "as in AAdN"),
        ({"ets": "MNN", "family": "lognormal"}, "A in place of M"),
        ({"ets": "AAM"}, "Write MAM"),
        ({"ets": "auto", "formula": "y ~ x"}, "does not apply"),
    ],
    ids=str,
)
def test_a_mistake_is_named(entry, words):
    with pytest.raises(SpecError, match=words):
        select(job(entry), FRAME)


def test_lognormal_models_the_logarithm_and_its_likelihood_is_that_of_the_response():
    model = fit(job({"arima": [0, 1, 0], "family": "lognormal"}), FRAME)
    logs = np.log(FRAME.y.to_numpy())
    variance, ahead = np.mean(np.diff(logs) ** 2), model.forecast()
    assert model.record.candidates[0].loglik == approx(-59 / 2 * np.log(2 * np.pi * np.e * variance) - logs[1:].sum())
    assert ahead.prediction.tolist() == approx(np.exp(logs[-1] + variance * np.arange(1, 4) / 2))
    assert (ahead.high - ahead.prediction > ahead.prediction - ahead.low).all()


@pytest.mark.parametrize("entry", [{"ets": "ZNZ"}, {"theta": True}], ids=str)
def test_the_units_of_a_lognormal_response_change_nothing(entry):
    def forecast(y):
        study = prepare(
            Spec.load(job(entry | {"family": "lognormal"}, data={"time": "t", "season": 4})), FRAME.assign(y=y)
        )
        return (
            study.searches[0].whole.fit(study.sample.take(slice(57))).predict(study.sample.take(slice(57, None))).mean
        )

    y = FRAME.y * np.resize([2, 1, 0.5, 1], 60)
    assert forecast(y) == approx(1e6 * forecast(y / 1e6), rel=1e-4)


def test_the_record_names_the_form_the_parameters_and_the_regressors():
    record = select(job({"name": "a", "arima": "auto", "formula": "y ~ x"}), FRAME.assign(y=FRAME.y + 9 * FRAME.x))
    assert record.model.forms["a"].startswith("ARIMA(") and "sigma" in record.model.parameters
    assert [(each.term, each.estimate) for each in record.model.coefficients] == [("x", approx(9, abs=0.5))]


@pytest.mark.parametrize("entry", [{"arima": [1, 1, 1], "formula": "y ~ x"}, {"ets": "MAN"}], ids=str)
def test_one_pass_equals_forecasting_row_by_row(entry):
    study = prepare(Spec.load(job(entry, horizon=1)), FRAME.drop([45, 46, 48]))
    fitted, rows = study.searches[0].whole.fit(study.sample.take(slice(40))), study.sample.take(slice(41, None))
    fast, slow = fitted.forecast(rows), in_blocks(fitted, rows)
    assert fast.mean == approx(slow.mean) and fast.log_density() == approx(slow.log_density())


def test_a_series_that_was_never_negative_is_not_forecast_below_zero():
    falling = FRAME.assign(y=60.5 - FRAME.t + FRAME.x / 10)
    assert fit(job({"ets": "AAN"}), falling).forecast().prediction.tolist() == approx([0.5, 0, 0], abs=0.1)


def test_init_lets_the_average_stand_for_months_and_the_structural_model_for_days():
    def competing(series, pretrained=False):
        return {each.pop("name"): each for each in candidates(series, pretrained) if "role" not in each}

    monthly = SeriesPlan("y", 12, 12, SeriesCalendar(30.4), 0.0, np.arange(96.0), [])
    assert competing(monthly).keys() == {"average"}
    assert competing(monthly)["average"]["average"] == ["ets", "arima", "theta", "structural"]
    daily = replace(monthly, season=7, calendar=SeriesCalendar(1, (365.25,)))
    assert competing(replace(daily, predictors=["price"])) == {
        "structural": {"structural": True},
        "regression": {"structural": True, "formula": "y ~ price"},
    }
    assert competing(daily, pretrained=True)["average"]["average"] == ["structural", "pretrained"]
