"""The forecasts that any model of a series should beat: the last value, and the value one season before."""

import numpy as np

from prefect_parsimony.core.arrays import Floats, Ints
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.resampling.folds import Folds


def last_values(sample: Sample, folds: Folds) -> Floats:
    """Per row, its group's latest response at the origin of its block or, without blocks, before its own time."""
    if folds.origins is None:
        return known_at(sample, np.asarray(sample.time), np.asarray(sample.time) - 1)
    return known_at(sample, np.asarray(sample.step), folds.origins[folds.assignment[0]])


def last_seasons(sample: Sample, origins: Ints) -> Floats:
    """Per row, the latest response at its place in the season that was known at its origin."""
    assert sample.step is not None and sample.outlook
    season = sample.outlook.season
    return known_at(sample, sample.step, origins, sample.step % season)


def known_at(sample: Sample, times: Ints, origins: Ints, places: Ints | int = 0) -> Floats:
    """The latest response of the same group and place, carried over per unit of exposure; NaN without one."""
    exposure = 1.0 if sample.exposure is None else sample.exposure
    groups = sample.series.astype(np.int64)
    series, first = groups * (np.max(places) + 1) + places, times.min()
    width = times.max() - first + 2  # the first slot of each series stands for any time before its rows
    keys, rows = np.unique(series * width + times - first + 1, return_inverse=True)
    rates = np.bincount(rows, sample.target / exposure) / np.bincount(rows)
    latest = keys.searchsorted(series * width + np.clip(origins - first + 1, 0, width - 1), side="right") - 1
    return np.where((latest >= 0) & (keys[latest] // width == series), rates[latest], np.nan) * exposure
