"""Time everyday jobs through select() at the default settings, with the assessment.

python benchmarks/everyday.py [--rows FACTOR] [JOB ...]
"""

import argparse
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

from prefect_parsimony import select


@dataclass(frozen=True)
class Job:
    response: str
    rows: int
    columns: int
    candidates: list[dict[str, Any]]
    levels: int = 0
    keys: dict[str, Any] = field(default_factory=dict)

    def table(self, factor: float) -> pd.DataFrame:
        """Effects taper off, so that the choice is neither the empty model nor the full one."""
        generator, rows = np.random.default_rng(0), round(factor * self.rows)
        table = pd.DataFrame({f"x{index}": generator.normal(size=rows) for index in range(self.columns)})
        eta = table.to_numpy() @ (0.7 * 0.6 ** np.arange(self.columns))
        if self.levels:
            shops = generator.integers(self.levels, size=rows)
            table["shop"] = [f"shop {shop}" for shop in shops]
            eta += generator.normal(scale=0.5, size=self.levels)[shops]
        match self.response:
            case "event":
                return table.assign(y=generator.random(rows) < expit(eta))
            case "count":
                return table.assign(y=generator.poisson(generator.gamma(3, np.exp(eta) / 3)))
            case "amount":
                return table.assign(y=generator.gamma(3, np.exp(eta) / 3))
            case "series":
                return table.assign(day=np.arange(rows), y=lfilter([1], [1, -0.7, 0.2], generator.normal(eta)))
        return table.assign(y=generator.normal(eta))


def searched(search: str, formula: str = "y ~ .", **keys: str) -> list[dict[str, Any]]:
    return [{"formula": formula, "search": search, **keys}]


SPLINES = "y ~ " + " + ".join(f"ns(x{index}, df = 4)" for index in range(5))
LAGS = "y ~ x0 + " + " + ".join(f"lag(y, {lag})" for lag in range(1, 8))
SHOPS = [{"formula": formula} for formula in ("y ~ x0 + x1", "y ~ x0 + x1 + shop", "y ~ .")]
BOOSTING = [{"formula": "y ~ ."}, {"formula": "y ~ .", "estimator": "HistGradientBoostingRegressor"}]
JOBS = {
    "logistic-subsets": Job("event", 200, 6, searched("subsets")),
    "logistic-forward": Job("event", 1_500, 30, searched("forward")),
    "count-subsets": Job("count", 500, 5, searched("subsets", family="negative_binomial")),
    "gamma-subsets": Job("amount", 2_000, 7, searched("subsets", family="gamma")),
    "log-score": Job("amount", 500, 5, searched("subsets", family="gamma"), keys={"cv": {"loss": "log_score"}}),
    "splines": Job("event", 2_000, 5, searched("subsets", SPLINES)),
    "wide-forward": Job("number", 2_000, 150, searched("forward")),
    "wide-backward": Job("number", 2_000, 60, searched("backward")),
    "many-levels": Job("number", 15_000, 3, SHOPS, levels=150),
    "logistic-levels": Job("event", 15_000, 3, SHOPS, levels=150),
    "lag-subsets": Job("series", 400, 1, searched("subsets", LAGS), keys={"data": {"time": "day"}, "horizon": 12}),
    "boosting": Job("number", 2_000, 10, BOOSTING),
    "long-logistic": Job("event", 300_000, 8, [{"formula": "y ~ x0 + x1"}, {"formula": "y ~ ."}]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(JOBS))
    parser.add_argument("--rows", type=float, default=1, help="a factor on every table's rows")
    arguments = parser.parse_args()
    select({"response": "y", "candidates": searched("subsets")}, Job("number", 60, 2, []).table(1))  # the imports
    for name in arguments.jobs:
        job = JOBS[name]
        table, start, used = job.table(arguments.rows), time.perf_counter(), time.process_time()
        record = select({"response": "y", "candidates": job.candidates} | job.keys, table)
        print(
            f"{name}: {time.perf_counter() - start:.1f} s, {time.process_time() - used:.1f} s of this process's CPU, "
            f"with {record.estimate.outer_folds} outer folds and {record.stability.samples} half-samples",
            flush=True,
        )
