import json
import shutil
import subprocess
import sys
from pathlib import Path
from uuid import uuid4

import fsspec
import pandas as pd
import pytest
from projects import LINE, PARABOLA, Project

from prefect_parsimony import Refused, load_model
from prefect_parsimony.production.history import History, Place, Provenance, StorageError
from prefect_parsimony.schema.record import Run

FIXTURE = Path(__file__).parents[2] / "fixtures" / "format-1"

pytestmark = pytest.mark.usefixtures("quick_reports")


@pytest.fixture
def history(tmp_path):
    return History.of("shops", shutil.copytree(FIXTURE, tmp_path / "copy") / "runs")


def test_a_run_folder_of_format_1_still_opens(history, parsimony, tmp_path):
    """Never make this fixture again: a later format gets one beside it."""
    (run,) = history.runs()
    assert run.faults() == []
    assert (run.record().format_version, run.record().chosen) == (1, "size and region")
    expected = pd.read_csv(FIXTURE / "predictions.csv")
    predicted = load_model(history.place.path).predict(FIXTURE / "shops.csv")
    assert predicted.tolist() == pytest.approx(expected["prediction"].tolist(), rel=1e-9)
    assert parsimony("report", run.place.path, "--out", tmp_path / "again").status == 0


def test_a_new_run_follows_a_run_of_format_1(history, server):
    from prefect_parsimony.flows import select_model

    record = select_model(FIXTURE / "shops.yaml", out=history.place.parent.path)
    assert (record.incumbent.action, record.incumbent.changes.previous_run) == ("keep", history.runs()[0].id)


def test_the_history_and_its_models_need_no_prefect():
    script = "import sys, prefect_parsimony as p; p.load_model(sys.argv[1]); assert 'prefect' not in sys.modules"
    subprocess.run([sys.executable, "-c", script, FIXTURE / "runs/shops"], check=True)


@pytest.mark.parametrize(
    ("content", "words"),
    [(None, "is missing"), ("{", "is damaged"), ("[]", "is damaged"), ('{"format_version": 99}', "Upgrade")],
)
def test_a_damaged_or_newer_run_is_never_passed_over(content, words, history):
    manifest = Path(history.runs()[0].place.path, "manifest.json")
    manifest.unlink() if content is None else manifest.write_text(content)
    with pytest.raises(StorageError, match=words):
        load_model(history.place.path)


def test_a_manifest_cannot_name_files_outside_its_folder(history):
    manifest = Path(history.runs()[0].place.path, "manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"files": {"serving/../../x": "0"}}))
    with pytest.raises(StorageError, match="is damaged"):
        history.runs()


def test_a_changed_model_is_not_loaded(history):
    for file in Path(history.runs()[0].place.path, "serving").iterdir():
        file.write_bytes(file.read_bytes() + b" ")
    with pytest.raises(StorageError, match="has changed since the run"):
        load_model(history.place.path)


def test_a_run_is_never_overwritten_or_added_behind_anothers_back(history):
    record, origin = history.runs()[0].record(), Provenance(folder=".")
    with pytest.raises(StorageError, match="never overwritten"):
        history.append(record, {}, origin)
    with pytest.raises(StorageError, match="while this one worked"):
        history.append(record.model_copy(update={"run": Run.begin()}), {}, origin)


def test_runs_keep_their_order_when_the_clock_is_set_back(history):
    (first,) = history.runs()
    run = Run.begin().model_copy(update={"id": "19990101T000000.000Z-0000"})
    history.append(first.record().model_copy(update={"run": run, "incumbent": None}), {}, Provenance(folder="."))
    assert [stored.id for stored in history.runs()] == [first.id, run.id]


def test_a_refused_run_leaves_the_model_in_force(tmp_path, server):
    project = Project.create(tmp_path / "odd [folder]*", "claims [*]")
    project.run()
    with pytest.raises(Refused):
        project.run(project.break_data())
    assert load_model(project.out / project.name).name == LINE
    with pytest.raises(StorageError, match="It was refused"):
        load_model(project.history.runs()[1].place.path)


def test_a_history_behind_a_url_ignores_an_upload_that_never_ended(project, server, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    out = f"memory://{uuid4()}/runs"
    first = project.run(out=out)
    fsspec.filesystem("memory").pipe_file(f"{out}/{project.name}/{Run.begin().id}/decision.json", b"{")
    second = project.run(project.write_data(bend=0.6), out=out)
    assert [run.id for run in History.of(project.name, out).runs()] == [first.run.id, second.run.id]
    assert load_model(f"{out}/{project.name}").name == PARABOLA
    assert load_model(f"{out}/{project.name}/{first.run.id}").name == LINE


def test_a_failed_upload_is_taken_back_and_its_error_quotes_no_credential(monkeypatch):
    folder = Place.at(f"memory://user:hunter2@{uuid4()}/run")
    pipe = folder.filesystem.pipe_file

    def refusing(path, content):
        if path.endswith("second"):
            raise RuntimeError(f"403 for {path}")
        pipe(path, content)

    monkeypatch.setattr(folder.filesystem, "pipe_file", refusing)
    with pytest.raises(StorageError, match="Cannot write") as error:
        folder.write_folder({"first": b"1", "second": b"2"})
    assert "hunter2" not in str(error.value)
    assert folder.entries() == {}
