"""Which scheme is taken, and that no group and no future reaches a fold's training rows."""

import numpy as np
import pandas as pd
import pytest
from jobs import run, spec_of, table
from sklearn.model_selection import KFold, StratifiedKFold

from prefect_parsimony import Spec, SpecError
from prefect_parsimony.data.targets import Event
from prefect_parsimony.evaluation.resampling.splitting import quantile_bins
from prefect_parsimony.selection.procedure import prepare

GROUP, TIME = {"group": "site"}, {"time": "week"}


def panel():
    """Twelve sites over 20 weeks, shuffled, with a seventh of the rows absent."""
    frame = table(240).assign(site=lambda d: d.t % 12, week=lambda d: (d.t - 1) // 12)
    return frame[frame.t % 7 > 0].sample(frac=1, random_state=0).reset_index(drop=True)


def study_of(frame, formula="y ~ x", **keys):
    spec = Spec.load(spec_of(formula, **keys))
    return prepare(spec, frame)


def splits(frame, formula="y ~ x", **keys):
    """The training rows and the test rows of every fold."""
    study = study_of(frame, formula, **keys)
    rows, folds = frame.iloc[study.sample.rows], study.folds
    return [(rows[folds.training(*fold)], rows[folds.testing(*fold)]) for fold in folds]


@pytest.mark.parametrize(
    ("rows", "formula", "keys", "scheme"),
    [
        (49, "y ~ x", {}, "loo"),
        (49, "hit ~ x", {}, "loo"),
        (50, "y ~ x", {}, "kfold"),
        (50, "hit ~ x", {}, "stratified"),
        (49, "y ~ x", {"data": GROUP}, "group"),
        (49, "y ~ x", {"data": TIME}, "time"),
        (99, "y ~ x", {"data": GROUP | TIME}, "time"),
        (99, "y ~ x", {"data": GROUP | TIME, "goal": "explain"}, "group"),
        (99, "y ~ x", {"data": TIME, "goal": "explain"}, "time"),
    ],
)
def test_auto_follows_time_groups_rows_and_the_response(rows, formula, keys, scheme):
    assert run(panel()[:rows], formula, **keys).cv.scheme == scheme


@pytest.mark.parametrize("scheme", ["kfold", "stratified"])
def test_each_repeat_tests_every_row_once_in_a_new_shuffle(scheme):
    folds = splits(table(), cv={"scheme": scheme, "folds": 4, "repeats": 2})
    assert all(sorted([*train.t, *test.t]) == list(range(1, 121)) for train, test in folds)
    for repeat in (folds[:4], folds[4:]):
        assert sorted(pd.concat(test.t for _, test in repeat)) == list(range(1, 121))
    assert len({frozenset(test.t) for _, test in folds}) == 8


@pytest.mark.parametrize(
    ("formula", "scheme"), [("y ~ x", "kfold"), ("y ~ x", "stratified"), ("hit ~ x", "stratified")]
)
def test_a_seed_gives_the_folds_of_scikit_learn(formula, scheme):
    study = study_of(table(113), formula, cv={"scheme": scheme, "folds": 7, "repeats": 3, "seed": 5})
    sample, shuffles = study.sample, np.random.RandomState(5)
    classes = sample.y if isinstance(sample.target, Event) else quantile_bins(sample, 10)
    for assignment in study.folds.assignment:
        splitter = (KFold if scheme == "kfold" else StratifiedKFold)(7, shuffle=True, random_state=shuffles)
        for fold, (_, test) in enumerate(splitter.split(classes, classes)):
            assert np.flatnonzero(assignment == fold).tolist() == test.tolist()


def test_the_seed_settles_the_folds():
    first, again, other = (set(splits(table(), cv={"seed": seed})[0][1].t) for seed in (1, 1, 2))
    assert first == again != other


def test_stratified_folds_share_the_events_evenly():
    events = [test.hit.sum() for _, test in splits(table(), "hit ~ x")]
    assert max(events) - min(events) <= 1


def test_a_numeric_response_is_stratified_by_its_quantiles():
    frame = table().assign(high=lambda d: d.y > d.y.median())
    assert [test.high.sum() for _, test in splits(frame, cv={"scheme": "stratified", "folds": 4, "repeats": 1})] == [
        15
    ] * 4


def test_a_group_is_never_on_both_sides():
    folds = splits(panel(), data=GROUP, cv={"folds": 5, "repeats": 3})
    assert len(folds) == 15
    assert all(set(train.site).isdisjoint(test.site) for train, test in folds)


@pytest.mark.parametrize("gap", [0, 2])
def test_a_block_of_times_is_predicted_from_all_earlier_rows_less_the_gap(gap):
    frame = panel()
    folds = splits(frame, data=GROUP | TIME, cv={"folds": 3, "test_size": 2, "gap": gap})
    for start, (train, test) in zip((14, 16, 18), folds, strict=True):
        assert set(test.t) == set(frame.t[frame.week.isin([start, start + 1])])
        assert set(train.t) == set(frame.t[frame.week < start - gap])


def test_by_default_the_later_half_of_the_times_is_tested():
    assert [set(test.week) for _, test in splits(panel(), data=TIME)] == [{week} for week in range(10, 20)]


def test_ready_made_blocks_of_time_train_only_on_the_past():
    folds = splits(panel().assign(fold=lambda d: 9 - d.week // 5), data=TIME, cv={"column": "fold"})
    assert [(train.week.max(), test.week.min()) for train, test in folds] == [(4, 5), (9, 10), (14, 15)]


@pytest.mark.parametrize(
    ("change", "formula", "data", "folds"),
    [
        ({"site": lambda d: d.t % 4}, "y ~ x", GROUP, 4),
        ({"week": lambda d: d.t % 8}, "y ~ x", TIME, 4),
        ({"week": lambda d: d.t % 3}, "y ~ x", TIME, 2),
        ({"hit": lambda d: d.t % 20 == 0}, "hit ~ x", {}, 6),
    ],
)
def test_the_default_number_of_folds_drops_to_what_there_is(change, formula, data, folds):
    assert run(table().assign(**change), formula, data=data).cv.folds == folds


@pytest.mark.parametrize("data", [GROUP, TIME, GROUP | TIME])
@pytest.mark.parametrize("cv", [{"scheme": "kfold"}, {"scheme": "stratified"}, {"scheme": "loo"}, {"column": "fold"}])
def test_folds_that_would_leak_are_an_error(data, cv):
    with pytest.raises(SpecError, match=r"cv\.(scheme|column)"):
        run(panel(), "y ~ x", data=data, cv=cv)


def test_ready_made_folds_may_gather_whole_groups():
    assert run(panel().assign(fold=lambda d: d.site % 3), "y ~ x", data=GROUP, cv={"column": "fold"}).cv.folds == 3


@pytest.mark.parametrize(
    ("data", "cv", "words"),
    [(GROUP, {"folds": 13}, "there are 12"), (TIME, {"test_size": 5, "folds": 4}, "nothing to train on")],
)
def test_more_folds_than_the_rows_can_fill_are_an_error(data, cv, words):
    with pytest.raises(SpecError, match=words):
        run(panel(), "y ~ x", data=data, cv=cv)


def test_the_holdout_takes_whole_groups_or_the_latest_times():
    frame = panel()
    by_group, by_time = (study_of(frame, data=data, holdout=0.25) for data in (GROUP, TIME))
    site, week = frame.site.to_numpy(), frame.week.to_numpy()
    assert not np.isin(site[by_group.holdout.rows], site[by_group.sample.rows]).any()
    assert week[by_time.holdout.rows].min() > week[by_time.sample.rows].max()
