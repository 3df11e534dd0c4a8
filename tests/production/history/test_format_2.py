"""What 0.2.0 stored opens, predicts as it did then, and verifies. Never make these fixtures again."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

from prefect_parsimony import load_model
from prefect_parsimony.production.history import History

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-2"
JOBS = sorted(spec.stem for spec in FIXTURE.glob("*.yaml"))


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    return shutil.copytree(FIXTURE, tmp_path_factory.mktemp("format") / "2") / "runs"


@pytest.mark.parametrize("job", JOBS)
def test_the_model_in_force_gives_what_it_gave(runs, job):
    model, expected = load_model(runs / job), pd.read_csv(FIXTURE / f"{job}.predicted.csv")
    given = model.forecast() if job == "forecast" else model.predict_frame(FIXTURE / "shops.csv", level=0.9)
    columns = expected.columns.intersection(given.select_dtypes("number").columns)
    assert len(columns) >= (1 if job == "late" else 3)
    pd.testing.assert_frame_equal(given[columns], expected[columns], check_dtype=False, rtol=1e-9)


@pytest.mark.parametrize("job", JOBS)
def test_every_run_verifies(runs, job, parsimony):
    for run in History.of(job, runs).runs():
        data = FIXTURE / ("months.csv" if job == "forecast" else "shops.csv")
        result = parsimony("verify", run.place.path, "--data", data)
        assert result.status == 0, result


@pytest.mark.usefixtures("quick_reports")
@pytest.mark.parametrize("job", ["searched", "averaged", "late", "forecast"])
def test_the_report_can_be_made_again(runs, job, parsimony, tmp_path):
    assert parsimony("report", History.of(job, runs).runs()[-1].place.path, "--out", tmp_path).status == 0
