"""A pretrained model. The tests of the real network run only where its extra is installed, and download it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from prefect_parsimony import DataError, SpecError, fit, load_model
from prefect_parsimony.engines.forecasting import pretrained

TRUTH = 1e6 + 20 * np.sin(np.arange(132) * np.pi / 6)
FRAME = pd.DataFrame({"date": pd.date_range("2010-01-01", periods=132, freq="MS"), "y": TRUTH})
FRAME["y"] += np.random.default_rng(0).normal(size=132)
needs_the_extra = pytest.mark.skipif(not pretrained.is_installed(), reason="the extra `pretrained` is not installed")


def job(name="amazon/chronos-2", horizon=12):
    spec = {"response": "y", "data": {"time": "date"}, "horizon": horizon, "cv": {"folds": 2}}
    return spec | {"candidates": [{"pretrained": name}]}


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setattr(pretrained, "is_installed", lambda: False)
    with pytest.raises(SpecError, match=r"prefect-parsimony\[pretrained\]"):
        fit(job(), FRAME)


def test_the_state_keeps_the_latest_values_and_their_gaps():
    state = pretrained.Pretrained(1.0, "a/b", "c", 3, 3, [1.0, 2.0]).after(np.array([np.nan, 4.0]))
    assert state.recent == [2.0, None, 4.0]


@needs_the_extra
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_it_forecasts_and_its_stored_model_has_a_revision_and_no_weights(tmp_path):
    model = fit(job(), FRAME[:120].drop(50))
    ahead = model.forecast()
    assert ahead.prediction.to_numpy() == approx(TRUTH[120:], abs=4) and (ahead.high - ahead.low).between(1, 20).all()
    assert "pretrained" in {found.code for found in model.record.findings}
    assert model.predict(FRAME[120:123].drop(columns="y")).tolist() == approx(ahead.prediction[:3].tolist(), abs=1e-6)
    state = json.loads(model.files()["model.json"])["series"]["state"]
    assert len(state["revision"]) == 40 and sum(map(len, model.files().values())) < 50_000
    model.save(tmp_path / "model")
    pd.testing.assert_frame_equal(load_model(tmp_path / "model").forecast(), ahead)


@needs_the_extra
def test_later_responses_are_forecast_one_step_ahead():
    model = fit(job(horizon=1), FRAME[:120])
    assert model.predict(FRAME[120:124]).to_numpy() == approx(TRUTH[120:124], abs=4)


@needs_the_extra
def test_the_command_ends_without_a_word_from_the_libraries(tmp_path):
    fit(job(), FRAME).save(tmp_path / "model")
    command = [Path(sys.executable).with_name("parsimony"), "forecast", "model", "--out", "ahead.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (done.stderr, len(pd.read_csv(tmp_path / "ahead.csv"))) == ("", 12)


@needs_the_extra
def test_another_kind_of_network_is_refused_before_its_weights_are_fetched():
    with pytest.raises(DataError, match="no Chronos-2 model"):
        fit(job("google-t5/t5-small"), FRAME)
