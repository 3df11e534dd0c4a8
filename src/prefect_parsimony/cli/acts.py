"""What the commands that change a history have in common."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.schema.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect_parsimony.flows.events import Act
    from prefect_parsimony.production.history import History, SegmentedHistory, StoredRun
    from prefect_parsimony.production.history.ledger import Ledger


def turn(history: "History") -> AbstractContextManager[None]:
    return history.locked(lambda: say("Waiting for a run of this spec to end..."))


def in_force(history: "Ledger", runs: "list[StoredRun]") -> str:
    from prefect_parsimony.production.history import History, SegmentedHistory
    from prefect_parsimony.schema.record.versions import named

    if (tenure := history.in_force(runs)) is None:
        return "In force: no model"
    if isinstance(history, History) and (segments := SegmentedHistory.of(history, runs)):
        models = f"the models of {len(segments.in_force()):,} segments of {segments.by}"
        return f"In force: {named(models, segments.version_in_force())}"
    return f"In force: {named(tenure.name, tenure.version)}"


def facts_in_force(history: "History", labels: Collection[str] = ()) -> dict[str, Any]:
    """For an event. Under `by`, it is about the segments `labels`."""
    from prefect_parsimony.flows.segment_events import about

    if segments := segmented(history, None):
        versions = {label: each.version for label, each in segments.in_force().items() if label in labels}
        return about(segments.by, segments.key, versions) | {"version": segments.version_in_force()}
    tenure = history.in_force()
    return {"serving": tenure and tenure.name, "version": tenure and tenure.version}


def as_previous(facts: dict[str, Any]) -> dict[str, Any]:
    return {"previous_version": facts["version"]} | ({"previous": facts["serving"]} if "serving" in facts else {})


def segmented(history: "History", named: object) -> "SegmentedHistory | None":
    """The history by segment, if it is one. If it is not, no segment may be `named`."""
    from prefect_parsimony.production.history import SegmentedHistory

    if (found := SegmentedHistory.of(history)) is None and named:
        history.require_in_force()
        raise ParsimonyError(f"The model in force in {history.place} has no segments, so none can be named.")
    return found


def renew_index(history: "History") -> None:
    from prefect_parsimony.reports.index import refresh_index

    for fault in refresh_index(history):
        complain(fault)


def announce(history: "History", act: "Act", **payload: Any) -> None:
    from prefect_parsimony.flows import events, server

    if not server.is_configured():
        return
    try:
        with server.connected() as client:
            for event in events.of_act(history.place, act, **payload):
                server.send(client, event)
    except ParsimonyError as error:
        complain(f"The {act} stands, but its event was not sent. {error}")
