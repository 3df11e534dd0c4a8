"""The checks after the fits: the red lines once more, and the engines' cross-checks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.engines.protocols import CrossChecks
from prefect_parsimony.schema import checks
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.selection.decision.choice import Decision, choose
from prefect_parsimony.selection.decision.listing import failed_candidates, failure_findings
from prefect_parsimony.selection.decision.optimism import with_optimism
from prefect_parsimony.selection.decision.scoreboard import Scoreboard, SearchOptimism
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.validation import red_lines
from prefect_parsimony.selection.validation.outcome import refuse
from prefect_parsimony.selection.work.batches import Scored, Validated

# Besides the picks, listed candidates are cross-checked up to this many rows in all.
_ROWS_REFITTED = 1_000_000
_LEAST_ROWS_CHARGED = 2_000


def confirm(
    study: Study,
    lineup: Lineup,
    fits: Sequence[Scored],
    losses: Sequence[Validated],
    optimism: Mapping[int, SearchOptimism] | None = None,
) -> Scoreboard:
    """Raises `Refused` if a fit used other rows or another response, or if every candidate failed."""
    stamps = [(batch.candidates, batch.fits.stamps) for batch in fits]
    stamps += [(batch.candidates, batch.losses.stamps) for batch in losses]
    used = [
        (lineup.model(int(numbers[member])).name, stamp) for numbers, each in stamps for stamp, member in each.items()
    ]
    if broken := list(red_lines.stamp_lines(study.sample.stamp(), used)):
        refuse(replace(study, findings=(*study.findings, *broken)))
    board = Scoreboard.of(lineup, fits, losses, study.folds.sizes)
    _require_a_candidate(study, board)
    return with_optimism(study, board, optimism or {})


def decide(study: Study, board: Scoreboard) -> Decision:
    """A candidate that does not pass its cross-check fails, and the rules are applied again."""
    listed = [number for pool, at in board.lineup if pool.search != "subsets" for number in range(at.start, at.stop)]
    affordable = len(listed) * max(len(study.sample), _LEAST_ROWS_CHARGED) <= _ROWS_REFITTED
    checked: set[int] = set()
    while True:
        decision, ranked = choose(study, board), board.ranked
        wanted = {decision.chosen, *decision.picks.values(), *(listed if affordable else [])}
        for number in sorted(number for number in wanted - checked if ranked[number]):
            model, k, loglik = board.lineup.model(number), board.fits.k[number], float(board.fits.loglik[number])
            if not isinstance(model.engine, CrossChecks):
                continue
            checked.add(number)
            if failure := model.engine.cross_check(model, study.sample.only(model.columns), k, loglik):
                board = board.without(np.arange(len(ranked)) == number, failure)
        if board is decision.board:
            return replace(decision, refitted=frozenset(checked))
        _require_a_candidate(study, board)


def _require_a_candidate(study: Study, board: Scoreboard) -> None:
    if not board.eligible.any():
        findings = (*study.findings, finding("refusal", "no-candidate"), *failure_findings(board))
        checked = study.checked | set(checks.FIT_CHECKS)
        refuse(replace(study, findings=findings, checked=checked), candidates=failed_candidates(study, board))
