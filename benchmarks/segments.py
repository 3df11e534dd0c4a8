"""Time and memory of many short series under `by`.

    python benchmarks/segments.py [--flow] [SEGMENTS ...]

Each size runs in a process of its own. With --flow it is a whole run, with its reports and its folder; the Prefect
server is another process, and is not counted.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

MONTHS = 36
SPEC = {
    "name": "stores",
    "data": {"time": "month"},
    "response": "units",
    "by": "store",
    "horizon": 3,
    "candidates": [{"formula": "units ~ 1"}, {"formula": "units ~ lag(units, 1)"}],
    "cv": {"folds": 3},
    "assess": False,
}


def table(segments):
    generator = np.random.default_rng(0)
    memory, units = generator.uniform(0, 0.95, segments), generator.normal(size=(MONTHS, segments))
    for month in range(1, MONTHS):
        units[month] += memory * units[month - 1]
    months = pd.date_range("2024-01-01", periods=MONTHS, freq="MS")
    index = pd.MultiIndex.from_product([months, [f"store {at}" for at in range(segments)]], names=["month", "store"])
    return pd.DataFrame({"units": 100 + 10 * units.ravel()}, index).reset_index()


def measure(segments, flow):
    from prefect_parsimony import select
    from prefect_parsimony.reports.segments import render_summary

    if flow:
        from prefect_parsimony.flows import select_model
    select(SPEC, table(2))  # for the imports
    frame, began = table(segments), time.process_time()
    with tempfile.TemporaryDirectory() as out:
        record = select_model(SPEC, frame, out) if flow else select(SPEC, frame)
        seconds = time.process_time() - began
        folder = sum(file.stat().st_size for file in Path(out).rglob("*") if file.is_file())
    assert record.segments.tally().selected == segments
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    page = len(render_summary(record).encode())
    each, sizes = 1e3 * seconds / segments, f"{page / 1e6:>8.2f} {folder / 1e6:>8.1f}"
    print(f"{segments:>8,} {seconds:>8.1f} {each:>8.0f} {peak:>8.0f} {sizes}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[100, 300, 1_000])
    parser.add_argument("--flow", action="store_true")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.here:
        measure(arguments.sizes[0], arguments.flow)
    else:
        print(*(f"{name:>8}" for name in ("segments", "CPU s", "ms each", "peak MB", "HTML MB", "all MB")), flush=True)
        for size in arguments.sizes:
            command = [sys.executable, __file__, "--here", str(size), *(["--flow"] if arguments.flow else [])]
            subprocess.run(command, check=True, env=os.environ | {"PREFECT_LOGGING_LEVEL": "ERROR"})
