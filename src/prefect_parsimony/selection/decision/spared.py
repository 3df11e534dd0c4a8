"""The entries that a costly job's half-samples can do without."""

import numpy as np

from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.study import Study

_CLEARLY = 2  # paired standard errors


def spared_entries(study: Study, decision: Decision) -> frozenset[int]:
    """All, if the chosen model has no terms to be stable. Otherwise the entries without terms that clearly trail it.

    The rules take a model without terms only where it leads. Another stretch of time may well have another leader.
    """
    board = decision.board
    if not decision.model.engine.has_size:
        return frozenset(range(len(study.spec.candidates)))
    if study.folds.train_before is not None:
        return frozenset()
    gap, se = board.gaps(decision.chosen)
    stays = ~(gap > _CLEARLY * se)
    for pool, numbers in board.lineup:
        stays[numbers] |= pool.engine.has_size
        if stays[numbers].any():
            stays |= np.isin(board.entry, [part.entry for part in pool.whole.parts])
    return frozenset(np.setdiff1d(board.entry, board.entry[stays]).tolist())
