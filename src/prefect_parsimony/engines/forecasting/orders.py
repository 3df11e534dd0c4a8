"""The automatic choice of an ARIMA model, by the stepwise search of Hyndman and Khandakar (2008)."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.forecasting import seasons
from prefect_parsimony.engines.forecasting.arima import SEARCHED_STEPS, ArimaRegression, Orders, Terms
from prefect_parsimony.engines.forecasting.arma import from_partials
from prefect_parsimony.engines.forecasting.optimiser import unit_of
from prefect_parsimony.engines.forecasting.state import SeriesEstimate, aicc

_STRONG_SEASON = 0.64
_KPSS_5_PERCENT = 0.463
_LEAST_ROOT = 1.01
_MOST_MODELS = 60
_ESTIMATED_STEPS = 2_000  # of a longer series, the latest so many give the autoregression and the moving average
_MOVES = ((-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1))


class Choice(NamedTuple):
    orders: Orders
    constant: bool
    """A mean, or after one difference a drift."""


class FoundArima(NamedTuple):
    """A longer series keeps the orders and the ARMA coefficients, and gives the other terms and the variance anew."""

    terms: Terms
    d: int
    seasonal_d: int
    season: int
    orders: Orders
    point: Floats

    def to(self, values: Floats, regressors: Floats) -> SeriesEstimate:
        terms = self.terms._replace(regressors=regressors)
        return ArimaRegression(values, terms, self.d, self.seasonal_d, self.season).estimate(self.orders, self.point)


def automatic(values: Floats, regressors: Floats, season: int, mean: bool, drift: bool) -> SeriesEstimate:
    """`mean` and `drift` say whether the model may have them. A long season enters as Fourier terms."""
    terms = Terms(regressors, np.zeros((1, 0)))
    if season > seasons.LONGEST_FULL_SEASON:
        waves = seasons.waves(_unexplained(values, terms), season)
        terms, season = Terms(regressors, waves), 1
    d, seasonal_d = differences(_unexplained(values, terms), season)
    constants = [True, False] if (mean, drift, False, False)[d + seasonal_d] else [False]

    def regression(values: Floats, terms: Terms, constant: bool) -> ArimaRegression:
        terms = terms._replace(mean=constant and not d + seasonal_d, drift=constant and d + seasonal_d == 1)
        return ArimaRegression(values, terms, d, seasonal_d, season)

    # The orders are searched on the series less the other terms, as a pilot fit estimates them.
    adjusted, others = values, 0
    if regressors.size or terms.waves.size:
        pilot, orders = regression(values, terms, constants[0]).latest(), Orders(1, 1)
        effects = pilot.effects(orders, pilot.solve(orders, np.array([[0.5, 0.0]]), 0.01, 20)[0])[2:]
        adjusted, others = (
            values - _columns(terms, len(values)) @ np.nan_to_num(effects),
            int(np.isfinite(effects).sum()),
        )
    bare = Terms(regressors[:, :0], np.zeros((1, 0)))
    choice, point = _stepwise({each: regression(adjusted, bare, each).latest() for each in constants}, others)
    whole = regression(values, terms, choice.constant)
    point = whole.latest(_ESTIMATED_STEPS).maximum(choice.orders, point)
    found = FoundArima(whole.terms._replace(regressors=regressors[:0]), d, seasonal_d, season, choice.orders, point)
    return replace(whole.estimate(choice.orders, point), carry=found)


def differences(values: Floats, season: int) -> tuple[int, int]:
    """D by the strength of the season, and then d by KPSS tests at 5%."""
    rows, values = int(np.isfinite(values).sum()), seasons.filled(values, season) / unit_of(values)
    seasonal_d = int(
        season > 1 and rows > 2 * season and seasons.strength(values[-SEARCHED_STEPS:], season) > _STRONG_SEASON
    )
    d, values = 0, values[season:] - values[:-season] if seasonal_d else values
    while d < 2 and rows - season * seasonal_d - d > 2 and _kpss(values) > _KPSS_5_PERCENT:
        d, values = d + 1, np.diff(values)
    return d, seasonal_d


def _kpss(values: Floats) -> float:
    """The statistic of Kwiatkowski, Phillips, Schmidt and Shin (1992), against a stationary level."""
    if np.ptp(values) < 1e-9:
        return 0.0
    rest, lags = values - values.mean(), int(3 * np.sqrt(len(values)) / 13)
    long_run = rest @ rest + 2 * sum((1 - lag / (lags + 1)) * (rest[lag:] @ rest[:-lag]) for lag in range(1, lags + 1))
    return float(np.sum(np.cumsum(rest) ** 2) / len(values) / long_run)


def _columns(terms: Terms, steps: int) -> Floats:
    return np.hstack([terms.waves[np.arange(steps) % len(terms.waves)], terms.regressors])


def _unexplained(values: Floats, terms: Terms) -> Floats:
    """The residuals of least squares."""
    if not (columns := _columns(terms, len(values))).size:
        return values
    effects = ArimaRegression(values, terms._replace(mean=True), 0, 0, 1).effects(Orders(), np.zeros(0))[2:]
    return np.asarray(values - columns @ np.nan_to_num(effects))


def _stepwise(regressions: dict[bool, ArimaRegression], others: int) -> tuple[Choice, Floats]:
    """`regressions` are with and without the constant, and `others` counts the terms already taken out."""
    constant, season, steps = True in regressions, regressions[False].season, len(regressions[False].values)
    seasonal = min(2 if season <= 12 else 1, steps // (3 * season)) if season > 1 else 0
    plain = min(5, steps // 3, season - 1 if seasonal else 5)
    most = Orders(plain, plain, seasonal, seasonal)
    tried: dict[Choice, tuple[float, Floats]] = {}

    def score(choice: Choice, near: Choice | None = None) -> float:
        if choice not in tried:
            regression, start = regressions[choice.constant], _start(choice, near, tried)
            k, criterion = regression.k(choice.orders) + others, np.inf
            if regression.rows > k + 1:
                start, deviance = regression.solve(choice.orders, start[None], 5e-3, 25)
                if _is_clear_of_unit_roots(choice.orders, start, season):
                    criterion = round(aicc(deviance, k, regression.rows), 6)
            tried[choice] = criterion, start
        return tried[choice][0]

    firsts = [(0, 0, 0, 0), (1, 0, 1, 0), (0, 1, 0, 1), (2, 2, 1, 1) if steps >= 10 else (1, 1, 0, 0)]
    choices = [Choice(Orders(*map(min, orders, most)), constant) for orders in firsts]
    best = min([*choices, Choice(Orders(), False)], key=score)
    while len(tried) < _MOST_MODELS:
        moves = (each for each in _neighbours(best, most) if each.constant in regressions)
        if (better := next((each for each in moves if score(each, best) < score(best)), None)) is None:
            break
        best = better
    return best, tried[best][1]


def _start(choice: Choice, near: Choice | None, tried: dict[Choice, tuple[float, Floats]]) -> Floats:
    start = np.zeros(sum(choice.orders))
    if near:
        for own, known in zip(choice.orders.split(start), near.orders.split(tried[near][1]), strict=True):
            own[: len(known)] = known[: len(own)]
    return start


def _neighbours(choice: Choice, most: Orders) -> Iterator[Choice]:
    for move in [*((0, 0, *each) for each in _MOVES), *((*each, 0, 0) for each in _MOVES)]:
        orders = Orders(*(order + change for order, change in zip(choice.orders, move, strict=True)))
        if all(0 <= order <= limit for order, limit in zip(orders, most, strict=True)):
            yield Choice(orders, choice.constant)
    yield Choice(choice.orders, not choice.constant)


def _is_clear_of_unit_roots(orders: Orders, point: Floats, season: int) -> bool:
    return all(
        np.abs(np.roots(from_partials(partials)[0])).max(initial=0) < _LEAST_ROOT**-power
        for partials, power in zip(orders.split(point[None]), (1, 1, season, season), strict=True)
        if partials.size
    )
