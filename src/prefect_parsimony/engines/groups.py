"""Folds and a model's random terms: a test row's group is either new to the fit, or known to it."""

from dataclasses import replace
from typing import Literal

import numpy as np

from prefect_parsimony.data.arrays import Ints, Labels
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.resampling.splitting import make_folds
from prefect_parsimony.schema.spec import CvSpec

Whose = Literal["new", "known"]


def whose_error(model: Model, sample: Sample, folds: Folds) -> Whose | None:
    """That of new groups, if most of a fold's test rows belong to a group that its training rows lack."""
    if not (factors := _grouping_factors(model, sample)):
        return None
    training, testing = folds.training(0, folds.count - 1), folds.testing(0, folds.count - 1)
    return "new" if any(np.isin(each[testing], each[training]).mean() < 0.5 for each in factors) else "known"


def likeliest_to_grow(model: Model, sample: Sample) -> Ints | None:
    """Each row's group in the factor that has the most, and so is the likeliest to gain one."""
    return max(_grouping_factors(model, sample), key=np.max, default=None)


def folds_for(whose: Whose, model: Model, sample: Sample, seed: int) -> Folds:
    """Raises `SpecError`."""
    groups = likeliest_to_grow(model, sample)
    return make_folds(
        "group" if whose == "new" else "kfold",
        CvSpec(repeats=1, seed=seed),
        replace(sample, group=groups, groups_are_copies=False),
    )


def _grouping_factors(model: Model, sample: Sample) -> list[Ints]:
    factors: list[Ints] = []
    for block in (block for block in model.other_blocks if block.grouping):
        columns = (sample.columns[column] for column in block.term.columns)
        keys = np.column_stack([each.codes if isinstance(each, Labels) else each for each in columns])
        factors.append(np.unique(keys, axis=0, return_inverse=True)[1])
    return factors
