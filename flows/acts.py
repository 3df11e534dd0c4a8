"""Telling the server what a person did between runs, in a terminal or in the review form."""

from collections.abc import Collection, Mapping
from typing import Any

from prefect.client.orchestration import SyncPrefectClient
from prefect.events import Event

from prefect_parsimony.flows import events, final_states, server
from prefect_parsimony.production.history import Snapshot, acts
from prefect_parsimony.production.history.documents import Ruling
from prefect_parsimony.production.history.index_files import INDEX
from prefect_parsimony.production.history.links import base_url_of, page_url
from prefect_parsimony.production.history.snapshot import WHOLE
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.versions import proposal_of
from prefect_parsimony.schema.segment_names import event_facts


def announce_ruling(
    client: SyncPrefectClient, before: Snapshot, after: Snapshot, rulings: Mapping[str, Ruling]
) -> None:
    ruling = next(iter(rulings.values()))
    version, message = proposal_of(ruling.run), f"{acts.describe_rulings(before, rulings)}: {ruling.reason}"
    facts = {"message": message, "run": ruling.run, "folder": (after.history.place / ruling.run).location}
    if ruling.verdict == "approved":
        told = _events(after, "approval", rulings, **facts, **_as_previous(before))
    else:
        pending = {} if before.by else {"pending": ruling.model}
        told = _events(after, "rejection", rulings, **facts, **pending, pending_version=version)
    server.send(client, *told)
    if not after.waiting:
        final_states.settle(client, version, message)


def announce_rollback(
    client: SyncPrefectClient, before: Snapshot, after: Snapshot, restoration: acts.Restoration
) -> None:
    restored, run, folder = restoration
    message = f"{acts.describe_rollbacks(before, restored)}: {next(iter(restored.values())).reason}"
    run = run or listing(dict.fromkeys(each.run for each in restored.values()))
    facts = {"message": message, "run": run, "folder": folder.location, **_as_previous(before)}
    server.send(client, *_events(after, "rollback", restored, **facts))
    if before.waiting and not after.waiting:
        final_states.settle(client, proposal_of(before.latest.id), message)


def _as_previous(snapshot: Snapshot) -> dict[str, Any]:
    only = snapshot.in_force.get(WHOLE)
    return {"previous_version": snapshot.version} | ({} if snapshot.by else {"previous": only and only.name})


def _events(after: Snapshot, act: events.Act, labels: Collection[str], **facts: Any) -> list[Event]:
    """They also say what is now in force in the segments `labels`."""
    place = after.history.place
    models = {label: model for label, model in after.in_force.items() if label in labels}
    if after.by:
        facts |= event_facts(after.by, after.key, {label: model.id for label, model in models.items()})
    else:
        facts["serving"] = models[WHOLE].name if models else None
    index = page_url(base_url_of(after.latest.record()), place.name, INDEX)
    return events.of_act(place, act, version=after.version, report=index, **facts)
