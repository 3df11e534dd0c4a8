"""Fold losses of the candidates that share a design, each by the fastest path that is exact for it."""

import numpy as np

from prefect_parsimony.formulas.terms import columns_in
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.judgement import require_support
from prefect_parsimony.models.pool import Pool
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.folds import Folds
from prefect_parsimony.scoring.least_squares import sums_of_squares
from prefect_parsimony.scoring.likelihoods import SharedDesign
from prefect_parsimony.scoring.out_of_fold import out_of_fold
from prefect_parsimony.scoring.results import Losses
from prefect_parsimony.scoring.triangles import Reducer

SQUARED = ("squared_error", "brier")


def needs_no_rows(pool: Pool, loss: str) -> bool:
    """Whether triangles alone give the pool's fold losses."""
    family = pool.whole.family
    return family is not None and family.name == "gaussian" and family.least_squares and loss in SQUARED


def fold_losses(pool: Pool, sample: Sample, folds: Folds, loss: str) -> Losses:
    losses = Losses.empty(len(pool), folds.sizes.shape)
    sample = sample.only(columns_in(pool.whole.blocks))
    try:
        if pool.whole.family:
            require_support(pool.whole.family, sample)
        by_leverage = folds.one_row_each and len(pool) < 64 and not any(b.learns_its_span for b in pool.whole.blocks)
        if needs_no_rows(pool, loss) and not by_leverage:
            _from_triangles(pool, sample, folds, losses)
        else:
            _from_predictions(pool, sample, folds, loss, losses)
    except Failure as failure:
        losses.failures.mark(slice(None), failure)
    if loss in (*SQUARED, "absolute_error"):
        not_finite = Failure("cv-failed.prediction")
    else:
        safe = "brier" if loss in ("log_loss", "auc") else "squared_error"
        not_finite = Failure("cv-failed.loss", {"loss": loss, "other": safe})
    with np.errstate(all="ignore"):
        losses.failures.mark(~np.isfinite(np.einsum("crf,crf->c", losses.folds, losses.folds)), not_finite)
    return losses


def _from_triangles(pool: Pool, sample: Sample, folds: Folds, losses: Losses) -> None:
    flat, done = losses.folds.reshape(len(pool), -1), 0
    for triangles in Reducer(pool.whole, sample).by_fold(folds):
        some = slice(done, done := done + len(triangles.train))
        np.divide(sums_of_squares(triangles, pool.members)[1], folds.sizes.ravel()[some], out=flat[:, some])


def _from_predictions(pool: Pool, sample: Sample, folds: Folds, loss: str, losses: Losses) -> None:
    design = SharedDesign(pool.whole, sample) if pool.whole.family else None
    for position, member in enumerate(pool.members):
        try:
            result = out_of_fold(pool.model(position), sample, folds, design.basis(member)[0] if design else None)
        except Failure as failure:
            losses.failures.mark(position, failure)
        else:
            losses.folds[position] = folds.losses(loss, sample, result.predicted)
            losses.separated[position] = result.separated
