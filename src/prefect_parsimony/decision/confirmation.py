"""The checks after the fits: the red lines once more, and statsmodels against the fast paths."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prefect_parsimony.batches import Scored, Validated
from prefect_parsimony.decision.choice import Decision, choose
from prefect_parsimony.decision.listing import failed_candidates, failure_findings
from prefect_parsimony.decision.scoreboard import Scoreboard
from prefect_parsimony.formulas.terms import columns_in
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.of_record import refit
from prefect_parsimony.models.pool import Lineup
from prefect_parsimony.record.messages import finding
from prefect_parsimony.study import Study
from prefect_parsimony.validation import checks, red_lines
from prefect_parsimony.validation.outcome import refuse

# Besides the picks, statsmodels refits listed candidates up to this many rows in all.
_ROWS_REFITTED = 1_000_000
_LEAST_ROWS_CHARGED = 2_000


def confirm(study: Study, lineup: Lineup, fits: Sequence[Scored], losses: Sequence[Validated]) -> Scoreboard:
    """Raises `Refused` if a batch used other rows or another response, or if every candidate failed."""
    batches: list[Scored | Validated] = [*fits, *losses]
    used = [(lineup.model(int(batch.candidates[0])).name, batch.stamp) for batch in batches]
    if broken := list(red_lines.stamp_lines(study.sample.stamp(), used)):
        refuse(replace(study, findings=(*study.findings, *broken)))
    board = Scoreboard.of(lineup, fits, losses, study.folds.sizes)
    _require_a_candidate(study, board)
    return board


def decide(study: Study, board: Scoreboard) -> Decision:
    """A candidate whose likelihood statsmodels does not reproduce fails, and the rules are applied again."""
    listed = [number for pool, at in board.lineup if pool.search != "subsets" for number in range(at.start, at.stop)]
    affordable = len(listed) * max(len(study.sample), _LEAST_ROWS_CHARGED) <= _ROWS_REFITTED
    checked: set[int] = set()
    while True:
        decision, ranked = choose(study, board), board.ranked
        wanted = {decision.chosen, *decision.picks.values(), *(listed if affordable else [])}
        for number in sorted(number for number in wanted - checked if ranked[number]):
            checked.add(number)
            if failure := _disagreement(study, board, number):
                board = board.without(np.arange(len(ranked)) == number, failure)
        if board is decision.board:
            return replace(decision, refitted=frozenset(checked))
        _require_a_candidate(study, board)


def _require_a_candidate(study: Study, board: Scoreboard) -> None:
    if not board.eligible.any():
        findings = (*study.findings, finding("refusal", "no-candidate"), *failure_findings(board))
        checked = study.checked | set(checks.FIT_CHECKS)
        refuse(replace(study, findings=findings, checked=checked), candidates=failed_candidates(study, board))


def _disagreement(study: Study, board: Scoreboard, number: int) -> Failure | None:
    model, k, loglik = board.lineup.model(number), int(board.fits.k[number]), float(board.fits.loglik[number])
    with np.errstate(all="ignore"):
        found = refit(model, study.sample.only(columns_in(model.blocks)))
    if found.k != k:
        return Failure("not-converged.rank", {"ours": k, "theirs": found.k})
    # A likelihood of counts is a difference of terms near y ln y, and carries their rounding.
    rounding = 1e-13 * float(study.sample.y.sum()) if model.family and model.family.discrete else 0.0
    if math.isclose(found.loglik, loglik, rel_tol=1e-7, abs_tol=1e-3 + rounding) and found.rows == len(study.sample):
        return None
    if loglik < found.loglik < np.inf:
        return Failure("not-converged.short", {"ours": loglik, "theirs": found.loglik})
    return Failure("not-converged.unconfirmed", {"ours": loglik})
