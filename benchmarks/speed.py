"""Time select() beside the loop that users write today, and beside R's MuMIn and leaps where Rscript has them.

    python benchmarks/speed.py [JOB ...]

Each job gets a process of its own, so that peak memory is its own.
"""

import multiprocessing
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import pandas as pd
import statsmodels.api as sm
from jobs import JOBS, Job
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold, cross_val_score

from prefect_parsimony import select

RUNS = 3


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def loop_seconds(job: Job, table: pd.DataFrame) -> float:
    """Per candidate: a statsmodels fit for the criteria, and cross_val_score for the folds."""
    folds, sample = KFold(10, shuffle=True, random_state=0), job.sample_of_candidates()
    start = time.perf_counter()
    for columns in sample:
        x, y = table[columns], table["y"]
        if job.family == "binomial":
            _ = sm.GLM(y, sm.add_constant(x), sm.families.Binomial()).fit().aic
            cross_val_score(LogisticRegression(C=float("inf")), x, y, cv=folds, scoring="neg_log_loss")
        else:
            _ = sm.OLS(y, sm.add_constant(x)).fit().aic
            cross_val_score(LinearRegression(), x, y, cv=folds, scoring="neg_mean_squared_error")
    return (time.perf_counter() - start) / len(sample)


def peers(job: Job, table: pd.DataFrame) -> str:
    if job.nested or not shutil.which("Rscript"):
        return ""
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        command = ["Rscript", str(Path(__file__).with_name("peers.R")), str(path), job.family]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout


def measure(name: str) -> None:
    job = JOBS[name]
    small = replace(job, rows=200, columns=3)
    select(small.spec(), small.table())  # finishes the imports
    idle, table, seconds = peak_megabytes(), job.table(), []
    for _ in range(RUNS):
        start = time.perf_counter()
        record = select(job.spec(), table)
        seconds.append(time.perf_counter() - start)
    assert record.search and record.search.cross_validated == job.candidates
    ours, peak, size = statistics.median(seconds), peak_megabytes(), table.memory_usage().sum() / 1e6
    loop = loop_seconds(job, table)
    print(
        f"{name}: {job.candidates:,} candidates, {job.rows:,} rows\n"
        f"  select  {ours:.2f} s, {ours / job.candidates * 1e3:.4g} ms each (median of {RUNS})\n"
        f"  loop    {loop * 1e3:.4g} ms each, so select is {loop * job.candidates / ours:,.1f} times as fast\n"
        f"  memory  {peak:,.0f} MB at peak, of which {idle:,.0f} MB before the data; the table has {size:,.1f} MB\n"
        f"{peers(job, table)}",
        flush=True,
    )


if __name__ == "__main__":
    for name in sys.argv[1:] or JOBS:
        process = multiprocessing.get_context("spawn").Process(target=measure, args=(name,))
        process.start()
        process.join()
