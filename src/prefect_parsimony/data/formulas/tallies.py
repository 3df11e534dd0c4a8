"""Rows counted by group and by outcome, which shows the groups that would separate a model of a discrete response."""

from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Ints
from prefect_parsimony.data.targets.base import BETWEEN, FIRST_CLASS, LEAST, MOST


class TallyCells(NamedTuple):
    places: Ints
    """Per row, in a flattened tally."""
    outcomes: int


def cells_of(groups: Ints | Flags, outcomes: Ints | None) -> TallyCells:
    """Without `outcomes`, no group can separate."""
    count = FIRST_CLASS if outcomes is None else int(outcomes.max(initial=MOST)) + 1
    return TallyCells(groups.astype(np.int64) * count + (BETWEEN if outcomes is None else outcomes), count)


def tally(cells: TallyCells, groups: int) -> Ints:
    """Shaped (group, outcome)."""
    return np.bincount(cells.places, minlength=groups * cells.outcomes).reshape(groups, cells.outcomes)


def one_sided(counts: Ints) -> Flags:
    """The groups that are empty, that lack a class, or whose rows all lie at one end of the response's range."""
    at_one_end = np.maximum(counts[..., LEAST], counts[..., MOST]) == counts.sum(axis=-1)
    return np.asarray(at_one_end | (counts[..., FIRST_CLASS:] == 0).any(axis=-1))
