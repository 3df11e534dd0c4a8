"""A hold leaves the model in force untouched, and is judged by the honest error, as the loss weighs the rows."""

import numpy as np
import pandas as pd
import pytest
from worlds import listed, search, succeed, world

from prefect_parsimony.production.review.previous import Previous

TABLE = world(700, effects=(2, 1, 0, 0))


def after(spec, first, second):
    record, before = succeed(spec, first)
    return before.serving, succeed(spec, second, Previous(record, before.serving))[1]


def test_a_held_run_predicts_as_before():
    before, held = after(listed("y ~ a + b"), TABLE[:600], TABLE.assign(y=TABLE.y.mask(TABLE.t >= 600, 100 * TABLE.y)))
    assert held.incumbent.action == "hold"
    assert held.serving.predict(TABLE).tolist() == before.predict(TABLE).tolist()


def test_noisy_rows_of_little_weight_hold_nothing():
    frame = TABLE.assign(w=np.where(TABLE.t % 2, 1, 0.01)).eval("y = 2 * a + c / sqrt(w)")
    incumbent = after(listed("y ~ a", weights="w"), frame[:400], frame)[1].incumbent
    assert (incumbent.holds, incumbent.new_rows.loss) == ([], pytest.approx(incumbent.new_rows.expected, rel=0.3))


def test_a_model_is_held_to_the_nested_estimate_and_not_to_its_own_cv_loss():
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(50, 7)), columns=list("abcdefy"))
    record, first = succeed(search("y ~ a + b + c + d + e + f", rules={"decide_by": "delta", "delta": 0.01}), frame)
    assert first.serving.document.expected.mean == record.estimate.mean > record.candidate(record.chosen).cv.mean


def test_a_gain_within_the_margin_of_standard_errors_replaces_nothing():
    tables = world(300, effects=(2, 0, 0, 0)), world(700, effects=(2, 0.2, 0, 0))
    specs = (listed("y ~ a", "y ~ a + b", incumbent={"se_margin": margin}) for margin in (1, 20))
    assert [after(spec, *tables)[1].incumbent.action for spec in specs] == ["replace", "keep"]


def test_one_unlucky_origin_of_a_forecast_holds_nothing():
    """The errors of a block share their origin's luck, so they are not so many independent rows."""
    y = np.random.default_rng(0).normal(size=300)
    y[288:] += 3.8
    frame = pd.DataFrame({"t": np.arange(300), "y": y})
    incumbent = after(listed("y ~ 1", data={"time": "t"}, horizon=12), frame[:276], frame)[1].incumbent
    assert incumbent.new_rows.loss > 4 * incumbent.new_rows.expected
    assert incumbent.holds == []
