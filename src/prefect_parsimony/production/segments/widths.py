"""The width of each series' intervals, from its own errors and from those of the other series."""

from collections.abc import Mapping

import numpy as np

from prefect_parsimony.evaluation.intervals.forecasts import Spread
from prefect_parsimony.schema.record.planning import Width

_MOST_BORROWED = 10.0  # errors' worth. Series differ in how well their models know their own spread


def pooled_widths(spreads: Mapping[str, Spread]) -> dict[str, Width]:
    """Each factor on a model's own standard deviation is drawn towards the other series' geometric mean."""
    own = {
        label: each
        for label, each in spreads.items()
        if each.is_own and each.factor > 0 and not (each.is_whole or each.most)
    }
    if len(own) < 2:
        return {}
    variances, counts = np.array([(each.factor**2, each.freedom) for each in own.values()]).T
    logs = counts * (np.log(variances) + 1 / counts)  # the log of a mean square is that much too low
    rest = counts.sum() - counts
    others, borrowed = np.exp((logs.sum() - logs) / rest), 1 / (1 / rest + 1 / _MOST_BORROWED)
    ratios = np.sqrt((counts + borrowed * others / variances) / (counts + borrowed))
    return {
        label: Width(ratio=ratio, own_freedom=count, freedom=count + more)
        for label, ratio, count, more in zip(own, ratios, counts, borrowed, strict=True)
    }
