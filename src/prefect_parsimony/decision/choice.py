"""From a scoreboard to one choice. It is never a vote."""

from dataclasses import dataclass
from typing import Any

from prefect_parsimony.arrays import Flags
from prefect_parsimony.decision import assumptions, criteria, rules
from prefect_parsimony.decision.rules import ByCriteria, ByCv
from prefect_parsimony.decision.scoreboard import Scoreboard
from prefect_parsimony.models.model import Model
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.choice import Rule
from prefect_parsimony.study import Study


@dataclass(frozen=True, eq=False)
class Decision:
    board: Scoreboard
    by_criteria: ByCriteria | None
    by_cv: ByCv
    doubts: list[Finding]
    """Why criteria do not bind."""
    rule: Rule
    because: Any
    chosen: int
    refitted: frozenset[int] = frozenset()

    @property
    def model(self) -> Model:
        return self.board.lineup.model(self.chosen)

    @property
    def criteria_bind(self) -> bool:
        return self.by_criteria is not None and not self.doubts

    @property
    def picks(self) -> dict[str, int]:
        return _picks(self.by_criteria, self.by_cv)


def _picks(by_criteria: ByCriteria | None, by_cv: ByCv) -> dict[str, int]:
    picks = {"one_se": by_cv.one_se, "paired_se": by_cv.paired_se}
    return {"delta": by_criteria.delta, **picks, "bic": by_criteria.bic} if by_criteria else picks


def rank(study: Study, board: Scoreboard, eligible: Flags) -> ByCriteria | None:
    fits, cutoffs = board.fits, study.spec.rules
    scores = criteria.compute(
        fits.k, fits.loglik, board.ranked, board.prior, len(study.sample), cutoffs.small_sample_ratio
    )
    return rules.by_criteria(scores, fits.k, eligible, cutoffs.delta, board.redundant) if scores else None


def choose(study: Study, board: Scoreboard) -> Decision:
    """Some candidate must have a CV loss."""
    by_criteria, by_cv = rank(study, board, board.eligible), rules.by_cv(board)
    doubts = assumptions.doubts(board.lineup.model(by_criteria.best), study.sample) if by_criteria else []
    asked, picks = study.spec.rules.decide_by, _picks(by_criteria, by_cv)

    def decided(rule: Rule, because: str, chosen: int | None = None) -> Decision:
        return Decision(board, by_criteria, by_cv, doubts, rule, because, picks[rule] if chosen is None else chosen)

    if asked in ("one_se", "paired_se"):
        return decided(asked, "decide_by")
    if by_criteria is None:
        return decided("paired_se", "no_criteria")
    if doubts:
        return decided("paired_se", "criteria_do_not_bind")
    if asked:
        return decided(asked, "decide_by")
    if study.spec.goal == "explain":
        return decided("bic", "goal")
    if (both := by_criteria.inside & by_cv.inside).any():
        return decided(
            "both_bands",
            "goal",
            rules.simplest_by_criterion(both, board.fits.k, by_criteria.criteria.delta, board.redundant),
        )
    return decided("paired_se", "bands_apart")
