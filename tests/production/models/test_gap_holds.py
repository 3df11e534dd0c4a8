"""Under `incomplete: fill` no row is lost, so a predictor that goes missing must hold the run."""

import numpy as np
import pandas as pd
import pytest
from worlds import listed, succeed, world

from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.previous import Previous

SPEC = listed("y ~ a + b + g")
SPEC = SPEC | {"data": SPEC.get("data", {}) | {"incomplete": "fill", "rare_labels": 5}}
CHANCE = np.random.default_rng(1).random(700)
TABLE = world(700, effects=(2, 0.1, 0, 0))


def incumbent_after(before, after, spec=SPEC):
    record, first = succeed(spec, before, None)
    return succeed(spec, after, Previous(record, StoredModel.from_files(first.serving.files())))[1].incumbent


def month(column, usual, now, spec=SPEC):
    frame = TABLE.assign(**{column: TABLE[column].mask(np.where(TABLE.index < 600, usual, now) > CHANCE)})
    return incumbent_after(frame[:600], frame, spec)


@pytest.mark.parametrize(("column", "usual", "now"), [("b", 0, 0.7), ("b", 0.3, 0.8), ("g", 0, 1), ("a", 0.05, 1)])
def test_a_month_in_which_a_predictor_goes_missing_is_held(column, usual, now):
    incumbent = month(column, usual, now)
    assert incumbent.action == "hold"
    assert [reason.facts["column"] for reason in incumbent.holds if reason.key == "held.gaps"] == [column]
    assert [found.column for found in incumbent.drift if found.drifted] == [column]


@pytest.mark.parametrize(("column", "usual", "now"), [("b", 0.6, 0.6), ("g", 0.2, 0.2), ("b", 0, 0.04), ("b", 0.3, 0)])
def test_gaps_at_about_their_usual_rate_are_not(column, usual, now):
    assert month(column, usual, now).action == "keep"


def test_it_is_held_also_when_the_month_s_rows_stand_among_the_earlier_ones():
    frame = TABLE.assign(b=TABLE.b.mask(np.where(TABLE.index < 600, 0, 0.55) > CHANCE)).drop(columns="t")
    holds = incumbent_after(frame[:600], frame.sample(frac=1, random_state=0)).holds
    assert [reason.key for reason in holds] == ["held.gaps"]


def test_a_high_max_dropped_does_not_let_it_pass_but_the_switch_does():
    assert month("b", 0, 0.6, SPEC | {"data": SPEC["data"] | {"max_dropped": 0.9}}).action == "hold"
    assert month("b", 0, 0.6, SPEC | {"hold": {"levels": 0}}).action == "keep"


@pytest.mark.parametrize("column", ["b", "g"])
def test_a_column_that_is_blank_throughout_is_held(column):
    holds = incumbent_after(TABLE[:600], TABLE.assign(**{column: pd.NA})).holds
    assert "held.gaps" in [reason.key for reason in holds]
