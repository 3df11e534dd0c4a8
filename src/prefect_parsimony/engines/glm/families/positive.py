"""Gamma and inverse Gaussian responses."""

from typing import Any

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.base import Family
from prefect_parsimony.schema.formats import before_format


class _Positive(Family):
    discrete, extra_parameters, support = False, 1, "positive"

    def outside_support(self, sample: Sample) -> Flags:
        return sample.y <= 0


class Gamma(_Positive):
    name, concave_links = "gamma", ("log", "inverse")

    @property
    def has_newton_terms(self) -> bool:
        return self.link_name == "log"

    def newton_terms(
        self, y: Floats, prior_weights: Floats, eta: Floats, mean: Floats, alpha: Floats
    ) -> tuple[Floats, Floats]:
        if not self.has_newton_terms:
            return super().newton_terms(y, prior_weights, eta, mean, alpha)
        weights = prior_weights * y / mean
        return weights, weights - prior_weights

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        return mean**2

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        return 2 * ((y - mean) / mean - np.log(y / mean))

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        scaled = sample.prior_weights * self.deviances(sample.y, mean) / dispersion
        # Before format 3 the constant took no notice of weights.
        shape = (np.ones(1) if sample.weights is None or before_format(3) else sample.weights) / dispersion
        return np.asarray(_stirling_gap(shape) - np.log(sample.y) - scaled / 2)

    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        shape = sample.prior_weights / dispersion
        return scipy.stats.gamma(shape, scale=mean / shape)


class InverseGaussian(_Positive):
    name, concave_links = "inverse_gaussian", ()

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        return mean**3

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        return ((y - mean) / mean) ** 2 / y

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        weights = sample.prior_weights
        scaled = weights * self.deviances(sample.y, mean) / dispersion
        return np.asarray((np.log(weights) - 3 * np.log(sample.y) - np.log(2 * np.pi * dispersion) - scaled) / 2)

    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        shape = sample.prior_weights / dispersion
        return scipy.stats.invgauss(mean / shape, scale=shape)


def _stirling_gap(shape: Floats) -> Floats:
    """shape ln(shape) - shape - ln Gamma(shape), by Stirling's series where the terms would cancel."""
    series = np.log(shape / (2 * np.pi)) / 2 - 1 / (12 * shape)
    return np.where(shape > 1e5, series, shape * np.log(shape) - shape - special.gammaln(shape))
