"""Segments on every core. Their work is mostly Python, at which threads only take turns.

A batch gives the same result wherever it runs, so the clock may decide where. Whatever a worker cannot do is done here.
"""

import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any

from prefect_parsimony.runtime.processes import IDLE, worker_count, worker_pool

_WORTH_STARTING = 1.5  # seconds of work. A worker takes about that to import the libraries, on a core that was idle
_GLANCE = 0.2  # seconds of waiting, between which an interrupt can arrive


class SegmentWorkers:
    def __init__(self, module: str) -> None:
        self._module, self._changed = module, threading.Condition()
        self._pool: Any = None
        self._started: Future[None] | None = None
        self._here, self._away, self._last_used, self._can_start = 0, 0, -IDLE, True

    def expect(self, seconds: float) -> None:
        """So much work lies ahead. Workers start if it is worth that."""
        if seconds < _WORTH_STARTING or multiprocessing.parent_process():  # as in a Dask worker, which has siblings
            return
        with self._changed:
            if self._can_start and not self._started:
                try:
                    self._pool = self._pool or worker_pool(self._module, worker_count(), IDLE)
                    self._started = self._pool.submit(time.sleep, 0)
                except (OSError, RuntimeError, NotImplementedError):  # a sandbox without processes or semaphores
                    self._can_start = False

    @contextmanager
    def seat(self) -> Iterator[bool]:
        """Waits for a free core, and says whether it is a worker's. Without workers, all threads work here."""
        with self._changed:
            if not (self._here or self._away) and time.monotonic() - self._last_used > IDLE:
                self._started = None
            while self._here and self._started and not (self._started.done() and self._away < worker_count()):
                self._changed.wait(_GLANCE)
            is_away = bool(self._here and self._started)
            self._here, self._away = self._here + (not is_away), self._away + is_away
        try:
            yield is_away
        finally:
            with self._changed:
                self._here, self._away = self._here - (not is_away), self._away - is_away
                self._last_used = time.monotonic()
                self._changed.notify_all()

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """In a worker. None if that fails, as when it has died or a value cannot travel."""
        try:
            future = self._pool.submit(function, *arguments)
            while not future.done():
                wait([future], _GLANCE)
            return future.result()
        except Exception:
            with self._changed:
                self._can_start, self._started = False, None
            return None
