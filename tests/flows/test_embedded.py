"""Runs on a machine that has never seen Prefect, with no server configured."""

import sqlite3
import subprocess
import sys
from contextlib import ExitStack, closing

import psutil
import pytest
from prefect.settings import Settings
from services import PATIENCE, program, running, wait_for

from prefect_parsimony.production.history import History
from prefect_parsimony.runtime.server_process import asks_for_usage_reports

PYTHON_RUN = "from prefect_parsimony.flows import select_model; select_model('demo/demo.yaml', out='demo')"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("machine") / "prefect"


def test_four_runs_at_once_on_a_fresh_machine(tmp_path, home):
    """The demo, two runs of its spec and a call from Python, which all start servers on one new database."""
    from prefect_parsimony.cli import demo

    (tmp_path / "demo").mkdir()
    (tmp_path / "demo/demo.yaml").write_text(demo.SPEC + "assess: false\n")
    (tmp_path / "demo/demo.csv").write_text(demo.simulated_data())
    run = [program("parsimony"), "run", "demo/demo.yaml", "--out", "demo"]
    commands = [[program("parsimony"), "demo", "--out", "demo"], run, run, [sys.executable, "-c", PYTHON_RUN]]
    logs = [tmp_path / f"{number}.log" for number in range(4)]
    with ExitStack() as stack:
        processes = [
            stack.enter_context(running(*command, log=log, env={"PREFECT_HOME": str(home)}))
            for command, log in zip(commands, logs, strict=True)
        ]
        statuses = [process.wait(PATIENCE) for process in processes]
    said = [log.read_text() for log in logs]
    assert statuses == [0] * 4, said
    assert not any(word in text for text in said for word in ("Traceback", "ERROR", "Starting temporary server")), said
    assert all(text.splitlines()[-1].startswith("Report: ") for text in said[:3]), said

    runs = History.of("demo", tmp_path / "demo").runs()
    records = [run.record() for run in runs]
    assert [record.incumbent.action for record in records] == ["first", "keep", "keep", "keep"]
    assert {record.incumbent.serving for record in records} == {"degree 2"}
    assert all(run.read("report.pdf").startswith(b"%PDF") and b"<html" in run.read("report.html") for run in runs)

    with closing(sqlite3.connect(home / "prefect.db")) as database:
        for record in records:
            key = [record.run.flow_run_id]
            tasks = database.execute("select name, state_type from task_run where flow_run_id = ?", key).fetchall()
            assert {state for _, state in tasks} == {"COMPLETED"}
            assert {"read", "criteria", "decide", "store", "publish"} <= {name.rpartition("-")[0] for name, _ in tasks}
            last_log = "select count(*) from log where flow_run_id = ? and task_run_id is null and message like 'Fin%'"
            assert database.execute(last_log, key).fetchone() == (1,)
        assert database.execute("select count(*) from events where event = 'parsimony.selected'").fetchone() == (4,)


def test_the_server_stops_when_its_parent_is_killed(home, monkeypatch):
    monkeypatch.setenv("PREFECT_HOME", str(home))
    script = "from prefect_parsimony.runtime.embedded import SERVER; print(SERVER.address({}), flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().startswith(b"http://127.0.0.1:")
        (child,) = psutil.Process(parent.pid).children()
        parent.kill()
    wait_for(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize(("setting", "expected"), [(None, False), ("false", False), ("true", True)])
def test_usage_reports_are_sent_only_on_request(setting, expected, monkeypatch):
    monkeypatch.delenv("PREFECT_SERVER_ANALYTICS_ENABLED")
    if setting:
        monkeypatch.setenv("PREFECT_SERVER_ANALYTICS_ENABLED", setting)
    assert asks_for_usage_reports(Settings()) is expected
