"""The measures that are one number each, with their influence functions."""

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, ranks_of
from prefect_parsimony.data.targets.events import LEAST_PROBABILITY
from prefect_parsimony.evaluation.diagnostics.bins import bins_of
from prefect_parsimony.evaluation.figures import Figure, Scale, ratio
from prefect_parsimony.evaluation.losses.registry import loss_named
from prefect_parsimony.evaluation.tested import Judged

_ROWS_FOR_TENTHS = 400
_NEWTON_STEPS = 50
_DIGITS = 12  # beyond which sums of shares hold only rounding, so that a constant's Gini is 0


def _mean(judged: Judged, values: Floats | Flags, scale: Scale) -> Figure:
    weights = judged.rows.prior_weights
    return ratio(weights * values, weights, scale)


def errors(judged: Judged) -> dict[str, Figure]:
    """In the response's units."""
    y, weights = judged.rows.observed, judged.rows.prior_weights
    misses, constant = np.abs(y - judged.predicted), np.abs(y - judged.constant)
    unit = float(misses.max()) or 1.0  # so that no square overflows
    squares = (misses / unit) ** 2
    unexplained = ratio(weights * squares, weights * (constant / unit) ** 2, "log")
    return {
        "mae": _mean(judged, misses, "log"),
        "rmse": _mean(judged, squares, "log")._replace(then=lambda mean: unit * float(np.sqrt(mean))),
        "r2": unexplained._replace(then=lambda share: 1 - float(share)),
    }


def _concordance(scores: Floats, hits: Floats, misses: Floats) -> tuple[Figure, Figure]:
    """The AUC, with DeLong's influences, and Kolmogorov and Smirnov's distance between the two sets of scores."""
    ranks = ranks_of(scores.astype(np.float32))
    hits, misses = hits / hits.sum(), misses / misses.sum()
    hits_at, misses_at = np.bincount(ranks, hits), np.bincount(ranks, misses)
    hits_up_to, misses_up_to = hits_at.cumsum(), misses_at.cumsum()
    misses_below, hits_above = misses_up_to - misses_at / 2, 1 - hits_up_to + hits_at / 2
    auc = round(float(hits_at @ misses_below), _DIGITS)
    widest = np.abs(misses_up_to - hits_up_to).argmax()
    gap, below = misses_up_to[widest] - hits_up_to[widest], ranks <= widest
    return (
        Figure(auc, hits * (misses_below[ranks] - auc) + misses * (hits_above[ranks] - auc), "logit"),
        Figure(
            round(float(abs(gap)), _DIGITS),
            misses * (below - misses_up_to[widest]) - hits * (below - hits_up_to[widest]),
        ),
    )


def _gini(auc: Figure) -> Figure:
    return auc._replace(then=lambda value: 2 * float(value) - 1)


def of_events(judged: Judged) -> dict[str, Figure]:
    rows, predicted = judged.rows, judged.predicted
    y, weights = rows.observed, rows.prior_weights
    auc, ks = _concordance(predicted, weights * y, weights * (1 - y))
    possible = np.clip(predicted, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    found = {
        "auc": auc,
        "gini": _gini(auc),
        "ks": ks._replace(then=lambda value: float(np.clip(value, 0, 1))),
        "brier": _mean(judged, rows.target.errors(rows, predicted), "log"),
        "log_loss": _mean(judged, loss_named("log_loss", rows).rows(rows, possible), "log"),
        "wrong": _mean(judged, np.where(judged.flagged, 1 - y, y), "logit"),
    }
    return found | (of_decisions(judged, judged.flagged) if judged.costs else {})


def of_decisions(judged: Judged, flagged: Flags) -> dict[str, Figure]:
    assert judged.costs
    y, weights, costs = judged.rows.observed, judged.rows.prior_weights, judged.costs
    events, others = weights * y, weights * (1 - y)
    return {
        "sensitivity": ratio(events * flagged, events, "logit"),
        "specificity": ratio(others * ~flagged, others, "logit"),
        "precision": ratio(events * flagged, weights * flagged, "logit"),
        "cost": _mean(judged, np.where(flagged, costs.false_positive * (1 - y), costs.false_negative * y), "log"),
    }


def of_classes(judged: Judged) -> dict[str, Figure]:
    rows, predicted = judged.rows, judged.predicted
    log_losses = loss_named("log_loss", rows).rows(rows, np.maximum(predicted, LEAST_PROBABILITY))
    return {
        "wrong_class": _mean(judged, predicted.argmax(axis=1) != rows.y, "logit"),
        "log_loss": _mean(judged, log_losses, "log"),
        "brier": _mean(judged, rows.target.errors(rows, predicted), "log"),
    }


def rates_of(judged: Judged) -> Floats:
    """The predictions per unit of exposure."""
    rows, predicted = judged.rows, judged.predicted
    if rows.exposure is None:
        return predicted
    # Rounding keeps equal rates tied, where the last bits of the division would sort them by exposure.
    return rows.target.rates(rows, predicted).astype(np.float32).astype(float)


def band_count(rows: int) -> int:
    """Tenths, or fifths where the rows are few."""
    return 10 if rows >= _ROWS_FOR_TENTHS else 5


def of_totals(judged: Judged) -> dict[str, Figure]:
    """For values that add up."""
    rows, rates = judged.rows, rates_of(judged)
    actual, expected = rows.prior_weights * rows.observed, rows.prior_weights * judged.predicted
    found = {"actual_over_expected": ratio(actual, expected, "log")._replace(suits_constant=False)}
    found["lift"] = _lift(rates, actual, rows.prior_weights * rows.target.baseline(rows, rows))
    if "ranking" not in rows.target.measures:  # twice the area between the ordered Lorenz curve and the diagonal
        sizes = rows.prior_weights * (1.0 if rows.exposure is None else rows.exposure)
        found["lorenz_gini"] = _gini(_concordance(rates, actual, sizes)[0])._replace(suits_constant=False)
    return found


def _lift(rates: Floats, actual: Floats, usual: Floats) -> Figure:
    """The actual total of the band with the highest rates, over what the rate of all rows would give it."""
    bins = bins_of(rates, band_count(len(rates)))
    top = bins == bins.max()
    own, whole, edge = ratio(actual * top, usual * top), ratio(actual, usual), rates[top].min()
    assert own.influence is not None and whole.influence is not None
    influence = own.influence - own.value * whole.influence
    if np.count_nonzero(rates == edge) == 1:  # the band's edge is a quantile, so a row that joins it ousts another
        below, reach = int((~top).sum()), max(int(top.sum()) // 2, 1)
        beside = np.argsort(rates, kind="stable")[max(below - reach, 0) : below + reach]
        influence -= (top - top.mean()) * (actual - own.value * usual)[beside].mean() / usual[top].sum()
    return Figure(own.value, influence, "log", suits_constant=False)


def of_calibration(judged: Judged) -> dict[str, Figure]:
    """Cox's (1958) regression of the response on the prediction. The intercept is that with the slope held at 1.

    It is logistic for a probability, log-linear for values that add up, and otherwise linear.
    """
    rows, (predicted, y, weights) = judged.rows, judged.rows.target.paired(judged.rows, judged.predicted)
    link: Scale = "identity"
    linear, offset = predicted, np.zeros_like(y)
    if not rows.target.has_intervals:
        link, linear = "logit", special.logit(np.clip(predicted, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY))
    elif judged.adds_up and predicted.min() > 0:
        link, linear, offset = "log", np.log(predicted), rows.offset
    own, ones = linear - offset, np.ones((len(y), 1))
    found = {"calibration_intercept": _last_coefficient(ones, linear, y, weights, link)}
    if (spread := own.std()) > 1e-6 * np.abs(own).max():
        columns = np.column_stack([ones, (own - own.mean()) / spread])
        change = _last_coefficient(columns, linear, y, weights, link)
        found = {"calibration_slope": change._replace(then=lambda value: 1 + float(value / spread))} | found
    return {name: figure._replace(suits_constant=False) for name, figure in found.items()}


def _last_coefficient(columns: Floats, offset: Floats, y: Floats, weights: Floats, link: Scale) -> Figure:
    """Of a GLM with a canonical link, by Newton's method with step halving. NaN if it has no finite estimate."""

    def fit_at(coefficients: Floats) -> tuple[Floats, Floats, float]:
        """The means, their variances and the log quasi-likelihood."""
        linear = offset + columns @ coefficients
        if link == "identity":
            return linear, np.ones(len(y)), float(-weights @ (y - linear) ** 2)
        if link == "log":
            return np.exp(linear), np.exp(linear), float(weights @ (y * linear - np.exp(linear)))
        mean = special.expit(linear)
        return mean, mean * special.expit(-linear), float(weights @ (y * linear - np.logaddexp(0, linear)))

    coefficients = np.zeros(columns.shape[1])
    mean, variance, height = fit_at(coefficients)
    unit = float(np.abs(y).max() + np.abs(offset).max()) if link == "identity" else 1.0
    for _ in range(_NEWTON_STEPS):
        hessian = columns.T @ (columns * (weights * variance)[:, None])
        if not (np.isfinite(hessian).all() and np.linalg.cond(hessian) < 1e12):
            break
        levers, scores = columns @ np.linalg.inv(hessian), weights * (y - mean)
        step = scores @ levers
        if np.abs(step).max() <= 1e-9 * unit:
            # Leverages matter here, since the rows with extreme predictions set the slope.
            leverage = (levers * columns).sum(axis=1) * weights * variance - weights / weights.sum()
            return Figure(float(coefficients[-1] + step[-1]), levers[:, -1] * scores / (1 - leverage))
        while not (found := fit_at(coefficients + step))[2] >= height - 1e-10 * abs(height) and step.any():
            step = step / 2
        coefficients, (mean, variance, height) = coefficients + step, found
    return Figure(np.nan)
