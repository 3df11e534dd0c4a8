"""Tables of censored times, and quick specs for them."""

import numpy as np
import pandas as pd
from jobs import table, uniform

RISK_AT = [3.5, 8, 15]


def follow_up(n=120):
    """The table of jobs.py with a time that x and z affect, as `follow_up` in engines/references/preamble.R."""
    frame = table(n)[["fold", "x", "z", "v", "g", "h"]]
    event = np.ceil(12 * (-np.log(uniform(19, n)) / np.exp(0.5 * frame.x - 0.4 * frame.z)) ** 0.8)
    leaves = np.ceil(40 * uniform(23, n))
    return frame.assign(time=np.minimum(event, leaves), status=(event <= leaves).astype(int))


def cohort(rows=600, seed=0, until=30.0, effect=1.0):
    """With the hazard exp(effect * a) / 10, and a follow-up that ends by `until`."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 2)).round(4), columns=["a", "b"])
    event, leaves = random.exponential(10 * np.exp(-effect * frame.a)), np.minimum(random.uniform(0, 40, rows), until)
    outcomes = {"time": np.minimum(event, leaves).round(4) + 1e-4, "status": (event <= leaves).astype(int)}
    return frame.assign(id=[f"{seed}-{row}" for row in range(rows)], **outcomes)


def spec_of(*candidates, **keys):
    entries = [{"formula": entry} if isinstance(entry, str) else entry for entry in candidates]
    job = {"response": "time", "status": "status", "risk_at": RISK_AT, "candidates": entries}
    return job | {"assess": False, "cv": {"folds": 3, "repeats": 1}} | keys
