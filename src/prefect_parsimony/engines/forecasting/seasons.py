"""The seasonal pattern of a series, which is NaN where a step has no value."""

import numpy as np
import scipy
from scipy import ndimage

from prefect_parsimony.data.arrays import Floats

LONGEST_FULL_SEASON = 24
"""A longer season is described by its clear harmonics, and not by a value for each step."""
_MOST_HARMONICS = 26
_CLEAR = 6.0  # times the power of the neighbouring frequencies


def interpolated(values: Floats) -> Floats:
    known = np.flatnonzero(np.isfinite(values))
    return np.asarray(np.interp(np.arange(len(values)), known, values[known]))


def pattern(values: Floats, season: int, multiplicative: bool = False) -> Floats:
    """The seasonal figure of the classical decomposition, from the first step on, as R's `decompose` gives it."""
    trend = np.full(len(values), np.nanmean(values))
    if len(values) >= 2 * season:
        weights = np.ones(season) if season % 2 else np.convolve(np.ones(season), [0.5, 0.5])
        smooth = scipy.signal.convolve(interpolated(values), weights / season, "valid")
        trend = np.pad(smooth, season // 2, constant_values=np.nan)
    rest = values / trend - 1 if multiplicative else values - trend
    known = np.flatnonzero(np.isfinite(rest))
    sums, counts = (np.bincount(known % season, each, season) for each in (rest[known], None))
    figure = sums / np.maximum(counts, 1)
    return np.asarray((1 + figure) / (1 + figure.mean()) if multiplicative else figure - figure.mean())


def filled(values: Floats, season: int) -> Floats:
    """Gaps are interpolated in the seasonally adjusted series. For tests and starting values, never for a fit."""
    if np.isfinite(values).all() or season == 1 or len(values) < 2 * season:
        return interpolated(values)
    figure = np.resize(pattern(values, season), len(values))
    return interpolated(values - figure) + figure


def strength(values: Floats, season: int) -> float:
    """1 - var(remainder) / var(season + remainder) of an STL decomposition, with the settings of R's `mstl`."""
    from statsmodels.tsa.seasonal import STL

    trend, low_pass = int(np.ceil(1.5 * season / (1 - 1.5 / 11))) | 1, (season + 1) | 1
    jumps = {"seasonal_jump": 2, "trend_jump": -(-trend // 10), "low_pass_jump": -(-low_pass // 10)}
    parts = STL(values, season, 11, trend, low_pass, seasonal_deg=0, **jumps).fit(inner_iter=2, outer_iter=0)
    detrended = np.var(parts.resid + parts.seasonal)
    return float(1 - np.var(parts.resid) / detrended) if detrended > 1e-16 * np.var(values) > 0 else 0.0


def waves(values: Floats, season: int) -> Floats:
    """Orthogonal columns over one season that span its patterns: all of them, or for a long season the clear ones."""
    is_whole = season <= LONGEST_FULL_SEASON
    harmonics = range(1, season // 2 + 1) if is_whole else _clear_harmonics(filled(values, season), season)
    angles = 2 * np.pi * np.arange(season) / season
    columns = [np.cos(each * angles) for each in harmonics]
    columns += [np.sin(each * angles) for each in harmonics if 2 * each < season]
    return np.array(columns).reshape(-1, season).T


def _clear_harmonics(values: Floats, season: int) -> list[int]:
    """Those that stand out of the periodogram, once a line and a first-order autoregression are taken out."""
    if (cycles := len(values) // season) < 2:
        return []
    rest = scipy.signal.detrend(values[-cycles * season :])
    memory = rest[1:] @ rest[:-1] / (rest @ rest or 1.0)
    power = np.abs(np.fft.rfft(np.append(0.0, rest[1:] - memory * rest[:-1]))) ** 2
    between = (np.arange(len(power)) % cycles > 0).astype(float)
    noise = ndimage.uniform_filter1d(power * between, 25) / ndimage.uniform_filter1d(between, 25)
    ratios = (power / np.maximum(noise, 1e-12 * power.max() + 1e-300))[cycles::cycles]
    return sorted(int(each) + 1 for each in np.argsort(-ratios)[:_MOST_HARMONICS] if ratios[each] > _CLEAR)
