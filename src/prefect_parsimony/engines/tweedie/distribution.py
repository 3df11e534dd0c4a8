"""The Tweedie distribution with a power between 1 and 2: a Poisson number of gamma claims."""

from dataclasses import dataclass

import numpy as np
from scipy import special
from scipy.optimize.elementwise import find_root

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.tweedie.series import series, stride_at
from prefect_parsimony.engines.zero_mass.likelihood import Distribution


@dataclass(eq=False)
class Tweedie(Distribution):
    mean: Floats
    dispersion: Floats
    """Per row, so over its weight."""
    power: float

    def variance(self) -> Floats:
        return np.asarray(self.dispersion * self.mean**self.power)

    def information(self) -> Floats:
        return np.asarray(self.mean ** (2 - self.power) / self.dispersion)

    @property
    def claims(self) -> Floats:
        """Their mean number."""
        return self.information() / (2 - self.power)

    @property
    def claim_scale(self) -> Floats:
        return np.asarray(self.dispersion * (self.power - 1) * self.mean ** (self.power - 1))

    @np.errstate(all="ignore")
    def log_density(self, y: Floats) -> Floats:
        """At zero it is the log of a probability."""
        found, positive = np.where(y < 0, -np.inf, -self.claims - y / self.claim_scale), y > 0
        log_y, log_phi = np.log(y[positive]), np.log(self.dispersion[positive])
        found[positive] += series(log_y, log_phi[None], np.array([[self.power]])).value[0] - log_y
        return found

    def mass(self, y: Floats) -> Floats:
        return np.where(y == 0, np.exp(-self.claims), 0.0)

    @np.errstate(all="ignore")
    def cdf(self, y: Floats) -> Floats:
        claims, q, scaled = self.claims, self.power - 1, y / self.claim_scale
        reach, stride = 6.3 * np.sqrt(claims), np.where(claims > 25, stride_at(claims, q), 1)
        j, last, total = np.maximum(np.floor(claims - reach), 1), claims + reach + 10, np.exp(-claims)
        rows = np.flatnonzero((y > 0) & (claims < 1e13))
        while len(rows := rows[j[rows] <= last[rows]]):
            own, mean = j[rows], claims[rows]
            chance = np.exp(own * np.log(mean) - mean - special.gammaln(own + 1))
            total[rows] += stride[rows] * chance * special.gammainc(own * (1 - q) / q, scaled[rows])
            j[rows] += stride[rows]
        return np.asarray(np.minimum(total, 1))

    def quantile(self, probability: float) -> Floats:
        """Cantelli's inequality bounds it from above."""

        def excess(y: Floats, mean: Floats, dispersion: Floats) -> Floats:
            return Tweedie(mean, dispersion, self.power).cdf(y) - probability

        high = self.mean + np.sqrt(self.variance() * probability / (1 - probability))
        found = find_root(excess, (0.0, high), args=(self.mean, self.dispersion), tolerances={"fatol": 1e-9})
        return np.where(np.exp(-self.claims) >= probability, 0.0, found.x)
