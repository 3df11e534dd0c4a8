"""Past each limit the refusal comes before the work: one child process meets them all, with its memory capped."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from jobs import run, table

from prefect_parsimony import ParsimonyError, Spec
from prefect_parsimony.schema import limits

SPARE_MEMORY = 2**30


def load(text):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "spec.yaml")
        path.write_text(text)
        Spec.load(path)


def wide(columns, rows=60):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns + 1))).add_prefix("x")
    return frame.rename(columns={f"x{columns}": "y"})


def long(rows, levels):
    return wide(1, rows).assign(key=lambda d: "k" + (d.index % levels).astype(str))


def alias_bomb():
    return "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 9)}]\n" for i in range(12))


def alias_chain():
    return "a0: &a0 [x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(50))


def grid(formula, **values):
    return {"formula": formula, "grid": {key: list(each) for key, each in values.items()}}


def subsets(**keys):
    return {"formula": "y ~ .", "search": "subsets", **keys}


def formula(right, **keys):
    return lambda: run(table(), f"y ~ {right}", **keys)


# What to try, and the limit or the words that its refusal must give.
ATTEMPTS = {
    "large file": (lambda: load("#" * (limits.SPEC_BYTES + 1)), limits.SPEC_BYTES),
    "alias bomb": (lambda: load(alias_bomb()), limits.SPEC_VALUES),
    "alias to itself": (lambda: load("a: &a [*a]"), limits.SPEC_VALUES),
    "deep spec": (lambda: load("[" * 100_000), limits.SPEC_DEPTH),
    "deep aliases": (lambda: load(alias_chain()), limits.SPEC_DEPTH),
    "long formula": (formula("x + " * 100_000 + "x"), limits.FORMULA_CHARACTERS),
    "deep formula": (formula("(" * 5_000 + "x" + ")" * 5_000), limits.FORMULA_DEPTH),
    "run of signs": (formula("I(" + "-" * 15_000 + "x)"), "expression"),
    "tower of powers": (formula("I(x" + "^x" * 5_000 + ")"), "expression"),
    "crossed terms": (lambda: run(wide(40), "y ~ " + " * ".join(f"x{i}" for i in range(40))), limits.FORMULA_TERMS),
    "high interactions": (lambda: run(wide(40), "y ~ .^20"), limits.FORMULA_TERMS),
    "terms of all formulas": (lambda: run(wide(1_500), grid("y ~ . + I(x0 * $d)", d=range(200))), limits.SPEC_TERMS),
    "high degree": (formula("poly(x, 1e9)"), limits.BASIS_COLUMNS),
    "many lags": (formula("lags(x, 1e9)", data={"time": "t"}), limits.LAG_STEPS),
    "lags of many rows": (
        lambda: run(
            long(200_000, 9).assign(t=lambda d: d.index), "y ~ lags(x0, 1000) + lags(y, 1000) + x0", data={"time": "t"}
        ),
        limits.DESIGN_COLUMNS,
    ),
    "crossed bases": (formula("poly(x, 100):ns(z, 100):bs(v, 100):poly(t, 100)"), limits.DESIGN_COLUMNS),
    "many labels": (lambda: run(long(50_000, 20_000), "y ~ key"), limits.DESIGN_COLUMNS),
    "many cells": (lambda: run(long(300_000, 1_900), "y ~ key"), limits.DESIGN_CELLS),
    "an id as predictor": (lambda: run(long(100_000, 100_000), "y ~ key"), "it is an id"),
    "large grid": (
        lambda: run(table(), grid("y ~ I($a * $b * $c * x)", a=range(999), b=range(999), c=range(999))),
        limits.LISTED_CANDIDATES,
    ),
    "gaussian subsets": (lambda: run(wide(21), subsets()), limits.LEAST_SQUARES_SUBSETS),
    "other subsets": (lambda: run(wide(17), subsets(link="log")), limits.OTHER_SUBSETS),
    "several searches": (lambda: run(wide(20), *(subsets(name=name) for name in "abc")), limits.CANDIDATES),
    "fold losses": (lambda: run(wide(16), subsets(), cv={"folds": 50, "repeats": 100}), limits.FOLD_LOSSES),
    "repeats": (formula("x", cv={"repeats": 10**9}), f"{limits.REPEATS}"),
    "folds": (formula("x", cv={"folds": 10**9}), f"{limits.FOLDS}"),
    "leave one out": (lambda: run(wide(1, 60_000), "y ~ .", cv={"scheme": "loo"}), limits.LEAVE_ONE_OUT_ROWS),
}


def attempt_all():
    import resource

    run(table(), "y ~ x")  # so that the libraries and their buffers are in place before the cap
    cap = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + SPARE_MEMORY
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
    for name, (attempt, _) in ATTEMPTS.items():
        try:
            attempt()
        except ParsimonyError as error:
            print(json.dumps([name, str(error)]), flush=True)


@pytest.fixture(scope="module")
def child():
    if sys.platform != "linux":
        pytest.skip("the cap on memory needs Linux")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2]), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run([sys.executable, __file__], env=environment, capture_output=True, text=True, timeout=600)


def test_past_each_limit_the_refusal_states_it(child):
    assert child.returncode == 0, child.stderr
    refusals = dict(map(json.loads, child.stdout.splitlines()))
    wanted = {name: words if isinstance(words, str) else f"{words:,}" for name, (_, words) in ATTEMPTS.items()}
    assert {name: refusals.get(name) for name, words in wanted.items() if words not in refusals.get(name, "")} == {}


def test_a_formula_that_spells_out_hundreds_of_terms_is_within_the_limits():
    record = run(wide(500, 700), "y ~ " + " + ".join(f"x{i}" for i in range(500)), cv={"folds": 2, "repeats": 1})
    assert record.candidates[0].k == 502


if __name__ == "__main__":
    attempt_all()
