"""How a run tells whoever watches it what it is doing."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

import httpx
from prefect.artifacts import create_progress_artifact, update_progress_artifact
from prefect.logging import get_run_logger

from prefect_parsimony.runtime.embedded import without_retries
from prefect_parsimony.selection.work import runners

ARTIFACT_SECONDS = 5


class RunListener(runners.Listener, Protocol):
    def tell(self, message: str) -> None:
        """Something that is worth a line of its own."""

    def warn(self, message: str) -> None:
        """Something needs the user's attention, though the run goes on."""

    def lose_server(self) -> None:
        """The run is stored, and has given up on the Prefect server."""


_listeners: ContextVar[tuple[RunListener, ...]] = ContextVar("listeners", default=())


@contextmanager
def reporting_to(listener: RunListener) -> Iterator[None]:
    token = _listeners.set((*_listeners.get(), listener))
    try:
        yield
    finally:
        _listeners.reset(token)


def begin(step: str, total: int | None = None) -> None:
    get_run_logger().info(step)
    for listener in _listeners.get():
        listener.begin(step, total)


def tell(message: str) -> None:
    get_run_logger().info(message)
    for listener in _listeners.get():
        listener.tell(message)


def warn(message: str) -> None:
    get_run_logger().warning(message)
    for listener in _listeners.get():
        listener.warn(message)


def lose_server() -> None:
    warn("The Prefect server was not told of this run, so its events and notifications may be missing.")
    for listener in _listeners.get():
        listener.lose_server()


@contextmanager
def counted(step: str, total: int) -> Iterator[Callable[[int], None]]:
    """A step of known length, and the function that advances it. One that lasts gets a bar in Prefect's UI too."""
    done, shown = 0, time.monotonic()
    artifact: Any = None

    def advance(amount: int) -> None:
        nonlocal done, shown, artifact
        done += amount
        for listener in _listeners.get():
            listener.advance(amount)
        due = time.monotonic() - shown > ARTIFACT_SECONDS
        if due:
            shown = time.monotonic()
        try:
            if artifact and (due or done == total):
                with without_retries():
                    update_progress_artifact(artifact, 100 * done / total)
            elif due and done < total:
                with without_retries():
                    artifact = create_progress_artifact(100 * done / total, description=step)
        except httpx.HTTPError:  # the work needs no server, so it goes on without the bar
            artifact, shown = None, math.inf

    begin(step, total)
    yield advance
