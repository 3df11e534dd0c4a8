"""Tweedie models: the density against its definition, the boundaries of the power, and a selection."""

import numpy as np
import pytest
from jobs import codes, message, refusal, run, scored, spec_of, table, uniform
from pytest import approx
from scipy import special, stats

from prefect_parsimony import Spec
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.tweedie.distribution import Tweedie
from prefect_parsimony.engines.tweedie.likelihood import TweedieLikelihood
from prefect_parsimony.engines.zero_mass.newton import MixtureProblem
from prefect_parsimony.selection.procedure import prepare


def amounts(mean, dispersion):
    """With a power of 1.5, claims are exponential."""
    claims = stats.poisson.ppf(uniform(19, 300), 2 * np.sqrt(mean) / dispersion)
    return np.nan_to_num(stats.gamma.ppf(uniform(23, 300), claims)) * dispersion * np.sqrt(mean) / 2


D = table(300)
D = D.assign(paid=amounts(np.exp(1 + 0.5 * D.x), 3), average=amounts(np.exp(1 + 0.5 * D.x), 9 / D["size"]))


def entry(formula="paid ~ x", **keys):
    return {"formula": formula, "family": "tweedie", **keys}


@pytest.mark.parametrize("power", [1.01, 1.4, 1.99])
@pytest.mark.parametrize("dispersion", [0.02, 0.5, 8.0])
def test_the_distribution_is_a_poisson_sum_of_gammas(power, dispersion):
    y, j = np.array([0.01, 0.9, 2.0, 2.6, 15.0]), np.arange(1, 12_000)[:, None]
    law = Tweedie(np.full(5, 2.0), np.full(5, dispersion), power)
    claims = stats.poisson(2 ** (2 - power) / dispersion / (2 - power))
    sums = stats.gamma(j * (2 - power) / (power - 1), scale=dispersion * (power - 1) * 2 ** (power - 1))
    assert law.log_density(y) == approx(special.logsumexp(claims.logpmf(j) + sums.logpdf(y), axis=0), abs=1e-7)
    assert law.cdf(y) == approx(claims.pmf(0) + (claims.pmf(j) * sums.cdf(y)).sum(axis=0), abs=1e-7)
    assert law.cdf(law.quantile(0.9)) == approx(max(0.9, claims.pmf(0)))


def test_the_derivatives_are_those_of_the_likelihood():
    sample = Sample(np.arange(300), D.paid.to_numpy(), {}, weights=D["size"].to_numpy())
    problem = MixtureProblem(TweedieLikelihood(sample), [np.column_stack([np.ones(300), D.x])])
    at, nudge = np.array([[1.2, 0.2, 0.5, 0.4]]), 1e-5 * np.eye(4)
    (_, gradient, information), above, below = (
        problem.totals(problem.derivatives(points), np.ones((len(points), 300)))
        for points in (at, at + nudge, at - nudge)
    )
    assert gradient[0] == approx((above[0] - below[0]) / 2e-5, rel=1e-5)
    assert information[0] == approx((below[1] - above[1]) / 2e-5, rel=1e-5)


@pytest.mark.parametrize("search", ["subsets", "guided"])
def test_a_search_finds_the_model_and_its_power(search):
    record = run(D, entry("paid ~ x + z + g", search=search), goal="explain", holdout=0.25)
    assert record.chosen == "x" and not codes(record) & {"residual-shape", "miscalibrated", "misspecified"}
    assert (record.model.parameters["power"], record.model.dispersion) == approx((1.5, 3), rel=0.15)
    assert record.holdout.coefficients[1].low < 0.5 < record.holdout.coefficients[1].high


def test_weights_are_precisions():
    record, plain = run(D, entry("average ~ x"), weights="size"), run(D, entry("average ~ x"))
    assert record.model.dispersion == approx(9, rel=0.15)
    assert record.candidates[0].loglik > plain.candidates[0].loglik + 10


@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_the_units_of_the_response_only_shift_the_likelihood(unit):
    plain, other = (scored(frame, "paid ~ x", "tweedie") for frame in (D, D.assign(paid=D.paid * unit)))
    assert other.loglik == approx(plain.loglik - (D.paid > 0).sum() * np.log(unit))
    assert other.cv.mean == approx(plain.cv.mean * unit)


def test_log_densities_of_folds_together_equal_refitting():
    study = prepare(Spec.load(spec_of(entry("average ~ x + g"), weights="size")), D)
    arguments = (model := study.searches[0].whole), study.sample, study.folds, "log_density"
    assert model.engine.out_of_fold(*arguments).predicted == approx(
        refitting.out_of_fold(*arguments).predicted, abs=1e-3
    )


def test_counts_fail_since_their_likelihood_has_no_maximum():
    assert "whole steps" in message(refusal(D.assign(count=D["count"] // 3), entry("count ~ x")), "not-converged")


def test_a_power_at_either_end_is_ranked_and_reported():
    assert "1.01" in message(run(D.assign(y=np.exp(2 + D.x / 2) + D.v / 3), entry("y ~ x")), "singular-fit")
    assert "1.99" in message(run(D.assign(y=np.exp(D.x + D.v)), entry("y ~ x")), "singular-fit")


def test_a_negative_amount_fails():
    assert refusal(D.assign(paid=D.paid - 1), entry()).candidates[0].failure == "response-support"


def test_gaps_that_fall_on_zeros_do_not_bar_their_column():
    frame = D.assign(x=D.x.mask((D.paid == 0) & (D.t < 40)))
    assert run(frame, entry(), data={"incomplete": "fill"}).candidates[0].k == 4


def test_criteria_do_not_rank_it_with_a_density():
    assert "criteria-apart" in codes(run(D, entry(), "paid ~ x"))
