"""Values as sqlglot's syntax trees. Names and labels enter only as identifiers and literals, which sqlglot quotes."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

from sqlglot import exp

from prefect_parsimony.data.sql.steps import is_threshold
from prefect_parsimony.data.sql.values import NULL, Inexpressible, Sql

SOURCE = "source"
Tree = Any  # sqlglot's class for it differs between releases

_OPERATORS: dict[str, tuple[Any, int]] = {
    **{"or": (exp.Or, 1), "and": (exp.And, 2), "+": (exp.Add, 5), "-": (exp.Sub, 5), "*": (exp.Mul, 6)},
    **{"<": (exp.LT, 4), "<=": (exp.LTE, 4), ">": (exp.GT, 4), ">=": (exp.GTE, 4), "=": (exp.EQ, 4), "/": (exp.Div, 6)},
}
_BINDING = dict(_OPERATORS.values()) | {exp.Not: 3, exp.Is: 3, exp.In: 4, exp.NEQ: 4}
_LONGEST_RUN = 32  # a run of operators is as deep as it is long, and SQLite and DuckDB allow a depth of 1,000
_PADDING = (9, 10, 13, 32, 160, 0x3000)
_JULIAN_1970 = "2440587.5"


def identifier(name: str) -> Tree:
    return exp.Identifier(this=_text(name), quoted=True)


def call(name: str, *arguments: Tree) -> Tree:
    return exp.Anonymous(this=name, expressions=list(arguments))


def _text(text: str) -> str:
    if "\0" in text:
        raise Inexpressible(f"{text!r} holds a character that SQL cannot")
    return text


def _cast(value: Tree, kind: str) -> Tree:
    return exp.Cast(this=value, to=exp.DataType(this=exp.DataType.Type[kind]))


def _figure(text: str) -> Tree:
    return exp.Literal(this=text, is_string=False)


def _binary(kind: Any, left: Tree, right: Tree) -> Tree:
    level = _BINDING[kind]
    sides = {"this": _within(left, level + (level == 4)), "expression": _within(right, level + 1)}
    return kind(**sides, typed=True) if kind is exp.Div else kind(**sides)


def _within(value: Tree, level: int) -> Tree:
    return exp.Paren(this=value) if _BINDING.get(type(value), 9) < level else value


def _run(kind: Any, parts: list[Tree]) -> Tree:
    if len(parts) > _LONGEST_RUN:
        runs = (parts[start : start + _LONGEST_RUN] for start in range(0, len(parts), _LONGEST_RUN))
        return _run(kind, [exp.Paren(this=_run(kind, run)) for run in runs])
    return reduce(lambda left, right: _binary(kind, left, right), parts)


@dataclass(frozen=True, eq=False)
class Syntax:
    dialect: str
    named: Mapping[Sql, Callable[[], Tree]]
    """How to refer to the values that have names."""
    hides_thresholds: bool = False
    """SQLite compares each constant operand with all earlier ones, unless it seems to depend on the row."""

    def of(self, value: Sql) -> Tree:
        return self.named[value]() if value in self.named else self.written(value)

    def written(self, value: Sql) -> Tree:
        operation, arguments = value.operation, value.arguments
        if value.is_literal:
            return self.literal(value.value)
        if self.hides_thresholds and is_threshold(value) and arguments[0] in self.named:
            subject, threshold = arguments
            hidden = call("COALESCE", self.of(threshold), self.of(subject))
            return _binary(_OPERATORS[operation][0], self.of(subject), hidden)
        if operation in _OPERATORS:
            return _run(_OPERATORS[operation][0], list(map(self.of, arguments)))
        match operation:
            case "column":
                return exp.Column(this=identifier(value.value), table=identifier(SOURCE))
            case "call" | "guarded":
                return call(value.value, *map(self.of, arguments))
            case "case":
                return self._case(None, list(map(self.of, arguments[:-1:2])), [*arguments[1::2], arguments[-1]])
            case "switch":
                return self._case(self.of(arguments[0]), list(map(self.literal, value.value)), arguments[1:])
            case "not" if arguments[0].operation == "in" and len(arguments[0].value) == 1:
                return _binary(exp.NEQ, self.of(arguments[0].arguments[0]), self.literal(arguments[0].value[0]))
            case "in" if len(value.value) == 1:
                return _binary(exp.EQ, self.of(arguments[0]), self.literal(value.value[0]))
            case "in":
                return exp.In(this=_within(self.of(arguments[0]), 5), expressions=list(map(self.literal, value.value)))
            case "not":
                return exp.Not(this=_within(self.of(arguments[0]), 3))
            case "is null":
                return exp.Is(this=_within(self.of(arguments[0]), 5), expression=exp.Null())
            case "indicator":
                return _cast(_cast(self.of(arguments[0]), "INT"), "DOUBLE")
            case "not nan":
                return self._not_nan(self.of(arguments[0]))
        reading = {"as number": self._number, "as days": self._days, "as text": self._trimmed}[operation]
        return reading(lambda: self.of(arguments[0]))

    def literal(self, value: float | str | None) -> Tree:
        if value is None or isinstance(value, bool):
            return exp.Null() if value is None else exp.Boolean(this=value)
        if isinstance(value, str):
            return exp.Literal(this=_text(value), is_string=True)
        if isinstance(value, int):
            return _figure(str(value))
        if math.isinf(value):
            sign = "-" * (value < 0)
            return (
                _figure(f"{sign}9e999")
                if self.dialect == "sqlite"
                else _cast(self.literal(f"{sign}Infinity"), "DOUBLE")
            )
        # SQLite can misread the shortest spelling by a unit in the last place, and DuckDB takes 0.1 for a decimal.
        text = f"{value:.17g}" if self.dialect == "sqlite" and float(f"{value:.12g}") != value else repr(value)
        return _figure(text if "e" in text or ("." in text and self.dialect != "duckdb") else f"{text}e0")

    def _case(self, subject: Tree, tests: list[Tree], results: Sequence[Sql]) -> Tree:
        *own, default = map(self.of, results)
        if self.dialect == "postgres" and results[0].operation == "number":  # or it would calculate in decimals
            own[0] = _cast(own[0], "DOUBLE")
        branches = [exp.If(this=test, true=result) for test, result in zip(tests, own, strict=True)]
        return exp.Case(this=subject, ifs=branches, default=None if results[-1] is NULL else default)

    def _not_nan(self, value: Tree) -> Tree:
        return value if self.dialect == "sqlite" else call("NULLIF", value, _cast(self.literal("NaN"), "DOUBLE"))

    def _number(self, cell: Callable[[], Tree]) -> Tree:
        """SQLite would cast any text to a number."""
        if self.dialect != "sqlite":
            return self._not_nan(_cast(cell(), "DOUBLE"))
        numeric = exp.Cast(this=cell(), to=exp.Var(this="NUMERIC"))
        return exp.Case(ifs=[exp.If(this=_binary(exp.EQ, numeric, cell()), true=_cast(cell(), "DOUBLE"))])

    def _days(self, cell: Callable[[], Tree]) -> Tree:
        """SQLite's days are right to the millisecond, and it would take a number for a Julian day."""
        if self.dialect != "sqlite":
            seconds = call("DATE_PART", self.literal("epoch"), _cast(cell(), "TIMESTAMP"))
            return _binary(exp.Div, seconds, self.literal(86_400.0))
        since = _binary(exp.Sub, call("JULIANDAY", cell()), _figure(_JULIAN_1970))
        days = _binary(exp.Div, call("ROUND", _binary(exp.Mul, since, _figure("864e5"))), _figure("864e5"))
        is_iso = _binary(exp.EQ, call("SUBSTR", cell(), _figure("5"), _figure("1")), self.literal("-"))
        return exp.Case(ifs=[exp.If(this=is_iso, true=days)])

    def _trimmed(self, cell: Callable[[], Tree]) -> Tree:
        codes = list(map(self.literal, _PADDING))
        if self.dialect == "sqlite":
            return call("TRIM", _cast(cell(), "TEXT"), call("CHAR", *codes))
        padding = reduce(lambda left, right: exp.DPipe(this=left, expression=right), (call("CHR", c) for c in codes))
        return call("TRIM", _cast(cell(), "TEXT"), padding)
