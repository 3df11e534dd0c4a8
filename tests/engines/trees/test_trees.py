import subprocess
import sys

import lightgbm
import numpy as np
import pytest
from sklearn.tree import ExtraTreeRegressor
from worlds import listed, world

from prefect_parsimony import DataError, SpecError, fit
from prefect_parsimony.engines.trees import boosting
from prefect_parsimony.engines.trees.arrays import Ensemble, Tree
from prefect_parsimony.production.models.stored import StoredModel

KINDS = pytest.mark.parametrize("trees", ["boosted", "forest"])
CV = {"folds": 3, "repeats": 1}


def fitted(trees, frame, **keys):
    return fit(listed({"formula": "y ~ a + b + c + g", "trees": trees}, cv=CV, **keys), frame)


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
    assert (
        len(fitted("boosted", noise).fitted.ensemble.roots)
        < 40
        < 200
        < len(fitted("boosted", signal).fitted.ensemble.roots)
    )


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
