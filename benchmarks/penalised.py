"""Time a 10-fold lasso path through select() beside cv.glmnet, and a small job with its whole assessment.

    python benchmarks/penalised.py

Times are the least CPU time of a few runs. Both sides get the same table and the same folds.
"""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony import Record, select

RUNS = 3
FAMILIES = ("gaussian", "binomial")


def table_of(rows: int, columns: int, family: str, correlation: float) -> pd.DataFrame:
    """Every pair of columns has the same correlation, and 20 columns have effects of falling size."""
    generator = np.random.default_rng(1)
    x = np.sqrt(1 - correlation) * generator.normal(size=(rows, columns))
    x += np.sqrt(correlation) * generator.normal(size=(rows, 1))
    order = np.arange(min(columns, 20))
    signal = x[:, order] @ ((-0.9) ** order)
    signal *= 1.5 / signal.std()
    y = signal + generator.normal(size=rows) if family == "gaussian" else generator.binomial(1, special.expit(signal))
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def timed(table: pd.DataFrame, runs: int, **keys: object) -> tuple[float, Record]:
    spec, seconds = {"response": "y", "candidates": [{"formula": "y ~ .", "penalty": "lasso"}]} | keys, []
    for _ in range(runs):
        start = time.process_time()
        record = select(spec, table)
        seconds.append(time.process_time() - start)
    return min(seconds), record


def glmnet(table: pd.DataFrame, family: str) -> list[float]:
    """Its seconds, its number of steps and its lowest loss, or nothing without R and glmnet."""
    if not shutil.which("Rscript"):
        return []
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(path), family, str(RUNS)]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        result = subprocess.run(command, capture_output=True, text=True, check=False, env=one_thread)
    return [float(word) for word in result.stdout.split()]


def beside_glmnet(family: str, correlation: float) -> None:
    table = table_of(2_000, 200, family, correlation).assign(fold=np.arange(2_000) % 10 + 1)
    ours, record = timed(table, RUNS, assess=False, cv={"column": "fold"})
    loss = min(candidate.cv.mean for candidate in record.candidates if candidate.cv)
    print(f"{family}, 2,000 by 200, correlation {correlation}")
    print(f"  select     {ours:.2f} s, {len(record.candidates)} steps, lowest loss {loss:.4f}")
    if peer := glmnet(table, family):
        seconds, steps, loss = peer
        print(f"  cv.glmnet  {seconds:.2f} s, {steps:.0f} steps, lowest loss {loss:.4f}")
        print(f"  select takes {ours / seconds:.2f} times as long", flush=True)


def assessed(family: str, rows: int, columns: int) -> None:
    seconds, record = timed(table_of(rows, columns, family, 0.5), 1)
    assert record.estimate and record.stability
    print(
        f"{family}, {rows:,} by {columns}, assessed: {seconds:.1f} s for {record.estimate.outer_folds} outer folds and "
        f"{record.stability.samples} half-samples, with {record.estimate.inner_repeats} repeats of the inner folds",
        flush=True,
    )


if __name__ == "__main__":
    timed(table_of(100, 3, "gaussian", 0), 1, assess=False)  # finishes the imports
    for family in FAMILIES:
        for correlation in (0, 0.5, 0.9):
            beside_glmnet(family, correlation)
    for family in FAMILIES:
        for rows, columns in ((400, 10), (1_500, 100)):
            assessed(family, rows, columns)
