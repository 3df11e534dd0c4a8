"""The format whose methods are in use. `verify` repeats an earlier run with the methods that made it."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_REPEATED: ContextVar[int | None] = ContextVar("repeated_format", default=None)


@contextmanager
def methods_of(format_version: int) -> Iterator[None]:
    token = _REPEATED.set(format_version)
    try:
        yield
    finally:
        _REPEATED.reset(token)


def before_format(format_version: int) -> bool:
    """Whether a run of an earlier format than this one is being repeated."""
    return (repeated := _REPEATED.get()) is not None and repeated < format_version
