"""Made-up rows with the margins of a stored model's training columns, from which contributions are counted."""

import numpy as np

from prefect_parsimony.data.arrays import Floats, Labels, Values
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.production.models.document import Document, Profile
from prefect_parsimony.schema.formula.expressions import Column

_BITS = 10
_SPREAD_EVENLY = 16


def background(document: Document) -> Sample:
    """The columns are independent. Each is spread evenly over its distribution, and so are its first few values."""
    generator, rows = np.random.default_rng(0), np.arange(2**_BITS)
    columns = {}
    for column in sorted(document.columns(), key=lambda column: (column.name, column.lag)):
        first = rows[len(rows) // _SPREAD_EVENLY // 2 :: len(rows) // _SPREAD_EVENLY]
        order = np.concatenate([generator.permutation(first), generator.permutation(np.setdiff1d(rows, first))])
        columns[column] = _quantiles(document, column, (order + 0.5) / len(rows))
    return Sample(rows, np.zeros(len(rows)), columns, document.target)


def _quantiles(document: Document, column: Column, levels: Floats) -> Values:
    """The time and the groups have no profile, and a response of labels has one of numbers."""
    profile = document.profiles.get(column.name, Profile(counts=[]))
    if document.kinds[column.name] == "label" and not profile.labels:
        return Labels(np.full(len(levels), -1), ())
    counts = np.array(profile.counts if sum(profile.counts) else [1], dtype=float)
    ends = np.append(0, counts.cumsum()) / counts.sum()
    if profile.labels:
        return Labels(ends.searchsorted(levels) - 1, tuple(profile.labels))
    low, high = document.ranges[column.name]
    return np.interp(levels, ends, np.clip([low, *np.repeat(profile.edges, 2), high], low, high))
