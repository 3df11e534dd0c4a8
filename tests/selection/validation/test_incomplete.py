"""Whether the rows that were dropped differ from the kept ones."""

import numpy as np
import pytest
from jobs import codes, message, refusal, run, table, uniform

ROWS = 1_000
FRAME = table(ROWS)
CHANCE = uniform(19, ROWS)


def lacking_x(rows):
    return FRAME.assign(x=FRAME.x.mask(rows))


def levels(record):
    return [(found.key, found.level) for found in record.findings if found.code == "lost-rows-differ"]


def test_dropped_rows_with_more_events_raise_a_warning_with_both_rates():
    lost = 0.05 + 0.1 * FRAME.hit > CHANCE
    record = run(lacking_x(lost), "hit ~ x")
    assert levels(record) == [("lost-rows-differ", "warning")]
    said = message(record, "lost-rows-differ")
    assert f"averages {FRAME.hit[lost].mean():.3g} in them, against {FRAME.hit[~lost].mean():.3g}" in said
    assert f"The {lost.sum()} rows" in said
    assert "lost-rows-differ" not in codes(run(lacking_x(lost), "hit ~ x", data={"incomplete": "fill"}))


@pytest.mark.parametrize("response", ["y", "hit", "amount", "spread"])
def test_rows_dropped_at_random_pass(response):
    record = run(lacking_x(CHANCE < 0.06), f"{response} ~ x")
    assert {check.code: check.state for check in record.checks}["lost-rows-differ"] == "passed"


def test_a_difference_that_is_certain_but_small_passes():
    frame = table(40_000)
    lost = uniform(19, 40_000) < 0.09
    assert not levels(run(frame.assign(x=frame.x.mask(lost), y=frame.y + 0.15 * lost), "y ~ x"))


def test_a_large_difference_in_a_few_rows_may_be_chance():
    assert not levels(run(lacking_x(FRAME.index.isin(FRAME.index[FRAME.hit == 1][:2])), "hit ~ x"))


def test_counts_are_compared_as_rates():
    frame = lacking_x((CHANCE < 0.5) & (FRAME["size"] == 9)).assign(count=FRAME["count"] * FRAME["size"])
    entry = {"formula": "count ~ x", "family": "poisson"}
    assert levels(run(frame, entry))
    assert not levels(run(frame, entry, exposure="size"))


def test_rows_without_a_response_or_before_a_lag_are_not_compared():
    frame = FRAME.assign(y=np.where(FRAME.t <= 30, 100, FRAME.y.mask(CHANCE < 0.05)))
    assert not levels(run(frame, "y ~ lag(x, 30)", data={"time": "t"}))


def test_filling_is_not_advised_for_rows_that_it_would_not_keep():
    record = run(FRAME, "y ~ log(x + 1.8)")
    assert levels(record) == [("lost-rows-differ.unfillable", "warning")]
    assert "log(x + 1.8)" in message(record, "lost-rows-differ")


def test_a_refusal_for_too_many_lost_rows_says_that_they_differ():
    assert levels(refusal(lacking_x(FRAME.y > 9), "y ~ x"))
