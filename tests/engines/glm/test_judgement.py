"""A fit that cannot be trusted stays in the record with its reason, and cannot win."""

import numpy as np
import pytest
from jobs import codes, message, refusal, run, table

from prefect_parsimony.engines.glm import irls
from prefect_parsimony.engines.glm.fast import together


def failure_beside(frame, sound, faulty, **keys):
    """The code under which the second candidate failed."""
    record = run(frame, sound, faulty, **keys)
    first, second = record.candidates
    assert (record.chosen, second.status, second.aic, second.weight) == (first.name, "failed", None, None)
    assert second.name in message(record, second.failure)
    return second.failure


def poisson(formula):
    return {"formula": formula, "family": "poisson"}


@pytest.mark.parametrize("family", ["gamma", "inverse_gaussian", "lognormal"])
def test_one_zero_is_outside_the_support_of_a_positive_family(family):
    frame = table().assign(y=lambda d: d.y.mask(d.t == 9, 0))
    assert failure_beside(frame, "y ~ x", {"formula": "y ~ z", "family": family}) == "response-support"


@pytest.mark.parametrize(
    ("entry", "keys"),
    [
        (poisson("amount ~ x"), {}),
        ({"formula": "I ~ x", "family": "negative_binomial"}, {}),
        ({"formula": "count ~ x", "family": "binomial"}, {}),
        ("count ~ x", {"trials": "size"}),
        ("won ~ x", {"trials": "halves"}),
    ],
)
def test_counts_must_be_whole_not_negative_and_within_their_trials(entry, keys):
    record = refusal(table().assign(I=lambda d: d["count"] - 1, halves=lambda d: d["size"] + 0.5), entry, **keys)
    assert (codes(record, "refusal"), record.candidates[0].failure) == ({"no-candidate"}, "response-support")


def test_a_model_needs_more_rows_than_k_plus_one():
    assert failure_beside(table(5), "y ~ x", "y ~ x + z") == "too-few-rows"
    assert run(table(6), "y ~ x + z").candidates[0].status == "ranked"


@pytest.mark.parametrize("right", ["complete", "x + partial"])
@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_complete_and_partial_separation_are_found(right, link):
    frame = table().assign(complete=lambda d: d.hit + d.z / 100, partial=lambda d: d.hit * (d.x > 1))
    record = run(frame, "hit ~ x", {"formula": f"hit ~ {right}", "link": link}, cv={"column": "fold"})
    assert [(each.separated, each.status) for each in record.candidates] == [(False, "ranked"), (True, "cv_only")]


def test_a_level_with_only_zero_counts_is_separated():
    frame = table().assign(count=lambda d: d["count"] * (d.g != "a"))
    record = run(frame, poisson("count ~ x"), poisson("count ~ g"))
    assert [(each.separated, each.status) for each in record.candidates] == [(False, "ranked"), (True, "cv_only")]


def test_a_strong_effect_with_some_overlap_is_not_separation():
    frame = table().assign(hit=lambda d: d.x + d.z / 4 > 0)
    # R: logLik(glm(x + z / 4 > 0 ~ x, binomial, d))
    assert run(frame, "hit ~ x").candidates[0].loglik == pytest.approx(-12.761693)


def test_a_separated_training_fold_is_reported_and_still_scored():
    frame = table().assign(hit=lambda d: (d.x > 0) ^ (d.t == 5))
    record = run(frame, "hit ~ x", cv={"column": "fold"})
    assert record.candidates[0].status == "ranked"
    assert "separated-fold" in codes(record)


@pytest.mark.parametrize("family", ["gaussian", "gamma"])
def test_an_exact_fit_fails_instead_of_winning_on_rounding(family):
    frame = table().assign(y=lambda d: 8 + d.x + d.z / 2)
    assert (
        failure_beside(frame, "y ~ x", {"formula": "y ~ x + z", "family": family, "link": "identity"}) == "perfect-fit"
    )


def test_a_fit_without_a_valid_solution_has_not_converged():
    faulty = {"formula": "amount ~ 0 + x", "family": "gamma", "link": "identity"}
    assert failure_beside(table(), "amount ~ x", faulty) == "not-converged"


def test_a_maximum_on_the_edge_of_the_range_fails_that_candidate_and_not_the_run():
    frame = table().assign(count=lambda d: d["count"] * (d.g != "a"))
    assert failure_beside(frame, poisson("count ~ x"), poisson("count ~ g") | {"link": "identity"}) == "not-converged"


def test_a_model_of_one_empty_column_fails():
    assert failure_beside(table().assign(zero=0.0), "y ~ x", "y ~ 0 + zero", data={"time": "t"}) == "not-converged"


def test_a_fit_that_runs_out_of_iterations_has_not_converged(monkeypatch):
    monkeypatch.setattr(irls, "_CAREFUL_STEPS", 1)
    monkeypatch.setattr(together, "_STEPS", 1)
    assert failure_beside(table(), "amount ~ z", {"formula": "amount ~ x", "family": "gamma"}) == "not-converged"


def test_one_undefined_fold_fails_the_candidate_and_names_a_loss_that_works():
    frame = table().assign(x=lambda d: d.x.mask(d.t == 5, -40))
    linear = {"formula": "count ~ x", "estimator": "LinearRegression"}
    record = run(frame, poisson("count ~ z"), linear)
    assert (record.chosen, record.candidates[1].failure, record.candidates[1].cv) == ("count ~ z", "cv-failed", None)
    assert "squared_error" in message(record, "cv-failed")
    assert np.isfinite(run(frame, linear, cv={"loss": "squared_error"}).candidates[0].cv.mean)


def test_when_all_fail_the_refusal_keeps_each_reason():
    record = refusal(table().assign(y=3.0), "y ~ 1", "y ~ x")
    assert (record.status, record.chosen, codes(record, "refusal")) == ("refused", None, {"no-candidate"})
    assert [found.failure for found in record.candidates] == ["perfect-fit", "perfect-fit"]
