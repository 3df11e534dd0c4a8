"""Scores of many candidates, as arrays."""

from dataclasses import dataclass, field

import numpy as np

from prefect_parsimony.arrays import Flags, Floats, Ints
from prefect_parsimony.models.failure import Failure


@dataclass(eq=False)
class Failures:
    """The first failure of each candidate, with equal causes stored once."""

    index: Ints
    causes: list[Failure] = field(default_factory=list)

    @classmethod
    def none(cls, candidates: int) -> "Failures":
        return cls(np.full(candidates, -1, dtype=np.int32))

    @property
    def any(self) -> Flags:
        return self.index >= 0

    def of(self, candidate: int) -> Failure | None:
        return self.causes[self.index[candidate]] if self.index[candidate] >= 0 else None

    def mark(self, candidates: Flags | Ints | int | slice, failure: Failure) -> None:
        earlier = self.index[candidates]
        if np.any(earlier < 0):
            if failure not in self.causes:
                self.causes.append(Failure(failure.key, failure.facts))  # without the traceback and its arrays
            self.index[candidates] = np.where(earlier < 0, self.causes.index(failure), earlier)

    def merge(self, candidates: Ints, other: "Failures") -> None:
        for position, failure in enumerate(other.causes):
            self.mark(candidates[other.index == position], failure)


@dataclass(frozen=True, eq=False)
class Fits:
    k: Ints
    """-1 for an estimator."""
    loglik: Floats
    """NaN without a likelihood."""
    aliased: Flags
    failures: Failures

    @classmethod
    def empty(cls, count: int) -> "Fits":
        return cls(np.full(count, -1), np.full(count, np.nan), np.zeros(count, dtype=bool), Failures.none(count))


@dataclass(frozen=True, eq=False)
class Losses:
    folds: Floats
    """Per candidate, repeat and fold."""
    separated: Flags
    """The training rows of some fold were separated."""
    failures: Failures

    @classmethod
    def empty(cls, count: int, shape: tuple[int, ...]) -> "Losses":
        return cls(np.full((count, *shape), np.nan), np.zeros(count, dtype=bool), Failures.none(count))
