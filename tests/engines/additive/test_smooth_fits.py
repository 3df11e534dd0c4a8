"""Smooths against mgcv 1.9. In R, `d` is table(300) with `bent` and `few` as in `rows`, and s() has bs = "cr"."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from jobs import codes, run, scored, spec_of, table
from pytest import approx

from prefect_parsimony import Spec, fit, load_model
from prefect_parsimony.engines.additive.pirls import Pirls
from prefect_parsimony.engines.additive.smoothing import Smoother
from prefect_parsimony.selection.procedure import prepare


@cache
def rows():
    frame = table(300)
    return frame.assign(bent=frame.y + 2 * np.sin(2 * frame.x), few=np.minimum(frame["size"], 4))


def model_and_sample(formula, family=None, link=None, frame=None, **keys):
    spec = spec_of({"formula": formula, "family": family, "link": link}, **keys)
    study = prepare(Spec.load(spec), rows() if frame is None else frame)
    return study.searches[0].guess().model(0), study.sample


def fitted(*arguments, **keys):
    model, sample = model_and_sample(*arguments, **keys)
    return model.engine.final_fit(model, sample)


def agrees(found, edf, deviance):
    return found.rank == approx(edf, abs=0.01) and found.solution.deviance == approx(deviance, rel=1e-4)


# m <- gam(response ~ s(x) + s(size, k = 5) + h, family(link), d); c(sum(m$edf), deviance(m), fitted(m)[1])
@pytest.mark.parametrize(
    ("response", "family", "link", "edf", "deviance", "first"),
    [
        ("amount", "gaussian", "identity", 5.10777, 469.7082, 2.47185),
        ("amount", "gaussian", "log", 4.00019, 467.9268, 2.46308),
        ("amount", "gaussian", "inverse", 4.65991, 468.1345, 2.45036),
        ("amount", "gamma", "identity", 5.26157, 45.41674, 2.48568),
        ("amount", "gamma", "log", 4.00017, 45.40546, 2.47441),
        ("amount", "gamma", "inverse", 4.74696, 45.42744, 2.42567),
        ("amount", "inverse_gaussian", "identity", 5.15608, 18.44712, 2.49658),
        ("amount", "inverse_gaussian", "log", 4.00014, 18.48731, 2.4695),
        ("amount", "inverse_gaussian", "inverse", 4.78397, 18.53443, 2.42063),
        ("hit", "binomial", "logit", 4.48935, 334.8328, 0.29907),
        ("hit", "binomial", "probit", 4.37475, 334.6726, 0.30002),
        ("hit", "binomial", "cloglog", 4.66104, 335.0521, 0.2957),
        ("hit", "binomial", "log", 4.81815, 335.3475, 0.29135),
        ("count", "poisson", "log", 9.02843, 371.3314, 3.98684),
        ("count", "poisson", "identity", 8.78099, 372.1388, 3.95915),
        ("count", "poisson", "sqrt", 8.92317, 371.6835, 3.9668),
    ],
)
def test_every_family_and_link(response, family, link, edf, deviance, first):
    found = fitted(f"{response} ~ s(x) + s(size, k = 5) + h", family, link)
    assert agrees(found, edf, deviance)
    assert found.predict(found.sample).mean[0] == approx(first, rel=1e-3)
    assert found.leverage().sum() == approx(found.rank, abs=1e-4)


def test_weights_are_precisions_for_a_normal_response():
    # gam(bent ~ s(x), data = d, weights = size)
    found = fitted("bent ~ s(x)", weights="size")
    assert agrees(found, 8.69688, 2156.148)
    assert (found.df, found.likelihood.loglik) == approx((9.69688, -506.3211), abs=0.01)


def test_trials():
    # gam(cbind(won, size - won) ~ s(x) + s(z), binomial, d)
    found = fitted("won ~ s(x) + s(z)", "binomial", trials="size")
    assert (found.df, found.likelihood.loglik) == approx((8.88548, -395.3119), abs=0.01)


@pytest.mark.parametrize("scale", [1, 1e4])
def test_the_scale_of_the_weights_of_counts_changes_nothing(scale):
    # gam(count ~ s(x) + s(z), poisson, d, weights = size / mean(size))
    frame = rows().assign(w=scale * rows()["size"])
    found = fitted("count ~ s(x) + s(z)", "poisson", frame=frame, weights="w")
    assert agrees(found, 9.40098, 358.7111 * frame.w.mean())
    assert found.leverage().sum() == approx(found.rank)


def test_without_an_intercept():
    # gam(bent ~ 0 + g + s(x), data = d)
    assert agrees(fitted("bent ~ 0 + g + s(x)"), 9.07429, 444.1271)


def test_a_column_with_few_values_has_a_knot_at_each():
    # gam(bent ~ s(x) + s(few, k = 4), data = d)
    found = fitted("bent ~ s(x) + s(few)")
    assert agrees(found, 7.88717, 447.9223)
    assert found.aliased() == []


def test_two_values_give_a_line_and_one_gives_nothing():
    line, smooth = fitted("bent ~ I(1 * (x > 0))"), fitted("bent ~ s(1 * (x > 0)) + s(0 * z)")
    assert (smooth.df, smooth.likelihood.loglik) == approx((line.df, line.likelihood.loglik))
    assert smooth.aliased() == ["s(0 * z)"]


def test_a_line_beside_its_smooth_is_aliased():
    alone, after, before = (fitted(f"bent ~ {right}") for right in ("s(x)", "s(x) + x", "x + s(x)"))
    assert (after.aliased(), before.aliased()) == (["x"], ["s(x)"])
    for found in (after, before):
        assert found.df == approx(alone.df)
        assert found.predict(found.sample).mean == approx(alone.solution.mean)


def test_a_filled_column_s_flag_is_not_penalised():
    # e <- within(d, {gap <- t %% 7 == 0; x[gap] <- median(x[!gap])}); gam(bent ~ s(x) + gap, data = e)
    frame = rows().assign(x=rows().x.where(rows().t % 7 > 0))
    found = fitted("bent ~ s(x)", frame=frame, data={"incomplete": "fill"})
    assert agrees(found, 7.07793, 631.0547)
    assert found.predict(found.sample).mean == approx(found.solution.mean)
    assert found.estimates()[-1].name == "is.na(x)"


@pytest.mark.parametrize(("scale", "shift"), [(1e-200, 0), (1e200, 0), (1, 1e9)])
def test_the_units_of_x_change_nothing(scale, shift):
    assert fitted(f"bent ~ s({scale} * x + {shift})").df == approx(fitted("bent ~ s(x)").df, abs=1e-4)


def test_a_stored_smooth_has_mgcv_s_coefficients_and_goes_on_straight(tmp_path):
    # m <- gam(bent ~ s(x, k = 5) + z, data = d); coef(m); summary(m)$edf; predict(m, new)
    fit(spec_of("bent ~ s(x, k = 5) + z"), rows()).save(tmp_path)
    model = load_model(tmp_path)
    coefficients = [8.02429187, -2.65329363, -0.08171612, 2.91534045, 0.22256185, 0.53709386]
    assert list(model.document.coefficients.values()) == approx(coefficients, abs=1e-3)
    assert model.document.model_extra["effective_df"] == approx({"s(x, k = 5)": 3.934763}, abs=1e-3)
    with pytest.warns(UserWarning, match="outside the training range"):
        predicted = model.predict(pd.DataFrame({"x": [-5, -3, 3, 5], "z": 0.0}))
    assert predicted.tolist() == approx([19.927476, 11.953534, 4.076668, -4.152988], rel=1e-3)


def test_diagnostics_use_the_penalised_hat_matrix():
    # m$hat[1:3]; max(cooks.distance(m)), which divides the squared residuals by n - edf where ours divide by n
    found = fitted("bent ~ s(x, k = 5) + z")
    assert found.leverage()[:3] == approx([0.0141330, 0.0204708, 0.0175491], rel=1e-3)
    worst = run(rows(), "bent ~ s(x, k = 5) + z").model.diagnostics.influence[0]
    assert worst.cook == approx(0.03536247 * 300 / (300 - found.rank), rel=1e-3)


def test_the_holdout_gives_intervals_for_all_but_the_smooths():
    holdout = run(rows(), "bent ~ s(x) + z", holdout=0.4).holdout
    assert [row.term for row in holdout.coefficients] == ["(Intercept)", "z"]
    assert holdout.coefficients[1].low < 0.5 < holdout.coefficients[1].high
    assert holdout.caveat.key == "holdout.smooths"


@pytest.mark.parametrize(
    ("formula", "family", "link"),
    [("bent", "gaussian", "identity"), ("hit", "binomial", "logit"), ("amount", "gamma", "identity")],
)
def test_the_derivatives_are_those_of_the_score(formula, family, link):
    found = fitted(f"{formula} ~ s(x) + s(z, k = 5) + g", family, link)
    smoother = Smoother(Pirls(found.family, found.columns.matrix, found.sample), found.columns.sizes)

    def score(*steps):
        return smoother.score(smoother.at(found.solution, 0.01 * np.exp(sum(steps, np.zeros(2)))))

    gradient, hessian = smoother.derivatives(smoother.at(found.solution, np.full(2, 0.01)))
    steps = 0.01 * np.eye(2)
    assert gradient == approx([(score(step) - score(-step)) / 0.02 for step in steps], abs=2e-3)
    if found.family.least_squares:
        second = [[score(a, b) - score(a, -b) - score(-a, b) + score(-a, -b) for a in steps] for b in steps]
        assert hessian == approx(np.array(second) / 4e-4 + np.outer(gradient, gradient) / 300, rel=1e-3, abs=1e-5)


def test_bends_that_separate_the_outcomes_stay_penalised():
    frame = table(60).assign(hit=lambda each: 1.0 * (each.x.abs() < 1))
    found = fitted("hit ~ s(x)", frame=frame)
    assert found.solution.deviance > 0.1  # mgcv's UBRE goes on to a deviance of zero
    assert ((found.solution.mean > 0.5) == frame.hit).all()
    assert scored(frame, "hit ~ s(x)").status == "ranked"


def test_a_line_that_separates_the_outcomes_is_reported_as_in_a_glm():
    assert "separation" in codes(run(table(60).assign(hit=lambda each: 1.0 * (each.x < 1)), "hit ~ s(x)", "hit ~ z"))


def test_a_separated_fold_does_not_fail_the_candidate():
    frame = rows().copy()
    frame.loc[:5, ["g", "hit"]] = [["rare", float(row == 0)] for row in range(6)]
    record = run(frame, "hit ~ s(x) + g")
    assert record.candidates[0].status == "ranked"
    assert "separated-fold" in codes(record)


def test_a_model_with_a_column_for_every_row_fails():
    record = run(rows()[:15], "bent ~ s(x) + s(z)", "bent ~ x")
    assert "too-few-rows.smooths" in {finding.key for finding in record.findings}


def test_a_fold_learns_nothing_from_its_test_rows():
    study = prepare(Spec.load(spec_of("bent ~ s(x)", cv={"column": "fold"})), rows())
    model, tested = study.searches[0].guess().model(0), study.folds.assignment[0] == 0
    moved = replace(study.sample, y=np.where(tested, 0, study.sample.y))
    before, after = (model.engine.out_of_fold(model, each, study.folds).predicted[0] for each in (study.sample, moved))
    assert (before[tested] == after[tested]).all()
    assert (before[~tested] != after[~tested]).all()
