"""scale, poly, ns, bs and s in SQL."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prefect_parsimony.data.formulas import bases
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.piecewise import Piecewise
from prefect_parsimony.data.sql.values import Operand, Sql, cases, of, weighted
from prefect_parsimony.schema.formula.expressions import Call


@dataclass(frozen=True, eq=False)
class Numbers:
    """A factor's columns, each written out."""

    columns: list[Sql]

    @property
    def width(self) -> int:
        return len(self.columns)

    def combined(self, weights: Sequence[Operand]) -> Sql:
        return weighted(weights, self.columns)

    def usable(self, means: Sequence[float] | None) -> "Numbers":
        """With these means, or else NULL, where a column is not finite."""
        finite = map(fn.finite, self.columns)
        return Numbers(list(finite if means is None else map(Sql.otherwise, finite, means)))


@dataclass(frozen=True, eq=False)
class Spline:
    """However many its columns, their weighted sum is one piecewise polynomial."""

    unit: Sql
    pieces: Piecewise
    means: Sequence[float] | None = None

    @property
    def width(self) -> int:
        return int(self.pieces.coefficients[0].shape[1])

    def combined(self, weights: Sequence[Operand]) -> Sql:
        curve = self.pieces.at(self.unit, weights)
        return curve if self.means is None else cases([(self.unit.is_null(), weighted(weights, self.means))], curve)

    def usable(self, means: Sequence[float] | None) -> "Spline":
        return replace(self, means=means)


def spline(call: Call, x: Sql, learned: dict[str, Any]) -> Spline:
    """The pieces come from the basis itself, on its unit scale. Beyond the ends only that of bs() is not straight."""
    x = fn.finite(x)
    for tail in learned.get("tails", []):
        beyond = (x - tail["fence"]) / tail["scale"]
        x = cases([(beyond > 0, tail["fence"] + tail["scale"] * fn.finite(fn.log1p(beyond)))], x)
    breaks, on_unit = sorted({0.0, *learned["knots"], 1.0}), learned | {"centre": 0.0, "spread": 1.0, "tails": []}
    degrees = [int(call.option("degree", 3))] * (len(breaks) - 1)
    if call.function != "bs":
        breaks, degrees = [-1.0, *breaks, 2.0], [1, *degrees, 1]
    pieces = Piecewise.through(lambda unit: bases.apply(call, unit, on_unit), breaks, degrees)
    return Spline(scaled(x, learned), pieces)


def scaled(x: Sql, learned: dict[str, Any]) -> Sql:
    return (x - learned["centre"]) / learned["spread"]


def polynomials(call: Call, x: Sql, learned: dict[str, Any]) -> list[Sql]:
    """Of each degree from 1."""
    if call.option("raw"):
        return [fn.power(x, degree + 1) for degree in range(bases.width(call))]
    unit, norms = scaled(fn.finite(x), learned), learned["norms"]
    columns = [of(0.0), of(1 / norms[0])]
    for degree, shift in enumerate(learned["shifts"]):
        columns.append(
            ((unit - shift) * columns[-1] - norms[degree] * columns[-2]) * (1 / (norms[degree + 1] or np.inf))
        )
    return columns[2:]
