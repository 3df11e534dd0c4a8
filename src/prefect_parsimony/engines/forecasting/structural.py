"""A structural model with several seasons, which forecasts by the best linear predictor under its components."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import independent
from prefect_parsimony.data.times.cycles import SeriesCalendar
from prefect_parsimony.engines.forecasting import seasons
from prefect_parsimony.engines.forecasting.arima import Arima
from prefect_parsimony.engines.forecasting.components import Spectra, spectra_of
from prefect_parsimony.engines.forecasting.optimiser import LEAST_VARIANCE, unit_of
from prefect_parsimony.engines.forecasting.state import ForecastMoments, SeriesEstimate
from prefect_parsimony.schema.failure import Failure

_STEPS, _ROUNDS, _MOST_STEPS = 3_000, 4, 9_000  # it sees the latest steps, or rounds of the longest season
_FEWEST_ROUNDS = 1.5
_FEWEST_ROWS = 4
_SHIFT = 0.05  # of the mean, which is added before logs are taken
_LOG_PENALTY = 4.0  # on the deviance
_LASTING = 3  # days, and steps: the least that a new level has lasted
_CLEAR_SHIFT, _EXPLAINED = 6.0, 0.6  # standard errors, and the share of the errors since
_PRIOR_ERRORS = 10
_RECENT_ROUNDS = 8


@dataclass(frozen=True)
class Structural(Arima):
    """The predictor is an autoregression that reaches back over all the steps seen."""

    spreads: list[float]
    """The relative size of the errors over one season, from the next step on."""
    shift: float | None
    """If it is set, the autoregression is of ln(y + shift)."""
    lift: float = 1.0
    """Duan's smearing factor, which turns the exponential of such a forecast into a mean."""

    def ahead(self, steps: int) -> ForecastMoments:
        return self.outward(super().ahead(steps))

    def run(self, values: Floats) -> tuple[ForecastMoments, Self]:
        moments, after = super().run(values if self.shift is None else np.log(np.maximum(values, 0) + self.shift))
        return self.outward(moments), replace(after, spreads=np.roll(self.spreads, -len(values)).tolist())

    def outward(self, moments: ForecastMoments) -> ForecastMoments:
        mean, sd = moments.mean, moments.sd * np.resize(self.spreads, len(moments.sd))
        if self.shift is None:
            return ForecastMoments(mean, sd)
        return ForecastMoments(self.lift * np.exp(mean) - self.shift, self.lift * np.exp(mean) * sd)


class _Scaled(NamedTuple):
    """A series without gaps, as `centre + unit * values`, and its components."""

    values: Floats
    centre: float
    unit: float
    shift: float | None
    variances: Floats
    deviance: float
    """In the series' own units, so that it is comparable with and without logarithms."""


def estimate(
    values: Floats, regressors: Floats, season: int, calendar: SeriesCalendar | None, may_multiply: bool
) -> SeriesEstimate:
    """Positive values are modelled in logarithms if that is likelier. Raises `Failure`."""
    cycles = _cycles(season, calendar)
    skipped = max(len(values) - int(np.clip(_ROUNDS * max(cycles, default=1), _STEPS, _MOST_STEPS)), 0)
    skipped += int(np.isfinite(values[skipped:]).argmax())
    y, known = values[skipped:], np.isfinite(values[skipped:])
    if known.sum() < _FEWEST_ROWS + regressors.shape[1]:
        raise Failure("too-few-rows", {"rows": int(known.sum())})
    cycles = tuple(cycle for cycle in cycles if len(y) >= _FEWEST_ROUNDS * cycle)
    whole = max((int(cycle) for cycle in cycles if cycle.is_integer() and len(y) > 2 * cycle), default=1)
    spectra = spectra_of(cycles, len(y), whole)
    effects = _effects(spectra, y, regressors[skipped:], whole)
    explained = regressors[skipped:] @ np.nan_to_num(effects)
    shifts = (
        (None, _SHIFT * float(np.nanmean(y))) if may_multiply and not effects.size and np.nanmin(y) > 0 else (None,)
    )
    scalings = (_scaled(spectra, y - explained, whole, shift) for shift in shifts)
    z, centre, unit, shift, variances, _ = min(scalings, key=lambda each: each.deviance)
    weights, variance = _predictor(variances @ spectra.covariances)
    errors, memory = _filtered(z, known, weights)
    lasting = max(round(_LASTING / calendar.step) if calendar else 0, _LASTING)
    shifted = _new_level(errors, weights, lasting)
    memory, level = memory - scipy.signal.fftconvolve(shifted, weights)[len(z) - 1 :], centre + unit * shifted[-1]
    spreads, recent = _spreads(np.where(known, np.abs(errors), np.nan), season if season in cycles else 1)
    sigma = max(unit * recent * np.sqrt(variance), np.sqrt(LEAST_VARIANCE) * unit_of(centre + unit * z))
    lift = 1.0 if shift is None else float(np.nanmean(np.exp(unit * (errors - np.nanmean(errors)))))
    polynomial, delays = np.append(1.0, -weights).tolist(), (unit * memory).tolist()
    state = Structural(float(sigma), polynomial, [1.0], delays, float(level), 0.0, [0.0], spreads, shift, lift)
    mean, sd = state.outward(ForecastMoments(centre + unit * (z - errors), np.full(len(z), sigma / recent)))
    fitted = ForecastMoments(*np.pad([mean + explained, sd], ((0, 0), (skipped, 0)), constant_values=np.nan))
    state = replace(state, spreads=np.roll(spreads, -len(z)).tolist())
    form = "Structural" + (f"[{', '.join(f'{cycle:.4g}' for cycle in cycles)}]" if cycles else "")
    k = 3 + len(cycles) + int(np.isfinite(effects).sum())  # with the noise, the level and the trend
    return SeriesEstimate(state, fitted, form, k, {}, effects=effects)


def _scaled(spectra: Spectra, y: Floats, season: int, shift: float | None) -> _Scaled:
    y = y if shift is None else np.log(y + shift)
    centre, unit = float(np.nanmean(y)), max(float(np.nanstd(y)), 1e-9 * unit_of(y))
    z = seasons.filled((y - centre) / unit, season)
    variances, deviance = spectra.mixture(z)
    deviance += 2 * spectra.count * np.log(unit)
    if shift is not None:
        deviance += 2 * spectra.count * spectra.taper**2 @ (centre + unit * z[-spectra.count :]) + _LOG_PENALTY
    return _Scaled(z, centre, unit, shift, variances, deviance)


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
            found = spectra.effects(z, columns, spectra.mixture(z - columns @ found).variances)
        effects[kept] = found * unit / scales
    return effects


def _predictor(covariances: Floats) -> tuple[Floats, float]:
    """From the differences' covariances, the weights of the past values, the latest first, and the error's variance."""
    covariances[0] *= 1 + 1e-8
    weights = scipy.linalg.solve_toeplitz(covariances[:-1], covariances[1:])
    if not (variance := float(covariances[0] - weights @ covariances[1:])) > 0:
        raise Failure("not-converged.series")
    return -np.convolve(np.append(1.0, -weights), [1, -1])[1:], variance


def _filtered(values: Floats, known: Flags, weights: Floats) -> tuple[Floats, Floats]:
    """The one-step errors, and what the values add to each later forecast. A gap in the later half takes its forecast.

    The weights reach back before the first value, so the series is first continued backwards by the same predictor.
    """
    steps, reach = len(values), len(weights)
    backwards = scipy.signal.fftconvolve(values[::-1], weights)[steps - 1 :]
    earlier = scipy.signal.lfilter([1.0], np.append(1.0, -weights), backwards)
    every = np.append(earlier[::-1], values)
    for gap in np.flatnonzero(~known[steps // 2 :]) + steps // 2:
        every[reach + gap] = values[gap] = weights @ every[gap : reach + gap][::-1]
    forecasts, memory = np.split(scipy.signal.fftconvolve(every, weights)[reach - 1 :], [steps])
    forecasts[: steps // 4] = np.nan  # these would lean on little but the continuation
    return values - forecasts, memory


def _new_level(errors: Floats, weights: Floats, lasting: int) -> Floats:
    """A step that explains the latest errors, by Tsay's (1988) test for a level shift; zeros if none clearly does.

    The variances spread one jump over the whole series, and would follow it too slowly.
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
