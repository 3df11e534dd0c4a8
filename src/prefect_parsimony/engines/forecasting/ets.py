"""Exponential smoothing by maximum likelihood, with the forms, bounds and criterion of `ets` in R's forecast."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.forecasting import seasons
from prefect_parsimony.engines.forecasting.keys import ETS_CODE, LONGEST_ETS_SEASON
from prefect_parsimony.engines.forecasting.optimiser import LEAST_VARIANCE, Problems, unit_of
from prefect_parsimony.engines.forecasting.smoothing import Smoothing, Weights, smooth
from prefect_parsimony.engines.forecasting.state import ForecastMoments, SeriesEstimate, aicc
from prefect_parsimony.evaluation.likelihood import Likelihood, LikelihoodBasis
from prefect_parsimony.schema.failure import Failure

KIND = "exponential smoothing"
_LEAST = 1e-4
# A point is alpha, beta's share of alpha, gamma's share of 1 - alpha, phi, and the first level, slope and seasons.
_LOW, _HIGH = [_LEAST, 0, 0, 0.8], [1 - _LEAST, 1, 1, 0.98]
_STARTS = ((0.1, 0.1, 0.05, 0.97), (0.6, 0.1, 0.1, 0.9))
_GROWTH = 1.001  # the most by which the weight of a value may grow with each step into the past


class Form(NamedTuple):
    error: str
    trend: str
    season: str

    def __str__(self) -> str:
        return f"ETS({','.join(self)})"


def steps_used(season: int) -> int:
    """Of a longer series, the latest so many give the estimates."""
    return max(1_000, 4 * season)


def parts_of(code: str) -> tuple[str, ...]:
    match = ETS_CODE.fullmatch("ZZZ" if code == "auto" else code)
    assert match
    return match.groups()


def estimate(values: Floats, season: int, code: str) -> SeriesEstimate:
    """The form with the lowest AICc among those that the code allows. Raises `Failure`."""
    (error, trend, seasonal), skipped = parts_of(code), max(len(values) - steps_used(season), 0)
    skipped += int(np.isfinite(values[skipped:]).argmax())
    if seasonal == "N" or (seasonal == "Z" and len(values) < 2 * season):
        season = 1
    if season > LONGEST_ETS_SEASON:
        raise Failure("not-converged.long-season", {"season": season})
    fits = _Fits(values[skipped:], season)
    allowed = [
        Form(*parts)
        for parts in product("AM", ("N", "A", "Ad"), "NAM")
        if all(wanted in ("Z", part) for wanted, part in zip((error, trend, seasonal), parts, strict=True))
        and (parts[0], parts[2]) != ("A", "M")
        and (parts[2] == "N" or seasonal != "Z" or fits.waves.size)
        and (parts[0] == "A" or np.nanmin(values) > 0)
    ]
    if not allowed:
        raise Failure("response-support.multiplicative", {"count": int((values <= 0).sum())})
    forms = [form for form in allowed if fits.rows > fits.k(form) + 1] or allowed[:1]
    if fits.rows < fits.k(forms[0]) - 1:
        raise Failure("too-few-rows", {"rows": fits.rows})
    found = fits.estimate(*fits.best(forms), values[:skipped])
    return replace(found, carry=FoundEts(found))


class FoundEts(NamedTuple):
    """A longer series keeps the form and the weights. Its later values move the states and the variance."""

    earlier: SeriesEstimate

    def to(self, values: Floats, regressors: Floats) -> SeriesEstimate:
        earlier, state = self.earlier, self.earlier.state
        assert earlier.likelihood and earlier.k and isinstance(state, Smoothing)
        later, (loglik, basis) = values[len(earlier.fitted.mean) :], earlier.likelihood
        (mean, sd), last = state.run(later)
        known = np.isfinite(later)
        count, squares = int(known.sum()), float(np.sum(((later - mean) / sd)[known] ** 2))
        if not np.isfinite(squares) or (state.is_relative and min(mean.min(), np.nanmin(later)) <= 0):
            raise Failure("not-converged.series")
        freedom, rows = max(basis.rows - earlier.k + 1, 1), basis.rows + count
        growth = np.sqrt((freedom + squares) / (freedom + count))
        # The likelihood is -n/2 ln(sum of squares), less the logs of the errors' relative scales.
        loglik -= rows / 2 * np.log1p(squares / freedom) + count / 2 * np.log(freedom) + np.log(sd[known]).sum()
        mean, sd = np.hstack([earlier.fitted, (mean, sd)])
        return replace(
            earlier,
            state=replace(last, sigma=float(state.sigma * growth)),
            fitted=ForecastMoments(mean, sd * growth),
            likelihood=Likelihood(float(loglik), LikelihoodBasis(KIND, rows)),
        )


class _Fits:
    """Of any forms to one series, which is scaled to steps of about one."""

    def __init__(self, values: Floats, season: int) -> None:
        self.unit, self.season, self.known = unit_of(values), season, np.isfinite(values)
        self.original, self.values, self.rows = values, values / self.unit, int(self.known.sum())
        self.centre = float(np.nanmean(self.values))
        self.waves = seasons.waves(self.values, season)

    def k(self, form: Form) -> int:
        return int(self._free(form).sum()) + 1

    def best(self, forms: list[Form]) -> tuple[Form, Floats, float]:
        """All forms are fitted roughly from each start, and then the best one closely."""
        tried: list[tuple[Form, Floats, float]] = []
        for multiplies in (False, True):
            if own := [form for form in forms if (form.season == "M") == multiplies]:
                firsts = {form: self._first_states(self.values, form) for form in own}
                starts = np.array([[*weights, *firsts[form]] for form in own for weights in _STARTS])
                own = [form for form in own for _ in _STARTS]
                tried += zip(own, *self._problems(own).solve(starts, 2e-3, 30), strict=True)
        form, point, value = min(
            tried, key=lambda each: (round(aicc(2 * each[2], self.k(each[0]), self.rows), 6), each[2])
        )
        if not np.isfinite(value):
            raise Failure("not-converged.series")
        points, values = self._problems([form]).solve(point[None], 1e-7, 60)
        return form, points[0], float(values[0])

    def estimate(self, form: Form, point: Floats, value: float, earlier: Floats) -> SeriesEstimate:
        first, k = self._state(form, point), self.k(form)
        (mean, spread), last = first.run(self.original)
        least = np.sqrt(LEAST_VARIANCE) * (1.0 if first.is_relative else self.unit)
        errors = ((self.original - mean) / spread)[self.known] / least
        sigma = float(least * np.sqrt(max(errors @ errors / max(self.rows - k + 1, 1), 1.0)))
        if len(earlier):  # they are only checked, by the same weights from a rough start
            rough = np.append(point[:4], self._first_states(earlier / self.unit, form))
            mean, spread = np.hstack([self._state(form, rough).run(earlier)[0], (mean, spread)])
        named = zip(Weights._fields, first.weights, self._free(form)[:4], strict=True)
        parameters = {name: weight for name, weight, is_free in named if is_free}
        loglik = float(-value - self.rows * (np.log(self.rows) / 2 + np.log(self.unit)))
        likelihood = Likelihood(loglik, LikelihoodBasis(KIND, self.rows))
        return SeriesEstimate(
            replace(last, sigma=sigma), ForecastMoments(mean, sigma * spread), str(form), k, parameters, likelihood
        )

    def _free(self, form: Form) -> Flags:
        has_trend, has_season = form.trend != "N", form.season != "N"
        weights = [True, has_trend, has_season, form.trend == "Ad"]
        return np.append([*weights, True, has_trend], np.full(self.waves.shape[1], has_season))

    def _first_states(self, values: Floats, form: Form) -> Floats:
        """A line through the first seasonally adjusted values, as in section 2.6.1 of Hyndman and others."""
        amplitudes, adjusted = np.zeros(self.waves.shape[1]), values
        if form.season != "N":
            figure = seasons.pattern(values, self.season, form.season == "M")
            amplitudes = (figure - figure.mean()) @ self.waves / (self.waves**2).sum(axis=0)
            figure = np.resize(self.waves @ amplitudes, len(values))
            adjusted = values / np.maximum(1 + figure, 0.01) if form.season == "M" else values - figure
        head = seasons.interpolated(adjusted)[: max(10, 2 * self.season)]
        level, slope = head.mean(), 0.0
        if form.trend != "N" and len(head) > 1:
            line = np.polyfit(np.arange(1, len(head) + 1), head, 1)
            if form.error == "A" or line.sum() > 0:
                slope, level = line
        return np.array([level - self.centre, slope, *amplitudes * (self.centre if form.season == "M" else 1)])

    def _unpacked(self, points: Floats, free: Flags, multiplies: bool) -> tuple[Weights, Floats, Floats, Floats]:
        """An additive level is about the centre, which keeps the digits of a series that lies far from zero."""
        alpha, beta, gamma, phi, level, slope = np.ascontiguousarray(points.T[:6])
        weights = Weights(
            alpha,
            np.where(free[:, 1], _LEAST + beta * (alpha - _LEAST), 0.0),
            np.where(free[:, 2], _LEAST + gamma * (1 - alpha - _LEAST), 0.0),
            np.where(free[:, 3], phi, 1.0),
        )
        figure = self.waves @ points.T[6:]
        if multiplies:
            return weights, level + self.centre, slope, 1 + figure / self.centre
        return weights, level, slope, figure

    def _state(self, form: Form, point: Floats) -> Smoothing:
        """Before the first value, in the series' own units, with a sigma of one."""
        multiplies = form.season == "M"
        weights, level, slope, figure = self._unpacked(point[None], self._free(form)[None], multiplies)
        if not multiplies:
            level, figure = level + self.centre, self.unit * figure[: 1 if form.season == "N" else None]
        states = self.unit * level.item(), self.unit * slope.item(), figure.ravel().tolist()
        return Smoothing(1.0, [each.item() for each in weights], *states, multiplies, form.error == "M")

    def _problems(self, forms: list[Form]) -> Problems:
        """The forms all have a multiplicative season, or none has."""
        free, multiplies = np.array([self._free(form) for form in forms]), forms[0].season == "M"
        is_relative, shift = np.array([form.error == "M" for form in forms]), 0.0 if multiplies else self.centre
        values = self.values - shift

        def residuals(points: Floats, problems: Ints) -> Floats:
            weights, level, slope, figure = self._unpacked(points, free[problems], multiplies)
            forecasts = smooth(values, weights, level, slope, list(figure), multiplies)[0].T[:, self.known]
            errors, relative = values[self.known] - forecasts, is_relative[problems]
            logs = np.log(forecasts[relative] + shift)  # a relative error needs a forecast above zero
            errors[relative] *= np.exp(logs.mean(axis=1, keepdims=True) - logs)
            if (both := free[problems, 1] & free[problems, 2]).any():
                errors[both & ~_forgets(weights, self.season)] = np.nan
            return np.asarray(errors)

        states = np.full(free.shape[1] - 4, np.inf)
        return Problems(residuals, free, np.append(_LOW, -states), np.append(_HIGH, states), self.rows)


def _forgets(weights: Weights, season: int) -> Flags:
    """Whether a model with a trend and a season is admissible, as any other is within the bounds.

    The moving average of its ARIMA form must be invertible, which the Schur-Cohn recursion tests.
    """
    alpha, beta, gamma, phi = weights
    polynomial = np.tile(alpha * (1 - phi) + beta * phi, (season + 2, 1))
    polynomial[0], polynomial[-1] = 1, phi * (1 - alpha - gamma)
    polynomial[1] += alpha * phi - phi
    polynomial[season] += gamma - 1
    polynomial /= _GROWTH ** np.arange(season + 2)[:, None]
    forgets = np.ones(len(alpha), dtype=bool)
    while len(polynomial) > 1:
        reflection = polynomial[-1] / polynomial[0]
        forgets &= np.abs(reflection) < 1
        polynomial = (polynomial - reflection * polynomial[::-1])[:-1]
    return forgets
