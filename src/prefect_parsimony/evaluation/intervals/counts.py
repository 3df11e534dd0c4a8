"""Intervals in whole numbers, for series of small counts such as intermittent demand."""

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Floats

_SMALL = 10


def are_small_counts(values: Floats) -> bool:
    """Whether they are whole numbers from zero up, and at least a quarter of them are small."""
    return bool(values.min() >= 0 and (values == np.round(values)).all() and np.quantile(values, 0.25) < _SMALL)


def whole_bounds(mean: Floats, low: Floats, high: Floats, level: float) -> tuple[Floats, Floats]:
    """Negative binomial quantiles with the variance that these normal bounds imply.

    A count that varies less than a Poisson one has its bounds rounded, unless its mean is under one: such a count is
    mostly zero, and never near normal.
    """
    upper = (1 + level) / 2
    variance = ((high - low) / (2 * special.ndtri(upper))) ** 2
    ends = np.round([low, high])
    if (skewed := (mean > 0) & np.isfinite(variance) & (variance > np.where(mean < 1, mean * (1 - mean), mean))).any():
        success = np.minimum(mean[skewed] / variance[skewed], 1 - 1e-6)
        size = mean[skewed] * success / (1 - success)
        ends[:, skewed] = scipy.stats.nbinom.ppf([[1 - upper], [upper]], size, success)
    ends = np.maximum(ends, 0) + 0.0  # without a negative zero
    return ends[0], ends[1]
