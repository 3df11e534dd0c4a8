"""How often monthly re-selection changes the model, with and without the margins, and how often it is held in vain.

    python benchmarks/incumbent.py [YEARS]

Each year starts from 12 months of history and adds 11 more. Seven of the eight predictors have tapering effects. In
the world with a change, the eighth gains an effect in the third new month.
"""

import sys

import numpy as np
import pandas as pd
from settings import Draw, decide, linear, print_table, subsets

from prefect_parsimony import Spec
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.production.review.challenge import challenge
from prefect_parsimony.production.review.reviewing import Previous, review
from prefect_parsimony.runtime.threads import one_blas_thread

ROWS_PER_MONTH = 50
HISTORY, MONTHS, CHANGE = 12, 11, 3
EFFECTS = [0.5**index for index in range(7)]
NEW_EFFECT = 1.0
SPEC = Spec(response="y", candidates=subsets(8), assess=False)


def one_year(seed: int, *, rolling: bool, change: bool) -> dict:
    generator = np.random.default_rng(seed)
    months = [
        linear([*EFFECTS, NEW_EFFECT * (change and month >= HISTORY + CHANGE - 1)])(generator, ROWS_PER_MONTH)
        for month in range(HISTORY + MONTHS)
    ]
    models: dict[str, list] = {"bare rule": [], "with incumbent": []}
    for month in range(MONTHS + 1):
        study, decision = decide(SPEC, pd.concat(months[month * rolling : HISTORY + month], ignore_index=True))
        serving = models["with incumbent"][-1] if month else decision.model
        models["bare rule"].append(decision.model)
        models["with incumbent"].append(decision.model if challenge(study, decision, serving).replaces else serving)
    if change:
        has_it = {rule: ["x7" in model.terms for model in path[CHANGE:]] for rule, path in models.items()}
        return {rule: [*flags, True].index(True) for rule, flags in has_it.items()}
    return {
        rule: np.count_nonzero(np.diff(pd.factorize(pd.Series([m.identity for m in path]))[0]))
        for rule, path in models.items()
    }


def _skewed(generator: np.random.Generator, rows: int) -> pd.DataFrame:
    table = linear(EFFECTS)(generator, rows)
    return table.assign(y=np.exp(table.y))


def _with_regions(generator: np.random.Generator, rows: int) -> pd.DataFrame:
    table, shares = linear(EFFECTS)(generator, rows), 0.7 ** np.arange(12)
    region = generator.choice(12, rows, p=shares / shares.sum())
    return table.assign(x7=[f"region {each}" for each in region], y=table.y + region % 2)


def held(seed: int, draw: Draw, spec: Spec, *, rolling: bool) -> int:
    """The runs of a year without drift that are held. Each is approved at once, so that it counts once."""
    generator, previous, count = np.random.default_rng(seed), None, 0
    months = [draw(generator, ROWS_PER_MONTH) for _ in range(HISTORY + MONTHS)]
    for month in range(MONTHS + 1):
        study, decision, record = selection_for(
            spec, pd.concat(months[month * rolling : HISTORY + month], ignore_index=True)
        )
        reviewed = review(study, decision, record, previous)
        count += reviewed.incumbent.action == "hold"
        previous = Previous(record, reviewed.pending or reviewed.serving)
    return count


def false_holds(years: int) -> None:
    def job(family: str, columns: int) -> Spec:
        formula = subsets(columns)[0]["formula"]
        return Spec(response="y", candidates=[{"formula": formula, "family": family}], assess=False)

    worlds = {
        "the search above": (linear([*EFFECTS, 0]), SPEC),
        "logistic": (linear(EFFECTS, binary=True), job("binomial", 7)),
        "a factor with rare levels": (_with_regions, job("gaussian", 8)),
        "lognormal, under squared error": (_skewed, job("lognormal", 7)),
    }
    counts = {
        name: [sum(held(seed, *world, rolling=seed % 2 == 1) for seed in range(years))]
        for name, world in worlds.items()
    }
    print_table(pd.DataFrame(counts, index=["held"]).T, f"Of {years * MONTHS:,} runs without drift")


def main(years: int) -> None:
    worlds = {
        f"{what}, {window}": {"rolling": window == "last 12 months", "change": change}
        for what, change in (("needless changes in 11 months", False), ("months late for a real change", True))
        for window in ("all rows so far", "last 12 months")
    }
    means = {
        name: pd.DataFrame(one_year(seed, **world) for seed in range(years)).mean() for name, world in worlds.items()
    }
    print_table(pd.DataFrame(means).T.map("{:.2f}".format), f"Means over {years} simulated years")


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100
    with one_blas_thread():
        false_holds(count)
        main(count)
