"""The Prefect events of a spec: the one that starts a run, and those that a run sends."""

from collections.abc import Collection, Iterator
from typing import Any
from urllib.parse import quote

from prefect.events import Event, Resource

from prefect_parsimony.flows import segment_events
from prefect_parsimony.history import Place, StoredRun
from prefect_parsimony.history.documents import Ruling
from prefect_parsimony.record import Record
from prefect_parsimony.record.messages import listing
from prefect_parsimony.tasks.assets import asset_key
from prefect_parsimony.tasks.privacy import columns_of, refusal_message
from prefect_parsimony.tasks.publishing import hold_message, is_held

ARRIVED = "parsimony.data.arrived"
SELECTED = "parsimony.selected"
REPLACED = "parsimony.replaced"
PENDING = "parsimony.pending"
HELD = "parsimony.held"
REFUSED = "parsimony.refused"
DRIFT = "parsimony.drift"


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
    if is_held(record):  # not `selected` too: what follows that event would take the run for a healthy one
        codes = [hold.key for hold in incumbent.holds]
        yield outcome(HELD, hold_message(record), codes=codes, serving=incumbent.serving, pending=incumbent.pending)
    else:
        message = " ".join(said.message for said in (record.summary, incumbent.stand_in) if said)
        yield outcome(SELECTED, message, chosen=record.chosen, verdict=record.verdict, serving=incumbent.serving)
    if incumbent.action == "replace":
        yield outcome(REPLACED, incumbent.reason.message, serving=incumbent.serving, previous=incumbent.previous)
    if incumbent.pending:
        yield outcome(PENDING, incumbent.reason.message, serving=incumbent.serving, pending=incumbent.pending)
    if columns := [drift.column for drift in incumbent.drift if drift.drifted]:
        yield outcome(DRIFT, f"Since the previous run these columns drifted: {listing(columns)}.", columns=columns)


def approval(run: StoredRun, ruling: Ruling) -> Event:
    """An approval replaces the serving model after its run has ended."""
    return event(
        REPLACED,
        run.place.parent.name,
        message=f"{ruling.by} approved {ruling.model}: {ruling.reason}",
        run=run.id,
        folder=run.place.location,
        serving=ruling.model,
        previous=run.manifest.summary.serving,
    )


def segments_replaced(history: Place, by: str, labels: Collection[str], act: str, reason: str, **facts: Any) -> Event:
    """By an approval or a rollback."""
    message = f"{act} the models of {len(labels):,} segments of {by}: {reason}"
    return event(REPLACED, history.name, message=message, **segment_events.about(by, labels), **facts)


def materialization(history: Place, replaced: Event) -> Iterator[Event]:
    """What a run's task says of the model's asset, for a change that no task made."""
    if key := asset_key(history.location):
        resource = Resource({"prefect.resource.id": key, "prefect.resource.name": history.name})
        yield Event(event="prefect.asset.materialization.succeeded", resource=resource, payload=replaced.payload)
