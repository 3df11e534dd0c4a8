"""scikit-learn estimators as challengers. Unpenalised ones must score as R's fits do; R's preamble is in jobs.py."""

import pytest
from jobs import message, run, table
from pytest import approx

from prefect_parsimony import SpecError

FOLDS = {"column": "fold"}
EXACT = {"tol": 1e-10, "solver": "newton-cholesky"}


def estimator(name, formula="y ~ x + z", **keys):
    return {"estimator": name, "formula": formula, **keys}


def loss_of(frame, entry, **keys):
    return run(frame, entry, **{"cv": FOLDS} | keys).candidates[0].cv.mean


def test_an_estimator_has_a_loss_and_no_criterion():
    record = run(table(), estimator("Ridge"), "y ~ x")
    ridge = record.candidate("Ridge")
    assert (ridge.status, ridge.k, ridge.loglik, ridge.aic, ridge.weight) == ("cv_only", None, None, None, None)
    assert "Ridge" in message(record, "not-likelihood")


def test_linear_regression_loses_no_predictor_beside_a_large_column():
    frame = table().assign(x=lambda d: 2e5 + d.x * 1e9)
    # R: cv(function(d) lm(y ~ x + z + g, d), function(te, m) (te$y - m)^2)[1]
    expected = 1.4491456
    assert loss_of(frame, estimator("LinearRegression", "y ~ x + z + g")) == approx(expected)


def test_a_penalty_acts_on_columns_scaled_inside_each_fold():
    # R: ridge <- function(m, te) drop(cbind(1, te$x, te$z) %*% coef(m)); cv(function(d) lm.ridge(y ~ x + z, d, lambda
    #    = 30), function(te, m) (te$y - m)^2, mean = ridge)[1]
    expected = 1.4896213
    assert loss_of(table().assign(z=lambda d: d.z / 1e4), estimator("Ridge", params={"alpha": 30})) == approx(expected)


def test_weights_reach_the_estimator():
    # R: cv(function(d) lm(y ~ x + z, d, weights = size), function(te, m) (te$y - m)^2, d$size)[1]
    expected = 1.4483387
    assert loss_of(table(), estimator("LinearRegression"), weights="size") == approx(expected)


def test_with_an_exposure_the_estimator_fits_the_weighted_rate():
    entry = estimator("PoissonRegressor", "count ~ x", params={"alpha": 0} | EXACT)
    # R: cv(function(d) glm(count ~ x + offset(log(size)), poisson, d), function(te, m) (te$count - m)^2)[1]
    expected = 12.786838
    assert loss_of(table(), entry, exposure="size") == approx(expected, rel=1e-5)


def test_a_classifier_takes_trials_as_weighted_outcomes():
    entry = estimator("LogisticRegression", "won ~ x", params={"C": 1e12} | EXACT)
    # R: cv(function(d) glm(cbind(won, size - won) ~ x, binomial, d), function(te, m) -(te$won * log(m) + (te$size -
    #    te$won) * log(1 - m)) / te$size, d$size)[1]
    expected = 0.5636392
    assert loss_of(table(), entry, trials="size") == approx(expected, rel=1e-5)


def test_class_weights_can_be_given_by_class():
    entry = estimator("LogisticRegression", "hit ~ x", params={"C": 1e12, "class_weight": {0: 1, 1: 3}} | EXACT)
    # R: cv(function(d) glm(hit ~ x, binomial, d, weights = 1 + 2 * hit), function(te, m) -dbinom(te$hit, 1, m, log =
    #    TRUE))[1]
    expected = 0.72869631
    assert loss_of(table(), entry) == approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("entry", "keys", "words"),
    [
        (estimator("KNeighborsRegressor"), {"weights": "size"}, "weight"),
        (estimator("Ridge", params={"alpha": "large"}), {}, "'alpha'"),
        (estimator("LinearSVC", "hit ~ x"), {}, "probabilities"),
    ],
)
def test_an_estimator_that_cannot_do_the_job_fails_with_the_reason(entry, keys, words):
    record = run(table(), entry, entry["formula"], **keys)
    assert record.candidates[0].failure == "cv-failed"
    assert words in message(record, "cv-failed")


def test_the_spec_seeds_a_random_estimator():
    forest = estimator("ExtraTreeRegressor")
    first, again, other = (loss_of(table(), forest, cv=FOLDS | {"seed": seed}) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        (estimator("Rigde"), "Did you mean 'Ridge'"),
        (estimator("os.system"), "neither a scikit-learn"),
        (estimator("Ridge", params={"alhpa": 1}), "Did you mean 'alpha'"),
        (estimator("Ridge", "y ~ 1"), "at least one predictor"),
        (estimator("LogisticRegression"), "is a classifier"),
        (estimator("StackingRegressor"), "wraps other estimators"),
        (estimator("SelfTrainingClassifier", "hit ~ x"), "wraps other estimators"),
    ],
)
def test_an_unusable_estimator_is_an_error_in_the_spec(entry, words):
    with pytest.raises(SpecError, match=words):
        run(table(), entry)


@pytest.fixture
def registered(tmp_path, monkeypatch):
    """An installed package that registers one sound estimator and one whose module is absent."""
    package = tmp_path / "plugin-1.0.dist-info"
    package.mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: plugin\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text(
        "[prefect_parsimony.estimators]\nLine = sklearn.linear_model:LinearRegression\nBroken = absent_module:Model\n"
    )
    monkeypatch.syspath_prepend(tmp_path)


def test_a_package_can_register_an_estimator(registered):
    # R: cv(function(d) lm(y ~ x + z, d), function(te, m) (te$y - m)^2)[1]
    expected = 1.4122534
    assert loss_of(table(), estimator("Line")) == approx(expected)


def test_a_registered_estimator_that_cannot_load_is_an_error(registered):
    with pytest.raises(SpecError, match="Broken"):
        run(table(), estimator("Broken"))
