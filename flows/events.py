"""The Prefect events of a spec: the one that starts a run, and those that a run sends."""

from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import quote

from prefect.events import Event, Resource

from prefect_parsimony.flows import segment_events
from prefect_parsimony.production.history import Place
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.versions import named
from prefect_parsimony.tasks.assets import asset_key
from prefect_parsimony.tasks.privacy import columns_of, refusal_message
from prefect_parsimony.tasks.publishing import hold_message, is_held

ARRIVED = "parsimony.data.arrived"
SELECTED = "parsimony.selected"
DEPLOYED = "parsimony.deployed"
REPLACED = "parsimony.replaced"
REJECTED = "parsimony.rejected"
PENDING = "parsimony.pending"
HELD = "parsimony.held"
REFUSED = "parsimony.refused"
DRIFT = "parsimony.drift"
Act = Literal["approval", "rejection", "rollback"]


def resource_id(name: str) -> str:
    return f"parsimony.spec.{quote(name, safe='')}"


def event(kind: str, name: str, /, **payload: Any) -> Event:
    resource = Resource({"prefect.resource.id": resource_id(name), "prefect.resource.name": name})
    return Event(event=kind, resource=resource, payload=payload)


def outcomes(record: Record, location: str) -> Iterator[Event]:
    """The events of the run that left `record` in the folder at `location`."""

    def outcome(kind: str, message: str, **facts: Any) -> Event:
        return event(kind, record.name, message=message, run=record.run.id, folder=location, **facts)

    if record.status == "refused":
        broken = [finding for finding in record.findings if finding.level == "refusal"]
        codes = sorted({finding.code for finding in broken})
        columns = sorted({column for finding in broken for column in columns_of(finding, record)})
        yield outcome(REFUSED, refusal_message(record), codes=codes, columns=columns)
        return
    if record.segments:
        for kind, message, facts in segment_events.outcomes(record):
            yield outcome(f"parsimony.{kind}", message, **facts)
        return
    incumbent = record.incumbent
    assert incumbent is not None
    serving = {"serving": incumbent.serving, "version": incumbent.serving_version}
    pending = {"pending": incumbent.pending, "pending_version": incumbent.pending_version}
    previous = {"previous": incumbent.previous, "previous_version": incumbent.previous_version}
    if is_held(record):  # not `selected` too: what follows that event would take the run for a healthy one
        yield outcome(HELD, hold_message(record), codes=[hold.key for hold in incumbent.holds], **serving, **pending)
    else:
        message = " ".join(said.message for said in (record.summary, incumbent.stand_in) if said)
        yield outcome(SELECTED, message, chosen=record.chosen, verdict=record.verdict, **serving)
    if not incumbent.carries_over:
        message = f"{named(incumbent.serving, incumbent.serving_version)} is in force."
        yield outcome(DEPLOYED, message, cause="run", **serving, **previous)
    if incumbent.action == "replace":
        yield outcome(REPLACED, incumbent.reason.message, **serving, **previous)
    if incumbent.pending:
        message = f"{incumbent.reason.message} Version {incumbent.pending_version} waits for approval."
        yield outcome(PENDING, message, **serving, **pending)
    if columns := [drift.column for drift in incumbent.drift if drift.drifted]:
        yield outcome(DRIFT, f"Since the previous run these columns drifted: {listing(columns)}.", columns=columns)


def of_act(history: Place, act: Act, **payload: Any) -> Iterator[Event]:
    """The events of what a person did between runs."""
    if act == "rejection":
        yield event(REJECTED, history.name, **payload)
        return
    yield event(REPLACED, history.name, **payload)
    yield event(DEPLOYED, history.name, cause=act, **payload)
    if key := asset_key(history.location):  # as a run's task says of the model's asset
        resource = Resource({"prefect.resource.id": key, "prefect.resource.name": history.name})
        yield Event(event="prefect.asset.materialization.succeeded", resource=resource, payload=payload)
