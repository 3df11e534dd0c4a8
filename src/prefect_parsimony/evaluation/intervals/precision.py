"""How a row's weight narrows its errors.

The variance of a mean of w observations falls as 1 / w, but what the model itself misses does not, and weights that
only say how much a row matters change nothing. So it is taken as 1 / w + floor, and the residuals give the floor.
"""

from collections.abc import Iterable

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.record.basics import Part
from prefect_parsimony.schema.record.data import ColumnReading

_FLOORS_TRIED = 40
_LEAST_GAIN = 1.0  # in log-likelihood, as AIC asks of a parameter


class WeightColumn(Part):
    name: str
    how: dict[str, str] = {}
    """What the reader settled for it."""

    @classmethod
    def among(cls, columns: Iterable[ColumnReading], name: str | None) -> "WeightColumn":
        return next(cls(name=each.name, how=each.how) for each in columns if each.name == name)


class Precision(Part):
    unit: float
    """The weight whose factor is 1."""
    floor: float

    def factors(self, weights: Floats) -> Floats:
        """On the size of each row's error."""
        return np.sqrt((self.unit / weights + self.floor) / (1 + self.floor))

    @classmethod
    def learn(cls, misses: Floats, weights: Floats, cells: Ints) -> "Precision | None":
        """The likeliest for Laplace errors of these sizes, where each cell has a scale of its own.

        None if the weights tell nothing of them.
        """
        unit, sizes = float(np.median(weights)), np.bincount(cells)

        def misfit(factors: Floats) -> float:
            return float(sizes @ np.log(np.bincount(cells, misses / factors) + 1e-300) + np.log(factors).sum())

        floors = np.geomspace(unit / weights.max() / 100, 10 * unit / weights.min(), _FLOORS_TRIED).tolist()
        best = min((cls(unit=unit, floor=floor) for floor in floors), key=lambda each: misfit(each.factors(weights)))
        return best if misfit(best.factors(weights)) < misfit(np.ones(len(weights))) - _LEAST_GAIN else None


def can_follow(weights: Floats | None) -> bool:
    """Before format 3, intervals took no notice of weights."""
    return weights is not None and bool(np.ptp(weights)) and not before_format(3)


def are_known(weights: Floats) -> Flags:
    return np.isfinite(weights) & (weights > 0)
