"""The time and the peak memory of `parsimony init` and `fit` on one long simulated table of 30 predictors.

    python benchmarks/long_table.py [--rows 1000000] [--event] [--dated]

Five predictors are factors of 3 to 200 levels, and two have gaps. The truth has curves and two interactions. With
--dated a column of days orders the rows. Times are the clock's, and the table is read from Parquet.
"""

import argparse
import contextlib
import io
import resource
import tempfile
import time

import numpy as np
import pandas as pd
from scipy.special import expit

from prefect_parsimony import fit
from prefect_parsimony.cli import main as parsimony


def table(rows: int, *, is_event: bool, is_dated: bool) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.normal(size=(rows, 25)).round(3), columns=[f"x{place}" for place in range(25)])
    signal = np.sin(2 * frame.x0) + frame.x1.abs() + frame.x2 * frame.x3 / 2 + (frame.x4 + frame.x5 + frame.x6) / 4
    for levels in (3, 5, 12, 40, 200):
        codes = generator.integers(levels, size=rows)
        frame[f"f{levels}"] = pd.Categorical.from_codes(codes, [f"level {code}" for code in range(levels)])
        signal += generator.normal(scale=0.3, size=levels)[codes]
    signal += frame.x7 * (frame.f3 == "level 0")
    for name in ("x5", "x8"):
        frame[name] = frame[name].mask(generator.random(rows) < 0.05)
    if is_dated:
        frame["day"] = pd.Timestamp("2022-01-01") + pd.to_timedelta(np.arange(rows) * 1_000 // rows, "D")
        signal += np.linspace(0, 1, rows)
    noisy = generator.binomial(1, expit(signal - 2)) if is_event else signal + generator.normal(size=rows)
    return frame.assign(y=noisy)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--event", action="store_true")
    parser.add_argument("--dated", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        table(arguments.rows, is_event=arguments.event, is_dated=arguments.dated).to_parquet(f"{folder}/data.parquet")
        start = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            assert parsimony(["init", f"{folder}/data.parquet", "--response", "y", "--out", f"{folder}/job.yaml"]) == 0
        written = time.perf_counter()
        chosen = fit(f"{folder}/job.yaml").record.chosen
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"init {written - start:.0f} s, fit {time.perf_counter() - written:.0f} s, peak {peak:.1f} GB: {chosen:.60}")


if __name__ == "__main__":
    main()
