import json
import threading

import numpy as np
import pandas as pd
import pytest
from prefect import flow
from projects import LINE, PARABOLA, Project, comparable
from services import PATIENCE, wait_for

from prefect_parsimony import DataError, Record, Refused, Spec, select
from prefect_parsimony.flows import progress, select_model
from prefect_parsimony.reports import PdfUnavailable
from prefect_parsimony.selection.decision import confirmation
from prefect_parsimony.selection.work import batches
from prefect_parsimony.tasks import storing
from prefect_parsimony.tasks.publishing import artifact_key

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


class Transcript:
    def __init__(self):
        self.totals, self.done, self.warnings = {}, {}, []

    def begin(self, step, total=None):
        self.step = step
        if total:
            self.totals[step], self.done[step] = total, 0

    def advance(self, amount):
        self.done[self.step] += amount

    def tell(self, message):
        self.told = message

    def warn(self, message):
        self.warnings.append(message)


def artifacts(server, record):
    found = server.post("/artifacts/filter", flow_runs={"id": {"any_": [record.run.flow_run_id]}})
    return {artifact["type"]: artifact["data"] for artifact in found}


def test_the_flow_leaves_the_record_that_select_gives(project, server):
    project.write_spec(assess=True, holdout=0.2)
    with progress.reporting_to(heard := Transcript()):
        record = project.run()
    assert comparable(record) == comparable(select(project.spec))
    (folder,) = project.run_folders()
    assert folder.name == record.run.id
    assert Record.model_validate_json((folder / "decision.json").read_bytes()) == record
    assert server.flow_run(record.run.flow_run_id)["state_name"] == "Completed"
    assert len(heard.totals) == 2
    assert heard.done == heard.totals


def test_a_screened_search_gives_the_record_that_select_gives(project):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 10)), columns=[*"abcdefghi", "y"])
    frame.assign(y=frame.y + frame.a - frame.b).to_csv(project.data, index=False)
    project.write_spec(
        candidates=[{"formula": "y ~ .", "search": "subsets"}],
        cv={"folds": 26, "repeats": 2, "loss": "absolute_error"},
    )
    with progress.reporting_to(heard := Transcript()):
        record = project.run()
    assert (record.search.evaluated, record.search.screened) == (512, True)
    assert heard.done["Cross-validating the shortlist"] == record.search.cross_validated < 512
    assert comparable(record) == comparable(select(project.spec))


def test_batches_keep_out_of_a_parent_flow_s_serializer_and_storage(project, server, tmp_path, monkeypatch, caplog):
    from prefect.filesystems import LocalFileSystem
    from prefect.settings import get_current_settings

    theirs = LocalFileSystem(basepath=str(tmp_path / "theirs"))
    theirs.save(project.name)
    ours, decide, kept = get_current_settings().results.local_storage_path, confirmation.decide, []
    before = set(ours.glob("parsimony-*/*"))

    def looking(study, board):
        kept.extend(set(ours.glob("parsimony-*/*")) - before)
        return decide(study, board)

    @flow(result_serializer="json", result_storage=theirs, persist_result=True)
    def parent():
        return project.run().chosen

    monkeypatch.setattr(confirmation, "decide", looking)
    assert parent() == LINE
    assert len(kept) >= 2
    assert not any(path.exists() for path in kept)
    assert list((tmp_path / "theirs").glob("parsimony-*")) == []
    assert "serializ" not in caplog.text


def test_criteria_and_cross_validation_overlap(project, server, monkeypatch):
    """Each kind of task waits until one of the other kind has started, so a flow that ran them in turn would fail."""
    started = {"score": threading.Event(), "cross_validate": threading.Event()}
    for own, other in (("score", "cross_validate"), ("cross_validate", "score")):

        def meeting(study, batch, own=own, other=other, work=getattr(batches, own)):  # noqa: B008
            started[own].set()
            assert started[other].wait(PATIENCE)
            return work(study, batch)

        monkeypatch.setattr(batches, own, meeting)
    runs = server.task_runs(project.run().run.flow_run_id)
    criteria, cv = ([run for run in runs if run["name"].startswith(name)] for name in ("criteria", "cross-validate"))
    assert any(a["start_time"] < b["end_time"] and b["start_time"] < a["end_time"] for a in criteria for b in cv)


def test_a_refusal_fails_the_run_after_its_report_is_written(project, server, caplog):
    project.break_data()
    with pytest.raises(Refused, match="missing-column") as refusal:
        project.run()
    record = refusal.value.record
    run = server.flow_run(record.run.flow_run_id)
    assert (run["state_type"], run["state_name"], run["run_count"]) == ("FAILED", "Refused", 1)
    assert {path.name for path in project.run_folders()[0].iterdir()} >= {"decision.json", "report.html", "report.pdf"}
    assert "missing-column" in artifacts(server, record)["markdown"]
    assert "Traceback" not in caplog.text
    (event,) = wait_for(lambda: server.events(project.name))
    assert (event["event"], event["payload"]["codes"]) == ("parsimony.refused", ["missing-column"])


def test_a_refusal_is_written_once_however_often_the_flow_is_retried(project):
    with pytest.raises(Refused):
        select_model.with_options(retries=1)(project.spec, project.break_data(), project.out)
    assert len(project.run_folders()) == 1


def test_an_unreadable_file_is_an_error_and_leaves_no_run(project):
    with pytest.raises(DataError, match=r"absent\.csv"):
        project.run(project.folder / "absent.csv")
    assert project.run_folders() == []


def test_artifacts_hold_the_verdict_and_the_leaders_as_text(tmp_path, server):
    name = "<b>*bold*</b> [link](x)"
    candidates = [{"name": name, "formula": "y ~ x"}, {"name": "flat", "formula": "y ~ 1"}]
    record = Project.create(tmp_path, "索赔 2026", candidates=candidates).run()
    published = artifacts(server, record)
    escaped = r"\<b\>\*bold\*\</b\> \[link\](x)"
    assert escaped in published["markdown"]
    assert [(row["candidate"], row["status"]) for row in json.loads(published["table"])] == [
        (escaped, "chosen"),
        ("flat", "ranked"),
    ]


def test_artifact_keys_are_valid_and_distinct():
    keys = [artifact_key(name) for name in ("claims", "Claims", "索赔", "保费", "a_b", "a b")]
    assert keys[0] == "claims"
    assert len(set(keys)) == len(keys)
    assert all(key.isascii() and key.replace("-", "").isalnum() and key == key.lower() for key in keys)


def test_without_pango_the_record_and_the_page_are_kept(project, monkeypatch):
    def no_pango(html, decision):
        raise PdfUnavailable("Install Pango.")

    monkeypatch.setattr(storing, "render_pdf", no_pango)
    with progress.reporting_to(heard := Transcript()):
        project.run()
    (run,) = project.history.runs()
    assert heard.warnings == ["Install Pango."]
    assert "report.html" in run.manifest.files
    assert "report.pdf" not in run.manifest.files
    assert run.faults() == []


def test_rows_and_credentials_stay_out_of_prefect(project, server):
    secret = f"memory://user:hunter2@{project.name}/data.csv?token=hunter2"
    spec = Spec.load(json.loads(project.spec.read_text()) | {"data": {"source": secret}})
    record = select_model.with_options(retries=0)(spec, pd.read_csv(project.data), out=project.out)
    parameters = server.flow_run(record.run.flow_run_id)["parameters"]
    assert (parameters["spec"], parameters["source"]) == ("<Spec>", "<DataFrame>")

    state = project.run(secret, unattended=True, return_state=True)
    run = str(state.state_details.flow_run_id)
    assert state.name == "Refused"
    told = [
        server.flow_run(run),
        server.task_runs(run),
        wait_for(lambda: server.events(project.name)[1:]),
        wait_for(lambda: server.post("/logs/filter", logs={"flow_run_id": {"any_": [run]}})),
        [path.read_bytes() for path in project.out.rglob("*") if path.is_file()],
    ]
    assert "hunter2" not in str(told)


def test_an_unattended_run_on_the_same_spec_and_table_decides_nothing(project):
    first = project.run(unattended=True)
    pd.read_csv(project.data).to_parquet(project.folder / "copy.parquet")
    state = project.run(project.folder / "copy.parquet", unattended=True, return_state=True)
    assert (state.name, state.result()) == ("Unchanged", first)
    assert len(project.run_folders()) == 1

    project.run()
    assert len(project.run_folders()) == 2, "a run that is asked for always runs"
    project.write_spec(goal="explain")
    project.run(unattended=True)
    assert len(project.run_folders()) == 3


def test_unattended_runs_report_a_bad_file_once_and_take_it_when_mended(project):
    rows = project.data.read_text()
    for content, code in ((b"PK\x03\x04 broken", "unusable-data"), (f"{rows}oops,1\n".encode(), "mixed-column")):
        project.data.write_bytes(content)
        for _ in range(2):
            with pytest.raises(Refused, match=code):
                project.run(unattended=True)
    assert len(project.run_folders()) == 2
    project.data.write_text(f"{rows},1\n")
    assert project.run(unattended=True).status == "selected"


def test_the_incumbent_stays_until_it_is_clearly_beaten_and_events_say_so(project, server):
    project.write_spec(hold={"loss": 0})
    steps = [
        project.run(),
        project.run(project.write_data("same.csv", seed=2)),
        project.run(project.write_data("bent.csv", bend=2, shift=2)),
    ]
    assert [(step.incumbent.action, step.incumbent.serving) for step in steps] == [
        ("first", LINE),
        ("keep", LINE),
        ("replace", PARABOLA),
    ]
    assert [past.run for past in steps[2].incumbent.history] == [step.run.id for step in steps[:2]]
    wait_for(lambda: len(server.events(project.name)) >= 8)
    sent = [event for event in server.events(project.name) if event["event"] != "parsimony.deployed"]
    assert [event["event"].removeprefix("parsimony.") for event in sent] == [*["selected"] * 3, "replaced", "drift"]
    assert (sent[3]["payload"]["previous"], sent[3]["payload"]["serving"]) == (LINE, PARABOLA)
    assert "x" in sent[4]["payload"]["columns"]


def test_a_retried_run_reuses_its_finished_batches(project, server, monkeypatch):
    from prefect.settings import get_current_settings

    storage = get_current_settings().results.local_storage_path
    kept_before, decide, attempts = set(storage.glob("parsimony-*/*")), confirmation.decide, []

    def failing_once(study, board):
        attempts.append(set(storage.glob("parsimony-*/*")) - kept_before)
        if len(attempts) == 1:
            raise MemoryError
        return decide(study, board)

    monkeypatch.setattr(confirmation, "decide", failing_once)
    record = select_model.with_options(retries=1)(project.spec, out=project.out)
    batches = [run for run in server.task_runs(record.run.flow_run_id) if run["name"].startswith(("crit", "cross"))]
    count = len(attempts[0])
    assert sorted(run["state_name"] for run in batches) == ["Cached"] * count + ["Completed"] * count
    assert count >= 2
    assert set(storage.glob("parsimony-*/*")) == kept_before, "they are dropped when the run has its folder"
    monkeypatch.setattr(confirmation, "decide", decide)
    assert comparable(record) == comparable(select(project.spec))
