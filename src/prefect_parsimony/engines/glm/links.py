"""Link functions, lean enough to run on all folds at once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats

_EPSILON = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Link:
    of: Callable[[Floats], Floats]
    mean: Callable[[Floats], Floats]
    slope: Callable[[Floats, Floats], Floats]
    """Of the mean in the linear predictor, given both."""
    unitless: bool = True
    """Whether the linear predictor's size is free of the response's units."""
    sign: int = 1
    """Of the slope."""


def _probability(mean: Floats) -> Floats:
    return np.clip(mean, _EPSILON, 1 - _EPSILON, out=mean)


def _logistic(eta: Floats) -> Floats:
    mean = np.negative(eta)
    np.exp(mean, out=mean)
    mean += 1
    return _probability(np.reciprocal(mean, out=mean))


LINKS = {
    "identity": Link(lambda mean: mean, lambda eta: eta, lambda eta, mean: np.ones_like(eta), unitless=False),
    "log": Link(np.log, lambda eta: np.maximum(np.exp(eta), 1e-150), lambda eta, mean: mean),
    "inverse": Link(np.reciprocal, np.reciprocal, lambda eta, mean: -(mean**2), unitless=False, sign=-1),
    "inverse_square": Link(
        lambda mean: mean**-2, lambda eta: eta**-0.5, lambda eta, mean: -(mean**3) / 2, unitless=False, sign=-1
    ),
    "sqrt": Link(np.sqrt, lambda eta: eta * np.abs(eta), lambda eta, mean: 2 * eta, unitless=False),
    "logit": Link(special.logit, _logistic, lambda eta, mean: mean * (1 - mean)),
    "probit": Link(
        special.ndtri,
        lambda eta: _probability(special.ndtr(eta)),
        lambda eta, mean: np.maximum(np.exp(-(eta**2) / 2) / np.sqrt(2 * np.pi), _EPSILON),
    ),
    "cloglog": Link(
        lambda mean: np.log(-np.log1p(-mean)),
        lambda eta: _probability(-np.expm1(-np.exp(eta))),
        lambda eta, mean: np.maximum(np.exp(eta - np.exp(eta)), _EPSILON),
    ),
}
