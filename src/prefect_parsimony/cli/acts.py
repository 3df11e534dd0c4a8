"""What the commands that change a history have in common."""

from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from prefect_parsimony.cli.terminal import complain, say
from prefect_parsimony.errors import ParsimonyError

if TYPE_CHECKING:
    from prefect.events import Event

    from prefect_parsimony.history import History, SegmentedHistory, StoredRun
    from prefect_parsimony.history.ledger import Ledger


def turn(history: "History") -> AbstractContextManager[None]:
    return history.locked(lambda: say("Waiting for a run of this spec to end..."))


def in_force(history: "Ledger", runs: "list[StoredRun]") -> str:
    """Two fits may share a name, so this also names the first of the runs that hold this very one."""
    if (tenure := history.in_force(runs)) is None:
        return "In force: no model"
    if tally := tenure.run.manifest.segments:
        return f"In force: the models of {tally.serving:,} segments of {tally.by}. --segment shows one's history."
    return f"In force: {tenure.name}, from the run {history.first_with(tenure, runs).id}"


def segmented(history: "History", named: object) -> "SegmentedHistory | None":
    """The history by segment, if it is one. If it is not, no segment may be `named`."""
    from prefect_parsimony.history import SegmentedHistory

    if (found := SegmentedHistory.of(history)) is None and named:
        history.require_in_force()
        raise ParsimonyError(f"The model in force in {history.place} has no segments, so none can be named.")
    return found


def renew_index(history: "History") -> None:
    from prefect_parsimony.reports.index import refresh_index

    for fault in refresh_index(history):
        complain(fault)


def announce(history: "History", replaced: "Event", act: str) -> None:
    from prefect_parsimony.flows import events, server

    if not server.is_configured():
        return
    try:
        with server.connected() as client:
            for event in (replaced, *events.materialization(history.place, replaced)):
                server.send(client, event)
    except ParsimonyError as error:
        complain(f"The {act} stands, but its event was not sent. {error}")
