"""The model confidence set of Hansen, Lunde and Nason, over the leading candidates' per-row losses."""

from collections.abc import Mapping

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.protocols import ScoresInBulk, fit_cost
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.record.trust import ConfidenceSet
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.listing import leading
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import ASSESSMENT_BUDGET

LEVEL = 0.9
_LEADERS = 10
_RESAMPLES = 1_000
_FEWEST_UNITS = 8
_MOST_UNITS = 5_000


def confidence_set(study: Study, decision: Decision, names: Mapping[int, str]) -> ConfidenceSet | None:
    """None for a loss that single rows do not have, for a lone candidate, or with too few units to resample."""
    board, sample, folds = decision.board, study.sample, study.folds
    numbers = sorted({*leading(board.compared, _LEADERS).tolist(), decision.chosen, *decision.picks.values()})
    models = [board.lineup.model(number) for number in numbers]
    unit, tested = unit_of(folds, sample), folds.assignment[0] >= 0
    keys = {"rows": sample.rows, "groups": sample.group, "time": sample.time}[unit]
    distinct, units = np.unique(np.asarray(keys)[tested], return_inverse=True)
    if not study.loss.by_row or len(numbers) < 2 or len(distinct) < _FEWEST_UNITS:
        return None
    if (count := len(distinct)) > _MOST_UNITS:  # sums of units resample as the units do, and faster
        units = units * _MOST_UNITS // count if unit == "time" else units % _MOST_UNITS
    if sum(fit_cost(model, len(sample)) for model in models) * folds.sizes.size > ASSESSMENT_BUDGET / 5:
        folds = folds.first()
    totals = []
    try:
        for pool, _ in board.lineup.parts(numbers):
            for result in ScoresInBulk.of(pool.engine).each_out_of_fold(pool, sample, folds, study.loss.needs):
                losses = study.loss.rows(sample, result.predicted).mean(axis=0)
                totals.append(np.bincount(units, (losses * sample.prior_weights)[tested]))
    except Failure:  # a fold whose design is all zeros has a sum of squares, but no fit
        return None
    measured = np.column_stack(totals).astype(float)
    p_values = _p_values(measured, unit == "time", study.spec.cv.seed)
    # The optimism is itself an estimate, whose error no resample shows. So a model is out only with it and without.
    if board.optimism is not None and np.ptp(optimism := board.optimism[numbers]):
        raised = measured + np.outer(np.bincount(units, sample.prior_weights[tested]), optimism)
        p_values = np.maximum(p_values, _p_values(raised, unit == "time", study.spec.cv.seed))
    by_name = {names[number]: float(p) for number, p in zip(numbers, p_values, strict=True)}
    members = [name for name, p in by_name.items() if p > 1 - LEVEL]
    return ConfidenceSet(level=LEVEL, unit=unit, members=members, p_values=by_name)


def _p_values(losses: Floats, in_blocks: bool, seed: int) -> Floats:
    from arch.bootstrap import MCS  # slow to import, and only an assessed run needs it

    losses = losses / np.abs(losses).mean()
    # Candidates with the same losses have a difference without variance, so one stands for them all.
    first = np.abs(losses[:, :, None] - losses[:, None, :]).max(axis=0) < 1e-7
    distinct, twins = np.unique(first.argmax(axis=0), return_inverse=True)
    if len(distinct) == 1:
        return np.ones(len(twins))
    block = round(len(losses) ** 0.5) if in_blocks else 1
    test = MCS(losses[:, distinct], 1 - LEVEL, _RESAMPLES, block, bootstrap="circular", seed=seed)
    test.compute()
    return np.asarray(test.pvalues.sort_index()["Pvalue"], dtype=float)[twins]
