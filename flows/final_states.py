"""The states in which a flow run ends. Prefect hands the caller a state's record, or raises its refusal."""

from typing import Any

from prefect.states import Completed, Failed, State

from prefect_parsimony.production.history import History, Snapshot, StoredRun
from prefect_parsimony.schema.errors import ParsimonyError, Refused
from prefect_parsimony.schema.record import Record
from prefect_parsimony.tasks.privacy import refusal_message
from prefect_parsimony.tasks.publishing import hold_message

HELD, PARTIAL, REFUSED, UNCHANGED, SUPERSEDED = "Held", "Partial", "Refused", "Unchanged", "Superseded"


def decided(record: Record, stored: StoredRun, *, deployed: bool) -> Any:
    """A bare record, since after a retry Prefect answers a returned state with the first attempt's exception."""
    where = f"See {stored.place}."
    if record.status == "refused":
        return _refused(record, where)
    if record.is_held:
        return _held(record, where, deployed)
    if record.is_partial:
        return Completed(name=PARTIAL, message=f"{record.summary.message} {where}", data=record)
    return record


def unchanged(earlier: StoredRun, history: History, *, deployed: bool) -> State[Any]:
    """A refusal, or a hold that nobody has answered, still stands, so that a schedule does not look healthy on it."""
    record, where = earlier.record(), f"Spec and data are unchanged since {earlier.place}."
    if record.status == "refused":
        return _refused(record, where)
    if any(run.held and run.id == earlier.id for run in Snapshot.of(history).waiting.values()):
        return _held(record, where, deployed)
    return Completed(name=UNCHANGED, message=f"{record.summary.message} {where}", data=record)


def superseded() -> State[Any]:
    return Completed(name=SUPERSEDED, message="The folder's files changed after they had settled, so none was used.")


def outdated() -> State[Any]:
    return Completed(name=SUPERSEDED, message="The spec's source holds a table that newer data have followed.")


def _refused(record: Record, where: str) -> State[Any]:
    return Failed(name=REFUSED, message=f"{refusal_message(record)} {where}", data=Refused(record))


def _held(record: Record, where: str, deployed: bool) -> State[Any]:
    """A caller gets the record. A deployment has none, and its run must stand out among the healthy ones."""
    message = f"{hold_message(record)} {where}"
    if deployed:
        return Failed(name=HELD, message=message, data=ParsimonyError(message))
    return Completed(name=HELD, message=message, data=record)
