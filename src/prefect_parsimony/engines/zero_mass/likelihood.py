"""A likelihood as Newton's method sees it, and the distribution that its estimates give.

A model has parts. A linear part has a design, and a scalar is one number for all rows. The log mean comes first.
Arrays have a row for each of several fits, since folds and starts are fitted together.
"""

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families import Family
from prefect_parsimony.engines.glm.predictor import DRIFT_FLOOR


class RowDerivatives(NamedTuple):
    """Per fit and row."""

    logliks: Floats
    scores: list[Floats]
    """In each part's predictor."""
    hessian: dict[tuple[int, int], Floats]
    """In each pair of parts, the earlier first."""


class MixtureEstimate(NamedTuple):
    parameters: dict[str, float]
    """What the distribution needs beside its linear predictors."""
    drifts: bool
    """The fit is certain that some rows are zero."""


class Distribution(ABC):
    """Of each row's response."""

    mean: Floats

    @abstractmethod
    def variance(self) -> Floats: ...

    @abstractmethod
    def log_density(self, y: Floats) -> Floats: ...

    @abstractmethod
    def cdf(self, y: Floats) -> Floats: ...

    @abstractmethod
    def mass(self, y: Floats) -> Floats:
        """The probability of exactly these values."""

    @abstractmethod
    def quantile(self, probability: float) -> Floats: ...

    @abstractmethod
    def information(self) -> Floats:
        """Fisher's, about the first linear predictor."""

    def quantile_residuals(self, y: Floats, seed: int) -> Floats:
        """Standard normal under the model; a mass is spread at random over its step (Dunn and Smyth, 1996)."""
        levels = self.cdf(y) - np.random.default_rng([seed, 4]).random(len(y)) * self.mass(y)
        return np.asarray(special.ndtri(np.clip(np.nan_to_num(levels, nan=0.5), 1e-12, 1 - 1e-12)))


class RowLikelihood(ABC):
    """Of one sample."""

    scalars: int
    support: ClassVar[Family]
    """A GLM family that allows the same responses, and is separated by the same columns."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.counts = np.ones(len(sample))
        """How often each row's log-likelihood counts."""

    @abstractmethod
    def on(self, sample: Sample) -> "RowLikelihood":
        """The same likelihood, of other rows."""

    def one_event(self) -> Floats:
        """Per row, the response that it would have with a single event."""
        return np.ones(len(self.sample))

    @abstractmethod
    def derivatives(self, predictors: list[Floats]) -> RowDerivatives:
        """The first predictor includes the offset. That of a scalar has a single column."""

    @abstractmethod
    def starts(self, columns: list[Floats], counts: Floats) -> list[Floats]:
        """Coefficients for each row of `counts`. Later starts are tried where the first ends at no firm maximum."""

    @abstractmethod
    def estimate(self, predictors: list[Floats], counts: Floats, interior: bool) -> MixtureEstimate:
        """From the predictors of one fit."""

    @staticmethod
    @abstractmethod
    def distribution(predictors: list[Floats], weights: Floats, parameters: dict[str, float]) -> Distribution:
        """From the linear predictors of any rows, and their prior weights."""

    def judge(self, parameters: dict[str, float]) -> None:
        """Raises `Failure` if criteria would mean nothing at these estimates."""
        return

    def mean_floor(self, log_mean: Floats, counts: Floats, interior: bool) -> float:
        """A fit that drifts pushes means to zero. They stop here, so that a miss costs much but not all."""
        level = float(np.average(self.sample.y, weights=counts))
        is_separated = not interior and np.exp(log_mean[counts > 0].min()) < 1e-6 * level
        return DRIFT_FLOOR * level if is_separated else 0.0


def regressed(columns: Floats, response: Floats, weights: Floats) -> Floats:
    """Least squares for each row of weights. A slight ridge settles what they leave undetermined."""
    weighted = columns.T * weights[:, None, :]
    ridge = 1e-9 * weights.sum(axis=1) + 1e-300
    information = weighted @ columns + ridge[:, None, None] * np.eye(columns.shape[1])
    return np.asarray(np.linalg.solve(information, ((weights * response) @ columns)[:, :, None])[:, :, 0])


def averaged(values: Floats, counts: Floats) -> Floats:
    """For each row of `counts`, as a column."""
    return np.asarray((counts * values).sum(axis=1, keepdims=True) / counts.sum(axis=1, keepdims=True))


def log_mean_start(columns: Floats, sample: Sample, counts: Floats) -> Floats:
    """One step of a Poisson fit, from means halfway between the responses and a constant rate."""
    y, exposure = sample.y, np.exp(sample.offset)
    guess = (y + exposure * averaged(y, counts) / averaged(exposure, counts)) / 2
    return regressed(columns, np.log(guess / exposure) + y / guess - 1, counts * guess)
