"""A fitted model with a spec that scores, and no Prefect server."""

import copy
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from prefect_parsimony import Spec, fit
from prefect_parsimony.production.history import History
from prefect_parsimony.production.scoring.destination import read_scores
from prefect_parsimony.production.scoring.procedure import score_batch

VALUES = {
    "data": {"id": "id", "incomplete": "fill"},
    "response": "y",
    "assess": False,
    "cv": {"folds": 3, "repeats": 1},
    "cap_predictions": True,
    "candidates": [{"formula": "y ~ a + income + month + region"}],
}


def customers(rows=400, seed=0, first=0):
    random = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "id": np.arange(rows) + first,
            "a": random.normal(size=rows).round(5),
            "income": random.lognormal(10, 0.7, rows).round(2),
            "month": random.integers(0, 12, rows),
            "region": random.choice(["north", "south", "west"], rows),
        }
    )
    return table.assign(y=50 + 4 * table["a"] + table["income"] / 1e4 + random.normal(size=rows))


@dataclass(frozen=True)
class Job:
    values: dict
    model: object
    history: History
    folder: Path

    @classmethod
    def fitted(cls, folder, training=None, **keys):
        values = copy.deepcopy(VALUES) | keys
        model, history = fit(values, customers() if training is None else training), History.of("selection", folder)
        model.save(history.place.path)
        return cls(values, model, history, folder).to("scores.parquet")

    def to(self, destination, folder=None, **keys):
        scoring = {"destination": destination} | keys
        return replace(self, values=self.values | {"scoring": scoring}, folder=folder or self.folder)

    @property
    def spec(self):
        return Spec.load(self.values, self.folder)

    def score(self, data=None, **options):
        return score_batch(self.spec, self.history, data, **options)

    def scores(self, version=None):
        chunks = list(read_scores(self.spec, version))
        return pd.concat(chunks, ignore_index=True) if chunks else pd.DataFrame()
