"""What the likelihood of a model of classes offers to Newton's method."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.firth import Slope
from prefect_parsimony.engines.working import WorkingFit


class ClassPoint(NamedTuple):
    parameters: Floats
    deviance: float
    """Infinite where the parameters are not allowed."""
    parts: Floats
    """What the family's derivatives reuse, with the rows in the last axis."""


class ParameterRole(NamedTuple):
    """What a parameter belongs to."""

    label: str
    """A class, the two classes on either side of a threshold, or nothing for a slope that all classes share."""
    column: int | None
    """None for a threshold."""


@dataclass(frozen=True, eq=False)
class ClassFamily(ABC):
    """A family's likelihood on some rows. It is concave in the parameters."""

    columns: Floats
    """The design transposed, so with the rows in the last axis. Any intercept is first."""
    y: Ints
    weights: Floats
    classes: int

    def take(self, rows: Flags | Ints) -> Self:
        return replace(self, columns=self.columns[:, rows], y=self.y[rows], weights=self.weights[rows])

    @cached_property
    def indicators(self) -> Floats:
        """Per class and row."""
        return np.asarray(self.y == np.arange(self.classes)[:, None], dtype=float)

    @cached_property
    def totals(self) -> Floats:
        """The weight of each class."""
        return self.indicators @ self.weights

    @property
    def size(self) -> int:
        return self.size_of(len(self.columns), self.classes)

    @staticmethod
    @abstractmethod
    def size_of(columns: int, classes: int) -> int:
        """The number of parameters."""

    @staticmethod
    @abstractmethod
    def places(columns: int, labels: list[str]) -> list[ParameterRole]: ...

    @staticmethod
    @abstractmethod
    def mapping(transform: Floats, classes: int) -> Floats:
        """The matrix that converts the parameters, from the one that converts one linear predictor's coefficients."""

    @staticmethod
    @abstractmethod
    def probabilities(parameters: Floats, columns: Floats, classes: int) -> Floats:
        """Per row and class."""

    @abstractmethod
    def start(self) -> Floats:
        """The parameters that give every row the classes' shares. The columns must be orthonormal in the mean."""

    @abstractmethod
    def projected(self, other: Self, parameters: Floats) -> Floats:
        """The parameters nearest to those of a fit of the same rows on other columns, likewise."""

    @abstractmethod
    def at(self, parameters: Floats) -> ClassPoint: ...

    @abstractmethod
    def gradient(self, point: ClassPoint) -> Floats: ...

    @abstractmethod
    def gradients(self, parameters: Floats, weights: Floats) -> Floats:
        """For several sets of parameters at once, each with its own weights."""

    @abstractmethod
    def information(self, point: ClassPoint) -> Floats:
        """Minus the Hessian of the log-likelihood."""

    @abstractmethod
    def penalised(self, parameters: Floats, weights: Floats) -> Slope:
        """With Firth's penalty, for several sets of parameters at once, each with its own weights."""

    @abstractmethod
    def scores(self, point: ClassPoint) -> Floats:
        """Per parameter and row, the row's part in the gradient."""

    @abstractmethod
    def margins(self, direction: Floats) -> Floats:
        """How a change of the parameters moves each logit that bears on a row in favour of the row's own class."""

    @abstractmethod
    def margin_matrix(self) -> Any:
        """`margins` as a sparse matrix."""

    @abstractmethod
    def working_fit(self, point: ClassPoint, loglik: float) -> WorkingFit: ...
