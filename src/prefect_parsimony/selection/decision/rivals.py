"""The models that the evidence does not clearly put behind the chosen one."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import searched
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.rules import ByCriteria
from prefect_parsimony.selection.study import Study

_TIE = 1e-7


class Rivals(NamedTuple):
    competed: Flags
    passed_over: int


def rivals_of(study: Study, decision: Decision, confidence_set: Collection[int]) -> Rivals:
    """A model that only pads the chosen one, adding terms and scoring no better, is no rival."""
    board, chosen, ranking = decision.board, decision.chosen, decision.by_criteria
    extends = np.concatenate([pool.extending(decision.model) for pool in board.lineup.pools])
    scores = _deciding_scores(decision)
    pads = extends & (scores >= scores[chosen] - _TIE * (1 + abs(scores[chosen])))
    if ranking:
        pads &= ~(ranking.criteria.bic_delta < ranking.criteria.bic_delta[chosen] - _TIE)
    rivals = (_close(decision) | _not_ruled_out(decision, confidence_set)) & ~pads & ~board.benchmark
    rivals[chosen] = False
    if not before_format(3):
        rivals = _one_for_each_path(decision, rivals)
    return Rivals(rivals, len(set(_off_the_path(study, decision))))


def is_one_path(decision: Decision) -> bool:
    """Whether all that could be chosen are steps of one penalised path."""
    board = decision.board
    allowed = ~board.benchmark & ~board.fits.failures.any
    return [pool.search for pool, at in board.lineup if allowed[at].any()] == ["path"] and not before_format(3)


def _one_for_each_path(decision: Decision, rivals: Flags) -> Flags:
    """The steps of a penalised path are one model at several strengths. Only its constant is another."""
    board, rivals = decision.board, rivals.copy()
    for pool, at in board.lineup:
        if pool.search != "path":
            continue
        steps = [each for each in range(at.start, at.stop) if rivals[each] and not board.lineup.model(each).is_constant]
        rivals[steps] = False
        is_own = at.start <= decision.chosen < at.stop and not decision.model.is_constant
        if steps and not is_own:
            rivals[min(steps, key=board.compared.__getitem__)] = True
    return rivals


def close_by_criteria(ranking: ByCriteria, rule: str, chosen: int) -> Flags:
    """Not clearly worse by the deciding criterion, or not behind the chosen model by BIC."""
    scores = ranking.criteria
    deciding = scores.bic_delta if rule == "bic" else scores.delta
    return (deciding < _reach(ranking)) | (scores.bic_delta < scores.bic_delta[chosen] + ranking.cutoff)


def _reach(ranking: ByCriteria) -> float:
    return max(ranking.cutoff, criteria.CLEARLY_WORSE)


def _deciding_scores(decision: Decision) -> Floats:
    ranking, board = decision.by_criteria, decision.board
    if ranking is None or not decision.criteria_valid or not decision.ranked[decision.chosen]:
        return board.compared / (abs(board.compared[decision.chosen]) or 1.0)
    return ranking.criteria.bic_delta if decision.rule == "bic" else ranking.criteria.delta


def _close(decision: Decision) -> Flags:
    ranking, board = decision.by_criteria, decision.board

    def by_cv() -> Flags:
        gap, gap_se = board.gaps(decision.chosen)
        return np.asarray(gap <= 2 * gap_se)

    if ranking is None or not decision.criteria_valid or not decision.ranked[decision.chosen]:
        return by_cv()
    close = close_by_criteria(ranking, decision.rule, decision.chosen)
    if decision.rule == "bic":
        return close
    if decision.rule in ("delta", "both_bands"):
        close[decision.by_cv.paired_se] = True
        return close if decision.ranked.all() else close | (by_cv() & ~decision.ranked)
    return close | by_cv()


def _not_ruled_out(decision: Decision, confidence_set: Collection[int]) -> Flags:
    """The set's test has little power, so valid criteria may overrule it. A constant in it is always a rival."""
    board, ranking = decision.board, decision.by_criteria
    members = np.zeros(len(board.lineup), dtype=bool)
    members[list(confidence_set)] = True
    if ranking and decision.criteria_valid and decision.chosen in confidence_set:
        scores = _deciding_scores(decision)
        members &= ~(decision.ranked & decision.ranked[decision.chosen] & (scores > criteria.RULED_OUT))
    members[[number for number in confidence_set if board.lineup.model(number).is_constant]] = True
    return members


def _off_the_path(study: Study, decision: Decision) -> Iterator[str]:
    """The identities of rivals that a search passed over, or that lie one move from the chosen model.

    They were never cross-validated, so the criterion judges them.
    """
    board, ranking, chosen = decision.board, decision.by_criteria, decision.chosen
    if ranking is None or not decision.ranked[chosen]:
        return
    name = "bic" if decision.rule == "bic" else ranking.criteria.name
    listed = getattr(ranking.criteria, name)
    limit = max(np.nanmin(listed) + _reach(ranking), listed[chosen] + _TIE)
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
    fits = study.evaluator.scorer(searched(pool))(pool.members)
    if fits.failures.any[0]:
        return np.full(len(pool), np.nan)
    values = criteria.values(fits.k, fits.loglik, fits.bases[fits.basis[0]].rows)[criterion]
    return np.where(fits.failures.any | fits.separated, np.nan, values - values[0])
