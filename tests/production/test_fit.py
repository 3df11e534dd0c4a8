import io
import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from worlds import listed, search, world

from prefect_parsimony import DataError, ParsimonyError, SpecError, fit, load_model, select
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.schema.record.data import Rows
from prefect_parsimony.selection.work import progress


def test_fit_gives_the_chosen_model_on_all_rows_and_writes_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec, frame = search(holdout=0.3, assess=False), world()
    model = fit(spec, frame)
    assert model.record.model_dump(exclude={"run"}) == select(spec, frame).model_dump(exclude={"run"})
    expected = smf.ols(f"y ~ {model.record.chosen}", frame).fit().fittedvalues
    assert model.predict(frame).tolist() == pytest.approx(expected.tolist())
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("location", ["{}/models/first", "memory://{}/first"])
def test_a_saved_model_loads_with_its_record(tmp_path, location):
    model, location = fit(listed("y ~ a + g"), world()), location.format(tmp_path)
    fit(listed("y ~ b"), world()).save(location)
    model.save(location)
    loaded = load_model(location)
    assert (type(loaded), loaded.record) == (type(model), model.record)
    pd.testing.assert_frame_equal(loaded.predict_frame(world(seed=1)), model.predict_frame(world(seed=1)))


def test_saving_overwrites_nothing_else_and_a_changed_file_is_noticed(tmp_path):
    model = fit(listed("y ~ a"), world())
    (tmp_path / "model.json").write_text("mine")
    with pytest.raises(ParsimonyError, match="holds other files"):
        model.save(tmp_path)
    assert (tmp_path / "model.json").read_text() == "mine"
    model.save(tmp_path / "new")
    (tmp_path / "new" / "model.json").write_text("{}")
    with pytest.raises(ParsimonyError, match="has changed"):
        load_model(tmp_path / "new")


def test_a_model_made_of_rows_predicts_in_memory_and_is_not_saved(tmp_path):
    model = fit(listed({"formula": "y ~ a", "estimator": "KNeighborsRegressor"}), world())
    assert model.predict(world()).notna().all()
    with pytest.raises(DataError, match="copies of its training rows"):
        model.save(tmp_path)


RESPONSES = {
    "normal": lambda rows: rows.y,
    "skewed, and wider as it grows": lambda rows: np.exp(0.6 * rows.y),
    "overdispersed counts": lambda rows: np.random.default_rng(1).negative_binomial(
        2, 2 / (2 + np.exp(3 + rows.a / 2))
    ),
}


@pytest.mark.parametrize("response", RESPONSES)
@pytest.mark.parametrize("entry", [{}, {"estimator": "GradientBoostingRegressor", "params": {"n_estimators": 40}}])
def test_intervals_hold_new_observations_even_under_the_wrong_family(response, entry):
    train, new = (world(rows, seed).assign(y=RESPONSES[response]) for rows, seed in ((1_500, 0), (6_000, 1)))
    model = fit(listed({"formula": "y ~ a + b", **entry}), train)
    frame = model.predict_frame(new, level=0.9)
    inside = new.y.between(frame.low, frame.high)
    assert list(frame) == ["prediction", "low", "high"]
    assert 0.87 < inside.mean() < 0.93
    assert inside[new.a > 1].mean() > 0.8


def test_an_event_has_no_interval_and_a_level_is_a_probability():
    model = fit(listed("y ~ a"), world().assign(y=lambda rows: rows.y > 0))
    assert list(model.predict_frame(world())) == ["prediction"]
    with pytest.raises(SpecError, match=r"give 0\.95"):
        model.predict_frame(world(), level=95)


def test_a_model_of_format_1_predicts_and_says_that_it_has_no_intervals():
    folder = Path(__file__).parents[1] / "fixtures" / "format-1"
    with pytest.warns(UserWarning, match="without intervals"):
        frame = load_model(folder / "runs" / "shops").predict_frame(folder / "shops.csv")
    assert frame.prediction.tolist() == pytest.approx(pd.read_csv(folder / "predictions.csv").prediction.tolist())


def test_an_estimator_of_format_1_opens():
    model = fit(listed({"formula": "y ~ a + g", "estimator": "Ridge"}), world())
    later = {"engine", "expected", "calibration", "unstored", "other_terms", "predicts_from", "versions", "probe"}
    document = {key: value for key, value in json.loads(model.files()["model.json"]).items() if key not in later}
    files = {"model.json": json.dumps(document | {"format_version": 1, "kept": []}).encode()}
    assert StoredModel.from_files(model.files() | files).predict(world()).equals(model.predict(world()))
    assert not StoredModel.from_files(files).can_predict


class Terminal(io.StringIO):
    def isatty(self):
        return True


class Notebook(io.StringIO):
    __module__ = "ipykernel.iostream"


@pytest.mark.parametrize(("stream", "shown"), [(Terminal, True), (Notebook, True), (io.StringIO, False)])
def test_long_work_shows_progress_to_a_person_and_none_to_a_log(monkeypatch, stream, shown):
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(sys, "stderr", written := stream())
    fit(listed("y ~ a"), world())
    assert ("% |" in written.getvalue(), bool(written.getvalue())) == (shown, shown)


def test_short_work_shows_none(monkeypatch):
    monkeypatch.setattr(progress, "PATIENCE_SECONDS", 3_600)
    monkeypatch.setattr(sys, "stderr", written := Terminal())
    select(listed("y ~ a"), world())
    assert not written.getvalue()


def test_a_misspelt_field_of_a_record_is_an_error():
    with pytest.raises(ValueError, match="heldout"):
        Rows(read=3, used=2, heldout=1)
    with pytest.raises(TypeError, match="no field heldout"):
        Rows(read=3, used=2).model_copy(update={"heldout": 1})
