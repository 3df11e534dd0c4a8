"""How fast TreeSHAP is beside LightGBM's own, and how often the bands around effects hold.

    python benchmarks/reasons.py [--rows 100000] [--tables 100]

LightGBM explains the first 5,000 rows, and its time is scaled up.
"""

import argparse
import time

import lightgbm
import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony import select
from prefect_parsimony.engines.trees.arrays import Ensemble
from prefect_parsimony.engines.trees.boosting import _tree_of
from prefect_parsimony.engines.trees.shap import shapley_values

THEIR_ROWS = 5_000


def speed(rows: int) -> None:
    generator = np.random.default_rng(0)
    x = generator.normal(size=(rows, 20)).astype(np.float32)
    y = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + x[:, 3:12].sum(axis=1) / 3 + generator.normal(size=rows)
    train = lightgbm.Dataset(x[:4_000], y[:4_000])
    booster = lightgbm.train({"num_leaves": 31, "verbose": -1, "num_threads": 1}, train, 300)
    ensemble = Ensemble.of(list(map(_tree_of, booster.model_to_string().split("\nTree=")[1:]))).covered(x[:4_000])
    start = time.process_time()
    ours = shapley_values(ensemble, x)[1].T
    middle = time.process_time()
    theirs = booster.predict(x[:THEIR_ROWS], pred_contrib=True, num_threads=1)[:, :-1]
    scaled = (time.process_time() - middle) * rows / len(theirs)
    print(f"300 trees of 31 leaves, {rows:,} rows: {middle - start:.1f} CPU s, and LightGBM {scaled:.0f}")
    print(f"The largest difference is {np.abs(ours[: len(theirs)] - theirs).max():.0e}.")


def coverage(formula: str, is_event: bool, seed: int) -> float:
    """The share of the usual points at which the band holds the true curve."""

    def truth(x: np.ndarray) -> np.ndarray:
        return special.expit(np.sin(1.5 * x)) if is_event else np.sin(1.5 * x)

    generator = np.random.default_rng(seed)
    x = generator.uniform(-2, 2, 500)
    y = (generator.random(500) < truth(x)) * 1 if is_event else generator.normal(truth(x))
    spec = {"response": "y", "candidates": [{"formula": formula}], "cv": {"folds": 3, "repeats": 1, "seed": seed}}
    effect = select(spec, data=pd.DataFrame({"x": x, "y": y})).explanation.drivers.columns[0].effect
    curve, (first, last) = truth(np.array(effect.x)), effect.usual
    return float(((effect.low[0] <= curve) & (curve <= effect.high[0]))[first : last + 1].mean())


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--tables", type=int, default=100)
    arguments = parser.parse_args()
    speed(arguments.rows)
    for formula, is_event in (("y ~ s(x)", False), ("y ~ ns(x, df = 4)", True)):
        held = np.mean([coverage(formula, is_event, seed) for seed in range(arguments.tables)])
        print(f"{formula}, {'an event' if is_event else 'a number'}: 95% bands hold at {held:.1%} of the points")
