"""Families that state only a mean and a variance up to a dispersion (Wedderburn, 1974).

Their `logliks` are those of the Poisson and the binomial, extended to fractions and weights, and not yet divided by
the dispersion.
"""

from typing import ClassVar

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.binomial import Binomial
from prefect_parsimony.engines.glm.families.counts import Poisson


class QuasiPoisson(Poisson):
    name, support = "quasi_poisson", "non-negative"
    extra_parameters: ClassVar[int] = 1

    def has_likelihood(self, weighted: bool) -> bool:
        return True

    def outside_support(self, sample: Sample) -> Flags:
        return sample.y < 0

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        return sample.prior_weights * super().logliks(sample, mean, dispersion)


class QuasiBinomial(Binomial):
    name, extra_parameters, support = "quasi_binomial", 1, "share"

    def has_likelihood(self, weighted: bool) -> bool:
        return True

    def outside_support(self, sample: Sample) -> Flags:
        return (sample.observed < 0) | (sample.observed > 1)

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        if sample.trials is None:
            own = special.xlogy(sample.y, mean) + special.xlog1py(1 - sample.y, -mean)
        else:
            own = super().logliks(sample, mean, dispersion)
        return np.asarray(own if sample.weights is None else sample.weights * own)
