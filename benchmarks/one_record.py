"""The CPU time of `predict` for one record, by kind of model.

python benchmarks/one_record.py [--rows 3000] [--calls 300]
"""

import argparse
import time
import warnings

import numpy as np
import pandas as pd

from prefect_parsimony import fit

NUMBERS = ("income", "age", "years", "debt", "loans", "balance", "enquiries")
LABELS = {"home": 4, "region": 12, "job": 30}
SMOOTH = f"y ~ {' + '.join([*(f's({name})' for name in NUMBERS[:3]), *NUMBERS[3:], *LABELS])}"
PARTS = [
    {"name": "GLM", "formula": "y ~ ."},
    {"name": "smooths", "formula": SMOOTH},
    {"name": "boosted trees", "formula": "y ~ .", "trees": "boosted"},
    {"name": "forest", "formula": "y ~ .", "trees": "forest"},
]
AVERAGE = {"name": "average", "average": ["smooths", "boosted trees", "forest"]}


def applicants(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(rows, len(NUMBERS))).round(3), columns=NUMBERS)
    codes = {name: random.integers(count, size=rows) for name, count in LABELS.items()}
    logit = 2 * np.sin(2 * table.income) + table.age**2 - 1 + 2 * table.years * table.debt + codes["home"] / 2
    table = table.assign(**{name: [f"{name} {code}" for code in own] for name, own in codes.items()})
    table["y"] = (random.logistic(size=rows) < logit).astype(int)
    return table.assign(income=table.income.mask(random.random(rows) < 0.05))


def models(table: pd.DataFrame, names: list[str] | None = None):
    common = {"response": "y", "data": {"incomplete": "fill", "rare_labels": 10}, "assess": False}
    for entries in [*([part] for part in PARTS), [*(part | {"role": "benchmark"} for part in PARTS[1:]), AVERAGE]]:
        if names is None or entries[-1]["name"] in names:
            yield fit(common | {"candidates": entries, "cv": {"folds": 2, "repeats": 1}}, table)


def milliseconds(predict, inputs: list) -> float:
    """The median call, after a first one that prepares the model."""
    predict(inputs[0])
    times = []
    for each in inputs:
        started = time.process_time()
        predict(each)
        times.append(time.process_time() - started)
    return 1000 * float(np.median(times))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000)
    parser.add_argument("--calls", type=int, default=300)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    table = applicants(arguments.rows)
    new = table.drop(columns="y")[: arguments.calls]
    records, frames = new.to_dict("records"), [new[at : at + 1] for at in range(len(new))]
    found = {
        model.name: {
            "a dict, ms": milliseconds(model.predict, records),
            "a DataFrame of one row, ms": milliseconds(model.predict, frames),
            "a DataFrame of two rows, ms": milliseconds(model.predict, [new[:2]] * 10),
        }
        for model in models(table)
    }
    print(pd.DataFrame(found).T.round(2).to_string())
