"""ARIMA against the normal density of the whole series, written out in full."""

import numpy as np
import pytest
from jobs import normal, uniform
from pytest import approx
from scipy import linalg, signal, stats

from prefect_parsimony.engines.forecasting import orders
from prefect_parsimony.engines.forecasting.arima import ArimaRegression, Orders, Terms, with_orders
from prefect_parsimony.engines.forecasting.arma import Process, differencing
from prefect_parsimony.schema.failure import Failure

AR, MA = np.convolve([1, -0.6], [1, 0, 0, 0, -0.3]), np.array([1, 0.4, -0.2])
NO_WAVES = np.zeros((1, 0))


def covariance(ar, ma, rows):
    responses = signal.lfilter(ma, ar, np.eye(1, 3_000)[0])
    return linalg.toeplitz([responses[lag:] @ responses[: 3_000 - lag] for lag in range(rows)])


def fixed(values, d, own, seasonal_d=0, season=1, regressors=None, **terms):
    regressors = np.zeros((len(values), 0)) if regressors is None else regressors
    return with_orders(ArimaRegression(values, Terms(regressors, NO_WAVES, **terms), d, seasonal_d, season), own)


def automatic(values, season=1):
    with np.errstate(all="ignore"):
        return orders.automatic(values, np.zeros((len(values), 0)), season, True, True)


@pytest.mark.parametrize("gaps", [[], [1, 2, 17, 30, 38]], ids=["whole", "gaps"])
@pytest.mark.parametrize("differences", [(0, 0), (1, 0), (1, 1)], ids=str)
def test_the_likelihood_and_the_forecasts_are_those_of_the_dense_covariance(differences, gaps):
    y, gaps, polynomial = normal(3, 40).cumsum(), np.array(gaps, dtype=int), differencing(*differences, 4)
    lost, known = len(polynomial) - 1, np.delete(np.arange(40), gaps)
    # The first values have a huge variance, and the differences are stationary.
    summing = signal.lfilter([1], polynomial, np.eye(43), axis=0)
    whole = summing @ linalg.block_diag(1e7 * np.eye(lost), covariance(AR, MA, 43 - lost)) @ summing.T
    own = whole[np.ix_(known, known)]
    process = Process(AR, MA, polynomial)
    whitened = process.whiten(y[None], gaps)
    assert (whitened.innovations**2).sum() == approx(y[known] @ np.linalg.solve(own, y[known]), rel=1e-4)
    assert whitened.log_determinant == approx(np.linalg.slogdet(own)[1] - lost * np.log(1e7), abs=1e-3)
    assert process.extended(y, gaps, 3) == approx(whole[40:, known] @ np.linalg.solve(own, y[known]), abs=1e-3)


def test_a_fit_with_gaps_reports_the_density_of_the_values_that_it_has():
    y = 5 + signal.lfilter([1], [1, -0.7], normal(3))
    known = uniform(7) > 0.3
    known[[0, -1]] = True
    found = fixed(np.where(known, y, np.nan), 0, Orders(1), mean=True)
    own, rest = (
        covariance([1, -found.parameters["ar1"]], [1], 120)[known][:, known],
        y[known] - found.parameters["intercept"],
    )
    own *= rest @ np.linalg.solve(own, rest) / known.sum()
    assert found.likelihood == (approx(stats.multivariate_normal.logpdf(rest, cov=own)), ("density", known.sum()))


def test_the_state_carries_on_as_a_longer_series_would_and_spreads_as_a_walk():
    y = signal.lfilter([1, -0.4], [1, -1], normal(3) + 0.5)
    found = fixed(y[:100], 1, Orders(0, 1), drift=True)
    theta, drift, later = found.parameters["ma1"], found.parameters["drift"], y[100:].copy()
    later[5] = np.nan
    line = drift * np.arange(123)
    expected = Process(np.ones(1), np.array([1, theta]), differencing(1, 0, 1)).extended(
        y - line[:120], np.array([105]), 3
    )
    mean, sd = found.state.run(later)[1].ahead(3)
    assert mean == approx(expected + line[120:], abs=1e-4)
    assert sd == approx(found.state.sigma * np.sqrt(1 + np.arange(3) * (1 + theta) ** 2))


def test_a_column_that_the_differences_remove_is_aliased():
    y, x = normal(3).cumsum() + 2 * normal(5), normal(5)
    found = fixed(y, 1, Orders(0, 1), 1, 4, np.column_stack([np.sin(np.pi * np.arange(120) / 2), x, 3 * x + 1]))
    assert (np.isnan(found.effects).tolist(), found.k) == ([True, False, True], 3)
    assert found.effects[1] == approx(2, abs=0.2)


def test_tests_settle_the_differences():
    noise, wave = normal(3), np.resize([8.0, 0, -3, -5], 120)
    series = [noise, (noise + 0.3).cumsum(), (noise + 0.3).cumsum().cumsum(), noise + wave]
    assert [orders.differences(each, 4) for each in series] == [(0, 0), (1, 0), (2, 0), (0, 1)]


@pytest.mark.parametrize("values", [np.zeros(30), np.full(30, 7e9), 3.0 * np.arange(30), np.resize([1.0, 5, 2, 9], 30)])
def test_an_exact_pattern_is_continued(values):
    mean, sd = automatic(values[:24], 4).state.ahead(6)
    assert mean == approx(values[24:], abs=1e-6) and 0 < sd.max() <= 1e-8 * max(values.max(), 1)


def test_a_long_season_enters_as_fourier_terms_and_seasonal_orders_are_refused():
    steps = np.arange(4 * 365 + 30)
    wave = 20 + 5 * np.sin(2 * np.pi * steps / 365) + 2 * np.cos(6 * np.pi * steps / 365)
    y = wave + signal.lfilter([1], [1, -0.5], np.random.default_rng(0).normal(size=len(steps)))
    found = automatic(y[:-30], 365)
    assert "Fourier" in found.form and found.state.ahead(30).mean[5:] == approx(wave[-25:], abs=0.6)
    with pytest.raises(Failure, match="long-season"):
        fixed(np.tile(y, 10), 0, Orders(0, 0, 0, 1), 1, 365)
