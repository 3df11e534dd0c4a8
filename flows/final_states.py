"""The states in which a flow run ends. Prefect hands the caller a state's record, or raises its refusal."""

from typing import Any

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowFilter, FlowRunFilter
from prefect.client.schemas.sorting import FlowRunSort
from prefect.states import Completed, Failed, State

from prefect_parsimony.flows import names
from prefect_parsimony.production.history import History, Snapshot, StoredRun
from prefect_parsimony.production.history.links import Links
from prefect_parsimony.schema.errors import ParsimonyError, Refused
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.versions import proposal_of
from prefect_parsimony.tasks.privacy import refusal_message
from prefect_parsimony.tasks.publishing import hold_message

HELD, PARTIAL, REFUSED, UNCHANGED, SUPERSEDED = "Held", "Partial", "Refused", "Unchanged", "Superseded"
WAITING, ANSWERED = "Waiting", "Answered"


def decided(record: Record, stored: StoredRun, *, deployed: bool) -> Any:
    """A bare record, since after a retry Prefect answers a returned state with the first attempt's exception."""
    where = f"See {Links.of(record).report or stored.place}."
    if record.status == "refused":
        return _refused(record, where)
    if record.is_held:
        return _held(record, where, deployed)
    if record.proposes:
        return _waiting(record, where, deployed)
    if record.is_partial:
        return Completed(name=PARTIAL, message=f"{record.summary.message} {where}", data=record)
    return record


def unchanged(earlier: StoredRun, history: History, *, deployed: bool) -> State[Any]:
    """A refusal, or a proposal that nobody has answered, still stands, so that a schedule does not look healthy."""
    record, where = earlier.record(), f"Spec and data are unchanged since {earlier.place}."
    if record.status == "refused":
        return _refused(record, where)
    waiting = [run for run in Snapshot.of(history).waiting.values() if run.id == earlier.id]
    if any(run.held for run in waiting):
        return _held(record, where, deployed)
    if waiting and deployed:
        return _waiting(record, where, deployed)
    return Completed(name=UNCHANGED, message=f"{record.summary.message} {where}", data=record)


def superseded() -> State[Any]:
    return Completed(name=SUPERSEDED, message="The folder's files changed after they had settled, so none was used.")


def outdated() -> State[Any]:
    return Completed(name=SUPERSEDED, message="The spec's source holds a table that newer data have followed.")


def settle(client: SyncPrefectClient, version: str, message: str) -> None:
    """Nothing of `version` waits any more, so the runs that said it did no longer stand out."""
    selections = FlowFilter.model_validate({"name": {"any_": [names.SELECTION]}})
    waiting = FlowRunFilter.model_validate({"state": {"name": {"any_": [WAITING]}}})
    for run in client.read_flow_runs(flow_filter=selections, flow_run_filter=waiting, sort=FlowRunSort.START_TIME_DESC):
        if run.state and version in (run.state.message or ""):
            client.set_flow_run_state(run.id, Completed(name=ANSWERED, message=message), force=True)


def _refused(record: Record, where: str) -> State[Any]:
    return Failed(name=REFUSED, message=f"{refusal_message(record)} {where}", data=Refused(record))


def _held(record: Record, where: str, deployed: bool) -> State[Any]:
    return for_a_person(HELD, f"{hold_message(record)} {where}", record, deployed)


def _waiting(record: Record, where: str, deployed: bool) -> State[Any]:
    message = f"Version {proposal_of(record.run.id)} waits for approval. {record.summary.message} {where}"
    return for_a_person(WAITING, message, record, deployed)


def for_a_person(name: str, message: str, result: object, deployed: bool) -> State[Any]:
    """A caller gets the result. A deployment has none, and its run must stand out among the healthy ones."""
    if deployed:
        return Failed(name=name, message=message, data=ParsimonyError(message))
    return Completed(name=name, message=message, data=result)
