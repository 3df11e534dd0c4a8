"""How often monthly re-selection changes the model, with and without the incumbent's margins.

    python benchmarks/incumbent.py [YEARS]

Each year starts from 12 months of history and adds 11 more. Seven of the eight predictors have tapering effects. In
the world with a change, the eighth gains an effect in the third new month.
"""

import sys

import numpy as np
import pandas as pd
from settings import decide, linear, print_table, subsets

from prefect_parsimony import Spec, stages
from prefect_parsimony.serving.challenge import challenge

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


def main(years: int) -> None:
    worlds = {
        f"{what}, {window}": {"rolling": window == "last 12 months", "change": change}
        for what, change in (("needless changes in 11 months", False), ("months late for a real change", True))
        for window in ("all rows so far", "last 12 months")
    }
    with stages.one_blas_thread():
        means = {
            name: pd.DataFrame(one_year(seed, **world) for seed in range(years)).mean()
            for name, world in worlds.items()
        }
    print_table(pd.DataFrame(means).T.map("{:.2f}".format), f"Means over {years} simulated years")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
