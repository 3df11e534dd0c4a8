"""Every loss, and its mean and standard error over folds, against R. The preamble is in jobs.py."""

import numpy as np
import pytest
from jobs import run, scored, table
from pytest import approx

from prefect_parsimony import SpecError
from prefect_parsimony.evaluation.losses.summary import summarise


@pytest.mark.parametrize(
    ("formula", "family", "loss", "keys", "expected"),
    [
        # R: cv(function(d) lm(y ~ x, d),
        #       function(te, m) abs(te$y - m))
        ("y ~ x", None, "absolute_error", {}, (0.99156503, 0.035704468)),
        # R: cv(function(d) lm(y ~ x, d, weights = size),
        #       function(te, m) abs(te$y - m), d$size)
        ("y ~ x", None, "absolute_error", {"weights": "size"}, (0.98777234, 0.044371485)),
        # R: cv(function(d) glm(hit ~ x, binomial, d),
        #       function(te, m) -dbinom(te$hit, 1, m, log = TRUE))
        ("hit ~ x", None, "log_loss", {}, (0.60355875, 0.036001841)),
        # R: cv(function(d) glm(hit ~ x, binomial, d),
        #       function(te, m) (te$hit - m)^2)
        ("hit ~ x", None, "brier", {}, (0.20785634, 0.014956543)),
        # R: cv(function(d) glm(cbind(won, size - won) ~ x, binomial, d),
        #       function(te, m) -(te$won * log(m) + (te$size - te$won) * log(1 - m)) / te$size, d$size)
        ("won ~ x", None, "log_loss", {"trials": "size"}, (0.5636392, 0.032639441)),
        # R: cv(function(d) glm(count ~ x, poisson, d),
        #       function(te, m) poisson()$dev.resids(te$count, m, 1))
        ("count ~ x", "poisson", "poisson_deviance", {}, (1.4385079, 0.13275333)),
        # R: cv(function(d) glm(amount ~ x, Gamma("log"), d),
        #       function(te, m) Gamma()$dev.resids(te$amount, m, 1))
        ("amount ~ x", "gamma", "gamma_deviance", {}, (0.18010164, 0.014874732)),
        # R: cv(function(d) glm(hit ~ x, binomial, d),
        #       function(te, m) rep(mean(outer(m[te$hit == 1], m[te$hit == 0], "<")), nrow(te)))
        ("hit ~ x", None, "auc", {}, (0.35123085, 0.057472812)),
    ],
)
def test_each_loss_matches_r(formula, family, loss, keys, expected):
    found = scored(table(), formula, family, loss=loss, **keys).cv
    assert (found.mean, found.se) == approx(expected, rel=1e-5)


def test_auc_counts_every_trial_and_half_of_each_tie():
    # R: pairs <- function(te, m) { w <- outer(te$won, te$size - te$won); sum(w * (outer(m, m, "<") + outer(m, m,
    #    "==") / 2)) / sum(w) }; cv(function(d) glm(cbind(won, size - won) ~ g, binomial, d), function(te, m)
    #    rep(pairs(te, m), nrow(te)), d$size)
    expected = (0.48550998, 0.020279771)
    found = scored(table(), "won ~ g", loss="auc", trials="size").cv
    assert (found.mean, found.se) == approx(expected)


def test_a_constant_prediction_has_half_the_area_under_the_curve():
    assert scored(table(), "hit ~ 1", loss="auc").cv.mean == approx(0.5)


def test_unequal_folds_are_weighted_by_their_sizes():
    found = scored(table().assign(fold=lambda d: np.floor(np.sqrt(d.t) / 3)), "y ~ x").cv
    # R: d$fold <- floor(sqrt(d$t) / 3); cv(function(d) lm(y ~ x, d), function(te, m) (te$y - m)^2, data = d)
    expected = (1.5643718, 0.20780753)
    assert (found.mean, found.se) == approx(expected)


def test_leave_one_out_averages_the_squared_errors_of_the_rows():
    found = run(table(40), "y ~ x + z").candidates[0].cv
    # R: e <- rstandard(lm(y ~ x + z, table(40)), type = "predictive")^2; c(mean(e), sd(e) / sqrt(40))
    expected = (1.7103415, 0.51679415)
    assert (found.mean, found.se) == approx(expected)


def test_log_loss_is_defined_on_folds_of_one_class():
    found = run(table(40), "hit ~ x").candidates[0].cv
    # R: cv(function(d) glm(hit ~ x, binomial, d), function(te, m) -dbinom(te$hit, 1, m, log = TRUE), data =
    #    transform(table(40), fold = t))
    expected = (0.66414156, 0.074560926)
    assert (found.mean, found.se) == approx(expected, rel=1e-5)


def test_repeats_average_the_squared_errors_and_never_shrink_them():
    # The two repeats have means 2 and 4, and squared standard errors 1 and 9.
    (mean,), (se,) = summarise(np.array([[[1.0, 3.0], [1.0, 7.0]]]), np.ones((2, 2)))
    assert (mean, se) == approx((3, np.sqrt(5)))


def test_the_constant_is_scored_as_a_rate_and_is_no_candidate():
    record = run(table(), {"formula": "count ~ x", "family": "poisson"}, exposure="size", cv={"column": "fold"})
    # R: cv(function(d) glm(count ~ offset(log(size)), poisson, d), function(te, m) poisson()$dev.resids(te$count, m,
    #    1))
    expected = (3.2656293, 0.51681259)
    assert (record.cv.constant.mean, record.cv.constant.se) == approx(expected)
    assert len(record.candidates) == 1


@pytest.mark.parametrize(
    ("entry", "loss"),
    [
        ("y ~ x", "squared_error"),
        ({"formula": "amount ~ x", "family": "gamma"}, "squared_error"),
        ("hit ~ x", "log_loss"),
        ({"formula": "hit ~ x", "estimator": "LogisticRegression"}, "log_loss"),
        ({"formula": "count ~ x", "family": "poisson"}, "poisson_deviance"),
        ({"formula": "spread ~ x", "family": "negative_binomial"}, "poisson_deviance"),
    ],
)
def test_the_default_loss_follows_the_family(entry, loss):
    assert run(table(), entry, cv={"column": "fold"}).cv.loss == loss


@pytest.mark.parametrize(
    ("formula", "loss"), [("y ~ x", "auc"), ("z ~ x", "poisson_deviance"), ("hit ~ x", "gamma_deviance")]
)
def test_a_loss_that_the_response_does_not_allow_is_an_error_naming_those_it_does(formula, loss):
    with pytest.raises(SpecError, match=f"{loss} is undefined.*squared_error"):
        scored(table(), formula, loss=loss)
