"""Losses of folds, rows or groups as a mean and its standard error."""

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.schema.record.basics import Score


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


def score_by_units(losses: Floats, weights: Floats, units: Ints) -> Score | None:
    """The summary of rows' losses, where the rows of a unit share their luck. Units are numbered from 0."""
    sizes = np.bincount(units, weights).astype(float)
    return score_of(np.bincount(units, weights * losses) / sizes, sizes)
