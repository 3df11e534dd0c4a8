"""A series as a sum of stationary components, whose variances come from its periodogram.

The periodogram's expectation is linear in the variances. They maximise the debiased Whittle likelihood (Sykulski and
others, 2019) by multiplicative updates, which keep them positive.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Floats

_LEVEL_MEMORIES = (1.5, 6, 24, 96, 400, 3_000)  # steps
_SLOPE_MEMORIES = {False: (1, 3, 10, 300), True: (3, 30, 300)}  # by whether the series may grow
_SEASON_MEMORIES, _YEAR_MEMORIES = (2, 10, 100), (5, 50)  # rounds
_MOST_HARMONICS, _MOST_OF_A_YEAR = 400, 40
_TAPERED = 0.1
_PRIOR = 0.3  # the frequencies' worth of trust in equal shares
_UPDATES = 60


class Components(NamedTuple):
    names: list[str]
    covariances: Floats
    """For each, by lag, with a variance of one."""


@lru_cache(16)
def components(seasons: tuple[float, ...], may_grow: bool, lags: int) -> Components:
    """Noise, levels and slopes that are forgotten at several speeds, and smooth and rough patterns that change."""
    lag = np.arange(lags)
    found = [("noise", 1.0 * (lag == 0))]
    found += [("level", np.exp(-lag / memory)) for memory in _LEVEL_MEMORIES]
    found += [("trend", (1 + lag / memory) * np.exp(-lag / memory)) for memory in _SLOPE_MEMORIES[may_grow]]
    for season in seasons:
        is_whole = float(season).is_integer()
        harmonics = np.arange(1, min(int(season / 2), _MOST_HARMONICS if is_whole else _MOST_OF_A_YEAR) + 1)
        waves = np.cos(2 * np.pi / season * np.outer(lag[: int(season) if is_whole else None], harmonics))
        for smoothness in (0.0, 2.0) if season <= 12 else (0.0, 2.0, 4.0):
            pattern = np.resize(waves @ harmonics**-smoothness / np.sum(harmonics**-smoothness), lags)
            memories = _SEASON_MEMORIES if is_whole else _YEAR_MEMORIES
            found += [(f"season {season:.4g}", pattern * np.exp(-lag / (season * each))) for each in memories]
    return Components([name for name, _ in found], np.array([each for _, each in found]))


class Spectra:
    """What each component adds to the periodogram of so many steps, or of their differences."""

    def __init__(self, covariances: Floats, steps: int, of_differences: bool) -> None:
        self.of_differences, lag = of_differences, np.arange(steps - of_differences)
        own = covariances[:, lag]
        if of_differences:
            own = 2 * own - covariances[:, lag + 1] - covariances[:, np.abs(lag - 1)]
        taper = scipy.signal.windows.tukey(len(lag) + 2, _TAPERED)[1:-1]
        self.taper = taper / np.sqrt(taper @ taper)
        overlap = np.correlate(self.taper, self.taper, "full")[len(lag) - 1 :]
        overlap[0] /= 2
        self.expected = np.maximum(2 * np.fft.rfft(own * overlap).real[:, 1:], 1e-12)

    def transform(self, series: Floats) -> Floats:
        """Of one series, or of one in each row, without the frequency of zero."""
        if self.of_differences:
            return np.asarray(np.fft.rfft(np.diff(series) * self.taper)[..., 1:])
        centred = series - (series @ self.taper)[..., None] / self.taper.sum()
        return np.asarray(np.fft.rfft(centred * self.taper)[..., 1:])

    def variances(self, values: Floats) -> Floats:
        observed, expected = np.abs(self.transform(values)) ** 2, self.expected
        smoothed = np.convolve(observed, np.ones(5) / 5)[2:-2] + 1e-12
        variances = equal = 1 / (expected / smoothed).mean(axis=1) / len(expected)
        for _ in range(_UPDATES):
            inverse = 1 / (variances @ expected)
            above = variances * (expected @ (observed * inverse**2)) + _PRIOR
            variances = above / (expected @ inverse + _PRIOR / equal)
        return np.asarray(variances)

    def deviance(self, values: Floats, variances: Floats) -> float:
        expected = variances @ self.expected
        return float(2 * np.sum(np.log(expected) + np.abs(self.transform(values)) ** 2 / expected))

    def effects(self, values: Floats, regressors: Floats, variances: Floats) -> Floats:
        """By generalised least squares, under which each frequency counts by the inverse of its variance."""
        weighted = self.transform(np.vstack([values, regressors.T])) / np.sqrt(variances @ self.expected)
        real = np.hstack([weighted.real, weighted.imag])
        return np.asarray(np.linalg.lstsq(real[1:].T, real[0], rcond=1e-9)[0])
