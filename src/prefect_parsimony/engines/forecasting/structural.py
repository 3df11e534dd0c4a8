"""A structural model with several seasons, which forecasts by the best linear predictor under its components."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import independent
from prefect_parsimony.data.times.cycles import SeriesCalendar
from prefect_parsimony.engines.forecasting import seasons
from prefect_parsimony.engines.forecasting.arima import Arima
from prefect_parsimony.engines.forecasting.components import Spectra, components
from prefect_parsimony.engines.forecasting.optimiser import LEAST_VARIANCE, unit_of
from prefect_parsimony.engines.forecasting.state import ForecastMoments, SeriesEstimate
from prefect_parsimony.schema.failure import Failure

_STEPS, _ROUNDS, _MOST_STEPS = 3_000, 4, 9_000  # it sees the latest steps, or rounds of the longest season
_FEWEST_ROUNDS = 1.5
_FEWEST_ROWS = 4
_SHIFT = 0.1  # of the mean, which is added before logs are taken
_LASTING = 3  # days, and steps: the least that a new level has lasted
_CLEAR_SHIFT, _EXPLAINED = 6.0, 0.6  # standard errors, and the share of the errors since
_CLEAR_SLOPE = 10.0  # of the deviance
_PRIOR_ERRORS = 10
_RECENT_ROUNDS = 8


@dataclass(frozen=True)
class Structural(Arima):
    """The predictor is an autoregression that reaches back over all the steps seen."""

    spreads: list[float]
    """The relative size of the errors over one season, from the next step on."""
    shift: float | None
    """If it is set, the autoregression is of ln(y + shift)."""

    def ahead(self, steps: int) -> ForecastMoments:
        return self.outward(super().ahead(steps))

    def run(self, values: Floats) -> tuple[ForecastMoments, Self]:
        moments, after = super().run(values if self.shift is None else np.log(np.maximum(values, 0) + self.shift))
        return self.outward(moments), replace(after, spreads=np.roll(self.spreads, -len(values)).tolist())

    def outward(self, moments: ForecastMoments) -> ForecastMoments:
        mean, sd = moments.mean, moments.sd * np.resize(self.spreads, len(moments.sd))
        if self.shift is None:
            return ForecastMoments(mean, sd)
        return ForecastMoments(np.exp(mean) - self.shift, np.exp(mean) * sd)


def estimate(
    values: Floats, regressors: Floats, season: int, calendar: SeriesCalendar | None, may_multiply: bool
) -> SeriesEstimate:
    """Months and longer steps cover many years, so they may grow, and amounts do so in proportion. Raises `Failure`."""
    may_grow = calendar.step >= 28 if calendar else season <= 12
    cycles = _cycles(season, calendar)
    skipped = max(len(values) - int(np.clip(_ROUNDS * max(cycles, default=1), _STEPS, _MOST_STEPS)), 0)
    skipped += int(np.isfinite(values[skipped:]).argmax())
    y, known = values[skipped:], np.isfinite(values[skipped:])
    if known.sum() < _FEWEST_ROWS + regressors.shape[1]:
        raise Failure("too-few-rows", {"rows": int(known.sum())})
    cycles = tuple(cycle for cycle in cycles if len(y) >= _FEWEST_ROUNDS * cycle)
    shift = _SHIFT * float(np.nanmean(y))
    in_logs = may_grow and may_multiply and not regressors.size and np.nanmin(y) > 0
    y = np.log(y + shift) if in_logs else y
    whole = max((int(cycle) for cycle in cycles if cycle.is_integer() and len(y) >= 3 * cycle), default=1)
    parts = components(cycles, may_grow, 1 << len(y).bit_length())
    spectra = Spectra(parts.covariances, len(y), may_grow)
    effects = _effects(spectra, y, regressors[skipped:], whole)
    y = y - regressors[skipped:] @ np.nan_to_num(effects)
    centre, unit = float(np.nanmean(y)), max(float(np.nanstd(y)), 1e-9 * unit_of(y))
    z = seasons.filled((y - centre) / unit, whole)
    slope, variances = (0.0, spectra.variances(z)) if may_grow else _with_slope(spectra, z)
    line = slope * np.arange(1 - len(z), 1)
    z, centre = z - line + line.mean(), centre - unit * line.mean()
    weights, variance = _predictor(variances @ parts.covariances[:, : len(z) + 1])
    for gap in np.flatnonzero(~known[len(z) // 2 :]) + len(z) // 2:
        z[gap] = weights[:gap] @ z[gap - 1 :: -1]
    # Entry t of the convolution is all that the values seen add to the forecast of step t + 1.
    forecasts, memory = np.split(np.append(0.0, scipy.signal.fftconvolve(z, weights)), [len(z)])
    forecasts[: len(z) // 4] = np.nan  # so few values are too little for these weights
    lasting = max(round(_LASTING / calendar.step) if calendar else 0, _LASTING)
    shifted = np.zeros(len(z)) if may_grow else _new_level(z - forecasts, weights, lasting)
    memory, level = (
        memory - scipy.signal.fftconvolve(shifted, weights)[len(z) - 1 :],
        centre + unit * float(shifted[-1]),
    )
    spreads, recent = _spreads(np.where(known, np.abs(z - forecasts), np.nan), season if season in cycles else 1)
    sigma = max(unit * recent * np.sqrt(variance), np.sqrt(LEAST_VARIANCE) * unit_of(y))
    polynomial, delays = np.append(1.0, -weights).tolist(), (unit * memory).tolist()
    drift, logs = unit * slope, shift if in_logs else None
    state = Structural(float(sigma), polynomial, [1.0], delays, level, drift, [0.0], spreads, logs)
    mean, sd = state.outward(ForecastMoments(centre + unit * (line + forecasts), np.full(len(z), sigma / recent)))
    mean = mean + regressors[skipped:] @ np.nan_to_num(effects)
    fitted = ForecastMoments(*np.pad([mean, sd], ((0, 0), (skipped, 0)), constant_values=np.nan))
    state = replace(state, spreads=np.roll(spreads, -len(z)).tolist())
    form = "Structural" + (f"[{', '.join(f'{cycle:.4g}' for cycle in cycles)}]" if cycles else "")
    k = len(set(parts.names)) + int(np.isfinite(effects).sum()) + bool(slope)
    return SeriesEstimate(state, fitted, form, k, {}, effects=effects)


def _cycles(season: int, calendar: SeriesCalendar | None) -> tuple[float, ...]:
    """A year of 52.18 weeks takes the place of one of 52. A season of 1 says that there is none."""
    if season == 1:
        return ()
    every = sorted({float(each) for each in (season, *(calendar.seasons if calendar else ())) if each >= 2})
    return tuple(each for each, longer in zip(every, [*every[1:], np.inf], strict=True) if longer > 1.01 * each)


def _effects(spectra: Spectra, y: Floats, regressors: Floats, season: int) -> Floats:
    """NaN for a column that is constant, or a combination of the others."""
    effects = np.full(regressors.shape[1], np.nan)
    if not regressors.size:
        return effects
    columns = np.column_stack([seasons.filled(column, season) for column in regressors.T])
    floor, columns = 1e-9 * np.linalg.norm(columns, axis=0), columns - columns.mean(axis=0)
    if len(kept := independent(columns, floor)):
        scales, unit = columns[:, kept].std(axis=0), unit_of(y)
        z, columns = seasons.filled(y / unit, season), columns[:, kept] / scales
        found: Floats = np.zeros(len(kept))
        for _ in range(3):
            found = spectra.effects(z, columns, spectra.variances(z - columns @ found))
        effects[kept] = found * unit / scales
    return effects


def _with_slope(spectra: Spectra, values: Floats) -> tuple[float, Floats]:
    """The slope of a straight line, or zero unless it is clear, and the variances of what it leaves.

    A line has the periodogram of a wandering level, which would be forecast to fall back toward its mean.
    """
    steps, plain = np.arange(len(values)), spectra.variances(values)
    slope = float(np.polyfit(steps, values, 1)[0])
    variances = spectra.variances(values - slope * steps)
    slope = float(spectra.effects(values, steps[:, None], variances)[0])
    gain = spectra.deviance(values, plain) - spectra.deviance(values - slope * steps, variances)
    return (slope, variances) if gain > _CLEAR_SLOPE else (0.0, plain)


def _predictor(covariances: Floats) -> tuple[Floats, float]:
    """The weights of the past values, the latest first, and the variance of the error."""
    covariances = covariances + 1  # the mean is unknown too
    covariances[0] += 1e-7 + 1e-11 * covariances[0]
    weights = scipy.linalg.solve_toeplitz(covariances[:-1], covariances[1:])
    if not (variance := float(covariances[0] - weights @ covariances[1:])) > 0:
        raise Failure("not-converged.series")
    return weights, variance


def _new_level(errors: Floats, weights: Floats, lasting: int) -> Floats:
    """A step that explains the latest errors, by Tsay's (1988) test for a level shift; zeros if none clearly does.

    The variances cannot show so late a change, since the periodogram tapers the series' ends.
    """
    shifted, reach = np.zeros(len(errors)), min(len(errors) // 8, _STEPS // 4)
    if reach < lasting:
        return shifted
    latest, echo = errors[-reach:], 1 - np.append(0.0, np.cumsum(weights[: reach - 1]))
    products, squares = np.correlate(latest, echo, "full")[: reach - 2 : -1], np.cumsum(echo**2)
    explained = products**2 / squares
    steps = int(explained.argmax()) + 1
    size = products[steps - 1] / squares[steps - 1]
    is_clear = explained.max() > _CLEAR_SHIFT**2 * np.nanmean(errors[:-reach] ** 2)
    if steps >= lasting and is_clear and explained.max() > _EXPLAINED * np.sum(latest[-steps:] ** 2):
        shifted[-steps:] = size
    return shifted


def _spreads(misses: Floats, season: int) -> tuple[list[float], float]:
    """How large the errors are at each step of the season, and of late, both relative to their mean."""
    steps = np.flatnonzero(np.isfinite(misses))
    if not (mean := misses[steps].mean()):
        return [1.0], 1.0
    ratios, places = misses[steps] / mean, steps % season
    sums, counts = (np.bincount(places, each, season) + _PRIOR_ERRORS for each in (ratios, None))
    weights = np.exp((steps - steps[-1]) / (_RECENT_ROUNDS * max(season, 7)))
    recent = (weights @ (ratios * (counts / sums)[places]) + _PRIOR_ERRORS) / (weights.sum() + _PRIOR_ERRORS)
    return (sums / counts).tolist(), float(recent)
