"""Functions that learn from the rows do so as in R, and from the training rows of each fold alone.

The expected k, log-likelihood and loss are R's, after the preamble in jobs.py:

    fit <- function(d) lm(y ~ RIGHT, d); logLik(fit(d)); cv(fit, function(te, m) (te$y - m)^2)
"""

import numpy as np
import pytest
from jobs import codes, message, numbers, run, table, uniform
from pytest import approx


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("poly(x, 3)", (5, -194.7387, 1.5986525)),
        ("poly(x, 3, raw = TRUE)", (5, -194.7387, 1.5986525)),
        ("0 + poly(x, 2)", (3, -418.16883, 62.242914)),
        ("poly(x, 2):g", (8, -192.9564, 1.6114738)),
        ("poly(x, 2) * g", (10, -192.43847, 1.6364356)),
        ("poly(log(size), degree = 2)", (4, -229.64998, 2.9810755)),
        ("0 + scale(x)", (2, -418.16887, 62.182604)),
        ("scale(x):z", (3, -230.58452, 2.8789399)),
        ("0 + center(x)", (2, -418.16887, 62.182604)),
    ],
)
def test_polynomials_and_scaling_match_r(right, expected):
    assert numbers(table(), right) == expected


@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("ns(z, 4)", (6, -226.25078, 2.7058685)),
        ("ns(x, knots = c(-1, 0.5))", (5, -194.72147, 1.5965525)),
        ("0 + ns(x, 3)", (4, -267.43241, 5.2244513)),
        ("ns(x, 3) * h", (9, -190.13068, 1.7251409)),
        ("bs(z, 6)", (8, -226.09061, 2.8962098)),
        ("bs(x)", (5, -194.7387, 1.5986525)),
        ("bs(x, df = 4, degree = 2)", (6, -194.39828, 1.6072149)),
        ("bs(x, knots = c(-1, 1))", (7, -194.32803, 1.6243894)),
    ],
)
def test_splines_match_r_also_outside_the_training_range(right, expected):
    assert numbers(table(), right) == expected


# R: d$tie <- floor(6 * u(19, 120)^3)
@pytest.mark.parametrize(
    ("right", "expected"),
    [
        ("ns(size, 5)", (7, -224.61086, 2.9310016)),
        ("ns(tie, 3)", (5, -230.01346, 2.9622714)),
        ("ns(tie, 4)", (6, -229.95588, 3.0503168)),
        ("bs(tie, 5)", (6, -229.95733, 3.15586)),
    ],
)
def test_splines_match_r_when_ties_put_knots_on_the_boundary(right, expected):
    assert numbers(table().assign(tie=np.floor(6 * uniform(19) ** 3)), right) == expected


def test_a_transform_used_twice_in_one_term_keeps_what_it_learned():
    # R: fit <- function(d) { s <- function(x) (x - mean(d$x)) / sd(d$x); lm(y ~ I(s(x) * s(x) + s(x)), d) }; c(3,
    #    logLik(fit(d)), cv(fit, function(te, m) (te$y - m)^2)[1])
    expected = (3, -211.24067, 2.0563495)
    assert numbers(table(), "I(scale(x) * scale(x) + scale(x))") == expected


def test_degrees_beyond_the_distinct_values_are_aliased():
    record = run(table(), "y ~ poly(size, 12)")
    # R: logLik(lm(y ~ factor(size), d))
    assert (record.candidates[0].k, record.candidates[0].loglik) == (10, approx(-220.21845))
    assert "aliased" in codes(record)


def test_a_level_that_training_lacks_is_scored_at_the_training_mean_and_reported():
    frame = table().assign(g=lambda d: d.g.mask(d.t.isin([5, 10]), "rare"))
    record = run(frame, "y ~ x + g", cv={"column": "fold"})
    # R: d$g[c(5, 10)] <- "rare"; at_mean <- function(m, te) { X <- model.matrix(m); rare <- te$g == "rare";
    #    te$g[rare] <- "a"; predict(m, te) + rare * sum(colMeans(X)[3:4] * coef(m)[3:4]) }; cv(function(d) lm(y ~ x +
    #    g, d), function(te, m) (te$y - m)^2, data = d, mean = at_mean)[1]
    expected = 1.580489
    assert record.candidates[0].cv.mean == approx(expected)
    assert "rare" in message(record, "unseen-level")
