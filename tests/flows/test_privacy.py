"""No cell reaches the Prefect server, by any route. The caller, the terminal and the report keep the full message."""

import secrets

import pandas as pd
import pytest
from prefect import flow, get_client
from prefect.flow_engine import run_flow
from projects import Project
from services import wait_for

from prefect_parsimony import DataError, Refused, SpecError, tasks
from prefect_parsimony.flows import deployment, select_model
from prefect_parsimony.selection import lineup
from prefect_parsimony.selection.work import batches

pytestmark = pytest.mark.usefixtures("server", "quick_reports")


@pytest.fixture
def cell():
    return f"ada{secrets.token_hex(4)}"


def with_column(project, **columns):
    frame = pd.read_csv(project.data)
    frame.assign(**{name: (values * len(frame))[: len(frame)] for name, values in columns.items()}).to_csv(
        project.data, index=False
    )


def test_a_refusal_gives_the_server_codes_columns_and_counts(project, server, parsimony, cell):
    project.data.write_text(f"{project.data.read_text()}{cell}@example.com,1\n")
    answer = parsimony("run", project.spec, "--out", project.out)
    assert (answer.status, cell in answer.out) == (3, True)
    assert cell.encode() in project.history.runs()[0].read("decision.json")
    with pytest.raises(Refused, match=cell):
        project.run(unattended=True)  # the repeat of a refusal

    @flow
    def careless(step):
        step()

    def raise_another():
        try:
            tasks.select(project.spec)
        except Refused as refusal:
            raise RuntimeError("no model today") from refusal

    for step in (
        project.run,
        lambda: tasks.select.with_options(retries=1)(project.spec),
        lambda: tasks.select.submit(project.spec).result(),
    ):
        with pytest.raises(Refused, match=cell):
            careless(step)
    with pytest.raises(RuntimeError):
        careless(raise_another)

    stored = server.stored()
    assert cell not in stored
    assert "no model today" in stored
    outline = "mixed-column (columns: x; count: 1)"
    event = server.events(project.name)[0]["payload"]
    assert (event["codes"], event["columns"], outline in event["message"]) == (["mixed-column"], ["x"], True)
    run = project.history.runs()[0].record().run.flow_run_id
    assert outline in server.flow_run(run)["state"]["message"]
    (validate,) = (task for task in server.task_runs(run) if task["name"].startswith("validate"))
    assert outline in validate["state"]["message"]
    assert any(
        outline in entry["message"] for entry in server.post("/logs/filter", logs={"flow_run_id": {"any_": [run]}})
    )


def test_a_row_of_data_that_is_taken_for_the_headers_stays_private(project, server, cell):
    project.write_spec(candidates=[{"formula": "y ~ ."}])
    project.data.write_text(f"{cell},b\n" + "".join(f"{row},{row % 7}\n" for row in range(40)) + "oops,1\n")
    with pytest.raises(Refused, match=cell):
        project.run()
    assert cell not in server.stored()
    assert wait_for(lambda: server.events(project.name))[0]["payload"]["columns"] == ["y"]


def test_errors_that_quote_a_cell_stay_private(tmp_path, server, cell):
    unreadable = Project.create(tmp_path / "a", data={"source": "data.csv", "time": "day"})
    day = f"{secrets.randbelow(9) + 1}/11/2027"  # a day or a month
    with_column(unreadable, day=[day, "1/2/2027"])
    unusable = Project.create(tmp_path / "b")
    with_column(unusable, y=[cell, "other"])
    for project, kind, quoted in ((unreadable, DataError, day), (unusable, SpecError, cell)):
        with pytest.raises(kind, match=quoted):
            project.run()
        with pytest.raises(Refused, match=quoted):
            project.run(unattended=True)
    stored = server.stored()
    assert (day in stored, cell in stored) == (False, False)
    assert server.events(unreadable.name)[0]["payload"]["codes"] == ["unusable-data"]


def test_a_library_s_error_gives_the_server_its_kind_and_its_place(project, server, monkeypatch, cell):
    def choking_on_a_cell(study, batch):
        return float(cell)

    monkeypatch.setattr(batches, "cross_validate", choking_on_a_cell)
    with pytest.raises(ValueError, match=cell):
        select_model.with_options(retries=1)(project.spec, out=project.out)
    stored = server.stored()
    assert (cell in stored, "in choking_on_a_cell" in stored, "ValueError: its message" in stored) == (
        False,
        True,
        True,
    )


def test_a_deployment_prints_the_error_that_the_server_is_not_given(project, server, monkeypatch, capsys, cell):
    monkeypatch.setattr(lineup, "line_up", lambda study: float(cell))
    parameters = {"spec": str(project.spec), "out": str(project.out)}
    with get_client(sync_client=True) as client:
        run = client.create_flow_run_from_deployment(deployment.describe(project.name, parameters, None).apply())
    assert run_flow(select_model, flow_run=run, return_type="state").is_failed()
    assert f"could not convert string to float: '{cell}'" in capsys.readouterr().err
    assert cell not in server.stored()


def test_the_warnings_of_a_selected_run_are_published_without_their_labels(project, server, cell):
    with_column(project, zone=[cell, cell.upper(), "south"])
    project.write_spec(candidates=[{"formula": "y ~ x + zone"}])
    record = project.run()
    assert any(cell in found.message for found in record.findings if found.level == "warning")
    stored = server.stored()
    assert cell not in stored.lower()
    assert "similar-labels (columns: zone)" in stored
