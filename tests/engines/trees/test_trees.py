import subprocess
import sys

import lightgbm
import numpy as np
import pandas as pd
import pytest
from sklearn.tree import ExtraTreeRegressor
from worlds import listed, world

from prefect_parsimony import DataError, Spec, SpecError, fit
from prefect_parsimony.engines.trees import boosting
from prefect_parsimony.engines.trees.arrays import Ensemble, Tree
from prefect_parsimony.engines.trees.blending import worth_blending
from prefect_parsimony.engines.trees.budget import TreeBudget
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.schema.formats import methods_of
from prefect_parsimony.selection.procedure import prepare

KINDS = pytest.mark.parametrize("trees", ["boosted", "forest"])
CV = {"folds": 3, "repeats": 1}


def fitted(trees, frame, **keys):
    return fit(listed({"formula": "y ~ a + b + c + g", "trees": trees}, cv=CV, **keys), frame)


def model_and_rows(frame, **entry):
    study = prepare(Spec.load(listed({"formula": "y ~ a + b + c + g"} | entry, cv=CV)), frame)
    return study.searches[0].whole, study.sample


def test_the_arrays_predict_as_the_libraries_do():
    frame, new = world(), world(seed=1)[["a", "b"]].to_numpy(np.float32)
    booster = lightgbm.train(
        {"verbose": -1, "num_threads": 1}, lightgbm.Dataset(frame[["a", "b"]].to_numpy(), frame.y), 20
    )
    arrays = Ensemble.of(list(map(boosting._tree_of, booster.model_to_string().split("\nTree=")[1:])))
    assert Ensemble.from_bytes(arrays.to_bytes()).total(new) == pytest.approx(booster.predict(new))
    tree = ExtraTreeRegressor(random_state=0).fit(frame[["a", "b"]].to_numpy(), frame.y)
    nodes = tree.tree_
    one = Tree(nodes.feature, nodes.threshold, nodes.children_left, nodes.children_right, nodes.value.ravel())
    assert Ensemble.of([one, one]).total(new) == pytest.approx(2 * tree.predict(new))


@KINDS
def test_they_learn_a_shape_that_no_line_has_in_any_units(trees):
    train, new = (
        world(800, seed).assign(mean=lambda rows: 2 * np.sin(2 * rows.a) * (rows.g == "east")) for seed in (0, 1)
    )
    train["y"] = train["mean"] + 0.3 * train.d
    predicted = fitted(trees, train).apply(new).values
    assert np.mean((predicted - new["mean"]) ** 2) < 0.15 * new["mean"].var()
    assert fitted(trees, train.assign(y=1e-9 * train.y)).apply(new).values.tolist() == pytest.approx(
        (1e-9 * predicted).tolist(), abs=1e-10
    )


@KINDS
def test_a_probability_is_never_zero_or_one(trees):
    frame = world().assign(y=lambda rows: rows.a > 0)
    predicted = fitted(trees, frame).predict(frame)
    assert 0 < predicted.min() < 0.1 and 0.9 < predicted.max() < 1


@KINDS
def test_counts_are_in_proportion_to_their_exposure(trees):
    frame = world(600).assign(years=lambda rows: 1.0 + rows.t % 5)
    frame["y"] = np.random.default_rng(0).poisson(frame.years * np.exp(0.5 * frame.a))
    model = fitted(trees, frame, exposure="years")
    assert model.record.cv.loss == "poisson_deviance"
    assert model.predict(frame).sum() == pytest.approx(frame.y.sum(), rel=0.05)
    assert model.predict(frame.assign(years=2)).tolist() == pytest.approx(
        (2 * model.predict(frame.assign(years=1))).tolist()
    )


def test_boosting_stops_early_on_noise_and_goes_on_where_there_is_more_to_learn():
    noise, signal = world(600, effects=(0, 0, 0, 0)), world(600).assign(y=lambda rows: rows.a * rows.b)
    fits = (model.fit(rows) for model, rows in (model_and_rows(each, trees="boosted") for each in (noise, signal)))
    few, many = (len(each.ensemble.roots) for each in fits)
    assert few < 40 < 200 < many


@KINDS
def test_a_stored_ensemble_needs_neither_library(trees, tmp_path):
    model = fitted(trees, world())
    model.save(tmp_path / "model")
    world().to_csv(tmp_path / "new.csv", index=False)
    code = (
        "import sys; sys.modules.update(lightgbm=None, skops=None, **{'sklearn.tree': None});"
        "from prefect_parsimony import load_model; print(load_model('model').predict('new.csv').sum())"
    )
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert float(done.stdout) == pytest.approx(model.predict(world()).sum())
    assert set(model.files()) == {"model.json", "trees.npz"}
    with pytest.raises(DataError, match="damaged"):
        StoredModel.from_files(model.files() | {"trees.npz": b"cut short"}).predict(world())


def test_without_openmp_the_remedy_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(SpecError, match="libgomp1"):
        fitted("boosted", world())


@KINDS
def test_the_final_fit_has_more_trees_and_predicts_better_than_that_of_a_fold(trees):
    frame = world(1_300).assign(y=lambda rows: np.sin(2 * rows.a) * rows.b + 0.3 * rows.d)
    model, rows = model_and_rows(frame, trees=trees)
    train, new = rows.take(slice(300)), rows.take(slice(300, None))
    fits = model.fit(train), model.engine.final_fit(model, train)
    plain, final = (np.mean((each.predict(new).mean - new.y) ** 2) for each in fits)
    assert len(fits[1].ensemble.roots) >= 2 * len(fits[0].ensemble.roots)
    assert final < plain
    assert model.engine.final_fit(model, train) is fits[1]
    assert (
        model.engine.final_fit(model, train.take(slice(None))).predict(new).mean.tolist()
        == fits[1].predict(new).mean.tolist()
    )


@pytest.mark.parametrize(
    ("entry", "format_version"),
    [
        ({"trees": "boosted", "rounds": 12}, 3),
        ({"trees": "boosted", "rate": 0.3}, 3),
        ({"trees": "forest", "rounds": 12}, 3),
        ({"trees": "boosted"}, 2),
        ({"trees": "forest"}, 2),
    ],
)
def test_the_final_fit_is_that_of_a_fold_where_the_entry_or_an_old_run_settles_it(entry, format_version):
    model, rows = model_and_rows(world(), **entry)
    with methods_of(format_version):
        final, plain = model.engine.final_fit(model, rows), model.fit(rows)
    assert final.predict(rows).mean.tolist() == plain.predict(rows).mean.tolist()


def test_the_final_budget_falls_to_that_of_a_fold_as_the_table_grows():
    assert TreeBudget.final(500, 10, 0) == TreeBudget(times=4, trials=3)
    assert TreeBudget.final(20_000, 30, 0) == TreeBudget(times=4, trials=1)
    assert (
        TreeBudget.final(1_000_000, 3, 0)
        == TreeBudget.final(3_000, 2_000, 0)
        == TreeBudget.final(20_000, 30, 10)
        == TreeBudget()
    )


def test_one_split_parts_the_high_levels_of_a_factor_from_the_low():
    frame = world(1_000).assign(
        g=lambda rows: "v" + (rows.t % 12).astype(str), y=lambda rows: rows.t % 2 - 0.5 + 1e-4 * rows.d
    )
    model, rows = model_and_rows(frame, trees="boosted", rounds=1, leaves=2, rate=1.0, column_share=1.0)
    assert model.fit(rows).predict(rows).mean == pytest.approx(frame.y, abs=0.01)
    with methods_of(2):
        assert np.abs(model.fit(rows).predict(rows).mean - frame.y).mean() > 0.4


def test_levels_of_few_rows_stay_dummies():
    frame = world(600).assign(y=lambda rows: 3.0 * (rows.g == "east") - 3.0 * (rows.g == "south") + 0.1 * rows.d)
    model, rows = model_and_rows(frame, trees="boosted")
    assert len(model.fit(rows).coding.codes) == 1
    assert not model.fit(rows.take(slice(100))).coding.codes


def test_a_skewed_amount_is_grown_on_the_log_scale_and_keeps_its_mean():
    frame = world(2_000).assign(y=lambda rows: np.exp(0.6 * rows.a + 0.6 * rows.b + 0.5 * rows.d))
    model, rows = model_and_rows(frame, trees="boosted")
    fitted = model.fit(rows)
    assert fitted.output.link == "log"
    assert fitted.predict(rows).mean.mean() == pytest.approx(frame.y.mean(), rel=0.02)
    model, rows = model_and_rows(frame.assign(y=frame.y - 1), trees="boosted")
    assert model.fit(rows).output.link == "identity"


@pytest.mark.parametrize("pairs", [0, 1])
def test_additive_trees_find_the_pair_and_let_no_other_terms_interact(pairs):
    frame = world(1_500).assign(
        y=lambda rows: np.sin(2 * rows.c) + 2 * rows.a * (rows.g == "east") + rows.a * rows.b / 2
    )
    model = fit(listed({"formula": "y ~ a + b + c + g", "trees": "additive", "pairs": pairs}, cv=CV), frame)
    assert list(model.record.model.forms.values()) == ["a:g"] * pairs

    def interaction(one, other):
        corners = [
            model.predict(frame[:200].assign(**{name: frame[name].to_numpy()[200:400] for name in moved}))
            for moved in ([], [one], [other], [one, other])
        ]
        return np.abs(np.dot([1, -1, -1, 1], corners)).max()

    assert interaction("a", "b") < 1e-9
    assert (interaction("a", "g") > 1) == bool(pairs)


@pytest.mark.parametrize(("rows", "pairs"), [(1_000, 10), (4_000, 16)])
def test_additive_trees_take_more_pairs_from_more_rows(rows, pairs):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(size=(rows, 8)), columns=list("abcdefgh"))
    frame["y"] = (frame.sum(axis=1) - 4) ** 2
    model = fit(listed({"formula": "y ~ .", "trees": "additive", "rounds": 20}, cv=CV), frame)
    (form,) = model.record.model.forms.values()
    assert len(form.split(" + ")) == pairs


def test_a_booster_leaves_the_blend_only_if_it_clearly_harms_it():
    y, *noise = np.random.default_rng(0).normal(size=(4, 500))
    alike = [y + 0.3 * each for each in noise]
    assert worth_blending("l2", y, np.ones(500), alike) == [0, 1, 2]
    assert worth_blending("l2", y, np.ones(500), [alike[0], y + 2 * noise[1], alike[2]]) == [0, 2]
