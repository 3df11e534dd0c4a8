"""Entries with s() or `curves`, and the models that they stand for."""

import numpy as np
import pandas as pd
import pytest
from jobs import run, spec_of, table
from pytest import approx

from prefect_parsimony import Spec, SpecError, select
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.selection.procedure import prepare


def study_of(entry, **keys):
    return prepare(Spec.load(spec_of(entry, **keys)), table())


def whole(entry, **keys):
    return study_of(entry, **keys).searches[0].guess().whole


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("y ~ s(x):g", r"s\(x\):g has s\(\) in an interaction"),
        ("y ~ s(x) * z", r"in an interaction"),
        ("y ~ s(g)", r"s\(g\) needs numbers, and g gives labels"),
        ("y ~ s(x > 0)", r"needs numbers"),
        ({"formula": "y ~ s(x)", "estimator": "Ridge"}, r"s\(x\) is a smooth, which an estimator cannot fit"),
        ({"formula": "y ~ z + s(x):g", "penalty": "lasso"}, r"s\(x\) is a smooth"),
        ({"formula": "y ~ x", "estimator": "Ridge", "curves": True}, "`curves` does not apply to an estimator"),
    ],
)
def test_a_smooth_in_the_wrong_place_is_an_error(entry, words):
    with pytest.raises(SpecError, match=words):
        study_of(entry)


def test_a_search_has_the_line_beside_each_smooth():
    model = whole({"formula": "y ~ s(x) + s(z^2, k = 4) + s(log(size, 2), 4) + v + s(v)", "search": "forward"})
    assert model.terms == ["x", "s(x)", "I(z^2)", "s(z^2, k = 4)", "log(size, 2)", "s(log(size, 2), 4)", "v", "s(v)"]


def test_curves_bend_the_numeric_main_effects_that_have_no_shape_yet():
    formula = "y ~ x * g + hit + log(amount) + z + I(z^2) + poly(v, 2)"
    rest = ["z", "I(z^2)", "poly(v, 2)", "x:g"]
    listed, searched = whole({"formula": formula, "curves": True}), {"formula": formula, "search": "forward"}
    assert listed.terms == ["s(x)", "g", "hit", "s(log(amount))", *rest]
    lines_and_curves = ["x", "s(x)", "g", "hit", "log(amount)", "s(log(amount))", *rest]
    assert whole(searched | {"curves": True}).terms == lines_and_curves


def test_curves_give_the_model_that_s_would():
    short, spelt = whole({"formula": "y ~ x + g", "curves": True}), whole("y ~ s(x) + g")
    assert (short.identity, short.kind, short.name) == (spelt.identity, spelt.kind, "y ~ x + g (curves)")


@pytest.mark.parametrize(("formula", "curves"), [("y ~ g + hit", True), ("y ~ x", False)])
def test_an_entry_that_gets_no_smooth_is_a_glm(formula, curves):
    assert whole({"formula": formula, "curves": curves}).kind == whole(formula).kind


def test_a_grid_can_vary_k():
    record = run(table(), {"formula": "amount ~ s(x, k = $k)", "grid": {"k": [3, 6]}})
    assert {each.name for each in record.candidates} == {"amount ~ s(x, k = 3)", "amount ~ s(x, k = 6)"}


@pytest.mark.parametrize("response", ["y", "hit"])
def test_members_without_a_smooth_are_the_glm_s_and_the_others_their_own(response):
    study = study_of({"formula": f"{response} ~ s(x) + g", "search": "subsets"})
    members = np.array([[0, 1, 1], [1, 0, 1], [0, 1, 0], [0, 0, 0]], dtype=bool)
    pool = Pool(study.searches[0].guess().whole, members)
    fits, losses = study.evaluator.score(pool), study.evaluator.fold_losses(pool)
    for member, right in enumerate(["s(x) + g", "x + g", "s(x)", "1"]):
        alone = study_of(f"{response} ~ {right}")
        own = alone.searches[0].guess()
        assert pool.model(member).identity == own.model(0).identity
        found = alone.evaluator.score(own)
        assert (fits.k[member], fits.loglik[member]) == approx((found.k[0], found.loglik[0]), rel=1e-12)
        assert losses.folds[member] == approx(alone.evaluator.fold_losses(own).folds[0], rel=1e-9)


def test_the_proxy_is_a_glm_with_a_small_spline_for_each_smooth():
    model = whole({"formula": "y ~ g + s(x) + s(z, k = 3)", "search": "forward"}, data={"incomplete": "fill"})
    proxy, splines = model.engine.proxy(model), whole("y ~ g + x + ns(x, df = 3) + z + ns(z, df = 2)")
    assert proxy.kind == splines.kind
    assert [block.term.key for block in proxy.blocks] == [block.term.key for block in splines.blocks]
    assert all(block.fills for block in proxy.blocks)


def test_a_pool_costs_what_its_members_do():
    study = study_of({"formula": "y ~ s(x) + s(z) + s(v)", "search": "subsets"})
    model = study.searches[0].guess().whole
    pool = Pool(model, np.array([[0, 1, 0, 0, 0, 0], [0, 1, 0, 1, 0, 1]], dtype=bool))
    one, three = (model.engine.fit_cost(pool.model(member), 2_000) for member in range(2))
    assert 1 < one < three
    assert model.engine.fold_cost(pool, 2_000, study.loss, 2) == approx(one + three)


def test_the_record_gives_a_smooths_freedom_and_not_its_coefficients():
    x, z = np.random.default_rng(0).uniform(size=(2, 200))
    frame = pd.DataFrame({"x": x, "z": z, "y": np.sin(6 * x) + z + np.random.default_rng(1).normal(0, 0.2, 200)})
    record = select(spec_of('y ~ s(x, bs = "cr") + z'), frame)
    assert [each.term for each in record.model.coefficients] == ["(Intercept)", "z"]
    assert sum(record.model.smooths.values()) == pytest.approx(record.candidates[0].k - 3)


@pytest.mark.parametrize(("term", "words"), [('s(x, bs = "tp")', "only the basis"), ("s(x, z)", "takes one column")])
def test_smooths_that_only_mgcv_has_are_named(term, words):
    with pytest.raises(SpecError, match=words):
        study_of(f"y ~ {term}")
