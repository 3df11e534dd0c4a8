"""Time every kind of model and search at the default settings, through each interface and beside R.

    python benchmarks/everyday.py [JOB ...] [--rows FACTOR ...] [--columns FACTOR] [--levels FACTOR] [--cli] [--r]

Each job gets a process of its own, so that peak memory is its own. Times are by the clock.
"""

import argparse
import json
import multiprocessing
import random
import resource
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from everyday_jobs import JOBS, Job, searched

from prefect_parsimony import fit, select
from prefect_parsimony.schema.record import Record

COLUMNS = ("Job", "Rows", "Choice", "R", "`fit`", "Peak MB", "`run`", "`predict`")


def timed(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function(*arguments, **keywords)
    return time.perf_counter() - start, result


def in_r(job: Job, record: Record, folder: Path) -> float:
    """To fit each cross-validated candidate to all rows and in every fold."""
    formulas = [each.formula for each in record.candidates if each.cv]
    random.Random(0).shuffle(formulas)
    candidates = record.search.cross_validated if record.search else len(formulas)
    numbers = map(str, (candidates, record.cv.folds, record.cv.repeats))
    command = ["Rscript", Path(__file__).with_suffix(".R"), folder / "table.csv", job.in_r, *numbers, *formulas[:40]]
    return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def on_command_line(job: Job, table: pd.DataFrame, folder: Path) -> list[float]:
    """The flow with its server and reports, and then predictions for every row, or the forecast."""
    (folder / "job.yaml").write_text(json.dumps(job.spec()))
    use = ["predict", "runs/job", "table.csv"]
    if horizon := job.keys.get("horizon"):
        table[["x0"]][:horizon].to_csv(folder / "future.csv", index=False)
        use = ["forecast", "runs/job", "--future", "future.csv"]
    program = Path(sys.executable).with_name("parsimony")
    return [
        timed(subprocess.run, [program, *command], cwd=folder, capture_output=True, check=True)[0]
        for command in (["run", "job.yaml", "--data", "table.csv"], [*use, "--out", "out.csv"])
    ]


def measure(name: str, job: Job, arguments: argparse.Namespace) -> None:
    warnings.simplefilter("ignore")
    select(job.spec() | {"assess": False}, replace(JOBS[name], rows=min(job.rows, 500)).table())  # the imports
    tiny = Job("number", 60, 2, searched("subsets"))
    fit(tiny.spec(), tiny.table())
    table = job.table()
    choice, record = timed(select, job.spec() | {"assess": False}, table)
    whole, _ = timed(fit, job.spec(), table)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if arguments.r or arguments.cli:
            table.to_csv(folder / "table.csv", index=False, float_format="%.6g")
        peer = in_r(job, record, folder) if arguments.r and job.in_r else None
        commands = on_command_line(job, table, folder) if arguments.cli else [None, None]
    cells = [name, f"{job.rows:,}", *map(shown, (choice, peer, whole)), f"{peak:,.0f}", *map(shown, commands)]
    print(f"| {' | '.join(cells)} |", flush=True)


def shown(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:,.{2 if seconds < 1 else 1 if seconds < 10 else 0}f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--rows", type=float, nargs="+", default=[1], help="factors on every table's rows")
    parser.add_argument("--columns", type=int, default=1, help="a factor on its columns")
    parser.add_argument("--levels", type=int, default=1, help="a factor on its levels or groups")
    parser.add_argument("--cli", action="store_true", help="time `parsimony run` and `predict` too")
    parser.add_argument("--r", action="store_true", help="time R too, which needs Rscript and the packages")
    arguments = parser.parse_args()
    print(f"| {' | '.join(COLUMNS)} |\n|---|{'--:|' * (len(COLUMNS) - 1)}", flush=True)
    for name, factor in product(arguments.jobs, arguments.rows):
        job = JOBS[name]
        sizes = {"rows": factor, "columns": arguments.columns, "levels": arguments.levels}
        job = replace(job, **{key: round(times * getattr(job, key)) for key, times in sizes.items()})
        process = multiprocessing.get_context("spawn").Process(target=measure, args=(name, job, arguments))
        process.start()
        process.join()
