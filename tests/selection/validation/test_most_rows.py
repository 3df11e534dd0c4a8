"""A long table's choice is made on a part of its rows, and its model is fitted on all."""

import numpy as np
import pandas as pd
import pytest
from jobs import spec_of, table
from pytest import approx

from prefect_parsimony import Spec, SpecError, fit
from prefect_parsimony.reports import render_html
from prefect_parsimony.selection.procedure import prepare

PART = {"most_rows": 3_000, "folds": 3, "repeats": 1}


def study_of(frame, formula="y ~ x", **keys):
    return prepare(Spec.load(spec_of(formula, cv=PART, **keys)), frame)


@pytest.mark.parametrize("data", [{}, {"time": "t"}])
def test_the_stored_model_has_the_coefficients_of_all_rows(data):
    frame = table(9_000)
    model = fit(spec_of("y ~ x", "y ~ 1", cv=PART, data=data, assess=True), frame)
    assert (model.record.rows.used, model.record.rows.spare, model.record.model.rows) == (3_000, 6_000, 9_000)
    assert [each.estimate for each in model.record.model.coefficients] == approx(np.polyfit(frame.x, frame.y, 1)[::-1])
    assert model.record.estimate.mean == approx(1.25, rel=0.1)
    assert "6,000 more in the final fit" in render_html(model.record)


def test_the_part_reaches_the_latest_times():
    assert study_of(table(9_000), data={"time": "t"}).sample.rows.max() > 8_950


def test_a_rare_event_keeps_enough_rows():
    frame = table(40_000).assign(hit=lambda rows: 1.0 * (rows.t % 10 == 0))
    assert study_of(frame, {"formula": "hit ~ x", "family": "binomial"}).sample.y.sum() == 2_000
    assert study_of(frame[:9_000], {"formula": "hit ~ x", "family": "binomial"}).rows.spare == 0


def test_many_groups_are_drawn_whole_and_few_all_stay():
    frame = table(9_000)
    pairs = study_of(frame.assign(unit=frame.t.add(1) // 2), data={"group": "unit"}).sample
    assert set(pd.Series(pairs.group).value_counts()) == {2}
    assert len(set(study_of(frame.assign(unit=frame.t % 12), data={"group": "unit"}).sample.group)) == 12


def test_a_forecast_needs_every_row():
    with pytest.raises(SpecError, match="needs every step"):
        study_of(table(), "y ~ lag(y, 1)", data={"time": "t"}, horizon=2)
