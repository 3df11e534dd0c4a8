"""Seeded tables with a known truth, for the tests of assessment and serving."""

import numpy as np
import pandas as pd

from prefect_parsimony import Spec
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.production.review.reviewing import review
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.selection.procedure import prepare


def world(rows=300, seed=0, effects=(1.0, 0.5, 0.0, 0.0)):
    generator = np.random.default_rng(seed)
    frame = pd.DataFrame(generator.normal(size=(rows, 4)), columns=list("abcd"))
    return frame.assign(
        y=generator.normal(frame.to_numpy() @ effects),
        t=np.arange(rows),
        site=np.arange(rows) // 10,
        g=generator.choice(["north", "south", "east"], rows),
    )


def search(formula="y ~ a + b + c + d", **keys):
    return {"response": "y", "candidates": [{"formula": formula, "search": "subsets"}], "cv": {"repeats": 1}} | keys


def listed(*formulas, **keys):
    entries = [{"formula": each} if isinstance(each, str) else each for each in formulas]
    return {"response": "y", "candidates": entries, "cv": {"repeats": 1}, "assess": False} | keys


def codes(record):
    return {found.code for found in record.findings}


def validated(spec, frame):
    return prepare(Spec.load(spec), frame)


def succeed(spec, frame, previous=None):
    """The record of a run, and what it does to the model in force."""
    selection = selection_for(spec, frame)
    with one_blas_thread():
        return selection.record, review(*selection, previous)
