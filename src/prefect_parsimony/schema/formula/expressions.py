"""The expressions that a formula may hold, as plain trees. Nothing here is ever handed to `eval`."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True)
class Column:
    name: str
    lag: int = 0


@dataclass(frozen=True)
class Constant:
    value: float | str


@dataclass(frozen=True)
class Call:
    """A function or an operator. `options` are its literal arguments, such as a degree."""

    function: str
    arguments: tuple["Expression", ...]
    options: tuple[tuple[str, Any], ...] = ()

    def option(self, name: str, default: Any = None) -> Any:
        return dict(self.options).get(name, default)

    @cached_property
    def key(self) -> str:
        parts = [*map(key_of, self.arguments), *(f"{name}={value!r}" for name, value in self.options)]
        return f"{self.function}({', '.join(parts)})"

    @cached_property
    def unguarded(self) -> tuple[Column, ...]:
        calls = [node for node in walk(self) if isinstance(node, Call)]
        guarded = {c for call in calls if call.function == "is.na" or call.option("na.rm") for c in columns_of(call)}
        return tuple(column for column in dict.fromkeys(columns_of(self)) if column not in guarded)


Expression = Column | Constant | Call

ELEMENTWISE = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")
CONDITIONS = ("<", "<=", ">", ">=", "==", "!=", "&", "|", "!", "is.na")
NOT_AVAILABLE = Call("NA", ())
SPLINES = ("ns", "bs", "s")
MANY_COLUMNS = ("poly", "lags", "fourier", *SPLINES)


def walk(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from walk(argument)


def columns_of(expression: Expression) -> list[Column]:
    return [node for node in walk(expression) if isinstance(node, Column)]


def unguarded_columns(expression: Expression) -> list[Column]:
    """Its columns, but for those whose gaps it deals with itself, by is.na() or `na.rm`."""
    if isinstance(expression, Column):
        return [expression]
    return list(expression.unguarded) if isinstance(expression, Call) else []


def needed_columns(expression: Expression) -> list[Column]:
    """The columns that every row must have. A branch of ifelse() needs its own only on the rows that take it."""

    def outside_branches(node: Expression) -> list[Expression]:
        if not isinstance(node, Call):
            return [node]
        arguments = node.arguments[:1] if node.function == "ifelse" else node.arguments
        return [leaf for argument in arguments for leaf in outside_branches(argument)]

    outside = set(outside_branches(expression))
    return [column for column in unguarded_columns(expression) if column in outside]


def lagged(expression: Expression, steps: int) -> Expression:
    """The same expression of every column's value `steps` earlier."""
    match expression:
        case Column(name, lag):
            return Column(name, lag + steps)
        case Call(function, arguments, options):
            return Call(function, tuple(lagged(argument, steps) for argument in arguments), options)
    return expression


def without_degree(expression: Expression) -> Expression:
    """What polynomials of all degrees in the same variables share."""
    if isinstance(expression, Call) and expression.function == "poly":
        return Call("poly", expression.arguments, (("raw", bool(expression.option("raw"))),))
    return expression


def key_of(expression: Expression) -> str:
    """One spelling for all the ways to type an expression. Stored models and model identities rest on it."""
    if isinstance(expression, Column):
        return f"lag({expression.name!r}, {expression.lag})" if expression.lag else repr(expression.name)
    return expression.key if isinstance(expression, Call) else f"<{expression.value!r}>"
