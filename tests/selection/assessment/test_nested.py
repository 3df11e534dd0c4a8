import numpy as np
import pandas as pd
import pytest
from scipy.stats import sem
from worlds import codes, listed, search, validated, world

from prefect_parsimony import select
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.schema.formats import methods_of
from prefect_parsimony.selection import replays
from prefect_parsimony.selection.lineup import line_up
from prefect_parsimony.selection.replays import plan_replays, replay
from prefect_parsimony.selection.work import cost
from prefect_parsimony.selection.work.cost import ASSESSMENT_BUDGET, effort_for, workload


@pytest.fixture(scope="module")
def clear():
    return select(search(), world())


def test_the_estimate_is_what_selecting_inside_each_outer_fold_gives():
    frame = world(120, effects=(0.4, 0.2, 0.1, 0)).assign(fold=np.arange(120) % 4)
    spec = search(cv={"column": "fold"})
    errors = []
    for fold in range(4):
        train, test = frame[frame.fold != fold], frame[frame.fold == fold]
        coefficients = select(spec | {"assess": False}, train).model.coefficients
        predicted = sum(each.estimate * test.get(each.term, 1) for each in coefficients)
        errors.append((test.y - predicted) ** 2)
    estimate = select(spec, frame).estimate
    assert estimate.mean == pytest.approx(np.mean(errors))
    assert estimate.se == pytest.approx(max(sem(np.mean(errors, axis=1)), sem(errors, axis=None)))


def test_the_standard_error_allows_for_luck_in_the_share_of_events_but_did_not_in_format_2():
    generator = np.random.default_rng(0)
    frame = pd.DataFrame({"a": generator.normal(size=2_000), "y": generator.random(2_000) < 0.05})
    spec, share = listed("y ~ 1", "y ~ a", assess=True), frame.y.mean()
    by_the_delta_method = np.log((1 - share) / share) * np.sqrt(share * (1 - share) / len(frame))
    estimate = select(spec, frame).estimate
    assert [estimate.se, estimate.constant.se] == pytest.approx([by_the_delta_method] * 2, rel=0.02)
    with methods_of(2):
        assert select(spec, frame).estimate.se < by_the_delta_method / 5


def test_a_clear_signal_beats_a_constant_and_is_stable(clear):
    assert clear.estimate.beats_constant
    assert clear.estimate.gain.mean == pytest.approx(clear.estimate.constant.mean - clear.estimate.mean)
    assert clear.stability.terms["a"] == clear.stability.terms["b"] == 1
    assert clear.stability.terms["c"] < 0.3
    assert clear.stability.columns == {name: share for name, share in clear.stability.terms.items() if share}
    assert sum(clear.stability.models.values()) == pytest.approx(1)
    assert clear.stability.chosen_share == clear.stability.models[clear.chosen]
    assert clear.budget.spent <= clear.budget.allowed


def test_noise_that_flatters_the_winner_is_no_better_than_a_constant():
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(60, 41))).add_prefix("x").rename(columns={"x0": "y"})
    record = select(search() | {"candidates": [{"formula": "y ~ .", "search": "forward", "max_terms": 5}]}, frame)
    assert record.candidate(record.chosen).cv.mean < record.cv.constant.mean < record.estimate.mean
    assert record.verdict == "no_better_than_constant"
    assert record.findings[0].code == "no-better-than-constant"
    assert "unstable-choice" in codes(record)


def test_a_random_walk_is_no_better_than_its_last_value():
    frame = world(200).assign(y=lambda rows: rows.d.cumsum())
    record = select(listed("y ~ a", "y ~ t", data={"time": "t"}, assess=True), frame)
    assert record.estimate.last_value.mean == pytest.approx((frame.y.diff()[100:] ** 2).mean())
    assert "no-better-than-last-value" in codes(record)


@pytest.mark.parametrize("data", [{}, {"group": "site"}, {"time": "t"}])
def test_replays_keep_groups_and_stretches_of_time_whole(data, monkeypatch):
    frame, seen = world(), []
    study = validated(search(data=data, cv={"folds": 15}), frame)
    monkeypatch.setattr(replays, "decide_on", lambda study, sample, folds, optimism: seen.append(sample.rows))
    plans = plan_replays(study, line_up(study))
    for plan in plans:
        replay(study, replays.ReplayBatch((plan,)))
    assert len({(plan.kind, rows.tobytes()) for plan, rows in zip(plans, seen, strict=True)}) == len(plans) == 60
    for plan, rows in zip(plans, seen, strict=True):
        assert len(set(rows)) == len(rows)
        if plan.kind == "half":
            assert len(rows) == 150
        if "group" in data:
            assert set(frame.site[rows].value_counts()) == {10}
        if "time" in data:
            assert (np.diff(rows) == 1).all()
            assert plan.kind == "half" or rows[0] == 0


def test_a_costly_job_gets_fewer_replays_of_one_repeat():
    forest = {"formula": "y ~ a + b", "estimator": "RandomForestRegressor", "grid": {"max_depth": [2, 4, 8]}}
    plans = {}
    for name, entry in {"cheap": "y ~ a", "costly": forest}.items():
        study = validated(listed(entry, assess=True, cv={}), world())
        plans[name] = plan_replays(study, line_up(study))
        assert workload(study).replays == len(plans[name])
    assert (len(plans["cheap"]), plans["cheap"][0].repeats) == (60, 5)
    assert (len(plans["costly"]), plans["costly"][0].repeats) == (8, 1)
    assert ASSESSMENT_BUDGET < 60 * 3 * 200 * 11


def test_a_factor_costs_by_its_columns_unless_it_is_kept_as_codes():
    frame = world(1_200).assign(g=[f"g{row % 200}" for row in range(1_200)], amount=lambda d: np.exp(d.y))

    def replays_of(formula, **entry):
        spec = listed({"formula": formula, **entry}, assess=True, cv={}) | {"response": formula.split()[0]}
        study = validated(spec, frame)
        return effort_for(study, line_up(study).pools)

    assert replays_of("amount ~ a + g", family="gamma").repeats == replays_of("y ~ a + g").repeats == 5
    assert replays_of("amount ~ a * g", family="gamma").repeats == 1


def test_a_run_is_repeated_at_the_level_that_it_recorded(monkeypatch):
    spec, frame = listed("y ~ a", "y ~ b", assess=True, cv={}), world()
    with monkeypatch.context() as patch:
        patch.setattr(cost, "ASSESSMENT_BUDGET", 600)
        recorded = select(spec, frame)
    again = selection_for(spec, frame, recorded=recorded).record
    assert (recorded.estimate.outer_folds, recorded.stability.samples) == (5, 10)
    assert (again.estimate, again.stability) == (recorded.estimate, recorded.stability)


def test_rows_too_few_to_replay_on_are_reported():
    record = select(listed("y ~ a + b", assess=True), world(8))
    assert "assessment-incomplete" in codes(record)
    assert record.stability.chosen_share == 0


def test_assess_false_skips_the_replays():
    record = select(search(assess=False), world())
    assert record.estimate is record.stability is record.confidence_set is record.averaging is None
    assert {check.code: check.state for check in record.checks}["no-better-than-constant"] == "not_run"


def test_an_assessed_record_repeats_exactly(clear):
    assert select(search(), world()).model_dump(exclude={"run"}) == clear.model_dump(exclude={"run"})


def test_an_outer_fold_too_small_to_choose_in_is_not_scored_as_a_constant():
    record = select(
        listed("y ~ a", "y ~ a + b", data={"group": "site"}, assess=True), world().assign(site=lambda rows: rows.t % 2)
    )
    assert record.estimate is None
    assert record.verdict != "no_better_than_constant"
    assert "assessment-incomplete" in codes(record)


def test_a_lead_that_half_samples_do_not_repeat_is_not_called_clear():
    frame = world(200, effects=(0.2, 0, 0, 0)).assign(y=lambda rows: rows.y + 2 * rows.b)
    frame[["e", "f", "g"]] = np.random.default_rng(0).normal(size=(200, 3))
    records = (
        select(
            listed("y ~ b", "y ~ b + a + c + d + e + f + g", assess=True, goal="explain"),
            frame.assign(y=frame.y + more * frame.a),
        )
        for more in np.arange(0.24, 0.5, 0.02)
    )
    record = next(record for record in records if record.chosen != "y ~ b" and not record.steps.choice.rivals)
    assert record.stability.chosen_share < 0.5
    assert "clear" not in record.summary.message
    assert "half-samples" in record.summary.message


def test_a_fold_in_which_every_candidate_fails_still_counts():
    frame = world(120).assign(y=lambda rows: ((rows.a > 0) ^ (rows.a == rows.a.max())).astype(int))
    record = select(listed("y ~ a", assess=True), frame)
    assert record.estimate.outer_folds == 10
    assert record.estimate.mean == pytest.approx(record.candidates[0].cv.mean, rel=1e-4)


def test_under_absolute_error_the_constant_is_the_median():
    frame = world(201).assign(y=lambda rows: np.exp(1.5 * rows.d), fold=lambda rows: rows.t % 2)
    cv = {"column": "fold", "loss": "absolute_error"}
    record = select(listed({"formula": "y ~ a", "estimator": "HuberRegressor"}, cv=cv, assess=True), frame)
    medians = frame.groupby(1 - frame.fold).y.median()
    assert record.cv.constant.mean == pytest.approx((frame.y - frame.fold.map(medians)).abs().mean(), rel=1e-3)
    assert record.verdict == "no_better_than_constant"


def test_a_job_far_over_its_budget_takes_five_inner_folds_and_is_repeated_so(monkeypatch):
    spec, frame = listed("y ~ a", "y ~ b", assess=True, cv={}), world()
    with monkeypatch.context() as patch:
        patch.setattr(cost, "ASSESSMENT_BUDGET", 1)
        recorded = select(spec, frame)
        assert select(spec | {"cv": {"folds": 10}}, frame).estimate.inner_folds is None
    assert recorded.estimate.inner_folds == 5
    assert selection_for(spec, frame, recorded=recorded).record.estimate == recorded.estimate
