"""Events, and successes among trials."""

from typing import Any

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.base import Family, fractional, relative_entropy
from prefect_parsimony.schema.formats import before_format

_FAR = 18.0  # log-odds at which 1 - mean has eight digits


class Binomial(Family):
    name, discrete, extra_parameters, support = "binomial", True, 0, "binomial"
    canonical_link, concave_links = "logit", ("logit", "probit", "cloglog", "log")
    largest_mean, default_loss = 1.0, "log_loss"

    def outside_support(self, sample: Sample) -> Flags:
        trials = np.ones(len(sample)) if sample.trials is None else sample.trials
        return (sample.y < 0) | fractional(sample.y) | (sample.y > trials) | fractional(trials)

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        return mean * (1 - mean)

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        return 2 * (relative_entropy(y, mean) + relative_entropy(1 - y, 1 - mean))

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        y = sample.y
        if sample.trials is None:
            return np.log(np.where(y > 0, mean, 1 - mean))
        misses = sample.trials - y
        log_choose = -np.log1p(y + misses) - special.betaln(y + 1, misses + 1)
        return np.asarray(log_choose + special.xlogy(y, mean) + special.xlog1py(misses, -mean))

    def rounded_off(self, y: Floats, prior_weights: Floats, eta: Floats, mean: Floats) -> float | Floats:
        """A mean near 1 has few digits left for its complement, and either end is clipped. The log-odds have all."""
        if not self.canonical or before_format(3) or -_FAR < eta.min() <= eta.max() < _FAR:
            return 0.0
        events, misses = special.log_expit(eta) - np.log(mean), special.log_expit(-eta) - np.log1p(-mean)
        return np.asarray((y * events + (1 - y) * misses) @ prior_weights)

    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        return scipy.stats.binom(1 if sample.trials is None else np.round(sample.trials), mean)
