"""Poisson and negative binomial counts."""

from typing import Any, ClassVar

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.base import Family, fractional, relative_entropy


class Poisson(Family):
    name, discrete, support, default_loss = "poisson", True, "count", "poisson_deviance"
    extra_parameters: ClassVar[int] = 0
    canonical_link: ClassVar[str | None] = "log"
    concave_links: ClassVar[tuple[str, ...]] = ("log", "identity", "sqrt")

    def outside_support(self, sample: Sample) -> Flags:
        return (sample.y < 0) | fractional(sample.y)

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        return mean

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        return 2 * (relative_entropy(y, mean) - (y - mean))

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        return np.asarray(special.xlogy(sample.y, mean) - mean - special.gammaln(sample.y + 1))

    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        return scipy.stats.poisson(mean)


class NegativeBinomial(Poisson):
    """Its variance is mean + alpha mean^2, so at alpha = 0 it is the Poisson."""

    name, extra_parameters, has_alpha = "negative_binomial", 1, True
    canonical_link, concave_links = None, ("log",)

    @property
    def has_newton_terms(self) -> bool:
        return self.link_name == "log"

    def newton_terms(
        self, y: Floats, prior_weights: Floats, eta: Floats, mean: Floats, alpha: Floats
    ) -> tuple[Floats, Floats]:
        if not self.has_newton_terms:
            return super().newton_terms(y, prior_weights, eta, mean, alpha)
        shrinking = 1 / (1 + alpha * mean)
        factor = prior_weights * shrinking
        return factor * (shrinking * mean * (1 + alpha * y)), factor * (y - mean)

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        return mean * (1 + alpha * mean)

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        if not alpha:
            return super().deviances(y, mean)
        surplus = np.log1p(alpha * (y - mean) / (1 + alpha * mean))
        ratio = np.where(y > 0, (y - mean) / (mean * (1 + alpha * y)), 0)
        return 2 * (y * np.log1p(ratio) - surplus / alpha)

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        if not dispersion:
            return super().logliks(sample, mean, dispersion)
        y, size, odds = sample.y, 1 / dispersion, dispersion * mean
        log_choose = -np.log(size + y) - special.betaln(size, y + 1)
        return np.asarray(log_choose - y * np.log1p(1 / odds) - size * np.log1p(odds))

    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        return (
            scipy.stats.nbinom(1 / dispersion, 1 / (1 + dispersion * mean)) if dispersion else scipy.stats.poisson(mean)
        )
