"""A series as a sum of components, whose variances come from the periodogram of its differences.

The periodogram's expectation is linear in the variances. They maximise the debiased Whittle likelihood (Sykulski and
others, 2019) by multiplicative updates, which keep them positive. Each structure, or set of components, is fitted on
its own, and they are averaged by penalised likelihood. So a series pays little for a component that it lacks.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats

_LEVEL_MEMORIES, _SWING_MEMORIES = (1.5, 6, 24, 96, 400), (1, 3, 10)  # steps
_SLOPE_MEMORY = 1.5  # lengths of the series
_SEASON_MEMORIES, _YEAR_MEMORIES = (100_000, 30, 3), (10_000, 10)  # rounds: of the lasting pattern, then of its changes
_MOST_HARMONICS, _MOST_OF_A_YEAR = 400, 40
_LONGEST_ROUGH = 12  # steps of a season
_TAPERED = 0.3
_PRIOR = 0.2  # the frequencies' worth of trust in equal shares
_UPDATES = 30
_PENALTY, _FADING_PENALTY = 1.5, 6.0  # on the deviance, for a lasting component and for a family of fading ones
_TEMPERING = 1.25  # of the structures' weights, since the frequencies are not quite independent


class Component(NamedTuple):
    family: str
    covariances: Floats
    """Of its differences, by lag."""


class Mixture(NamedTuple):
    variances: Floats
    """Of each component, averaged over the structures."""
    deviance: float
    """Of the best structure, with its penalty."""


def components(seasons: tuple[float, ...], steps: int) -> list[Component]:
    """Noise, a random walk, levels that fade at several speeds, and slopes and patterns that last or change."""
    lag = np.arange(steps)

    def differenced(family: str, own: Floats) -> Component:
        return Component(family, 2 * own[:-1] - own[1:] - own[np.abs(lag[:-1] - 1)])

    found = [differenced("noise", 1.0 * (lag == 0)), Component("walk", 1.0 * (lag[:-1] == 0))]
    found += [differenced("fading", np.exp(-lag / memory)) for memory in _LEVEL_MEMORIES if memory < 2 * steps]
    found += [differenced("fading", (1 + lag / memory) * np.exp(-lag / memory)) for memory in _SWING_MEMORIES]
    found += [Component("slope", np.exp(-lag[:-1] / (_SLOPE_MEMORY * steps)))]
    found += [Component("line", np.ones(steps - 1))]
    for season in seasons:
        is_whole = float(season).is_integer()
        harmonics = np.arange(1, min(int(season / 2), _MOST_HARMONICS if is_whole else _MOST_OF_A_YEAR) + 1)
        waves = np.cos(2 * np.pi / season * np.outer(lag[: int(season) if is_whole else None], harmonics))
        lasting, *changing = _SEASON_MEMORIES if is_whole else _YEAR_MEMORIES
        # A week of hours is made of days. A smooth wave over it would only be the weather, taken for a season.
        is_rough = season <= _LONGEST_ROUGH or (is_whole and season > seasons[0])
        for smoothness in (0.0, 2.0) if is_rough else (0.0, 2.0, 4.0):
            pattern = np.resize(waves @ harmonics**-smoothness / np.sum(harmonics**-smoothness), steps)
            found += [differenced(f"season {season}", pattern * np.exp(-lag / (season * lasting)))]
            found += [differenced("changing", pattern * np.exp(-lag / (season * each))) for each in changing]
    return found


def _structures(seasons: tuple[float, ...]) -> list[list[str]]:
    """The families of each. A season comes only with the shorter ones, and changes only with all."""
    levels: list[list[str]] = [[], ["walk"], ["walk", "fading"]]
    trends: list[list[str]] = [[], ["line"], ["slope"]]
    ladder = [*(f"season {season}" for season in seasons), "changing"] if seasons else []
    patterns = [ladder[:count] for count in range(len(ladder) + 1)]
    return [["noise", *level, *trend, *pattern] for level, trend, pattern in product(levels, trends, patterns)]


class Spectra:
    """What each component adds to the periodogram of the differences of so many steps.

    It takes the latest whole rounds of `whole` steps. A pattern of that length then leaks into no other frequency.
    Only a season without whole rounds needs a taper, which hides the latest steps.
    """

    def __init__(self, seasons: tuple[float, ...], steps: int, whole: int) -> None:
        parts, structures = components(seasons, steps), _structures(seasons)
        self.covariances, self.count = np.array([each.covariances for each in parts]), (steps - 1) // whole * whole
        taper = scipy.signal.windows.tukey(self.count + 2, _TAPERED if seasons and whole == 1 else 0)[1:-1]
        self.taper = taper / np.sqrt(taper @ taper)
        overlap = scipy.signal.fftconvolve(self.taper, self.taper)[self.count - 1 :]
        overlap[0] /= 2
        self.expected = np.maximum(2 * np.fft.rfft(self.covariances[:, : self.count] * overlap).real, 1e-12)
        self.freedom = np.where(2 * np.arange(self.expected.shape[1]) % self.count, 2.0, 1.0)
        # Hours and weeks are forecast many steps ahead, so the many fast frequencies must not decide the variances.
        season = seasons[0] if seasons and seasons[0] > _LONGEST_ROUGH else 0
        self.weighted = self.expected * self.freedom / (1 + season * np.fft.rfftfreq(self.count))
        self.members = np.array([[each.family in families for each in parts] for families in structures], float)
        penalties = {"fading": _FADING_PENALTY, "changing": _FADING_PENALTY}
        self.penalties = np.array([sum(penalties.get(each, _PENALTY) for each in families) for families in structures])

    def transform(self, series: Floats) -> Floats:
        """Of one series, or of one in each row."""
        return np.asarray(np.fft.rfft(np.diff(series)[..., -self.count :] * self.taper))

    def mixture(self, values: Floats) -> Mixture:
        observed, expected = np.abs(self.transform(values)) ** 2 + 1e-14, self.expected
        smoothed, weighted = scipy.ndimage.convolve1d(observed, np.ones(5) / 5, mode="mirror"), self.weighted
        alone = 1 / (expected / smoothed).mean(axis=1)
        variances = alone * self.members / self.members.sum(axis=1, keepdims=True)
        for _ in range(_UPDATES):
            inverse = 1 / (variances @ expected)
            above = variances * ((observed * inverse * inverse) @ weighted.T) + 2 * _PRIOR * self.members
            variances = above / (inverse @ weighted.T + 2 * _PRIOR * len(alone) / alone)
        fitted = variances @ expected
        deviances = (np.log(fitted) + observed / fitted) @ self.freedom + self.penalties
        weights = scipy.special.softmax(-deviances / (2 * _TEMPERING))
        return Mixture(weights @ variances, float(deviances.min()))

    def effects(self, values: Floats, regressors: Floats, variances: Floats) -> Floats:
        """By generalised least squares, under which each frequency counts by the inverse of its variance."""
        scales = np.sqrt(self.freedom / (variances @ self.expected))
        weighted = self.transform(np.vstack([values, regressors.T])) * scales
        real = np.hstack([weighted.real, weighted.imag])
        return np.asarray(np.linalg.lstsq(real[1:].T, real[0], rcond=1e-9)[0])


spectra_of = lru_cache(32)(Spectra)
"""The series of a panel are tested at the same origins."""
