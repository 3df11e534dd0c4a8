"""The one dispersion by which all quasi-likelihoods of a set are divided (Burnham and Anderson, 2002, section 2.5)."""

from collections.abc import Iterable

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.families.base import fractional


def pearson_dispersion(pearson: Floats, rank: float) -> float:
    return float(pearson @ pearson / (len(pearson) - rank))


def is_counted(sample: Sample) -> bool:
    """Whether a dispersion of 1 means anything. For amounts, shares or weights it depends on the units."""
    is_weighted = sample.weights is not None and bool((sample.weights != 1).any())
    return not (is_weighted or fractional(sample.y).any() or 0 < np.abs(sample.y).max() < 0.5)


def floored(dispersion: float, sample: Sample) -> float:
    return max(dispersion, 1.0) if is_counted(sample) else dispersion


def of_the_largest(fits: Iterable[tuple[float, float]]) -> float | None:
    """From each fit's size and dispersion. Among equally large ones the closest fit gives it, whatever their order."""
    return min(fits, key=lambda fit: (-fit[0], fit[1]), default=(0, None))[1]
