"""An average whose shares are learned."""

import numpy as np
import pytest
from worlds import listed, validated, world

from prefect_parsimony import SpecError, fit, load_model, select
from prefect_parsimony.selection.stacking import StackPlan, stack

LINES = {"of a": "y ~ a", "of b": "y ~ b", "of noise": "y ~ c"}


def stacked(formulas=LINES, **keys):
    entries = [{"name": name, "formula": formula} for name, formula in formulas.items()]
    return listed(*entries, {"name": "stack", "average": list(formulas), "stacking": True}, **keys)


def own(record):
    return next(each for each in record.candidates if each.name == "stack")


def test_the_shares_are_those_of_least_loss_and_a_useless_part_has_none():
    # The loss is (1 - w)^2 4 + w^2 1.7 and a constant, which is lowest at w = 0.7.
    record = select(stacked(), world(5_000, effects=(2, 1.3, 0, 0)))
    assert record.chosen == "stack"
    assert dict(zip(own(record).parts, own(record).shares, strict=True)) == {"of a": 0.7, "of b": 0.3}


def test_the_stored_model_predicts_by_its_shares(tmp_path):
    frame = world(1_000, effects=(2, 1.3, 0, 0))
    model = fit(stacked(), frame)
    parts = [fit(listed(LINES[name]), frame).predict(frame) for name in own(model.record).parts]
    model.save(tmp_path / "model")
    expected = np.dot(own(model.record).shares, parts)
    assert load_model(tmp_path / "model").predict(frame).to_numpy() == pytest.approx(expected)


def test_a_stack_of_one_part_does_not_compete():
    record = select(stacked({"whole": "y ~ a + b", "of noise": "y ~ c"}), world(2_000))
    assert [each.name for each in record.candidates] == ["whole", "of noise"]


@pytest.mark.parametrize(("seed", "chosen", "reason"), [(5, "stack", "lost.stacked"), (1, "one", None)])
def test_a_stack_beats_a_luckier_part_unless_it_falls_out_of_the_paired_band(seed, chosen, reason):
    formulas = {"one": "y ~ a + b", "other": "y ~ a + c"}
    parts = [{"name": name, "formula": formula, "estimator": "Ridge"} for name, formula in formulas.items()]
    spec = listed(*parts, {"name": "stack", "average": list(formulas), "stacking": True})
    record = select(spec, world(60, seed, effects=(1, 0.2, 0.2, 0)))
    part = record.candidate("one")
    assert part.cv.mean < own(record).cv.mean
    assert (record.chosen, part.reason and part.reason.key) == (chosen, reason)


def test_optimism_costs_a_part_its_share():
    study = validated(listed("y ~ a", "y ~ b"), world(3_000, effects=(1, 1, 0, 0)))
    parts = tuple(study.searches[0].guess().model(each) for each in range(2))
    # The loss is (1 - w)^2 + w^2 + 0.8 w and a constant, which is lowest at w = 0.3.
    assert stack(study, StackPlan(0, parts, (0.0, 0.0))).shares == (0.5, 0.5)
    assert stack(study, StackPlan(0, parts, (0.8, 0.0))).shares == (0.3, 0.7)


def test_no_fold_is_scored_by_shares_that_it_chose():
    """Among models of noise the best mixture looks better than the parts do, unless other folds choose it."""
    gains = []
    for seed in range(30):
        study = validated(listed("y ~ a", "y ~ b", "y ~ c", "y ~ d"), world(40, seed, effects=(0, 0, 0, 0)))
        parts = tuple(study.searches[0].guess().model(each) for each in range(4))
        result = stack(study, StackPlan(0, parts, (0.0,) * 4))
        mixture = np.dot(result.shares, [part.out_of_fold(study.sample, study.folds).predicted[0] for part in parts])
        gains.append(result.losses.folds.mean() / study.loss.mean(study.sample, mixture))
    assert np.mean(gains) > 1.02


def test_new_shares_of_the_same_parts_are_a_refit():
    first = select(stacked(), world(2_000, effects=(2, 1.3, 0, 0)))
    second = select(stacked(), world(2_000, effects=(1.5, 1.5, 0, 0)))
    assert own(first).shares != own(second).shares
    assert own(first).identity == own(second).identity


def test_shares_are_either_stated_or_learned():
    spec = stacked()
    spec["candidates"][-1]["shares"] = {"of a": 0.5}
    with pytest.raises(SpecError, match="stacking"):
        select(spec, world())
