"""All that leans on parts of Prefect and prefect-dask which they do not document. Read it again at each upgrade.

It imports nothing of this package, and each part of Prefect only when that is needed.
"""

import inspect
import logging
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any
from uuid import UUID

from prefect.utilities.annotations import quote

if TYPE_CHECKING:
    from prefect import Flow, State, Task
    from prefect.futures import PrefectFuture
    from prefect.task_runners import TaskRunner

_Quote: Any = quote  # mypy cannot follow its generic base


class PicklableQuote(_Quote):
    """A plain `quote` comes out of a pickle with one more tuple around its value."""

    def __reduce__(self) -> tuple[Any, ...]:
        return PicklableQuote, (self.unwrap(),)


def mark_as_result(dask_future: Any, task_run: UUID) -> None:
    """prefect-dask expects every future among a task's arguments to name the task run that made it."""
    dask_future.task_run_id = task_run


def submit(
    runner: "TaskRunner[Any]", task: "Task[..., Any]", arguments: Iterable[Any], after: Iterable[UUID]
) -> "PrefectFuture[Any]":
    """`Task.submit` knows only the flow's own runner, and `wait_for` would send the earlier results to each worker."""
    from prefect.client.schemas.objects import TaskRunResult

    parameters = dict(inspect.signature(task.fn).bind(*arguments).arguments)
    upstream: dict[str, Any] = {next(iter(parameters)): {TaskRunResult(id=run) for run in after}}
    return runner.submit(task, parameters, dependencies=upstream)


def without_result(state: "State[Any]") -> "State[Any]":
    """For `wait_for`, which would walk the whole result twice in search of other states."""
    return state.model_copy(update={"data": True})


def client_settings(**values: Any) -> AbstractContextManager[Any]:
    """`temporary_settings` reads and validates every setting again, which takes as long as ten requests."""
    from prefect.context import SettingsContext, get_settings_context

    current = get_settings_context()
    client = current.settings.client.model_copy(update=values)
    return SettingsContext(profile=current.profile, settings=current.settings.model_copy(update={"client": client}))


def restore_class(copy: "Flow[..., Any]", original: "Flow[..., Any]") -> None:
    """`with_options` always gives a plain Flow."""
    copy.__class__ = type(original)


def reword_state_messages(reword: Callable[[BaseException], str | None]) -> None:
    """A failed or crashed run's message quotes its exception, and Prefect has no hook that comes before it is sent.

    `reword` gives the text to use instead, or None to leave Prefect's.
    """
    from prefect import states

    original = states.format_exception

    def format_exception(error: BaseException, *args: Any, **kwargs: Any) -> str:
        return reword(error) or original(error, *args, **kwargs)

    for name, module in list(sys.modules.items()):
        if name.startswith("prefect.") and vars(module).get("format_exception") is original:
            vars(module)["format_exception"] = format_exception


def filter_run_logs(keep: Callable[[logging.LogRecord], bool]) -> None:
    """The engines log a run's exception to these loggers, whose entries go to the server."""
    for name in ("prefect.task_runs", "prefect.flow_runs"):
        logging.getLogger(name).addFilter(keep)


def is_engine_exit(entry: logging.LogRecord) -> bool:
    """A deployment's engine logs every failure once more, as unexpected, when its process ends."""
    return "unexpected exception" in str(entry.msg)


def summarise_delivery_errors(warn: Callable[[str], None]) -> None:
    """Prefect prints each event that it could not send in full, and a notice for each batch of logs. One line does."""
    warned = False

    def keep(entry: logging.LogRecord) -> bool:
        nonlocal warned
        if "failed to process item" not in str(entry.msg):
            return True
        if not warned:
            warned = True
            warn("Some events did not reach the Prefect server. --verbose shows why.")
        return False

    logging.getLogger("prefect._internal.concurrency").addFilter(keep)
    logging.raiseExceptions = False


def embedded_app() -> Any:
    """The server as an ASGI app, with the settings that the environment has now."""
    from prefect.context import refresh_global_settings_context

    refresh_global_settings_context()

    from prefect.server.api.server import create_app

    return create_app(ephemeral=True)
