"""The first half of the procedure: score and cross-validate every candidate, then do what waits for those scores."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.engines.combination import Combination
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.selection.decision.optimism import (
    by_entry,
    has_challengers,
    pick_of,
    plan_searches,
    repeat_search,
    with_optimism,
)
from prefect_parsimony.selection.decision.scoreboard import Scoreboard, SearchOptimism
from prefect_parsimony.selection.decision.screening import shortlist_batches
from prefect_parsimony.selection.lineup import line_up
from prefect_parsimony.selection.stacking import StackPlan, stack
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.batches import (
    Batch,
    Scored,
    Validated,
    criteria_batches,
    cross_validate,
    cv_batches,
    score,
)
from prefect_parsimony.selection.work.runners import Runner


class Scores(NamedTuple):
    lineup: Lineup
    fits: list[Scored]
    losses: list[Validated]
    optimism: Mapping[int, SearchOptimism]
    """Of each entry's search."""


def score_candidates(study: Study, runner: Runner, optimism: Mapping[int, SearchOptimism] | None = None) -> Scores:
    """Given `optimism`, no search is repeated to measure it."""
    runner.begin("Lining up the candidates")
    lineup = runner.call(line_up, study)
    work = (score, criteria_batches(study, lineup)), (cross_validate, cv_batches(study, lineup))
    fits, losses = runner.map("Criteria and cross-validation", study, *work)
    while shortlist := shortlist_batches(study, lineup, fits, losses):
        losses += runner.map("Cross-validating the shortlist", study, (cross_validate, shortlist))[0]
    measures = optimism is None and has_challengers(study, lineup)
    combinations = [search for search in study.searches if isinstance(search, Combination)]
    if not (measures or combinations):
        return Scores(lineup, fits, losses, optimism or {})
    board, batches = Scoreboard.of(lineup, fits, losses, study.folds.sizes), []
    # An entry whose models all failed gives no part, and a combination of fewer than two is left out.
    picks = {search: own for search in combinations if len(own := _picks(study, board, search)) > 1}
    for search, own in picks.items():
        if not search.is_stacked:
            parts = tuple(map(lineup.model, own))
            batches.append(Batch(np.array([len(lineup)]), search.of(parts, _stated_shares(study, search, parts))))
            lineup = Lineup((*lineup.pools, batches[-1].pool))
    searches = plan_searches(study, board) if measures else []
    more, gaps = runner.map("Checking the searches", study, (cross_validate, batches), (repeat_search, searches))
    scores = Scores(lineup, fits, losses + more, by_entry(gaps) if optimism is None else optimism)
    stacks = {search: own for search, own in picks.items() if search.is_stacked}
    return (
        _with_stacks(study, runner, scores, with_optimism(study, board, scores.optimism), stacks) if stacks else scores
    )


def _with_stacks(
    study: Study, runner: Runner, scores: Scores, board: Scoreboard, picks: Mapping[Combination, list[int]]
) -> Scores:
    """A stack that gives everything to one part is that part, which competes already."""
    optimism = np.zeros(len(board.lineup)) if board.optimism is None else board.optimism
    plans = [
        StackPlan(search.whole.entry, tuple(map(board.lineup.model, own)), tuple(optimism[own].tolist()))
        for search, own in picks.items()
    ]
    (results,) = runner.map("Stacking", study, (stack, plans))
    for search, plan, result in zip(picks, plans, results, strict=True):
        if len(kept := [pair for pair in zip(plan.parts, result.shares, strict=True) if pair[1]]) > 1:
            scores = scores._replace(
                lineup=Lineup((*scores.lineup.pools, search.of(*zip(*kept, strict=True)))),
                losses=[*scores.losses, Validated(np.array([len(scores.lineup)]), result.losses)],
            )
    return scores


def _stated_shares(study: Study, search: Combination, parts: tuple[Model, ...]) -> tuple[float, ...]:
    """The share of a part that failed goes to the others."""
    stated = search.whole.params.get("shares", {})
    rest = (1 - sum(stated.values())) / (len(search.names) - len(stated))
    shares = [stated.get(study.spec.candidates[part.entry].name, stated.get(part.name, rest)) for part in parts]
    return tuple(share / sum(shares) for share in shares) if stated else ()


def _picks(study: Study, board: Scoreboard, search: Combination) -> list[int]:
    picks = (pick_of(study, board, _named(study, board, name)) for name in search.names)
    return [pick for pick in picks if pick is not None]


def _named(study: Study, board: Scoreboard, name: str) -> Flags:
    """The candidates of the entry with this name, or the one of a grid that has it."""
    entries = [position for position, entry in enumerate(study.spec.candidates) if entry.name == name]
    entries = entries or [position for position, entry in enumerate(study.spec.candidates) if name in entry.aliases]
    flags = np.isin(board.entry, entries)
    for pool, numbers in board.lineup:
        flags[numbers] |= [model.name == name for model in pool.listed] or pool.whole.name == f"{name}: "
    return flags
