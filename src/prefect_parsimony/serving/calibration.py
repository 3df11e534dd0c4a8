"""Prediction intervals from out-of-fold residuals, so that they hold whatever the model and its family.

Each residual is divided by the typical size of residuals for such a row, and the interval takes its ends from the
order statistics of those ratios: the locally weighted conformal method of Lei, G'Sell, Rinaldo, Tibshirani and
Wasserman (2018), on cross-validation's residuals. Where many responses are zero, that is done for the others, and the
chance of a zero is learned beside it.
"""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.core.arrays import Flags, Floats, Ints
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.diagnostics.bins import bins_of
from prefect_parsimony.errors import SpecError
from prefect_parsimony.explanation.predictors import predictor_columns
from prefect_parsimony.explanation.spread import Widening, left_out, widenings
from prefect_parsimony.record.basics import Part

if TYPE_CHECKING:
    from prefect_parsimony.pipeline.study import Study

_ROWS_PER_ZERO_SHARE = 20
_MOST_BINS = 12
_MOST_QUANTILES = 201
_FEWEST_ROWS = 5
_MANY_ZEROS = 0.03


class Zeros(Part):
    means: list[float]
    shares: list[float]
    """Of the responses that are zero, at each of `means`."""
    shifts: list[float]
    """How far the other responses lie above the prediction, at each of the calibration's means."""


class Calibration(Part):
    """How far new observations fall from the predictions, learned from out-of-fold residuals."""

    rows: int
    means: list[float]
    scales: list[float]
    """The typical size of a residual at each of `means`."""
    probabilities: list[float]
    quantiles: list[float]
    """Of the residuals over their scale."""
    least: float | None = None
    """Zero, if no response was below it."""
    whole: bool = False
    """The response is a count."""
    zeros: Zeros | None = None
    """If it is set, all the rest describes the responses above zero."""
    widenings: list[Widening] = []
    new_groups: "Calibration | None" = None
    """If it is set, all the rest describes the rows of a mixed model's known groups."""


def calibration_of(study: "Study", model: Model, flattery: float = 1.0) -> Calibration | None:
    """A mixed model misses a new group by far more than a known one, so each kind has its own folds."""
    # These come with the whole procedure, which a prediction skips.
    from prefect_parsimony.explanation.tested import own_means
    from prefect_parsimony.resampling.groups import folds_for, whose_error

    def calibrated(on: "Study") -> Calibration | None:
        with suppress(Failure):
            return calibrate(own_means(on, model), study.sample.only(predictor_columns(model)), flattery)
        return None

    own = calibrated(study) if study.response.kind == "number" else None
    if own is None or (whose := whose_error(model, study.sample, study.folds)) is None:
        return own
    other = None
    with suppress(SpecError):
        folds = folds_for("known" if whose == "new" else "new", model, study.sample, study.spec.cv.seed)
        other = calibrated(replace(study, folds=folds))
    known, new = (other, own) if whose == "new" else (own, other)
    return known.model_copy(update={"new_groups": new}) if known else new


def calibrate(predicted: Floats, rows: Sample, flattery: float = 1.0) -> Calibration | None:
    """The spread may depend on any column that the rows have. New residuals are `flattery` times as large as these."""
    rows, predicted = rows.take(np.isfinite(predicted)), predicted[np.isfinite(predicted)]
    if (count := len(rows)) < _FEWEST_ROWS:
        return None
    least, is_zero = 0.0 if rows.y.min() >= 0 else None, rows.y == 0
    has_zeros = least is not None and max(_MANY_ZEROS * count, 2) <= is_zero.sum() <= count - _FEWEST_ROWS
    zero_means, zero_shares = _zero_shares(predicted, is_zero) if has_zeros else ([], [])
    if has_zeros:
        rows, predicted = rows.take(~is_zero), predicted[~is_zero]
    bins = _bins(predicted)
    sizes, residuals = np.bincount(bins), rows.y - predicted
    means, shifts = np.bincount(bins, predicted) / sizes, np.zeros(len(sizes))
    if has_zeros:
        shifts = scipy.optimize.isotonic_regression(np.bincount(bins, rows.y) / sizes, weights=sizes).x - means
        residuals = residuals - np.interp(predicted, means, shifts)
    misses = np.abs(residuals)
    scales = np.maximum(np.bincount(bins, misses) / sizes, 1e-3 * misses.mean() or 1.0)
    found, ratios = widenings(residuals / _scale(predicted, means, scales, least) / left_out(misses, bins), rows)
    # The i-th of n residuals lies above a new one with probability i / (n + 1). More of them are kept in the tails.
    reach = special.ndtri(len(rows) / (len(rows) + 1))
    probabilities = special.ndtr(np.linspace(-reach, reach, min(len(rows), _MOST_QUANTILES)))
    return Calibration(
        rows=count,
        means=means.tolist(),
        scales=(flattery * scales).tolist(),
        probabilities=probabilities.tolist(),
        quantiles=np.interp(probabilities * (len(rows) + 1) - 1, np.arange(len(rows)), np.sort(ratios)).tolist(),
        least=least,
        whole=least is not None and bool((rows.y % 1 == 0).all()),
        zeros=Zeros(means=zero_means, shares=zero_shares, shifts=shifts.tolist()) if has_zeros else None,
        widenings=found,
    )


def interval(calibration: Calibration, predicted: Floats, level: float, rows: Sample) -> tuple[Floats, Floats]:
    means, zeros = np.array(calibration.means), calibration.zeros
    scale = _scale(predicted, means, np.array(calibration.scales), calibration.least)
    for widening in calibration.widenings:
        scale = scale * widening.of(rows)
    tail, centre, zero = (1 - level) / 2, predicted, np.zeros(len(predicted))
    if zeros:
        centre = predicted + np.interp(predicted, means, zeros.shifts)
        zero = np.interp(predicted, zeros.means, zeros.shares)
    # An interval that starts at zero has no miss below it, so all its misses may lie above.
    wanted = np.array([np.full(len(zero), tail), np.where(zero >= tail, level, 1 - tail)])
    among_others = (wanted - zero) / np.maximum(1 - zero, 1e-12)
    low, high = centre + scale * _quantiles(calibration, np.clip(among_others, 1e-12, None))
    if calibration.whole:  # only whole numbers can fall inside, so the ends move in to them
        low, high = np.minimum(np.ceil(low), np.floor(high)), np.maximum(np.ceil(low), np.floor(high))
    if calibration.least is not None:
        least = 1.0 if zeros and calibration.whole else calibration.least
        low, high = np.where(among_others <= 0, 0.0, np.maximum([low, high], least))
    return low, high


def _bins(predicted: Floats) -> Ints:
    """Two from 32 rows, four from 128, and so on."""
    return bins_of(predicted, min(max(int(np.sqrt(len(predicted) / 8)), 1), _MOST_BINS))


def _zero_shares(predicted: Floats, is_zero: Flags) -> tuple[list[float], list[float]]:
    """By bin of the prediction, and never rising with it. No small bin is trusted to have all zeros, or none."""
    bins = bins_of(predicted, min(max(len(predicted) // _ROWS_PER_ZERO_SHARE, 1), 2 * _MOST_BINS))
    sizes = np.bincount(bins)
    shares = (np.bincount(bins, is_zero) + 0.5) / (sizes + 2)
    shares = scipy.optimize.isotonic_regression(shares, weights=sizes, increasing=False).x
    return (np.bincount(bins, predicted) / sizes).tolist(), shares.tolist()


def _scale(predicted: Floats, means: Floats, scales: Floats, least: float | None) -> Floats:
    """Between the bins it is interpolated. Above them, a positive response's goes on as a power of the mean."""
    scale = np.interp(predicted, means, scales)
    if least is None or len(means) < 2 or means[0] <= 0:
        return np.asarray(scale)
    logs = np.log(means) - np.log(means).mean()
    power = np.clip(logs @ np.log(scales) / (logs @ logs or 1.0), 0, 1)
    return np.asarray(scale * np.maximum(predicted / means[-1], 1) ** power)


def _quantiles(calibration: Calibration, wanted: Floats) -> Floats:
    """Beyond the most extreme residual, the distance from the median grows as Student's t on 4 degrees does."""
    probabilities, quantiles = calibration.probabilities, calibration.quantiles
    inside, median = np.clip(wanted, probabilities[0], probabilities[-1]), np.interp(0.5, probabilities, quantiles)
    stretch, beyond = np.ones(wanted.shape), inside != wanted
    stretch[beyond] = special.stdtrit(4, wanted[beyond]) / special.stdtrit(4, inside[beyond])
    return np.asarray(median + (np.interp(inside, probabilities, quantiles) - median) * stretch)
