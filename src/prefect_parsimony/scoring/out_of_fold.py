"""Predictions of each row from the fold that did not train on it."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.arrays import Flags, Floats
from prefect_parsimony.formulas.terms import columns_in
from prefect_parsimony.models.conditioning import Basis
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.families import Family
from prefect_parsimony.models.fitting import FittedFormula, fit
from prefect_parsimony.models.irls import maximise
from prefect_parsimony.models.model import Model
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.folds import Folds
from prefect_parsimony.scoring.folds_together import maximise_folds
from prefect_parsimony.scoring.likelihoods import SharedDesign
from prefect_parsimony.scoring.triangles import irregular_folds

_CELLS_AT_ONCE = 2**16


@dataclass(frozen=True, eq=False)
class OutOfFold:
    predicted: Floats
    """Per repeat and row; NaN for a row that no fold tests."""
    separated: bool


def by_refitting(model: Model, sample: Sample, folds: Folds) -> OutOfFold:
    """The plain way, which every fast path must match."""
    predicted = np.full(folds.assignment.shape, np.nan)
    return _refit(model, sample, folds, np.ones(folds.sizes.shape, dtype=bool), predicted)


def out_of_fold(model: Model, sample: Sample, folds: Folds, basis: Basis | None = None) -> OutOfFold:
    """All regular folds together from one design, and the others by refitting. Raises `Failure` if a fold fails."""
    family = model.family
    pending = irregular_folds(model, sample, folds)
    if family is None or pending.all():
        return by_refitting(model, sample, folds)
    basis = basis or SharedDesign(model, sample).basis(np.ones(len(model.blocks), dtype=bool))[0]
    predicted = np.full(folds.assignment.shape, np.nan)
    if folds.one_row_each and family.name == "gaussian" and family.least_squares:
        predicted[:], doubtful = _by_leverage(basis, sample)
        pending[np.arange(folds.repeats)[:, None], folds.assignment[:, doubtful]] = True
    else:
        pending |= _together(family, basis, sample, folds, predicted)
    return _refit(model, sample, folds, pending, predicted)


def _by_leverage(basis: Basis, sample: Sample) -> tuple[Floats, Flags]:
    roots = np.sqrt(sample.mass)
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
            if family.name == "lognormal":
                variances = np.mean((np.log(sample.y) - means) ** 2, axis=1, where=training, keepdims=True)
                with np.errstate(over="ignore"):
                    means = np.exp(means + variances / 2)
            rows = np.flatnonzero((assignment >= some[0]) & (assignment <= some[-1]))
            predicted[repeat, rows] = means[assignment[rows] - some[0], rows]
            unsettled[repeat, some] = ~settled
    return unsettled


def _refit(model: Model, sample: Sample, folds: Folds, pending: Flags, predicted: Floats) -> OutOfFold:
    sample, separated = sample.only(columns_in(model.blocks)), False
    for repeat, fold in zip(*np.nonzero(pending), strict=True):
        try:
            fitted = fit(model, sample.take(folds.training(repeat, fold)))
        except Failure as failure:
            raise failure if failure.code == "cv-failed" else Failure("cv-failed.fold") from None
        testing = folds.testing(repeat, fold)
        predicted[repeat, testing] = fitted.predict(sample.take(testing))
        separated |= isinstance(fitted, FittedFormula) and fitted.separated
    return OutOfFold(predicted, separated)
