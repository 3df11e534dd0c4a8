import numpy as np
import pandas as pd
import pytest
from jobs import codes
from sklearn.linear_model import Ridge
from worlds import listed, succeed, world

from prefect_parsimony import Spec, SpecError, fit, load_model, select
from prefect_parsimony.production.review.reviewing import Previous
from prefect_parsimony.reports import render_html

RIDGE = {"name": "ridge", "formula": "y ~ .", "estimator": "Ridge", "params": {"alpha": 150}}


def many_small_effects(rows, seed):
    generator = np.random.default_rng(seed)
    x = generator.normal(size=(rows, 40))
    return pd.DataFrame(x).add_prefix("x").assign(y=generator.normal(0.1 * x.sum(axis=1)))


@pytest.mark.parametrize("seed", range(4))
def test_a_flattered_search_does_not_beat_an_honest_challenger(seed):
    train, new = many_small_effects(100, seed), many_small_effects(5_000, 99)
    search = {"formula": "y ~ .", "search": "forward"}
    alone, record = fit(listed(search), train), select(listed(search, RIDGE, cv={}), train)
    pick = record.candidate(alone.record.chosen)
    own, ridge = (
        np.mean((new.y - each) ** 2)
        for each in (
            alone.apply(new).values,
            Ridge(150).fit(train.drop(columns="y"), train.y).predict(new.drop(columns="y")),
        )
    )
    assert pick.cv.mean < record.candidate("ridge").cv.mean and own > ridge
    assert record.steps.one_se.leader in ("ridge", "1")
    assert record.chosen != pick.name or record.verdict == "not_separable"
    assert abs(pick.cv.mean + pick.optimism - own) < abs(pick.cv.mean - own)
    assert record.candidate("1").optimism is None
    assert record.table().optimism[pick.name] == pick.optimism


def test_a_small_model_of_a_search_is_flattered_by_its_own_luck():
    """Among many copies of one signal, the single best term is a lucky draw, whatever the full pick gains."""
    gaps = []
    for seed in range(6):
        generator = np.random.default_rng(seed)
        signal = generator.normal(size=60)
        table = pd.DataFrame(generator.normal(signal, 1, (30, 60)).T).add_prefix("x").assign(y=generator.normal(signal))
        record = select(listed({"formula": "y ~ .", "search": "forward"}, RIDGE), table)
        gaps.append(next(each.optimism or 0.0 for each in record.candidates if each.k == 3))
    assert np.mean(gaps) > 0.05


def test_a_search_that_finds_the_truth_still_wins():
    record = select(
        listed({"formula": "y ~ a + b + c + d", "search": "subsets"}, RIDGE | {"formula": "y ~ a + b + c + d"}), world()
    )
    assert record.chosen == "a + b"


def test_the_best_of_many_like_settings_is_flattered_too():
    seeds = {"name": "tree $random_state", "formula": "y ~ a + b", "estimator": "ExtraTreeRegressor"}
    seeds |= {"params": {"max_depth": 3}, "grid": {"random_state": list(range(30))}}
    record = select(listed("y ~ 1", seeds), world(100))
    trees = [each for each in record.candidates if each.estimator]
    best = min(trees, key=lambda each: each.cv.mean)
    assert best.optimism > 0
    assert all(each.optimism is None for each in select(listed(seeds), world(100)).candidates)


WAVES = world().assign(y=lambda rows: rows.y + 2 * np.sin(3 * rows.a))
TREES = {"name": "trees", "formula": "y ~ a + b", "trees": "boosted", "rounds": 60}


def test_a_benchmark_is_scored_and_never_chosen():
    record = select(listed("y ~ a", "y ~ a + b", TREES | {"role": "benchmark"}, assess=True), WAVES)
    benchmark = record.candidate("trees")
    assert (record.chosen, record.verdict) == ("y ~ a + b", "clear_lead")
    assert (benchmark.role, benchmark.reason.key) == ("benchmark", "lost.benchmark")
    assert benchmark.gap.mean == pytest.approx(benchmark.cv.mean - record.candidate(record.chosen).cv.mean)
    assert "benchmark-ahead" in codes(record)
    assert "trees" not in record.stability.models
    assert "It is a benchmark" in render_html(record)


def test_a_model_in_force_that_becomes_a_benchmark_is_replaced():
    record, first = succeed(listed("y ~ a", TREES), WAVES)
    later = succeed(listed("y ~ a", TREES | {"role": "benchmark"}), WAVES, Previous(record, first.serving))[1]
    assert (first.incumbent.serving, later.incumbent.serving) == ("trees", "y ~ a")


HALVES = [
    {"name": "first", "formula": "y ~ a + c", "search": "subsets"},
    {"name": "second $d", "formula": "y ~ poly(b, $d)", "grid": {"d": [1, 2]}},
]
TWINS = world(effects=(0, 0, 0, 0)).assign(a=lambda rows: rows.a + rows.y, b=lambda rows: rows.b + rows.y)


@pytest.mark.parametrize("second", ["second $d", "second 1"])
def test_an_average_takes_each_entry_s_pick(second, tmp_path):
    model = fit(listed(*HALVES, {"name": "both", "average": ["first", second]}, assess=True), TWINS)
    assert (model.record.chosen, model.record.candidate("both").parts) == ("both", ["first: a", "second 1"])
    assert model.record.stability.chosen_share > 0.9
    model.save(tmp_path)
    lines = [np.polyval(np.polyfit(TWINS[name], TWINS.y, 1), TWINS[name]) for name in "ab"]
    assert load_model(tmp_path).predict(TWINS).tolist() == pytest.approx(np.mean(lines, axis=0).tolist())


def test_an_average_in_force_is_challenged_with_its_own_parts():
    spec = listed(*HALVES, {"name": "both", "average": ["first", "second $d"]})
    record, first = succeed(spec, TWINS)
    later = succeed(spec, TWINS.assign(c=TWINS.c + 0.4 * TWINS.y), Previous(record, first.serving))
    assert later[0].candidate("both").parts[0] == "first: a + c"
    assert later[1].incumbent.reason.key in ("incumbent.holds", "incumbent.beaten")
    assert later[1].incumbent.cv_gain is not None


TUNED = {"formula": "y ~ a + b + c + d", "estimator": "Ridge", "sample": 12}
TUNED |= {"grid": {"alpha": {"low": 1e-2, "high": 1e5, "log": True}, "fit_intercept": [True, False]}}


def test_ranges_are_searched_with_a_seed_and_again_in_each_outer_fold(monkeypatch):
    from prefect_parsimony.selection.search.tuned import Tuned

    explore, sizes = Tuned.explore, []
    monkeypatch.setattr(Tuned, "explore", lambda self, by: sizes.append(len(by.sample)) or explore(self, by))
    spec = listed(TUNED, cv={"folds": 3, "repeats": 1})
    record, again = select(spec, world()), select(spec, world())
    assert record.candidates == again.candidates
    assert (record.search.kinds, record.search.candidates) == (["tuned"], 12)
    assert record.candidate(record.chosen).params["alpha"] < 100
    assert select(spec | {"cv": {"folds": 3, "repeats": 1, "seed": 1}}, world()).chosen != record.chosen
    select(listed(TUNED | {"sample": 2}, cv={"folds": 3, "repeats": 1}, assess=True), world())
    assert sizes.count(200) == 3


def test_last_month_s_settings_are_still_on_offer():
    spec = listed(TUNED, cv={"folds": 3, "repeats": 1})
    record, first = succeed(spec, world())
    later = succeed(spec | {"cv": {"folds": 3, "repeats": 1, "seed": 1}}, world(), Previous(record, first.serving))[1]
    assert (later.incumbent.action, later.incumbent.serving) == ("keep", record.chosen)


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        ([{"formula": "y ~ a", "role": "benchmark"}], "all are benchmarks"),
        ([*HALVES, {"average": ["first", "frist"]}], "named 'frist'. Did you mean 'first'"),
        ([*HALVES, {"average": ["first"]}], "two or more"),
        ([*HALVES, {"average": ["first", "second 1"], "formula": "y ~ a"}], "does not apply to an average"),
        ([{"family": "gaussian"}], "`formula` is required"),
        ([TUNED | {"grid": {"alpha": {"low": 0, "high": 1, "log": True}}}], "must start above zero"),
        ([TUNED | {"grid": {"alpha": {"low": 2, "high": 1}}}], "`low` must be below"),
        ([{"formula": "y ~ poly(a, $d)", "grid": {"d": {"low": 1, "high": 3}}}], "only the settings of an estimator"),
    ],
)
def test_a_mistake_is_named(entries, words):
    with pytest.raises(SpecError, match=words):
        Spec.load({"response": "y", "candidates": entries})
