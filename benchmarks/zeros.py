"""Hold the zero-inflated, Tweedie and quasi families against R.

    python benchmarks/zeros.py maxima [TABLES]
    python benchmarks/zeros.py speed [ROWS ...]

`maxima` compares the log-likelihood with pscl's on seeded random tables, many of them without extra zeros or without
overdispersion. `speed` ranks the 8 subsets of three terms and cross-validates them in 10 folds, 5 times. R's time for
those 408 fits is scaled up from 40 of them, or from 8 on large tables. Times are the processor's, on one BLAS thread.
It needs Rscript with pscl and mgcv.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony import Refused, select

FAMILIES = ("poisson", "negative_binomial", "tweedie", "quasi_poisson")


def in_r(job: str, frame: pd.DataFrame, *arguments: object) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder) / "rows.csv", index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), job, str(path), *map(str, arguments)]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return [float(word) for word in subprocess.check_output(command, env=environment, text=True).split()]


def predictors(generator: np.random.Generator, rows: int) -> pd.DataFrame:
    return pd.DataFrame(generator.normal(size=(rows, 4)), columns=["x0", "x1", "x2", "x3"])


def counts(generator: np.random.Generator, rate: Any, alpha: float, chance: Any) -> Any:
    mixed = rate * generator.gamma(1 / alpha, alpha, len(rate)) if alpha else rate
    return generator.poisson(mixed) * (generator.random(len(rate)) >= chance)


def random_table(seed: int) -> pd.DataFrame:
    generator = np.random.default_rng(seed)
    frame = predictors(generator, rows := generator.choice([60, 200, 600]))
    rate = np.exp(generator.uniform(-0.5, 3) + generator.normal(0, 0.5) * frame.x0)
    chance = special.expit(generator.choice([-30, -2.5, -1, 0.5]) + generator.choice([0, 1.5]) * frame.x3)
    return frame.assign(
        g=generator.choice(list("abc"), rows),
        y=counts(generator, rate, generator.choice([0, 0.2, 1.5]), chance),
        table=seed,
        dist=generator.choice(["poisson", "negbin"]),
        zero=generator.choice(["1", "x3", "x0 + x3", "x3 + g"]),
    )


def our_loglik(frame: pd.DataFrame) -> float | None:
    """None if the fit failed, or if it is separated and so has no maximum."""
    family = "poisson" if frame.dist[0] == "poisson" else "negative_binomial"
    entry = {"formula": "y ~ x0 + x1 + g", "family": family, "zero": f"~ {frame.zero[0]}"}
    spec = {"response": "y", "candidates": [entry], "cv": {"folds": 5, "repeats": 1}, "assess": False}
    try:
        return select(spec, data=frame).candidates[0].loglik
    except Refused as refusal:
        print(f"table {frame.table[0]}: {refusal.record.candidates[0].failure}")
        return None


def maxima(tables: int = 200) -> None:
    frames = [random_table(seed) for seed in range(tables)]
    gaps = np.array([our_loglik(frame) for frame in frames], dtype=float) - in_r("maxima", pd.concat(frames))
    print(f"{np.isfinite(gaps).sum()} of {tables} tables were fitted by both")
    print(f"above pscl by over 0.01: {(gaps > 0.01).sum()}, by at most {np.nanmax(gaps):.3f}")
    print(f"below pscl by over 0.01: {np.flatnonzero(gaps < -0.01).tolist()}, by at most {-np.nanmin(gaps):.6f}")


def timed_table(family: str, rows: int) -> pd.DataFrame:
    generator = np.random.default_rng(0)
    frame = predictors(generator, rows)
    rate = np.exp(1 + 0.4 * frame.x0 + 0.2 * frame.x1)
    if family == "tweedie":
        return frame.assign(y=generator.gamma(generator.poisson(np.sqrt(rate) * 0.6), np.sqrt(rate) / 0.6))
    chance = 0 if family == "quasi_poisson" else special.expit(frame.x3 - 1)
    return frame.assign(y=counts(generator, rate, 0 if family == "poisson" else 0.4, chance))


def seconds(family: str, frame: pd.DataFrame, assess: bool) -> float:
    entry = {"formula": "y ~ x0 + x1 + x2", "family": family, "search": "subsets"}
    if family in ("poisson", "negative_binomial"):
        entry["zero"] = "~ x3"
    start = time.process_time()
    select({"response": "y", "candidates": [entry]} | ({} if assess else {"assess": False}), data=frame)
    return time.process_time() - start


def speed(*sizes: int) -> None:
    seconds("poisson", timed_table("poisson", 100), assess=False)
    print("| Family | Rows | `assess: false` | R | Default settings |\n|---|---|---|---|---|")
    for rows in sizes or (200, 20_000):
        for family in FAMILIES:
            frame = timed_table(family, rows)
            plain, whole = (seconds(family, frame, assess) for assess in (False, True))
            (theirs,) = in_r(family, frame, 40 if rows < 5_000 else 8)
            print(f"| {family} | {rows:,} | {plain:.2f} | {theirs:.1f} | {whole:.1f} |", flush=True)


if __name__ == "__main__":
    {"maxima": maxima, "speed": speed}[sys.argv[1]](*map(int, sys.argv[2:]))
