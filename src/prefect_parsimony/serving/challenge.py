"""The incumbent against this run's pick, both fitted on this run's rows and folds."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.decision import criteria
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.models.model import Model
from prefect_parsimony.models.pool import Pool
from prefect_parsimony.record.basics import Score
from prefect_parsimony.scoring.cross_validation import fold_losses
from prefect_parsimony.scoring.likelihoods import scorer_for
from prefect_parsimony.scoring.losses import score_of
from prefect_parsimony.study import Study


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
    """The model as a pool of one, if the spec offers it. A stepwise search offers more than its path."""
    keys = {block.term.key for block in model.blocks}
    for entry in study.entries:
        member = np.array([block.term.key in keys for block in entry.whole.blocks], dtype=bool)
        if isinstance(entry, Pool):
            matches = np.flatnonzero((entry.members == member).all(axis=1))[:1]
            pool = entry.part(matches) if len(matches) else None
        else:
            pool = Pool(entry.whole, member[None], search=entry.direction) if entry.space.allows(member) else None
        if pool and pool.model(0).identity == model.identity:
            return pool
    return None


def challenge(study: Study, decision: Decision, incumbent: Model) -> Challenge:
    if incumbent.identity == decision.model.identity:
        return Challenge("same", decision.model)
    if (pool := find(study, incumbent)) is None:
        return Challenge("left")
    model, margins, board = pool.model(0), study.spec.incumbent, decision.board
    fits = scorer_for(pool.whole, study.sample)(pool.members)
    losses = fold_losses(pool, study.sample, study.folds, study.loss)
    if failure := fits.failures.of(0) or losses.failures.of(0):
        return Challenge("failed", failure=failure.code)
    cv_gain = score_of(losses.folds[0] - board.losses(decision.chosen), board.sizes)
    beaten = bool(cv_gain and cv_gain.mean > max(margins.se_margin * cv_gain.se, 1e-9 * board.cv_mean[decision.chosen]))
    name, gain = None, None
    if (
        decision.by_criteria
        and decision.criteria_bind
        and board.ranked[decision.chosen]
        and np.isfinite(fits.loglik[0])
    ):
        name = "bic" if decision.rule == "bic" else decision.by_criteria.criteria.name
        k, loglik = (
            np.append(own, all_[decision.chosen])
            for own, all_ in ((fits.k, board.fits.k), (fits.loglik, board.fits.loglik))
        )
        old, new = criteria.values(k, loglik, len(study.sample))[name]
        gain = float(old - new + (2 * np.log(decision.model.prior / model.prior) if name == "bic" else 0))
        beaten = beaten and gain > margins.criterion_margin
    return Challenge(
        "beaten" if beaten else "holds", model, "", name, gain, cv_gain, score_of(losses.folds[0], board.sizes)
    )
