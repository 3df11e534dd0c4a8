"""How often healthy batches are held, and how many rows it takes to hold a broken one.

python benchmarks/batch_holds.py
"""

import numpy as np
import pandas as pd

from prefect_parsimony import Spec, fit
from prefect_parsimony.production.scoring.batch import read_parts
from prefect_parsimony.production.scoring.health import Health

SPEC = {
    "data": {"id": "id", "incomplete": "fill", "rare_labels": 5},
    "response": "y",
    "assess": False,
    "cv": {"folds": 3, "repeats": 1},
    "candidates": [{"formula": "y ~ a + income + claims + town"}],
    "scoring": {"destination": "scores.csv"},
}
SIZES, TRAINING_ROWS, MODELS, BATCHES = (1, 3, 10, 30, 300, 3_000), (60, 2_000), 10, 5
KINDS = {
    "healthy": lambda new: new,
    "null": lambda new: new.assign(a=np.nan),
    "in cents": lambda new: new.assign(income=100 * new["income"]),
    "zero": lambda new: new.assign(a=0.0),
}


def customers(rows: int, random: np.random.Generator) -> pd.DataFrame:
    """With gaps, a heavy tail, many zeros and a long tail of rare labels."""
    a, income = random.normal(size=rows), random.lognormal(10, 1, rows)
    columns = {"id": np.arange(rows), "a": np.where(random.random(rows) < 0.15, np.nan, a), "income": income}
    columns |= {"claims": random.poisson(0.2, rows), "town": [f"town {n}" for n in random.zipf(1.7, rows)]}
    return pd.DataFrame(columns | {"y": a + np.log(income) + random.normal(size=rows)})


def is_held(spec: Spec, model: object, batch: pd.DataFrame) -> bool:
    health = Health(spec, set())
    for part in read_parts(spec, model, batch):
        health.add(part)
        health.add_predictions(part, part.model.score(part.frame, None)["prediction"])
    return bool(health.holds())


if __name__ == "__main__":
    spec, random, found = Spec.load(SPEC), np.random.default_rng(0), []
    for trained in TRAINING_ROWS * MODELS:
        model = fit(spec, customers(trained, random))
        for rows in SIZES:
            for kind in ["healthy"] * (BATCHES - 1) + list(KINDS):
                found.append((kind, rows, is_held(spec, model, KINDS[kind](customers(rows, random)))))
    held = pd.DataFrame(found, columns=["batch", "rows", "held"]).groupby(["batch", "rows"])["held"]
    print(held.agg(lambda own: f"{own.sum()} of {len(own)}").unstack().to_string())
