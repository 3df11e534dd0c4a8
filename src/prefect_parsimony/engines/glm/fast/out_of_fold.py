"""Predictions of each row from the fold that did not train on it."""

import numpy as np

from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.core.conditioning import Basis
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.prediction import Need
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.core.scores import OutOfFold
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.glm.families import Family, family_of
from prefect_parsimony.engines.glm.fast.folds_together import maximise_folds
from prefect_parsimony.engines.glm.fast.likelihoods import SharedDesign
from prefect_parsimony.engines.glm.fast.r_factors import irregular_folds
from prefect_parsimony.engines.glm.irls import maximise
from prefect_parsimony.resampling.folds import Folds

_CELLS_AT_ONCE = 2**16


def out_of_fold(
    model: Model, sample: Sample, folds: Folds, need: Need = "mean", basis: Basis | None = None
) -> OutOfFold:
    """All regular folds together from one design, and the others by refitting. Raises `Failure` if a fold fails."""
    family, pending = family_of(model), irregular_folds(model, sample, folds)
    if need != "mean" or pending.all():
        return refitting.out_of_fold(model, sample, folds, need)
    basis = basis or SharedDesign(model, sample).basis(np.ones(len(model.blocks), dtype=bool))[0]
    predicted = np.full(folds.assignment.shape, np.nan)
    if folds.one_row_each and family.least_squares and not family.is_logged:
        predicted[:], doubtful = _by_leverage(basis, sample)
        pending[np.arange(folds.repeats)[:, None], folds.assignment[:, doubtful]] = True
    else:
        pending |= _together(family, basis, sample, folds, predicted)
    return refitting.out_of_fold(model, sample, folds, need, pending, predicted)


def _by_leverage(basis: Basis, sample: Sample) -> tuple[Floats, Flags]:
    """Leaving one row out, its error is e / (1 - h) (Allen's PRESS). Rows with h near one are refitted."""
    roots = np.sqrt(sample.prior_weights)
    orthonormal = np.linalg.qr(basis.columns * roots[:, None]).Q
    weighted = sample.y * roots
    residuals = (weighted - orthonormal @ (weighted @ orthonormal)) / roots
    rest = 1 - (orthonormal**2).sum(axis=1)
    return sample.y - residuals / np.maximum(rest, 1e-6), rest < 1e-6


def _together(family: Family, basis: Basis, sample: Sample, folds: Folds, predicted: Floats) -> Flags:
    """Fill in `predicted`, and return the folds that did not settle."""
    start = maximise(family, basis, sample)
    unsettled = np.ones(folds.sizes.shape, dtype=bool)
    if start.drifting or not start.converged:
        return unsettled
    step = max(_CELLS_AT_ONCE // len(sample), 1)
    for repeat, assignment in enumerate(folds.assignment):
        for some in np.split(np.arange(folds.count), range(step, folds.count, step)):
            training = folds.training(repeat, some)
            means, settled = maximise_folds(family, basis, sample, training, start)
            means = family.response_mean(means, family.log_variance(sample, means, training))
            rows = np.flatnonzero((assignment >= some[0]) & (assignment <= some[-1]))
            predicted[repeat, rows] = means[assignment[rows] - some[0], rows]
            unsettled[repeat, some] = ~settled
    return unsettled
