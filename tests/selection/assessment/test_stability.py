"""Stability by column, and what counts as a rival."""

import numpy as np
import pandas as pd
from worlds import listed, world

from prefect_parsimony import select
from prefect_parsimony.selection.work import cost

LASSO = {"formula": "y ~ a + b + c + d", "penalty": "lasso"}


def states(record):
    return {check.code: check.state for check in record.checks}


def test_two_forms_of_one_column_are_one_choice():
    generator = np.random.default_rng(0)
    x = generator.uniform(10, 14, 120)
    frame = pd.DataFrame({"x": x, "y": x + generator.normal(size=120)})
    record = select(listed("y ~ x", "y ~ log(x)", "y ~ sqrt(x)", "y ~ I(x^2)", "y ~ I(1 / x)", assess=True), frame)
    assert record.stability.chosen_share < 0.9
    assert record.stability.columns == {"x": 1}
    assert states(record)["unstable-choice"] == "passed"


def test_a_handful_of_half_samples_raises_no_worry(monkeypatch):
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(60, 41))).add_prefix("x").rename(columns={"x0": "y"})
    monkeypatch.setattr(cost, "ASSESSMENT_BUDGET", 0)
    record = select(listed({"formula": "y ~ .", "search": "forward", "max_terms": 5}, assess=True), frame)
    assert record.stability.samples < 20
    assert (record.stability.columns, states(record)["unstable-choice"]) == ({}, "not_run")


def test_a_lasso_uses_only_the_columns_that_it_leaves_and_its_steps_are_no_rivals():
    record = select(listed(LASSO, assess=True), world(effects=(1, 1, 0, 0)))
    assert sum(each.in_one_se_band for each in record.candidates) > 2
    assert (record.verdict, record.summary.key, record.steps.choice.rivals) == (
        "only_candidate",
        "verdict.only_path",
        0,
    )
    assert record.stability.columns["a"] == 1 > 0.5 > record.stability.columns.get("d", 0)


def test_a_step_that_scores_better_is_not_said_to_score_no_better():
    record = select(listed(LASSO), world(effects=(1, 1, 1, 1)))
    chosen = record.candidate(record.chosen)
    ahead = [each for each in record.candidates if each.k == chosen.k and each.compared.mean < chosen.compared.mean]
    assert {each.reason.key for each in ahead} == {"lost.weaker-penalty"}


def test_another_path_is_one_rival():
    record = select(listed("y ~ a + b", LASSO), world(effects=(1, 1, 0, 0)))
    assert record.chosen == "y ~ a + b"
    assert sum(each.in_one_se_band for each in record.candidates) > 3
    assert record.steps.choice.rivals == 1
