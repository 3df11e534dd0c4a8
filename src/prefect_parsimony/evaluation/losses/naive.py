"""The forecasts that any model of a series should beat: the last value, and the value one season before."""

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.responses import Responses
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds


def last_values(sample: Sample, folds: Folds) -> Floats:
    """Per row, its group's latest response at the origin of its block or, without blocks, before its own time."""
    if folds.origins is None:
        return known_at(sample, np.asarray(sample.time), np.asarray(sample.time) - 1)
    return known_at(sample, np.asarray(sample.step), folds.origins[folds.assignment[0]])


def last_seasons(sample: Sample, origins: Ints) -> Floats:
    """Per row, the latest response at its place in the season that was known at its origin."""
    assert sample.step is not None and sample.context
    season = sample.context.season
    return known_at(sample, sample.step, origins, sample.step % season)


def known_at(sample: Sample, times: Ints, origins: Ints, places: Ints | int = 0) -> Floats:
    """The latest response of the same group and place, carried over per unit of exposure; NaN without one."""
    exposure = 1.0 if sample.exposure is None else sample.exposure
    series = sample.series.astype(np.int64) * (np.max(places) + 1) + places
    return Responses.of(series, times, sample.observed / exposure).latest(series, origins)[0] * exposure
