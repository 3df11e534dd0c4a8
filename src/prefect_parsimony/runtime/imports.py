"""Quicker imports, for a process of our own: one that runs a command, or a worker."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """Imports make millions of objects and no garbage. Searching them for some costs a sixth of a small run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.set_threshold(100_000)  # later imports, fits and the PDF's layout make as many
        gc.enable()
        atexit.register(gc.freeze)


def collect_at_exit() -> None:
    """For a library that complains of leaks unless the interpreter tidies up after it."""
    atexit.unregister(gc.freeze)
