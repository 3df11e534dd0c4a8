"""The zero-inflated Poisson and negative binomial (Lambert, 1992), as `pscl::zeroinfl` has them.

A row is an extra zero with probability `chance`, whose logit is the second linear part. Otherwise it is a count with
mean `rate` and variance rate + alpha rate^2. Alpha is fitted as a square, so that zero is an ordinary maximum.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.counts import NegativeBinomial, Poisson
from prefect_parsimony.engines.zero_mass.likelihood import (
    Distribution,
    MixtureEstimate,
    RowDerivatives,
    RowLikelihood,
    averaged,
    log_mean_start,
    regressed,
)

_COUNTS = NegativeBinomial("log")
_LEAST_ALPHA = 1e-10
CERTAIN = 1e-5
"""A chance this near to zero or one, in a fit without an interior maximum, is on its way there."""


@dataclass(eq=False)
class ZeroInflated(Distribution):
    rate: Floats
    chance: Floats
    rest: Floats
    """One less the chance, without its rounding."""
    alpha: float

    def __post_init__(self) -> None:
        self.mean = self.rest * self.rate

    def _counts(self) -> Any:
        return _COUNTS.distribution(_rows(self.rate), self.rate, self.alpha)

    def variance(self) -> Floats:
        return self.mean * (1 + self.rate * (self.chance + self.alpha))

    @np.errstate(all="ignore")
    def log_density(self, y: Floats) -> Floats:
        counted = np.log(self.rest) + _COUNTS.logliks(_rows(y), self.rate, self.alpha)
        return np.where(y == 0, np.logaddexp(np.log(self.chance), counted), counted)

    def cdf(self, y: Floats) -> Floats:
        return np.asarray(self.chance + self.rest * self._counts().cdf(y))

    def mass(self, y: Floats) -> Floats:
        return np.exp(self.log_density(y))

    @np.errstate(all="ignore")
    def quantile(self, probability: float) -> Floats:
        return np.asarray(np.maximum(self._counts().ppf(np.maximum(probability - self.chance, 0) / self.rest), 0))

    def information(self) -> Floats:
        own, zeros = self.rate / (1 + self.alpha * self.rate), self.mass(np.zeros(len(self.rate)))
        extra = self.chance / np.maximum(zeros, 1e-300)
        return self.rest * own - (zeros - self.chance) * extra * own**2


def _rows(y: Floats) -> Sample:
    return Sample(np.arange(len(y)), y, {})


class ZeroInflatedLikelihood(RowLikelihood):
    support = Poisson("log")

    def __init__(self, sample: Sample, has_alpha: bool) -> None:
        super().__init__(sample)
        self.scalars, self.counts = int(has_alpha), sample.prior_weights / sample.prior_weights.mean()
        self.zeros = np.flatnonzero(sample.y == 0)
        self.distinct, self.codes = np.unique(sample.y, return_inverse=True)
        self.log_factorials = special.gammaln(self.distinct + 1)[self.codes]

    def on(self, sample: Sample) -> "ZeroInflatedLikelihood":
        return ZeroInflatedLikelihood(sample, bool(self.scalars))

    def derivatives(self, predictors: list[Floats]) -> RowDerivatives:
        """A zero is a mixture, so its Hessian is the mean of the two kinds' plus the variance of their scores."""
        log_rate, logit = predictors[:2]
        logliks, scores, hessian = (
            self._negative_binomial(log_rate, predictors[2]) if self.scalars else self._poisson(log_rate)
        )
        chance, log_total = _logistic(logit)
        zeros = self.zeros
        extra, surplus = _logistic(logit[:, zeros] - logliks[:, zeros])
        logliks[:, zeros] += surplus
        logliks -= log_total
        counted, at_zeros = 1 - extra, {part: own[:, zeros] for part, own in scores.items()}
        doubt = extra * counted
        for (first, second), own in hessian.items():
            own[:, zeros] = counted * own[:, zeros] + doubt * at_zeros[first] * at_zeros[second]
        for part, own in scores.items():
            own[:, zeros] = counted * at_zeros[part]
            hessian[min(part, 1), max(part, 1)] = across = np.zeros_like(own)
            across[:, zeros] = -doubt * at_zeros[part]
        scores[1], hessian[1, 1] = -chance, chance * (chance - 1)
        scores[1][:, zeros] += extra
        hessian[1, 1][:, zeros] += doubt
        return RowDerivatives(logliks, [scores[part] for part in sorted(scores)], hessian)

    def _poisson(self, log_rate: Floats) -> tuple[Floats, dict[int, Floats], dict[tuple[int, int], Floats]]:
        y, rate = self.sample.y, np.exp(log_rate)
        return y * log_rate - rate - self.log_factorials, {0: y - rate}, {(0, 0): -rate}

    def _negative_binomial(
        self, log_rate: Floats, root: Floats
    ) -> tuple[Floats, dict[int, Floats], dict[tuple[int, int], Floats]]:
        """The derivatives are taken in ln alpha (Lawless, 1987), and carried over to its root."""
        y, rate, alpha = self.sample.y, np.exp(log_rate), root**2 + _LEAST_ALPHA
        odds = alpha * rate
        logged, shrink = np.log1p(odds), 1 / (1 + odds)
        ways, slope, bend = (each[:, self.codes] for each in _rising(self.distinct, alpha))
        score, share = (y - rate) * shrink, odds * shrink
        surplus, across = (logged - share) / alpha, -score * share
        slope += surplus - y * share
        bend += across - surplus
        first = 2 * root / alpha
        logliks = ways + y * (log_rate - logged) - logged / alpha - self.log_factorials
        hessian = {
            (0, 0): across - rate * shrink,
            (0, 2): across * first,
            (2, 2): bend * first**2 + slope * (2 / alpha - first**2),
        }
        return logliks, {0: score, 2: slope * first}, hessian

    def starts(self, columns: list[Floats], counts: Floats) -> list[Floats]:
        """With most zeros taken for extra ones, as a logit of the zeros places them; and with few."""
        sample, is_zero = self.sample, self.sample.y == 0
        share = np.clip(averaged(is_zero.astype(float), counts), 0.02, 0.98)
        trend = (is_zero - share) / (share * (1 - share))
        found = []
        for extra, slopes, root in ((0.8, 1.0, 0.5), (0.1, 0.0, 1.0)):
            parts = [
                log_mean_start(columns[0], sample, counts * (1 - extra * is_zero)),
                regressed(columns[1], special.logit(extra * share) + slopes * trend, counts),
                np.full((len(counts), self.scalars), root),
            ]
            found.append(np.hstack(parts))
        return found

    def estimate(self, predictors: list[Floats], counts: Floats, interior: bool) -> MixtureEstimate:
        """Where m zeros are taken for certain, a new row like them is a count with Jeffreys' chance, 1 / (2m + 2)."""
        alpha = float(predictors[2][0] ** 2 + _LEAST_ALPHA) if self.scalars else 0.0
        if alpha and alpha * self.sample.y.mean() < 1e-6:
            alpha = 0.0
        certain = 0 if interior else int((predictors[1][counts > 0] > -special.logit(CERTAIN)).sum())
        floor = self.mean_floor(predictors[0], counts, interior)
        parameters = {"alpha": alpha, "least_rate": floor, "least_rest": 1 / (2 * certain + 2) if certain else 0.0}
        return MixtureEstimate(parameters, bool(certain or floor))

    @staticmethod
    def distribution(predictors: list[Floats], weights: Floats, parameters: dict[str, float]) -> ZeroInflated:
        log_rate, logit = predictors
        least = parameters["least_rest"]
        chance, rest = np.minimum(special.expit(logit), 1 - least), np.maximum(special.expit(-logit), least)
        return ZeroInflated(np.maximum(np.exp(log_rate), parameters["least_rate"]), chance, rest, parameters["alpha"])


def _logistic(logit: Floats) -> tuple[Floats, Floats]:
    """The probability, and ln(1 + odds)."""
    bounded = np.clip(logit, -200, 200)
    odds = np.exp(bounded)
    return odds / (1 + odds), np.log1p(odds) + np.maximum(logit - 200, 0)


def _rising(y: Floats, alpha: Floats) -> tuple[Floats, Floats, Floats]:
    """The sum of ln(1 + alpha j) over j below y, and two derivatives in ln alpha.

    Gamma functions give them, but cancel where alpha y is small. There a power series takes over.
    """
    size = 1 / alpha
    value = special.gammaln(y + size) - special.gammaln(size) + y * np.log(alpha)
    first = size * (special.digamma(y + size) - special.digamma(size))
    second = size**2 * (special.zeta(2, size) - special.zeta(2, y + size))
    pairs = alpha * y * (y - 1) / 2
    squares, cubes = pairs * alpha * (2 * y - 1) / 3, alpha * pairs**2
    is_small = alpha * y < 1e-3
    return (
        np.where(is_small, pairs - squares / 2 + cubes / 3, value),
        np.where(is_small, pairs - squares + cubes, y - first),
        np.where(is_small, pairs - 2 * squares + 3 * cubes, first - second),
    )
