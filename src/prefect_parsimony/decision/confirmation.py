"""The checks after the fits: the red lines once more, and statsmodels against the fast paths."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from prefect_parsimony.batches import Scored, Validated
from prefect_parsimony.decision.choice import Decision, choose
from prefect_parsimony.decision.listing import failed_candidates, failure_findings
from prefect_parsimony.decision.scoreboard import Scoreboard
from prefect_parsimony.errors import FastPathError
from prefect_parsimony.formulas.terms import columns_in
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
    if not board.eligible.any():
        findings = (*study.findings, finding("refusal", "no-candidate"), *failure_findings(board))
        checked = study.checked | set(checks.FIT_CHECKS)
        refuse(replace(study, findings=findings, checked=checked), candidates=failed_candidates(study, board))
    return board


def decide(study: Study, board: Scoreboard) -> Decision:
    """Raises `FastPathError` unless statsmodels reproduces every pick."""
    decision = choose(study, board)
    listed = [number for pool, at in board.lineup if pool.search != "subsets" for number in range(at.start, at.stop)]
    affordable = len(listed) * max(len(study.sample), _LEAST_ROWS_CHARGED) <= _ROWS_REFITTED
    wanted = {decision.chosen, *decision.picks.values(), *(listed if affordable else [])}
    ranked = board.ranked
    refitted = frozenset(number for number in wanted if ranked[number])
    for number in sorted(refitted):
        _compare(study, board, number)
    return replace(decision, refitted=refitted)


def _compare(study: Study, board: Scoreboard, number: int) -> None:
    model, fits = board.lineup.model(number), board.fits
    with np.errstate(all="ignore"):
        found = refit(model, study.sample.only(columns_in(model.blocks)))
    # A likelihood of counts is a difference of terms near y ln y, and carries their rounding.
    rounding = 1e-13 * float(study.sample.y.sum()) if model.family and model.family.discrete else 0.0
    agrees = math.isclose(found.loglik, fits.loglik[number], rel_tol=1e-7, abs_tol=1e-3 + rounding)
    if not agrees or found.k != fits.k[number] or found.rows != len(study.sample):
        raise FastPathError(
            f"The run stopped because statsmodels disagrees about {model.name}: it finds a log-likelihood of "
            f"{found.loglik:.6f} with k = {found.k}, against {fits.loglik[number]:.6f} with k = {fits.k[number]}. "
            "The fit is numerically fragile. Drop nearly identical predictors, or write raw powers as poly()."
        )
