"""A small job under `by`: a line against a parabola in each of some stores."""

import json
import random

import pandas as pd
from projects import CURVE, Project


def rows_of(label, *, bend=0.0, rows=80, seed=1, slope=2.0):
    generator = random.Random(f"{label} {seed}")
    xs = [round(generator.uniform(-2, 2), 4) for _ in range(rows)]
    ys = [round(generator.gauss(1 + slope * x + bend * x**2, 0.5), 4) for x in xs]
    return pd.DataFrame({"store": label, "x": xs, "y": ys})


def table(*parts):
    """A part is a label, or its rows. The stores' rows are interleaved."""
    frames = [rows_of(part) if isinstance(part, str) else part for part in parts]
    return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)


def curved(label, **keys):
    return rows_of(label, bend=CURVE * 0.6, **keys)


class Stores(Project):
    def write_spec(self, **keys):
        super().write_spec(**{"by": "store", "goal": "explain"} | keys)

    def write_data(self, *parts):
        table(*parts or ("a", "b", "c")).to_csv(self.data, index=False)
        return self.data

    @property
    def place(self):
        return self.out / self.name

    @property
    def values(self):
        return json.loads(self.spec.read_text())

    def in_force(self):
        """Each store's model, byte for byte."""
        from prefect_parsimony import load_model

        model = load_model(self.place)
        return {label: model.segment(label).files() for label in model.labels}


def column(record, name):
    return {entry.label: getattr(entry, name) for entry in record.segments.entries}
