"""The three jobs of the speed benchmark, as seeded data and specs."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import expit


@dataclass(frozen=True)
class Job:
    family: str
    rows: int
    columns: int
    nested: bool = False

    @property
    def names(self) -> list[str]:
        return [f"x{index}" for index in range(self.columns)]

    @property
    def candidates(self) -> int:
        return self.columns if self.nested else 2**self.columns

    def table(self) -> pd.DataFrame:
        """Effects taper off, so that the choice is neither the empty model nor the full one."""
        generator = np.random.default_rng(0)
        table = pd.DataFrame({name: generator.normal(size=self.rows) for name in self.names})
        eta = sum(table[name] * 0.6**index for index, name in enumerate(self.names))
        noisy = generator.binomial(1, expit(eta)) if self.family == "binomial" else generator.normal(eta)
        return table.assign(y=noisy.astype(float))

    def spec(self) -> dict:
        sizes = range(1, self.columns + 1) if self.nested else [self.columns]
        search = {} if self.nested else {"search": "subsets"}
        entries = [
            {"formula": f"y ~ {' + '.join(self.names[:size])}", "family": self.family, **search} for size in sizes
        ]
        return {"response": "y", "candidates": entries, "cv": {"folds": 10, "repeats": 1}, "assess": False}

    def sample_of_candidates(self) -> list[list[str]]:
        """What the loop is timed on: candidates of the job's average size."""
        if self.nested:
            return [self.names[:size] for size in (3, 8, 13, 18)]
        flags = np.random.default_rng(1).random((60, self.columns)) < 0.5
        return [list(compress(self.names, row)) for row in flags if row.any()]


JOBS = {
    "subsets": Job("gaussian", 1_000, 20),
    "logistic": Job("binomial", 5_000, 8),
    "rows": Job("gaussian", 1_000_000, 20, nested=True),
    "rows-300k": Job("gaussian", 300_000, 20, nested=True),
    "rows-100k": Job("gaussian", 100_000, 20, nested=True),
}
