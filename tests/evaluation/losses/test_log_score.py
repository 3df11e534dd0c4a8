import numpy as np
import pytest
import statsmodels.api as sm
from jobs import message, run, scored, table
from pytest import approx
from scipy import stats

from prefect_parsimony import SpecError
from prefect_parsimony.evaluation.losses.log_score import LogScore

FAMILIES = [{"name": name, "formula": "spread ~ x", "family": name} for name in ("poisson", "negative_binomial")]


def test_it_is_the_mean_of_minus_the_log_probability():
    frame, scores = table(), []
    for fold in range(5):
        train, test = frame[frame.fold != fold], frame[frame.fold == fold]
        fitted = sm.GLM.from_formula("count ~ x", train, family=sm.families.Poisson()).fit()
        scores.append(-stats.poisson.logpmf(test["count"], fitted.predict(test)).mean())
    assert scored(frame, "count ~ x", "poisson", loss="log_score").cv.mean == approx(np.mean(scores))


def test_it_tells_the_negative_binomial_from_the_poisson_where_a_loss_on_the_mean_cannot():
    rules = {"decide_by": "paired_se"}
    by_mean = run(table(), *FAMILIES, rules=rules)
    assert by_mean.chosen == "poisson"
    assert "log_score" in message(by_mean, "overdispersion")
    assert run(table(), *FAMILIES, rules=rules, cv={"loss": "log_score", "repeats": 1}).chosen == "negative_binomial"


def test_the_right_shape_alone_does_not_beat_the_baseline():
    useless = [entry | {"formula": "spread ~ v"} for entry in FAMILIES]
    record = run(table(), *useless, cv={"loss": "log_score", "folds": 3, "repeats": 1}, assess=True)
    assert record.verdict == "no_better_than_constant"


def test_units_shift_it_and_change_neither_the_choice_nor_what_holds_a_run():
    keys = {"cv": {"loss": "log_score", "repeats": 1}}
    usual, tiny = (run(table().eval(f"y = y * {unit}"), "y ~ x", "y ~ x + z", "y ~ v", **keys) for unit in (1, 1e-6))
    assert (tiny.chosen, tiny.verdict) == (usual.chosen, usual.verdict)
    assert tiny.candidates[0].cv.mean == approx(usual.candidates[0].cv.mean + np.log(1e-6))
    assert LogScore().tolerated(-12.0, 2) == -11.5


def test_a_candidate_without_a_distribution_is_an_error():
    with pytest.raises(SpecError, match="LinearRegression predicts only a mean"):
        run(table(), "y ~ x", {"formula": "y ~ x", "estimator": "LinearRegression"}, cv={"loss": "log_score"})
