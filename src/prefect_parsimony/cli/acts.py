"""What the commands that change a history have in common."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect.events import Event

    from prefect_parsimony.history import History, StoredRun


def turn(history: "History") -> AbstractContextManager[None]:
    return history.locked(lambda: say("Waiting for a run of this spec to end..."))


def in_force(history: "History", runs: "list[StoredRun]") -> str:
    """Two fits may share a name, so this also names the first of the runs that hold this very one."""
    if (tenure := history.in_force(runs)) is None:
        return "In force: no model"
    return f"In force: {tenure.name}, from the run {history.first_with(tenure, runs).id}"


def announce(event: "Event", act: str) -> None:
    from prefect_parsimony.flows import server

    if not server.is_configured():
        return
    try:
        with server.connected() as client:
            server.send(client, event)
    except ParsimonyError as error:
        complain(f"The {act} stands, but its event was not sent. {error}")
