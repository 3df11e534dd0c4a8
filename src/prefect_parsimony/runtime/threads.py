"""The setting in which the statistics run."""

import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import lru_cache
from typing import TypeVar

import numpy as np
import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the limit reaches it)
from threadpoolctl import ThreadpoolController

T = TypeVar("T")
R = TypeVar("R")
_lock = threading.Lock()
_settings = ExitStack()
_users = 0


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Batches run side by side, and one thread each keeps every sum in one order, so records repeat exactly.

    Fits are judged by their results, so the fitting libraries' warnings are silenced too. Both settings belong to
    the process: the first thread in makes them, and the last one out undoes them.
    """
    global _users
    with _lock:
        if not _users:
            _keep_freed_memory()
            _settings.enter_context(_libraries(len(sys.modules)).limit(limits=1, user_api="blas"))
            _settings.enter_context(warnings.catch_warnings())
            warnings.filterwarnings(
                "ignore", module=r"(sklearn|statsmodels|arch|scipy|numpy|prefect_parsimony\.engines)\b"
            )
        _users += 1
    try:
        yield
    finally:
        with _lock:
            _users -= 1
            if not _users:
                _settings.close()


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Finding them takes as long as a small fit, so it is done again only when more `modules` are imported."""
    return ThreadpoolController()


def _keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, so every temporary array costs page faults: several times its sums.

    Once it has seen a block freed, it keeps any up to that size, to a limit of 32 MB (M_MMAP_THRESHOLD in mallopt(3)).
    """
    np.empty(31 * 2**20, dtype=np.uint8)


def cores() -> int:
    """At least two, so that criteria and cross-validation overlap; at most eight, since each holds a design matrix."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(max(usable, 2), 8)


_TURNS = threading.BoundedSemaphore(cores())
_HAS_TURN = ContextVar("has_turn", default=False)


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """`map` for work outside the interpreter's lock. However many threads ask, each core has one item at a time."""
    if len(items := list(items)) < 2 or _HAS_TURN.get():
        return list(map(work, items))

    def in_turn(item: T) -> R:
        _HAS_TURN.set(True)
        with _TURNS:
            return work(item)

    threads = ThreadPoolExecutor(cores())
    try:
        return [each.result() for each in [threads.submit(copy_context().run, in_turn, item) for item in items]]
    finally:
        threads.shutdown(cancel_futures=True)
