"""The score test of proportional odds, against slopes of their own at each threshold (Peterson and Harrell, 1990).

With f_j the logistic density at threshold j, which lies between classes j and j + 1, a row's score in that logit is
f_j (y_j / p_j - y_j+1 / p_j+1), and its expected information links only neighbouring thresholds.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from prefect_parsimony.engines.categorical.families import ClassPoint, Ordinal
from prefect_parsimony.engines.categorical.predictor import FLOOR
from prefect_parsimony.schema import limits

_LEVEL = 0.001
_LEAST_GAIN = 0.005  # in log loss; many rows would show a departure too small to matter
_ROWS_PER_COLUMN = 5  # of the rarest class; with fewer the test rejects too often


@dataclass(frozen=True)
class ScoreTest:
    statistic: float
    freedom: int
    rows: int

    @property
    def is_broken(self) -> bool:
        matters = (self.statistic - self.freedom) / (2 * self.rows) > _LEAST_GAIN
        return matters and bool(special.chdtrc(self.freedom, self.statistic) < _LEVEL)


def test(family: Ordinal, point: ClassPoint) -> ScoreTest | None:
    """None where there is nothing to test, or too few rows to test it."""
    columns, cuts, width = family.columns, family.classes - 1, len(family.columns)
    freedom = (cuts - 1) * (width - 1)
    if not freedom or cuts * width > limits.DESIGN_COLUMNS or family.totals.min() < _ROWS_PER_COLUMN * width:
        return None
    thresholds, eta = family.split(point.parameters)
    logits = thresholds[:, None] - eta
    densities = special.expit(logits) * special.expit(-logits)
    inverse = 1 / np.maximum(family.probabilities(point.parameters, columns, family.classes).T, FLOOR)
    gradient = ((densities * -np.diff(family.indicators * inverse, axis=0)) @ columns.T).ravel()
    information = np.zeros((cuts, width, cuts, width))
    for cut, density in enumerate(densities):
        information[cut, :, cut] = (columns * density**2 * (inverse[cut] + inverse[cut + 1])) @ columns.T
        if cut:
            shared = -(columns * density * densities[cut - 1] * inverse[cut]) @ columns.T
            information[cut, :, cut - 1] = information[cut - 1, :, cut] = shared
    step = np.linalg.lstsq(information.reshape(len(gradient), -1), gradient)[0]
    return ScoreTest(float(gradient @ step), freedom, len(eta))
