"""The recursions of exponential smoothing (Hyndman, Koehler, Ord and Snyder, 2008, chapters 2 and 6)."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.forecasting.state import ForecastMoments, State


class Weights(NamedTuple):
    """Numbers, or arrays with an element for each of many models."""

    alpha: Any
    beta: Any
    gamma: Any
    phi: Any


def smooth(
    values: Floats, weights: Weights, level: Any, slope: Any, seasons: list[Any], multiplies: bool
) -> tuple[Floats, Any, Any, list[Any]]:
    """The one-step forecasts, and the last level, slope and seasons. `seasons` begins with that of the next step."""
    alpha, beta, gamma, phi = weights
    seasons, length, forecasts = list(seasons), len(seasons), []
    for step, value in enumerate(values.tolist()):
        season, slope = seasons[step % length], phi * slope
        level = level + slope
        forecast = level * season if multiplies else level + season
        forecasts.append(forecast)
        if value == value:  # it is no gap
            error = value - forecast
            if length > 1:
                seasons[step % length] = season + gamma * (error / level if multiplies else error)
            if multiplies:
                error = error / season
            level, slope = level + alpha * error, slope + beta * error
    turn = len(values) % length
    return np.array(forecasts), level, slope, seasons[turn:] + seasons[:turn]


@dataclass(frozen=True)
class Smoothing(State):
    weights: list[float]
    level: float
    slope: float
    seasons: list[float]
    multiplies: bool
    """The season is a factor."""
    is_relative: bool
    """The errors are in proportion to the forecast. Otherwise they are in proportion to any seasonal factor."""

    def ahead(self, steps: int) -> ForecastMoments:
        """The variance is exact but for a multiplicative season beyond its first round, where it is of first order."""
        alpha, beta, gamma, phi = self.weights
        lags, seasons = np.arange(1, steps + 1), np.resize(self.seasons, steps)
        damped = np.cumsum(phi**lags)
        trend = self.level + damped * self.slope
        factors, adjusted = (seasons, trend) if self.multiplies else (np.ones(steps), trend + seasons)
        echoes = ((alpha + beta * damped + gamma * (lags % len(self.seasons) == 0)) ** 2)[:-1]
        if self.is_relative:
            unit = np.abs(adjusted).max() or 1.0
            squares = scipy.signal.lfilter([1.0], [1.0, *(-(self.sigma**2) * echoes)], (adjusted / unit) ** 2)
            spread = unit * np.sqrt(squares + np.convolve(np.append(0.0, echoes), squares)[:steps])
        else:
            spread = np.sqrt(np.cumsum(np.append(1.0, echoes)))
        return ForecastMoments(adjusted * factors, self.sigma * spread * np.abs(factors))

    def run(self, values: Floats) -> tuple[ForecastMoments, Self]:
        weights, start = Weights(*self.weights), np.float64(self.level)
        mean, level, slope, seasons = smooth(values, weights, start, self.slope, self.seasons, self.multiplies)
        factors = np.resize(self.seasons if self.multiplies else 1.0, len(values))
        spread = np.abs(mean) if self.is_relative else factors
        after = replace(self, level=float(level), slope=float(slope), seasons=list(map(float, seasons)))
        return ForecastMoments(mean, self.sigma * spread), after
