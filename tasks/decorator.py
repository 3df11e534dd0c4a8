"""The decorator that makes a task of a stage."""

from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE

from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.tasks import privacy
from prefect_parsimony.tasks.interruption import interruptible

P = ParamSpec("P")
R = TypeVar("R")


def stage_task(function: Callable[P, R]) -> Task[P, R]:
    """A task whose arguments are not hashed and whose result is not stored, since they may hold the whole table.

    It never retries: a refusal would only repeat, and remote reads retry inside the reader.
    """

    @wraps(function)
    def limited(*args: P.args, **kwargs: P.kwargs) -> R:
        try:
            with one_blas_thread(), interruptible():
                return function(*args, **kwargs)
        except Exception as error:
            privacy.mark(error)
            raise

    name = function.__name__.replace("_", "-")
    return task(name=name, cache_policy=NO_CACHE, persist_result=False, retries=0)(limited)
