"""The seven families: support, variance, deviance and the log-likelihood that R's logLik gives."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from prefect_parsimony.arrays import Flags, Floats
from prefect_parsimony.models.links import LINKS, Link
from prefect_parsimony.sample import Sample

DISCRETE = ("binomial", "poisson", "negative_binomial")
NORMAL = ("gaussian", "lognormal")
_CANONICAL = {("binomial", "logit"), ("poisson", "log"), ("gaussian", "identity"), ("lognormal", "identity")}


@dataclass(frozen=True)
class Family:
    """A family with its link. A lognormal model is a gaussian one of ln y, and `mean` then is the mean of ln y."""

    name: str
    link_name: str

    @property
    def link(self) -> Link:
        return LINKS[self.link_name]

    @property
    def discrete(self) -> bool:
        return self.name in DISCRETE

    @property
    def canonical(self) -> bool:
        return (self.name, self.link_name) in _CANONICAL

    @property
    def concave(self) -> bool:
        """Whether the log-likelihood has a single maximum in the coefficients."""
        if self.name == "negative_binomial":
            return self.link_name == "log"
        return self.discrete or self.least_squares or (self.name == "gamma" and self.link_name != "identity")

    @property
    def least_squares(self) -> bool:
        return self.name in NORMAL and self.link_name == "identity"

    @property
    def extra_parameters(self) -> int:
        """A variance or a dispersion counts in k."""
        return int(self.name not in ("binomial", "poisson"))

    def has_likelihood(self, sample: Sample) -> bool:
        return sample.weights is None or self.name in NORMAL

    def outside_support(self, sample: Sample) -> Flags:
        y = sample.y
        if not self.discrete:
            return np.zeros(len(y), dtype=bool) if self.name == "gaussian" else y <= 0
        most = np.inf if self.name != "binomial" else 1 if sample.trials is None else sample.trials
        return np.asarray(
            (y < 0) | _fractional(y) | (y > most) | (sample.trials is not None and _fractional(sample.trials))
        )

    def modelled(self, sample: Sample) -> Floats:
        return np.log(sample.y) if self.name == "lognormal" else sample.target

    def allows(self, mean: Floats) -> Flags:
        if self.name in NORMAL:
            return np.isfinite(mean)
        return (mean > 0) & (mean < (1 if self.name == "binomial" else np.inf))

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        """Up to the dispersion. `alpha` is the negative binomial's, in mean + alpha mean^2."""
        match self.name:
            case "binomial":
                return mean * (1 - mean)
            case "poisson" | "negative_binomial":
                return mean * (1 + alpha * mean)
            case "gamma":
                return mean**2
            case "inverse_gaussian":
                return mean**3
        return np.ones_like(mean)

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        match self.name:
            case "binomial":
                return 2 * (_entropy(y, mean) + _entropy(1 - y, 1 - mean))
            case "negative_binomial" if alpha:
                surplus = np.log1p(alpha * (y - mean) / (1 + alpha * mean))
                return 2 * (y * np.log1p((y > 0) * (y - mean) / (mean * (1 + alpha * y))) - surplus / alpha)
            case "poisson" | "negative_binomial":
                return 2 * (_entropy(y, mean) - (y - mean))
            case "gamma":
                return 2 * ((y - mean) / mean - np.log(y / mean))
            case "inverse_gaussian":
                return ((y - mean) / mean) ** 2 / y
        return (y - mean) ** 2

    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        """Row by row. `dispersion` is the deviance over n, or the negative binomial's alpha."""
        y = sample.y
        match self.name:
            case "binomial":
                if sample.trials is None:
                    return np.log(np.where(y > 0, mean, 1 - mean))
                misses = sample.trials - y
                ways = -np.log1p(y + misses) - special.betaln(y + 1, misses + 1)
                return np.asarray(ways + special.xlogy(y, mean) + special.xlog1py(misses, -mean))
            case "negative_binomial" if dispersion:
                size, odds = 1 / dispersion, dispersion * mean
                ways = -np.log(size + y) - special.betaln(size, y + 1)
                return np.asarray(ways - y * np.log1p(1 / odds) - size * np.log1p(odds))
            case "poisson" | "negative_binomial":
                return np.asarray(special.xlogy(y, mean) - mean - special.gammaln(y + 1))
        scaled = sample.mass * self.deviances(self.modelled(sample), mean) / dispersion
        if self.name == "gamma":
            shape = 1 / dispersion
            return np.asarray(_stirling_gap(shape) - np.log(y) - scaled / 2)
        return np.asarray(self.jacobians(sample) - (np.log(2 * np.pi * dispersion) + scaled) / 2)

    def jacobians(self, sample: Sample) -> Floats:
        """What weights and a change of scale add to a normal log-density."""
        power = {"lognormal": 1.0, "inverse_gaussian": 1.5}.get(self.name)
        return np.log(sample.mass) / 2 - (power * np.log(sample.y) if power else 0)


def _fractional(counts: Floats) -> Flags:
    return np.asarray(np.abs(counts - np.round(counts)) > 1e-9)


def _entropy(y: Floats, mean: Floats) -> Floats:
    """y ln(y / mean), which is zero at y = 0. NumPy's vectorised log is several times as fast as SciPy's rel_entr."""
    return y * np.log(y / mean + (y == 0))


def _stirling_gap(shape: float) -> float:
    """shape ln(shape) - shape - ln Gamma(shape), without the cancellation at large shapes."""
    if shape > 1e5:
        return float(np.log(shape / (2 * np.pi)) / 2 - 1 / (12 * shape))
    return float(shape * np.log(shape) - shape - special.gammaln(shape))
