"""What the methods have in common: a state that forecasts, and an estimate that holds one."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, Self

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.evaluation.likelihood import Likelihood


class ForecastMoments(NamedTuple):
    mean: Floats
    sd: Floats


@dataclass(frozen=True)
class State(ABC):
    """A model's parameters and all that it remembers of the series. The fields are plain values, which are stored."""

    sigma: float
    """The standard deviation of an innovation."""

    @abstractmethod
    def ahead(self, steps: int) -> ForecastMoments:
        """Of each of the next steps."""

    @abstractmethod
    def run(self, values: Floats) -> tuple[ForecastMoments, Self]:
        """The one-step forecasts of the next values, which are NaN at gaps, and the state after them."""

    def after(self, values: Floats) -> Self:
        return self.run(values)[1]


@dataclass(frozen=True, eq=False)
class SeriesEstimate:
    state: State
    """After the last value."""
    fitted: ForecastMoments
    """One step ahead. NaN for the values that only start the model."""
    form: str
    k: int | None
    parameters: dict[str, float]
    likelihood: Likelihood | None = None
    effects: Floats = field(default_factory=lambda: np.zeros(0))
    """The regressors' coefficients, NaN where one is aliased. The state is of the series without them."""
    carry: "Carry | None" = None


class Carry(Protocol):
    """What a search settled, which a longer stretch of the same series can take over."""

    def to(self, values: Floats, regressors: Floats) -> SeriesEstimate:
        """Raises `Failure`."""


def aicc(deviance: float, k: int, rows: int) -> float:
    return deviance + 2 * k * rows / (rows - k - 1) if rows > k + 1 else np.inf
