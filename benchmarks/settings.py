"""Worlds with a known truth, for the simulations. Each draws tables with the true mean in a column of its own."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.special import expit

from prefect_parsimony import Spec
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.procedure import choose_model, prepare
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.runners import Runner

Draw = Callable[[np.random.Generator, int], pd.DataFrame]


@dataclass(frozen=True)
class Setting:
    rows: int
    draw: Draw
    candidates: list[dict]
    truth: str | None
    """The name of the true model, if it is a candidate."""
    data: dict = field(default_factory=dict)

    def spec(self, **keys) -> Spec:
        return Spec(response="y", data=self.data, candidates=self.candidates, **keys)


def decide(spec: Spec, table: pd.DataFrame) -> tuple[Study, Decision]:
    study = prepare(spec, table)
    return study, choose_model(study, Runner())


def curve(shape: Callable[[np.ndarray], np.ndarray]) -> Draw:
    def draw(generator: np.random.Generator, rows: int) -> pd.DataFrame:
        x = generator.uniform(-2, 2, rows)
        return pd.DataFrame({"x": x, "mean": shape(x), "y": generator.normal(shape(x))})

    return draw


def linear(effects: list[float], *, binary: bool = False, intercept: float = 0.0) -> Draw:
    def draw(generator: np.random.Generator, rows: int) -> pd.DataFrame:
        x = generator.normal(size=(rows, len(effects)))
        mean = expit(intercept + x @ effects) if binary else intercept + x @ effects
        y = generator.binomial(1, mean) if binary else generator.normal(mean)
        return pd.DataFrame(x).add_prefix("x").assign(mean=mean, y=y.astype(float))

    return draw


def grouped(generator: np.random.Generator, rows: int) -> pd.DataFrame:
    """Sites of ten rows with a level of their own. x0 is real; x1 to x4 are noise that is constant within a site."""
    site = np.arange(rows) // 10
    x = np.column_stack([generator.normal(size=rows), generator.normal(size=(site[-1] + 1, 4))[site]])
    y = generator.normal(0.3 * x[:, 0] + generator.normal(0, 0.8, site[-1] + 1)[site])
    return pd.DataFrame(x).add_prefix("x").assign(site=site, mean=0.3 * x[:, 0], y=y)


def subsets(columns: int) -> list[dict]:
    return [{"formula": f"y ~ {' + '.join(f'x{index}' for index in range(columns))}", "search": "subsets"}]


DEGREES = [{"name": "degree-$d", "formula": "y ~ poly(x, $d)", "grid": {"d": list(range(1, 9))}}]
QUADRATIC = curve(lambda x: 1.2 + 0.8 * x - 0.45 * x**2)
SPARSE = linear([1.0, 0.7, 0.5] + [0.0] * 7)
TAPERING = linear([0.7**index for index in range(12)])

SETTINGS = {
    "quadratic, n = 30": Setting(30, QUADRATIC, DEGREES, "degree-2"),
    "quadratic, n = 200": Setting(200, QUADRATIC, DEGREES, "degree-2"),
    "quadratic, n = 2,000": Setting(2_000, QUADRATIC, DEGREES, "degree-2"),
    "sine, n = 200": Setting(200, curve(lambda x: np.sin(2.5 * x)), DEGREES, None),
    "sparse, n = 60": Setting(60, SPARSE, subsets(10), "x0 + x1 + x2"),
    "sparse, n = 500": Setting(500, SPARSE, subsets(10), "x0 + x1 + x2"),
    "tapering, n = 100": Setting(100, TAPERING, subsets(12), None),
    "tapering, n = 1,000": Setting(1_000, TAPERING, subsets(12), None),
    "noise, n = 200": Setting(200, linear([0.0] * 10), subsets(10), "1"),
    "logistic, n = 400": Setting(400, linear([1.0, 0.5, 0, 0, 0], binary=True), subsets(5), "x0 + x1"),
    "grouped, n = 600": Setting(600, grouped, subsets(5), "x0", {"group": "site"}),
}


def print_table(table: pd.DataFrame, title: str) -> None:
    """As Markdown, for the manual."""
    lines = [[table.index.name or "", *table.columns], ["---"] * (table.shape[1] + 1)]
    lines += [[name, *row] for name, row in zip(table.index, table.to_numpy(), strict=True)]
    print(f"\n{title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)
