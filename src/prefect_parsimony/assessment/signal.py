"""Whether the predictors carry any information, by a test that neither the search nor a shuffle of the rows affects."""

from dataclasses import replace

import numpy as np
from scipy import stats

from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.formulas.design import Design, levels_of
from prefect_parsimony.pipeline.study import Study


def global_p_value(study: Study, decision: Decision) -> float | None:
    """The best likelihood of the chosen kind against a constant's, on the degrees of freedom of all its terms.

    No candidate fits better than all the terms together, so selection cannot make the test liberal (Scheffé's
    argument). Bartlett's factor for least squares, (n - 2 - df / 2) / n, keeps it so with few rows.
    """
    board, chosen, rows = decision.board, decision.model, len(study.sample)
    if not (decision.criteria_valid and decision.ranked[decision.chosen] and chosen.blocks):
        return None
    alike = [(pool, numbers) for pool, numbers in board.lineup if pool.whole.kind == chosen.kind]
    blocks = tuple(dict.fromkeys(block for pool, _ in alike for block in pool.whole.blocks))
    freedom = sum(map(len, Design(blocks, False, {}, levels_of(blocks, study.sample.columns)).spans()))
    logliks = np.where(decision.ranked, board.fits.loglik, -np.inf)
    constant = study.evaluator.scorer(replace(chosen, blocks=(), intercept=True))(np.ones((1, 0), dtype=bool))
    ratio = 2 * (max(logliks[numbers].max() for _, numbers in alike) - constant.loglik[0])
    return float(stats.chi2.sf(ratio * max(rows - 2 - freedom / 2, 0) / rows, freedom)) if np.isfinite(ratio) else None
