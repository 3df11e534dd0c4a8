"""Serve one spec as a deployment: on a schedule, on an event, and on the files of a watched folder."""

import asyncio
import logging
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.schedules import IntervalSchedule
from prefect.client.schemas.sorting import AutomationSort
from prefect.deployments.runner import RunnerDeployment
from prefect.events import Automation, DeploymentEventTrigger, EventTrigger
from prefect.exceptions import ObjectNotFound, TerminationSignal
from prefect.runner import Runner
from prefect.schedules import Schedule
from prefect.types.entrypoint import EntrypointType

from prefect_parsimony.flows import events, server
from prefect_parsimony.flows.arrivals import Inbox
from prefect_parsimony.flows.watching import Watcher
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.redaction import redact

POLL_SECONDS = 2


def storable(location: str) -> str:
    """A location as a parameter or an event may hold it: absolute, since a run starts elsewhere, and with no secret."""
    if redact(location) != location:
        raise ParsimonyError(
            f"The address of {redact(location)} holds credentials or a query, which Prefect would store in plain "
            "text. Give the credentials through a block, the environment or fsspec's configuration instead."
        )
    return location if "://" in location else os.path.abspath(Path(location).expanduser())  # noqa: PTH100 - a link stays a link


def deployment_name(spec_name: str) -> str:
    """Prefect bars some characters from names, and takes `.py` for a file's ending."""
    return re.sub(r"[%&<>/]|\.(?=py$)", lambda found: f"_{ord(found[0]):x}", spec_name)


def earlier_anchor(client: SyncPrefectClient, name: str, interval: timedelta) -> datetime | None:
    """When the spec's deployment began to count this interval. Counting anew would put off the next run."""
    from prefect_parsimony.flows.selection import select_model

    try:
        deployment = client.read_deployment_by_name(f"{select_model.name}/{deployment_name(name)}")
    except ObjectNotFound:
        return None
    for entry in deployment.schedules:
        if isinstance(entry.schedule, IntervalSchedule) and entry.schedule.interval == interval:
            return entry.schedule.anchor_date
    return None


def describe(name: str, parameters: dict[str, str], schedule: Schedule | None) -> RunnerDeployment:
    from prefect_parsimony.flows.selection import select_model

    on_arrival = DeploymentEventTrigger(
        expect={events.ARRIVED},
        match={"prefect.resource.id": events.resource_id(name)},
        parameters={"source": "{{ event.payload.get('source') }}"},
    )
    return RunnerDeployment.from_flow(
        select_model,
        name=deployment_name(name),
        parameters=parameters,
        schedules=[schedule] if schedule else [],
        triggers=[on_arrival],
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def serve(
    deployment: RunnerDeployment, inbox: Inbox | None, poll: float | None, on_ready: Callable[[], object]
) -> None:
    """Run the deployment's runs, one at a time, until this process is told to stop."""
    runner = Runner(limit=1, query_seconds=POLL_SECONDS, prefetch_seconds=POLL_SECONDS)
    with server.connected():
        identifier = runner.add_deployment(deployment)
    watcher = Watcher(inbox, identifier, poll) if inbox else None  # type: ignore[arg-type]
    if watcher:
        watcher.start()
    on_ready()
    logging.getLogger("asyncio").addFilter(_is_no_cancellation)
    try:
        with suppress(KeyboardInterrupt, TerminationSignal):
            asyncio.run(runner.start())
    finally:
        if watcher:
            watcher.stopped.set()


def _is_no_cancellation(entry: logging.LogRecord) -> bool:
    """Stopping during a run cancels the runner's line to it, which Python 3.11 logs as an error with a traceback."""
    return not (entry.exc_info and isinstance(entry.exc_info[1], asyncio.CancelledError))


def trigger(name: str, source: str | None) -> None:
    """Tell the deployments of the spec called `name` that data has arrived."""
    event = events.event(events.ARRIVED, name, source=storable(source) if source else None)
    with server.connected() as client:
        if not any(automation.enabled and _listens(automation.trigger, name) for automation in _automations(client)):
            raise ParsimonyError(f"No deployment listens for the data of {name!r}. Start one with `parsimony serve`.")
        server.send(client, event)


def _automations(client: SyncPrefectClient) -> Iterator[Automation]:
    """The server gives them a page at a time."""
    offset = 0
    while page := client.read_automations(sort=AutomationSort.CREATED_DESC, offset=offset):
        yield from page
        offset += len(page)


def _listens(trigger: object, name: str) -> bool:
    return isinstance(trigger, EventTrigger) and (
        trigger.model_dump(mode="json")["match"].get("prefect.resource.id") in (None, events.resource_id(name))
        and events.ARRIVED in trigger.expect
    )
