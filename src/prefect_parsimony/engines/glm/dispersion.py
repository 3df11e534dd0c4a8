"""The negative binomial's alpha, in a variance of mean + alpha mean^2, at the maximum of the likelihood.

With size = 1 / alpha, a count adds ln Gamma(y + size) - ln Gamma(size) - ln y! - y ln(1 + size / mean)
- size ln(1 + mean / size) (Lawless, 1987, who also gives the derivatives).
"""

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample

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
        best = scipy.optimize.minimize_scalar(negative_loglik, bounds=bounds, method="bounded", options={"xatol": 1e-7})
        poisson = prior_weights @ mean - events @ np.log(mean) + totals @ special.gammaln(distinct + 1)
        return float(np.exp(best.x)) if best.fun < poisson - 1e-5 else 0.0

    @property
    def faint_alpha(self) -> float:
        """Below about this, `best_alpha` may find too little gain over the Poisson's likelihood to leave zero."""
        return float(0.03 / np.sqrt(self.prior_weights @ self.y**2))

    def totals(self, training: Flags) -> Floats:
        """Per fold, the weight of each distinct count."""
        return np.array([np.bincount(self.codes, row * self.prior_weights, len(self.distinct)) for row in training])

    def in_log_alpha(self, totals: Floats, alphas: Floats, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """Per fold, the slope and the information, from its `totals` and its sums of `row_derivatives`."""
        size = 1 / alphas
        shifted = self.distinct + size[..., None]
        slope = first + np.vecdot(totals, special.digamma(shifted) - special.digamma(size)[..., None])
        bend = second + np.vecdot(totals, special.zeta(2, shifted) - special.zeta(2, size)[..., None])
        return -size * slope, -size * (slope + size * bend)

    def overdispersed(self, training: Flags, means: Floats) -> Flags:
        """Per fold, whether the likelihood rises as alpha leaves zero."""
        return np.asarray(np.vecdot((self.y - means) ** 2 - self.y, training * self.prior_weights) > 0)


def row_derivatives(y: Floats, means: Floats, alphas: Floats) -> tuple[Floats, Floats, Floats]:
    """What a row's mean adds to the first two derivatives in the size, and its score's relative slope in ln alpha."""
    odds = means * alphas
    ratio = 1 + odds
    spread = alphas / ratio
    excess = (means - y) * spread
    return excess - np.log(ratio), (odds - excess) * spread, -means * spread


def first_alpha(sample: Sample) -> float:
    """A start, from the moments about a constant."""
    level = max(float(sample.y.mean()), 1e-9)
    return float(np.clip((sample.y.var() - level) / level**2 / 2, 0.1 / level, 10))


def _least_alpha(mean: Floats) -> float:
    """Below this the variance is within a hundred-thousandth of the Poisson's in every row."""
    return 1e-5 / max(float(mean.max()), 1.0)
