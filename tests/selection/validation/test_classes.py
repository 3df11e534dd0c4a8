"""A response of classes, from its coding to the model in force."""

import numpy as np
import pytest
from jobs import message, refusal, run, spec_of, table
from pytest import approx
from sklearn.metrics import brier_score_loss, log_loss

from prefect_parsimony import Spec, SpecError, fit
from prefect_parsimony.evaluation.losses.registry import loss_named
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.production.review.reviewing import Previous, review
from prefect_parsimony.selection.procedure import prepare

LABELS = np.array(["low", "mid", "high"])


def graded(rows=120):
    frame = table(rows)
    return frame.assign(c=LABELS[np.digitize(frame.y, [7, 9])])


def test_text_with_three_labels_is_multinomial_under_log_loss_in_stratified_folds():
    record = run(graded(), "c ~ x", "c ~ v")
    assert (record.chosen, record.candidates[0].family) == ("c ~ x", "multinomial")
    assert (record.response.classes, record.response.ordered) == (["high", "low", "mid"], False)
    assert (record.cv.loss, record.cv.scheme) == ("log_loss", "stratified")
    shares = np.array(record.response.shares)
    assert record.cv.constant.mean == approx(-shares @ np.log(shares), rel=0.01)


def test_the_losses_are_scikit_learn_s():
    sample = prepare(Spec.load(spec_of("c ~ x")), graded()).sample
    predicted = np.random.default_rng(0).dirichlet([1, 1, 1], len(sample))
    assert loss_named("log_loss", sample).mean(sample, predicted) == approx(log_loss(sample.y, predicted))
    assert loss_named("brier", sample).mean(sample, predicted) == approx(brier_score_loss(sample.y, predicted))
    with pytest.raises(SpecError, match="Choose log_loss, brier"):
        run(graded(), "c ~ x", cv={"loss": "squared_error"})


def test_predictions_give_the_likeliest_label_and_each_probability():
    frame = graded()
    model = fit(spec_of("c ~ x", order=["Low", "mid", "high"], holdout=0.25, assess=True), frame)
    found = model.predict_frame(frame[:3].assign(x=[-2, np.nan, 2]))
    assert list(found) == ["prediction", "p_Low", "p_mid", "p_high"]
    assert found.prediction.fillna("").tolist() == ["Low", "", "high"]
    assert found.iloc[[0, 2], 1:].sum(axis=1).tolist() == approx([1, 1])
    assert model.record.estimate.beats_constant
    assert model.record.holdout.loss < model.record.holdout.constant


def test_coded_classes_come_back_as_numbers():
    frame = table().assign(c=lambda rows: np.array([2, 10, 30])[np.digitize(rows.y, [7, 9])])
    model = fit(spec_of({"formula": "c ~ x", "family": "ordinal"}), frame)
    assert model.record.response.classes == ["2", "10", "30"]
    assert model.predict(frame[:2].assign(x=[-2, 2])).tolist() == [2, 30]


@pytest.mark.parametrize(
    ("labels", "keys", "words"),
    [
        (["yes", "no"] * 59 + ["yse", "no"], {}, "these have fewer: yse 1"),
        (["yes", "no", "?"] * 40, {}, "need exactly two labels"),
        (["a", "b", "c"] * 40, {"order": ["a", "b"]}, "has the label c, which `order` lacks"),
        ([f"k{each}" for each in range(60)] * 2, {}, "the limit is 50 classes"),
    ],
)
def test_labels_that_are_no_classes_are_refused(labels, keys, words):
    assert words in message(refusal(table().assign(c=labels), "c ~ x", **keys), "response-support")


def test_a_new_label_holds_the_run_and_does_not_turn_the_job_into_another():
    frame, spec = table().assign(c=lambda rows: np.where(rows.hit, "yes", "no")), spec_of("c ~ x")
    first = selection_for(spec, frame)
    before = Previous(first.record, review(*first, None).serving)
    later = frame.assign(c=frame.c.where(frame.t % 9 > 0, "pending"))
    incumbent = review(*selection_for(spec, later), before).incumbent
    assert (incumbent.action, [each.key for each in incumbent.holds]) == ("hold", ["held.classes"])


def test_the_model_in_force_is_scored_on_new_rows():
    frame, spec = graded(240), spec_of("c ~ x")
    first = selection_for(spec, frame[:160])
    serving = review(*first, None).serving
    incumbent = review(*selection_for(spec, frame), Previous(first.record, serving)).incumbent
    shares = serving.predict_frame(frame[160:]).iloc[:, 1:]
    assert (incumbent.action, incumbent.new_rows.loss) == ("keep", approx(log_loss(frame.c[160:], shares)))
