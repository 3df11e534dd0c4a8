"""From a scoreboard to one choice. It is never a vote."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.likelihood import QUASI
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.choice import Because, Rule
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.decision import assumptions, rules
from prefect_parsimony.selection.decision.rules import ByCriteria, ByCv
from prefect_parsimony.selection.decision.scoreboard import Scoreboard
from prefect_parsimony.selection.study import Study


@dataclass(frozen=True, eq=False)
class Decision:
    board: Scoreboard
    by_criteria: ByCriteria | None
    by_cv: ByCv
    doubts: list[Finding]
    """Why the criteria are not valid."""
    rule: Rule
    because: Because
    chosen: int
    refitted: frozenset[int] = frozenset()

    @property
    def model(self) -> Model:
        return self.board.lineup.model(self.chosen)

    @property
    def criteria_valid(self) -> bool:
        return self.by_criteria is not None and not self.doubts

    @cached_property
    def ranked(self) -> Flags:
        """The candidates whose likelihoods have the basis that the criteria's picks come from."""
        if self.by_criteria is None:
            return np.zeros(len(self.board.lineup), dtype=bool)
        return np.isfinite(self.by_criteria.criteria.delta)

    @property
    def picks(self) -> dict[str, int]:
        return _picks(self.by_criteria, self.by_cv)


def _picks(by_criteria: ByCriteria | None, by_cv: ByCv) -> dict[str, int]:
    picks = {"one_se": by_cv.one_se, "paired_se": by_cv.paired_se}
    return {"delta": by_criteria.delta, **picks, "bic": by_criteria.bic} if by_criteria else picks


def rank(study: Study, board: Scoreboard, eligible: Flags, basis: int) -> ByCriteria | None:
    """Among the likelihoods of one basis, given by its position in the board's."""
    fits, cutoffs = board.fits, study.spec.rules
    if not (alike := board.ranked & (fits.basis == basis)).any():
        return None
    kind, rows = fits.bases[basis]
    dispersion = study.sample.dispersion if kind == QUASI else None
    scores = criteria.compute(fits.k, fits.loglik, alike, board.prior, rows, cutoffs, dispersion)
    return rules.by_criteria(scores, board.size, eligible, cutoffs.delta, board.redundant) if scores else None


def _leading_basis(board: Scoreboard, by_cv: ByCv) -> int:
    """Cross-validation decides between bases: by its paired pick, or else by the best that has a likelihood."""
    if board.ranked[by_cv.paired_se]:
        return int(board.fits.basis[by_cv.paired_se])
    return int(board.fits.basis[np.argmin(np.where(board.ranked & board.eligible, board.compared, np.inf))])


def choose(study: Study, board: Scoreboard) -> Decision:
    """Some candidate must have a CV loss."""
    by_cv = rules.by_cv(board)
    by_criteria = rank(study, board, board.eligible, _leading_basis(board, by_cv))
    doubts = assumptions.doubts(board.lineup.model(by_criteria.best), study) if by_criteria else []
    if by_criteria and board.fits.separated[by_cv.paired_se]:
        doubts.append(finding("note", "separation.criteria", name=board.lineup.model(by_cv.paired_se).name))
    asked, picks = study.spec.rules.decide_by, _picks(by_criteria, by_cv)

    def decided(rule: Rule, because: Because, chosen: int | None = None) -> Decision:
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
    if not (both := by_criteria.inside & by_cv.inside).any():
        return decided("paired_se", "bands_apart")
    simplest = rules.simplest_by_criterion(both, board.size, by_criteria.criteria.delta, board.redundant)
    # The delta band says nothing of trees and averages, and the one-SE band alone is too wide to judge them.
    if np.isinf(board.size[by_cv.leader]) and by_cv.clearly_behind[simplest] and not before_format(3):
        return decided("paired_se", "clearly_behind")
    return decided("both_bands", "goal", simplest)
