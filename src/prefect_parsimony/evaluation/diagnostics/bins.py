"""Rows boiled down for the report's plots, so that a record holds none of them."""

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.schema.record.trust import Bin

_FEWEST_PER_BIN = 5
_MOST_BINS = 20


def bins_of(x: Floats, most: int = _MOST_BINS) -> Ints:
    """Each row's bin by quantile of x. Equal values share a bin, and no bin has fewer than five rows unless all do."""
    ordered = np.sort(x)
    size = max(len(x) // most, _FEWEST_PER_BIN)
    edges, start = [], 0
    while start + size <= len(x):
        start = int(np.searchsorted(ordered, ordered[start + size - 1], side="right"))
        if len(x) - start >= max(size // 2, _FEWEST_PER_BIN):
            edges.append(ordered[start])
    return np.searchsorted(edges, x, side="right")


def binned(x: Floats, y: Floats, weights: Floats | None = None, most: int = _MOST_BINS) -> list[Bin]:
    bins, weights = bins_of(x, most), np.ones(len(x)) if weights is None else weights

    def mean(values: Floats) -> Floats:
        return np.asarray(np.bincount(bins, weights * values) / np.bincount(bins, weights))

    centres = mean(y)
    summaries = zip(np.bincount(bins), mean(x), centres, np.sqrt(mean((y - centres[bins]) ** 2)), strict=True)
    return [Bin(rows=rows, x=x, y=y, sd=sd) for rows, x, y, sd in summaries]
