"""Why a candidate that did not fail was not chosen."""

from collections.abc import Sequence

import numpy as np

from prefect_parsimony.engines.keeping import lacking
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.basics import Statement
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.rules import ByCriteria


def why_lost(decision: Decision, number: int, kept: Sequence[str]) -> Statement:
    """The first test of the deciding rule that the candidate did not pass."""
    board, by_cv, rule = decision.board, decision.by_cv, decision.rule
    size, loss = board.size, float(board.compared[number])
    if board.benchmark[number]:
        absent = lacking(board.lineup.model(number), kept)
        return statement("lost.lacks", terms=listing(absent)) if absent else statement("lost.benchmark")
    by_criteria = rule in ("both_bands", "delta", "bic")
    if rule == "bic" and decision.by_criteria and not board.weighs and decision.ranked[number]:
        return statement("lost.bic-path", gap=float(decision.by_criteria.criteria.bic_delta[number]))
    if by_criteria and decision.by_criteria and (reason := on_criteria(decision.by_criteria, rule, number)):
        return reason
    if rule in ("delta", "bic") and board.fits.separated[number]:
        return statement("lost.separated")
    if rule in ("delta", "bic") and np.isinf(size[number]):
        return statement("lost.no-criterion")
    if np.isnan(loss):
        return statement("lost.screened")
    if rule != "delta" and rule != "bic" and not by_cv.inside[number]:
        return statement("lost.one-se", loss=loss, limit=by_cv.limit)
    if rule == "paired_se" and not by_cv.paired[number]:
        return statement("lost.paired", gap=float(by_cv.gap[number]), se=float(by_cv.gap_se[number]))
    if by_criteria and board.ranked[number] and not decision.ranked[number]:
        return statement("lost.apart")
    if by_criteria and board.fits.separated[number]:
        return statement("lost.separated")
    if by_criteria and np.isnan(board.fits.loglik[number]):
        return statement("lost.no-criterion")
    if np.isinf(size[number]) and board.stacked_in(np.isin(np.arange(len(size)), [number, decision.chosen]))[number]:
        return statement("lost.stacked")
    if np.isinf(size[number]):
        same_sequence = board.sequence[number] == board.sequence[decision.chosen] >= 0
        key = (
            "estimator"
            if np.isfinite(size[decision.chosen])
            else "later-in-grid"
            if same_sequence
            else "among-estimators"
        )
        return statement(f"lost.{key}")
    if size[number] == size[decision.chosen] and loss < board.compared[decision.chosen] and not by_criteria:
        return statement("lost.weaker-penalty")  # among equals in size, nothing else outranks a lower loss
    return on_size(int(size[number]), int(size[decision.chosen]), "criterion" if by_criteria else "cv")


def on_criteria(ranking: ByCriteria, rule: str, number: int) -> Statement | None:
    criteria = ranking.criteria
    if np.isnan(criteria.delta[number]):
        return None
    if rule == "bic":
        weights = criteria.bic_weight
        return statement("lost.bic", weight=float(weights[number]), best=float(weights[ranking.bic]))
    if not ranking.inside[number]:
        return statement("lost.delta", delta=float(criteria.delta[number]), cutoff=ranking.cutoff)
    return None


def on_size(k: int, chosen_k: int, tiebreak: str) -> Statement:
    return statement("lost.larger", k=k, chosen=chosen_k) if k > chosen_k else statement(f"lost.tie-{tiebreak}")
