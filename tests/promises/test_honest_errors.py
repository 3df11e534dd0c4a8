"""The stated error comes from rows that took no part in the fit, the choice or the baseline."""

import numpy as np
import pandas as pd
import pytest
from jobs import normal
from pytest import approx
from worlds import listed, search, world

from prefect_parsimony import select
from prefect_parsimony.production.jobs import selection_for
from prefect_parsimony.selection import replays


@pytest.mark.parametrize("horizon", [2, 3, 5])
def test_the_longest_lag_inside_a_block_is_a_forecast(horizon):
    """With an actual value for it, the block's last step would be a forecast of fewer steps."""
    lag, y = horizon - 1, 10 + normal(13, 90)
    for at in range(lag, 90):
        y[at] += 0.8 * y[at - lag]
    spec = listed(f"y ~ lag(y, {lag})", data={"time": "t", "outliers": "keep"}, horizon=horizon, cv={"folds": 4})
    errors = []
    for origin in range(90 - 4 * horizon, 90, horizon):
        line, path = np.polyfit(y[: origin - lag], y[lag:origin], 1), list(y[:origin])
        for _ in range(horizon):
            path.append(np.polyval(line, path[-lag]))
        errors.append(y[origin : origin + horizon] - path[origin:])
    assert select(spec, pd.DataFrame({"t": np.arange(90), "y": y})).candidates[0].cv.mean == approx(
        np.mean(np.square(errors))
    )


@pytest.fixture
def chosen_on(monkeypatch):
    """The rows on which each repetition of the choice was made."""
    samples, decide_on = [], replays.decide_on

    def noting(study, sample, *rest):
        samples.append(sample)
        return decide_on(study, sample, *rest)

    monkeypatch.setattr(replays, "decide_on", noting)
    return samples


def test_outer_folds_and_half_samples_choose_on_whole_groups_and_never_on_all(chosen_on):
    frame = world(120)
    select(search("y ~ a + b", data={"group": "site"}, cv={"folds": 4, "repeats": 1}), frame)
    sizes = [frame.site[sample.rows].value_counts() for sample in chosen_on]
    assert {len(each) for each in sizes} == {6, 9}
    assert all((each == 10).all() for each in sizes)


def test_an_outer_fold_is_capped_by_the_responses_of_its_training_rows():
    frame = pd.DataFrame({"a": [*np.linspace(0, 1, 39), 50], "fold": np.arange(40) % 4})
    frame["y"] = 10 + frame.a + normal(13, 40) / 100
    errors = []
    for _, test in frame.groupby("fold"):
        train = frame.drop(test.index)
        cap = train.y.max() + np.ptp(train.y) / 4
        errors += list(test.y - np.minimum(np.polyval(np.polyfit(train.a, train.y, 1), test.a), cap))
    record = select(listed("y ~ a", assess=True, cap_predictions=True, cv={"column": "fold"}), frame)
    assert record.estimate.mean == approx(np.mean(np.square(errors)))


def test_a_holdout_of_groups_has_their_standard_error_and_the_other_rows_constant():
    frame = world(400).assign(y=lambda rows: rows.y + 3 * normal(7, 40)[rows.site])
    study, _, record = selection_for(listed("y ~ a", data={"group": "site"}, holdout=0.3), frame)
    train, held = frame.iloc[study.sample.rows], frame.iloc[study.holdout.rows]
    losses = (held.y - np.polyval(np.polyfit(train.a, train.y, 1), held.a)) ** 2
    assert record.holdout.se == approx(losses.groupby(held.site).mean().sem())
    assert record.holdout.constant == approx(np.mean((held.y - train.y.mean()) ** 2))
