"""The range that predictions are kept in, so that one unusual row cannot get an absurd one."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.schema.formats import before_format

if TYPE_CHECKING:
    from prefect_parsimony.data.sample import Sample

_MARGIN = 0.25


class Cap(NamedTuple):
    """With an exposure it bounds the rate."""

    low: float
    high: float

    @classmethod
    def of(cls, training: "Sample") -> "Cap":
        """The responses' range, and a quarter of it on each side, short of a sign that no response has, or of 1."""
        rates = training.observed / _exposure(training)
        low, high, margin = float(rates.min()), float(rates.max()), _MARGIN * float(np.ptp(rates))
        # Half the least response, and not zero, since a deviance is infinite there.
        least = max(low - margin, low / 2) if low >= 0 else low - margin
        return cls(least, min(high + margin, 1.0) if training.exposure is None and are_shares(rates) else high + margin)

    def applied(self, means: Floats, rows: "Sample") -> Floats:
        return np.asarray(np.clip(means, self.low * _exposure(rows), self.high * _exposure(rows)))


def are_shares(responses: Floats) -> bool:
    """Whether they all lie from 0 to 1, and not only at those ends."""
    return bool(0 <= responses.min() <= responses.max() <= 1 and (responses % 1).any() and not before_format(3))


def _exposure(rows: "Sample") -> Floats | float:
    return 1.0 if rows.exposure is None else rows.exposure
