"""Worker processes for the folds of costly estimators, which hold the interpreter's lock for much of each fit.

A seeded fit is the same wherever it is made, so the clock may decide where. Whatever a worker cannot do is done here.
"""

import multiprocessing
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.runtime.processes import IDLE, worker_pool
from prefect_parsimony.runtime.threads import cores

_WORTH_SENDING = 0.03  # seconds of one fit
_WORTH_STARTING = 4.0  # seconds of such fits, done and due. A worker takes one or two to import scikit-learn
_MOST_CELLS = 2**22  # the fit to a larger table spends its time outside the interpreter


class Workers:
    def __init__(self) -> None:
        self._lock, self._here = threading.Lock(), threading.local()
        # This process is one of the workers. A further fold waits its turn, so that none of them has to.
        self._own_turn = threading.Lock()
        self._senders = ThreadPoolExecutor(cores() + 1, initializer=setattr, initargs=(self._here, "sends", True))
        self._processes: Any = None
        self._started: Future[None] | None = None
        self._spent, self._last_used, self._can_start = 0.0, -IDLE, True

    def map(self, refit: Callable[[Any], Any], folds: Iterable[Any]) -> Iterator[Any]:
        """In order. Folds are refitted in this thread until workers are worth their start, and have started."""
        folds = list(folds)
        for done, fold in enumerate(folds, start=1):
            start = time.thread_time()
            result = refit(fold)
            seconds = time.thread_time() - start
            yield result
            if seconds >= _WORTH_SENDING and self._are_ready(seconds, len(folds) - done):
                yield from self._senders.map(refit, folds[done:])
                return

    def fit(self, estimator: Any, matrix: Floats, y: Floats, **options: Any) -> Any:
        """The fitted estimator, from a worker if `map` has handed this fold on."""
        if not (getattr(self._here, "sends", False) and self._can_start and matrix.size <= _MOST_CELLS):
            return estimator.fit(matrix, y, **options)
        if self._own_turn.acquire(blocking=False):
            try:
                return estimator.fit(matrix, y, **options)
            finally:
                self._own_turn.release()
        try:
            return self._processes.submit(estimator.fit, matrix, y, **options).result()
        except Exception:
            fitted = estimator.fit(matrix, y, **options)  # an error of the estimator's own comes again
            self._can_start = False
            return fitted
        finally:
            self._last_used = time.monotonic()

    def _are_ready(self, seconds: float, due: int) -> bool:
        if multiprocessing.parent_process():  # as in a Dask worker, whose siblings have the other cores
            return False
        with self._lock:
            if time.monotonic() - self._last_used > IDLE + seconds:
                self._spent, self._started = 0.0, None
            self._spent, self._last_used = self._spent + seconds, time.monotonic()
            if self._can_start and not self._started and self._spent + seconds * due >= _WORTH_STARTING:
                self._start()
            return bool(self._can_start and self._started and self._started.done())

    def _start(self) -> None:
        try:
            self._processes = self._processes or worker_pool("sklearn.ensemble", max(cores() - 1, 1), IDLE)
            self._started = self._processes.submit(time.sleep, 0)
        except (OSError, RuntimeError, NotImplementedError):  # a sandbox without processes or semaphores
            self._can_start = False


WORKERS = Workers()
