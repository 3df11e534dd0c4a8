"""Intervals allow for the choice and for the steps ahead, and their coverage is measured on rows they never saw."""

import numpy as np
import pandas as pd
from pytest import approx
from worlds import listed, search, validated, world

from prefect_parsimony import fit
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.backtest import Backtest
from prefect_parsimony.evaluation.intervals import forecasts as intervals
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.tested import Tested as OutOfFold
from prefect_parsimony.selection.explanation import coverage


def width(model, rows):
    ends = model.predict_frame(rows, level=0.9)
    return (ends.high - ends.low).to_numpy()


def test_a_searched_model_has_wider_intervals_than_the_same_formula_given_in_advance():
    frame = pd.DataFrame(np.random.default_rng(3).normal(size=(50, 7)), columns=list("abcdefy"))
    searched = fit(search("y ~ a + b + c + d + e + f", rules={"decide_by": "delta", "delta": 0.01}), frame)
    given = fit(listed(f"y ~ {searched.record.chosen}"), frame)
    ratio = searched.record.explanation.flattery
    assert ratio > 1.01
    assert width(searched, frame) == approx(ratio * width(given, frame))


def test_the_rows_of_a_wild_fold_do_not_widen_their_own_intervals():
    study = validated(listed("y ~ 1", cv={"folds": 5, "repeats": 1}), world(500))
    is_wild = study.folds.assignment[0] == 0
    predicted = np.where(is_wild, 100.0, 0.0) * np.sign(study.sample.y)
    rows = Sample(study.sample.rows, study.sample.y + predicted, {})
    held = coverage.measured(OutOfFold.of(rows, study.folds, np.zeros(500)), np.zeros(500), rows, seed=0)[1]
    assert held[is_wild].mean() == 0


def test_the_errors_of_a_wild_origin_do_not_widen_their_own_intervals():
    errors = np.random.default_rng(0).normal(size=(5, 8)) / 2
    errors[0] = 50
    rows, ahead = Sample(np.arange(40), errors.ravel(), {}), np.tile(np.arange(1, 9), 5)
    found = Backtest(rows, Prediction(np.zeros(40)), ahead, np.arange(5).repeat(8))
    assert intervals.coverage(found, rows.y, 0.99) == 0.8


def test_a_regression_forecast_of_a_random_walk_widens_with_the_steps_ahead():
    walk = pd.DataFrame({"t": np.arange(400), "y": np.random.default_rng(1).normal(size=400).cumsum() - 5})
    ahead = fit(listed("y ~ lag(y, 1)", data={"time": "t"}, horizon=9, cv={"folds": 20}), walk).forecast()
    widths = (ahead.high - ahead.low).to_numpy()
    assert widths[8] / widths[0] == approx(3, rel=0.35)
