"""How far each row moves the estimates of a maximum."""

from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.zero_mass.fitting import Maximum

_NO_INFORMATION = 1e-4


class RowInfluence(NamedTuple):
    scores: Floats
    """Per row and coefficient of the bases."""
    moves: Floats
    """The scores over the information."""
    leverage: Floats
    """The trace of the row's information over that of all rows."""
    free: Floats
    """As columns, the directions in which the likelihood is flat. They count in none of the others."""


def influence_on(maximum: Maximum) -> RowInfluence:
    problem, rows, counts = maximum.problem, maximum.rows, maximum.likelihood.counts
    values, axes = np.linalg.eigh(maximum.information)
    is_known = values > _NO_INFORMATION
    covariance = (axes[:, is_known] / values[is_known]) @ axes[:, is_known].T
    columns = [*problem.columns, *[np.ones((len(counts), 1))] * maximum.likelihood.scalars]
    scores = np.hstack([own * (counts * each[0])[:, None] for own, each in zip(columns, rows.scores, strict=True)])
    leverage = np.zeros(len(counts))
    for (first, second), curvatures in rows.hessian.items():
        spread = ((columns[first] @ covariance[problem.spans[first], problem.spans[second]]) * columns[second]).sum(1)
        leverage -= (1 if first == second else 2) * counts * curvatures[0] * spread
    # A row informs two parts, so its trace can pass one without its deciding either alone.
    return RowInfluence(scores, scores @ covariance, np.clip(leverage, 0, 0.75), axes[:, ~is_known])
