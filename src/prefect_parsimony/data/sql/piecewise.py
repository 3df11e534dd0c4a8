"""Curves as one polynomial for each stretch, found from the curves' own values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sql.values import Operand, Sql, cases, of, weighted


@dataclass(frozen=True, eq=False)
class Piecewise:
    breaks: Sequence[float]
    """The first stretch and the last go on beyond their outer breaks."""
    coefficients: list[Floats]
    """Per stretch, shaped (power, curve), for a variable that runs from -1 to 1 over it."""

    @classmethod
    def through(
        cls, curves: Callable[[Floats], Floats], breaks: Sequence[float], degrees: Sequence[int]
    ) -> "Piecewise":
        """By interpolation at Chebyshev's points, which is exact where the curves are such polynomials."""
        coefficients = []
        for (start, stop), degree in zip(pairwise(breaks), degrees, strict=True):
            points = np.polynomial.chebyshev.chebpts1(degree + 1)
            values = curves((start + stop) / 2 + points * (stop - start) / 2)
            coefficients.append(np.linalg.solve(np.vander(points), values))
        return cls(breaks, coefficients)

    def at(self, x: Sql, weights: Sequence[Operand] | Floats) -> Sql:
        """The weighted sum of the curves."""
        if not all(of(weight).is_literal for weight in weights):
            return weighted(weights, (self.at(x, alone) for alone in np.eye(len(weights))))
        numbers = np.array([of(weight).value for weight in weights], dtype=float)
        local = self._by_stretch(x, [(x - (a + b) / 2) / ((b - a) / 2) for a, b in pairwise(self.breaks)])
        return self._by_stretch(x, [_horner(own @ numbers, local) for own in self.coefficients])

    def _by_stretch(self, x: Sql, values: list[Sql]) -> Sql:
        return cases(zip((x < stop for stop in self.breaks[1:-1]), values, strict=False), values[-1])


def _horner(coefficients: Floats, x: Sql) -> Sql:
    value = of(coefficients[0])
    for coefficient in coefficients[1:]:
        value = weighted([value], [x]) + coefficient
    return value
