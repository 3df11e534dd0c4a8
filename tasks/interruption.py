"""Ctrl-C reaches only the main thread. This passes it on to the threads in which a flow's batches run."""

import ctypes
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class Interrupted(BaseException):
    """Not a KeyboardInterrupt, which some estimators take as the signal to return a half-finished fit."""


class _Threads:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._working: set[int] = set()
        self._stopped = False

    def enter(self) -> None:
        with self._lock:
            if self._stopped:
                raise Interrupted
            self._working.add(threading.get_ident())

    def leave(self) -> None:
        with self._lock:
            self._working.discard(threading.get_ident())

    def stop(self) -> None:
        """Each thread raises at its next line of Python, so a call into compiled code runs to its end first."""
        with self._lock:
            self._stopped = True
            for thread in self._working - {threading.get_ident()}:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(Interrupted))


_threads: ContextVar[_Threads | None] = ContextVar("threads", default=None)


@contextmanager
def stopping_tasks() -> Iterator[None]:
    """If the block is interrupted or cancelled, so are the tasks that it submitted to threads."""
    token = _threads.set(threads := _Threads())
    try:
        yield
    except BaseException as error:
        if not isinstance(error, Exception):
            threads.stop()
        raise
    finally:
        _threads.reset(token)


@contextmanager
def interruptible() -> Iterator[None]:
    threads = _threads.get() or _Threads()
    threads.enter()
    try:
        yield
    finally:
        threads.leave()
