"""k, the log-likelihood and the cross-validated loss of every family, against R. The preamble is in jobs.py."""

import numpy as np
import pytest
from jobs import run, scored, table
from pytest import approx

from prefect_parsimony import SpecError


def numbers(candidate):
    return approx((candidate.k, candidate.loglik, candidate.cv.mean, candidate.cv.se), rel=2e-5)


# R: fit <- function(d) glm(RESPONSE ~ x + g, FAMILY(LINK), d, epsilon = 1e-13), or glm.nb(..., link = LINK)
#    logLik(fit(d)); cv(fit, function(te, m) (te$RESPONSE - m)^2)
@pytest.mark.parametrize(
    ("response", "family", "link", "expected"),
    [
        ("y", "gaussian", "identity", (5, -194.51327, 1.5784414, 0.088027517)),
        ("y", "gaussian", "log", (5, -194.4829, 1.5718999, 0.099306937)),
        ("y", "gaussian", "inverse", (5, -194.8137, 1.5754782, 0.11087249)),
        ("amount", "gamma", "log", (5, -171.8776, 1.4705863, 0.18829659)),
        ("amount", "gamma", "identity", (5, -172.21194, 1.5128169, 0.19406917)),
        ("amount", "gamma", "inverse", (5, -172.50069, 1.4619833, 0.20384565)),
        ("amount", "inverse_gaussian", "log", (5, -173.52774, 1.507994, 0.17757346)),
        ("amount", "inverse_gaussian", "identity", (5, -173.28667, 1.5316398, 0.19124228)),
        ("amount", "inverse_gaussian", "inverse", (5, -174.36796, 1.5006926, 0.19431176)),
        ("hit", "binomial", "logit", (4, -68.021748, 0.20348699, 0.011941544)),
        ("hit", "binomial", "probit", (4, -68.09861, 0.20395932, 0.012107997)),
        ("hit", "binomial", "cloglog", (4, -67.928942, 0.20195538, 0.012054255)),
        ("hit", "binomial", "log", (4, -68.104284, 0.20193553, 0.013214984)),
        ("count", "poisson", "log", (4, -272.09513, 6.4181451, 0.58060021)),
        ("count", "poisson", "identity", (4, -272.89996, 6.6086083, 0.57103398)),
        ("count", "poisson", "sqrt", (4, -272.43227, 6.5025245, 0.57346498)),
        ("spread", "negative_binomial", "log", (5, -312.16743, 23.857326, 2.9383556)),
        ("spread", "negative_binomial", "identity", (5, -312.3608, 24.487584, 2.8910182)),
        ("spread", "negative_binomial", "sqrt", (5, -312.26751, 24.111544, 2.9096046)),
    ],
)
def test_every_family_and_link_scores_as_in_r(response, family, link, expected):
    assert numbers(scored(table(), f"{response} ~ x + g", family, link, "squared_error")) == expected


# R: as above, with RESPONSE ~ x + g + offset(log(size))
@pytest.mark.parametrize(
    ("response", "family", "link", "expected"),
    [
        ("y", "gaussian", "log", (5, -333.1762, 15.506625, 1.873926)),
        ("amount", "gamma", "log", (5, -254.58134, 9.8932116, 0.98804668)),
        ("amount", "inverse_gaussian", "log", (5, -236.59357, 40.656023, 7.4965919)),
        ("hit", "binomial", "cloglog", (4, -75.014103, 0.22409021, 0.014590753)),
        ("count", "poisson", "log", (4, -367.38415, 12.949904, 1.8040297)),
        ("spread", "negative_binomial", "log", (5, -331.79277, 44.567955, 3.0629094)),
    ],
)
def test_the_exposure_enters_the_fit_and_the_predictions(response, family, link, expected):
    assert numbers(scored(table(), f"{response} ~ x + g", family, link, "squared_error", exposure="size")) == expected


# R: fit <- function(d) glm(cbind(won, size - won) ~ x + g, binomial(LINK), d)
#    logLik(fit(d)); cv(fit, function(te, m) (te$won / te$size - m)^2, d$size)
@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("logit", (4, -157.37424, 0.054984362, 0.0066240336)),
        ("probit", (4, -157.45386, 0.055179555, 0.0066753504)),
        ("cloglog", (4, -157.29314, 0.0548343, 0.0065798624)),
    ],
)
def test_trials_keep_the_binomial_coefficient(link, expected):
    assert numbers(scored(table(), "won ~ x + g", None, link, "squared_error", trials="size")) == expected


# R: fit <- function(d) glm(y ~ x + g, gaussian(LINK), d, weights = size)
#    logLik(fit(d)); cv(fit, function(te, m) (te$y - m)^2, d$size)
@pytest.mark.parametrize(
    ("link", "expected"),
    [
        ("identity", (5, -205.35275, 1.6045011, 0.18749068)),
        ("log", (5, -205.059, 1.6030666, 0.19095984)),
    ],
)
@pytest.mark.parametrize("unit", [1, 1e-9])
def test_gaussian_weights_are_precisions_in_any_unit(link, expected, unit):
    frame = table().assign(size=lambda d: d["size"] * unit)
    assert numbers(scored(frame, "y ~ x + g", "gaussian", link, weights="size")) == expected


# R: fit <- function(d) glm(RESPONSE ~ x + g, FAMILY, d, weights = size), with the log link but for the binomial
#    attr(logLik(fit(d)), "df"); cv(fit, function(te, m) (te$RESPONSE - m)^2, d$size)
@pytest.mark.parametrize(
    ("response", "family", "expected"),
    [
        ("amount", "gamma", (5, 1.6606498, 0.39168453)),
        ("amount", "inverse_gaussian", (5, 1.6593791, 0.37046151)),
        ("hit", "binomial", (4, 0.20261945, 0.02247676)),
        ("count", "poisson", (4, 6.9415013, 1.1220766)),
        ("spread", "negative_binomial", (5, 26.928369, 6.4704529)),
    ],
)
def test_other_weighted_fits_keep_their_k_and_have_criteria_only_with_a_dispersion(response, family, expected):
    found = scored(table(), f"{response} ~ x + g", family, loss="squared_error", weights="size")
    assert (found.status, found.aic is None) == (("ranked", False) if response == "amount" else ("cv_only", True))
    assert (found.k, found.cv.mean, found.cv.se) == approx(expected, rel=2e-5)


def test_a_lognormal_likelihood_is_on_the_scale_of_the_response():
    # R: fit <- function(d) lm(log(amount) ~ x + g, d); back <- function(m, te) exp(predict(m, te) + deviance(m) / 2 /
    #    nobs(m)); c(5, logLik(fit(d)) - sum(log(d$amount)), cv(fit, function(te, m) (te$amount - m)^2, mean = back))
    expected = (5, -170.29681, 1.4755424, 0.19045744)
    assert numbers(scored(table(), "amount ~ x + g", "lognormal")) == expected


def test_a_lognormal_model_honours_the_exposure_that_least_squares_would_ignore():
    # R: fit <- function(d) lm(log(amount) ~ x + offset(log(size)), d); back <- function(m, te) exp(predict(m, te) +
    #    deviance(m) / 2 / nobs(m)); c(3, logLik(fit(d)) - sum(log(d$amount)), cv(fit, function(te, m) (te$amount -
    #    m)^2, mean = back))
    expected = (3, -244.90265, 8.935896, 0.62474538)
    assert numbers(scored(table(), "amount ~ x", "lognormal", exposure="size")) == expected


def test_a_weighted_lognormal_model_is_ranked():
    # R: logLik(lm(log(amount) ~ x, d, weights = size)) - sum(log(d$amount))
    expected = -180.22303
    assert scored(table(), "amount ~ x", "lognormal", weights="size").loglik == approx(expected)


def test_rows_of_zero_weight_do_not_count_as_rows():
    record = run(table().assign(size=lambda d: d["size"] * (d.t > 30)), "y ~ x", weights="size")
    # R: m <- lm(y ~ x, d, weights = size * (t > 30)); c(nobs(m), AIC(m), BIC(m))
    expected = (90, 309.81078, 317.3102)
    assert (record.rows.used, record.candidates[0].aic, record.candidates[0].bic) == approx(expected)


def test_a_negative_binomial_without_overdispersion_is_a_poisson_with_one_more_parameter():
    found = scored(table().assign(y=lambda d: d.y.round()), "y ~ x", "negative_binomial")
    # R: logLik(glm(round(y) ~ x, poisson, d))
    assert (found.k, found.loglik) == (3, approx(-244.94132))


@pytest.mark.parametrize(
    ("family", "link"), [("gamma", "log"), ("gamma", "inverse"), ("inverse_gaussian", "identity"), ("gaussian", "log")]
)
@pytest.mark.parametrize("unit", [1e-12, 1e12])
def test_the_unit_of_the_response_only_shifts_the_likelihood(family, link, unit):
    expected = {
        # R: logLik(glm(amount ~ x, Gamma("log"), d))
        ("gamma", "log"): -172.21248,
        # R: logLik(glm(amount ~ x, Gamma("inverse"), d))
        ("gamma", "inverse"): -173.22199,
        # R: logLik(glm(amount ~ x, inverse.gaussian("identity"), d))
        ("inverse_gaussian", "identity"): -173.34291,
        # R: logLik(glm(amount ~ x, gaussian("log"), d))
        ("gaussian", "log"): -191.18114,
    }[family, link]
    found = scored(table().assign(amount=lambda d: d.amount * unit), "amount ~ x", family, link)
    assert found.loglik + 120 * np.log(unit) == approx(expected)


@pytest.mark.parametrize(
    ("formula", "family", "keys", "remedy"),
    [
        ("count ~ x", None, {"exposure": "size"}, "link: log"),
        ("hit ~ x", None, {"exposure": "size"}, "link: cloglog"),
        ("won ~ x", "poisson", {"trials": "size"}, "family: binomial"),
    ],
)
def test_a_family_that_cannot_use_the_exposure_or_trials_is_an_error(formula, family, keys, remedy):
    with pytest.raises(SpecError, match=remedy):
        scored(table(), formula, family, **keys)
