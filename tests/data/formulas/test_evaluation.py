"""Arithmetic and functions inside a term mean what they mean in R.

The expected k, log-likelihood and loss are R's, after the preamble in jobs.py:

    fit <- function(d) lm(y ~ RIGHT, d); logLik(fit(d)); cv(fit, function(te, m) (te$y - m)^2)
"""

import pandas as pd
import pytest
from jobs import numbers, run, scored, table
from pytest import approx

from prefect_parsimony import SpecError


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("I(-x^2 + z)", (3, -228.95702, 2.9080701)),
        ("I(2^-x)", (3, -199.35304, 1.6778049)),
        ("I(x / size / size)", (3, -221.41063, 2.4342438)),
        ("I(x * size %in% c(1, 2))", (3, -222.30504, 2.4401277)),
        ("I(-size %% 3)", (3, -230.34924, 2.8622102)),
        ("I(size %/% 2)", (3, -229.64774, 2.8339661)),
        ("I(2 * size %% 3)", (3, -230.72158, 2.9139682)),
        ("I(x * size %/% 2)", (3, -211.0398, 2.045088)),
    ],
)
def test_arithmetic_has_the_precedence_of_r(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("I(x > 0):z", (4, -227.12807, 2.6996308)),
        ("I((x > 0) * x)", (3, -204.88087, 1.821777)),
        ("I(x > 0 | z > 0 & v > 0)", (3, -212.25203, 2.1020943)),
        ("I(!(x > 0))", (3, -201.64496, 1.7514477)),
        ('I(g %in% c("a", "c"))', (3, -230.54906, 2.8945677)),
        ('I(g == "a")', (3, -230.60447, 2.8612774)),
        ('I(g != "a") * x', (5, -194.83503, 1.5964284)),
    ],
)
def test_conditions_give_indicators(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("log(size) + log1p(size) + sqrt(size)", (5, -228.57266, 3.0195837)),
        ("I(log2(size) + x)", (3, -208.56889, 1.9915995)),
        ("I(log10(size) + x)", (3, -196.747, 1.6244832)),
        ("I(log(size, 3) + x)", (3, -202.20458, 1.7916751)),
        ("exp(x) + abs(x)", (4, -196.17097, 1.6017435)),
        ("sin(2 * pi * t / 12) + cos(2 * pi * t / 12)", (4, -230.51375, 2.8862361)),
        ("factor(size)", (10, -220.21845, 2.9786483)),
        ("C(size)", (10, -220.21845, 2.9786483)),
    ],
)
def test_every_listed_function_exists(right, expected):
    assert numbers(table(), right) == expected


def test_a_caret_on_integers_is_a_power_that_cannot_overflow():
    frame = table().assign(year=lambda d: (1900 + d.t).astype("int64"))
    # R: logLik(lm(y ~ I((1900 + t)^2), d))
    assert scored(frame, "y ~ I(year^2)").loglik == approx(-230.69058, abs=1e-5)
    # R: logLik(lm(y ~ I((1900 + t)^6), d))
    assert scored(frame, "y ~ I(year**6)").loglik == approx(-230.68906, abs=1e-5)


@pytest.mark.parametrize("right", ["scale(x)", "poly(x, 1)", "ns(x, 1)"])
def test_one_missing_value_under_a_learning_function_costs_one_row(right):
    record = run(table().assign(x=lambda d: d.x.where(d.t != 7)), f"y ~ {right}")
    # R: logLik(lm(y ~ x, d[-7, ]))
    assert (record.rows.used, record.candidates[0].loglik) == (119, approx(-193.53424))


def test_a_comparison_keeps_a_missing_value_missing():
    record = run(table().assign(x=lambda d: d.x.where(d.t != 7)), "y ~ I(x > 1)")
    # R: logLik(lm(y ~ I(x > 1), d[-7, ]))
    assert (record.rows.used, record.candidates[0].loglik) == (119, approx(-210.00878))


def test_the_log_of_zero_costs_its_rows_for_every_candidate():
    record = run(table(), "y ~ log(t - 1)", "y ~ x")
    # R: logLik(lm(y ~ x, d[-1, ]))
    assert record.candidates[1].loglik == approx(-193.75988)
    assert [(lost.column, lost.cause, lost.count) for lost in record.rows.lost] == [("log(t - 1)", "not_finite", 1)]


def test_a_column_named_pi_is_never_taken_for_the_constant():
    # R: logLik(lm(y ~ I(pi * x), transform(d, pi = z)))
    expected = -230.40267
    frame = table().assign(pi=lambda d: d.z)
    assert scored(frame, "y ~ I(`pi` * x)").loglik == approx(expected)
    with pytest.raises(SpecError, match="the number or the column"):
        scored(frame, "y ~ I(pi * x)")


def test_a_date_predicts_as_a_number():
    frame = table().assign(day=pd.date_range("2020-01-01", periods=120))
    # R: logLik(lm(y ~ t, d))
    assert scored(frame, "y ~ day").loglik == approx(-230.69094)


@pytest.mark.parametrize(("right", "words"), [("log(g)", "g holds labels"), ('I(g == "d")', "g has no label 'd'")])
def test_an_expression_that_does_not_suit_its_column_is_an_error(right, words):
    with pytest.raises(SpecError, match=words):
        scored(table(), f"y ~ {right}")
