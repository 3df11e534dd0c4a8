"""Estimators of other packages, and of other versions."""

import io
import json
from importlib.metadata import EntryPoint, EntryPoints
from zipfile import ZipFile

import numpy as np
import pytest
import sklearn
from bs4 import BeautifulSoup
from lightgbm import LGBMRegressor
from sklearn.tree import DecisionTreeRegressor
from worlds import listed, succeed, world

from prefect_parsimony import DataError
from prefect_parsimony.engines.sklearn import estimators
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.reviewing import Previous
from prefect_parsimony.reports import render_html

WAVES = world(400).assign(y=lambda rows: np.sin(3 * rows.a) + 0.1 * rows.b)
CV = {"folds": 3, "repeats": 1}
FOREST = {"formula": "y ~ a", "estimator": "RandomForestRegressor", "params": {"n_estimators": 5, "max_depth": 4}}


class Unsafe(DecisionTreeRegressor):
    def fit(self, X, y):
        self.hook_ = print
        return super().fit(X, y)


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    classes = {"LGBMRegressor": LGBMRegressor, "Unsafe": Unsafe}
    monkeypatch.setattr(EntryPoint, "load", lambda point: classes[point.name])
    points = EntryPoints(EntryPoint(name, name, estimators.ENTRY_POINTS) for name in classes)
    monkeypatch.setattr(estimators, "entry_points", lambda group: points)
    yield
    estimators.find.cache_clear()


def test_a_winning_lightgbm_model_is_stored():
    params = {"n_estimators": 60, "n_jobs": 1}
    spec = listed("y ~ a", {"formula": "y ~ a", "estimator": "LGBMRegressor", "params": params}, cv=CV)
    record, succession = succeed(spec, WAVES)
    assert record.chosen == succession.incumbent.serving == "LGBMRegressor"
    assert succession.incumbent.stand_in is None
    plain = LGBMRegressor(**params).fit(WAVES[["a"]], WAVES.y).predict(WAVES[["a"]])
    assert np.corrcoef(StoredModel.from_files(succession.serving.files()).predict(WAVES), plain)[0, 1] > 0.999


@pytest.mark.parametrize(("name", "key"), [("Unsafe", "unstorable"), ("KNeighborsRegressor", "keeps-rows")])
def test_the_best_model_that_can_be_stored_stands_in_and_page_one_says_so(name, key):
    record, succession = succeed(listed("y ~ a", FOREST, {"formula": "y ~ a", "estimator": name}, cv=CV), WAVES)
    incumbent = succession.incumbent
    assert (record.chosen, incumbent.serving) == (name, "RandomForestRegressor")
    assert incumbent.stand_in.key == f"stand-in.{key}"
    page = BeautifulSoup(render_html(record.model_copy(update={"incumbent": incumbent})), "html.parser")
    assert f"RandomForestRegressor is deployed, and not {name}" in page.select_one(".verdict").get_text()


def from_an_older_version(files, **document):
    """As if the trees' module had another name then."""
    old, new = ZipFile(io.BytesIO(files["estimator.skops"])), io.BytesIO()
    with ZipFile(new, "w") as archive:
        for name in old.namelist():
            content = old.read(name)
            if name == "schema.json":
                content = content.replace(b"tree._classes", b"tree._old").replace(
                    sklearn.__version__.encode(), b"1.2.0"
                )
            archive.writestr(name, content)
    values = json.loads(files["model.json"]) | document
    return StoredModel.from_files({"model.json": json.dumps(values).encode(), "estimator.skops": new.getvalue()})


@pytest.mark.parametrize("document", [{"versions": {"scikit-learn": "1.2.0"}}, {"versions": {}, "probe": []}])
def test_a_model_that_does_not_load_names_both_versions_and_blocks_no_run(document):
    spec = listed("y ~ a", FOREST, cv=CV)
    record, first = succeed(spec, WAVES)
    stranded = from_an_older_version(first.serving.files(), **document)
    with pytest.raises(DataError, match=rf"scikit-learn 1\.2\.0, .* under {sklearn.__version__}, .* `parsimony run`"):
        stranded.predict(WAVES)
    succession = succeed(spec, WAVES, Previous(record, stranded))[1]
    assert succession.incumbent.action == "keep"
    assert succession.serving.predict(WAVES).tolist() == first.serving.predict(WAVES).tolist()


def test_a_model_that_loads_but_predicts_otherwise_is_not_used():
    files = succeed(listed(FOREST, cv=CV), WAVES)[1].serving.files()
    document = json.loads(files["model.json"])
    document["probe"][3] += 0.01
    assert "no longer gives" in StoredModel.from_files(files | {"model.json": json.dumps(document).encode()}).fault
