"""What all our tasks share."""

import logging
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE

from prefect_parsimony.errors import ParsimonyError
from prefect_parsimony.stages import one_blas_thread

P = ParamSpec("P")
R = TypeVar("R")


def stage_task(function: Callable[P, R]) -> Task[P, R]:
    """A task whose arguments are not hashed and whose result is not stored, since they may hold the whole table.

    It never retries: a refusal would only repeat, and remote reads retry inside the reader.
    """

    @wraps(function)
    def limited(*args: P.args, **kwargs: P.kwargs) -> R:
        with one_blas_thread():
            return function(*args, **kwargs)

    name = function.__name__.replace("_", "-")
    return task(name=name, cache_policy=NO_CACHE, persist_result=False, retries=0)(limited)


def _without_traceback(entry: logging.LogRecord) -> bool:
    """Our errors say all that a user needs, and the exception beneath one may quote a credential."""
    if entry.exc_info and isinstance(entry.exc_info[1], ParsimonyError):
        entry.exc_info = None
        return "unexpected exception" not in str(entry.msg)  # a deployment's engine says so even of a refusal
    return True


for _logger in ("prefect.task_runs", "prefect.flow_runs"):
    logging.getLogger(_logger).addFilter(_without_traceback)
