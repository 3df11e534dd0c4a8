"""Runs a flow's tasks: single ones here, batches through the task runner."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import zip_longest
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from prefect import State, Task
from prefect.context import FlowRunContext
from prefect.futures import PrefectConcurrentFuture, PrefectFuture, as_completed
from prefect.task_runners import TaskRunner
from prefect.utilities.annotations import quote

from prefect_parsimony import tasks
from prefect_parsimony.flows import progress
from prefect_parsimony.flows.batch_cache import cached, storage_for
from prefect_parsimony.flows.cluster import dask_runner, share
from prefect_parsimony.production.history import History
from prefect_parsimony.runtime import prefect_internals
from prefect_parsimony.runtime.embedded import ServerError, await_task_states, is_embedded
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.runners import Runner, Work, size_of
from prefect_parsimony.tasks.interruption import stopping_tasks

P = ParamSpec("P")
R = TypeVar("R")
_TASK_NAMES = {"score": "criteria"}  # any other stage's task has its name


class Dispatcher(Runner):
    """Arguments are quoted so that Prefect walks no table. Each step is linked to the one before it instead."""

    def __init__(self, context: FlowRunContext, history: History, dask: str | None, resources: ExitStack) -> None:
        self._context, self._history, self._dask, self._resources = context, history, dask, resources
        self._storage = storage_for(context.flow)
        self._runner: TaskRunner[Any] | None = None
        self._study: Any = None
        self._last_step: list[State[Any]] = []
        self.ended: list[UUID] = []

    def begin(self, step: str) -> None:
        progress.begin(step)

    def call(self, stage: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        return self.run(_task_for(stage), *args, **kwargs)

    def run(self, task: Task[P, R], /, *args: P.args, **kwargs: P.kwargs) -> R:
        """Run one task in this process, where the files and the credentials are."""
        call: Any = task
        arguments = inspect.signature(task.fn).bind(*args, **kwargs).arguments
        quoted = {name: quote(value) for name, value in arguments.items()}
        earlier = [prefect_internals.without_result(state) for state in self._last_step]
        state = call(**quoted, return_state=True, wait_for=earlier)
        self._last_step = [state] if state.is_completed() else self._last_step
        return self._result(state)

    def map(self, step: str, study: Study, *work: Work) -> list[list[Any]]:
        """Run each stage's task on each of its parts, all at once, and give the results in the order of the parts."""
        results: list[list[Any]] = [[None] * len(parts) for _, parts in work]
        if not any(results):
            return results
        total = sum(size_of(part) for _, parts in work for part in parts)
        with progress.counted(step, total) as advance, stopping_tasks():
            places = self._submit(study, work)
            self._last_step = []
            for future in as_completed(list(places)):
                kind, position = places[future]
                self._last_step.append(_final_state(future))
                results[kind][position] = self._result(self._last_step[-1])
                advance(size_of(work[kind][1][position]))
        return results

    def _submit(self, study: Study, work: Sequence[Work]) -> dict[PrefectFuture[Any], tuple[int, int]]:
        """The kinds of work take turns in the queue, so that they overlap however few the workers."""
        if self._runner is None:
            if self._dask:
                self._runner = self._resources.enter_context(dask_runner(self._dask))
            else:
                self._runner = self._context.task_runner
            self._study = share(self._runner, study, self.ended[-1])
        resumable = [cached(_task_for(stage), self._history, self._storage) for stage, _ in work]
        after = [_run_id(state) for state in self._last_step]
        places = {}
        for position, turn in enumerate(zip_longest(*(parts for _, parts in work))):
            for kind, part in enumerate(turn):
                if part is not None:
                    future = prefect_internals.submit(self._runner, resumable[kind], (self._study, part), after)
                    places[future] = kind, position
        return places

    def _result(self, state: State[R]) -> R:
        self.ended.append(_run_id(state))
        return state.result()


@contextmanager
def dispatching(context: FlowRunContext, history: History, dask: str | None) -> Iterator[Dispatcher]:
    """When the block ends, a server that will stop with this process has recorded every task."""
    with ExitStack() as resources:
        dispatcher = Dispatcher(context, history, dask, resources)
        try:
            yield dispatcher
        finally:
            if is_embedded():
                await_task_states(dispatcher.ended)


def _final_state(future: PrefectFuture[Any]) -> State[Any]:
    try:
        future.result(raise_on_failure=False)
    except Exception as error:  # not the task's own failure, but the cluster's
        if isinstance(future, PrefectConcurrentFuture):
            raise
        raise ServerError(
            f"The workers lost a batch ({type(error).__name__}). Check their memory, and that they have this version "
            "of prefect-parsimony. Run again to go on from the finished batches."
        ) from error
    return future.state


def _run_id(state: State[Any]) -> UUID:
    assert state.state_details.task_run_id is not None
    return state.state_details.task_run_id


def _task_for(stage: Callable[P, R]) -> Task[P, R]:
    return getattr(tasks, _TASK_NAMES.get(stage.__name__, stage.__name__))
