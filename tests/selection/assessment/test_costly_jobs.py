"""The least assessment: one outer split of a large table, and half-samples only where they can tell something."""

import numpy as np
import pytest
from worlds import listed, validated, world

from prefect_parsimony import select
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.schema.formats import methods_of
from prefect_parsimony.selection import replays
from prefect_parsimony.selection.assessment import assess
from prefect_parsimony.selection.nesting import is_large, outer_folds
from prefect_parsimony.selection.work import cost

ROWS = 12_000
TWO = listed("y ~ a", "y ~ a + b", assess=True)
STUMP = {"name": "stump", "formula": "y ~ a + b", "estimator": "DecisionTreeRegressor", "params": {"max_depth": 1}}


def allow(monkeypatch, fits):
    for module in (cost, assess):
        monkeypatch.setattr(module, "ASSESSMENT_BUDGET", fits)


@pytest.fixture(autouse=True)
def every_job_is_costly(monkeypatch):
    allow(monkeypatch, 1)


@pytest.fixture
def entries_replayed(monkeypatch):
    seen, decide_on = [], replays.decide_on

    def spy(study, sample, *others):
        kind = "half" if 2 * len(sample) == len(study.sample) else "outer"
        seen.append((kind, len(study.searches)))
        return decide_on(study, sample, *others)

    monkeypatch.setattr(replays, "decide_on", spy)
    return seen


def test_one_split_scores_the_procedure_on_rows_that_it_never_saw():
    frame = world(ROWS)
    study, _, record = selection_for(TWO, frame)
    tested = outer_folds(study, 5).testing(0, 0)
    train, test = frame[~tested], frame[tested]
    coefficients = select(TWO | {"assess": False}, train).model.coefficients
    errors = (test.y - sum(each.estimate * test.get(each.term, 1) for each in coefficients)) ** 2
    assert (record.estimate.outer_folds, record.estimate.inner_folds) == (1, 3)
    assert record.estimate.mean == pytest.approx(errors.mean())
    assert record.estimate.se == pytest.approx(errors.sem(), rel=0.4)
    assert record.estimate.constant.mean == pytest.approx(((test.y - train.y.mean()) ** 2).mean())
    assert record.explanation.accuracy.rows == len(test)


def test_every_row_is_tested_where_the_budget_allows_three_outer_folds(monkeypatch):
    frame = world(ROWS)
    split = select(TWO, frame)
    allow(monkeypatch, 2 * split.budget.spent)
    record = select(TWO, frame)
    assert (record.estimate.outer_folds, record.estimate.inner_folds) == (3, 3)
    assert record.explanation.accuracy.rows == ROWS
    assert record.budget.spent <= record.budget.allowed


def test_many_rows_in_time_keep_their_outer_folds_and_get_three_inner_ones():
    estimate = select(TWO | {"data": {"time": "t"}}, world(ROWS)).estimate
    assert (estimate.outer_folds, estimate.inner_folds, estimate.mean) == (3, 3, pytest.approx(1, rel=0.05))


def test_the_error_of_one_split_allows_for_groups():
    frame = world(ROWS)
    shared = np.random.default_rng(1).normal(0, 3, ROWS // 10)[frame.site]
    estimate = select(TWO | {"data": {"group": "site"}}, frame.assign(y=frame.y + shared)).estimate
    assert estimate.outer_folds == 1
    assert estimate.se == pytest.approx(9 * np.sqrt(2 / 240), rel=0.4)  # rows alone would give a third of it


def test_a_close_comparison_with_a_constant_gets_the_other_folds():
    record = select(listed("y ~ a", assess=True), world(ROWS, effects=(0.04, 0, 0, 0)))
    assert record.estimate.outer_folds == 5


def test_an_outlier_outside_the_split_is_not_missed():
    frame = world(ROWS)
    untested = ~outer_folds(validated(TWO, frame), 5).testing(0, 0)
    frame.loc[untested.argmax(), "y"] = np.sqrt(ROWS)
    estimate = select(TWO, frame).estimate
    assert (estimate.outer_folds, estimate.mean) == (5, pytest.approx(2, rel=0.05))


@pytest.mark.parametrize(
    ("keys", "change"),
    [
        ({"cv": {"column": "g"}}, {}),
        ({"data": {"group": "site"}}, {"site": np.arange(ROWS) // 100}),
        ({"data": {"group": "site"}}, {"site": np.maximum(np.arange(ROWS), ROWS // 4)}),
        ({}, {"y": np.arange(ROWS) % 50 == 0}),
        ({}, {"y": np.arange(ROWS) * (np.arange(ROWS) % 50 == 0)}),
    ],
)
def test_many_rows_are_not_enough_with_given_folds_or_few_groups_or_events(keys, change):
    assert not is_large(validated(TWO | keys, world(ROWS).assign(**change)))


def test_replays_leave_out_an_entry_that_lost_by_far_unless_the_folds_follow_time(entries_replayed):
    spec = listed("y ~ a + b", STUMP, assess=True)
    assert select(spec, world(1_000)).stability.chosen_share == 1
    assert sorted(entries_replayed) == [("half", 1)] * 5 + [("outer", 1)] * 3
    entries_replayed.clear()
    select(spec | {"data": {"time": "t"}}, world(1_001))
    assert ("outer", 2) in entries_replayed


def test_outer_folds_keep_the_parts_of_an_average_that_is_close(entries_replayed):
    lines = [{"name": f"p{power}", "formula": f"y ~ a + b + I(0.{power} * c)"} for power in range(1, 9)]
    twin = {"name": "twin", "formula": "y ~ a + b", "estimator": "Ridge", "params": {"alpha": 600}}
    spec = listed(*lines, twin, {"average": [*(each["name"] for each in lines), "twin"]}, assess=True)
    study, decision, record = selection_for(spec, world(seed=2))
    gap, se = decision.board.gaps(decision.by_cv.leader)
    assert record.chosen == "p1"
    assert (gap[-2:] > 3 * se[-2:]).tolist() == [True, False]
    assert set(entries_replayed) == {("outer", len(study.searches)), ("half", len(study.searches) - 2)}


def test_a_chosen_model_without_terms_gets_no_half_samples_but_did_in_format_2():
    spec, frame = listed("y ~ b", STUMP, assess=True), world()
    record = select(spec, frame)
    assert (record.chosen, record.stability, record.estimate.outer_folds) == ("stump", None, 3)
    assert {check.code: check.state for check in record.checks}["unstable-choice"] == "not_run"
    with methods_of(2):
        assert select(spec, frame).stability.samples == 5


def test_half_samples_that_cost_too_much_are_not_drawn_nor_are_they_in_a_repeat(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cost, "_MOST_FOR_HALVES", 1)
        recorded = select(TWO, world())
    assert recorded.estimate and recorded.stability is None
    assert selection_for(TWO, world(), recorded=recorded).record.stability is None


@pytest.mark.parametrize(("spec", "rows"), [(TWO, ROWS), (listed("y ~ b", STUMP, assess=True), 300)])
def test_a_run_is_repeated_as_it_was_whatever_the_budget(spec, rows, monkeypatch):
    recorded = select(spec, world(rows))
    allow(monkeypatch, 10**9)
    again = selection_for(spec, world(rows), recorded=recorded).record
    assert (again.estimate, again.stability) == (recorded.estimate, recorded.stability)
