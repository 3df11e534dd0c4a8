"""Start one run of a deployment for each file that arrives, one after another."""

import logging
import threading
from uuid import UUID

import httpx
from prefect import get_client
from prefect.exceptions import ObjectNotFound

from prefect_parsimony.flows.arrivals import Arrival, Inbox
from prefect_parsimony.flows.final_states import HELD, REFUSED, SUPERSEDED, WAITING
from prefect_parsimony.production.history import StorageError

LOCAL_POLL_SECONDS = 1
REMOTE_POLL_SECONDS = 60  # an object store charges for each listing
RUN_POLL_SECONDS = 1
ATTEMPTS = 3
CANCELLED = "Cancelled"
TRANSIENT_ERRORS = (StorageError, httpx.HTTPError, ObjectNotFound)

logger = logging.getLogger("prefect.parsimony.watch")


class Watcher(threading.Thread):
    """A file gets its receipt only after its run has ended, so a crash loses none; a repeat ends as unchanged."""

    def __init__(self, inbox: Inbox, deployment: UUID, poll: float | None = None) -> None:
        super().__init__(name="watcher", daemon=True)
        self._inbox, self._deployment = inbox, deployment
        usual = LOCAL_POLL_SECONDS if inbox.folder.is_local else REMOTE_POLL_SECONDS
        self._poll = usual if poll is None else poll
        self._failed: list[Arrival] = []
        self.stopped = threading.Event()

    def run(self) -> None:
        complaint = ""
        while not self.stopped.is_set():
            try:
                complete = self._inbox.complete(skipping=self._failed)
                if complete:
                    self._handle_safely(complete[0])
                complaint = ""
                if complete:  # a backlog does not wait for the next poll
                    continue
            except TRANSIENT_ERRORS as error:
                cause = str(error) if isinstance(error, StorageError) else "The Prefect server did not take the run."
                if cause != complaint:
                    logger.warning("%s Still watching.", complaint := cause)
            self.stopped.wait(self._poll)

    def _handle_safely(self, file: Arrival) -> None:
        """Whatever one file does, the watch goes on."""
        try:
            self.handle(file)
        except TRANSIENT_ERRORS:
            raise
        except Exception as error:
            logger.error("No run could be started for %r (%s).", file.name, type(error).__name__)
            self._failed.append(file)

    def handle(self, file: Arrival) -> None:
        for _ in range(ATTEMPTS):
            logger.info("The files in %r have changed." if file.stacked else "%r has arrived.", file.name)
            outcome = self._run(file)
            if outcome == CANCELLED:  # by a person, or because `serve` is stopping: it waits for the next start
                self._failed.append(file)
                return
            if outcome == SUPERSEDED:  # the stacked files changed again, and get their run when they have settled
                self.stopped.wait(self._poll)
                return
            if outcome:
                # An older file must not be run, at the next start, after a newer one that gave a model.
                while self._failed and outcome != REFUSED:
                    self._inbox.sign(self._failed.pop(), SUPERSEDED)
                self._inbox.sign(file, outcome)
                return
            if self.stopped.is_set():
                return
        logger.warning("%d runs on %r failed. Mend the cause, then use `parsimony trigger`.", ATTEMPTS, file.name)
        self._failed.append(file)

    def _run(self, file: Arrival) -> str | None:
        """The name of the run's last state, unless the run failed through no fault of the file."""
        with get_client(sync_client=True) as client:
            run = client.create_flow_run_from_deployment(self._deployment, parameters=file.parameters)
            while not self.stopped.wait(RUN_POLL_SECONDS):
                state = client.read_flow_run(run.id).state
                if state and state.is_cancelled():
                    return CANCELLED
                if state and state.is_final():
                    return state.name if state.is_completed() or state.name in (REFUSED, HELD, WAITING) else None
        return None
