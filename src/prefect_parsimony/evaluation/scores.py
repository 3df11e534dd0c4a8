"""Scores of many candidates, as arrays."""

from dataclasses import dataclass, field

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.sample import Stamp
from prefect_parsimony.evaluation.likelihood import LikelihoodBasis
from prefect_parsimony.schema.failure import Failure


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
        if earlier.size and (earlier < 0).any():
            if failure not in self.causes:
                self.causes.append(Failure(failure.key, failure.facts))  # without the traceback and its arrays
            self.index[candidates] = np.where(earlier < 0, self.causes.index(failure), earlier)

    def merge(self, candidates: Ints, other: "Failures") -> None:
        for position, failure in enumerate(other.causes):
            self.mark(candidates[other.index == position], failure)


@dataclass(frozen=True, eq=False)
class Fits:
    k: Floats
    """Degrees of freedom, which may be fractional; NaN for a model without a size."""
    loglik: Floats
    """NaN without a likelihood. That of a `separated` fit is no maximum: it steers a search, and is never ranked."""
    aliased: Flags
    singular: Flags
    """A variance component is estimated at zero, or a correlation at one."""
    separated: Flags
    """The likelihood has no maximum, so it was fitted with Firth's penalty."""
    failures: Failures
    basis: Ints
    """Each likelihood's position in `bases`."""
    bases: list[LikelihoodBasis] = field(default_factory=list)
    stamps: dict[Stamp, int] = field(default_factory=dict)
    """What the fits say that they used, each with the first candidate that said so."""

    @classmethod
    def empty(cls, count: int) -> "Fits":
        k, loglik = np.full((2, count), np.nan)
        aliased, singular, separated = np.zeros((3, count), dtype=bool)
        return cls(k, loglik, aliased, singular, separated, Failures.none(count), np.full(count, -1, dtype=np.int8))

    def set_basis(self, candidates: Flags | Ints | int | slice, basis: LikelihoodBasis) -> None:
        if basis not in self.bases:
            self.bases.append(basis)
        self.basis[candidates] = self.bases.index(basis)

    def merge(self, candidates: Ints, other: "Fits") -> None:
        self.k[candidates], self.loglik[candidates], self.aliased[candidates] = other.k, other.loglik, other.aliased
        self.singular[candidates], self.separated[candidates] = other.singular, other.separated
        self.failures.merge(candidates, other.failures)
        for position, basis in enumerate(other.bases):
            self.set_basis(candidates[other.basis == position], basis)


@dataclass(frozen=True, eq=False)
class Losses:
    folds: Floats
    """Per candidate, repeat and fold."""
    separated: Flags
    """The training rows of some fold were separated."""
    failures: Failures
    stamps: dict[Stamp, int] = field(default_factory=dict)
    """As for `Fits`. They are those of `OutOfFold`, and losses without any never count."""

    @classmethod
    def empty(cls, count: int, shape: tuple[int, ...]) -> "Losses":
        return cls(np.full((count, *shape), np.nan), np.zeros(count, dtype=bool), Failures.none(count))


@dataclass(frozen=True, eq=False)
class OutOfFold:
    predicted: Floats
    """What a loss needs of the predictions, per repeat and row; NaN for a row that no fold tests."""
    separated: bool = False
    stamp: Stamp | None = None
    """That of all the rows if every fold used exactly its training rows, and otherwise that of a fit that did not.

    Predictions without one never count.
    """


def as_number(k: float) -> int | float | None:
    """Degrees of freedom as a record holds them."""
    return None if np.isnan(k) else int(k) if float(k).is_integer() else float(k)
