"""The Prefect events of a spec: those that start a run, and those that a run sends."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal
from urllib.parse import quote

from prefect.events import Event, Resource

from prefect_parsimony.production.history import Place
from prefect_parsimony.production.history.links import Links
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.segments import Segment
from prefect_parsimony.schema.record.versions import named, proposal_of
from prefect_parsimony.schema.segment_names import event_facts
from prefect_parsimony.tasks.assets import asset_key
from prefect_parsimony.tasks.privacy import columns_of, refusal_message
from prefect_parsimony.tasks.publishing import hold_message

ARRIVED = "parsimony.data.arrived"
BATCH_ARRIVED = "parsimony.batch.arrived"
OUTCOMES_ARRIVED = "parsimony.outcomes.arrived"
SELECTED = "parsimony.selected"
DEPLOYED = "parsimony.deployed"
REPLACED = "parsimony.replaced"
REJECTED = "parsimony.rejected"
PENDING = "parsimony.pending"
HELD = "parsimony.held"
REFUSED = "parsimony.refused"
DRIFT = "parsimony.drift"
DEGRADED = "parsimony.degraded"
BY_URGENCY = (DEGRADED, HELD, REFUSED, PENDING, REPLACED, DRIFT, SELECTED, DEPLOYED)
"""The events that one run or act may send together."""
FOLLOWS = "parsimony.follows"
"""The label that names the more urgent events of the same outcome, so that an automation can act on the first alone."""
Act = Literal["approval", "rejection", "rollback"]
_Told = tuple[str, str, dict[str, Any]]
"""An event's kind, its message and its facts."""


def resource_id(name: str) -> str:
    return f"parsimony.spec.{quote(name, safe='')}"


def event(kind: str, name: str, /, **payload: Any) -> Event:
    resource = Resource({"prefect.resource.id": resource_id(name), "prefect.resource.name": name, FOLLOWS: follows([])})
    return Event(event=kind, resource=resource, payload=payload)


def follows(kinds: Iterable[str]) -> str:
    return " ".join(kind.removeprefix("parsimony.") for kind in kinds) or "nothing"


def as_one_outcome(events: list[Event]) -> list[Event]:
    """Given the most urgent first. Each gains `outcome`, which is its own message and then the others'."""
    for at, each in enumerate(events):
        each.resource.root[FOLLOWS] = follows(earlier.event for earlier in events[:at])
        each.payload["outcome"] = "\n".join(dict.fromkeys(other.payload["message"] for other in (each, *events)))
    return events


def outcomes(record: Record, location: str, links: Links) -> list[Event]:
    """The events of the run that left `record` in the folder at `location`."""
    told = _of_refusal if record.status == "refused" else _of_segments if record.segments else _of_model
    shared = {"run": record.run.id, "folder": location, **links._asdict()}
    events = [event(kind, record.name, message=message, **shared, **facts) for kind, message, facts in told(record)]
    as_one_outcome(sorted(events, key=lambda each: BY_URGENCY.index(each.event)))
    return events


def of_act(history: Place, act: Act, **payload: Any) -> list[Event]:
    """The events of what a person did between runs."""
    if act == "rejection":
        return [event(REJECTED, history.name, **payload)]
    events = as_one_outcome(
        [event(REPLACED, history.name, **payload), event(DEPLOYED, history.name, cause=act, **payload)]
    )
    if key := asset_key(history.location):  # as a run's task says of the model's asset
        resource = Resource({"prefect.resource.id": key, "prefect.resource.name": history.name})
        events.append(Event(event="prefect.asset.materialization.succeeded", resource=resource, payload=payload))
    return events


def _of_refusal(record: Record) -> Iterator[_Told]:
    broken = [finding for finding in record.findings if finding.level == "refusal"]
    columns = sorted({column for finding in broken for column in columns_of(finding, record)})
    yield REFUSED, refusal_message(record), {"codes": sorted({finding.code for finding in broken}), "columns": columns}


def _of_model(record: Record) -> Iterator[_Told]:
    incumbent = record.incumbent
    assert incumbent is not None
    serving = {"serving": incumbent.serving, "version": incumbent.serving_version}
    pending = {"pending": incumbent.pending, "pending_version": incumbent.pending_version}
    previous = {"previous": incumbent.previous, "previous_version": incumbent.previous_version}
    if record.is_held:  # not `selected` too: what follows that event would take the run for a healthy one
        yield HELD, hold_message(record), {"codes": [hold.key for hold in incumbent.holds], **serving, **pending}
    else:
        message = " ".join(said.message for said in (record.summary, incumbent.stand_in) if said)
        yield SELECTED, message, {"chosen": record.chosen, "verdict": record.verdict, **serving}
    if record.renews_a_model:
        message = f"{named(incumbent.serving, incumbent.serving_version)} is in force."
        yield DEPLOYED, message, {"cause": "run", **serving, **previous}
    if incumbent.action == "replace":
        yield REPLACED, incumbent.reason.message, serving | previous
    if incumbent.pending:
        message = f"{incumbent.reason.message} Version {incumbent.pending_version} waits for approval."
        yield PENDING, message, serving | pending
    if columns := [drift.column for drift in incumbent.drift if drift.drifted]:
        yield DRIFT, f"Since the previous run these columns drifted: {listing(columns)}.", {"columns": columns}


def _of_segments(record: Record) -> Iterator[_Told]:
    """One event of each kind, which counts its segments. A label is a cell of the data, so they go by their ids."""
    assert record.segments is not None
    by, key, entries = record.segments.by, record.segments.key, record.segments.entries
    whole, waiting = {"version": record.segments.version}, proposal_of(record.run.id)

    def told(kind: str, some: list[Segment], what: str, **facts: Any) -> Iterator[_Told]:
        if some:
            message = f"{len(some):,} of the {len(entries):,} segments of {by} {what}."
            yield kind, message, event_facts(by, key, {entry.label: entry.version for entry in some}) | whole | facts

    held = [entry for entry in entries if entry.action == "hold"]
    healthy = [entry for entry in entries if entry.status == "selected" and entry.action != "hold"]
    failed, drifted = [entry for entry in entries if entry.failed], [entry for entry in entries if entry.drifted]
    codes = sorted({code for entry in failed for code in entry.causes})
    columns = sorted({column for entry in drifted for column in entry.drifted})
    tally = record.segments.tally()
    rest = f"held: {tally.held:,}; failed: {tally.failed:,}; no longer in the data: {tally.absent:,}"
    yield from told(SELECTED, healthy, f"selected a model ({rest})")
    holds = sorted({entry.cause.key for entry in held if entry.cause})
    yield from told(HELD, held, f"are held, and keep their models as they were ({listing(holds)})", codes=holds)
    yield from told(REFUSED, failed, f"failed, and keep any earlier model ({listing(codes)})", codes=codes)
    renewed = [entry for entry in entries if entry.version == record.run.id]
    yield from told(DEPLOYED, renewed, f"have the version {record.run.id} in force", cause="run")
    yield from told(REPLACED, [entry for entry in entries if entry.action == "replace"], "changed their model")
    proposed = [entry for entry in entries if entry.pending]
    yield from told(PENDING, proposed, "have a model that waits for approval", pending_version=waiting)
    yield from told(DRIFT, drifted, f"drifted, in {listing(columns)}", columns=columns)
