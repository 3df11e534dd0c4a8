"""Parts of the rows that keep groups, copies and stretches of time whole: the holdout, and half-samples."""

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.splitting import quantile_bins

_ENOUGH_OUTCOMES, _ENOUGH_GROUPS = 2_000, 1_000


def rarest_outcome(sample: Sample) -> int:
    """The rows of the smallest class or, as amounts may be nearly all zero, those without the commonest value."""
    if (sizes := sample.target.stratum_sizes(sample)) is None:
        sizes = len(sample) - np.unique(sample.observed, return_counts=True)[1]
    return int(sizes.min())


def at_most(sample: Sample, rows: int, generator: np.random.Generator) -> Sample:
    """About so many random rows, or more if an outcome would be too rare. Many groups are drawn whole."""
    if len(sample) <= rows or (share := max(rows / len(sample), _ENOUGH_OUTCOMES / (rarest_outcome(sample) or 1))) >= 1:
        return sample
    has_many_groups = sample.group is not None and share * len(pd.unique(sample.group)) >= _ENOUGH_GROUPS
    return sample.take(draw(sample, "groups" if has_many_groups else "rows", share, generator))


def draw(sample: Sample, unit: str, share: float, generator: np.random.Generator, *, binned: bool = False) -> Flags:
    """About `share` of the groups, or of the rows within each class, without replacement."""
    if sample.original is not None and (unit != "groups" or sample.groups_are_copies):
        originals, places = sample.without_copies()
        return draw(originals, "rows", share, generator, binned=binned)[places]
    if unit == "groups":
        assert sample.group is not None
        groups = pd.factorize(sample.group)[0]
        count = int(groups.max()) + 1
        return np.asarray(generator.permutation(count)[groups] < max(round(share * count), 1))
    rows, has_strata = len(sample), sample.target.stratum_sizes(sample) is not None
    classes = sample.target.strata(sample) if has_strata else quantile_bins(sample, 10) if binned else np.zeros(rows)
    order = np.argsort(classes + generator.random(rows))
    count = max(round(share * rows), 1)
    drawn = np.zeros(rows, dtype=bool)
    drawn[order[((np.arange(count) + 0.5) * rows / count).astype(int)]] = True
    return drawn


def stretch(sample: Sample, share: float, place: float, gap: int = 0) -> Flags:
    """`share` of the distinct times in one piece, and `gap` more before it. `place` runs from 0, earliest, to 1."""
    assert sample.time is not None
    position = np.unique(sample.time, return_inverse=True)[1]
    times = int(position[-1]) + 1
    length = max(round(share * times), 1)
    start = round(place * (times - length))
    return (position >= start - gap) & (position < start + length)
