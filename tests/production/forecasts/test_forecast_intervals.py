"""Forecast intervals hold their share of later values, with or without a model's own spread."""

import numpy as np
import pytest
from scipy import special

from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.backtest import Backtest
from prefect_parsimony.evaluation.intervals import forecasts as intervals
from prefect_parsimony.evaluation.prediction import Prediction

AHEAD = np.arange(1, 9)


def predicted(ahead, sd, mean=0.0):
    means = np.full(len(ahead), mean)
    return Prediction(
        means, quantile=sd and (lambda probability: means + special.ndtri(probability) * sd * np.sqrt(ahead))
    )


def learned(errors, sd):
    ahead, fold = np.tile(AHEAD, len(errors)), np.arange(len(errors)).repeat(len(AHEAD))
    rows = Sample(np.arange(errors.size), errors.ravel(), {})
    return intervals.learn(Backtest(rows, predicted(ahead, sd), ahead, fold), rows.y)


@pytest.mark.parametrize("sd", [1.0, 0.6, None], ids=["own", "too narrow", "none"])
def test_three_blocks_of_a_random_walk_give_intervals_that_hold(sd):
    inside = []
    for walks in np.random.default_rng(0).normal(size=(150, 13, 8)).cumsum(axis=2):
        low, high = intervals.bounds(learned(walks[:3], sd), predicted(AHEAD, sd), AHEAD, 0.95)
        inside.append((low <= walks[3:]) & (walks[3:] <= high))
    assert (0.89 if sd == 0.6 else 0.91) < np.mean(inside) < 0.98  # three blocks only partly overrule a model


def test_a_fold_that_had_seen_only_a_constant_does_not_blow_the_intervals_up():
    assert learned(np.eye(3, 8), 1e-10).factor < 3


def test_the_floor_at_zero_never_lies_above_the_forecast():
    spread = learned(np.ones((3, 8)), None)
    assert [intervals.bounds(spread, predicted(AHEAD, None, mean), AHEAD, 0.95)[0][-1] for mean in (0.5, -2)] == [0, -2]


def test_heavy_tails_narrow_the_middle_and_widen_the_ends():
    errors = np.random.default_rng(0).standard_t(3, size=(400, 8)) * np.sqrt(AHEAD)
    spread = learned(errors[:200], 1.0)
    for level in (0.8, 0.99):
        low, high = intervals.bounds(spread, predicted(AHEAD, 1.0), AHEAD, level)
        assert np.mean((low <= errors[200:]) & (errors[200:] <= high)) == pytest.approx(level, abs=(1 - level) / 1.5)
    assert spread.tails == 3


def test_a_crisis_of_long_ago_counts_for_less_than_one_of_late():
    errors = np.sign(np.random.default_rng(0).normal(size=(9, 8))) * np.sqrt(AHEAD)
    errors[:3] *= 2
    assert 1 < learned(errors, 1.0).factor < learned(errors[::-1], 1.0).factor - 0.1
