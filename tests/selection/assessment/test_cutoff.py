"""From costs to a cut-off, and from that to decisions."""

import numpy as np
import pandas as pd
import pytest
from jobs import message, run, spec_of, table
from pytest import approx

from prefect_parsimony import SpecError, fit, load_model

COSTS = {"false_positive": 1, "false_negative": 4}
NESTED = {"assess": True, "cv": {"folds": 3, "repeats": 1}}


def test_the_holdout_tests_the_cut_off():
    frame = table(400)
    record = run(frame, "hit ~ x", costs=COSTS, holdout=0.25, data={"time": "t"})
    early, late, cutoff = frame[:300], frame[300:], record.cutoff
    chance = fit(spec_of("hit ~ x"), early).predict(late)
    assert (cutoff.value, cutoff.basis, cutoff.rows) == (0.2, "holdout", 100)
    assert cutoff.chosen in cutoff.others and 0.5 in [each.cutoff for each in cutoff.others]
    for each in cutoff.others:
        flagged, hit = chance > each.cutoff, late.hit == 1
        assert each.sensitivity == approx(flagged[hit].mean())
        assert each.precision == (approx(hit[flagged].mean()) if flagged.any() else None)
        assert each.cost == approx((flagged & ~hit).mean() + 4 * (hit & ~flagged).mean())
    assert (cutoff.cost_of_none, cutoff.cost_of_all) == approx((4 * late.hit.mean(), 1 - late.hit.mean()))


def test_without_a_holdout_the_outer_folds_do_and_page_one_follows():
    record = run(table(), "hit ~ x", "hit ~ x + z", costs=COSTS, **NESTED)
    accuracy, chosen = record.explanation.accuracy, record.cutoff.chosen
    wrong = accuracy.actual * (1 - chosen.sensitivity) + (1 - accuracy.actual) * (1 - chosen.specificity)
    assert (record.cutoff.basis, accuracy.ranking.cutoff, accuracy.ranking.wrong) == ("nested", 0.2, approx(wrong))
    assert not message(record, "miscalibrated")


def test_without_either_the_record_says_so_and_predictions_still_decide(tmp_path):
    model = fit(spec_of("hit ~ x", costs=COSTS), table())
    assert (model.record.cutoff.basis, model.record.cutoff.chosen) == ("none", None)
    assert "not tested" in model.record.cutoff.caveat.message
    model.save(tmp_path / "model")
    decided = load_model(tmp_path / "model").predict_frame(pd.DataFrame({"x": [-2, 1, np.nan], "z": 0}))
    assert decided.decision.tolist() == [False, True, pd.NA]


def test_probabilities_that_are_off_at_the_cut_off_are_a_warning():
    balanced = {"formula": "hit ~ x", "estimator": "LogisticRegression", "params": {"class_weight": "balanced"}}
    record = run(table(1200), balanced, costs={"false_positive": 1, "false_negative": 1}, holdout=0.7)
    assert "off near the cut-off of 0.5" in message(record, "miscalibrated")


@pytest.mark.parametrize(
    ("formula", "costs", "said"),
    [
        ("y ~ x", COSTS, "probability of one event"),
        ("hit ~ x", {"false_positive": 1}, "costs.false_negative"),
        ("hit ~ x", COSTS | {"false_positive": 0}, "greater than 0"),
    ],
)
def test_costs_that_make_no_cut_off_are_refused(formula, costs, said):
    with pytest.raises(SpecError, match=said):
        run(table(), formula, costs=costs)
