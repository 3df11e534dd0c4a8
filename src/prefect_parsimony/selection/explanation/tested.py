"""A study's predictions for rows outside the fit: the chosen model's own, and those of the whole procedure."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.examination import tested_once
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.tested import Tested
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.nesting import outer_folds
from prefect_parsimony.selection.replays import Replayed
from prefect_parsimony.selection.study import Study


def own_means(study: Study, model: Model) -> Floats:
    """The model's out-of-fold means as it would serve them, and NaN for untested rows. Raises `Failure`."""
    (predicted, rows), cap = tested_once(model, study.sample, study.folds), study.cap(study.sample)
    means = np.full((len(study.sample), *predicted.shape[1:]), np.nan)
    means[study.folds.assignment[0] >= 0] = cap.applied(predicted, rows) if cap else predicted
    return means


def nested_means(study: Study, model: Model, replays: Sequence[Replayed]) -> Tested | None:
    """From the first shuffle of the outer folds. A fold in which every candidate failed takes the chosen model's."""
    outer = [each for each in replays if each.plan.kind == "outer" and not each.plan.shuffle and each.splittable]
    if not outer:
        return None
    sample, folds = study.sample, outer_folds(study, outer[0].plan.count)
    means = np.full((len(sample), *sample.target.shape), np.nan)
    for each in outer:
        with suppress(Failure):
            testing = folds.testing(0, each.plan.index)
            means[testing] = own_means(study, model)[testing] if each.mean is None else each.mean
    return Tested.of(sample, folds, means)
