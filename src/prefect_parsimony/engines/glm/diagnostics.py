"""What the checks of a GLM, and of the fixed part of a mixed model, are computed from."""

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Basis
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import thinned
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.irls import means_of

_MOST_QUANTILE_ROWS = 100_000


def quantile_residuals(family: Family, sample: Sample, mean: Floats, dispersion: float, seed: int) -> Floats:
    some = thinned(sample, _MOST_QUANTILE_ROWS)
    return family.quantile_residuals(sample.only(()).take(some), mean[some], dispersion, seed)


@np.errstate(all="ignore")
def cook_distances(standardised: Floats, leverage: Floats, rank: float) -> Floats:
    """r^2 h / (p (1 - h)^2) (Cook, 1977)."""
    return np.where(leverage < 1 - 1e-8, standardised**2 * leverage / (1 - leverage) ** 2 / rank, 0)


def events(family: Family, sample: Sample) -> float:
    """The total count, or the rarer of the successes and the failures."""
    total = float(sample.y.sum())
    if family.largest_mean > 1:
        return total
    return min(total, (len(sample) if sample.trials is None else float(sample.trials.sum())) - total)


def column_variances(basis: Basis) -> Floats:
    """Of the scaled design's kept columns."""
    loadings = np.linalg.inv(basis.transform)
    return np.asarray((loadings**2).sum(axis=0) - (means_of(basis.columns) @ loadings) ** 2)


def takeuchi_penalty(
    family: Family, sample: Sample, mean: Floats, dispersion: float, pearson: Floats, leverage: Floats
) -> float:
    """The trace of the scores' covariance over the information (Takeuchi, 1976).

    The dispersion's part is its squared scores over their curvature, by central differences.
    """
    of_the_mean = float(leverage @ (pearson**2 / (1.0 if family.discrete else dispersion)))
    if not family.extra_parameters or not dispersion:
        return of_the_mean + family.extra_parameters
    low, middle, high = (family.logliks(sample, mean, dispersion * np.exp(step)) for step in (-1e-2, 0, 1e-2))
    curvature = float((2 * middle - low - high).sum())
    return of_the_mean + (float((((high - low) / 2) ** 2).sum() / curvature) if curvature > 0 else 1.0)
