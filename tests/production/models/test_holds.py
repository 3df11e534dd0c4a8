import json

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from worlds import listed, succeed, world

from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.previous import Previous
from prefect_parsimony.reports import render_html

SPEC = listed("y ~ a + b + g")
TABLE = world(700, effects=(2, 1, 0, 0))
EVENTS = TABLE.assign(y=lambda rows: (rows.y > 0).astype(int))


def follow(spec, *tables):
    """Each table in turn, with nothing approved."""
    previous = None
    for frame in tables:
        record, succession = succeed(spec, frame, previous)
        record = record.model_copy(update={"incumbent": succession.incumbent})
        before, previous = previous, Previous(record, StoredModel.from_files(succession.serving.files()))
    return record, succession, before.model


def spoil(frame, **changes):
    """The first 600 rows, and then a month with something wrong."""
    return frame[:600], pd.concat([frame[:600], frame[600:].assign(**changes)])


BAD_MONTHS = {
    "flipped labels": (*spoil(EVENTS, y=lambda rows: 1 - rows.y), "held.loss"),
    "a response in cents": (*spoil(TABLE, y=lambda rows: 100 * rows.y), "held.loss"),
    "a predictor in other units": (*spoil(TABLE, a=lambda rows: 1_000 * rows.a), "held.loss"),
    "one wild value": (*spoil(TABLE, y=lambda rows: rows.y.mask(rows.t == 650, 9_999)), "held.loss"),
    "a weak predictor in other units": (TABLE, TABLE.assign(b=TABLE.b / 1_000), "held.scale"),
    "a predictor stuck at one value": (TABLE, TABLE.assign(b=0.0), "held.constant"),
    "one segment only": (TABLE[:300], TABLE.assign(g="east"), "held.levels"),
    "a truncated file": (TABLE, TABLE[:300], "held.rows"),
    "an increment": (TABLE[:600], TABLE[600:], "held.rows"),
}


@pytest.mark.parametrize("approval", ["automatic", "required"])
@pytest.mark.parametrize("month", BAD_MONTHS)
def test_a_bad_month_leaves_the_model_in_force_exactly_as_it_was(month, approval):
    good, bad, key = BAD_MONTHS[month]
    record, succession, before = follow(SPEC | {"approval": approval}, good, bad)
    assert record.incumbent.action == "hold"
    assert key in [reason.key for reason in record.incumbent.holds]
    assert succession.serving.files() == before.files()
    assert succession.pending.document.rows == len(bad)


ORDERS = {
    "shuffled": lambda rows: rows.sample(frac=1, random_state=0),
    "newest first": lambda rows: rows[::-1],
    "sorted by a column": lambda rows: rows.sort_values("b"),
    "a shuffled window": lambda rows: rows[-2_400:].sample(frac=1, random_state=0),
}


@pytest.mark.parametrize("order", ORDERS.values(), ids=ORDERS)
def test_a_bad_month_among_the_earlier_rows_is_held_and_a_good_one_is_not(order):
    good = world(2_600, effects=(2, 1, 0, 0)).assign(y=lambda rows: (rows.y > 0).astype(int))
    bad = good.assign(y=good.y.mask(good.t >= 2_400, 1 - good.y))
    held = follow(SPEC, order(good[:2_400]), order(bad))[0].incumbent
    assert [reason.key for reason in held.holds] == ["held.scattered"]
    assert 200 <= held.holds[0].facts["rows"] < 600
    assert follow(SPEC, order(good[:2_400]), order(good))[0].incumbent.action == "keep"


def test_page_one_says_why():
    record = follow(SPEC, *BAD_MONTHS["flipped labels"][:2])[0]
    page = BeautifulSoup(render_html(record), "html.parser").select_one("#summary").get_text(" ")
    assert "Held: the data are suspect" in page
    assert "Check the response’s coding" in " ".join(page.split())
    assert "No check raised a warning" not in page


@pytest.mark.parametrize("loss", ["auc", "brier"])
def test_flipped_labels_are_held_under_any_loss(loss):
    spec = SPEC | {"cv": {"repeats": 1, "loss": loss}}
    assert follow(spec, *BAD_MONTHS["flipped labels"][:2])[0].incumbent.action == "hold"


def test_a_prediction_that_overflows_counts_as_a_miss():
    counts = TABLE.assign(y=np.random.default_rng(0).poisson(np.exp(0.5 * TABLE.a)))
    good, bad = spoil(counts, a=lambda rows: 1e4 * rows.a.abs())
    spec = listed({"formula": "y ~ a", "family": "poisson"}, "y ~ 1")
    spec["candidates"][1]["family"] = "poisson"
    assert follow(spec, good, bad)[0].incumbent.holds[0].key == "held.loss"


def test_restated_rows_are_held_though_none_is_new():
    record = follow(listed("y ~ a", data={"time": "t"}), TABLE, TABLE.assign(y=100 * TABLE.y))[0]
    assert [reason.key for reason in record.incumbent.holds] == ["held.restated"]


def test_good_months_do_not_dilute_a_bad_one():
    events = world(3_000, effects=(2, 1, 0, 0)).assign(y=lambda rows: (rows.y > 0).astype(int))
    events["y"] = events.y.mask(events.t.between(600, 699), 1 - events.y)
    assert follow(SPEC, events[:600], events[:700], events[:1_500], events)[0].incumbent.action == "hold"
    assert follow(SPEC, events[:600], events)[0].incumbent.action == "keep"


def test_mended_data_are_judged_against_the_model_in_force_and_not_the_held_run():
    good, bad, _ = BAD_MONTHS["a truncated file"]
    assert follow(SPEC, good, bad, bad[:290])[0].incumbent.action == "hold"
    assert follow(SPEC, good, bad, good)[0].incumbent.action == "keep"


@pytest.mark.parametrize("month", ["a response in cents", "a truncated file", "one segment only"])
def test_the_thresholds_are_spec_keys(month):
    spec = SPEC | {"hold": {"rows": 0.1, "loss": 1e6, "levels": 0}}
    assert follow(spec, *BAD_MONTHS[month][:2])[0].incumbent.action == "keep"


def test_a_rare_level_or_one_that_the_model_does_not_use_may_go():
    rare = TABLE.assign(g=TABLE.g.mask(TABLE.t < 5, "west"))
    assert follow(SPEC, rare, TABLE)[0].incumbent.action == "keep"
    assert follow(listed("y ~ a + b", "y ~ g"), TABLE, TABLE.assign(g="east"))[0].incumbent.action == "keep"


@pytest.mark.parametrize("seed", range(8))
def test_ordinary_months_are_not_held(seed):
    frame = world(340, seed)
    assert follow(SPEC, frame[:300], frame[:301], frame[:305], frame)[0].incumbent.action == "keep"


@pytest.mark.parametrize("assess", [True, False])
@pytest.mark.parametrize(("events", "action"), [(3, "keep"), (30, "hold")])
def test_a_few_more_rare_events_than_usual_are_chance_and_many_are_not(assess, events, action):
    """Of 40 rows with a rate of 2%, three or more are events in one month of twenty."""
    rows = world(3_040).assign(y=lambda each: ((each.t % 50 == 1) | each.t.between(3_001, 3_000 + events)).astype(int))
    assert rows.y[3_000:].sum() == events
    record = follow(listed("y ~ a", assess=assess), rows[:3_000], rows)[0]
    assert record.incumbent.action == action


def test_the_rows_of_a_few_new_groups_are_not_taken_for_many_witnesses():
    def month(shifts):
        sites = world(100 * len(shifts), seed=1).assign(site=lambda rows: 100 + rows.t // 100)
        return pd.concat([TABLE, sites.assign(y=sites.y + sites.a + 0.5 * sites.b + np.repeat(shifts, 100))])

    def is_held(data, shifts):
        return follow(listed("y ~ a + b", data=data), TABLE, month(shifts))[0].incumbent.action == "hold"

    assert [is_held(data, [0, 0, 2.8]) for data in ({}, {"group": "site"})] == [True, False]
    assert is_held({"group": "site"}, [2.4, -2.4] * 3)


def test_a_model_of_format_1_takes_its_expected_loss_from_the_record():
    good, bad, _ = BAD_MONTHS["a response in cents"]
    record, first = succeed(SPEC, good)
    document = json.loads(first.serving.files()["model.json"])
    del document["expected"]
    model = StoredModel.from_files({"model.json": json.dumps(document | {"format_version": 1}).encode()})
    for _ in range(2):
        later, succession = succeed(SPEC, bad, Previous(record, model))
        assert succession.incumbent.action == "hold"
        assert succession.incumbent.new_rows.expected == first.serving.document.expected.mean
        record = later.model_copy(update={"incumbent": succession.incumbent})
