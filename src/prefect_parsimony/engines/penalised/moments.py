"""All that penalised least squares needs from the rows: means, spreads and correlations."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.engines.penalised.curvature import Curvature, Tall
from prefect_parsimony.engines.penalised.stack import FoldStack
from prefect_parsimony.engines.penalised.unpenalised import Unpenalised
from prefect_parsimony.schema.failure import Failure

_LEAST_LEFT = 0.01  # of a column's sum of squares; a subtraction that leaves less has lost too many digits


@dataclass(frozen=True, eq=False)
class Moments:
    """Per fit."""

    centre: Floats
    spread: Floats
    curvature: Curvature
    linear: Floats
    """X'Wy, of the standardised columns."""
    mean: Floats
    """Of the response."""
    scale: Floats
    """Its spread, or one if it has none."""
    unpenalised: Unpenalised

    @classmethod
    def of(cls, stack: FoldStack) -> "Moments":
        y, mean, scale = _centred_response(stack)
        curvature, unpenalised = Curvature.empty(*stack.columns.shape), Unpenalised(stack.unpenalised)
        for fit, (columns, weights) in enumerate(zip(stack.columns, stack.weights, strict=True)):
            curvature.renew(fit, unpenalised.residuals(fit, columns * np.sqrt(weights)))
        return cls(stack.centre, stack.spread, curvature, stack.products(stack.weights * y), mean, scale, unpenalised)


class Totals:
    """The cross-products of all rows. A fold's follow by taking off those of the few rows that it does not train on."""

    def __init__(self, whole: FoldStack) -> None:
        y, mean, scale = _centred_response(whole)
        self._centre, self._spread = np.append(whole.centre, mean), np.append(whole.spread, scale)
        self._roots = np.vstack([whole.columns[0], y / scale, np.ones_like(y)])
        self._roots *= np.sqrt(whole.weights)
        self._products = self._roots @ self._roots.T

    def within(self, trainings: Sequence[Flags]) -> Moments | None:
        """None if some column or the response hardly varies in some fold's training rows."""
        count, width = len(trainings), len(self._centre) - 1
        curvature, linear = Tall(count, width), np.empty((count, width))
        centre, spread = np.empty((2, count, width + 1))
        varies = self._products.diagonal()[:-1] > 0
        for fit, training in enumerate(trainings):
            others = self._roots.compress(~training, axis=1)
            products = self._products - others @ others.T
            weight, sums = products[-1, -1], products[-1, :-1]
            squares = np.where(varies, products.diagonal()[:-1] - sums**2 / weight, weight)
            if not (squares > _LEAST_LEFT).all():
                return None
            roots = np.sqrt(squares)
            correlations = (products[:-1, :-1] - np.outer(sums, sums / weight)) / roots / roots[:, None]
            centre[fit] = self._centre + self._spread * sums / weight
            spread[fit] = self._spread * roots / np.sqrt(weight)
            curvature.hessians[fit], linear[fit] = correlations[:-1, :-1], correlations[-1, :-1] * spread[fit, -1]
        none = Unpenalised(np.zeros(linear.shape, dtype=bool))
        return Moments(centre[:, :-1], spread[:, :-1], curvature, linear, centre[:, -1], spread[:, -1], none)


def _centred_response(stack: FoldStack) -> tuple[Floats, Floats, Floats]:
    """With its mean and its scale."""
    y = stack.y - stack.offset
    first = y[:, 0].copy()
    y -= first[:, None]  # makes a constant response exactly zero
    shift = np.vecdot(stack.weights, y)
    y -= shift[:, None]
    with np.errstate(over="ignore"):
        spread = np.sqrt(np.vecdot(stack.weights, y**2))
    if not np.isfinite(spread).all():
        raise Failure("not-converged.overflow")
    return y, first + shift, np.where(spread > 0, spread, 1.0)
