"""Stricter folds that a table suggests, and that its spec does not ask for."""

from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.resampling.splitting import make_folds
from prefect_parsimony.schema.record.stricter import Remedy
from prefect_parsimony.schema.spec import CvSpec

_LEAST_SPLIT = 0.1


@dataclass(frozen=True, eq=False)
class Suggestion:
    remedy: Remedy
    columns: tuple[str, ...]
    codes: Ints
    """For each row of the study its unit, or the rank of its time and -1 without one."""

    def is_split_by(self, folds: Folds) -> bool:
        """Whether more than a few rows are tested apart from the first row of their unit."""
        return bool(np.mean(folds.assignment[0] != folds.assignment[0][self.codes]) > _LEAST_SPLIT)

    def applied(self, sample: Sample, seed: int) -> tuple[Ints, Sample, Folds]:
        """Which rows take part, those rows as the remedy would make them, and their folds. Raises `SpecError`."""
        cv = CvSpec(repeats=1, seed=seed)
        if self.remedy != "time":
            grouped = replace(sample, group=self.codes, groups_are_copies=False)
            return np.arange(len(sample)), grouped, make_folds("group", cv, grouped)
        order = np.argsort(self.codes, kind="stable")[np.count_nonzero(self.codes < 0) :]
        dated = replace(sample, time=self.codes).take(order)
        return order, dated, make_folds("time", cv, dated)
