"""The time and the peak memory of scoring a large CSV file, each destination in a process of its own.

python benchmarks/scoring.py [--rows 10000000] [--again] [DESTINATION ...]
"""

import argparse
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

SPEC = {
    "data": {"id": "id", "incomplete": "fill"},
    "response": "y",
    "assess": False,
    "cap_predictions": True,
    "candidates": [{"formula": "y ~ a + b + log(income) + age + region"}],
}


def customers(first: int, rows: int) -> pa.Table:
    random = np.random.default_rng(first)
    a, b, noise = random.normal(size=(3, rows)).round(4)
    income, age = random.lognormal(10, 0.7, rows).round(2), random.integers(18, 90, rows)
    region = random.choice(["north", "south", "east", "west"], rows)
    y = (4 * a + b + np.log(income) + age / 20 + noise).round(4)
    columns = {"id": np.arange(rows) + first, "a": a, "b": pa.array(b, mask=random.random(rows) < 0.02)}
    return pa.table(columns | {"income": income, "age": age, "region": region, "y": y})


def prepare(folder: Path, rows: int) -> None:
    from prefect_parsimony import fit

    fit(SPEC, (training := customers(0, 5_000)).to_pandas()).save(folder / "selection")
    with csv.CSVWriter(folder / "new.csv", training.drop_columns("y").schema) as writer:
        for first in range(0, rows, 100_000):
            writer.write_table(customers(first + 1, min(100_000, rows - first)).drop_columns("y"))


def score(folder: Path, destination: str) -> str:
    """With all that the flow imports, but without a Prefect server."""
    from prefect_parsimony import Spec
    from prefect_parsimony.flows.scoring import score
    from prefect_parsimony.production.history import History

    spec = Spec.load(SPEC | {"scoring": {"source": "new.csv", "destination": destination}}, folder)
    started, cpu = time.perf_counter(), time.process_time()
    outcome = score.fn(spec, History.of(spec.name, folder))
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return f"{outcome.message} It took {seconds:.0f} s ({cpu:.0f} s of CPU) and {peak:,.0f} MiB at most."


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("destinations", nargs="*", default=["scores.parquet", "scores.csv", "sqlite:///scores.db"])
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--again", action="store_true", help="score a second time, which replaces every row")
    arguments = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as name,
        ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as processes,
    ):
        processes.submit(prepare, Path(name), arguments.rows).result()
        for destination in arguments.destinations:
            for _ in range(1 + arguments.again):
                print(processes.submit(score, Path(name), destination).result(), flush=True)
