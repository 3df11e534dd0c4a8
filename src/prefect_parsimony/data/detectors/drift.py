"""Dates along which the response drifts, so that shuffled folds would test a model on a past that it has seen."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.detectors.evidence import Evidence, Variable

_FEWEST_TIMES = 6
_STRETCHES = (12, 48, 192, 768)
_LEVEL = 1e-4
_LEAST_SHARE = 0.02


@dataclass(frozen=True)
class DriftingDate:
    column: str
    is_date: bool
    """Otherwise it holds whole numbers that could be years."""
    share: float
    """Of the variance that the other columns leave."""


def find_drifts(evidence: Evidence) -> tuple[DriftingDate, ...]:
    times = [each for each in evidence.variables if each.is_time and len(each.distinct) >= _FEWEST_TIMES]
    # Rows without a date cannot be placed in time, so a column with many gaps is not the table's clock.
    times = [each for each in times if each.known.mean() >= 0.9]
    found = [DriftingDate(each.name, each.kind == "date", _share(each, evidence.residuals)) for each in times]
    return tuple(sorted((each for each in found if each.share >= _LEAST_SHARE), key=lambda each: -each.share))


def _share(time: Variable, residuals: Floats) -> float:
    """What the means of stretches of time owe to a trend, or share with the next stretch, at the scale that shows most.

    A time is never split, so what only its own rows share, as those of one customer do, does not count.
    """
    codes, residuals, shares = time.codes[time.known], residuals[time.known], [0.0]
    if not (variance := residuals.var(axis=0).sum()):
        return 0.0
    before = (np.cumsum(time.sizes) - time.sizes)[: len(time.distinct)]
    for wanted in _STRETCHES:
        stretch = np.unique(before * wanted // len(codes), return_inverse=True)[1][codes]
        if len(sizes := np.bincount(stretch)) < _FEWEST_TIMES:
            continue
        means = np.array([np.bincount(stretch, each) / sizes for each in residuals.T])
        trend = sum(each.var() * _correlation(np.arange(len(each), dtype=float), each) ** 2 for each in means)
        memory = sum(each.var() * max(_correlation(each[1:], each[:-1]), 0) for each in means)
        shares += [trend / variance, memory / variance]
    return float(max(shares))


def _correlation(x: Floats, y: Floats) -> float:
    """Zero unless it is significant."""
    if not (x.std() and y.std()):
        return 0.0
    r = float(np.corrcoef(x, y)[0, 1])
    return r if special.betainc(len(x) / 2 - 1, 0.5, max(1 - r**2, 0)) < _LEVEL else 0.0
