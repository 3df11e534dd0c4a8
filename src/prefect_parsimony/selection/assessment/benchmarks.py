"""The benchmarks that a model is shown beside."""

import numpy as np

from prefect_parsimony.engines.model import Model
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.listing import shown_candidates

_MOST = 4


def leading_benchmarks(decision: Decision) -> dict[str, Model]:
    """By name, the best of each benchmark's entry by cross-validation, and of those the best few."""
    board = decision.board
    if not board.benchmark.any():
        return {}
    names, by_entry = shown_candidates(board, decision), dict[int, int]()
    scored = [number for number in names if board.benchmark[number] and np.isfinite(board.cv_mean[number])]
    for number in sorted(scored, key=board.cv_mean.__getitem__):
        by_entry.setdefault(int(board.entry[number]), number)
    return {names[number]: board.lineup.model(number) for number in list(by_entry.values())[:_MOST]}
