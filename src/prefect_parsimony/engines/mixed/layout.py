"""The random effects' design Z, and their covariance Lambda Lambda' as a function of theta.

The notation is that of Bates, Maechler, Bolker and Walker (2015). Each term's part of Lambda is here a full matrix and
not a triangle, so that the search has no bounds and a singular covariance is a point like any other.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from prefect_parsimony.data.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Grouping:
    """One grouping factor on some rows, with the columns of all its terms."""

    codes: Ints
    levels: int
    columns: Floats
    widths: tuple[int, ...]

    @property
    def width(self) -> int:
        return int(self.columns.shape[1])

    @cached_property
    def free(self) -> Flags:
        """Coefficients of different terms are uncorrelated."""
        term = np.repeat(np.arange(len(self.widths)), self.widths)
        return np.asarray(term[:, None] == term)

    @cached_property
    def entries(self) -> tuple[Ints, ...]:
        return np.nonzero(self.free)

    @property
    def spans(self) -> list[slice]:
        return _spans(self.widths)


class Layout:
    """The first grouping factor is the largest. The effects of the others, the border, are solved for densely."""

    def __init__(self, groupings: Sequence[Grouping]) -> None:
        self.groupings, self.first = groupings, groupings[0]
        self.spans = _spans([each.levels * each.width for each in groupings])
        self.size, self.lead = self.spans[-1].stop, self.spans[0].stop
        self.border = self.size - self.lead
        self.parameters = _spans([len(each.entries[0]) for each in groupings])
        self.values = np.hstack([each.columns for each in groupings])
        self.places = np.hstack(
            [
                span.start + each.codes[:, None] * each.width + np.arange(each.width)
                for each, span in zip(groupings, self.spans, strict=True)
            ]
        )

    @cached_property
    def matrix(self) -> sparse.csr_array:
        starts = np.arange(0, self.values.size + 1, self.values.shape[1])
        return sparse.csr_array((self.values.ravel(), self.places.ravel(), starts), (len(self.values), self.size))

    @cached_property
    def transposed(self) -> sparse.csc_array:
        return self.matrix.T

    @cached_property
    def sides(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The first factor's columns transposed, and the border's."""
        return self.matrix[:, : self.lead].T.tocsr(), self.matrix[:, self.lead :]

    @property
    def covariance_parameters(self) -> int:
        return sum(width * (width + 1) // 2 for each in self.groupings for width in each.widths)

    def by_level(self, effects: Floats) -> list[Floats]:
        """Per grouping factor, a row for each level."""
        return [effects[span].reshape(each.levels, -1) for each, span in zip(self.groupings, self.spans, strict=True)]

    def times(self, blocks: Sequence[Floats], effects: Floats) -> Floats:
        """The product with a matrix that has each grouping factor's block once for each of its levels."""
        parts = [
            (block @ effects[span].reshape(each.levels, each.width, -1)).reshape(effects[span].shape)
            for block, each, span in zip(blocks, self.groupings, self.spans, strict=True)
        ]
        return np.concatenate(parts)

    def factors(self, theta: Floats) -> list[Floats]:
        """Per grouping factor, one level's block of Lambda."""
        factors: list[Floats] = [np.zeros((each.width, each.width)) for each in self.groupings]
        for factor, each, span in zip(factors, self.groupings, self.parameters, strict=True):
            factor[each.entries] = theta[span]
        return factors

    def theta(self, factors: Sequence[Floats]) -> Floats:
        return np.concatenate([factor[each.entries] for factor, each in zip(factors, self.groupings, strict=True)])

    def spherical(self, sd: float) -> Floats:
        return self.theta([sd * np.eye(each.width) for each in self.groupings])

    def widened(self, theta: Floats, additions: Sequence[Floats]) -> Floats:
        """Theta for the covariances with these added."""
        factors = self.factors(theta)
        for factor, addition, each in zip(factors, additions, self.groupings, strict=True):
            covariance = factor @ factor.T + addition
            for span in each.spans:
                variances, axes = np.linalg.eigh(covariance[span, span])
                factor[span, span] = axes * np.sqrt(np.maximum(variances, 0))
        return self.theta(factors)

    def directions(self, factors: Sequence[Floats], scores: Floats) -> Floats:
        """For each element of theta a column: the derivative of Lambda Lambda', times the scores."""
        directions = np.zeros((self.size, self.parameters[-1].stop))
        for at, (each, factor, own) in enumerate(zip(self.groupings, factors, self.by_level(scores), strict=True)):
            rows, columns = each.entries
            moved = np.eye(each.width)[:, rows] * (own @ factor)[:, None, columns]
            moved += factor[:, columns] * own[:, None, rows]
            directions[self.spans[at], self.parameters[at]] = moved.reshape(-1, len(rows))
        return directions

    def chain(self, factors: Sequence[Floats], slopes: Sequence[Floats]) -> tuple[Floats, Floats]:
        """From the gradient in each covariance, theta's, and the convex part of what theta adds to the Hessian."""
        curvature = np.zeros((self.parameters[-1].stop,) * 2)
        for each, slope, span in zip(self.groupings, slopes, self.parameters, strict=True):
            rows, columns = each.entries
            curvature[span, span] = (
                2 * positive_part(slope * each.free)[rows[:, None], rows] * (columns[:, None] == columns)
            )
        return self.theta([2 * slope @ factor for slope, factor in zip(slopes, factors, strict=True)]), curvature


def positive_part(symmetric: Floats) -> Floats:
    if len(symmetric) == 1:
        return np.maximum(symmetric, 0)
    values, axes = np.linalg.eigh(symmetric)
    return np.asarray((axes * np.maximum(values, 0)) @ axes.T)


def _spans(sizes: Sequence[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(accumulate(sizes, initial=0))]
