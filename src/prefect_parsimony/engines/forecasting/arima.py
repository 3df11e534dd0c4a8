"""A regression with ARIMA errors of given orders, by exact maximum likelihood, as `Arima` in R's forecast."""

from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.conditioning import independent, r_factor_of
from prefect_parsimony.engines.forecasting.arma import Process, differencing, from_partials, with_season
from prefect_parsimony.engines.forecasting.optimiser import LEAST_VARIANCE, Problems, unit_of
from prefect_parsimony.engines.forecasting.seasons import interpolated
from prefect_parsimony.engines.forecasting.state import ForecastMoments, SeriesEstimate, State
from prefect_parsimony.evaluation.likelihood import DENSITY, Likelihood, LikelihoodBasis
from prefect_parsimony.schema.failure import Failure

SEARCHED_STEPS = 600
"""Of a longer series, the latest so many choose the orders and the starting values."""
_LARGEST_PARTIAL = 0.99999
_MOST_CELLS, _MOST_OPERATIONS = 5e6, 5e8


class Orders(NamedTuple):
    p: int = 0
    q: int = 0
    seasonal_p: int = 0
    seasonal_q: int = 0

    def split(self, points: Floats) -> list[Floats]:
        """A point holds the partial autocorrelations of the four polynomials."""
        return [points[..., start:stop] for start, stop in pairwise(accumulate(self, initial=0))]


class Terms(NamedTuple):
    """What stands beside the errors."""

    regressors: Floats
    waves: Floats
    """Columns over one season, which repeat."""
    mean: bool = False
    drift: bool = False


@dataclass(frozen=True)
class Arima(State):
    ar: list[float]
    """With the differences."""
    ma: list[float]
    memory: list[float]
    """The delays of `scipy.signal.lfilter`, which turns innovations into errors."""
    level: float
    drift: float
    seasons: list[float]

    def ahead(self, steps: int) -> ForecastMoments:
        errors = _filter(self.ma, self.ar, np.zeros(steps), np.array(self.memory))[0]
        responses = _filter(self.ma, self.ar, np.eye(1, steps)[0], np.zeros(len(self.memory)))[0]
        return ForecastMoments(self._path(steps) + errors, self.sigma * np.sqrt(np.cumsum(responses**2)))

    def run(self, values: Floats) -> tuple[ForecastMoments, Self]:
        """By the filter's steady state. A gap has an innovation of zero."""
        steps, memory, surprises = len(values), np.array(self.memory), []
        for stretch in np.split(values - self._path(steps), np.flatnonzero(np.diff(np.isnan(values))) + 1):
            if np.isnan(stretch[0]):
                memory = _filter(self.ma, self.ar, np.zeros(len(stretch)), memory)[1]
                surprises.append(np.full(len(stretch), np.nan))
            else:
                innovations, inverse = _filter(self.ar, self.ma, stretch, -memory)
                memory = -inverse
                surprises.append(innovations)
        after = replace(self.moved(steps), memory=memory.tolist())
        return ForecastMoments(values - np.concatenate(surprises), np.full(steps, self.sigma)), after

    def moved(self, steps: int) -> Self:
        turn = steps % len(self.seasons)
        return replace(self, level=self.level + steps * self.drift, seasons=self.seasons[turn:] + self.seasons[:turn])

    def _path(self, steps: int) -> Floats:
        return np.asarray(self.level + self.drift * np.arange(1, steps + 1) + np.resize(self.seasons, steps))


def _filter(above: list[float], below: list[float], values: Floats, delays: Floats) -> tuple[Floats, Floats]:
    polynomials = np.zeros((2, len(delays) + 1))
    polynomials[0, : len(above)], polynomials[1, : len(below)] = above, below
    filtered, delays = scipy.signal.lfilter(*polynomials, values, zi=delays)
    return filtered, delays


def kind_of(d: int, seasonal_d: int) -> str:
    return f"density of differences ({d}, {seasonal_d})" if d or seasonal_d else DENSITY


class ArimaRegression:
    """One series with its terms and its differences, to which any orders can be fitted. Raises `Failure`."""

    def __init__(self, values: Floats, terms: Terms, d: int, seasonal_d: int, season: int) -> None:
        self.values, self.terms, self.d, self.seasonal_d, self.season = values, terms, d, seasonal_d, season
        self.differences, self.gaps = differencing(d, seasonal_d, season), np.flatnonzero(np.isnan(values))
        self.rows = len(values) - len(self.gaps) - len(self.differences) + 1
        if self.rows < 1:
            raise Failure("too-few-rows", {"rows": len(values) - len(self.gaps)})
        self._require_size(Orders())
        steps, self.unit = np.arange(len(values)), unit_of(values)
        constants = [np.full(len(steps), float(terms.mean)), steps + 1.0 if terms.drift else np.zeros(len(steps))]
        columns = [*constants, *terms.waves[steps % len(terms.waves)].T, *map(interpolated, terms.regressors.T)]
        series = np.array([interpolated(values), *columns])
        self.centres = series.mean(axis=1) if terms.mean or d or seasonal_d else np.zeros(len(series))
        self.centres[1] = 0
        series -= self.centres[:, None]
        self.scales = np.append(self.unit, np.abs(series[1:]).max(axis=1))
        self.scales[self.scales <= 1e-13 * np.abs(self.centres)] = np.inf
        self.scales[0] = self.unit
        series /= self.scales[:, None]
        # The columns that the differences leave, made orthonormal.
        plain = Process(np.ones(1), np.ones(1), self.differences).whiten(series, self.gaps).innovations[1:].T
        floor = 1e-9 * np.sqrt(len(steps)) + 1e-5 * np.sqrt(len(self.gaps))
        self.kept = independent(plain, np.full(len(columns), floor))
        self.transform = np.linalg.inv(r_factor_of(plain[:, self.kept])) if len(self.kept) else np.zeros((0, 0))
        self.series = np.vstack([series[0], self.transform.T @ series[1 + self.kept]])

    def k(self, orders: Orders) -> int:
        return sum(orders) + len(self.kept) + 1

    def latest(self, steps: int = SEARCHED_STEPS) -> "ArimaRegression":
        start = len(self.values) - max(steps, 5 * self.season, 5 * len(self.terms.waves))
        if start <= 0 or np.isfinite(self.values[start:]).mean() < 0.25:
            return self
        waves = np.roll(self.terms.waves, -start, axis=0)
        terms = self.terms._replace(regressors=self.terms.regressors[start:], waves=waves)
        return ArimaRegression(self.values[start:], terms, self.d, self.seasonal_d, self.season)

    def solve(self, orders: Orders, starts: Floats, tolerance: float, iterations: int) -> tuple[Floats, float]:
        """The best point that any start leads to, and its deviance up to a constant."""
        self._require_size(orders)

        def residuals(points: Floats, problems: Ints) -> Floats:
            whitened = [process.whiten(self.series, self.gaps) for process in self._processes(orders, points)]
            factors = np.exp(np.array([each.log_determinant for each in whitened]) / (2 * self.rows))
            return np.asarray(_regressed(np.array([each.innovations for each in whitened]))[1] * factors[:, None])

        bounds = np.full(sum(orders), _LARGEST_PARTIAL)
        problems = Problems(residuals, np.ones(starts.shape, dtype=bool), -bounds, bounds, self.rows)
        points, values = problems.solve(starts, tolerance, iterations)
        return points[values.argmin()], 2 * float(values.min())

    def effects(self, orders: Orders, point: Floats) -> Floats:
        """Of the mean, the drift, the waves and the regressors, in their own units. NaN for those left out."""
        whitened = self._processes(orders, point[None])[0].whiten(self.series, self.gaps)
        effects = np.full(len(self.scales) - 1, np.nan)
        effects[self.kept] = self.transform @ _regressed(whitened.innovations[None])[0][0]
        return np.asarray(effects * self.unit / self.scales[1:])

    def maximum(self, orders: Orders, start: Floats) -> Floats:
        return self.solve(orders, start[None], 1e-8 * max(self.rows / 100, 1) ** 2, 100)[0]

    def estimate(self, orders: Orders, point: Floats) -> SeriesEstimate:
        if self.rows < (k := self.k(orders)):
            raise Failure("too-few-rows", {"rows": self.rows})
        process, effects = self._processes(orders, point[None])[0], self.effects(orders, point)
        whitened = process.whiten(self.series, self.gaps)
        (coefficients,), (innovations,) = _regressed(whitened.innovations[None])
        variance = np.maximum(innovations @ innovations / self.rows, LEAST_VARIANCE)
        if not np.isfinite(deviance := self.rows * np.log(variance) + whitened.log_determinant):
            raise Failure("not-converged.series")
        sigma = self.unit * float(np.sqrt(variance * self.rows / (self.rows - k + 1)))
        starting = np.full(len(self.differences) - 1, np.nan)
        fitted = ForecastMoments(
            self.values - self.unit * np.append(starting, innovations * whitened.sds),
            sigma * np.append(starting, whitened.sds),
        )
        ar = np.convolve(process.ar, self.differences)
        reach = max(len(ar), len(process.ma))
        forecasts = process.extended(self.series[0] - coefficients @ self.series[1:], self.gaps, reach)
        memory = self.unit * np.convolve(ar, forecasts)[:reach]
        known, regressors = np.nan_to_num(effects), 2 + self.terms.waves.shape[1]
        level = float(self.centres[0] + known[0] - known @ self.centres[1:])
        path = level, float(known[1]), (self.terms.waves @ known[2:regressors]).tolist()
        state = Arima(sigma, ar.tolist(), process.ma.tolist(), memory.tolist(), *path).moved(len(self.values))
        parameters = self._parameters(orders, point)
        parameters |= {name: path[at] for at, name in enumerate(("intercept", "drift")) if at in self.kept}
        loglik = float(-deviance / 2 - self.rows * (np.log(2 * np.pi * np.e) / 2 + np.log(self.unit)))
        likelihood = Likelihood(loglik, LikelihoodBasis(kind_of(self.d, self.seasonal_d), self.rows))
        return SeriesEstimate(state, fitted, self._form(orders), k, parameters, likelihood, effects[regressors:])

    def _processes(self, orders: Orders, points: Floats) -> list[Process]:
        ar, ma, seasonal_ar, seasonal_ma = map(from_partials, orders.split(points))
        pairs = zip(with_season(ar, seasonal_ar, self.season), with_season(ma, seasonal_ma, self.season), strict=True)
        return [Process(*pair, self.differences) for pair in pairs]

    def _parameters(self, orders: Orders, point: Floats) -> dict[str, float]:
        """With R's names and signs."""
        parts = zip(("ar", "ma", "sar", "sma"), (-1, 1, -1, 1), orders.split(point[None]), strict=True)
        return {
            f"{name}{lag}": sign * value
            for name, sign, partials in parts
            for lag, value in enumerate(from_partials(partials)[0, 1:].tolist(), start=1)
        }

    def _form(self, orders: Orders) -> str:
        form = f"ARIMA({orders.p},{self.d},{orders.q})"
        if orders.seasonal_p or self.seasonal_d or orders.seasonal_q:
            form += f"({orders.seasonal_p},{self.seasonal_d},{orders.seasonal_q})[{self.season}]"
        if 1 in self.kept:
            form += " + drift"
        if self.terms.waves.size:
            form += f" + Fourier({(self.terms.waves.shape[1] + 1) // 2})[{len(self.terms.waves)}]"
        return form

    def _require_size(self, orders: Orders) -> None:
        width = max(orders.p + self.season * orders.seasonal_p, orders.q + self.season * orders.seasonal_q)
        steps, reach = len(self.values), width + len(self.differences)
        if self.season > 24 and (steps * reach > _MOST_CELLS or steps * width**2 > _MOST_OPERATIONS):
            raise Failure("not-converged.long-season", {"season": self.season})


def _regressed(whitened: Floats) -> tuple[Floats, Floats]:
    """For each stack of a response and its columns, the coefficients and the residuals."""
    response, columns = whitened[:, 0], whitened[:, 1:]
    if not columns.shape[1]:
        return np.zeros((len(whitened), 0)), response
    products = columns @ whitened.transpose(0, 2, 1)
    gram = products[:, :, 1:] * (1 + 1e-14 * np.eye(columns.shape[1]))
    coefficients = np.linalg.solve(gram, products[:, :, :1])
    return coefficients[:, :, 0], response - (coefficients * columns).sum(axis=1)


def with_orders(regression: ArimaRegression, orders: Orders) -> SeriesEstimate:
    """Several starts are tried, since an autoregression and a moving average that nearly cancel make local maxima."""
    starts = np.zeros((5 if orders.p and orders.q else 1, sum(orders)))
    if len(starts) > 1:
        starts[1:, 0], starts[1:, orders.p] = [0.8, -0.8, 0.8, 0.0], [0.6, -0.6, 0.0, 0.8]
        if min(orders.p, orders.q) > 1:
            starts[3:, :2], starts[3:, orders.p : orders.p + 2] = (
                [[0.7, -0.8], [-0.3, -0.8]],
                [[0.7, -0.6], [-0.3, -0.6]],
            )
    start = regression.latest().solve(orders, starts, 1e-4, 60)[0]
    return regression.estimate(orders, regression.maximum(orders, start))
