"""The work that a study will take, stated without fitting anything."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.assessment.planning import effort_for
from prefect_parsimony.batches import ALWAYS_CROSS_VALIDATED, is_screened
from prefect_parsimony.models.pool import Pool
from prefect_parsimony.study import Study

_STEPS_GUESSED = 10


@dataclass(frozen=True)
class Workload:
    rows: int
    candidates: int
    """Without those that stepwise searches will add."""
    stepwise: int
    scheme: str
    folds: int
    repeats: int
    loss: str
    fits: int
    """Of the main run: each candidate on all rows, and each cross-validated one in every fold."""
    replays: int


def workload(study: Study) -> Workload:
    """A stepwise search is guessed at ten steps."""
    pools = [entry for entry in study.entries if isinstance(entry, Pool)]
    paths = [
        Pool(entry.whole, np.ones((steps, terms), dtype=bool), search=entry.direction, passed_over=steps * terms)
        for entry in study.entries
        if not isinstance(entry, Pool)
        for terms in [len(entry.whole.blocks)]
        for steps in [min(terms + 1, _STEPS_GUESSED)]
    ]
    validated = sum(ALWAYS_CROSS_VALIDATED if is_screened(study, pool) else len(pool) for pool in pools + paths)
    effort = effort_for(study, pools + paths)
    return Workload(
        rows=len(study.sample),
        candidates=sum(map(len, pools)),
        stepwise=len(paths),
        scheme=study.folds.scheme,
        folds=study.folds.count,
        repeats=study.folds.repeats,
        loss=study.loss,
        fits=sum(len(pool) + pool.passed_over for pool in pools + paths) + validated * study.folds.sizes.size,
        replays=effort.outer_folds + effort.half_samples if study.spec.assess else 0,
    )
