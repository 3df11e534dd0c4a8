"""What every family offers. The notation is that of McCullagh and Nelder, Generalized Linear Models, chapter 2."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.links import LINKS, Link
from prefect_parsimony.schema.formats import before_format


@dataclass(frozen=True)
class Family(ABC):
    """A family with its link. `mean` is always the mean of the modelled response, which for lognormal is ln y."""

    link_name: str

    name: ClassVar[str]
    discrete: ClassVar[bool]
    extra_parameters: ClassVar[int]
    """A variance or a dispersion counts in k."""
    support: ClassVar[str]
    """Names the message for a response that it cannot have."""
    canonical_link: ClassVar[str | None] = None
    """Where the scores are the plain residuals."""
    concave_links: ClassVar[tuple[str, ...]]
    """Those under which the log-likelihood has a single maximum in the coefficients."""
    largest_mean: ClassVar[float] = np.inf
    is_normal: ClassVar[bool] = False
    is_logged: ClassVar[bool] = False
    """It models ln y."""
    has_alpha: ClassVar[bool] = False
    """Its variance function has a parameter that is estimated beside the coefficients."""
    default_loss: ClassVar[str | None] = None

    @property
    def link(self) -> Link:
        return LINKS[self.link_name]

    @property
    def canonical(self) -> bool:
        return self.link_name == self.canonical_link

    @property
    def concave(self) -> bool:
        return self.link_name in self.concave_links

    @property
    def least_squares(self) -> bool:
        return self.is_normal and self.canonical

    @property
    def has_newton_terms(self) -> bool:
        """Whether `newton_terms` gives the observed information."""
        return self.canonical

    @property
    def can_leave_its_range(self) -> bool:
        """Whether some linear predictors give a mean that it does not allow."""
        return self.link_name == "log" if self.largest_mean == 1 else not (self.link.unitless or self.is_normal)

    def fisher_terms(
        self, y: Floats, prior_weights: Floats, eta: Floats, mean: Floats, alpha: float | Floats
    ) -> tuple[Floats, Floats]:
        """Each row's weight in the expected information, and its part in the gradient."""
        slope = self.link.slope(eta, mean)
        factor = prior_weights if self.canonical else prior_weights * (slope / self.variance(mean, alpha))
        return factor * slope, factor * (y - mean)

    def newton_terms(
        self, y: Floats, prior_weights: Floats, eta: Floats, mean: Floats, alpha: Floats
    ) -> tuple[Floats, Floats]:
        """Likewise with the observed information, where that is known to be positive. It converges much faster."""
        return self.fisher_terms(y, prior_weights, eta, mean, alpha)

    def rounded_off(self, y: Floats, prior_weights: Floats, eta: Floats, mean: Floats) -> float | Floats:
        """What a log-likelihood that is calculated from the means lacks, summed over the last axis."""
        return 0.0

    def has_likelihood(self, weighted: bool) -> bool:
        """Weights are precisions, and so part of a likelihood, only where there is a dispersion for them to divide."""
        return not weighted or (self.is_normal if before_format(3) else not self.discrete)

    def modelled(self, sample: Sample) -> Floats:
        return sample.observed

    def log_variance(self, sample: Sample, mean: Floats, training: Flags | bool = True) -> Floats:
        """What `response_mean` needs of the training rows, for each row of `mean`."""
        return np.zeros((*mean.shape[:-1], 1))

    def response_mean(self, mean: Floats, log_variance: Floats | float) -> Floats:
        return mean

    def allows(self, mean: Floats) -> Flags:
        return (mean > 0) & (mean < self.largest_mean)

    @abstractmethod
    def outside_support(self, sample: Sample) -> Flags: ...

    @abstractmethod
    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        """V(mean), up to the dispersion."""

    @abstractmethod
    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        """Per row, before its prior weight."""

    @abstractmethod
    def logliks(self, sample: Sample, mean: Floats, dispersion: float) -> Floats:
        """Per row. `dispersion` is the deviance over n or, for a discrete family, alpha."""

    @abstractmethod
    def distribution(self, sample: Sample, mean: Floats, dispersion: float) -> Any:
        """Of each row's response, as a frozen SciPy distribution."""

    def quantile_residuals(self, sample: Sample, mean: Floats, dispersion: float, seed: int) -> Floats:
        """Standard normal under the model; a count is spread at random over its step (Dunn and Smyth, 1996)."""
        law = self.distribution(sample, mean, dispersion)
        if self.discrete:
            counts = np.round(sample.y)
            levels = law.cdf(counts - 1) + np.random.default_rng([seed, 4]).random(len(sample)) * law.pmf(counts)
        else:
            levels = law.cdf(sample.y)
        return np.asarray(special.ndtri(np.clip(np.nan_to_num(levels, nan=0.5), 1e-12, 1 - 1e-12)))


def fractional(counts: Floats) -> Flags:
    return np.asarray(np.abs(counts - np.round(counts)) > 1e-9)


def relative_entropy(y: Floats, mean: Floats) -> Floats:
    """y ln(y / mean), which is zero at y = 0. NumPy's vectorised log is several times as fast as SciPy's rel_entr."""
    return y * np.log(y / mean + (y == 0))
