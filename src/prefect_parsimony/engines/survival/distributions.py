"""Distributions of the error in the log of a time. An event counts by its density, and a censored row by its tail."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats


class ErrorDistribution(ABC):
    link: ClassVar[str]
    """That turns a risk into its quantile."""

    @abstractmethod
    def risks(self, z: Floats) -> Floats:
        """The distribution function."""

    @abstractmethod
    def logliks(self, z: Floats, status: Floats) -> Floats: ...

    @abstractmethod
    def slopes(self, z: Floats, status: Floats) -> Floats:
        """The first derivative of `logliks`."""

    @abstractmethod
    def curvatures(self, z: Floats, status: Floats) -> tuple[Floats, Floats]:
        """Minus the second and the third."""


class ExtremeValue(ErrorDistribution):
    link = "cloglog"

    def risks(self, z: Floats) -> Floats:
        return -np.expm1(-np.exp(z))

    def logliks(self, z: Floats, status: Floats) -> Floats:
        return status * z - np.exp(z)

    def slopes(self, z: Floats, status: Floats) -> Floats:
        return status - np.exp(z)

    def curvatures(self, z: Floats, status: Floats) -> tuple[Floats, Floats]:
        return (hazard := np.exp(z)), hazard


class Logistic(ErrorDistribution):
    link = "logit"

    def risks(self, z: Floats) -> Floats:
        return 1 / (1 + np.exp(-z))

    def logliks(self, z: Floats, status: Floats) -> Floats:
        return status * z - (1 + status) * np.logaddexp(0, z)

    def slopes(self, z: Floats, status: Floats) -> Floats:
        return status - (1 + status) * self.risks(z)

    def curvatures(self, z: Floats, status: Floats) -> tuple[Floats, Floats]:
        below, above = self.risks(z), self.risks(-z)
        return (second := (1 + status) * below * above), second * (above - below)


class Normal(ErrorDistribution):
    link = "probit"

    def risks(self, z: Floats) -> Floats:
        return np.asarray(special.ndtr(z))

    def logliks(self, z: Floats, status: Floats) -> Floats:
        logliks, censored = -(z**2 + math.log(2 * math.pi)) / 2, np.flatnonzero(status == 0)
        logliks[..., censored] = special.log_ndtr(-z.take(censored, axis=-1))
        return logliks

    def slopes(self, z: Floats, status: Floats) -> Floats:
        slopes, censored = -z, np.flatnonzero(status == 0)
        slopes[..., censored] = -math.sqrt(2 / math.pi) / special.erfcx(z.take(censored, axis=-1) / math.sqrt(2))
        return slopes

    def curvatures(self, z: Floats, status: Floats) -> tuple[Floats, Floats]:
        hazard = -self.slopes(z, status)
        second = hazard * (hazard - z)
        return np.where(status > 0, 1.0, second), np.where(status > 0, 0.0, second * (2 * hazard - z) - hazard)


ERRORS = {"weibull": ExtremeValue(), "lognormal": Normal(), "loglogistic": Logistic()}
"""By the family of the time itself."""
