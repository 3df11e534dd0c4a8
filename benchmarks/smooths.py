"""Time the cross-validation of a smooth model by select(), beside the same loop in mgcv.

    python benchmarks/smooths.py [JOB ...]

Both fit the model to all rows and in the same folds: ten, repeated five times as by default, or once. Times are the
processor's, on one BLAS thread, and each is the median of three runs. That of select() includes reading and checking
the table, which is most of it in the smallest job. It needs Rscript with mgcv.
"""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony import Spec, select
from prefect_parsimony.selection.procedure import prepare

RUNS = 3


class Job(NamedTuple):
    family: str
    rows: int
    smooths: int
    lines: int
    repeats: int

    def formula(self) -> str:
        terms = [f"s(x{at})" if at < self.smooths else f"x{at}" for at in range(self.smooths + self.lines)]
        return f"y ~ {' + '.join(terms)}"

    def spec(self) -> dict[str, Any]:
        entry = {"formula": self.formula(), "family": self.family}
        return {"response": "y", "candidates": [entry], "cv": {"folds": 10, "repeats": self.repeats}, "assess": False}

    def table(self) -> pd.DataFrame:
        generator = np.random.default_rng(0)
        x = generator.uniform(-2, 2, (self.rows, self.smooths + self.lines))
        curves = np.sin(x[:, : self.smooths] * np.linspace(2, 0.5, self.smooths))
        eta = 1.5 * curves.sum(axis=1) / np.sqrt(self.smooths) + 0.2 * x[:, self.smooths :].sum(axis=1)
        noise = generator.normal if self.family == "gaussian" else generator.logistic
        y = eta + noise(size=self.rows)
        table = pd.DataFrame(x).add_prefix("x")
        return table.assign(y=y if self.family == "gaussian" else (y > 0).astype(int))


SIZES = {"once": (200, 1, 1, 1), "small": (200, 1, 1, 5), "medium": (1_500, 5, 5, 5), "large": (20_000, 4, 4, 1)}
JOBS = {f"{family}-{size}": Job(family, *SIZES[size]) for family in ("gaussian", "binomial") for size in SIZES}


def ours(job: Job, table: pd.DataFrame) -> tuple[float, float, float]:
    """Seconds, k and the CV loss."""
    spec = job.spec()
    select(spec, table[:200])  # finishes the imports
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        (candidate,) = select(spec, table).candidates
        seconds.append(time.process_time() - start)
    return statistics.median(seconds), candidate.k, candidate.cv.mean


def theirs(job: Job, table: pd.DataFrame) -> tuple[float, ...]:
    formula = re.sub(r"s\((\w+)\)", r"s(\1, bs = 'cr')", job.formula())
    study = prepare(Spec.load(job.spec()), table)
    folds = pd.DataFrame(study.folds.assignment.T, index=study.sample.rows).add_prefix("fold")
    with tempfile.TemporaryDirectory() as folder:
        table.join(folds).to_csv(path := Path(folder, "table.csv"), index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(path), formula, job.family, str(RUNS)]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        printed = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout
    return tuple(map(float, printed.split()))


if __name__ == "__main__":
    for name in sys.argv[1:] or JOBS:
        job = JOBS[name]
        (seconds, k, loss), (r_seconds, r_k, r_loss) = ours(job, job.table()), theirs(job, job.table())
        print(
            f"{name}: {job.rows:,} rows, {job.smooths} smooths, {job.lines} lines, {10 * job.repeats} folds\n"
            f"  select  {seconds:7.3f} s  k {k:.3f}  loss {loss:.5f}\n"
            f"  mgcv    {r_seconds:7.3f} s  k {r_k:.3f}  loss {r_loss:.5f}  {r_seconds / seconds:.1f} times as long",
            flush=True,
        )
