"""The named rules. They fit nothing, and each returns its cut-off with its pick."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.engines.protocols import DropsTerms
from prefect_parsimony.selection.criteria import Criteria
from prefect_parsimony.selection.decision.scoreboard import Scoreboard

# Scores this close differ only by rounding, as when one model is written in two ways.
_CRITERION_TIE = 1e-7
_LOSS_TIE = 1e-9
_CLEAR_GAP = 3  # paired standard errors


@dataclass(frozen=True, eq=False)
class ByCriteria:
    criteria: Criteria
    best: int
    cutoff: float
    inside: Flags
    delta: int
    bic: int


@dataclass(frozen=True, eq=False)
class ByCv:
    leader: int
    limit: float
    inside: Flags
    gap: Floats
    gap_se: Floats
    paired: Flags
    one_se: int
    paired_se: int

    @property
    def clearly_behind(self) -> Flags:
        return self.gap > _CLEAR_GAP * self.gap_se


def lowest(among: Flags, scores: Floats, tie: float, redundant: Flags) -> int:
    """The earliest of those with the lowest score. A searched model with a redundant term yields to its equal."""
    tied = among & (scores <= scores[among].min() + tie)
    return int(np.argmax(lean if (lean := tied & ~redundant).any() else tied))


def simplest_by_criterion(among: Flags, size: Floats, delta: Floats, redundant: Flags) -> int:
    return lowest(among & (size == size[among].min()), delta, _CRITERION_TIE, redundant)


def by_criteria(
    criteria: Criteria, size: Floats, eligible: Flags, cutoff: float, redundant: Flags
) -> ByCriteria | None:
    ranked = np.isfinite(criteria.delta) & eligible
    if not ranked.any():
        return None
    best, bic = (lowest(ranked, scores, _CRITERION_TIE, redundant) for scores in (criteria.delta, criteria.bic_delta))
    inside = criteria.delta < cutoff
    inside[best] = True
    delta = simplest_by_criterion(inside & ranked, size, criteria.delta, redundant)
    return ByCriteria(criteria, best, cutoff, inside, delta, bic)


def by_cv(board: Scoreboard) -> ByCv:
    mean = board.compared
    tie = _LOSS_TIE * abs(float(np.nanmin(mean)))
    leader = lowest(board.eligible, mean, tie, board.redundant)
    limit = float(mean[leader] + board.cv_se[leader])
    inside = mean <= limit + tie
    gap, gap_se = board.gaps(leader)
    paired = inside & (gap <= gap_se + tie)
    return ByCv(
        leader, limit, inside, gap, gap_se, paired, _simplest(board, inside, tie), _simplest(board, paired, tie)
    )


def _simplest(board: Scoreboard, among: Flags, tie: float) -> int:
    size = board.size
    if (counted := among & np.isfinite(size)).any():
        smallest = counted & (size == size[counted].min())
        model = board.lineup.model(best := lowest(smallest, board.compared, tie, board.redundant))
        equals = ((int(number), board.lineup.model(int(number))) for number in np.flatnonzero(smallest))
        return best if (simpler := DropsTerms.of(model.engine).simplest_like(model, equals)) is None else simpler
    # Only models without a size are left. A grid that runs from the simplest fields its first one here.
    among = among.copy()
    for sequence in np.unique(board.sequence[among & (board.sequence >= 0)]):
        among[np.flatnonzero(among & (board.sequence == sequence))[1:]] = False
    # A stack's loss pays for the choice among its parts, and the loss of its luckiest part does not.
    return lowest(among & ~board.stacked_in(among), board.compared, tie, board.redundant)
