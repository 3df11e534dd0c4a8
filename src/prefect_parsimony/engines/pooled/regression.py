"""The regression that all series share, fitted once for each origin to what was known then.

It forecasts each step ahead directly, with coefficients that change smoothly over the steps.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.panel import SeriesPanel
from prefect_parsimony.engines.pooled.features import NAMES, Cycles, features

_MOST_ROWS = 20_000
_FEWEST_ROWS = 20
_EVERY_ORIGIN = 10  # horizons back. Before that, one fit serves several origins
_RIDGE = 10.0
_HUBER = 1.5  # mean absolute residuals
_REWEIGHTINGS = 3
_PRIOR = {"last 3 seasons": 0.3, "mean season": 0.5, "last values": 0.5}
"""What the ridge shrinks towards: a seasonal forecast from a level that follows the last values."""
_POWERS = 3


class Coefficients(NamedTuple):
    mean: list[float]
    """For each feature, those of the powers of the step ahead."""
    spread: list[float]
    """Likewise of the errors' standard deviation, in a series' own scale."""

    @classmethod
    def prior(cls) -> "Coefficients":
        return cls([each for name in NAMES for each in (_PRIOR.get(name, 0.0), 0.0, 0.0)], [1.25, 0.5, 0.0])


@dataclass(frozen=True)
class PooledFits:
    is_dated: bool
    horizon: int
    origins: list[float]
    """On the clock, from the earliest."""
    fits: list[Coefficients]

    def known_at(self, clock: float) -> Coefficients:
        """The latest fit that used nothing after this time."""
        return self.fits[count - 1] if (count := bisect_right(self.origins, clock)) else Coefficients.prior()


def powers_of(ahead: Ints, horizon: int) -> Floats:
    """Of the step's place between the first and the horizon, on a log scale and roughly centred."""
    place = np.log(np.minimum(ahead, horizon)) / np.log(max(horizon, 2)) - 0.6 * (horizon > 1)
    return np.column_stack([np.ones(len(place)), place, 2 * place**2])


def design(matrix: Floats, powers: Floats) -> Floats:
    return (matrix[:, :, None] * powers[:, None, :]).reshape(len(matrix), len(NAMES) * _POWERS)


def fit_at_origins(panel: SeriesPanel) -> PooledFits:
    values, horizon = panel.frame.to_numpy(), panel.horizon
    days_per_step = (panel.clock[-1] - panel.clock[0]) / max(len(values) - 1, 1) if panel.is_dated else None
    cycles = Cycles.of(panel.season, days_per_step)
    series, origin, target = _examples(values, cycles.season, horizon)
    found = features(values, panel.clock, cycles, series, origin, target)
    usable = np.isfinite(found.level) & (found.scale > 1e-9 * np.abs(found.level))
    powers, scale = powers_of((target - origin)[usable], horizon), found.scale[usable]
    matrix = design(found.matrix[usable] / scale[:, None], powers)
    y, target, activity = (values[target, series] - found.level)[usable] / scale, target[usable], found.activity[usable]
    origins, fits = [], []
    for last in sorted(_origins(len(values) - 1, horizon)):
        if (rows := int(np.searchsorted(target, last, side="right"))) >= _FEWEST_ROWS:
            recency = 0.5 ** ((last - target[:rows]) / last)
            # A response is the target of several rows, which do not tell more for being many.
            copies = max(rows / np.isfinite(values[: last + 1]).sum(), 1.0)
            origins.append(float(np.nanmax(panel.clock[: last + 1])))
            fits.append(_fit(matrix[:rows], y[:rows], recency / copies, activity[:rows], powers[:rows]))
    return PooledFits(panel.is_dated, horizon, origins, fits)


def _origins(last: int, horizon: int) -> Iterator[int]:
    back = 0
    while back * horizon < last:
        yield last - back * horizon
        back += 1 if back < _EVERY_ORIGIN else back // 2


def _examples(values: Floats, season: int, horizon: int) -> tuple[Ints, Ints, Ints]:
    """The series, origin and target of each row, in order of target. Of very many, a random part."""
    known = np.isfinite(values)
    target, series = np.nonzero(known)
    count = len(target) * horizon
    drawn = np.sort(np.random.default_rng(0).choice(count, min(count, _MOST_ROWS), replace=False))
    target, series = target[drawn // horizon], series[drawn // horizon]
    origin = target - 1 - drawn % horizon
    start = min(season + min(season, 12), max(len(values) // 3, season + 1))
    keep = origin >= known.argmax(axis=0)[series] + start
    return series[keep], origin[keep], target[keep]


def _fit(matrix: Floats, y: Floats, weights: Floats, activity: Floats, powers: Floats) -> Coefficients:
    """Huber's regression with a ridge, in which no row has great leverage.

    The sales of an item that seldom sells are no outliers, so the threshold grows as a series' activity falls.
    """
    prior, ridge = Coefficients.prior(), _RIDGE * np.eye(matrix.shape[1])
    sizes = np.maximum(np.einsum("ij,ij->i", matrix, matrix), 1e-12)
    weights = weights * np.minimum(np.quantile(sizes, 0.99) / sizes, 1)
    coefficients, leniency = np.array(prior.mean), _HUBER / np.maximum(activity, 0.01) ** 2
    for _ in range(_REWEIGHTINGS):
        misses = np.maximum(np.abs(y - matrix @ coefficients), 1e-9)
        roots = np.sqrt(weights * np.minimum(leniency * _tamed(misses).mean() / misses, 1))
        weighted = matrix * roots[:, None]
        coefficients = np.linalg.solve(weighted.T @ weighted + ridge, weighted.T @ (roots * y) + ridge @ prior.mean)
    deviations = np.sqrt(np.pi / 2) * _tamed(np.abs(y - matrix @ coefficients))
    weighted = powers * weights[:, None]
    spread = np.linalg.solve(weighted.T @ powers + np.eye(_POWERS), weighted.T @ deviations + prior.spread)
    return Coefficients(coefficients.tolist(), spread.tolist())


def _tamed(misses: Floats) -> Floats:
    return np.minimum(misses, np.quantile(misses, 0.99))
