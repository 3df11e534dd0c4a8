"""Time models of classes beside the same loop in R, and measure how far their checks can be trusted.

    python benchmarks/classes.py [speed] [guided] [odds] [intervals]

`speed` fits four models of five classes to all rows and in the same ten folds, by select() and by nnet or MASS, which
it needs with Rscript. `guided` times a search with interactions at the default settings. Times are the processor's,
on one BLAS thread. `odds` counts the findings of the proportional odds check, and `intervals` the holdout intervals
that cover the true coefficient.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony import Spec, select
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical import proportional_odds
from prefect_parsimony.engines.model import Model
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.procedure import prepare

FAMILIES = ("multinomial", "ordinal")
CLASSES = list("abcde")
FORMULAS = [f"y ~ {' + '.join(f'x{at}' for at in range(terms))}" for terms in (2, 4, 6, 8)]
SLOPES = np.array([0.8, -0.6, 0.4, 0.3])
CONTRASTS = np.array([0, 0.5, -0.5, 1, -1])


def table(family: str, rows: int, predictors: int = 8, interaction: float = 0, seed: int = 0) -> pd.DataFrame:
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(rows, predictors))
    eta = x[:, :4] @ SLOPES + interaction * x[:, 3] * x[:, -1]
    if family == "ordinal":
        codes = np.searchsorted([-1.6, -0.5, 0.5, 1.6], eta + generator.logistic(size=rows))
    else:
        codes = (np.outer(eta, CONTRASTS) + generator.gumbel(size=(rows, len(CLASSES)))).argmax(axis=1)
    return pd.DataFrame(x).add_prefix("x").assign(y=np.array(CLASSES)[codes])


def spec_of(family: str, formulas: list[str], **keys: Any) -> dict[str, Any]:
    entries = [{"formula": formula, "family": family, **keys} for formula in formulas]
    return {"response": "y", "order": CLASSES, "candidates": entries}


def ours(family: str, frame: pd.DataFrame, runs: int) -> tuple[float, np.ndarray]:
    """Seconds, and each model's log-likelihood and CV loss."""
    spec = spec_of(family, FORMULAS) | {"cv": {"column": "fold"}, "assess": False}
    select(spec, frame[:200])  # finishes the imports
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        candidates = select(spec, frame).candidates
        seconds.append(time.process_time() - start)
    return statistics.median(seconds), np.array([[each.loglik, each.cv.mean] for each in candidates])


def theirs(family: str, frame: pd.DataFrame, runs: int) -> tuple[float, np.ndarray]:
    with tempfile.TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "table.csv"), index=False)
        command = ["Rscript", str(Path(__file__).with_suffix(".R")), str(path), family, str(runs), *FORMULAS]
        environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        printed = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout
    seconds, *found = map(float, printed.split())
    return seconds, np.reshape(found, (-1, 2))


def speed(family: str) -> None:
    for rows, runs in ((200, 3), (20_000, 1)):
        frame = table(family, rows).assign(fold=np.arange(rows) % 10)
        (seconds, found), (r_seconds, r_found) = ours(family, frame, runs), theirs(family, frame, runs)
        gaps = np.abs(found - r_found).max(axis=0)
        print(
            f"{family}, {rows:,} rows: select {seconds:.3f} s, R {r_seconds:.3f} s, {r_seconds / seconds:.1f} times as "
            f"long; largest gaps {gaps[0]:.1e} in log-likelihood and {gaps[1]:.1e} in loss"
        )


def guided(family: str) -> None:
    frame, spec = table(family, 2_000, 20, 0.5), spec_of(family, ["y ~ ."], search="guided", interactions=True)
    select(spec | {"assess": False}, frame[:300])
    for assess in (False, True):
        start = time.process_time()
        chosen = select(spec if assess else spec | {"assess": False}, frame).chosen
        print(
            f"{family}, {'with' if assess else 'without'} the assessment: {time.process_time() - start:.1f} s, {chosen}"
        )


def draws(family: str, rows: int, count: int) -> tuple[Model, list[Sample]]:
    """The true model, and so many samples from it."""
    study = prepare(Spec.load(spec_of(family, FORMULAS[1:2])), table(family, rows * count, 4))
    samples = [study.sample.take(slice(start, start + rows)) for start in range(0, rows * count, rows)]
    return study.searches[0].whole, samples


def odds(family: str) -> None:
    """Ordinal fits to data of each family, so that the check should find only the multinomial ones."""
    model = draws("ordinal", 200, 1)[0]
    for rows in (200, 1_000):
        solutions = [model.fit(sample).solution for sample in draws(family, rows, 400)[1]]
        tests = [test for each in solutions if (test := proportional_odds.test(each.family, each.point))]
        print(f"{family} data, {rows:,} rows: found in {sum(test.is_broken for test in tests)} of {len(tests)}")


def intervals(family: str) -> None:
    truth = {f"x{at}": slope for at, slope in enumerate(SLOPES)}
    if family == "multinomial":
        pairs = zip(CLASSES[1:], CONTRASTS[1:], strict=True)
        truth = {f"{label}: {term}": slope * contrast for label, contrast in pairs for term, slope in truth.items()}
    for rows in (100, 500):
        model, (train, *samples) = draws(family, rows, 151)
        fitted, covered = model.fit(train), []
        for held in samples:
            try:
                found = fitted.intervals(held, "rows").coefficients
            except Failure:
                continue
            covered += [each.low < truth[each.term] < each.high for each in found if each.term in truth]
        print(f"{family}, {rows} held-out rows: {np.mean(covered):.1%} of {len(covered):,} intervals cover the truth")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (speed, guided, odds, intervals)}
    with one_blas_thread():
        for name in sys.argv[1:] or jobs:
            for each in FAMILIES:
                jobs[name](each)
