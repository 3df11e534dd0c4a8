import numpy as np
import pytest
from jobs import codes, message, run, table
from pytest import approx

FOUR = ("y ~ x + z", "y ~ x + z + v", "y ~ x + z + g", "y ~ x + z + v + h")


def test_a_listed_set_has_mumins_importance_and_unconditional_standard_errors():
    # a <- model.avg(lapply(FOUR, lm, d), rank = "AICc"); sw(a); coefTable(a, full = TRUE, adjust.se = FALSE)
    record = run(table(), *FOUR, assess=True, cv={"folds": 3, "repeats": 1})
    assert record.importance == approx({"x": 1, "z": 1, "v": 0.351768544, "h": 0.160732075, "g": 0.080493403})
    ses = {each.term: each.se for each in record.averaging.coefficients}
    expected = {"(Intercept)": 0.13487, "x": 0.09017, "z": 0.1168, "v": 0.06004, "h[q]": 0.13912, "g[b]": 0.07939}
    assert ses == approx(expected | {"g[c]": 0.0797}, abs=1e-5)
    assert record.explanation.intervals is None


def test_a_grid_of_degrees_has_no_importance():
    assert not run(table(), {"formula": "y ~ z + poly(x, $d)", "grid": {"d": [1, 2, 3]}}).importance


def test_the_runner_up_is_compared_term_by_term():
    found = run(table(), "y ~ x", "y ~ x + z:g", "y ~ z + x").explanation.runner_up
    assert (found.name, found.only_chosen, found.only_runner_up, found.shared) == ("y ~ x + z:g", ["z"], ["z:g"], ["x"])


def test_one_candidate_has_rs_intervals():
    # confint(lm(y ~ x + v, d)), and its summary
    found = run(table(), "y ~ x + v").explanation.intervals
    v = found.coefficients[2]
    assert (found.errors, v.term) == ("model", "v")
    assert (v.se, v.low, v.high, v.p_value) == approx((0.1058388, -0.16883913, 0.25037727, 0.70078889))
    # confint.default(glm(hit ~ x + g, binomial, d))
    x = run(table(), "hit ~ x + g").explanation.intervals.coefficients[1]
    assert (x.low, x.high) == approx((0.30685935, 1.030027154), rel=1e-4)


@pytest.mark.parametrize(
    ("entry", "keys", "errors"),
    [
        ({"formula": "spread ~ x", "family": "poisson"}, {}, "robust"),
        ("y ~ x", {"data": {"group": "size"}}, "clustered"),
        ({"formula": "y ~ x + z", "search": "subsets"}, {}, None),
        ({"formula": "y ~ x + z", "penalty": "ridge", "lambda": 0.1}, {}, None),
    ],
)
def test_intervals_allow_for_a_broken_assumption_and_never_follow_a_search(entry, keys, errors):
    found = run(table(), entry, **keys).explanation.intervals
    assert (found and found.errors) == errors


def test_odds_ratios_name_their_reference():
    # exp(coef(glm(hit ~ x + g, binomial, d)))
    found = run(table(), "hit ~ x + g").explanation
    assert (found.scale, found.ratios.kind) == ("logit", "odds")
    assert found.ratios.values == approx({"x": 1.95119743, "g[b]": 1.21380785, "g[c]": 0.50256667})
    assert [dict(each) for each in found.references] == [
        {"factor": "g", "level": "a", "rows": (table().g == "a").sum()}
    ]


@pytest.mark.parametrize(
    ("response", "family", "scale", "kind"),
    [
        ("count", "poisson", "log", "rate"),
        ("amount", "lognormal", "log_response", "percent"),
        ("y", None, "identity", None),
    ],
)
def test_the_scale_sets_the_kind_of_ratio_and_a_basis_has_none(response, family, scale, kind):
    found = run(table(), {"formula": f"{response} ~ x + poly(z, 2)", "family": family}).explanation
    assert (found.scale, found.ratios and (found.ratios.kind, *found.ratios.values)) == (scale, kind and (kind, "x"))


def test_a_rare_reference_is_pointed_out_and_relevel_mends_it():
    frame = table(300).assign(g=lambda t: np.where(t.t <= 13, "_first", t.g))
    assert "g, _first, has few rows (13)" in message(run(frame, "y ~ x + g"), "rare-reference")
    mended = run(frame, "y ~ x + relevel(g, ref = 'b')")
    assert "rare-reference" not in codes(mended)
    assert mended.explanation.references[0].level == "b"


def test_the_table_begins_with_the_chosen_model_and_goes_on_from_the_best():
    record = run(table(), "y ~ 1", "y ~ v", "y ~ x", *FOUR[::-1])
    found = record.table()
    assert found.index[0] == record.chosen
    assert found.delta[1:].is_monotonic_increasing
