"""The log-likelihoods of censored times, each of which is concave in its parameters."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.survival.distributions import ErrorDistribution
from prefect_parsimony.engines.survival.risk_sets import RiskSets

LARGEST_EXPONENT = 300.0  # of a relative hazard, so that one wild row overflows no total


@dataclass(frozen=True, eq=False)
class TimeLikelihood(ABC):
    """`logliks` and `gradients` take one vector of parameters, or a row for each of several models."""

    columns: Floats
    """A row for each parameter."""

    def start(self) -> Floats:
        return np.zeros(len(self.columns))

    @abstractmethod
    def logliks(self, parameters: Floats) -> Floats: ...

    @abstractmethod
    def gradients(self, parameters: Floats) -> Floats: ...

    @abstractmethod
    def information(self, parameters: Floats) -> Floats:
        """Minus the Hessian."""

    @abstractmethod
    def penalty(self, parameters: Floats) -> tuple[float, Floats]:
        """Firth's, which is half the log determinant of the coefficients' information, and its gradient."""

    @abstractmethod
    def scores(self, parameters: Floats) -> Floats:
        """Each row's part of the gradient."""

    @abstractmethod
    def slopes(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Per row, the first derivative in its linear predictor, and about minus the second."""


def relative_hazards(linear: Floats) -> Floats:
    return np.exp(np.clip(linear, -LARGEST_EXPONENT, LARGEST_EXPONENT))


@dataclass(frozen=True, eq=False)
class PartialLikelihood(TimeLikelihood):
    """Cox's (1972): the sum over the events of x'b less the log of the total of exp(x'b) over the risk set."""

    sets: RiskSets

    def logliks(self, parameters: Floats) -> Floats:
        hazards = relative_hazards(parameters @ self.columns)
        return np.asarray(np.log(hazards.take(self.sets.events, axis=-1) / self.sets.totals(hazards)).sum(axis=-1))

    def gradients(self, parameters: Floats) -> Floats:
        return self.slopes(parameters)[0] @ self.columns.T

    def slopes(self, parameters: Floats) -> tuple[Floats, Floats]:
        """The martingale residuals, and the expected numbers of events."""
        expected = relative_hazards(parameters @ self.columns)
        expected *= self.sets.met(1 / self.sets.totals(expected))
        return self.sets.status - expected, expected

    def moments(self, parameters: Floats) -> tuple[Floats, Floats, Floats]:
        """The rows' relative hazards; and for each risk set their total, and the columns' means under them."""
        hazards = relative_hazards(parameters @ self.columns)
        totals = self.sets.totals(hazards)
        return hazards, totals, self.sets.totals(self.columns * hazards) / totals

    def information(self, parameters: Floats, weights: Floats | float = 1.0) -> Floats:
        """The sum of the columns' covariances in the risk sets, each under its event's weight."""
        hazards, totals, means = self.moments(parameters)
        return (self.columns * (hazards * self.sets.met(weights / totals))) @ self.columns.T - (
            means * weights
        ) @ means.T

    def root(self, parameters: Floats) -> Floats:
        """A matrix whose cross-products are the information, if ties are taken in any order.

        By Welford's recurrence, each row adds its distance from the mean of those before it to every later risk set.
        """
        sets, hazards = self.sets, relative_hazards(parameters @ self.columns)
        totals = sets.running(hazards)
        earlier = np.maximum(totals - hazards, 1e-12 * totals)
        weights = hazards * totals / earlier * sets.running(sets.status / totals, backwards=True)
        distances = self.columns - sets.running(self.columns * hazards) / totals
        return distances * np.sqrt(weights)

    def penalty(self, parameters: Floats) -> tuple[float, Floats]:
        """Heinze and Schemper (2001). The information's derivatives are the risk sets' third central moments."""
        sets, columns, (hazards, totals, means) = self.sets, self.columns, self.moments(parameters)
        half_log, inverse = _inverted(self.information(parameters))
        squares, pulled = np.einsum("pr,pr->r", inverse @ columns, columns), inverse @ means
        by_row = squares * sets.met(1 / totals) - 2 * np.einsum("pr,pr->r", columns, sets.met(pulled / totals))
        by_event = 2 * np.einsum("pe,pe->e", pulled, means) - sets.totals(hazards * squares) / totals
        return half_log, (columns @ (hazards * by_row) + means @ by_event) / 2

    def scores(self, parameters: Floats) -> Floats:
        sets, (hazards, totals, means) = self.sets, self.moments(parameters)
        scores = hazards * (sets.met(means / totals) - self.columns * sets.met(1 / totals))
        scores[:, sets.events] += self.columns[:, sets.events] - sets.over_ties(means)
        return scores


@dataclass(frozen=True, eq=False)
class AcceleratedLikelihood(TimeLikelihood):
    """Of ln t = x'b + s e. The last column is ln t, and the parameters are -b / s and 1 / s, whose product with the
    columns is e."""

    status: Floats
    errors: ErrorDistribution
    jacobian: float
    """What turns the density of the last column into that of the times."""

    def start(self) -> Floats:
        return np.eye(len(self.columns))[-1] / max(self.columns[-1].max() / 3, 1)

    def logliks(self, parameters: Floats) -> Floats:
        own = self.errors.logliks(parameters @ self.columns, self.status).sum(axis=-1)
        return np.asarray(own + self.status.sum() * np.log(parameters[..., -1]) + self.jacobian)

    def gradients(self, parameters: Floats) -> Floats:
        gradients = self.errors.slopes(parameters @ self.columns, self.status) @ self.columns.T
        gradients[..., -1] += np.where(parameters[..., -1] > 0, self.status.sum(), np.nan) / parameters[..., -1]
        return gradients

    def slopes(self, parameters: Floats) -> tuple[Floats, Floats]:
        errors = parameters @ self.columns
        return self.errors.slopes(errors, self.status), self.errors.curvatures(errors, self.status)[0]

    def information(self, parameters: Floats) -> Floats:
        information = (
            self.columns * self.errors.curvatures(parameters @ self.columns, self.status)[0]
        ) @ self.columns.T
        information[-1, -1] += self.status.sum() / parameters[-1] ** 2
        return information

    def penalty(self, parameters: Floats) -> tuple[float, Floats]:
        (weights, changes), design = self.errors.curvatures(parameters @ self.columns, self.status), self.columns[:-1]
        half_log, inverse = _inverted((design * weights) @ design.T)
        return half_log, self.columns @ (changes * np.einsum("pr,pr->r", inverse @ design, design)) / 2

    def scores(self, parameters: Floats) -> Floats:
        scores = self.columns * self.errors.slopes(parameters @ self.columns, self.status)
        scores[-1] += self.status / parameters[-1]
        return scores


def _inverted(information: Floats) -> tuple[float, Floats]:
    """Half its log determinant, and its inverse. Raises `LinAlgError`."""
    root = np.linalg.cholesky(information)
    inverse = linalg.cho_solve((root, True), np.eye(len(root)), check_finite=False)
    return float(np.log(root.diagonal()).sum()), inverse
