"""The states in which a flow run ends. Prefect hands the caller a state's record, or raises its refusal."""

from typing import Any

from prefect.states import Completed, Failed

from prefect_parsimony.errors import Refused
from prefect_parsimony.history import StoredRun
from prefect_parsimony.record import Record

REFUSED, UNCHANGED = "Refused", "Unchanged"


def decided(record: Record, stored: StoredRun) -> Any:
    """A bare record, since after a retry Prefect answers a returned state with the first attempt's exception."""
    return record if record.status == "selected" else _state(record, f"See {stored.place}.")


def unchanged(earlier: StoredRun) -> Any:
    """Data that was refused before is refused still, so that a schedule does not look healthy on it."""
    return _state(earlier.record(), f"Spec and data are unchanged since {earlier.place}.")


def _state(record: Record, where: str) -> Any:
    message = f"{record.summary.message} {where}"
    if record.status == "refused":
        return Failed(name=REFUSED, message=message, data=Refused(record))
    return Completed(name=UNCHANGED, message=message, data=record)
