"""Fold losses of the candidates that share a design, each by the fastest path that is exact for it."""

import numpy as np

from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.pool import Pool
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.core.scores import Losses, OutOfFold
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.fast.least_squares import sums_of_squares
from prefect_parsimony.engines.glm.fast.likelihoods import SharedDesign
from prefect_parsimony.engines.glm.fast.out_of_fold import out_of_fold
from prefect_parsimony.engines.glm.fast.r_factors import Reducer
from prefect_parsimony.engines.glm.judgement import require_support
from prefect_parsimony.losses.base import Loss
from prefect_parsimony.resampling.folds import Folds


def needs_no_rows(pool: Pool, loss: Loss) -> bool:
    """Whether R factors alone give the pool's fold losses."""
    family = family_of(pool.whole)
    return family.least_squares and not family.is_logged and loss.squared


def fold_losses(pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
    by_leverage = folds.one_row_each and len(pool) < 64 and not any(b.learns_its_span for b in pool.whole.blocks)
    losses = Losses.empty(len(pool), folds.sizes.shape)
    try:
        require_support(family_of(pool.whole), sample)
        if by_leverage or not needs_no_rows(pool, loss):
            return _from_predictions(pool, sample, folds, loss)
        _from_r_factors(pool, sample, folds, losses)
        losses.stamps[sample.stamp()] = 0
    except Failure as failure:
        losses.failures.mark(slice(None), failure)
    return losses


def _from_r_factors(pool: Pool, sample: Sample, folds: Folds, losses: Losses) -> None:
    flat, done = losses.folds.reshape(len(pool), -1), 0
    for r_factors in Reducer(pool.whole, sample).by_fold(folds):
        some = slice(done, done := done + len(r_factors.train))
        np.divide(sums_of_squares(r_factors, pool.members)[1], folds.sizes.ravel()[some], out=flat[:, some])


def _from_predictions(pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
    design = SharedDesign(pool.whole, sample)

    def predict(member: int) -> OutOfFold:
        return out_of_fold(pool.model(member), sample, folds, loss.needs, design.basis(pool.members[member])[0])

    return refitting.fold_losses(pool, sample, folds, loss, predict)
