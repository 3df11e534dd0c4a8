"""Time one guided search beside R's leaps and step, where Rscript has them, and compare the criteria that each reaches.

    python benchmarks/guided.py [JOB ...]

Times are CPU seconds on one thread, without cross-validation. step runs twice, both ways from the constant: once by AIC
and once by BIC. The jobs with curves and interactions, as `init` writes them, have no peer.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.procedure import prepare

RUNS = 3


@dataclass(frozen=True)
class Job:
    rows: int
    columns: int
    correlation: float
    """Of neighbouring columns."""
    family: str = "gaussian"
    effects: int = 8
    as_init: bool = False

    def table(self) -> pd.DataFrame:
        random, places = np.random.default_rng(0), np.arange(self.columns)
        root = np.linalg.cholesky(self.correlation ** np.abs(places[:, None] - places))
        x = random.normal(size=(self.rows, self.columns)) @ root.T
        eta = x[:, random.choice(self.columns, self.effects, replace=False)] @ random.normal(0, 0.4, self.effects)
        if self.as_init:
            eta += np.cos(2 * x[:, 0]) + 0.4 * x[:, 1] * x[:, -1]
        y = {
            "gaussian": eta + random.normal(size=self.rows),
            "binomial": (random.random(self.rows) < special.expit(eta)).astype(int),
            "poisson": random.poisson(np.exp(eta / 2)),
            "negative_binomial": random.poisson(np.exp(eta / 2) * random.gamma(2, 1 / 2, self.rows)),
        }[self.family]
        return pd.DataFrame(x, columns=[f"x{place + 1}" for place in places]).assign(y=y)

    def spec(self) -> Spec:
        entry = {"formula": "y ~ .", "search": "guided", "family": self.family}
        if self.as_init:
            entry |= {"curves": True, "interactions": True}
        # With a ratio of zero AIC decides, which is what the peers are asked for.
        rules = {} if self.as_init else {"small_sample_ratio": 0}
        return Spec.load({"response": "y", "candidates": [entry], "rules": rules})


JOBS = {
    "gaussian-30": Job(500, 30, 0.8),
    "gaussian-35": Job(500, 35, 0.8),
    "gaussian-35-collinear": Job(200, 35, 0.98),
    "gaussian-35-noise": Job(200, 35, 0.5, effects=0),
    "gaussian-100": Job(1_500, 100, 0.9),
    "binomial-30": Job(1_500, 30, 0.8, "binomial"),
    "poisson-30": Job(1_500, 30, 0.8, "poisson"),
    **{
        f"init-{family}-{columns}": Job(1_500, columns, 0.9, family, as_init=True)
        for family in ("gaussian", "binomial", "negative_binomial")
        for columns in (10, 30, 100)
    },
}


def peers(job: Job, table: pd.DataFrame) -> list[list[str]]:
    if job.as_init or not shutil.which("Rscript"):
        return []
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(path), job.family]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    return [line.split() for line in lines]


def measure(name: str) -> None:
    job, seconds = JOBS[name], []
    study = prepare(job.spec(), table := job.table(), None)
    for _ in range(RUNS):
        start = time.process_time()
        pool = study.searches[0].explore(study.evaluator)
        seconds.append(time.process_time() - start)
    fits = study.evaluator.score(pool)
    values = criteria.values(fits.k, fits.loglik, job.rows)
    ours = ["guided", statistics.median(seconds), np.nanmin(values["aic"]), np.nanmin(values["bic"])]
    print(f"{name}: {job.rows:,} rows, {len(pool)} finalists, {pool.notes[0].key.removeprefix('guided.')}")
    for tool, taken, aic, bic in [ours, *peers(job, table)]:
        print(f"  {tool:7}{float(taken):7.3f} s   AIC {float(aic):9.3f}   BIC {float(bic):9.3f}", flush=True)


if __name__ == "__main__":
    with one_blas_thread():
        for name in sys.argv[1:] or JOBS:
            measure(name)
