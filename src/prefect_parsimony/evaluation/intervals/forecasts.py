"""Forecast intervals: a shape over the steps ahead, scaled so that it fits the errors of the folds."""

import numpy as np
import scipy
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.targets.cap import are_shares
from prefect_parsimony.evaluation.backtest import Backtest
from prefect_parsimony.evaluation.intervals.counts import are_small_counts, whole_bounds
from prefect_parsimony.evaluation.intervals.precision import Precision, WeightColumn, are_known, can_follow
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.record.basics import Part

_PRIOR_ERRORS = 4.0
"""The errors' worth of trust in a model's own standard deviation, or in exponents of one half."""
_LARGEST_RATIO = 8.0
"""Of an error to a model's own standard deviation. A later fit has seen that surprise, and is wider for it already."""
_FEWEST_IN_A_BLOCK = 8  # errors; shorter folds are merged
_TAILS = np.array([3.0, 5.0, 9.0])
_CLEARLY_HEAVY = 1.0  # the gain in log-likelihood over the normal


class Spread(Part):
    factor: float
    """On the model's own standard deviation or, without one, on steps ** growth * size ** power."""
    freedom: float
    is_own: bool
    tails: float | None = None
    """The degrees of freedom of errors with heavy tails. The factor is then that on a normal 80% interval."""
    is_whole: bool = False
    """The responses are small counts, and so are the ends of an interval."""
    growth: float = 0.0
    power: float = 0.0
    floor: float = 1.0
    """The least size."""
    least: float | None = None
    """Zero, if no response was below it."""
    most: float | None = None
    """One, if every response was a share."""
    precision: Precision | None = None
    by_weight: "Spread | None" = None
    """For rows whose weight is known."""
    weights: WeightColumn | None = None
    """Where new rows have their weights, if those matter."""
    new_groups: "Spread | None" = None
    """If it is set, all the rest describes the rows of a mixed model's known groups."""


def learn(backtest: Backtest, training: Floats, among: Flags | None = None) -> Spread:
    """From the tested rows, or from those `among` them. `training` has all the responses."""
    among = np.ones(len(backtest.rows), dtype=bool) if among is None else among
    errors, weights = (backtest.rows.y - backtest.prediction.mean)[among], backtest.rows.weights
    spread = _learn(backtest, training, among, errors)
    if weights is None or not can_follow(weights := weights[among]):
        return spread
    misses = np.abs(errors) / _scale(spread, backtest.prediction, backtest.ahead)[among]
    if (precision := Precision.learn(misses, weights, np.zeros(len(misses), dtype=int))) is None:
        return spread
    own = _learn(backtest, training, among, errors / precision.factors(weights))
    return spread.model_copy(update={"by_weight": own.model_copy(update={"precision": precision})})


def _learn(backtest: Backtest, training: Floats, among: Flags, errors: Floats) -> Spread:
    prediction = backtest.prediction
    spread = Spread(
        factor=1.0, freedom=1.0, is_own=bool(prediction.quantile), least=0.0 if training.min() >= 0 else None
    )
    # The errors of one block are correlated, so it counts as the square root of its rows.
    count, prior = float(np.sqrt(np.bincount(backtest.fold[among])).sum()), _PRIOR_ERRORS if spread.is_own else 0.0
    if not spread.is_own:
        spread = _with_shape(spread, errors, prediction.mean[among], backtest.ahead[among], count)
    scale = np.maximum(_scale(spread, prediction, backtest.ahead)[among], 1e-300)
    ratios = errors / (np.maximum(scale, np.abs(errors) / _LARGEST_RATIO) if spread.is_own else scale)
    is_shaped = spread.is_own and not before_format(3)
    is_whole = is_shaped and are_small_counts(training)
    square, tails = _square_and_tails(ratios, count) if is_shaped and not is_whole else (np.mean(ratios**2), None)
    if is_shaped and not (tails or is_whole):
        square, count = _typical_of_late(ratios, backtest.fold[among])
    factor = float(np.sqrt((count * square + prior) / (count + prior)))
    shape = {"tails": tails, "is_whole": is_whole, "most": 1.0 if are_shares(training) else None}
    return spread.model_copy(update={"factor": factor, "freedom": count + prior} | shape)


def _typical_of_late(ratios: Floats, fold: Ints) -> tuple[float, float]:
    """The square of the blocks' mean size of error, the later ones counting for more, and its errors' worth.

    The first blocks were forecast from half the series, and one crisis among them says little about the next block.
    """
    fold = np.unique(fold, return_inverse=True)[1]
    merged = -(-_FEWEST_IN_A_BLOCK * (fold.max() + 1) // len(fold))
    back = fold.max() - fold
    block = np.minimum(back // merged, max((back.max() + 1) // merged - 1, 0))
    sizes = np.sqrt(np.bincount(block, ratios**2) / np.bincount(block))
    weights = 0.5 ** (np.arange(len(sizes)) / max(len(sizes) / 3, 2))
    weights *= weights.sum() / (weights @ weights) * np.bincount(block, np.bincount(fold)[fold] ** -0.5)
    return float(weights @ sizes / weights.sum()) ** 2, float(weights.sum())


def _square_and_tails(ratios: Floats, count: float) -> tuple[float, float | None]:
    """Student's t by maximum likelihood, for `count` errors' worth, unless the normal fits about as well.

    A few large errors would otherwise widen an 80% interval far too much, and a 99% one too little.
    """
    squares, freedom = ratios**2, _TAILS[:, None]
    if not (normal := float(squares.mean())) > 1e-12:
        return normal, None
    scales = np.full_like(freedom, normal)
    for _ in range(12):
        weights = 1 / (freedom + squares / scales)
        scales = (weights @ squares / weights.sum(axis=1))[:, None].clip(normal / 25)
    constants = -special.betaln(_TAILS / 2, 0.5) - np.log(_TAILS * scales[:, 0]) / 2
    fits = constants - (_TAILS + 1) / 2 * np.log1p(squares / (freedom * scales)).mean(axis=1)
    if count * (fits[best := fits.argmax()] + (np.log(2 * np.pi * normal) + 1) / 2) < _CLEARLY_HEAVY:
        return normal, None
    return float(scales[best, 0] * _widening(_TAILS[best]) ** 2), float(_TAILS[best])


def _widening(tails: float) -> float:
    """Of a t distribution's 80% interval, over the normal's."""
    return float(special.stdtrit(tails, 0.9) / special.ndtri(0.9))


def bounds(
    spread: Spread, prediction: Prediction, ahead: Ints, level: float, weights: Floats | None = None
) -> tuple[Floats, Floats]:
    """A row whose weight is not known gets the interval that holds on average over the training weights."""
    low, high = _bounds(spread, prediction, ahead, level, 1.0)
    if (own := spread.by_weight) and own.precision and weights is not None:
        known = are_known(weights)
        factors = own.precision.factors(np.where(known, weights, 1.0))
        low, high = np.where(known, _bounds(own, prediction, ahead, level, factors), (low, high))
    return low, high


def _bounds(
    spread: Spread, prediction: Prediction, ahead: Ints, level: float, factors: Floats | float
) -> tuple[Floats, Floats]:
    """A model's own interval is stretched about its median, and so keeps its skew."""
    upper, mean = (1 + level) / 2, prediction.mean
    reach = factors * spread.factor * special.stdtrit(spread.freedom, upper)
    if tails := spread.tails:
        reach = reach * special.stdtrit(tails, upper) / special.ndtri(upper) / _widening(tails)
    if spread.is_own and prediction.quantile:
        median, stretch = prediction.quantile(0.5), reach / special.ndtri(upper)
        low, high = (median + stretch * (prediction.quantile(tail) - median) for tail in (1 - upper, upper))
    else:
        half = reach * _scale(spread, prediction, ahead)
        low, high = mean - half, mean + half
    if spread.most:
        high = np.where(mean > spread.most, high, np.minimum(high, spread.most))
    if spread.is_whole:
        return whole_bounds(mean, low, high, level)
    return (low if spread.least is None else np.maximum(low, np.minimum(mean, spread.least))), high


def coverage(backtest: Backtest, training: Floats, level: float) -> float:
    """Each fold's intervals are learned from the other folds."""
    inside = np.zeros(len(backtest.rows), dtype=bool)
    for fold in np.unique(backtest.fold):
        spread = learn(backtest, training, backtest.fold != fold)
        low, high = bounds(spread, backtest.prediction, backtest.ahead, level, backtest.rows.weights)
        inside |= (backtest.fold == fold) & (low <= backtest.rows.y) & (backtest.rows.y <= high)
    return float(inside.mean())


def _scale(spread: Spread, prediction: Prediction, ahead: Ints) -> Floats:
    if spread.is_own and prediction.quantile:
        return (prediction.quantile(special.ndtr(1)) - prediction.quantile(special.ndtr(-1))) / 2
    return np.asarray(ahead**spread.growth * np.maximum(prediction.mean, spread.floor) ** spread.power)


def _with_shape(spread: Spread, errors: Floats, means: Floats, ahead: Ints, count: float) -> Spread:
    """The likeliest exponents between 0 and 1 for `count` Laplace errors, drawn towards one half."""
    floor = float(np.quantile(np.abs(means), 0.05)) or float(np.abs(means).mean()) or 1.0
    logs = np.log([ahead, np.maximum(means, floor)])
    logs -= logs.mean(axis=1, keepdims=True)
    misses = np.log(np.abs(errors) + 1e-300)
    limits = [(0, 1), (0, 0 if spread.least is None else 1)]

    def misfit(exponents: Floats) -> float:
        return float(
            special.logsumexp(misses - exponents @ logs) + _PRIOR_ERRORS / count * np.sum((exponents - 0.5) ** 2)
        )

    growth, power = scipy.optimize.minimize(misfit, [0.5, 0], bounds=limits).x
    return spread.model_copy(update={"growth": float(growth), "power": float(power), "floor": floor})
