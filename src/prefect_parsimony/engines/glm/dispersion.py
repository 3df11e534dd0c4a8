"""The negative binomial's alpha, in a variance of mean + alpha mean^2, at the maximum of the likelihood.

With size = 1 / alpha, a count adds ln Gamma(y + size) - ln Gamma(size) - ln y! - y ln(1 + size / mean)
- size ln(1 + mean / size) (Lawless, 1987, who also gives the derivatives).
"""

import numpy as np
from scipy import special
from scipy.optimize import minimize_scalar

from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.core.sample import Sample

_MOST = 1e6


class Counts:
    """The special functions depend on the counts alone, so they run once per distinct count."""

    def __init__(self, sample: Sample) -> None:
        self.y, self.prior_weights = sample.y, sample.prior_weights
        self.distinct, self.codes = np.unique(sample.y, return_inverse=True)

    def best_alpha(self, mean: Floats) -> float:
        """Zero where the counts vary no more than Poisson counts."""
        y, prior_weights, distinct = self.y, self.prior_weights, self.distinct
        totals, events, inverse = np.bincount(self.codes, prior_weights), prior_weights * y, 1 / mean

        def negative_loglik(log_alpha: float) -> float:
            size = np.exp(-log_alpha)
            ways = totals @ (np.log(size + distinct) + special.betaln(size, distinct + 1))
            return float(ways + events @ np.log1p(size * inverse) + size * (prior_weights @ np.log1p(mean / size)))

        bounds = (np.log(_least_alpha(mean)), np.log(_MOST))
        best = minimize_scalar(negative_loglik, bounds=bounds, method="bounded", options={"xatol": 1e-7})
        poisson = prior_weights @ mean - events @ np.log(mean) + totals @ special.gammaln(distinct + 1)
        return float(np.exp(best.x)) if best.fun < poisson - 1e-5 else 0.0

    def newton_steps(self, fold_weights: Floats, means: Floats, alphas: Floats) -> Floats:
        """Per fold, one step in ln alpha toward the maximum; NaN where the likelihood is not concave there."""
        size = 1 / alphas
        totals = np.array([np.bincount(self.codes, row, len(self.distinct)) for row in fold_weights])
        spread = 1 / (size + means)
        excess = (means - self.y) * spread
        digammas = special.digamma(self.distinct + size) - special.digamma(size)
        trigammas = special.zeta(2, self.distinct + size) - special.zeta(2, size)
        slope = (totals * digammas).sum(axis=1) + (fold_weights * (excess - np.log1p(means * alphas))).sum(axis=1)
        second_derivative = (totals * trigammas).sum(axis=1) + (fold_weights * (means * alphas - excess) * spread).sum(
            axis=1
        )
        curvature = slope + size[:, 0] * second_derivative
        return np.where(curvature < 0, np.clip(slope / curvature, -1, 1), np.nan)[:, None]

    def overdispersed(self, fold_weights: Floats, means: Floats) -> Flags:
        """Per fold, whether the likelihood rises as alpha leaves zero."""
        return np.asarray((fold_weights * ((self.y - means) ** 2 - self.y)).sum(axis=1) > 0)


def _least_alpha(mean: Floats) -> float:
    """Below this the variance is within a hundred-thousandth of the Poisson's in every row."""
    return 1e-5 / max(float(mean.max()), 1.0)
