"""How far a searched or tuned model's own CV loss is optimistic, because the same rows chose it.

Within one entry the rules compare like with like. Against another entry's models, the optimism is added to the loss.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Lineup, Pool
from prefect_parsimony.engines.search import PoolEvaluator
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.decision import rules
from prefect_parsimony.selection.decision.scoreboard import Scoreboard, SearchOptimism
from prefect_parsimony.selection.nesting import SPLIT_FOLDS, folds_agree, inner_folds, is_large, outer_folds
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import has_criteria

_FAR_BEHIND = 1  # of its own standard errors


@dataclass(frozen=True, eq=False)
class SearchInFold:
    """One search, to be repeated on one fold's training rows."""

    search: int
    pick: Model
    """What it found on all rows."""
    leader: Model | None
    """Its model with the lowest CV loss, if that is smaller than the pick."""
    leader_size: float
    fold: int

    @property
    def key(self) -> str:
        return f"search-{self.search}-{self.fold}"


@dataclass(frozen=True)
class FoldOptimism:
    """On one fold's test rows, the loss of the fold's own models above that of the models from all rows."""

    entry: int
    gaps: SearchOptimism
    weight: float


def pick_by_criterion(study: Study, fits: Fits, usable: Flags, prior: Floats | float = 1.0) -> int | None:
    """The delta rule's pick among the usable, or BIC's if the goal is to explain."""
    usable = usable & ~fits.failures.any & np.isfinite(fits.loglik)
    if not usable.any():
        return None
    cutoffs, rows = study.spec.rules, fits.bases[fits.basis[usable].max()].rows
    scores = criteria.compute(fits.k, fits.loglik, usable, np.ones(len(usable)) * prior, rows, cutoffs)
    ranking = scores and rules.by_criteria(scores, np.round(fits.k), usable, cutoffs.delta, fits.aliased)
    if not ranking:
        return None
    return ranking.bic if study.spec.goal == "explain" else ranking.delta


def pick_of(study: Study, board: Scoreboard, among: Flags) -> int | None:
    """An entry's own pick: by criterion, or without one by the lowest CV loss."""
    among = among & np.isfinite(board.cv_mean)
    if (pick := pick_by_criterion(study, board.fits, among, board.prior)) is not None:
        return pick
    return _leader(board, among) if among.any() else None


def has_challengers(study: Study, lineup: Lineup) -> bool:
    """Whether a search meets models whose losses are less optimistic than its own."""
    several = len(study.spec.candidates) > 1
    return several and not before_format(2) and not all(_is_searched(study, pool) for pool in lineup.pools)


def plan_searches(study: Study, board: Scoreboard) -> list[SearchInFold]:
    plans = []
    for position, search in enumerate(study.searches):
        own = board.entry == search.whole.entry
        if _is_searched(study, search.guess()) and (pick := pick_of(study, board, own)) is not None:
            model, leader = board.lineup.model(pick), _leader(board, own)
            smaller = board.lineup.model(leader) if board.size[leader] < board.size[pick] else None
            trails = board.cv_mean[leader] - np.nanmin(board.cv_mean) > _FAR_BEHIND * board.cv_se[leader]
            folds = range(min(study.folds.count, SPLIT_FOLDS))
            if is_large(study) and study.folds.train_before is not None:  # only the last trains on nearly all rows
                folds = folds[-1:]
            elif is_large(study) and (trails or folds_agree(study, board.cv_mean[pick], board.cv_se[pick])):
                folds = folds[:1]
            plans += [SearchInFold(position, model, smaller, board.size[leader], fold) for fold in folds]
    return plans


def repeat_search(study: Study, plan: SearchInFold) -> FoldOptimism:
    """A fold in which one of the models cannot be scored has no weight."""
    folds, loss = outer_folds(study, min(study.folds.count, SPLIT_FOLDS)), study.loss
    train, test = folds.split(study.sample, 0, plan.fold)
    nothing = FoldOptimism(plan.pick.entry, SearchOptimism(), 0.0)
    evaluator = PoolEvaluator(train, inner_folds(study, train, 1) or folds, loss)
    pool = study.searches[plan.search].explore(evaluator)
    fits = evaluator.score(pool)
    usable = ~fits.failures.any & np.isfinite(fits.loglik)
    if (pick := pick_by_criterion(study, fits, usable)) is None:
        return nothing

    def gap(own: int, optimistic: Model) -> float:
        if (honest := pool.model(own)).identity == optimistic.identity:
            return 0.0
        predicted = (model.fit(train).forecast(test).values(loss.needs) for model in (honest, optimistic))
        fair, too_low = (loss.mean(test, study.as_served(each, train, test)) for each in predicted)
        return fair - too_low

    try:
        of_pick = of_leader = gap(pick, plan.pick)
        if plan.leader:  # its counterpart is the fold's best model of about that size
            distance = np.where(usable, np.abs(np.round(fits.k) - plan.leader_size), np.inf)
            like = int(np.argmax(np.where(distance == distance.min(), fits.loglik, -np.inf)))
            of_leader = gap(like, plan.leader)
    except Failure:
        return nothing
    gaps = SearchOptimism(of_pick, of_leader)
    return FoldOptimism(plan.pick.entry, gaps, float(test.prior_weights.sum())) if np.isfinite(gaps).all() else nothing


def by_entry(results: Sequence[FoldOptimism]) -> dict[int, SearchOptimism]:
    found = {}
    for entry in dict.fromkeys(each.entry for each in results if each.weight):
        gaps, weights = zip(*((each.gaps, each.weight) for each in results if each.entry == entry), strict=True)
        found[entry] = SearchOptimism(*np.maximum(np.average(gaps, axis=0, weights=weights), 0).tolist())
    return found


def with_optimism(study: Study, board: Scoreboard, searched: Mapping[int, SearchOptimism]) -> Scoreboard:
    """`searched` has the optimism of the searches that were repeated. That of grids and paths is in the fold losses."""
    if not has_challengers(study, board.lineup):
        return board
    optimism, of_picks = np.zeros(len(board.lineup)), {}
    for entry in range(len(study.spec.candidates)):
        own = (board.entry == entry) & np.isfinite(board.cv_mean)
        if own.sum() < 2 and entry not in searched:
            continue
        if (pick := pick_of(study, board, own)) is None:
            continue
        if np.isfinite(board.fits.loglik[pick]):
            amounts = searched.get(entry, SearchOptimism())
            known = {board.size[_leader(board, own)]: amounts.leader, board.size[pick]: amounts.pick}
        else:
            known = {board.size[pick]: _of_tuning(board, own)}
        optimism[own] = _by_size(board.size[own], known)
        of_picks[entry] = optimism[pick]
    for pool, numbers in board.lineup:
        if parts := pool.whole.parts:  # optimism is a covariance with the response, so it averages as predictions do
            optimism[numbers] = np.dot(pool.whole.part_shares, [of_picks.get(part.entry, 0.0) for part in parts])
    return replace(board, optimism=optimism, searched=dict(searched))


def _leader(board: Scoreboard, own: Flags) -> int:
    return int(np.nanargmin(np.where(own, board.cv_mean, np.nan)))


def _is_searched(study: Study, pool: Pool) -> bool:
    return pool.search is not None and has_criteria(study, pool)


def _of_tuning(board: Scoreboard, own: Flags) -> float:
    losses = np.concatenate([batch.losses.folds[own[batch.candidates]] for batch in board.validated])
    honest = np.average(as_other_folds_prefer(losses, board.sizes, np.zeros(len(losses))), weights=board.sizes)
    return max(float(honest - board.cv_mean[own].min()), 0.0)


def as_other_folds_prefer(losses: Floats, sizes: Floats, surcharges: Floats) -> Floats:
    """Each fold's loss under the setting that the other folds prefer, as in Tibshirani and Tibshirani (2009).

    `losses` are per setting, repeat and fold, and the preference adds a surcharge to each setting's.
    """
    totals = (losses + surcharges[:, None, None]) * sizes
    preferred = np.argmin(totals.sum(axis=2, keepdims=True) - totals, axis=0)
    return np.take_along_axis(losses, preferred[None], axis=0)[0]


def _by_size(sizes: Floats, known: dict[float, float]) -> Floats:
    """The entry's smallest model was not found by search, so it carries none. Other sizes are interpolated."""
    if np.inf in known:
        return np.full(len(sizes), known[np.inf])
    points = sorted((known | {sizes.min(): 0.0}).items())
    return np.asarray(np.interp(sizes, *np.transpose(points)))
