"""How well each rule chooses, in worlds with a known truth.

    python benchmarks/rules.py [DATA_SETS]
    python benchmarks/rules.py mixed [DATA_SETS]

Excess risk is the loss on fresh rows above that of the true mean. A rule's ratio is its mean excess risk over that
of the best candidate in hindsight. `mixed` searches the grouped world's terms around a random intercept.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import rel_entr
from settings import SETTINGS, Setting, decide, print_table

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Event
from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.engines.search import PoolEvaluator
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.selection.averaging import predict_averaged
from prefect_parsimony.selection.decision.optimism import pick_by_criterion
from prefect_parsimony.selection.procedure import prepare
from prefect_parsimony.selection.study import Study

FRESH_ROWS = 5_000


def excess(study: Study, fresh: Sample, predicted: np.ndarray) -> float:
    if isinstance(study.sample.target, Event):
        return float(np.mean(rel_entr(fresh.y, predicted) + rel_entr(1 - fresh.y, 1 - predicted)))
    return float(np.mean((fresh.y - predicted) ** 2))


def every_excess(study: Study, lineup: Lineup, fresh: Sample) -> np.ndarray:
    train = study.sample
    if isinstance(train.target, Event):
        return np.array(
            [excess(study, fresh, lineup.model(n).fit(train).predict(fresh).mean) for n in range(len(lineup))]
        )
    # Under squared error this is one fold that trains on the sample and tests on the true means.
    columns = {column: np.append(values, fresh.columns[column]) for column, values in train.columns.items()}
    both = Sample(np.arange(len(train) + len(fresh)), np.append(train.y, fresh.y), columns)
    fold = Folds.of("time", np.where(both.rows < len(train), -1, 0)[None], both, np.array([len(train)]))
    return np.concatenate(
        [PoolEvaluator(both, fold, study.loss).fold_losses(pool).folds.ravel() for pool in lineup.pools]
    )


def one_data_set(setting: Setting, seed: int) -> list[dict]:
    generator = np.random.default_rng(seed)
    study, decision = decide(setting.spec(cv={"seed": seed}), setting.draw(generator, setting.rows))
    table, board = setting.draw(generator, FRESH_ROWS), decision.board
    columns = {column: table[column.name].to_numpy() for column in study.sample.columns}
    fresh = Sample(np.arange(FRESH_ROWS), table["mean"].to_numpy(), columns)
    risks = every_excess(study, board.lineup, fresh)
    picks = {
        "best": np.argmin(risks),
        "min AIC": np.nanargmin(decision.by_criteria.criteria.aic),
        "min BIC": decision.picks["bic"],
        "min CV": decision.by_cv.leader,
        "delta": decision.picks["delta"],
        "one-SE": decision.picks["one_se"],
        "paired": decision.picks["paired_se"],
        "default": decision.chosen,
    }
    models = {rule: board.lineup.model(int(pick)) for rule, pick in picks.items()}
    rows = [
        {"rule": rule, "risk": risks[pick], "k": board.fits.k[pick], "true": models[rule].name == setting.truth}
        for rule, pick in picks.items()
    ]
    of_chosen = decision.model.fit(study.sample).predict(fresh).mean
    averaged = predict_averaged(decision, study.sample, fresh, "mean", of_chosen)
    k = np.nansum(decision.by_criteria.criteria.weight * board.fits.k)
    return [*rows, {"rule": "averaging", "risk": excess(study, fresh, averaged), "k": k, "true": np.nan}]


def main(data_sets: int) -> None:
    with one_blas_thread():
        rows = [
            row | {"setting": name}
            for name, setting in SETTINGS.items()
            for seed in range(data_sets)
            for row in one_data_set(setting, seed)
        ]
    means = pd.DataFrame(rows).astype({"true": float}).groupby(["setting", "rule"], sort=False).mean()
    risk, size, true = (means[column].unstack(sort=False) for column in ("risk", "k", "true"))
    ratios = risk.div(risk["best"], axis=0).drop(columns="best")
    ratios.loc["geometric mean"] = np.exp(np.log(ratios).mean())
    ratios = ratios.map("{:.2f}".format)
    ratios.insert(0, "best candidate's excess risk", risk["best"].map("{:.4f}".format))
    print_table(ratios.fillna(""), f"Excess risk as a ratio to the best candidate's, over {data_sets} data sets")
    print_table(size.map("{:.1f}".format), "Mean k")
    known = [name for name, setting in SETTINGS.items() if setting.truth]
    print_table(true.loc[known].drop(columns=["best", "averaging"]).map("{:.0%}".format), "The true model is found")


def mixed_picks(seed: int) -> dict[str, bool]:
    """Whether each goal's rule finds the true model. The criteria are valid here, so they decide."""
    plain = SETTINGS["grouped, n = 600"]
    entries = [entry | {"formula": f"{entry['formula']} + (1 | site)"} for entry in plain.candidates]
    spec, table = replace(plain, candidates=entries).spec(), plain.draw(np.random.default_rng(seed), plain.rows)
    study = prepare(spec, table)
    fits = study.evaluator.score(pool := study.searches[0].explore(study.evaluator))
    found = {}
    for goal in ("predict", "explain"):
        aimed = replace(study, spec=spec.model_copy(update={"goal": goal}))
        pick = pick_by_criterion(aimed, fits, ~fits.failures.any)
        found[f"goal: {goal}"] = pool.model(pick).name == f"{plain.truth} + (1 | site)"
    return found


def mixed(data_sets: int) -> None:
    with one_blas_thread():
        found = pd.DataFrame(map(mixed_picks, range(data_sets))).mean().to_frame("grouped, with (1 \\| site)").T
    print_table(found.map("{:.0%}".format), f"The true model is found, over {data_sets} data sets")


if __name__ == "__main__":
    run, arguments = (mixed, sys.argv[2:]) if sys.argv[1:2] == ["mixed"] else (main, sys.argv[1:])
    run(int(arguments[0]) if arguments else 200)
