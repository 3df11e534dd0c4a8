"""The models that the evidence does not clearly put behind the chosen one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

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
        return board.cv_mean / (abs(board.cv_mean[decision.chosen]) or 1.0)
    return ranking.criteria.bic_delta if decision.rule == "bic" else ranking.criteria.delta


def _close(decision: Decision) -> Flags:
    ranking, board = decision.by_criteria, decision.board

    def by_cv() -> Flags:
        gap, gap_se = board.gaps(decision.chosen)
        return np.asarray(gap <= 2 * gap_se)

    if ranking is None or not decision.criteria_valid:
        return by_cv()
    if decision.rule == "bic":
        return ranking.criteria.bic_delta < ranking.cutoff
    if decision.rule in ("delta", "both_bands"):
        close = ranking.inside.copy()
        close[decision.by_cv.paired_se] = True
        return close if decision.ranked.all() else close | (by_cv() & ~decision.ranked)
    return by_cv() | (ranking.inside & decision.ranked[decision.chosen])


def _off_the_path(study: Study, decision: Decision) -> Iterator[str]:
    """The identities of rivals that a search passed over, or that lie one move from the chosen model.

    They were never cross-validated, so the criterion judges them.
    """
    board, ranking, chosen = decision.board, decision.by_criteria, decision.chosen
    if ranking is None or not decision.ranked[chosen]:
        return
    name = "bic" if decision.rule == "bic" else ranking.criteria.name
    listed = getattr(ranking.criteria, name)
    limit = max(np.nanmin(listed) + ranking.cutoff, listed[chosen] + _TIE)
    for search, (pool, at) in product(study.searches, board.lineup):
        if search.is_fixed or pool.whole.is_benchmark or not (search.gave(pool) and decision.ranked[at].any()):
            continue
        members = search.neighbours(decision.model, pool, study.evaluator)
        members = members if pool.near_misses is None else np.vstack([members, pool.near_misses])
        if not members.size:
            continue
        members = np.array(list({member.tobytes(): member for member in members}.values()))
        anchor = chosen if at.start <= chosen < at.stop else at.start + int(np.nanargmin(listed[at]))
        others = replace(pool, members=np.vstack([pool.members[anchor - at.start], members]))
        values = _gaps_to_the_first(study, others, name) + listed[anchor]
        pads = others.extending(decision.model) & (values >= listed[chosen] - _TIE)
        competed = {pool.model(number).identity for number in range(len(pool))}
        for number in np.flatnonzero((values < limit) & ~pads).tolist():
            if (identity := others.model(number).identity) not in competed:
                yield identity


def _gaps_to_the_first(study: Study, pool: Pool, criterion: str) -> Floats:
    """NaN for a model that fails. A guided search's are scored as it scored them, by their quicker proxies."""
    pool = pool.narrowed
    fits = study.evaluator.scorer(pool.searched)(pool.members)
    if fits.failures.any[0]:
        return np.full(len(pool), np.nan)
    values = criteria.values(fits.k, fits.loglik, fits.bases[fits.basis[0]].rows)[criterion]
    return np.where(fits.failures.any, np.nan, values - values[0])
