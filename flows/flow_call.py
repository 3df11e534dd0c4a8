"""What happens between a call of the flow and the start of its run."""

import inspect
from collections.abc import Callable
from os import PathLike, fspath
from typing import Any, ParamSpec, TypeVar

from prefect import Flow
from prefect.futures import PrefectFuture

from prefect_parsimony.flows.embedded import any_server
from prefect_parsimony.redaction import redact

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


class PrivateFlow(Flow[P, R]):
    """A flow that withholds its private arguments, and starts the embedded server if it needs one."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        parameters = inspect.signature(self.fn).parameters
        kwargs = {name: withhold(value) if name in parameters else value for name, value in kwargs.items()}
        with any_server():
            return super().__call__(*map(withhold, args), **kwargs)

    def with_options(self, **options: Any) -> "PrivateFlow[P, R]":
        options["validate_parameters"] = False
        changed = super().with_options(**options)
        changed.__class__ = type(self)  # Prefect's copy is always a plain Flow
        return changed  # type: ignore[return-value]


def private_flow(**options: Any) -> Callable[[Callable[P, R]], Flow[P, R]]:
    # Validation would turn a Withheld into its label, and would log every argument if it failed.
    return lambda function: PrivateFlow(function, validate_parameters=False, **options)
