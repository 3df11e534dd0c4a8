"""The entries that a costly job's replays do without."""

import numpy as np

from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import Spared


def spared_entries(study: Study, decision: Decision) -> Spared:
    """Half-samples also leave out the entries that have no terms to be stable, and all if the chosen model has none."""
    lost, every = _lost(study, decision), frozenset(range(len(study.spec.candidates)))
    if not decision.model.engine.has_size:
        return Spared(lost, every)
    pools = (search.guess() for search in study.searches if not search.whole.engine.has_size)
    return Spared(lost, lost | {model.entry for pool in pools for model in pool.listed or [pool.whole]})


def _lost(study: Study, decision: Decision) -> frozenset[int]:
    """By so much that no fold's test rows can have decided it. Another stretch of time may have another leader."""
    board, by_cv = decision.board, decision.by_cv
    if study.folds.train_before is not None or study.spec.goal == "explain":
        return frozenset()
    lost, leading = board.benchmark | by_cv.clearly_behind, board.losses(by_cv.leader)
    for batch in board.validated:  # one wild fold makes the standard error as large as the gap
        lost[batch.candidates] |= (batch.losses.folds > leading).all(axis=(1, 2))
    stays = by_cv.inside | ~lost
    stays[list({decision.chosen, *decision.picks.values()})] = True
    for pool, numbers in board.lineup:
        # A stack that is not chosen is as good as the chosen model, and does without a part that has lost.
        if stays[numbers].any() and (pool.whole.entry == decision.model.entry or "stacking" not in pool.whole.params):
            stays |= np.isin(board.entry, [part.entry for part in pool.whole.parts])
    return frozenset(np.setdiff1d(board.entry, board.entry[stays]).tolist())
