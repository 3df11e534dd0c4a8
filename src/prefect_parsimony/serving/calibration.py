"""Prediction intervals from out-of-fold residuals, so that they hold whatever the model and its family.

Each residual is divided by the typical size of residuals at its prediction, and the interval takes its ends from the
order statistics of those ratios: the locally weighted conformal method of Lei, G'Sell, Rinaldo, Tibshirani and
Wasserman (2018), on cross-validation's residuals.
"""

import numpy as np
from scipy import stats

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.diagnostics.bins import bins_of
from prefect_parsimony.serving.document import Calibration

_ROWS_PER_BIN = 40
_MOST_BINS = 12
_MOST_QUANTILES = 201
_FEWEST_ROWS = 5


def calibrate(predicted: Floats, rows: Sample) -> Calibration | None:
    finite = np.isfinite(predicted)
    y, predicted = rows.y[finite], predicted[finite]
    if len(y) < _FEWEST_ROWS:
        return None
    bins = bins_of(predicted, int(np.clip(len(y) // _ROWS_PER_BIN, 1, _MOST_BINS)))
    sizes, misses = np.bincount(bins), np.abs(y - predicted)
    means, scales = np.bincount(bins, predicted) / sizes, np.bincount(bins, misses) / sizes
    scales = np.maximum(scales, 1e-3 * misses.mean() or 1.0)
    least = 0.0 if y.min() >= 0 else None
    ratios = (y - predicted) / _scale(predicted, means, scales, least)
    # The i-th of n residuals lies above a new one with probability i / (n + 1). More of them are kept in the tails.
    first, last = stats.norm.ppf([1 / (len(y) + 1), len(y) / (len(y) + 1)])
    probabilities = stats.norm.cdf(np.linspace(first, last, min(len(y), _MOST_QUANTILES)))
    return Calibration(
        rows=len(y),
        means=means.tolist(),
        scales=scales.tolist(),
        probabilities=probabilities.tolist(),
        quantiles=np.quantile(ratios, probabilities, method="weibull").tolist(),
        least=least,
        whole=least is not None and bool((y % 1 == 0).all()),
    )


def interval(calibration: Calibration, predicted: Floats, level: float) -> tuple[Floats, Floats]:
    scale = _scale(predicted, np.array(calibration.means), np.array(calibration.scales), calibration.least)
    low, high = (predicted + scale * _quantile(calibration, (1 + side * level) / 2) for side in (-1, 1))
    if calibration.least is not None:
        low, high = np.maximum(low, calibration.least), np.maximum(high, calibration.least)
    if calibration.whole:  # only whole numbers can fall inside, so the ends move in to them
        return np.minimum(np.ceil(low), np.floor(high)), np.maximum(np.ceil(low), np.floor(high))
    return low, high


def _scale(predicted: Floats, means: Floats, scales: Floats, least: float | None) -> Floats:
    """Between the bins it is interpolated. Above them, a positive response's goes on as a power of the mean."""
    scale = np.interp(predicted, means, scales)
    if least is None or len(means) < 2 or means[0] <= 0:
        return np.asarray(scale)
    power = np.clip(np.polyfit(np.log(means), np.log(scales), 1)[0], 0, 1)
    return np.asarray(scale * np.maximum(predicted / means[-1], 1) ** power)


def _quantile(calibration: Calibration, probability: float) -> float:
    """Beyond the most extreme residual, the distance from the median grows as Student's t on 4 degrees does."""
    probabilities, quantiles = calibration.probabilities, calibration.quantiles
    inside = float(np.clip(probability, probabilities[0], probabilities[-1]))
    median, found = np.interp([0.5, inside], probabilities, quantiles)
    return float(
        found
        if inside == probability
        else median + (found - median) * stats.t.ppf(probability, 4) / stats.t.ppf(inside, 4)
    )
