"""Stacking (Breiman, 1996): the shares of an average's parts, learned from their out-of-fold predictions.

Parts are drawn one at a time, with replacement, each to lower the loss most (Caruana et al., 2004). That suits any
loss, and gives round shares, of which most are zero.
"""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.average.mixing import mixed
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.refitting import remembering_any
from prefect_parsimony.evaluation.scores import Losses
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.decision.optimism import as_other_folds_prefer
from prefect_parsimony.selection.study import Study

_DRAWS = 10


@dataclass(frozen=True, eq=False)
class StackPlan:
    entry: int
    parts: tuple[Model, ...]
    optimism: tuple[float, ...]
    """Of each part's CV loss. Without it a searched model would take more than its share."""

    @property
    def key(self) -> str:
        return f"stack-{self.entry}"


@dataclass(frozen=True, eq=False)
class Stacked:
    shares: tuple[float, ...]
    """For each part of the plan."""
    losses: Losses
    """Each fold's is that of the shares which the other folds prefer."""


def stack(study: Study, plan: StackPlan) -> Stacked:
    sample, folds, loss = study.sample, study.folds, study.loss
    predicted: dict[int, Floats] = {}
    for place, part in enumerate(plan.parts):
        with suppress(Failure):
            predicted[place] = remembering_any(part, sample, folds, loss.needs).predicted
    shares, losses = np.zeros(len(plan.parts)), Losses.empty(1, folds.sizes.shape)
    if not predicted:
        return Stacked(tuple(shares), losses)
    values, optimism = list(predicted.values()), np.array(plan.optimism)[list(predicted)]
    tried: dict[tuple[float, ...], Floats] = {}

    def judged(draws: Floats) -> float:
        if (key := tuple((draws / draws.sum()).tolist())) not in tried:
            own = loss.by_fold(folds, sample, mixed(values, key, loss.needs))
            tried[key] = np.where(np.isfinite(own), own, np.inf)
        return float(np.average(tried[key], weights=folds.sizes) + optimism @ key)

    draws = np.zeros(len(values))
    for _ in range(_DRAWS):
        draws = min(draws + np.eye(len(values)), key=judged)
    shares[list(predicted)] = draws / _DRAWS
    usable = [key for key, own in tried.items() if np.isfinite(own).all()] or list(tried)
    honest = as_other_folds_prefer(np.array([tried[key] for key in usable]), folds.sizes, np.array(usable) @ optimism)
    return Stacked(tuple(shares.tolist()), replace(losses, folds=honest[None], stamps={sample.stamp(): 0}))
