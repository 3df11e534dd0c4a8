"""The models that the evidence does not clearly put behind the chosen one."""

from collections.abc import Iterator

import numpy as np

from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.core.pool import Pool
from prefect_parsimony.decision import criteria
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.pipeline.study import Study

_TIE = 1e-7


def count_rivals(study: Study, decision: Decision) -> int:
    """A model that only pads the chosen one, adding terms and scoring no better, is no rival."""
    board, chosen = decision.board, decision.chosen
    extends = np.concatenate([pool.extending(decision.model) for pool in board.lineup.pools])
    scores = _deciding_scores(decision)
    rivals = _close(decision) & ~(extends & (scores >= scores[chosen] - _TIE * (1 + abs(scores[chosen]))))
    rivals[chosen] = False
    rivals &= ~board.benchmark
    return int(rivals.sum()) + len(set(_off_the_path(study, decision)))


def _deciding_scores(decision: Decision) -> Floats:
    ranking, board = decision.by_criteria, decision.board
    if ranking is None or not decision.criteria_valid or not decision.ranked[decision.chosen]:
        return board.cv_mean / (board.cv_mean[decision.chosen] or 1.0)
    return ranking.criteria.bic_delta if decision.rule == "bic" else ranking.criteria.delta


def _close(decision: Decision) -> Flags:
    ranking, board = decision.by_criteria, decision.board
    gap, gap_se = board.gaps(decision.chosen)
    close = gap <= 2 * gap_se
    if ranking is None or not decision.criteria_valid:
        return close
    if decision.rule == "bic":
        return ranking.criteria.bic_delta < ranking.cutoff
    if decision.rule in ("delta", "both_bands"):
        picked = np.arange(len(close)) == decision.by_cv.paired_se
        return ranking.inside | picked | (close & ~decision.ranked)
    return close | (ranking.inside & decision.ranked[decision.chosen])


def _off_the_path(study: Study, decision: Decision) -> Iterator[str]:
    """The identities of rivals that a stepwise search passed over, or that lie one move from the chosen model.

    They were never cross-validated, so the criterion judges them.
    """
    board, ranking, chosen = decision.board, decision.by_criteria, decision.chosen
    if ranking is None or not decision.ranked[chosen]:
        return
    name = "bic" if decision.rule == "bic" else ranking.criteria.name
    listed = getattr(ranking.criteria, name)
    limit = max(np.nanmin(listed) + ranking.cutoff, listed[chosen] + _TIE)
    rows = board.fits.bases[board.fits.basis[chosen]].rows
    for search in study.searches:
        paths = [pool for pool in board.lineup.pools if pool.whole is search.whole]
        scored = [pool.near_misses for pool in paths if pool.near_misses is not None]
        members = np.vstack([*scored, search.neighbours(decision.model)])
        if not members.size or not any(decision.ranked[at].any() for pool, at in board.lineup if pool in paths):
            continue
        members = np.unique(members, axis=0)
        pool, fits = Pool(search.whole, members), study.evaluator.scorer(search.whole)(members)
        values = criteria.values(fits.k, fits.loglik, rows)[name]
        pads = pool.extending(decision.model) & (values >= listed[chosen] - _TIE)
        competed = {each.model(number).identity for each in paths for number in range(len(each))}
        for number in np.flatnonzero((values < limit) & ~pads & ~fits.failures.any).tolist():
            if (identity := pool.model(number).identity) not in competed:
                yield identity
