"""The latest rows of a table, whose outcomes have not come yet."""

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Flags, Ints

_LEVEL = 1e-4


def awaited_rows(y_is_missing: Flags, order: Ints, most_lost: float) -> Flags:
    """The rows without a response from the point in `order` at which they become common.

    Before that point no more than the share `most_lost` may lack one, or the gaps are no matter of waiting.
    """
    places = np.unique(order, return_inverse=True)[1]
    rows, gaps = np.bincount(places).cumsum(), np.bincount(places, y_is_missing).cumsum().astype(int)
    none = np.zeros(len(order), dtype=bool)
    if len(rows) < 2 or not gaps[-1]:
        return none
    last = int((rows * gaps[-1] / rows[-1] - gaps)[:-1].argmax())  # the change point of the cumulative sum
    by_chance = scipy.stats.hypergeom.cdf(gaps[last], rows[-1], gaps[-1], rows[last])
    return y_is_missing & (places > last) if by_chance < _LEVEL and gaps[last] <= most_lost * rows[last] else none
