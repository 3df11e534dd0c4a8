"""Rows counted by group and by outcome, which shows the groups that would separate a model of events or counts."""

import numpy as np

from prefect_parsimony.core.arrays import Flags, Ints
from prefect_parsimony.core.sample import Sample

LEAST, BETWEEN, MOST = OUTCOMES = range(3)


def outcomes_of(sample: Sample) -> Ints:
    """Per row, whether its response is the least that it can be, the most, or between the two."""
    bounded = sample.binary or sample.trials is not None
    most = len(sample.classes) - 1 if sample.classes else 1 if bounded else np.inf
    return np.where(sample.target == 0, LEAST, np.where(sample.target == most, MOST, BETWEEN))


def cells_of(groups: Ints | Flags, outcomes: Ints | None) -> Ints:
    """Each row's place in a flattened tally. Without `outcomes`, no group can separate."""
    return groups.astype(np.int64) * len(OUTCOMES) + (BETWEEN if outcomes is None else outcomes)


def tally(cells: Ints, groups: int) -> Ints:
    """Shaped (group, outcome)."""
    return np.bincount(cells, minlength=groups * len(OUTCOMES)).reshape(groups, len(OUTCOMES))


def one_sided(counts: Ints) -> Flags:
    """The groups that are empty, or whose rows all lie at one end of the response's range."""
    return np.asarray(np.maximum(counts[..., LEAST], counts[..., MOST]) == counts.sum(axis=-1))
