"""Gaussian and lognormal responses."""

from typing import Any

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.base import Family


class Gaussian(Family):
    name, discrete, extra_parameters, support = "gaussian", False, 1, "positive"
    canonical_link, concave_links, is_normal = "identity", ("identity",), True

    def allows(self, mean: Floats) -> Flags:
        return np.isfinite(mean)

    def outside_support(self, sample: Sample) -> Flags:
        return np.zeros(len(sample), dtype=bool)

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        return np.ones_like(mean)

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        return (y - mean) ** 2

    def jacobians(self, sample: Sample) -> Floats:
        """What the weights and a change of scale add to a normal log-density."""
        return np.log(sample.prior_weights) / 2

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        scaled = sample.prior_weights * self.deviances(self.modelled(sample), mean) / dispersion
        return np.asarray(self.jacobians(sample) - (np.log(2 * np.pi * dispersion) + scaled) / 2)

    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        return scipy.stats.norm(mean, np.sqrt(dispersion / sample.prior_weights))

    def quantile_residuals(self, sample: Sample, mean: Floats, dispersion: float, seed: int) -> Floats:
        return (self.modelled(sample) - mean) * np.sqrt(sample.prior_weights / dispersion)


class Lognormal(Gaussian):
    name, is_logged = "lognormal", True

    def outside_support(self, sample: Sample) -> Flags:
        return sample.y <= 0

    def modelled(self, sample: Sample) -> Floats:
        return np.log(sample.y)

    def jacobians(self, sample: Sample) -> Floats:
        return super().jacobians(sample) - np.log(sample.y)

    def log_variance(self, sample: Sample, mean: Floats, training: Flags | bool = True) -> Floats:
        return np.asarray(np.mean((np.log(sample.y) - mean) ** 2, axis=-1, where=training, keepdims=True))

    def response_mean(self, mean: Floats, log_variance: Floats | float) -> Floats:
        """E y = exp(mu + s^2 / 2)."""
        with np.errstate(over="ignore"):
            return np.exp(mean + log_variance / 2)

    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        return scipy.stats.lognorm(np.sqrt(dispersion / sample.prior_weights), scale=np.exp(mean))
