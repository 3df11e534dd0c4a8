"""Prediction intervals from out-of-fold residuals, so that they hold whatever the model and its family.

Each residual is divided by the typical size of residuals for such a row, and the interval takes its ends from the
order statistics of those ratios: the locally weighted conformal method of Lei, G'Sell, Rinaldo, Tibshirani and
Wasserman (2018), on cross-validation's residuals. Where many responses are zero, that is done for the others, and the
chance of a zero is learned beside it. With weights it is done twice: for rows of known weight, and for any other.
"""

from dataclasses import replace

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets.cap import are_shares
from prefect_parsimony.evaluation.diagnostics.bins import bins_of
from prefect_parsimony.evaluation.intervals.precision import Precision, WeightColumn, are_known, can_follow
from prefect_parsimony.evaluation.intervals.widening import Widening, left_out, widenings
from prefect_parsimony.schema.record.basics import Part

_ROWS_PER_ZERO_SHARE = 20
_MOST_BINS = 12
_MOST_QUANTILES = 201
_FEWEST_ROWS = 5
_ROWS_FOR_A_SHAPE = 100
_MANY_ZEROS = 0.03
_CLEAR_GAIN = 3.0  # in log-likelihood


class Zeros(Part):
    means: list[float]
    shares: list[float]
    """Of the responses that are zero, at each of `means`."""
    shifts: list[float]
    """How far the other responses lie above the prediction, at each of the calibration's means."""


class LightRows(Part):
    """The mean of a few observations is more skewed than that of many, so light rows have quantiles of their own."""

    below: float
    """The weight under which a row is one of them."""
    probabilities: list[float]
    quantiles: list[float]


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
    most: float | None = None
    """One, if every response was a share."""
    whole: bool = False
    """The response is a count."""
    zeros: Zeros | None = None
    """If it is set, all the rest describes the responses above zero."""
    widenings: list[Widening] = []
    new_groups: "Calibration | None" = None
    """If it is set, all the rest describes the rows of a mixed model's known groups."""
    by_weight: "Calibration | None" = None
    """For rows whose weight is known."""
    weights: WeightColumn | None = None
    """Where new rows have their weights, if those matter."""
    precision: Precision | None = None
    light: LightRows | None = None
    """If it is set, `quantiles` are those of the other rows."""
    exponent: float = 0.0
    """All the rest describes the response times its weight to this power. At 1 that makes totals of rates."""


def calibrate(predicted: Floats, rows: Sample, optimism_ratio: float = 1.0) -> Calibration | None:
    """The spread may depend on any column of the rows. New residuals are `optimism_ratio` times as large as these."""
    rows, predicted = rows.take(np.isfinite(predicted)), predicted[np.isfinite(predicted)]
    if len(rows) < _FEWEST_ROWS:
        return None
    plain = _calibrate(predicted, replace(rows, weights=None), optimism_ratio)
    if rows.exposure is None and are_shares(rows.y):
        plain = plain.model_copy(update={"most": 1.0})
    if rows.weights is None or not can_follow(rows.weights):
        return plain
    exponent = _exponent_for_zeros(predicted, rows.y == 0, rows.weights) if plain.zeros else 0.0
    sizes = rows.weights**exponent
    own = _calibrate(predicted * sizes, replace(rows, y=rows.y * sizes), optimism_ratio)
    if not (exponent or own.precision):
        return plain
    return plain.model_copy(update={"by_weight": own.model_copy(update={"exponent": exponent})})


def _calibrate(predicted: Floats, rows: Sample, optimism_ratio: float) -> Calibration:
    count, least, is_zero = len(rows), 0.0 if rows.y.min() >= 0 else None, rows.y == 0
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
    precision = None if rows.weights is None else Precision.learn(np.abs(residuals), rows.weights, bins)
    if precision:
        residuals = residuals / precision.factors(rows.prior_weights)
    misses = np.abs(residuals)
    scales = np.maximum(np.bincount(bins, misses) / sizes, 1e-3 * misses.mean() or 1.0)
    found, ratios = widenings(residuals / _scale(predicted, means, scales, least) / left_out(misses, bins), rows)
    light, below = None, float(np.exp(np.log(rows.prior_weights).mean()))
    is_light = rows.prior_weights < below
    if precision and min(is_light.sum(), (~is_light).sum()) >= _ROWS_FOR_A_SHAPE:
        probabilities, quantiles = _order_statistics(ratios[is_light])
        light, ratios = LightRows(below=below, probabilities=probabilities, quantiles=quantiles), ratios[~is_light]
    probabilities, quantiles = _order_statistics(ratios)
    return Calibration(
        rows=count,
        means=means.tolist(),
        scales=(optimism_ratio * scales).tolist(),
        probabilities=probabilities,
        quantiles=quantiles,
        least=least,
        whole=least is not None and bool((rows.y % 1 == 0).all()),
        zeros=Zeros(means=zero_means, shares=zero_shares, shifts=shifts.tolist()) if has_zeros else None,
        widenings=found,
        precision=precision,
        light=light,
    )


def _order_statistics(ratios: Floats) -> tuple[list[float], list[float]]:
    """The i-th of n residuals lies above a new one with probability i / (n + 1). More of them are kept in the tails."""
    count = len(ratios)
    reach = special.ndtri(count / (count + 1))
    probabilities = special.ndtr(np.linspace(-reach, reach, min(count, _MOST_QUANTILES)))
    quantiles = np.interp(probabilities * (count + 1) - 1, np.arange(count), np.sort(ratios))
    return probabilities.tolist(), quantiles.tolist()


def interval(calibration: Calibration, predicted: Floats, level: float, rows: Sample) -> tuple[Floats, Floats]:
    """A row whose weight is not known gets the interval that holds on average over the training weights."""
    low, high = _interval(calibration, predicted, level, rows)
    if (own := calibration.by_weight) and rows.weights is not None and (known := are_known(rows.weights)).any():
        sizes = rows.weights[known] ** own.exponent
        low[known], high[known] = np.array(_interval(own, predicted[known] * sizes, level, rows.take(known))) / sizes
    if most := calibration.most:  # a prediction beyond it takes the response for no share, and keeps its interval
        low, high = (np.where(predicted > most, end, np.minimum(end, most)) for end in (low, high))
    if rows.exposure is not None:  # nothing happens without exposure
        low, high = (np.where(rows.exposure == 0, predicted, end) for end in (low, high))
    return low, high


def _interval(calibration: Calibration, predicted: Floats, level: float, rows: Sample) -> tuple[Floats, Floats]:
    means, zeros = np.array(calibration.means), calibration.zeros
    scale = _scale(predicted, means, np.array(calibration.scales), calibration.least)
    if calibration.precision:
        scale = scale * calibration.precision.factors(rows.prior_weights)
    for widening in calibration.widenings:
        scale = scale * widening.of(rows)
    tail, centre, zero = (1 - level) / 2, predicted, np.zeros(len(predicted))
    if zeros:
        centre = predicted + np.interp(predicted, means, zeros.shifts)
        zero = np.interp(predicted, zeros.means, zeros.shares)
    # An interval that starts at zero has no miss below it, so all its misses may lie above.
    wanted = np.array([np.full(len(zero), tail), np.where(zero >= tail, level, 1 - tail)])
    among_others = (wanted - zero) / np.maximum(1 - zero, 1e-12)
    ratios = _quantiles(calibration, levels := np.clip(among_others, 1e-12, None))
    if light := calibration.light:
        ratios = np.where(rows.prior_weights < light.below, _quantiles(light, levels), ratios)
    low, high = centre + scale * ratios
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


def _exponent_for_zeros(predicted: Floats, is_zero: Flags, weights: Floats) -> float:
    """A rate over a longer time is less often zero. This is the power of the weight that best tells which are."""

    def misfit(exponent: float) -> float:
        totals = predicted * weights**exponent
        shares = np.interp(totals, *_zero_shares(totals, is_zero))
        return -float(np.log(np.where(is_zero, shares, 1 - shares)).sum()) + _CLEAR_GAIN * (exponent > 0)

    return min((0.0, 0.5, 1.0), key=misfit)


def _scale(predicted: Floats, means: Floats, scales: Floats, least: float | None) -> Floats:
    """Between the bins it is interpolated. Above them, a positive response's goes on as a power of the mean."""
    scale = np.interp(predicted, means, scales)
    if least is None or len(means) < 2 or means[0] <= 0:
        return np.asarray(scale)
    logs = np.log(means) - np.log(means).mean()
    power = np.clip(logs @ np.log(scales) / (logs @ logs or 1.0), 0, 1)
    return np.asarray(scale * np.maximum(predicted / means[-1], 1) ** power)


def _quantiles(calibration: Calibration | LightRows, wanted: Floats) -> Floats:
    """Beyond the most extreme residual, the distance from the median grows as Student's t on 4 degrees does."""
    probabilities, quantiles = calibration.probabilities, calibration.quantiles
    inside, median = np.clip(wanted, probabilities[0], probabilities[-1]), np.interp(0.5, probabilities, quantiles)
    stretch, beyond = np.ones(wanted.shape), inside != wanted
    stretch[beyond] = special.stdtrit(4, wanted[beyond]) / special.stdtrit(4, inside[beyond])
    return np.asarray(median + (np.interp(inside, probabilities, quantiles) - median) * stretch)
