"""Whether the predictors carry any information, by a test that neither the search nor a shuffle of the rows affects."""

import math
from dataclasses import replace
from itertools import compress

import numpy as np
import scipy

from prefect_parsimony.data.formulas.design import Design, levels_of
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.study import Study


def global_p_value(study: Study, decision: Decision) -> float | None:
    """The best likelihood of the chosen kind against a constant's, on the degrees of freedom of all its terms.

    No candidate fits better than all the terms together, so selection cannot make the test liberal (Scheffé's
    argument). Bartlett's factor for least squares, (n - 2 - df / 2) / n, keeps it so with few rows.

    A search that proposes terms could have proposed others. So a candidate with j of M possible ones is tested with
    those j among the terms, at a share of the level of 1 / (2^(j + 1) C(M, j)), and all the shares sum to under one.
    """
    board, chosen, rows = decision.board, decision.model, len(study.sample)
    if not (decision.criteria_valid and decision.ranked[decision.chosen] and chosen.blocks):
        return None
    constant = study.evaluator.scorer(replace(chosen, blocks=(), intercept=True))(np.ones((1, 0), dtype=bool))
    if not np.isfinite(constant.loglik[0]):
        return None
    ratios = np.where(decision.ranked, 2 * (board.fits.loglik - constant.loglik[0]), 0)
    alike = [(pool, numbers) for pool, numbers in board.lineup if pool.whole.kind == chosen.kind]
    proposers = [search for search in study.searches if search.whole.kind == chosen.kind and search.possible_proposals]
    written = [next((each.whole for each in proposers if each.gave(pool)), pool.whole).blocks for pool, _ in alike]
    shared = _width(tuple(dict.fromkeys(block for blocks in written for block in blocks)), study)
    possible = sum(search.possible_proposals for search in proposers)
    p_values = [1.0]
    for (pool, numbers), blocks in zip(alike, written, strict=True):
        proposals = pool.whole.blocks[len(blocks) :]
        for member in range(len(pool)) if proposals else [int(np.argmax(ratios[numbers]))]:
            proposed = tuple(compress(proposals, pool.members[member, len(blocks) :]))
            freedom = shared + _width(proposed, study)
            chances = 2 ** (len(proposed) + 1) * math.comb(possible, len(proposed)) if possible else 1
            bartlett = max(rows - 2 - freedom / 2, 0) / rows
            p_values.append(chances * float(scipy.stats.chi2.sf(bartlett * ratios[numbers][member], freedom)))
    return min(p_values)


def _width(blocks: tuple[Block, ...], study: Study) -> int:
    return sum(map(len, Design(blocks, False, {}, levels_of(blocks, study.sample.columns)).spans()))
