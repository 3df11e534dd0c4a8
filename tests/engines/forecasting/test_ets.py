"""Exponential smoothing against simulation from its equations."""

import numpy as np
import pytest
from jobs import normal
from pytest import approx

from prefect_parsimony.engines.forecasting import ets, theta
from prefect_parsimony.engines.forecasting.smoothing import Smoothing, Weights
from prefect_parsimony.schema.failure import Failure

FACTORS = [1.3, 0.9, 0.6, 1.2]


def simulated(state, steps, paths):
    (alpha, beta, gamma, phi), level, slope, seasons = state.weights, state.level, state.slope, list(state.seasons)
    values = []
    for shock in np.random.default_rng(0).normal(0, state.sigma, (steps, paths)):
        trend, season = level + phi * slope, seasons.pop(0)
        if state.multiplies:
            values.append(trend * season * (1 + shock))
            error, season = trend * shock, season * (1 + gamma * shock)
        else:
            error = shock * (trend + season if state.is_relative else 1)
            values.append(trend + season + error)
            season = season + gamma * error
        level, slope, seasons = trend + alpha * error, phi * slope + beta * error, [*seasons, season]
    return np.array(values)


@pytest.mark.parametrize(
    "rest",
    [(2.0, [9, -3, -8, 2], False, False), (0.05, [9, -3, -8, 2], False, True), (0.05, FACTORS, True, True)],
    ids=["AAdA", "MAdA", "MAdM"],
)
def test_forecasts_have_the_mean_and_the_spread_of_simulated_paths(rest):
    state = Smoothing(rest[0], [0.4, 0.1, 0.3, 0.9], 50.0, 1.0, *rest[1:])
    paths, (mean, sd) = simulated(state, 10, 40_000), state.ahead(10)
    assert mean == approx(paths.mean(axis=1), rel=0.005) and sd == approx(paths.std(axis=1), rel=0.03)


def test_the_search_finds_a_multiplicative_season_in_any_units_and_through_gaps():
    y = simulated(Smoothing(0.03, [0.4, 0.01, 0.05, 1.0], 50.0, 3.0, FACTORS, True, True), 80, 1)[:, 0]
    y[[10, 11, 50]] = np.nan
    found, scaled = (ets.estimate(each, 4, "auto") for each in (y, 1e12 * y))
    assert (found.form, scaled.form, found.k, found.likelihood.basis.rows) == ("ETS(M,A,M)", "ETS(M,A,M)", 9, 77)
    assert scaled.state.ahead(8).mean == approx(1e12 * found.state.ahead(8).mean, rel=1e-4)


def test_zeros_rule_out_multiplicative_forms():
    y = np.maximum(normal(3, 40), 0)
    assert ets.estimate(y, 4, "auto").form == "ETS(A,N,N)"
    with pytest.raises(Failure, match="multiplicative"):
        ets.estimate(y, 4, "MNN")


def test_a_model_is_admissible_if_its_discount_matrix_forgets():
    alpha, beta, gamma = np.random.default_rng(0).uniform(size=(3, 200))
    weights, radii = Weights(alpha, alpha * beta, (1 - alpha) * gamma, np.full(200, 0.95)), []
    for alpha, beta, gamma, phi in zip(*weights, strict=True):
        moving = np.zeros((14, 14))
        moving[:2, :2], moving[2:, 2:] = [[1, phi], [0, phi]], np.roll(np.eye(12), 1, axis=0)
        discount = moving - np.outer([alpha, beta, gamma, *[0] * 11], [1, phi, *[0] * 11, 1])
        radii.append(np.abs(np.linalg.eigvals(discount)).max())
    assert ets._forgets(weights, 12).tolist() == (np.array(radii) < 1.001).tolist() and max(radii) > 1.01


def test_a_long_series_is_estimated_on_its_end_and_checked_throughout():
    y = np.random.default_rng(0).normal(size=3_000).cumsum()
    whole, end = (ets.estimate(each, 1, "ANN") for each in (y, y[-1_000:]))
    assert (whole.state, whole.likelihood) == (end.state, end.likelihood)
    assert np.std(y - whole.fitted.mean) == approx(1, abs=0.05)


def test_a_long_season_costs_only_its_clear_harmonics():
    wave = 20 + 5 * np.sin(2 * np.pi * np.arange(273) / 52)
    found = ets.estimate(wave[:260] + np.random.default_rng(0).normal(size=260), 52, "ANA")
    assert found.k <= 8 and found.state.ahead(13).mean == approx(wave[260:], abs=0.5)


@pytest.mark.parametrize("values", [[0.0] * 12, [4.0, 4.0]], ids=["zeros", "two"])
def test_a_constant_is_continued(values):
    for found in (ets.estimate(np.array(values), 4, "auto"), theta.estimate(np.array(values), 4)):
        assert found.state.ahead(3).mean == approx(values[0], abs=1e-9)


def test_theta_adjusts_a_series_that_crosses_zero_by_differences():
    y = np.resize([6.0, 0, -2, -4], 48)
    assert theta.estimate(y[:40] + normal(3, 40) / 10, 4).state.ahead(8).mean == approx(y[40:], abs=0.2)
