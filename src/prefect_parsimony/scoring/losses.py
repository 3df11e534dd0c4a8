"""Losses between the response and a predicted mean, and their summary over folds."""

from collections.abc import Callable

import numpy as np
from scipy import special

from prefect_parsimony.arrays import Floats
from prefect_parsimony.record.basics import Score
from prefect_parsimony.sample import Sample


def _log_loss(y: Floats, mean: Floats) -> Floats:
    losses = -special.xlogy(y, mean) - special.xlog1py(1 - y, -mean)
    return np.where((mean >= 0) & (mean <= 1), losses, np.nan)


ROW_LOSSES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "squared_error": lambda y, mean: (y - mean) ** 2,
    "brier": lambda y, mean: (y - mean) ** 2,
    "absolute_error": lambda y, mean: np.abs(y - mean),
    "log_loss": _log_loss,
    "poisson_deviance": lambda y, mean: 2 * special.kl_div(y, mean),
    "gamma_deviance": lambda y, mean: 2 * ((y - mean) / mean - np.log(y / mean)),
}


def row_losses(loss: str, sample: Sample, predicted: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return ROW_LOSSES[loss](sample.target, predicted)


def mean_loss(loss: str, sample: Sample, predicted: Floats) -> float:
    """Not finite where the loss is undefined."""
    if loss != "auc":
        return float(np.average(row_losses(loss, sample, predicted), weights=sample.mass))
    hits, misses = sample.mass * sample.target, sample.mass * (1 - sample.target)
    if not (hits.any() and misses.any() and np.isfinite(predicted).all()):
        return np.nan
    # The share of pairs that are ranked wrongly. scikit-learn's checks would cost more than the fits, fold by fold.
    # Rounding keeps predictions that are equal but for the last bits tied.
    ranks = np.unique(predicted.astype(np.float32), return_inverse=True)[1]
    hits, misses = np.bincount(ranks, hits).astype(float), np.bincount(ranks, misses).astype(float)
    return float(misses @ (hits.cumsum() - hits / 2) / (hits.sum() * misses.sum()))


def summarise(losses: Floats, sizes: Floats) -> tuple[Floats, Floats]:
    """Means and standard errors of fold losses shaped (candidates, repeats, folds), as glmnet computes them.

    Repeats add no data, so their squared errors are averaged and never divided by their number.
    """
    shares = sizes / sizes.sum(axis=1, keepdims=True)
    means, errors = np.empty(len(losses)), np.empty(len(losses))
    step = max(2**16 // sizes.size, 1)
    with np.errstate(all="ignore"):
        for start in range(0, len(losses), step):
            piece = losses[start : start + step]
            centres = np.einsum("crf,rf->cr", piece, shares)
            squares = np.einsum("crf,rf->c", (piece - centres[:, :, None]) ** 2, shares)
            means[start : start + step] = centres.mean(axis=1)
            errors[start : start + step] = np.sqrt(squares / len(sizes) / (sizes.shape[1] - 1))
    return means, errors


def score_of(losses: Floats, sizes: Floats) -> Score | None:
    """The summary of one set of fold losses, or None if it is not finite."""
    sizes = np.atleast_2d(sizes)
    (mean,), (se,) = summarise(np.reshape(losses, (1, *sizes.shape)), sizes)
    return Score(mean=mean, se=se) if np.isfinite([mean, se]).all() else None
