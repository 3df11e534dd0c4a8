"""The Prefect server that a run uses when none is configured. Prefect is imported late, to let it start first."""

import atexit
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from uuid import UUID

from prefect_parsimony.schema.errors import ParsimonyError

START_SECONDS = 600
TASK_STATE_SECONDS = 60


class ServerError(ParsimonyError):
    """A Prefect server, or a Dask cluster, is needed and cannot be reached."""


class EmbeddedServer:
    """One server process, on loopback, for the life of this one."""

    def __init__(self) -> None:
        self.url: str | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._starting = threading.RLock()

    def launch(self, settings: Mapping[str, str] | None = None) -> None:
        """Start the process without waiting for it. It ends at once if it finds another server configured."""
        with self._starting:
            if self._process and self._process.poll() is None:
                return
            self.url = None
            self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the server
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.server_process"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._log,
                env={**os.environ, **(settings or {}), "DO_NOT_TRACK": "1", "PREFECT_SERVER_UI_ENABLED": "false"},
                start_new_session=True,  # after Ctrl-C it still has a crash to record
            )
            atexit.register(self._stop, self._process)

    def address(self, settings: Mapping[str, str]) -> str:
        """The API's URL, once the server answers."""
        with self._starting:
            self.launch(settings)
            assert self._process and self._process.stdout
            if not self.url:
                timeout = threading.Timer(START_SECONDS, self._process.kill)
                timeout.daemon = True
                timeout.start()
                self.url = self._process.stdout.readline().decode().strip()
                timeout.cancel()
            if not self.url:
                self._log.seek(0)
                said = [line for line in self._log.read().decode(errors="replace").splitlines() if "Error" in line]
                raise ServerError(
                    f"The embedded Prefect server did not start ({said[-1] if said else 'it gave no reason'}). "
                    "Set PREFECT_HOME to a new folder that you can write to, or PREFECT_API_URL to a running server."
                )
            return self.url

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        try:
            process.communicate(timeout=30 if self.url else 0)
        except subprocess.TimeoutExpired:
            # One that is still starting may be creating its database. It stops by itself when that is done.
            if self.url:
                process.kill()


SERVER = EmbeddedServer()


@contextmanager
def any_server() -> Iterator[None]:
    """Use the configured server, or that of the flow around us, or else the embedded one."""
    from prefect.runtime import flow_run, task_run
    from prefect.settings import PREFECT_API_URL, get_current_settings, temporary_settings

    settings = get_current_settings()
    if settings.api.url or flow_run.id or task_run.id:
        yield
        return
    with temporary_settings({PREFECT_API_URL: SERVER.address(settings.to_environment_variables(exclude_unset=True))}):
        yield


def is_embedded() -> bool:
    """Whether the server in use ends with this process: ours, or the one that Prefect starts for a parent flow."""
    from prefect.settings import get_current_settings

    return get_current_settings().api.url in (None, SERVER.url)


@contextmanager
def without_retries() -> Iterator[None]:
    """Prefect's client otherwise tries each request to a lost server again for a minute."""
    from prefect_parsimony.runtime.prefect_internals import client_settings

    with client_settings(max_retries=0):
        yield


def await_task_states(task_runs: Collection[UUID]) -> None:
    """Task states reach a server as events, and one that stops too soon loses them."""
    import httpx
    from prefect import get_client

    ended = {"type": {"any_": ["COMPLETED", "FAILED", "CRASHED", "CANCELLED"]}}
    query = {"task_runs": {"id": {"any_": [str(run) for run in task_runs]}, "state": ended}}
    deadline = time.monotonic() + TASK_STATE_SECONDS
    with suppress(httpx.HTTPError), without_retries(), get_client(sync_client=True) as client:
        while client.request("POST", "/task_runs/count", json=query).json() < len(task_runs):
            if time.monotonic() > deadline:
                return
            time.sleep(0.1)
