"""Imports go one way, and the light entry points stay light."""

import subprocess
import sys

import pytest

SELECT = """
import numpy as np, pandas as pd
import prefect_parsimony.comparison, prefect_parsimony.history, prefect_parsimony.serving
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
        ("from prefect_parsimony import Spec, Record", {"prefect", "numpy", "pandas"}),
        ("import prefect_parsimony.reports", {"prefect", "weasyprint", "statsmodels", "sklearn"}),
    ],
    ids=["assessed", "statistics", "entry point", "spec and record", "reports"],
)
def test_what_is_not_imported(code, absent):
    assert not imported_by(code) & absent
