"""`parsimony serve`, a worker and an automation, against a real Prefect server."""

import os
import re
import shlex
import shutil
import signal
import subprocess
from functools import partialmethod
from pathlib import Path
from unittest import mock
from unittest.mock import AsyncMock

import pytest
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.events import AutomationCore, EventTrigger
from prefect.runner import Runner
from prefect.states import Crashed
from projects import CURVE, LINE, PARABOLA, Project
from s3_server import s3  # noqa: F401
from services import PATIENCE, free_port, program, running, wait_for

from prefect_parsimony import Refused, load_model
from prefect_parsimony.cli import build_parser
from prefect_parsimony.flows import deployment as deploying
from prefect_parsimony.flows.names import FLOWS
from prefect_parsimony.production.history.links import form_of
from prefect_parsimony.selection import lineup

DEPLOY = Path(__file__).parents[2] / "deploy"


def test_a_served_spec_runs_on_files_on_events_and_on_its_schedule(project, server, parsimony):
    """One story, since every run of a deployment costs a new process."""
    inbox, log = project.folder / "inbox", project.folder / "serve.log"
    serve = program("parsimony"), "serve", "spec.yaml", "--watch", "inbox", "--settle", "0.5", "--out", "runs"

    def ended(count):
        wait_for(lambda: len(server.flow_runs(project.name)) >= count, log)
        return server.flow_runs(project.name)

    inbox.mkdir()
    (inbox / "bad.xlsx").write_bytes(b"PK\x03\x04 cut short")  # it arrives while nothing is served
    with running(*serve, log=log) as process:
        assert ended(1)[0]["state_name"] == "Refused"
        shutil.copy(project.data, inbox / "may.csv")
        assert ended(2)[1]["state_name"] == "Completed"
        shutil.copy(inbox / "may.csv", inbox / "copy of may.csv")
        assert ended(3)[2]["state_name"] == "Unchanged"
        refused, selected = project.history.runs()
        assert b"bad.xlsx" in refused.read("report.html")
        assert selected.manifest.summary.serving == LINE

        increment = project.write_data("increment.csv", seed=2, rows=10)
        shutil.copy(increment, inbox)
        assert (ended(4)[3]["state_name"], ended(4)[3]["state_type"]) == ("Held", "FAILED")
        wait_for(lambda: any("Held" in file.read_text() for file in project.out.glob("*/arrivals/*.json")), log)
        assert load_model(project.out / project.name).files() == selected.model().files()

        bent = project.write_data(bend=CURVE)
        assert parsimony("trigger", project.spec, "--data", bent).status == 0
        assert ended(5)[4]["parameters"]["source"] == str(bent)
        assert load_model(project.out / project.name).name == PARABOLA
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE) == 0

    with running(*serve, "--interval", "2", log=log):
        scheduled = ended(6)[5]
    with get_client(sync_client=True) as client:  # or the server goes on scheduling it through all later tests
        client.delete_deployment(scheduled["deployment_id"])
    assert (scheduled["auto_scheduled"], scheduled["state_name"]) == (True, "Unchanged")
    assert len(project.history.runs()) == 4
    assert log.read_text().count("has arrived") == 4, "the restart runs no file again"
    assert "Traceback" not in log.read_text()


def test_stacked_files_are_one_table(project, server, parsimony):
    inbox, log = project.folder / "inbox", project.folder / "serve.log"
    inbox.mkdir()
    for seed, name in enumerate(("april.csv", "may.csv", "june.csv.part")):
        project.write_data(f"inbox/{name}", seed=seed, rows=40)
    options = "--watch", "inbox", "--stack", "--settle", "0.5", "--poll", "0.2"
    with running(program("parsimony"), "serve", "spec.yaml", *options, log=log):
        wait_for(lambda: server.flow_runs(project.name), log)
        (inbox / "june.csv.part").rename(inbox / "june.csv")
        wait_for(lambda: server.flow_runs(project.name)[1:], log)
    assert [run["state_name"] for run in server.flow_runs(project.name)] == ["Completed"] * 2, log.read_text()
    runs = project.history.runs()
    assert [run.manifest.summary.rows for run in runs] == [80, 120]
    assert parsimony("verify", runs[-1].place).status == 0


def test_a_restart_keeps_the_times_of_an_interval(project, server, parsimony, monkeypatch):
    monkeypatch.setattr(Runner, "start", AsyncMock())

    def served(interval):
        assert parsimony("serve", project.spec, "--interval", interval).status == 0
        found = server.deployments(project.name)["select-model"]
        return [(entry["schedule"], entry["active"]) for entry in found["schedules"]]

    ((first, active),) = served("7d")
    assert served("7d") == [(first, True)]
    ((changed, _),) = served("14d")
    assert active
    assert (changed["interval"], changed["anchor_date"] > first["anchor_date"]) == (14 * 86400, True)


def test_trigger_finds_its_automation_past_the_first_page(project, server, parsimony, monkeypatch):
    """Pages of 2 stand for the server's 200."""
    monkeypatch.setattr(
        SyncPrefectClient, "read_automations", partialmethod(SyncPrefectClient.read_automations, limit=2)
    )

    def create(name, resource, enabled):
        trigger = EventTrigger(expect={"parsimony.data.arrived"}, match={"prefect.resource.id": resource})
        return client.create_automation(AutomationCore(name=name, enabled=enabled, trigger=trigger, actions=[]))

    with get_client(sync_client=True) as client:
        made = [create("the oldest, and last by name", f"parsimony.spec.{project.name}", True)]
        try:
            made += [create(f"another {number}", "another", False) for number in range(4)]
            assert made[0] not in [automation.id for automation in client.read_automations()]
            assert parsimony("trigger", project.spec).status == 0
        finally:
            for automation in made:
                client.delete_automation(automation)


def test_a_missing_bucket_is_not_watched(project, server, parsimony, s3):  # noqa: F811
    answer = parsimony("serve", project.spec, "--watch", "s3://mistyped/inbox")
    assert (answer.status, "no bucket 'mistyped'" in answer.err) == (2, True)


def test_a_worker_runs_the_deployment_of_prefect_yaml_after_a_stopped_serve(project, server, parsimony, tmp_path):
    def deployment():
        return server.deployments(project.name)["select-model"]

    with mock.patch.object(Runner, "start", AsyncMock()):
        assert parsimony("serve", project.spec, "--interval", "7d").status == 0
    with get_client(sync_client=True) as client:
        client.pause_deployment(deployment()["id"])  # as the runner does when it stops
    log = tmp_path / "worker.log"
    env = {"PARSIMONY_NAME": project.name, "PARSIMONY_SPEC": str(project.spec), "PARSIMONY_OUT": str(project.out)}
    worker = program("prefect"), "worker", "start", "--pool", "parsimony", "--type", "process"
    with running(*worker, log=log, env={"PREFECT_WORKER_QUERY_SECONDS": "1"}):
        wait_for(lambda: server.post("/work_pools/filter"), log)
        deploy = [program("prefect"), "--no-prompt", "deploy", "--all", "--prefect-file", DEPLOY / "prefect.yaml"]
        subprocess.run(deploy, env=os.environ | env, cwd=tmp_path, check=True)
        assert (deployment()["paused"], [each["active"] for each in deployment()["schedules"]]) == (False, [True])
        assert server.deployments(project.name).keys() == {*FLOWS}
        assert server.triggers(project.name) == {
            "parsimony.data.arrived": "select-model",
            "parsimony.batch.arrived": "score-model",
            "parsimony.outcomes.arrived": "monitor-model",
        }
        assert parsimony("trigger", project.spec).status == 0
        (run,) = wait_for(lambda: server.flow_runs(project.name), log)
    assert (run["state_name"], run["work_pool_name"]) == ("Completed", "parsimony"), log.read_text()
    assert project.history.runs()[0].record().run.flow_run_id == run["id"]
    assert server.deployments(project.name)["review-model"]["id"] in form_of(project.history.place).url


def test_each_flow_is_deployed_on_its_own_schedule_and_event(project, server, parsimony, monkeypatch):
    monkeypatch.setattr(Runner, "start", AsyncMock())
    assert parsimony("serve", project.spec).status == 0
    before = server.deployments(project.name)
    assert before.keys() == {"select-model", "review-model"}

    scoring = {"source": "new.csv", "destination": "scores.csv"}
    project.write_spec(data={"source": "data.csv", "id": "id"}, scoring=scoring, monitoring={"source": "late.csv"})
    options = "--cron", "0 6 1 1 *", "--score", "0 2 1 1 *", "--monitor", "300d", "--reselect"
    assert parsimony("serve", project.spec, *options).status == 0
    found = server.deployments(project.name)
    when = {flow: [entry["schedule"] for entry in each["schedules"]] for flow, each in found.items()}
    assert {flow: [each.get("cron") or each["interval"] for each in some] for flow, some in when.items()} == {
        "select-model": ["0 6 1 1 *"],
        "score-model": ["0 2 1 1 *"],
        "monitor-model": [300 * 86400],
        "review-model": [],
    }
    assert found["select-model"]["id"] == before["select-model"]["id"]
    assert server.triggers(project.name) == {
        "parsimony.data.arrived": "select-model",
        "parsimony.degraded": "select-model",
        "parsimony.batch.arrived": "score-model",
        "parsimony.outcomes.arrived": "monitor-model",
    }
    assert parsimony("serve", project.spec).status == 0
    assert "parsimony.degraded" not in server.triggers(project.name)


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="systemd is not installed")
def test_the_systemd_unit_verifies_and_its_command_parses(tmp_path):
    unit = (DEPLOY / "parsimony.service").read_text()
    path, *arguments = shlex.split(re.search(r"^ExecStart=(.*)", unit, re.MULTILINE)[1])
    assert build_parser().parse_args(arguments).reports == ("127.0.0.1", 8080)
    (copy := tmp_path / "parsimony.service").write_text(unit.replace(path, program("parsimony")))
    verified = subprocess.run(["systemd-analyze", "verify", "--man=no", copy], capture_output=True, text=True)
    assert (verified.returncode, copy.name in verified.stderr) == (0, False), verified.stderr


def test_each_outcome_reaches_a_webhook_once_and_as_text(
    tmp_path, server, parsimony, webhook, quick_reports, monkeypatch
):
    url, posted = webhook
    loud = "<!channel> {{ 1 + 1 }} {{url}}"
    candidates = [{"name": LINE, "formula": "y ~ x"}, {"name": loud, "formula": "y ~ x + I(x^2)"}]
    project = Project.create(
        tmp_path, candidates=candidates, approval="required", report={"base_url": "https://r.example/runs"}
    )
    monkeypatch.setenv("TEAM_HOOK", url)
    for _ in range(2):
        assert parsimony("notify", project.spec, "--webhook-env", "TEAM_HOOK").status == 0
    automations = [found for found in server.post("/automations/filter") if project.name in found["name"]]
    assert len(automations) == len({found["name"] for found in automations}) == 3
    assert "hunter2" not in str([automations, server.post("/block_documents/filter")])

    parameters = {"spec": str(project.spec), "out": str(project.out)}
    review = deploying.describe(project.name, parameters, None, "review-model").apply()
    project.run()
    held = project.run(project.write_data(bend=2, shift=2))
    assert (
        parsimony("approve", project.out / project.name, "--override-hold", "--reason", "the curve is real").status == 0
    )
    with pytest.raises(Refused):
        project.run(project.break_data())
    monkeypatch.setattr(lineup, "line_up", lambda study: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        project.run(project.write_data(seed=3))
    with get_client(sync_client=True) as client:  # as when a worker cannot start the run's process
        unstarted = client.create_flow_run_from_deployment(
            review, parameters=dict.fromkeys(("version", "reviewer", "reason"), "x") | {"decision": "reject"}
        )
        client.set_flow_run_state(unstarted.id, Crashed(message="No <b>room</b>."), force=True)
    wait_for(lambda: len(posted) >= 6 and any("crashed" in text for text in posted))
    by_kind = {re.split("[ .]", text.splitlines()[0])[-1]: text for text in posted}
    assert (sorted(by_kind), len(posted)) == (["crashed", "failed", "held", "refused", "replaced", "selected"], 6)
    assert f"https://r.example/runs/{project.name}/{held.run.id}/report.html" in by_kind["held"]
    assert re.search(rf"/deployments/deployment/{review}/run\?\S+{held.run.id}-proposal", by_kind["held"])
    assert ("waits for approval" in by_kind["held"], "columns drifted" in by_kind["held"]) == (True, True)
    assert by_kind["crashed"].startswith(f"{project.name}: review-model crashed\nNo ＜b＞room")
    assert ("ZeroDivisionError" in by_kind["failed"], "/flow-run/" in by_kind["failed"]) == (True, True)
    assert any("＜!channel＞ { { 1 + 1 }} { {url}}" in text for text in posted)
    assert not any("<!channel>" in text or "hunter2" in text for text in posted)


def test_an_event_that_was_asked_for_alone_is_sent_though_a_more_urgent_one_was_not(
    project, server, parsimony, webhook, quick_reports, monkeypatch
):
    url, posted = webhook
    monkeypatch.setenv("TEAM_HOOK", url)
    for options in ((), ("--on", "drift")):
        assert parsimony("notify", project.spec, "--webhook-env", "TEAM_HOOK", *options).status == 0
    assert len([found for found in server.post("/automations/filter") if project.name in found["name"]]) == 1
    project.run()
    assert project.run(project.write_data(bend=2, shift=2)).is_held
    assert [text.splitlines()[0] for text in wait_for(lambda: posted)] == [f"{project.name}: parsimony.drift"]


@pytest.mark.parametrize("command", ["serve", "trigger"])
def test_without_a_server_it_says_how_to_start_one(command, project, parsimony):
    answer = parsimony(command, project.spec)
    assert answer.status == 2
    assert "prefect server start" in answer.err


def test_a_server_that_does_not_answer_is_named(project, parsimony):
    from prefect.settings import PREFECT_API_URL, PREFECT_CLIENT_MAX_RETRIES, temporary_settings

    url = f"http://127.0.0.1:{free_port()}/api"
    with temporary_settings({PREFECT_API_URL: url, PREFECT_CLIENT_MAX_RETRIES: 0}):
        answer = parsimony("serve", project.spec)
    assert answer.status == 2
    assert f"No Prefect server answers at {url}" in answer.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["serve", "--cron", "monthly"], "--cron is not valid"),
        (["serve", "--cron", "0 6 * * *", "--timezone", "Mars/Olympus"], "--timezone is not valid"),
        (["serve", "--interval", "0"], "not a span of time"),
        (["serve", "--watch", "no-such-folder"], "no folder"),
        (["serve", "--score", "1d"], "needs a source under `scoring`"),
        (["serve", "--monitor", "1d"], "needs `scoring`"),
        (["serve", "--reselect"], "needs `scoring` and `monitoring`"),
        (["serve", "--reports", "80800"], "is not a port"),
        (["serve", "--reports", "0", "--out", "memory://runs"], "a folder on this machine"),
        (["trigger", "--flow", "score"], "No deployment listens"),
        (["serve", "--stack"], "Name it with --watch"),
        (["serve", "--watch", ".", "--poll", "0"], "not a span of time"),
        (["serve", "--out", "memory://user:hunter2@bucket/runs"], "holds credentials"),
        (["trigger", "--data", "memory://bucket/may.csv?token=hunter2"], "holds credentials"),
        (["trigger"], "No deployment listens"),
        (["notify", "--block", "slack-webhook/absent"], "no block"),
        (["notify", "--webhook-env", "http://127.0.0.1/hunter2"], "name of an environment variable"),
    ],
)
def test_mistakes_are_explained(arguments, words, project, server, parsimony):
    answer = parsimony(arguments[0], project.spec, *arguments[1:])
    assert answer.status == 2
    assert words in answer.err
    assert "hunter2" not in answer.out + answer.err
