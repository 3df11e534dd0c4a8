"""Whether the nested estimate and the holdout intervals mean what they say.

python benchmarks/honesty.py [DATA_SETS]
"""

import sys

import numpy as np
import pandas as pd
import statsmodels.api as sm
from settings import SETTINGS, Setting, decide, linear, print_table, subsets

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.selection.assessment.assess import assess
from prefect_parsimony.selection.assessment.nested import OuterScores, further_replays
from prefect_parsimony.selection.replays import ReplayBatch, plan_replays, replay

FRESH_ROWS = 20_000
HOLDOUT = 0.3
# Each setting with a search, and how many times the data sets it gets: a world of noise gives few intervals.
SEARCHES = {"sparse, n = 500": 5, "tapering, n = 100": 4, "tapering, n = 1,000": 2, "noise, n = 200": 15}
SEARCHES |= {"logistic, n = 400": 5, "grouped, n = 600": 8}
RARE = {"rare event, n = 2,000": Setting(2_000, linear([0.5, 0.3, 0], binary=True, intercept=-3), subsets(3), None)}


def errors(setting: Setting, seed: int) -> dict:
    generator = np.random.default_rng(seed)
    study, decision = decide(setting.spec(cv={"seed": seed}), setting.draw(generator, setting.rows))
    plans = [plan for plan in plan_replays(study, decision.board.lineup) if plan.kind == "outer"]
    replays = replay(study, ReplayBatch(tuple(plans)))
    replays += replay(study, ReplayBatch(tuple(further_replays(study, decision, replays))))
    estimate = OuterScores(study, decision, replays).estimate()
    table = setting.draw(generator, FRESH_ROWS)
    columns = {column: table[column.name].to_numpy() for column in study.sample.columns}
    fresh = Sample(np.arange(FRESH_ROWS), table["y"].to_numpy(), columns)
    true = study.loss.mean(fresh, decision.model.fit(study.sample).predict(fresh).mean)
    own, is_covered = decision.board.cv_mean[decision.chosen], abs(true - estimate.mean) <= 2 * estimate.se
    return {"true": true, "nested": estimate.mean, "own": own, "covered": float(is_covered)}


def intervals(setting: Setting, seed: int) -> list[dict]:
    """An interval should cover the coefficient that the chosen model has in the population."""
    generator = np.random.default_rng(seed)
    table = setting.draw(generator, setting.rows)
    study, decision = decide(setting.spec(cv={"seed": seed, "repeats": 1}, holdout=HOLDOUT, assess=False), table)
    if not (terms := decision.model.terms):
        return []
    honest = {each.term: each for each in assess(study, decision, []).holdout.coefficients}
    family = sm.families.Binomial() if isinstance(study.sample.target, Event) else sm.families.Gaussian()
    population, chose = setting.draw(generator, FRESH_ROWS), table.iloc[study.sample.rows]
    target = sm.GLM(population["mean"], sm.add_constant(population[terms]), family).fit(scale=1.0).params
    naive = (
        sm.GLM(chose["y"], sm.add_constant(chose[terms]), family)
        .fit(use_t=not isinstance(study.sample.target, Event))
        .conf_int()
    )
    return [
        {
            "holdout": honest[term].low <= target[term] <= honest[term].high,
            "naive": naive.loc[term, 0] <= target[term] <= naive.loc[term, 1],
        }
        for term in terms
        if term in honest
    ]


def main(data_sets: int) -> None:
    with one_blas_thread():
        covered = {
            name: pd.DataFrame(row for seed in range(times * data_sets) for row in intervals(SETTINGS[name], seed))
            for name, times in SEARCHES.items()
        }
        shares = pd.DataFrame({name: rows.mean() for name, rows in covered.items()}).T.map("{:.1%}".format)
        print_table(shares.assign(intervals=[len(rows) for rows in covered.values()]), "Coverage of 95% intervals")
        large = {name: setting for name, setting in SETTINGS.items() if setting.rows >= 200} | RARE
        means = pd.DataFrame(
            {name: pd.DataFrame(errors(each, seed) for seed in range(data_sets)).mean() for name, each in large.items()}
        ).T
    shown = (means[["nested", "own"]].div(means["true"], axis=0) - 1).map("{:+.1%}".format)
    shown.insert(0, "true error", means["true"].map("{:.3f}".format))
    shown["within two SEs"] = means["covered"].map("{:.0%}".format)
    print_table(shown, f"Mean estimate against the true error, over {data_sets} data sets")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100)
