"""Mixed models beside lme4.

    python benchmarks/mixed.py speed [JOB ...]
    python benchmarks/mixed.py likelihoods [DATA_SETS]

`speed` times select() and the same loop in lme4: each candidate is fitted to all rows and in the same five folds. Times
are the processor's, on one BLAS thread. That of select() includes reading and checking the table, and the diagnostics.
`likelihoods` compares the maxima on awkward random designs. Both need Rscript with lme4.
"""

import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

from prefect_parsimony import Spec, select
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.selection.procedure import prepare

KINDS = {
    "intercepts": ("gaussian", ["x + (1 | a)", "x + z + (1 | a)", "x * z + (1 | a)"]),
    "slopes": ("gaussian", ["x + (x | a)", "x + z + (x | a)", "x + z + (x || a)"]),
    "crossed": ("gaussian", ["x + (1 | a) + (1 | b)", "x + z + (1 | a) + (1 | b)"]),
    "binomial": ("binomial", ["x + (1 | a)", "x + z + (1 | a)"]),
}
LEVELS = {200: (20, 8), 20_000: (1_000, 100)}
JOBS = [f"{kind}-{rows}" for rows in LEVELS for kind in KINDS]
AWKWARD = [
    "(1 | a)",
    "(x | a)",
    "(x || a)",
    "(x + z | a)",
    "(year | a)",
    "(f | a)",
    "(1 | b/a)",
    "(1 | a) + (1 | b)",
    "(x | a) + (z | b)",
]


class Case(NamedTuple):
    table: pd.DataFrame
    formula: str
    family: str


def draw(generator: np.random.Generator, a: np.ndarray, b: np.ndarray, sds: list[float], family: str) -> pd.DataFrame:
    """`sds` are those of a's level, of a's slope in x, and of b's level."""
    x, z = generator.normal(size=(2, len(a)))
    level, slope = generator.normal(size=(2, a.max() + 1))[:, a]
    eta = 0.5 * x + sds[0] * level + sds[1] * (0.5 * level + slope) * x + sds[2] * generator.normal(size=b.max() + 1)[b]
    if family == "gaussian":
        y = generator.normal(eta)
    else:
        y = generator.binomial(1, expit(eta)) if family == "binomial" else generator.poisson(np.exp(np.minimum(eta, 6)))
    return pd.DataFrame({"y": y, "x": x, "z": z, "a": [f"a{at}" for at in a], "b": [f"b{at}" for at in b]})


def in_lme4(cases: list[Case]) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        for at, case in enumerate(cases):
            case.table.to_csv(Path(folder, f"{at}.csv"), index=False)
        jobs = [(f"{at}.csv", case.formula, case.family) for at, case in enumerate(cases)]
        pd.DataFrame(jobs, columns=["table", "formula", "family"]).to_csv(Path(folder, "jobs.csv"), index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), folder]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        printed = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout
    return pd.read_csv(io.StringIO(printed), sep=r"\s+", names=["seconds", "loglik", "loss"])


def speed(job: str) -> None:
    kind, rows = job.split("-")[0], int(job.split("-")[1])
    (family, sides), generator = KINDS[kind], np.random.default_rng(0)
    a, b = (generator.integers(levels, size=rows) for levels in LEVELS[rows])
    table = draw(generator, a, b, [1, 0.4 * (kind == "slopes"), 0.7 * (kind == "crossed")], family)
    table["fold"] = np.arange(rows) % 5
    entries = [{"formula": f"y ~ {side}", "family": family} for side in sides]
    spec = {"response": "y", "candidates": entries, "cv": {"column": "fold"}, "assess": False}
    select(spec, table[:2_000])  # finishes the imports
    seconds, runs = [], 3 if rows < 1_000 else 1
    for _ in range(runs):
        start = time.process_time()
        found = {candidate.name: candidate for candidate in select(spec, table).candidates}
        seconds.append(time.process_time() - start)
    theirs = in_lme4([Case(table, entry["formula"], family) for entry in entries] * runs)
    ours, r_seconds = np.median(seconds), np.median(theirs["seconds"].to_numpy().reshape(runs, -1).sum(axis=1))
    pairs = [(found[entry["formula"]], theirs.iloc[at]) for at, entry in enumerate(entries)]
    print(
        f"{job}: select {ours:.3f} s, lme4 {r_seconds:.3f} s, {r_seconds / ours:.1f} times as long; largest gaps: "
        f"log-likelihood {max(abs(own.loglik - other.loglik) for own, other in pairs):.4f}, "
        f"CV loss {max(abs(own.cv.mean / other.loss - 1) for own, other in pairs):.2%}",
        flush=True,
    )


def awkward(seed: int) -> Case:
    """Few groups of very unequal sizes, and variances that are often zero or nearly so."""
    generator = np.random.default_rng(seed)
    family = ["gaussian", "gaussian", "gaussian", "binomial", "poisson"][seed % 5]
    rows, groups = generator.integers(100, 250), generator.integers(4, 25)
    a = generator.choice(groups, rows, p=generator.dirichlet(np.full(groups, 0.8)))
    random = AWKWARD[seed % len(AWKWARD)]
    b = a % 3 if "/" in random else generator.integers(generator.integers(3, 9), size=rows)
    sds = generator.choice([0, 0.05, 0.3, 1, 10 if family == "gaussian" else 1.5], 3).tolist()
    table = draw(generator, a, b, sds, family)
    table = table.assign(year=2000 + 5 * table["x"], f=generator.choice(["p", "q", "r"], rows))
    return Case(table, f"y ~ x + {random}", family)


def own_loglik(case: Case) -> float:
    spec = Spec(response="y", candidates=[{"formula": case.formula, "family": case.family}])
    with one_blas_thread():
        study = prepare(spec, case.table)
        return float(study.evaluator.score(study.searches[0].explore(study.evaluator)).loglik[0])


def likelihoods(data_sets: int) -> None:
    cases = [awkward(seed) for seed in range(data_sets)]
    theirs = in_lme4(cases)["loglik"]
    ours = pd.Series([own_loglik(case) for case in cases])
    gaps = ours - theirs
    print(
        f"{data_sets} data sets. Failed: {ours.isna().sum()} here, {theirs.isna().sum()} in lme4. "
        f"Within 0.01: {(gaps.abs() <= 0.01).sum()}. Higher here: {(gaps > 0.01).sum()}, by up to {gaps.max():.3f}. "
        f"Lower here: {(gaps < -0.01).sum()}; the largest shortfall is {max(-gaps.min(), 0):.4f}."
    )
    for seed in np.flatnonzero((gaps < -0.01) | ours.isna()):
        print(f"  seed {seed}: {cases[seed].family} {cases[seed].formula}: {ours[seed]:.3f} for {theirs[seed]:.3f}")


if __name__ == "__main__":
    if sys.argv[1:2] == ["likelihoods"]:
        likelihoods(int(sys.argv[2]) if len(sys.argv) > 2 else 135)
    else:
        for name in sys.argv[2:] or JOBS:
            speed(name)
