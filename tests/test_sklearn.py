"""The selection as a scikit-learn estimator."""

import pickle

import numpy as np
import pandas as pd
import pytest
from jobs import spec_of, table, with_classes
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import estimator_checks_generator

from prefect_parsimony import DataError, Spec, SpecError, fit
from prefect_parsimony.sklearn import ParsimonyClassifier, ParsimonyRegressor

pytestmark = pytest.mark.filterwarnings("ignore:Rows lie far")

FRAME = with_classes(table())
X = FRAME[["x", "z", "g"]].set_axis(FRAME.index[::-1] + 7)
QUICK = {"assess": False, "cv": {"folds": 2, "repeats": 1}}
DO_NOT_APPLY = {
    "check_sample_weight_equivalence_on_dense_data": "weights are prior weights, and repeated rows would change n",
    "check_array_api_input": "it works on NumPy arrays alone",
}


def plain(family, **keys):
    return QUICK | {"candidates": [{"formula": "~ .", "family": family}]} | keys


def checks():
    """Each once: some come again for other dtypes and for memory maps."""
    data = {"incomplete": "fill"}
    regressor = ParsimonyRegressor(plain("gaussian", data=data))
    regressor.spec["candidates"].append({"formula": "~ 1", "family": "gaussian"})
    for estimator in (regressor, ParsimonyClassifier(plain("multinomial", data=data))):
        named = {check.func.__name__: check for _, check in reversed(list(estimator_checks_generator(estimator)))}
        for name in sorted(named.keys() - DO_NOT_APPLY.keys()):
            yield pytest.param(estimator, named[name], id=f"{type(estimator).__name__}-{name}")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("estimator", "check"), list(checks()))
def test_the_estimator_checks_pass(estimator, check):
    check(estimator)


def test_it_predicts_as_fit_does_with_the_same_weights(tmp_path):
    (path := tmp_path / "spec.yaml").write_text("{response: y, assess: false, candidates: [{formula: y ~ x + g}]}")
    expected = fit(spec_of("y ~ x + g", weights="size"), FRAME).predict(FRAME)
    for spec in (path, Spec.load(path)):
        estimator = clone(ParsimonyRegressor(spec)).fit(X, FRAME.y, sample_weight=FRAME["size"])
        np.testing.assert_allclose(estimator.predict(X), expected)


def test_without_a_spec_it_takes_that_of_init():
    rows = FRAME[:45]
    classifier = make_pipeline(StandardScaler(), ParsimonyClassifier()).fit(rows[["x", "z"]], rows.grade)
    assert {each.family for each in classifier[-1].spec_.candidates} >= {"multinomial"}
    found = classifier[-1].model_.predict_frame(
        pd.DataFrame(classifier[0].transform(X[["x", "z"]]), columns=["x0", "x1"])
    )
    np.testing.assert_allclose(classifier.predict_proba(X[["x", "z"]]), found[["p_best", "p_fair", "p_good", "p_poor"]])
    assert classifier.predict(X[["x", "z"]]).tolist() == found.prediction.tolist()


def test_a_regressor_keeps_two_values_as_numbers():
    y = 10 + 5 * FRAME.hit[:45]
    assert ParsimonyRegressor().fit(X[:45], y).predict(X[:45]).mean() == pytest.approx(y.mean(), rel=0.01)
    with pytest.raises(SpecError, match="models y as classes"):
        ParsimonyRegressor(plain("binomial", event="15")).fit(X[:45], y)


@pytest.mark.parametrize(("labels", "keys"), [([3, 8], {}), ([True, False], {}), (["stay", "go"], {"event": "go"})])
def test_probabilities_follow_the_order_of_classes(labels, keys):
    y = np.array(labels)[FRAME.hit.astype(int)]
    classifier = ParsimonyClassifier(plain("binomial", **keys)).fit(X, y)
    own = classifier.predict_proba(X)[:, list(classifier.classes_).index(labels[1])]
    np.testing.assert_allclose(own, fit(spec_of("hit ~ x + z + g"), FRAME).predict(FRAME), rtol=1e-6)


def test_costs_decide_the_class():
    classifier = ParsimonyClassifier(plain("binomial", costs={"false_positive": 1, "false_negative": 4})).fit(
        X, FRAME.hit
    )
    assert classifier.predict(X).tolist() == (classifier.predict_proba(X)[:, 1] > 0.2).tolist()


def test_a_model_for_each_segment_is_pickled_with_its_records():
    estimator = ParsimonyRegressor(plain("gaussian", by="g")).fit(X, FRAME.y)
    copy = pickle.loads(pickle.dumps(estimator))
    np.testing.assert_array_equal(copy.predict(X), estimator.predict(X))
    assert copy.model_.version == estimator.model_.version
    assert copy.model_.segment("a").record.chosen == estimator.model_.segment("a").record.chosen


def test_what_would_be_silently_wrong_is_refused():
    classifier = ParsimonyClassifier(plain("binomial")).fit(X, FRAME.hit)
    with pytest.raises(DataError, match="no prediction for the rows at positions 1"):
        classifier.predict(X[:2].assign(x=[0, np.nan]))
    with pytest.raises(SpecError, match="X holds hit"):
        ParsimonyClassifier(spec_of("hit ~ x")).fit(FRAME, FRAME.hit)
    with pytest.raises(DataError, match="read as one"):
        ParsimonyClassifier(plain("multinomial")).fit(X, FRAME.grade.replace("best", "Good"))
    with pytest.raises(SpecError, match="models y as a number"):
        ParsimonyClassifier(plain("gaussian")).fit(X, FRAME.fold)
