"""Whatever stops a run, the history stays readable, the serving model stays right, and the next run succeeds."""

import errno
import multiprocessing
import signal
import sys
from pathlib import Path

import pytest
from projects import CURVE, LINE, PARABOLA
from services import PATIENCE, running, wait_for

from prefect_parsimony import load_model
from prefect_parsimony.production.history import StorageError
from prefect_parsimony.production.storage import place

pytestmark = pytest.mark.usefixtures("server", "quick_reports")

BATCHES, PLACE = "prefect_parsimony.selection.work.batches", "prefect_parsimony.production.storage.place"


def killed_at(project, url, module, function, call=1):
    import accidents

    context = multiprocessing.get_context("forkserver")  # the imports are paid for once
    context.set_forkserver_preload(["prefect_parsimony.flows.selection"])
    process = context.Process(target=accidents.killed_at, args=(project, url, module, function, call))
    process.start()
    process.join(PATIENCE)
    assert process.exitcode == -signal.SIGKILL


def assert_serving(project, name, runs):
    assert [run.faults() for run in project.history.runs()] == [[]] * runs
    assert len(project.run_folders()) == runs
    assert load_model(project.out / project.name).name == name


def test_sigkill_at_any_point(project, server):
    project.run()
    project.write_data(bend=CURVE)
    for point in (
        (BATCHES, "cross_validate"),
        (PLACE, "_write_durably", 1),
        (PLACE, "_write_durably", 4),
        (PLACE, "_sync_folder"),  # every file is written, and the folder is not yet renamed
    ):
        killed_at(project, server.url, *point)
        assert_serving(project, LINE, runs=1)

    record = project.run()
    assert_serving(project, PARABOLA, runs=2)
    assert not (project.out / project.name / place.STAGING).exists()
    batches = [run for run in server.task_runs(record.run.flow_run_id) if run["name"].startswith(("crit", "cross"))]
    assert {run["state_name"] for run in batches} == {"Cached"}, "the killed runs' batches are reused"

    killed_at(project, server.url, "prefect_parsimony.flows.batch_cache", "clear")  # just after the rename
    assert_serving(project, PARABOLA, runs=3)
    assert project.run().incumbent.action == "keep"


ENDLESS_BATCHES = """
import hashlib, pathlib, signal, sys
from prefect_parsimony.selection.work import batches
from prefect_parsimony.cli import main, run
from prefect_parsimony.flows import select_model

def endless(study, batch):
    pathlib.Path("working").touch()
    while True:
        hashlib.pbkdf2_hmac("sha512", b"", b"", {rounds})

batches.cross_validate, run.STOP_SECONDS = endless, {seconds}
signal.signal(signal.SIGINT, signal.default_int_handler)  # a shell's background job ignores it
sys.exit({call})
"""
COMMAND = "main(['run', 'spec.yaml'])"


@pytest.mark.parametrize(
    ("call", "rounds", "seconds", "status"),
    [(COMMAND, 10, 9999, 130), ("select_model('spec.yaml')", 10, 9999, -signal.SIGINT), (COMMAND, 2**31 - 1, 0.1, 130)],
    ids=["command", "python", "compiled code"],
)
def test_the_first_ctrl_c_stops_batches_that_would_never_end(call, rounds, seconds, status, project, server):
    log = project.folder / "log"
    with running(
        sys.executable, "-c", ENDLESS_BATCHES.format(call=call, rounds=rounds, seconds=seconds), log=log
    ) as process:
        wait_for((project.folder / "working").exists, log)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == status
    assert project.run_folders() == []
    started = {"start_time": {"is_null_": False}}  # other tests leave scheduled runs on the server
    (latest,) = server.post("/flow_runs/filter", flow_runs=started, sort="START_TIME_DESC", limit=1)
    assert latest["state_name"] == "Crashed"
    assert call != COMMAND or "Traceback" not in log.read_text()


SERVER_GOES = """
import os, sys
from projects import render_quickly
from services import Relay, Server
from prefect_parsimony.selection import lineup
from prefect_parsimony.cli import main
from prefect_parsimony.flows import progress, selection
from prefect.settings import PREFECT_API_URL, temporary_settings

relay, line_up = Relay(Server(os.environ["PREFECT_API_URL"], None)), lineup.line_up
lineup.line_up = lambda study: relay.cut() or line_up(study)
progress.ARTIFACT_SECONDS = selection.SERVER_WAIT_SECONDS = 0
render_quickly()
with temporary_settings({PREFECT_API_URL: relay.url}):
    {call}
"""


@pytest.mark.parametrize(
    ("call", "last_words"),
    [
        (f"sys.exit({COMMAND})", "Report: "),
        ("print('Got', selection.select_model('spec.yaml').chosen, flush=True); os._exit(0)", f"Got {LINE}"),
    ],
    ids=["command", "python"],
)
def test_a_run_whose_server_goes_away_says_that_it_is_stored_and_ends(call, last_words, project, server):
    log, script = project.folder / "log", SERVER_GOES.replace("{call}", call)
    # With so many retries, one request that is left to them would never end.
    env = {"PYTHONPATH": str(Path(__file__).parents[1]), "PREFECT_CLIENT_MAX_RETRIES": "1000"}
    if COMMAND in call:
        env["PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL"] = "CRITICAL"  # the command sets it, but here Prefect loads first
    with running(sys.executable, "-c", script, log=log, env=env) as process:
        assert process.wait(PATIENCE) == 0, log.read_text()
    assert_serving(project, LINE, runs=1)
    said = log.read_text()
    assert f"The run is stored in {project.run_folders()[0]}" in said
    assert "was not told of this run" in said
    assert last_words in said
    assert call.startswith("print") or not any(noise in said for noise in ("Traceback", "Error logging", "Event("))


@pytest.mark.parametrize("room", [0, 3])
def test_a_full_disk(room, project, monkeypatch):
    """The disk takes `room` files, and then part of one."""
    project.run()
    project.write_data(bend=CURVE)
    write, written = place._write_durably, []

    def filling(path, content):
        written.append(path)
        write(path, content if len(written) <= room else content[:10])
        if len(written) > room:
            raise OSError(errno.ENOSPC, "")

    with monkeypatch.context() as patch:
        patch.setattr(place, "_write_durably", filling)
        with pytest.raises(StorageError, match="No space left on device"):
            project.run()
    assert_serving(project, LINE, runs=1)
    assert not any(path.exists() for path in written), "the space is given back"
    project.run()
    assert_serving(project, PARABOLA, runs=2)
