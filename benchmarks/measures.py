"""How often the 95% intervals of the holdout and of `evaluate` hold the true measure."""

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event, Number, Successes
from prefect_parsimony.evaluation.appraisal import appraise
from prefect_parsimony.evaluation.measures import figures_of
from prefect_parsimony.evaluation.tested import Judged
from prefect_parsimony.schema.spec.costs import CostsSpec

COSTS = CostsSpec(false_positive=1, false_negative=4)
World = Callable[[np.random.Generator, int], Judged]


def judged(rows: Sample, predicted: np.ndarray, *, adds_up: bool = True, costs: CostsSpec | None = None) -> Judged:
    return Judged(rows, predicted, rows.target.baseline(rows, rows), costs, adds_up)


def events(rng: np.random.Generator, n: int, centre: float = -1.2, size: int = 1, weighted: bool = False) -> Judged:
    """The predictions are somewhat too extreme. The rows of a group share a part of their risk."""
    group = np.arange(n) // size
    x, shared = (rng.normal(size=n) + rng.normal(size=n)[group]) / np.sqrt(2), rng.normal(size=n)[group]
    y = (rng.random(n) < special.expit(centre + 1.2 * x + shared)).astype(float)
    weights = rng.lognormal(0, 0.7, n) if weighted else None
    rows = Sample(np.arange(n), y, {}, Event(), weights, group=group if size > 1 else None)
    return judged(rows, special.expit(centre + 1.3 * x), costs=COSTS)


def trials(rng: np.random.Generator, n: int) -> Judged:
    x, sizes = rng.normal(size=n), rng.integers(1, 30, n)
    y = rng.binomial(sizes, special.expit(x - 1 + rng.normal(0, 0.5, n))).astype(float)
    return judged(Sample(np.arange(n), y, {}, Successes(), trials=sizes.astype(float)), special.expit(x - 1))


def claims(rng: np.random.Generator, n: int) -> Judged:
    x, exposure = rng.normal(size=n), rng.uniform(0.1, 1, n)
    y = rng.poisson(exposure * np.exp(0.5 * x - 1) * rng.gamma(2, 0.5, n)).astype(float)
    return judged(Sample(np.arange(n), y, {}, Number(), exposure=exposure), exposure * np.exp(0.6 * x - 1))


def numbers(rng: np.random.Generator, n: int, skewed: bool = False, dated: bool = False) -> Judged:
    x, noise = rng.normal(size=n), rng.lognormal(0, 0.8, n) if skewed else rng.normal(size=n)
    time = np.arange(n) // 10 if dated else None
    y = x + noise + (rng.normal(size=n)[time] if dated else 0)
    return judged(Sample(np.arange(n), y, {}, Number(), time=time), 1.1 * x + skewed, adds_up=False)


WORLDS: dict[str, tuple[World, int, str]] = {
    "events": (events, 500, "rows"),
    "rare": (lambda rng, n: events(rng, n, centre=-4), 600, "rows"),
    "weights": (lambda rng, n: events(rng, n, weighted=True), 500, "rows"),
    "groups": (lambda rng, n: events(rng, n, size=20), 600, "groups"),
    "trials": (trials, 400, "rows"),
    "exposure": (claims, 1000, "rows"),
    "numbers": (numbers, 100, "rows"),
    "skewed": (lambda rng, n: numbers(rng, n, skewed=True), 200, "rows"),
    "dated": (lambda rng, n: numbers(rng, n, dated=True), 400, "time"),
}
"""Each with its rows, and what its folds would keep together."""


def coverage(world: World, rows: int, unit: str, tables: int, population: int = 500_000) -> pd.Series:
    rng = np.random.default_rng(0)
    truth = {name: figure.estimate for name, figure in figures_of(world(rng, population)).items()}
    held = [
        {each.name: each.low <= truth[each.name] <= each.high for each in found if each.low is not None}
        for found in (appraise(world(rng, rows), unit, {}) for _ in range(tables))
    ]
    return pd.DataFrame(held).astype(float).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=500, help="simulated tables of each kind")
    tables = parser.parse_args().tables
    found = pd.DataFrame({name: coverage(*world, tables) for name, world in WORLDS.items()})
    print((100 * found).to_string(float_format="{:.0f}".format, na_rep=""))


if __name__ == "__main__":
    main()
