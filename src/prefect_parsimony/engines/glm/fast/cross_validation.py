"""Fold losses of the candidates that share a design, each by the fastest path that is exact for it."""

from dataclasses import replace

import numpy as np

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.fast.least_squares import LeastSquares
from prefect_parsimony.engines.glm.fast.many_levels import costly_factor
from prefect_parsimony.engines.glm.fast.out_of_fold import predictions
from prefect_parsimony.engines.glm.judgement import require_support
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Losses
from prefect_parsimony.schema.failure import Failure

_CELLS_AT_ONCE = 2**22
_FEW = 16


def needs_no_rows(pool: Pool, loss: Loss) -> bool:
    """Whether R factors alone give the pool's fold losses."""
    family = family_of(pool.whole)
    return family.least_squares and not family.is_logged and loss.squared


def fold_losses(pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
    pool, losses = pool.without_idle_terms, Losses.empty(len(pool), folds.sizes.shape)
    sample = sample.only(pool.whole.columns)
    by_leverage = folds.one_row_each and len(pool) < 64 and not any(b.learns_its_span for b in pool.whole.blocks)
    try:
        require_support(family_of(pool.whole), sample)
        needs_rows = not needs_no_rows(pool, loss) or pool.whole.is_recursive(sample)
        if by_leverage or needs_rows or _is_quicker_plain(pool, sample):
            step = max(_CELLS_AT_ONCE // folds.assignment.size, 1)
            for first in range(0, len(pool), step):
                _from_predictions(pool.part(slice(first, first + step)), first, sample, folds, loss, losses)
        else:
            LeastSquares(pool.whole, sample).in_folds(pool.members, folds, losses.folds.reshape(len(pool), -1))
        losses.stamps.setdefault(sample.stamp(), 0)
    except Failure as failure:
        losses.failures.mark(slice(None), failure)
    return losses


def _is_quicker_plain(pool: Pool, sample: Sample) -> bool:
    """R factors spell out the dummies of a factor whose labels may be pooled, and each fold may pool other ones."""
    if len(pool) > _FEW or (term := costly_factor(pool.whole, sample)) is None:
        return False
    return bool(pool.whole.blocks[term].fills or pool.whole.blocks[term].rare_labels)


def _from_predictions(pool: Pool, first: int, sample: Sample, folds: Folds, loss: Loss, losses: Losses) -> None:
    """For the members from `first` on."""
    found = predictions(pool, sample, folds, loss.needs)
    losses.separated[first : first + len(pool)] = found.separated
    for member in np.flatnonzero(found.pending.any(axis=(1, 2))).tolist():
        try:
            pending, values = found.pending[member], found.values[member]
            result = refitting.out_of_fold(pool.model(member), sample, folds, loss.needs, pending, values)
        except Failure as failure:
            losses.failures.mark(first + member, failure)
        else:
            losses.separated[first + member] |= result.separated
            if result.stamp:
                losses.stamps.setdefault(result.stamp, first + member)
    if len(sound := np.flatnonzero(~losses.failures.any[first : first + len(pool)])):
        assignment, sizes = np.tile(folds.assignment, (len(sound), 1)), np.tile(folds.sizes, (len(sound), 1))
        as_repeats = replace(folds, assignment=assignment, sizes=sizes)
        found_losses = loss.by_fold(as_repeats, sample, found.values[sound].reshape(assignment.shape))
        losses.folds[first + sound] = found_losses.reshape(-1, *folds.sizes.shape)
