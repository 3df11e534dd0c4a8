"""Which candidates of a search too large to cross-validate whole are cross-validated."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.selection.decision.choice import rank
from prefect_parsimony.selection.decision.rules import ByCriteria
from prefect_parsimony.selection.decision.scoreboard import Scoreboard
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.batches import Batch, Scored, Validated, cut
from prefect_parsimony.selection.work.cost import ALWAYS_CROSS_VALIDATED, is_screened

_SIMPLEST_IN_BAND = 64
_MOST_TRIED = 4 * ALWAYS_CROSS_VALIDATED


def shortlist_batches(study: Study, lineup: Lineup, fits: Sequence[Scored], losses: Sequence[Validated]) -> list[Batch]:
    """What is still to cross-validate. A failure there changes the ranking, so ask again until nothing is left."""
    screened = [(pool, numbers) for pool, numbers in lineup if is_screened(study, pool)]
    if not screened:
        return []
    board = Scoreboard.of(lineup, fits, losses, study.folds.sizes)
    batches: list[Batch] = []
    boards = [board]
    if board.fits.separated.any():  # their penalised fits place them well enough for a shortlist
        boards.append(replace(board, fits=replace(board.fits, separated=np.zeros_like(board.fits.separated))))
    for pool, numbers in screened:
        rankings = (rank(study, each, each.ranked, int(board.fits.basis[numbers].max())) for each in boards)
        shortlists = [_shortlist(ranking, board, numbers) for ranking in rankings if ranking]
        if shortlists and board.tried[numbers].sum() < _MOST_TRIED:
            wanted = np.unique(np.concatenate(shortlists))
            batches += cut(
                study, pool, numbers.start, wanted[~board.tried[numbers][wanted]], folds=study.folds.sizes.size
            )
    return batches


def _shortlist(ranking: ByCriteria, board: Scoreboard, numbers: slice) -> Ints:
    """The simplest in the delta band, the BIC pick and the best of each size, filled up with the best by criterion."""
    delta, k = ranking.criteria.delta[numbers], board.size[numbers]
    order = np.argsort(delta, kind="stable")[: np.isfinite(delta).sum()]
    if not len(order):
        return order
    band = order[ranking.inside[numbers][order]]
    needed = [
        *band[np.argsort(k[band], kind="stable")[:_SIMPLEST_IN_BAND]],
        np.nanargmin(ranking.criteria.bic_delta[numbers]),
        *order[np.unique(k[order], return_index=True)[1]],
    ]
    wanted = list(dict.fromkeys([*needed, *order[:ALWAYS_CROSS_VALIDATED]]))
    return np.sort(wanted[: max(ALWAYS_CROSS_VALIDATED, len(set(needed)))])
