"""Rows boiled down for the report's plots, so that a record holds none of them."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from prefect_parsimony.arrays import Floats, Ints, Labels
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.formulas.design import label_factors
from prefect_parsimony.formulas.expressions import Call
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.fitting import Fitted, fit
from prefect_parsimony.record.trust import Bin, Curve, Curves
from prefect_parsimony.sample import Sample

_FEWEST_PER_BIN = 5
_MOST_BINS = 20
_POINTS = 81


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


def curves(sample: Sample, decision: Decision, chosen: Fitted, names: Mapping[int, str]) -> Curves | None:
    """The chosen model and the other picks, when all candidates use the same single column of numbers."""
    if len(sample.columns) != 1:
        return None
    ((column, x),) = sample.columns.items()
    if isinstance(x, Labels) or not np.ptp(x):
        return None
    lineup = decision.board.lineup
    labels = label_factors(tuple(block for pool in lineup.pools for block in pool.whole.blocks), sample.columns)
    if any(isinstance(each, Call) and each.function == "factor" for each in labels):
        return None
    grid, ones = np.linspace(x.min(), x.max(), _POINTS), np.ones(_POINTS)
    along = Sample(np.arange(_POINTS), ones, {column: grid})
    along = along if sample.exposure is None else replace(along, exposure=ones)
    others = [*decision.picks.values(), decision.by_cv.leader, *np.flatnonzero(decision.board.eligible)[[0, -1]]]
    fitted = []
    for number in list(dict.fromkeys([decision.chosen, *(int(each) for each in others if each in names)]))[:4]:
        with suppress(Failure):
            means = (chosen if number == decision.chosen else fit(lineup.model(number), sample)).predict(along)
            fitted.append(Curve(name=names[number], y=[mean if np.isfinite(mean) else None for mean in means]))
    exposure = 1.0 if sample.exposure is None else sample.exposure
    return Curves(
        predictor=f"lag({column.name}, {column.lag})" if column.lag else column.name,
        x=grid.tolist(),
        observed=binned(x, sample.target / exposure, sample.mass * exposure),
        fitted=fitted,
    )
