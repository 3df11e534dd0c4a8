"""The user's own Prefect server, which schedules, triggers and notifications need."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import UUID

import httpx
from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.events import Event
from prefect.settings import get_current_settings
from prefect.states import Crashed, State

from prefect_parsimony.runtime.embedded import ServerError, without_retries
from prefect_parsimony.schema.redaction import redact

PROBE_SECONDS = 5
HOW_TO_START = """Start one in another terminal, and point this one at it:

    PREFECT_SERVER_ANALYTICS_ENABLED=false prefect server start
    export PREFECT_API_URL=http://127.0.0.1:4200/api"""


def is_configured() -> bool:
    return bool(get_current_settings().api.url)


def ui_url() -> str | None:
    """Where a browser finds the server: PREFECT_UI_URL, or else beside the API."""
    url = get_current_settings().ui_url
    return redact(url).rstrip("/") if url else None


@contextmanager
def connected() -> Iterator[SyncPrefectClient]:
    """A client of the configured server. Trouble in reaching it, now or inside the block, is a ServerError."""
    url = get_current_settings().api.url
    if not url:
        raise ServerError(f"This needs a running Prefect server, and none is configured. {HOW_TO_START}")
    try:
        with get_client(sync_client=True) as client:
            client.request("POST", "/flows/count", json={})  # unlike the health check, it needs the credentials
            yield client
    except httpx.HTTPStatusError as error:
        raise ServerError(
            f"The Prefect server at {redact(url)} answered {error.response.status_code} "
            f"{error.response.reason_phrase}. Check PREFECT_API_URL, which ends in /api, and your credentials."
        ) from None
    except (httpx.HTTPError, httpx.InvalidURL):
        raise ServerError(f"No Prefect server answers at {redact(url)}. {HOW_TO_START}") from None


def answers(within: float = 0) -> bool:
    """Whether the server in use answers now, or `within` some seconds."""
    deadline = time.monotonic() + within
    with _impatient_client() as client:
        while client.api_healthcheck() is not None:
            if time.monotonic() >= deadline:
                return False
            time.sleep(0.5)
    return True


def record_crash(flow_run: UUID) -> None:
    """For a process that ends without waiting for Prefect's engine, and would leave its run as Running."""
    state: State[Any] = Crashed(message="The run was interrupted.")
    with suppress(httpx.HTTPError), _impatient_client() as client:
        client.set_flow_run_state(flow_run, state, force=True)


@contextmanager
def _impatient_client() -> Iterator[SyncPrefectClient]:
    with without_retries(), get_client(sync_client=True, httpx_settings={"timeout": PROBE_SECONDS}) as client:
        yield client


def send(client: SyncPrefectClient, *events: Event) -> None:
    """Unlike `emit_event`, this returns only when the server has the events."""
    client.request("POST", "/events", json=[event.model_dump(mode="json") for event in events])
