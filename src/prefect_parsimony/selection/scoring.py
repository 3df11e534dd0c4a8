"""The first half of the procedure: score and cross-validate every candidate, then do what waits for those scores."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.engines.combination import Combination
from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.selection.decision.optimism import (
    by_entry,
    has_challengers,
    pick_of,
    plan_searches,
    repeat_search,
)
from prefect_parsimony.selection.decision.scoreboard import Scoreboard, SearchOptimism
from prefect_parsimony.selection.decision.screening import shortlist_batches
from prefect_parsimony.selection.lineup import line_up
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
    if measures or any(isinstance(search, Combination) for search in study.searches):
        board = Scoreboard.of(lineup, fits, losses, study.folds.sizes)
        lineup, combined = _with_combinations(study, board)
        searches = plan_searches(study, board) if measures else []
        more, gaps = runner.map("Checking the searches", study, (cross_validate, combined), (repeat_search, searches))
        return Scores(lineup, fits, losses + more, by_entry(gaps) if optimism is None else optimism)
    return Scores(lineup, fits, losses, optimism or {})


def _with_combinations(study: Study, board: Scoreboard) -> tuple[Lineup, list[Batch]]:
    """An entry whose models all failed gives no part, and a combination of fewer than two is left out."""
    lineup, batches = board.lineup, []
    for search in study.searches:
        if isinstance(search, Combination):
            picks = [pick_of(study, board, _named(study, board, name)) for name in search.names]
            if len(parts := tuple(board.lineup.model(pick) for pick in picks if pick is not None)) > 1:
                batches.append(Batch(np.array([len(lineup)]), search.of(parts)))
                lineup = Lineup((*lineup.pools, batches[-1].pool))
    return lineup, batches


def _named(study: Study, board: Scoreboard, name: str) -> Flags:
    """The candidates of the entry with this name, or the one of a grid that has it."""
    entries = [position for position, entry in enumerate(study.spec.candidates) if entry.name == name]
    entries = entries or [position for position, entry in enumerate(study.spec.candidates) if name in entry.aliases]
    flags = np.isin(board.entry, entries)
    for pool, numbers in board.lineup:
        flags[numbers] |= [model.name == name for model in pool.listed] or pool.whole.name == f"{name}: "
    return flags
