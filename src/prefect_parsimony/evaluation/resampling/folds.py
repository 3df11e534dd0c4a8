"""Folds, made once and shared by every candidate."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints, Labels
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.scores import OutOfFold
from prefect_parsimony.schema.record.choice import Scheme


@dataclass(frozen=True, eq=False)
class Folds:
    scheme: Scheme
    assignment: Ints
    """Per repeat and row, the fold that tests the row, or -1 if none does."""
    sizes: Floats
    """Per repeat and fold, the weight of the test rows."""
    train_before: Ints | None = None
    """Folds in time train on the rows before these positions; other folds train on all that they do not test."""
    origins: Ints | None = None
    """With a horizon, the last step before each fold."""
    remembered: dict[Hashable, OutOfFold] = field(default_factory=dict, repr=False)
    """The predictions of costly models on these folds, which several stages ask for."""

    @classmethod
    def of(
        cls,
        scheme: Scheme,
        assignment: Ints,
        sample: Sample,
        train_before: Ints | None = None,
        origins: Ints | None = None,
    ) -> "Folds":
        sizes = np.array([np.bincount(row + 1, sample.prior_weights)[1:] for row in assignment], dtype=float)
        return cls(scheme, assignment, sizes, train_before, origins)

    @property
    def repeats(self) -> int:
        return len(self.sizes)

    @property
    def count(self) -> int:
        return int(self.sizes.shape[1])

    @property
    def one_row_each(self) -> bool:
        return self.train_before is None and self.count == self.assignment.shape[1]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        return ((repeat, fold) for repeat in range(self.repeats) for fold in range(self.count))

    def first(self, repeats: int = 1) -> "Folds":
        return replace(self, assignment=self.assignment[:repeats], sizes=self.sizes[:repeats])

    def testing(self, repeat: int, fold: int | Ints) -> Flags:
        """For several folds, one row of flags each."""
        return np.asarray(self.assignment[repeat] == np.asarray(fold)[..., None])

    def training(self, repeat: int, fold: int | Ints) -> Flags:
        if self.train_before is None:
            return ~self.testing(repeat, fold)
        return np.asarray(np.arange(self.assignment.shape[1]) < self.train_before[fold][..., None])

    def split(self, sample: Sample, repeat: int, fold: int) -> tuple[Sample, Sample]:
        """The training rows and the test rows."""
        train, test = sample.take(self.training(repeat, fold)), sample.take(self.testing(repeat, fold))
        return train, test if self.origins is None else test.seen_from(int(self.origins[fold]))

    def unseen(self, labels: Labels) -> tuple[Flags, Flags]:
        """Which folds test a level that their training rows lack, and which levels those are."""
        folds, levels = np.zeros(self.sizes.shape, dtype=bool), np.zeros(len(labels.names), dtype=bool)
        first = np.full(len(levels), len(labels.codes))
        np.minimum.at(first, labels.codes, np.arange(len(labels.codes)))
        for repeat, assignment in enumerate(self.assignment):
            if self.train_before is None:
                elsewhere = assignment != assignment[first[labels.codes]]
                lacking = np.bincount(labels.codes, elsewhere, len(levels))[labels.codes] == 0
            else:
                lacking = (assignment >= 0) & (first[labels.codes] >= self.train_before[assignment])
            folds[repeat, assignment[lacking]] = True
            levels[labels.codes[lacking]] = True
        return folds, levels
