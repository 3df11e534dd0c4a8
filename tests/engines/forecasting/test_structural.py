"""The structural model: its seasons, its special days, its regressors and its stored state."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from prefect_parsimony import SpecError, fit, load_model
from prefect_parsimony.data.times.cycles import SeriesCalendar
from prefect_parsimony.engines.forecasting import components, special_days, structural

DAYS = pd.date_range("2020-01-01", "2023-12-31")
DAILY = SeriesCalendar(1.0, (365.25,))


def noise(steps, seed=0):
    return np.random.default_rng(seed).normal(size=steps)


def office(times, closed=False):
    """Busy on working days, and in the day's middle."""
    is_open = (times.day_of_week < 5) & ~np.asarray(closed)
    hours = np.exp(-(((times.hour - 13) / 4) ** 2)) if times.hour.any() else 1
    return 30 + 70 * is_open * np.asarray(hours)


def clock(times):
    return (times - pd.Timestamp(0)).total_seconds().to_numpy() / 86_400


def fitted(times, y, horizon, entry=None, x=0.0, **data):
    spec = {"response": "y", "data": {"time": "date"} | data, "horizon": horizon, "cv": {"folds": 2}, "assess": False}
    frame = pd.DataFrame({"date": times, "y": y, "x": x})
    return fit(spec | {"candidates": [entry or {"structural": True}]}, frame.assign(y=frame.y[:-horizon]))


def ahead(y, steps, season=7, calendar=DAILY):
    return structural.estimate(y, np.zeros((len(y), 0)), season, calendar, True).state.ahead(steps).mean


@pytest.mark.parametrize(("season", "whole"), [(7.0, 7), (20.5, 1)])
def test_the_expected_periodogram_is_that_of_the_covariance_matrix(season, whole):
    spectra = components.Spectra((season,), 40, whole)
    lags = np.arange(spectra.count)
    linear, matrices = np.fft.rfft(np.diag(spectra.taper)), spectra.covariances[:, np.abs(lags - lags[:, None])]
    assert spectra.expected == approx(np.einsum("if,kij,jf->kf", linear.conj(), matrices, linear).real, abs=1e-9)


def test_an_autoregression_is_forecast_as_its_own_equation_would():
    y = np.zeros(2_000)
    for step, shock in enumerate(noise(2_000)):
        y[step] = 0.8 * y[step - 1] + shock
    y[-1] = 5
    mean, sd = structural.estimate(y, np.zeros((2_000, 0)), 1, DAILY, False).state.ahead(3)
    assert mean == approx(5 * 0.8 ** np.arange(1, 4), abs=0.4)
    assert sd == approx(np.sqrt(np.cumsum(0.64 ** np.arange(3))), rel=0.2)


@pytest.mark.parametrize(("frequency", "steps"), [("D", 100), ("7D", 60), ("h", 200)])
def test_steady_growth_goes_on(frequency, steps):
    truth = 100 + 0.4 * np.arange(steps + 10)
    model = fitted(pd.date_range("2023-01-06", periods=len(truth), freq=frequency), truth + 2 * noise(len(truth)), 10)
    assert model.forecast().prediction.to_numpy() == approx(truth[-10:], abs=2.5)


def test_noise_is_given_no_slope():
    forecasts = np.array([ahead(noise(80, seed), 29) for seed in range(30)])
    assert np.abs(forecasts[:, -1] - forecasts[:, 0]).mean() < 0.15


@pytest.mark.parametrize(
    "trend",
    [
        pytest.param(lambda time: 50 * np.exp(time), id="exponential"),
        pytest.param(lambda time: 300 * np.exp(-2 * time), id="declining"),
        pytest.param(lambda time: 200 - 120 * np.exp(-4 * time), id="flattening"),
        pytest.param(lambda time: 100 + 200 * np.maximum(time - 0.75, 0), id="begun lately"),
        pytest.param(lambda time: 184 - 120 * np.abs(time - 0.7), id="turned"),
    ],
)
def test_a_curved_trend_goes_on_from_its_end(trend):
    truth = trend(np.arange(214) / 200) + 10 * np.sin(np.arange(214) * 2 * np.pi / 7)
    errors = [ahead(truth[:200] + 2 * noise(200, seed), 14) - truth[200:] for seed in range(5)]
    assert np.abs(errors).mean() < 2.5


def test_a_random_walk_stays_near_its_last_value():
    walks = [100 + noise(200, seed).cumsum() for seed in range(20)]
    assert np.mean([abs(ahead(walk, 28)[-1] - walk[-1]) for walk in walks]) < 0.25 * np.sqrt(28)


def test_a_season_grows_with_the_level():
    truth = np.linspace(50, 200, 214) * np.resize([1.3, 1, 1, 1.1, 1.2, 0.8, 0.6], 214)
    assert ahead((truth * (1 + 0.02 * noise(214)))[:200], 14) == approx(truth[200:], rel=0.05)


def test_a_forecast_in_logarithms_is_the_mean():
    series = [np.exp(0.8 * noise(1_000, seed)) for seed in range(20)]
    assert np.mean([ahead(y, 14).mean() / y.mean() for y in series]) == approx(1, abs=0.1)  # the median has 0.73


def test_the_fitted_values_of_a_trend_and_a_season_leave_only_the_noise():
    y = 0.5 * np.arange(140) + np.resize([20, 0, 0, 5, 10, -15, -20], 140) + noise(140)
    fitted = structural.estimate(y, np.zeros((140, 0)), 7, DAILY, True).fitted.mean
    assert np.sqrt(np.nanmean((y - fitted) ** 2)) == approx(1, abs=0.2)


def test_hours_have_the_day_and_the_week_and_a_holiday_has_the_hours_of_a_sunday():
    hours = pd.date_range("2023-04-20", "2023-07-08", freq="h", inclusive="left")
    truth = office(hours, hours.normalize().isin(pd.to_datetime(["2023-05-29", "2023-06-19", "2023-07-04"])))
    model = fitted(hours, truth + noise(len(hours)), 168, holidays="US")
    assert model.record.model.forms == {"Structural": "Structural[24, 168]"}
    assert model.forecast().prediction.to_numpy() == approx(truth[-168:], abs=7)


def test_a_few_years_teach_christmas_and_a_stored_model_remembers_it(tmp_path):
    truth = office(DAYS, (DAYS.month == 12) & DAYS.day.isin([25, 26])) * (1 + np.sin(DAYS.day_of_year / 58.1) / 10)
    y = np.where(noise(len(DAYS), 1) > 2, np.nan, truth + noise(len(DAYS)))
    (model := fitted(DAYS, y, 14, max_dropped=0.1)).save(tmp_path / "model")
    assert model.forecast().prediction.to_numpy() == approx(truth[-14:], abs=10)
    pd.testing.assert_frame_equal(load_model(tmp_path / "model").forecast(), model.forecast())


@pytest.mark.parametrize("seed", range(3))
def test_noise_and_single_storms_make_no_day_special(seed):
    days, storms = DAYS[: 500 + 400 * seed], [50, 300, 440]
    y = office(days) + noise(len(days), seed) - 60 * np.isin(np.arange(len(days)), storms)
    learned = special_days.learn(y, clock(days), DAILY, False)
    assert np.abs(learned.days.on(clock(days) + len(days))).max() < 3
    assert learned.shocks[storms].max() < -50


def test_a_new_level_at_the_end_is_no_shock():
    y = office(DAYS[:300]) + noise(300) + 50 * (np.arange(300) >= 290)
    ahead = fitted(DAYS[:303], np.append(y, [0, 0, 0]), 3).forecast()
    assert ahead.prediction.to_numpy() == approx(office(DAYS[300:303]) + 50, abs=12)


def test_the_last_day_of_each_month_is_learned():
    y = 100 + 60 * DAYS[:400].is_month_end + 2 * noise(400)
    assert fitted(DAYS[:400], y, 10).forecast().set_index("date").prediction["2021-01-31"] == approx(160, abs=5)


def test_holidays_serve_any_model_of_the_series_and_weeks_too():
    weeks = pd.date_range("2018-01-01", "2023-04-24", freq="7D")
    easters = pd.to_datetime(["2018-03-26", "2019-04-15", "2020-04-06", "2021-03-29", "2022-04-11", "2023-04-03"])
    truth = 100 + 50 * weeks.isin(easters)
    model = fitted(weeks, truth + noise(len(weeks)), 8, {"ets": "ANN"}, holidays="GB-ENG")
    assert model.forecast().prediction.to_numpy() == approx(truth[-8:], abs=5)


def test_a_regressor_is_estimated_beside_a_wandering_level():
    x = 1.0 * (noise(300, 1) > 1)
    y = office(DAYS[:300]) + noise(300).cumsum() + 25 * x
    model = fitted(DAYS[:300], y, 7, {"structural": True, "formula": "y ~ x"}, x)
    assert [each.estimate for each in model.record.model.coefficients] == [approx(25, abs=0.5)]


@pytest.mark.parametrize("frequency", ["D", "MS"])
def test_the_units_change_nothing_and_a_constant_stays(frequency):
    times, y = pd.date_range("2015-01-01", periods=90, freq=frequency), 50 + noise(90).cumsum()

    def forecast(values):
        return fitted(times, values, 6).forecast().prediction.to_numpy()

    assert forecast(1e9 * y) == approx(1e9 * forecast(y), rel=1e-6)
    assert forecast(np.full(90, 7.5)) == approx(7.5)


@pytest.mark.parametrize(
    ("frequency", "code", "entry", "words"),
    [
        ("D", "Narnia", None, "has no code 'Narnia'"),
        ("D", "DE-XX", None, "parts of DE are"),
        ("MS", "US", None, "a week or shorter"),
        ("D", "US", {"formula": "y ~ 1"}, "only a model of the series"),
    ],
)
def test_holidays_that_cannot_be_used_are_an_error(frequency, code, entry, words):
    with pytest.raises(SpecError, match=words):
        fitted(pd.date_range("2015-01-01", periods=60, freq=frequency), noise(60), 3, entry, holidays=code)


def test_intermittent_demand_has_its_mean_and_whole_number_intervals():
    y = np.random.default_rng(0).negative_binomial(0.25, 1 / 3, 400).astype(float)
    ahead = fitted(DAYS[:400], y, 14).forecast(level=0.95)
    assert ahead.prediction.mean() == approx(0.5, abs=0.2)
    assert (ahead.low == 0).all() and ahead.high.isin([3, 4, 5, 6]).all()
