"""Serve one spec's flows as deployments: on schedules, on events, and on the files of a watched folder."""

import asyncio
import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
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

from prefect_parsimony import flows
from prefect_parsimony.flows import events, names, server
from prefect_parsimony.flows.arrivals import Inbox
from prefect_parsimony.flows.watching import Watcher
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.redaction import redact

POLL_SECONDS = 2
ARRIVALS = {
    names.SELECTION: events.ARRIVED,
    names.SCORING: events.BATCH_ARRIVED,
    names.MONITORING: events.OUTCOMES_ARRIVED,
}
"""The event that starts each flow. No flow sends one, so no run can lead to another of its own kind."""


def storable(location: str) -> str:
    """A location as a parameter or an event may hold it: absolute, since a run starts elsewhere, and with no secret."""
    if redact(location) != location:
        raise ParsimonyError(
            f"The address of {redact(location)} holds credentials or a query, which Prefect would store in plain "
            "text. Give the credentials through a block, the environment or fsspec's configuration instead."
        )
    return location if "://" in location else os.path.abspath(Path(location).expanduser())  # noqa: PTH100 - a link stays a link


def resumed(client: SyncPrefectClient, flow: str, name: str, schedule: Schedule | None) -> Schedule | None:
    """An interval goes on from when the deployment began to count it. Counting anew would put off the next run."""
    if schedule and schedule.interval:
        with suppress(ObjectNotFound):
            for entry in client.read_deployment_by_name(f"{flow}/{names.deployment_name(name)}").schedules:
                if isinstance(entry.schedule, IntervalSchedule) and entry.schedule.interval == schedule.interval:
                    return replace(schedule, anchor_date=entry.schedule.anchor_date, active=True)
    return schedule


def describe(
    name: str,
    parameters: dict[str, str],
    schedule: Schedule | None,
    flow: str = names.SELECTION,
    *,
    on_degraded: bool = False,
) -> RunnerDeployment:
    """Of one flow for the spec called `name`."""
    match: dict[str, str | list[str]] = {"prefect.resource.id": events.resource_id(name)}
    triggers = []
    if flow in ARRIVALS:
        source = {"source": "{{ event.payload.get('source') }}"}
        triggers.append(DeploymentEventTrigger(expect={ARRIVALS[flow]}, match=match, parameters=source))
    if on_degraded:
        triggers.append(DeploymentEventTrigger(expect={events.DEGRADED}, match=match))
    return RunnerDeployment.from_flow(
        getattr(flows, flow.replace("-", "_")),
        name=names.deployment_name(name),
        parameters=parameters,
        schedules=[schedule] if schedule else [],
        triggers=[*triggers],
        entrypoint_type=EntrypointType.MODULE_PATH,
    )


def serve(
    deployments: Sequence[RunnerDeployment], inbox: Inbox | None, poll: float | None, on_ready: Callable[[], object]
) -> None:
    """Do the deployments' runs, one at a time, until this process is told to stop. Files go to the first of them."""
    runner = Runner(limit=1, query_seconds=POLL_SECONDS, prefetch_seconds=POLL_SECONDS)
    with server.connected():
        identifiers = [runner.add_deployment(deployment) for deployment in deployments]
    watcher = Watcher(inbox, identifiers[0], poll) if inbox else None  # type: ignore[arg-type]
    on_ready()
    if watcher:
        watcher.start()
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


def trigger(name: str, source: str | None, flow: str = names.SELECTION) -> None:
    """Tell that flow's deployments of the spec called `name` that their data have arrived."""
    event = events.event(ARRIVALS[flow], name, source=storable(source) if source else None)
    with server.connected() as client:
        if not any(each.enabled and _listens(each.trigger, event.event, name) for each in _automations(client)):
            raise ParsimonyError(
                f"No deployment listens for {event.event} of {name!r}. Start one with `parsimony serve`."
            )
        server.send(client, event)


def _automations(client: SyncPrefectClient) -> Iterator[Automation]:
    """The server gives them a page at a time."""
    offset = 0
    while page := client.read_automations(sort=AutomationSort.CREATED_DESC, offset=offset):
        yield from page
        offset += len(page)


def _listens(trigger: object, kind: str, name: str) -> bool:
    return isinstance(trigger, EventTrigger) and (
        trigger.model_dump(mode="json")["match"].get("prefect.resource.id") in (None, events.resource_id(name))
        and kind in trigger.expect
    )
