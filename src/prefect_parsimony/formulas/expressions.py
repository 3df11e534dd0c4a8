"""The expressions that a formula may hold, as plain trees. Nothing here is ever handed to `eval`."""

from collections.abc import Iterator
from dataclasses import dataclass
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


Expression = Column | Constant | Call

ELEMENTWISE = ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")
CONDITIONS = ("<", "<=", ">", ">=", "==", "!=", "&", "|", "!")
SPLINES = ("ns", "bs", "s")
MANY_COLUMNS = ("poly", "lags", *SPLINES)


def walk(expression: Expression) -> Iterator[Expression]:
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments:
            yield from walk(argument)


def columns_of(expression: Expression) -> list[Column]:
    return [node for node in walk(expression) if isinstance(node, Column)]


def lagged(expression: Expression, steps: int) -> Expression:
    """The same expression of every column's value `steps` earlier."""
    match expression:
        case Column(name, lag):
            return Column(name, lag + steps)
        case Call(function, arguments, options):
            return Call(function, tuple(lagged(argument, steps) for argument in arguments), options)
    return expression


def without_degree(expression: Expression) -> Expression:
    """What polynomials of all degrees in one variable share."""
    if isinstance(expression, Call) and expression.function == "poly":
        return Call("poly", expression.arguments, (("raw", bool(expression.option("raw"))),))
    return expression


def key_of(expression: Expression) -> str:
    """One spelling for all the ways to type an expression. Stored models and model identities rest on it."""
    match expression:
        case Column(name, lag):
            return f"lag({name!r}, {lag})" if lag else repr(name)
        case Constant(value):
            return f"<{value!r}>"
        case Call(function, arguments, options):
            parts = [*map(key_of, arguments), *(f"{name}={value!r}" for name, value in options)]
            return f"{function}({', '.join(parts)})"
