"""The beta likelihood in the logit of the mean and the log precision (Ferrari and Cribari-Neto, 2004).

A share has the shapes mean * precision and (1 - mean) * precision. A row's weight multiplies its precision.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.quasi import QuasiBinomial
from prefect_parsimony.engines.glm.links import LINKS
from prefect_parsimony.engines.zero_mass.likelihood import (
    Distribution,
    MixtureEstimate,
    RowDerivatives,
    RowLikelihood,
    averaged,
    regressed,
)
from prefect_parsimony.schema.failure import Failure

_RECURRENCES = 8
_MOST_PRECISION = 1e12


class OpenShares(QuasiBinomial):
    name, support = "beta", "open-share"

    def outside_support(self, sample: Sample) -> Flags:
        return (sample.y <= 0) | (sample.y >= 1)


@dataclass(frozen=True, eq=False)
class Beta(Distribution):
    mean: Floats
    precision: Floats

    @property
    def _shapes(self) -> tuple[Floats, Floats]:
        return self.mean * self.precision, (1 - self.mean) * self.precision

    def variance(self) -> Floats:
        return self.mean * (1 - self.mean) / (1 + self.precision)

    def log_density(self, y: Floats) -> Floats:
        (a, b), is_inside = self._shapes, (y > 0) & (y < 1)
        y = np.where(is_inside, y, 0.5)
        return np.where(is_inside, (a - 1) * np.log(y) + (b - 1) * np.log1p(-y) - special.betaln(a, b), -np.inf)

    def cdf(self, y: Floats) -> Floats:
        return np.asarray(special.betainc(*self._shapes, np.clip(y, 0, 1)))

    def mass(self, y: Floats) -> Floats:
        return np.zeros_like(y)

    def quantile(self, probability: float) -> Floats:
        return np.asarray(special.betaincinv(*self._shapes, probability))

    def information(self) -> Floats:
        a, b = self._shapes
        return (a * (1 - self.mean)) ** 2 * (_trigamma(a) + _trigamma(b))


class BetaLikelihood(RowLikelihood):
    scalars, support = 1, OpenShares("logit")

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        with np.errstate(all="ignore"):  # a response outside the support is refused before any fit
            self.log_y, self.log_rest = np.log(sample.y), np.log1p(-sample.y)

    def on(self, sample: Sample) -> "BetaLikelihood":
        return BetaLikelihood(sample)

    def derivatives(self, predictors: list[Floats]) -> RowDerivatives:
        mean, rest, precision = special.expit(predictors[0]), special.expit(-predictors[0]), np.exp(predictors[1])
        if self.sample.weights is not None:
            precision = precision * self.sample.weights
        a, b = mean * precision, rest * precision
        logliks = (a - 1) * self.log_y + (b - 1) * self.log_rest - special.betaln(a, b)
        both = special.digamma(precision)
        by_a, by_b = self.log_y - special.digamma(a) + both, self.log_rest - special.digamma(b) + both
        slope, of_a, of_b = a * rest, _trigamma(a), _trigamma(b)
        by_logit, by_precision = slope * (by_a - by_b), a * by_a + b * by_b
        hessian = {
            (0, 0): by_logit * (rest - mean) - slope**2 * (of_a + of_b),
            (0, 1): by_logit - slope * (a * of_a - b * of_b),
            (1, 1): by_precision + precision**2 * _trigamma(precision) - a**2 * of_a - b**2 * of_b,
        }
        return RowDerivatives(logliks, [by_logit, by_precision], hessian)

    def starts(self, columns: list[Floats], counts: Floats) -> list[Floats]:
        """Scoring steps of a logistic regression, which extreme shares cannot sway, and the precision by moments."""
        y, weights = self.sample.y, counts * self.sample.prior_weights
        mean: Floats = (y + averaged(y, weights)) / 2
        for _ in range(3):
            slope = mean * (1 - mean)
            coefficients = regressed(columns[0], special.logit(mean) + (y - mean) / slope, weights * slope)
            mean = LINKS["logit"].mean(coefficients @ columns[0].T)
        spread = averaged(self.sample.prior_weights * (y - mean) ** 2, counts) / averaged(mean * (1 - mean), counts)
        return [np.hstack([coefficients, -np.log(np.maximum(spread, 1 / _MOST_PRECISION))])]

    def estimate(self, predictors: list[Floats], counts: Floats, interior: bool) -> MixtureEstimate:
        return MixtureEstimate({"precision": float(np.exp(predictors[1][0]))}, drifts=False)

    @staticmethod
    def distribution(predictors: list[Floats], weights: Floats, parameters: dict[str, float]) -> Beta:
        return Beta(LINKS["logit"].mean(predictors[0]), parameters["precision"] * weights)

    def judge(self, parameters: dict[str, float]) -> None:
        if parameters["precision"] * self.sample.prior_weights.mean() * self.sample.y.mean() > _MOST_PRECISION / 100:
            raise Failure("perfect-fit")


def _trigamma(x: Floats) -> Floats:
    """By its recurrence and then its asymptotic series, to 1e-11. SciPy's takes several times as long."""
    total = sum(1 / (x + step) ** 2 for step in range(_RECURRENCES))
    over = 1 / (x + _RECURRENCES)
    square = over * over
    return np.asarray(
        total + over + square / 2 + over * square * (1 / 6 - square * (1 / 30 - square * (1 / 42 - square / 30)))
    )
