"""What a run through the flow does to the model in force, and how it says so."""

import shlex

import numpy as np
import pandas as pd
import pytest
from projects import CURVE, LINE, PARABOLA, Project
from s3_server import s3  # noqa: F401
from services import wait_for
from stores import Stores, rows_of

from prefect_parsimony import ParsimonyError, load_model
from prefect_parsimony.flows import select_model
from prefect_parsimony.production.history import StorageError
from prefect_parsimony.selection import procedure
from prefect_parsimony.selection.decision import confirmation

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


def in_force(project):
    return load_model(project.out / project.name)


def verdict_artifact(server, record):
    found = server.post("/artifacts/filter", flow_runs={"id": {"any_": [record.run.flow_run_id]}})
    return next(artifact["data"] for artifact in found if artifact["type"] == "markdown")


def test_flipped_labels_are_held_until_someone_answers(tmp_path, server, parsimony):
    project, generator = Project.create(tmp_path / "a project"), np.random.default_rng(0)

    def run(flipped):
        x = generator.normal(size=300)
        event = (3 * x + generator.logistic(size=300) > 0) != flipped
        pd.DataFrame({"x": x, "y": np.where(event, "yes", "no")}).to_csv(project.data, index=False)
        return parsimony("run", project.spec, "--out", project.out)

    assert run(flipped=False).status == 0
    before = in_force(project).files()
    answer = run(flipped=True)
    record = project.history.runs()[-1].record()
    why = record.incumbent.holds[0]
    assert (answer.status, why.message in answer.out) == (5, True)
    assert in_force(project).files() == before
    assert server.flow_run(record.run.flow_run_id)["state_name"] == "Held"
    assert verdict_artifact(server, record).split("\n\n")[1].startswith("The run is held")
    assert why.message in verdict_artifact(server, record)
    (event,) = wait_for(lambda: [sent for sent in server.events(project.name) if sent["event"] == "parsimony.held"])
    assert (why.message in event["payload"]["message"], why.key in event["payload"]["codes"]) == (True, True)
    assert [sent["event"] for sent in server.events(project.name)].count("parsimony.selected") == 1

    repeat = project.run(unattended=True, return_state=True)
    assert (repeat.name, repeat.result(), len(project.run_folders())) == ("Held", record, 2)

    (command,) = (shlex.split(line) for line in answer.out.splitlines() if "parsimony approve" in line)
    assert parsimony(*command[1:]).status == 0
    assert in_force(project).files() != before
    assert project.run(unattended=True, return_state=True).name == "Unchanged"


def test_a_run_that_is_held_at_its_second_attempt_gives_its_record(project, monkeypatch):
    project.run()
    decide, failures = confirmation.decide, [MemoryError()]

    def failing_once(study, board):
        if failures:
            raise failures.pop()
        return decide(study, board)

    monkeypatch.setattr(confirmation, "decide", failing_once)
    record = select_model.with_options(retries=1)(project.spec, project.write_data(rows=20), project.out)
    assert record.incumbent.action == "hold"


def test_a_first_run_says_that_the_deployed_model_is_not_the_chosen_one(project, server, parsimony):
    neighbours = {"name": "neighbours", "formula": "y ~ x", "estimator": "KNeighborsRegressor"}
    project.write_spec(candidates=[{"name": LINE, "formula": "y ~ x"}, neighbours])
    answer = parsimony("run", project.spec, "--data", project.write_data(bend=3), "--out", project.out)
    record = project.history.runs()[0].record()
    assert (record.chosen, record.incumbent.serving) == ("neighbours", LINE)
    assert record.incumbent.stand_in.message in answer.out
    assert record.incumbent.stand_in.message in verdict_artifact(server, record)


@pytest.mark.parametrize(("bad", "action"), [({"bend": CURVE, "seed": 2}, "replace"), ({"rows": 20}, "hold")])
def test_good_data_after_bad_puts_the_good_model_back(bad, action, project):
    project.write_spec(incumbent={"criterion_margin": 0, "se_margin": 0})
    project.run(unattended=True)
    new = pd.DataFrame({"x": [-2.0, 0.0, 2.0]})
    good = in_force(project).predict(new)
    assert project.run(project.write_data("bad.csv", **bad), unattended=True).incumbent.action == action
    assert project.run(project.data, unattended=True, return_state=True).name == "Completed"
    assert in_force(project).predict(new).tolist() == pytest.approx(good.tolist())
    assert project.run(unattended=True, return_state=True).name == "Unchanged"


def test_a_return_to_an_earlier_spec_puts_its_model_back(project):
    for name, formula in ((LINE, "y ~ x"), (PARABOLA, "y ~ x + I(x^2)"), (LINE, "y ~ x")):
        project.write_spec(candidates=[{"name": name, "formula": formula}])
        assert project.run(unattended=True, return_state=True).name == "Completed"
        assert in_force(project).name == name


def test_a_spec_does_not_take_over_another_job_s_history(tmp_path, parsimony, monkeypatch):
    out = tmp_path / "runs"
    for job in ("price", "churn"):
        (tmp_path / job).mkdir()
        Project.create(tmp_path / job).write_data(seed=len(job), bend=job == "churn")
        spec = "data: {source: data.csv}\nresponse: y\nassess: false\ncandidates: [{formula: y ~ x}]\n"
        (tmp_path / job / "job.yaml").write_text(spec)
    select_model(tmp_path / "price/job.yaml", out=out, unattended=True)
    before = load_model(out / "job").files()

    monkeypatch.delattr(procedure, "read")  # it stops before any work
    with pytest.raises(ParsimonyError, match="history of another job"):
        select_model(tmp_path / "churn/job.yaml", out=out, unattended=True)
    answer = parsimony("run", tmp_path / "churn/job.yaml", "--out", out)
    assert (answer.status, "price/job.yaml" in answer.err) == (2, True)
    assert load_model(out / "job").files() == before


def test_a_store_that_cannot_be_written_stops_the_run_before_any_work(project, s3, monkeypatch):  # noqa: F811
    monkeypatch.setenv("HOME", str(project.folder))  # for the lock of a remote history
    s3.only = "team/"
    assert project.run(out=f"{s3.url}/team/runs").chosen == load_model(f"{s3.url}/team/runs/{project.name}").name

    monkeypatch.delattr(procedure, "read")
    s3.read_only = True
    with pytest.raises(StorageError, match="Permission denied"):
        project.run(out=f"{s3.url}/team/runs")
    s3.only, s3.read_only = None, False
    with pytest.raises(StorageError, match="no bucket 'mistyped'"):
        project.run(out="s3://mistyped/runs")


@pytest.mark.parametrize("was_read", [True, False])
@pytest.mark.parametrize("by", [None, "store"])
def test_a_schedule_does_not_go_back_to_the_spec_s_untouched_table(tmp_path, by, was_read):
    def run(source=None):
        return stores.run(source, unattended=True, return_state=True).name

    stores = Stores.create(tmp_path)
    stores.write_spec(by=by)
    stores.write_data("a")
    if was_read:
        assert run() == "Completed"
    rows_of("a", seed=5).to_csv(tmp_path / "june.csv", index=False)
    assert run(tmp_path / "june.csv") == "Completed"
    june = in_force(stores).version
    if was_read:
        stores.data.touch()
    assert (run(), in_force(stores).version) == ("Superseded", june)
    stores.write_data(rows_of("a", seed=6))
    assert run() == "Completed"
