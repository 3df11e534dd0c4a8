"""The incumbent against this run's pick, both fitted on this run's rows and folds."""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.study import Study


@dataclass(frozen=True, eq=False)
class Challenge:
    outcome: str
    """same, holds or unstorable, which keep it; beaten, failed, left or job, which replace it."""
    incumbent: Model | None = None
    """As this spec has it."""
    failure: str = ""
    criterion: str | None = None
    criterion_gain: float | None = None
    cv_gain: Score | None = None
    cv: Score | None = None
    """The incumbent's own loss."""

    @property
    def replaces(self) -> bool:
        return self.outcome not in ("same", "holds", "unstorable")


def find(study: Study, model: Model) -> Pool | None:
    """The model as a pool of one, if the spec offers it."""
    if model.parts:
        parts = [find(study, part) for part in model.parts]
        if not all(parts):
            return None
        model = replace(model, parts=tuple(pool.model(0) for pool in parts if pool))
    return next(filter(None, (search.offer(model) for search in study.searches)), None)


def challenge(study: Study, decision: Decision, incumbent: Model) -> Challenge:
    if incumbent.identity == decision.model.identity:
        return Challenge("same", decision.model)
    if (pool := find(study, incumbent)) is None or pool.model(0).is_benchmark:
        return Challenge("left")
    model, margins, board = pool.model(0), study.spec.incumbent, decision.board
    fits = study.evaluator.score(pool)
    losses = study.evaluator.fold_losses(pool)
    if failure := fits.failures.of(0) or losses.failures.of(0):
        return Challenge("failed", failure=failure.code)
    cv_gain = score_of(losses.folds[0] - board.losses(decision.chosen), board.sizes)
    beaten = bool(
        cv_gain and cv_gain.mean > max(margins.se_margin * cv_gain.se, 1e-9 * abs(board.cv_mean[decision.chosen]))
    )
    name: str | None = None
    gain = None
    basis = board.fits.bases[board.fits.basis[decision.chosen]] if decision.ranked[decision.chosen] else None
    if decision.by_criteria and decision.criteria_valid and basis and basis in fits.bases and not fits.separated[0]:
        name = "bic" if decision.rule == "bic" else decision.by_criteria.criteria.name
        k, loglik = (
            np.append(own, all_[decision.chosen])
            for own, all_ in ((fits.k, board.fits.k), (fits.loglik, board.fits.loglik))
        )
        old, new = criteria.values(k, loglik, basis.rows)[name]
        gain = float(old - new + (2 * np.log(decision.model.prior / model.prior) if name == "bic" else 0))
        beaten = beaten and gain > margins.criterion_margin
        name = name if name == "bic" else decision.by_criteria.criteria.label
    return Challenge(
        "beaten" if beaten else "holds", model, "", name, gain, cv_gain, score_of(losses.folds[0], board.sizes)
    )
