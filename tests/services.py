"""Real processes for the tests: one Prefect server on loopback for the whole session, and our own command."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest import mock
from uuid import uuid4

import httpx
import pytest

PATIENCE = 240  # seconds; only a failing test waits that long
HTTP = httpx.Client(timeout=PATIENCE, headers={"Connection": "close"})  # each new client loads all root certificates


def wait_for(condition: Callable[[], object], log: Path | None = None):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain\n{log.read_text()[-4000:] if log else ''}"
        time.sleep(0.2)
    return found


def program(name: str) -> str:
    return str(Path(sys.executable).with_name(name))


@contextmanager
def running(*command: object, log: Path, env: dict[str, str] | None = None, cwd: Path | None = None):
    """A process in a group of its own, which is ended with all its children."""
    with log.open("ab") as output:
        process = subprocess.Popen(
            list(map(str, command)),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=os.environ | (env or {}),
            cwd=cwd or log.parent,
            start_new_session=True,
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@dataclass(frozen=True)
class Server:
    url: str
    home: Path
    auth: tuple[str, str] | None = None

    @property
    def env(self) -> dict[str, str]:
        return {"PREFECT_API_URL": self.url}

    def post(self, path: str, **body: object):
        return HTTP.post(self.url + path, json=body, auth=self.auth).raise_for_status().json()

    def flow_run(self, identifier: str) -> dict:
        return self.post("/flow_runs/filter", flow_runs={"id": {"any_": [identifier]}})[0]

    def flow_runs(self, deployment: str) -> list[dict]:
        """The runs of a deployment that have ended, oldest first."""
        ended = {"state": {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED"]}}}
        named = {"name": {"any_": [deployment]}}
        return self.post("/flow_runs/filter", deployments=named, flow_runs=ended, sort="START_TIME_ASC")

    def deployments(self, name: str) -> dict[str, dict]:
        """A spec's, by the name of their flow."""
        flows = {flow["id"]: flow["name"] for flow in self.post("/flows/filter")}
        found = self.post("/deployments/filter", deployments={"name": {"any_": [name]}})
        return {flows[deployment["flow_id"]]: deployment for deployment in found}

    def triggers(self, name: str) -> dict[str, str]:
        """The flow that each event starts for a spec."""
        flows = {deployment["id"]: flow for flow, deployment in self.deployments(name).items()}
        return {
            event: flows[action["deployment_id"]]
            for automation in self.post("/automations/filter")
            for action in automation["actions"]
            if automation["enabled"] and action.get("deployment_id") in flows
            for event in automation["trigger"]["expect"]
        }

    def task_runs(self, flow_run: str, last: str = "publish") -> list[dict]:
        """The task runs of a flow run, once its `last` one is recorded."""

        def recorded() -> list[dict]:
            runs = self.post("/task_runs/filter", flow_runs={"id": {"any_": [flow_run]}})
            return runs if any(run["name"].startswith(last) and run["end_time"] for run in runs) else []

        return wait_for(recorded)

    def stored(self) -> str:
        """Every row of every table, once all that this process has sent so far has been written."""
        from prefect import task
        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker

        with warnings.catch_warnings(action="ignore"):  # that a task outside a flow sends no logs
            last_task = task(lambda: None, name="last")(return_state=True).state_details.task_run_id
        APILogWorker.drain_all()
        EventsWorker.drain_all()
        last = str(uuid4())
        resource = {"prefect.resource.id": f"parsimony.spec.{last}"}
        event = {"id": last, "occurred": datetime.now(UTC).isoformat(), "event": "test.last", "resource": resource}
        HTTP.post(f"{self.url}/events", json=[event]).raise_for_status()
        wait_for(lambda: self.events(last))
        wait_for(lambda: self.post("/task_runs/count", task_runs={"id": {"any_": [str(last_task)]}}))
        with closing(sqlite3.connect(self.home / "prefect.db")) as database:
            tables = database.execute("select name from sqlite_master where type = 'table'").fetchall()
            return str([database.execute(f'select * from "{table}"').fetchall() for (table,) in tables])

    def events(self, spec_name: str) -> list[dict]:
        about = {"resource": {"id": [f"parsimony.spec.{spec_name}"]}, "order": "ASC"}
        return self.post("/events/filter", filter=about)["events"]


@contextmanager
def started_server(home: Path, *options: str, auth: tuple[str, str] | None = None, **settings: str) -> Iterator[Server]:
    port = free_port()
    server = Server(f"http://127.0.0.1:{port}/api", home, auth)
    env = {
        "PREFECT_HOME": str(home),
        "PREFECT_SERVER_API_PORT": str(port),  # without these, its UI and its links would lead to port 4200
        "PREFECT_SERVER_UI_API_URL": server.url,
        "PREFECT_API_BLOCKS_REGISTER_ON_START": "false",
        "PREFECT_MEMOIZE_BLOCK_AUTO_REGISTRATION": "false",
        "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "5",
        # Writing a run's events and task states in batches halves what the run costs the server.
        "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_BATCH_SIZE": "200",
        "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "0.5",
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": "200",
        "PREFECT_SERVER_SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": "1",  # it spins on a fraction of a second
        **(
            {"PREFECT_SERVER_API_AUTH_STRING": ":".join(auth), "PREFECT_API_AUTH_STRING": ":".join(auth)}
            if auth
            else {}
        ),
    }

    def answers() -> bool:
        with suppress(httpx.TransportError):
            return HTTP.get(f"{server.url}/health").is_success
        return False

    command = program("prefect"), "server", "start", "--host", "127.0.0.1", "--port", port, *options
    with running(*command, log=home / "log", env=env | settings):
        wait_for(answers, home / "log")
        yield server
        from prefect.events.worker import EventsWorker
        from prefect.logging.handlers import APILogWorker

        APILogWorker.drain_all()
        EventsWorker.drain_all()


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory) -> Iterator[Server]:
    with started_server(tmp_path_factory.mktemp("server"), "--no-ui") as server:
        yield server


@pytest.fixture
def server(prefect_server, monkeypatch) -> Iterator[Server]:
    """The session's server, configured for this process and for those that it starts."""
    from prefect.settings import PREFECT_API_URL, temporary_settings

    with temporary_settings({PREFECT_API_URL: prefect_server.url}):
        monkeypatch.setenv("PREFECT_API_URL", prefect_server.url)
        yield prefect_server


@pytest.fixture
def webhook() -> Iterator[tuple[str, list[str]]]:
    """Its URL, and the texts that are posted to it."""
    posted = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            posted.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as hook:
        threading.Thread(target=hook.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{hook.server_port}/hook/hunter2", posted
        hook.shutdown()


class Relay:
    """A way to the server, on loopback, that a test can cut as if the server had gone."""

    def __init__(self, server: Server) -> None:
        self._target = ("127.0.0.1", httpx.URL(server.url).port)
        self._sockets = [socket.create_server(("127.0.0.1", 0))]
        self.url = f"http://127.0.0.1:{self._sockets[0].getsockname()[1]}/api"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self) -> None:
        for end in self._sockets:
            with end, suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
        self._sockets = []

    def _accept(self) -> None:
        listener = self._sockets[0]
        with suppress(OSError):
            while True:
                ends = [listener.accept()[0], socket.create_connection(self._target)]
                self._sockets += ends
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=self._copy, args=pair, daemon=True).start()

    @staticmethod
    def _copy(source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while content := source.recv(65536):
                target.sendall(content)
            target.shutdown(socket.SHUT_WR)


@dataclass(frozen=True)
class Answer:
    status: int
    out: str
    err: str


@pytest.fixture
def parsimony(capsys) -> Callable[..., Answer]:
    """The command, called in this process."""
    from prefect_parsimony.cli import main

    def call(*arguments: object) -> Answer:
        capsys.readouterr()
        try:
            with mock.patch.dict(os.environ):  # the command sets variables for Prefect
                status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = int(stop.code or 0)
        return Answer(status, *capsys.readouterr())

    return call
