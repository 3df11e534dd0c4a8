"""The Tweedie likelihood in the log mean, the log dispersion and the power.

The power is 1.5 + 0.49 sin(angle), so that either end of its range, which is mgcv's, is an ordinary maximum. Amounts
are taken in units of their mean, in which the dispersion hardly moves with the power.
"""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.quasi import QuasiPoisson
from prefect_parsimony.engines.tweedie.distribution import Tweedie
from prefect_parsimony.engines.tweedie.series import series
from prefect_parsimony.engines.zero_mass.likelihood import (
    MixtureEstimate,
    RowDerivatives,
    RowLikelihood,
    averaged,
    log_mean_start,
    regressed,
)
from prefect_parsimony.schema.failure import Failure

_MIDDLE, _HALF_RANGE = 1.5, 0.49
NEAR_ONE, NEAR_TWO = 1.011, 1.989


@dataclass(frozen=True)
class KnownPower(QuasiPoisson):
    """With its power given, a Tweedie model is a GLM."""

    power: float = _MIDDLE

    name, extra_parameters, canonical_link = "tweedie", 2, None

    def variance(self, mean: Floats, alpha: float | Floats = 0.0) -> Floats:
        return np.asarray(mean**self.power)

    def deviances(self, y: Floats, mean: Floats, alpha: float = 0.0) -> Floats:
        q, rest = self.power - 1, 2 - self.power
        return np.asarray(2 * (y * mean**-q / q + mean**rest / rest - y**rest / (q * rest)))


class TweedieLikelihood(RowLikelihood):
    scalars, support = 2, KnownPower("log")

    def __init__(self, sample: Sample) -> None:
        super().__init__(sample)
        self.unit, self.positive = float(np.abs(sample.y).mean()) or 1.0, np.flatnonzero(sample.y > 0)
        self.y, self.log_weights = sample.y / self.unit, np.log(sample.prior_weights)
        self.log_y = np.log(self.y[self.positive])

    def on(self, sample: Sample) -> "TweedieLikelihood":
        return TweedieLikelihood(sample)

    def one_event(self) -> Floats:
        weights = self.sample.prior_weights
        return np.asarray(np.quantile((self.sample.y * weights)[self.positive], 0.25) / weights)

    def derivatives(self, predictors: list[Floats]) -> RowDerivatives:
        eta, log_phi, angle = predictors[0] - np.log(self.unit), predictors[1] - self.log_weights, predictors[2]
        power = _MIDDLE + _HALF_RANGE * np.sin(angle)
        q, rest, at = power - 1, 2 - power, self.positive
        # The log density is the series less two terms: the amount over the scale of a claim, and the mean claims.
        shared = np.exp(-q * eta - log_phi)
        amount, claims = shared * self.y / q, shared * np.exp(eta) / rest
        both, score = amount + claims, q * amount - rest * claims
        of_amount, of_claims = eta + 1 / q, eta - 1 / rest
        by_power = amount * of_amount + claims * of_claims
        by_power_power = -amount * (of_amount**2 + 1 / q**2) - claims * (of_claims**2 + 1 / rest**2)
        totals = [-both, both, by_power, -both, -by_power, by_power_power]
        for total, own in zip(totals, series(self.log_y, log_phi[:, at], power), strict=True):
            total[:, at] += own
        logliks, by_phi, by_power, by_phi_phi, by_phi_power, by_power_power = totals
        logliks[:, at] -= self.log_y + np.log(self.unit)
        slope = _HALF_RANGE * np.cos(angle)
        hessian = {
            (0, 0): -(q**2) * amount - rest**2 * claims,
            (0, 1): -score,
            (0, 2): -eta * score * slope,
            (1, 1): by_phi_phi,
            (1, 2): by_phi_power * slope,
            (2, 2): by_power_power * slope**2 + by_power * (_MIDDLE - power),
        }
        return RowDerivatives(logliks, [score, by_phi, by_power * slope], hessian)

    def starts(self, columns: list[Floats], counts: Floats) -> list[Floats]:
        """A few scoring steps at the middle power, and the dispersion from their deviance."""
        sample, weights = self.sample, counts * self.sample.prior_weights
        coefficients = log_mean_start(columns[0], sample, weights)
        for remaining in (2, 1, 0):
            mean = np.exp(coefficients @ columns[0].T + sample.offset) / self.unit
            if remaining:
                coefficients += np.clip(regressed(columns[0], self.y / mean - 1, weights * np.sqrt(mean)), -1, 1)
        dispersion = averaged(sample.prior_weights * self.support.deviances(self.y, mean), counts)
        return [np.hstack([coefficients, np.log(dispersion), np.zeros_like(dispersion)])]

    def estimate(self, predictors: list[Floats], counts: Floats, interior: bool) -> MixtureEstimate:
        power = float(_MIDDLE + _HALF_RANGE * np.sin(predictors[2][0]))
        dispersion = float(np.exp(predictors[1][0]) * self.unit ** (2 - power))
        floor = self.mean_floor(predictors[0], counts, interior)
        return MixtureEstimate({"power": power, "dispersion": dispersion, "least_mean": floor}, bool(floor))

    @staticmethod
    def distribution(predictors: list[Floats], weights: Floats, parameters: dict[str, float]) -> Tweedie:
        mean = np.maximum(np.exp(predictors[0]), parameters["least_mean"])
        return Tweedie(mean, parameters["dispersion"] / weights, parameters["power"])

    def judge(self, parameters: dict[str, float]) -> None:
        """Near a power of 1 the density spikes at each multiple of the dispersion, so on counts it has no bound."""
        claims = (self.sample.y * self.sample.prior_weights)[self.positive] / parameters["dispersion"]
        if parameters["power"] < NEAR_ONE and np.median(claims) * (parameters["power"] - 1) < 0.25:
            raise Failure("not-converged.power")
