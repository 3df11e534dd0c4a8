"""Imports go one way, and the light entry points stay light."""

import subprocess
import sys

import pytest
from jobs import spec_of, table

from prefect_parsimony import fit

SELECT = """
import numpy as np, pandas as pd
import prefect_parsimony.selection.comparison, prefect_parsimony.production.history, prefect_parsimony.production.models
from prefect_parsimony import select
frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["x", "z", "y"])
select({"response": "y", "candidates": [{"formula": "y ~ x + z", "search": "subsets"}], "assess": %s}, frame)
"""


def imported_by(code):
    listing = f"{code}\nimport sys; print(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True, check=True).stdout.split()
    )


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        (SELECT % True, {"prefect", "weasyprint", "prefect_parsimony.reports"}),
        (SELECT % False, {"prefect", "weasyprint", "matplotlib"}),
        ("import prefect_parsimony", {"prefect", "pydantic", "numpy"}),
        ("import prefect_parsimony.cli", {"prefect", "pydantic", "numpy"}),
        ("from prefect_parsimony import Spec, Record", {"prefect", "numpy", "pandas"}),
        ("import prefect_parsimony.reports", {"prefect", "weasyprint", "statsmodels", "sklearn"}),
    ],
    ids=["assessed", "statistics", "entry point", "help", "spec and record", "reports"],
)
def test_what_is_not_imported(code, absent):
    assert not imported_by(code) & absent


def test_a_prediction_loads_nothing_that_only_a_selection_needs(tmp_path):
    fit(spec_of("y ~ x + g"), table()).save(tmp_path / "model")
    table().to_csv(tmp_path / "new.csv")
    words = ["predict", str(tmp_path / "model"), str(tmp_path / "new.csv"), "--out", str(tmp_path / "out.csv")]
    loaded = imported_by(f"from prefect_parsimony.cli import main; assert not main({[*words, '--level', '0.9']})")
    assert not loaded & {"prefect", "pandera", "formulaic", "sklearn", "statsmodels", "scipy.stats", "scipy.optimize"}
