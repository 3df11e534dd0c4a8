"""What happens around a call of the flow from Python: before its run starts, and after it has ended."""

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from os import PathLike, fspath
from typing import Any, ParamSpec, TypeVar

from prefect import Flow, State
from prefect.context import FlowRunContext
from prefect.futures import PrefectFuture
from prefect.states import Completed

from prefect_parsimony.flows import names
from prefect_parsimony.runtime import prefect_internals
from prefect_parsimony.runtime.embedded import any_server, without_retries
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.redaction import redact
from prefect_parsimony.schema.spec import Spec

P = ParamSpec("P")
R = TypeVar("R")


class Withheld(str):
    """An argument that stays in this process. The server, the logs and Dask workers get only its label."""

    value: Any

    def __reduce__(self) -> tuple[Any, ...]:
        return str, (str(self),)


def withhold(argument: Any) -> Any:
    """Prefect stores parameters in plain text, so rows of data and credentials must not be among them."""
    if argument is None or isinstance(argument, bool | PrefectFuture):
        return argument
    if isinstance(argument, str | PathLike):
        argument = fspath(argument)
        if redact(argument) == argument:
            return argument
    label = Withheld(redact(argument) if isinstance(argument, str) else f"<{type(argument).__name__}>")
    label.value = argument
    return label


def reveal(argument: Any) -> Any:
    return argument.value if isinstance(argument, Withheld) else argument


@dataclass
class _Call:
    settings: ExitStack = field(default_factory=ExitStack)
    outcome: State[Any] | None = None


_call: ContextVar[_Call | None] = ContextVar("call", default=None)


def conclude(outcome: Any, *, server_lost: bool = False) -> Any:
    """Note the flow's record or final state, so that the caller gets it even if Prefect can no longer record it."""
    if call := _call.get():
        call.outcome = outcome if isinstance(outcome, State) else Completed(data=outcome)
        if server_lost:
            call.settings.enter_context(without_retries())
    return outcome


@contextmanager
def printing_errors(deployed: bool) -> Iterator[None]:
    """No caller catches a deployed run's error, and the server is not given its text."""
    try:
        yield
    except ParsimonyError as error:
        if deployed:
            sys.stderr.write(f"{error}\n")
        raise


@contextmanager
def _calling() -> Iterator[_Call]:
    token = _call.set(call := _Call())
    try:
        with call.settings:
            yield call
    finally:
        _call.reset(token)


class PrivateFlow(Flow[P, R]):
    """A flow that withholds its private arguments, and starts the embedded server if it needs one."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        parameters = inspect.signature(self.fn).parameters
        kwargs = {name: withhold(value) if name in parameters else value for name, value in kwargs.items()}
        with any_server(), _calling() as call:
            try:
                return super().__call__(*map(withhold, args), **kwargs)
            except Exception:
                if call.outcome is None:
                    raise
        return call.outcome if kwargs.get("return_state") else call.outcome.result()

    def with_options(self, **options: Any) -> "PrivateFlow[P, R]":
        options["validate_parameters"] = False
        changed = super().with_options(**options)
        prefect_internals.restore_class(changed, self)
        return changed  # type: ignore[return-value]


def _run_name() -> str:
    context = FlowRunContext.get()
    assert context and context.flow_run and context.parameters is not None
    try:
        return names.run_name(Spec.load(reveal(context.parameters["spec"])).name)
    except Exception:  # the flow meets the same fault, and reports it
        return context.flow_run.name


def private_flow(**options: Any) -> Callable[[Callable[P, R]], Flow[P, R]]:
    """For a function that takes a `spec`, after which its runs are named."""
    # Validation would turn a Withheld into its label, and would log every argument if it failed.
    return lambda function: PrivateFlow(function, validate_parameters=False, flow_run_name=_run_name, **options)
