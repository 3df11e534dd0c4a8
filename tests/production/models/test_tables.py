"""A fitted model's tables, and its out-of-fold predictions."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from jobs import spec_of, table, with_classes
from pytest import approx

from prefect_parsimony import DataError, fit, load_model, out_of_fold

FRAME = with_classes(table(240))
FORMULAS = ("y ~ x", "y ~ x + z", "y ~ x + z + g")


def tables(*candidates, frame=FRAME, **keys):
    return fit(spec_of(*candidates, **keys), frame).tables()


def test_the_journal_table_is_mumins():
    found = tables(*FORMULAS, {"formula": "y ~ v", "role": "benchmark"}, frame=table())["candidates"]
    # R: a <- sapply(c(y ~ x, y ~ x + z, y ~ x + z + g), function(f) MuMIn::AICc(lm(f, d))); c(a - min(a),
    #    MuMIn::Weights(a))
    assert found.model.tolist() == ["y ~ x + z", "y ~ x + z + g", "y ~ x", "y ~ v"]
    assert found.delta.tolist() == approx([0, 3.9069698, 11.009275, np.nan], nan_ok=True)
    assert found.cumulative_weight[:3].tolist() == approx([0.87271687, 0.87271687 + 0.12373303, 1])
    k = found.k[:3]
    assert found.aicc[:3].tolist() == approx(list(-2 * found.loglik[:3] + 2 * k + 2 * k * (k + 1) / (119 - k)))
    assert (found.status.iloc[-1], found.chosen.tolist()) == ("benchmark", [True, False, False, False])


def test_the_table_follows_the_criterion_that_decided():
    found = tables(*FORMULAS, goal="explain")["candidates"]
    assert found.delta.tolist() == approx(list(found.bic - found.bic.min()))
    assert found.weight.tolist() == approx(list(np.exp(-found.delta / 2) / np.exp(-found.delta / 2).sum()))


def test_with_a_holdout_the_coefficients_are_those_of_all_rows():
    found, whole = tables("y ~ x + z", holdout=0.3), smf.ols("y ~ x + z", FRAME).fit()
    assert found["coefficients"].estimate.tolist() == approx(list(whole.params))
    assert found["coefficients"].se.tolist() == approx(list(whole.bse))
    assert found["holdout_coefficients"].estimate.tolist() != approx(list(whole.params))
    assert "rmse" in found["holdout"].measure.tolist()


def test_a_selected_model_has_averaged_estimates_and_no_intervals():
    model = fit(spec_of(*FORMULAS, assess=True, cv={"folds": 3, "repeats": 1}), table())
    found = model.tables()
    assert list(found["coefficients"]) == ["term", "estimate"]
    assert found["averaged"].se.tolist() == [each.se for each in model.record.averaging.coefficients]


@pytest.mark.parametrize("more", [{}, {"penalty": "lasso"}])
def test_relativities_multiply_to_the_prediction(more):
    entry = {"formula": "won ~ x + relevel(g, ref = 'b') + h", "family": "poisson"}
    model = fit(spec_of(entry | more, exposure="size"), FRAME)
    ratios = model.tables()["ratios"]
    by_level, by_term = (ratios.set_index(key).relativity.to_dict() for key in ("level", "term"))
    rate = by_term["(Intercept)"] * by_term["x"] ** FRAME.x * FRAME.g.map(by_level) * FRAME.h.map(by_level)
    assert model.predict(FRAME).tolist() == approx(list(rate * FRAME["size"]))
    levels = ratios.dropna(subset="level").set_index("level")
    assert levels.index[levels.base].tolist() == ["b", "p"]
    assert levels.exposure[:3].to_dict() == FRAME.groupby("g")["size"].sum().to_dict()
    assert levels.rows[3:].to_dict() == FRAME.h.value_counts().to_dict()


@pytest.mark.parametrize(
    ("formula", "keys", "sizes"),
    [("hit ~ h", {}, []), ("won ~ h", {"trials": "size"}, ["trials"]), ("count ~ h", {"weights": "size"}, ["weight"])],
)
def test_a_level_s_size_is_named_for_what_the_job_has(formula, keys, sizes):
    family = "poisson" if "weights" in keys else "binomial"
    ratios = tables({"formula": formula, "family": family}, **keys)["ratios"].dropna(subset="level")
    assert list(ratios.loc[:, "rows":]) == ["rows", *sizes]
    assert all(ratios[size].tolist() == FRAME.groupby("h")["size"].sum().tolist() for size in sizes)


def test_odds_ratios_of_an_event_and_of_classes():
    ratios, logit = tables("hit ~ x + h")["ratios"], smf.logit("hit ~ x + h", FRAME).fit(disp=0)
    assert ratios.iloc[-1][["odds_ratio", "low", "high"]].tolist() == approx(
        np.exp([logit.params["h[T.q]"], *logit.conf_int().loc["h[T.q]"]]), rel=1e-4
    )
    model = fit(spec_of("kind ~ h"), FRAME)
    odds = model.tables()["ratios"].query("level == 'q'").set_index("class").odds_ratio
    counts = pd.crosstab(FRAME.h, FRAME.kind)
    assert odds.to_dict() == approx((counts.loc["q"] / counts.loc["p"] * counts.ash.p / counts.ash.q)[1:].to_dict())
    ordered = tables({"formula": "grade ~ x + h", "family": "ordinal"}, order=["poor", "fair", "good", "best"])[
        "ratios"
    ]
    assert ordered.term.tolist() == ["x", "h", "h"]


def test_other_kinds_of_model():
    mixed = tables("y ~ x + (1 | size)")
    assert mixed["coefficients"].term.tolist() == ["(Intercept)", "x"] and "ratios" not in mixed
    assert mixed["variance_components"].group[0] == "size"
    curved = tables("y ~ s(x) + z")
    assert (curved["coefficients"].term.tolist(), curved["smooths"].term.tolist()) == (["(Intercept)", "z"], ["s(x)"])
    tree = tables({"formula": "y ~ x + z", "estimator": "DecisionTreeRegressor", "params": {"max_depth": 2}})
    assert tree["coefficients"].empty and tree["drivers"].column[0] == "x"


def test_hazard_ratios_have_their_base_levels():
    times = FRAME.assign(days=FRAME.amount, died=FRAME.v > -1)
    found = tables({"formula": "days ~ x + h + strata(g)", "family": "cox"}, frame=times, status="died")
    x, h = np.exp(found["coefficients"].estimate)
    assert found["ratios"].hazard_ratio.tolist() == approx([x, 1, h])


def test_an_average_lists_its_parts():
    parts = [{"name": name, "formula": f"y ~ {name}", "role": "benchmark"} for name in "xz"]
    assert tables(*parts, {"average": ["x", "z"]})["parts"].to_numpy().tolist() == [["x", 0.5], ["z", 0.5]]


def test_segments_stand_under_each_other():
    found = tables("y ~ x", by="h")["coefficients"]
    slopes = {label: smf.ols("y ~ x", rows).fit().params.x for label, rows in FRAME.groupby("h")}
    assert found.query("term == 'x'").set_index("segment").estimate.to_dict() == approx(slopes)


def test_a_run_of_the_first_format_has_its_tables():
    model = load_model(Path(__file__).parents[2] / "fixtures" / "format-1" / "runs" / "shops")
    assert model.tables()["coefficients"].estimate.tolist() == list(model.document.coefficients.values())


@pytest.mark.parametrize("by", [None, "h"])
def test_out_of_fold_predictions_come_from_the_other_folds(by):
    model = fit(spec_of("y ~ x", cv={"column": "fold"}, data={"id": "t"}, by=by), FRAME)
    found, expected = out_of_fold(model, FRAME), pd.Series(np.nan, FRAME.index)
    for _, part in FRAME.groupby(by or np.zeros(len(FRAME))):
        for fold, test in part.groupby("fold"):
            expected[test.index] = smf.ols("y ~ x", part[part.fold != fold]).fit().predict(test)
    assert (found.row.tolist(), found.y.tolist()) == (FRAME.t.tolist(), FRAME.y.tolist())
    assert found.prediction.tolist() == approx(expected.tolist())
    with pytest.raises(DataError, match="not the data that the model was fitted on"):
        out_of_fold(model, FRAME[1:])
