"""Operators between terms mean what they mean in R.

The expected k, log-likelihood and loss are R's, after the preamble in jobs.py:

    fit <- function(d) lm(y ~ RIGHT, d); logLik(fit(d)); cv(fit, function(te, m) (te$y - m)^2)
"""

import numpy as np
import pytest
from jobs import numbers, run, scored, table
from pytest import approx


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("1", (2, -230.72744, 2.8487148)),
        ("x * z * v", (9, -187.93299, 1.5887739)),
        ("(x + z + v)^2", (8, -188.30329, 1.5589598)),
        ("(x + z + g)^3 - x:z", (13, -186.12338, 1.6143216)),
        ("(x + z):(g + h) + x + z", (10, -185.68834, 1.5113659)),
        ("g / x", (7, -193.51338, 1.5726654)),
        ("(g + h) / x", (11, -190.23796, 1.6427965)),
        ("x + z - (z + v)", (3, -195.02826, 1.561689)),
        ("x^2", (3, -195.02826, 1.561689)),
    ],
)
def test_operators_expand_as_in_r(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("x %in% g", (5, -194.09344, 1.5601039)),
        ("g + h %in% g", (7, -227.37766, 2.943703)),
        ("(x + z) %in% g", (8, -187.04494, 1.5207697)),
        ("x %in% (g + h)", (8, -192.84352, 1.5881993)),
    ],
)
def test_nesting_adds_no_main_effect(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("0 + x", (2, -419.20638, 65.911515)),
        ("x - 1", (2, -419.20638, 65.911515)),
        ("0 + g + h", (5, -227.94944, 2.880466)),
        ("0 + x + g", (5, -194.51327, 1.5784414)),
        ("0 + g:h", (7, -227.37766, 2.943703)),
        ("g * h - 1", (7, -227.37766, 2.943703)),
        ("x - 1 + 1", (3, -195.02826, 1.561689)),
        ("0 + I(x > 0)", (3, -201.64496, 1.7514477)),
    ],
)
def test_without_an_intercept_the_first_factor_keeps_every_level(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("x + (z - 1)", (3, -419.16748, 66.762154)),
        ("x + (0 + z)", (3, -419.16748, 66.762154)),
    ],
)
def test_the_intercept_can_be_dropped_inside_brackets(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("g:h", (7, -227.37766, 2.943703)),
        ("x:g", (5, -194.09344, 1.5601039)),
        ("x + x:g", (5, -194.09344, 1.5601039)),
        ("g + x:g", (7, -193.51338, 1.5726654)),
        ("g * h - g", (7, -227.37766, 2.943703)),
        ("x:g + x:h", (6, -193.22891, 1.5896977)),
        ("g:h + x:g:h", (13, -189.61318, 1.7612037)),
    ],
)
def test_an_interaction_without_its_margins_spans_what_it_does_in_r(right, expected):
    assert numbers(table(), right) == expected


def test_a_dot_is_every_column_without_another_role():
    frame = table()[["fold", "t", "y", "x", "g", "size"]]
    found = scored(frame, "y ~ .", weights="size", data={"id": "t"})
    # R: logLik(lm(y ~ x + g, d, weights = size))
    assert (found.formula, found.loglik) == ("y ~ x + g", approx(-205.35275))


def test_a_dot_takes_part_in_the_algebra():
    found = scored(table()[["fold", "y", "x", "z", "g"]], "y ~ .^2 - x:z")
    # R: logLik(lm(y ~ .^2 - x:z, d[c("y", "x", "z", "g")]))
    assert found.loglik == approx(-186.85842)


def test_a_column_taken_out_of_the_dot_costs_no_rows():
    frame = table()[["y", "x"]].assign(empty=np.nan, key=[f"k{row}" for row in range(120)])
    record = run(frame, "y ~ . - empty - key")
    assert (record.rows.used, record.candidates[0].k) == (120, 3)


@pytest.mark.parametrize("name", ["C", "log", "class", "Intercept", "m²", "p q", "a:b", "pi", "1", "a~b", "年龄", "f0"])
def test_any_column_name_can_be_a_predictor(name):
    frame = table()[["y", "x", "z"]].rename(columns={"x": name, "z": "p_q"})
    record = run(frame, "y ~ .", f"y ~ `{name}` + p_q", f"y ~ I(2 * `{name}`) + scale(p_q)")
    # R: logLik(lm(y ~ x + z, d))
    assert [found.loglik for found in record.candidates] == approx(3 * [-188.45316])


def test_a_column_may_share_its_name_with_the_function_around_it():
    frame = table().rename(columns={"size": "log", "g": "C"})
    # R: logLik(lm(y ~ log(size) + g, d))
    assert scored(frame, "y ~ log(log) + C(C)").loglik == approx(-229.3651)


def test_one_model_written_in_two_ways_has_one_identity():
    first, second, other = run(table(), "y ~ x * log(size)", "y ~ log( size ):x + log(size) + x", "y ~ x").candidates
    assert first.identity == second.identity != other.identity
