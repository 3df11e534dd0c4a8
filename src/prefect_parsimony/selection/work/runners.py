"""What maps the procedure's batches: this thread, a pool of threads, or a flow's task runner."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor, as_completed
from contextvars import copy_context
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypeVar

if TYPE_CHECKING:
    from prefect_parsimony.selection.study import Study

P = ParamSpec("P")
R = TypeVar("R")
Work = tuple[Callable[["Study", Any], Any], Sequence[Any]]
"""A stage that takes the study and one part, and the parts."""


class Listener(Protocol):
    def begin(self, step: str, total: int | None = None) -> None:
        """A step begins. If its length is known, `total` is the sum of the advances to come."""

    def advance(self, amount: int) -> None:
        """A part of the step is done."""


class Runner:
    """Does everything in this thread, as the repeats on parts of the rows must."""

    def begin(self, step: str) -> None:
        """The stages that follow belong to this step."""

    def call(self, stage: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        return stage(*args, **kwargs)

    def map(self, step: str, study: "Study", *work: Work) -> list[list[Any]]:
        """Each stage's results, in the order of its parts. All are independent."""
        return [[stage(study, part) for part in parts] for stage, parts in work]


class ThreadRunner(Runner):
    def __init__(self, threads: Executor, listener: Listener) -> None:
        self._threads, self._listener = threads, listener

    def begin(self, step: str) -> None:
        self._listener.begin(step)

    def map(self, step: str, study: "Study", *work: Work) -> list[list[Any]]:
        futures = [
            {self._threads.submit(copy_context().run, stage, study, part): size_of(part) for part in parts}
            for stage, parts in work
        ]
        if sizes := {future: size for each in futures for future, size in each.items()}:
            self._listener.begin(step, sum(sizes.values()))
        for future in as_completed(sizes):
            future.result()
            self._listener.advance(sizes[future])
        return [[future.result() for future in each] for each in futures]


def size_of(part: object) -> int:
    """A batch counts its candidates, and any other part one."""
    return getattr(part, "size", 1)
