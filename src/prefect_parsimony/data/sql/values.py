"""A value for each row of a database's table, as a graph of operations. Equal parts are one object.

Numbers behave as NumPy's float64 do, with NULL for NaN. Whatever is constant is worked out at once.
"""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

LITERALS = ("number", "integer", "text", "truth", "null")
_ARITHMETIC: dict[str, Callable[..., Any]] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_OPPOSITES = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_LONGEST_CHAIN = 32  # a database tries the branches of a CASE in turn


class Inexpressible(Exception):
    """Why a model has no SQL, as a clause that can follow "because"."""


@dataclass(frozen=True, eq=False, repr=False)
class Sql:
    operation: str
    arguments: tuple["Sql", ...]
    value: Any
    """A literal, a name, or the literals that the operation compares with."""
    nullable: bool
    unbounded: bool
    """It may be infinite."""

    __array_ufunc__ = None  # so that a NumPy number on the left leaves the operation to this

    @property
    def is_literal(self) -> bool:
        return self.operation in LITERALS

    def __add__(self, other: "Operand") -> "Sql":
        return _arithmetic("+", self, other)

    def __radd__(self, other: "Operand") -> "Sql":
        return _arithmetic("+", other, self)

    def __sub__(self, other: "Operand") -> "Sql":
        return _arithmetic("-", self, other)

    def __rsub__(self, other: "Operand") -> "Sql":
        return _arithmetic("-", other, self)

    def __mul__(self, other: "Operand") -> "Sql":
        return _arithmetic("*", self, other)

    def __rmul__(self, other: "Operand") -> "Sql":
        return _arithmetic("*", other, self)

    def __truediv__(self, other: "Operand") -> "Sql":
        return _divided(self, of(other))

    def __rtruediv__(self, other: "Operand") -> "Sql":
        return _divided(of(other), self)

    def __neg__(self) -> "Sql":
        return -1.0 * self

    def __lt__(self, other: "Operand") -> "Sql":
        return _compared("<", self, other)

    def __le__(self, other: "Operand") -> "Sql":
        return _compared("<=", self, other)

    def __gt__(self, other: "Operand") -> "Sql":
        return _compared(">", self, other)

    def __ge__(self, other: "Operand") -> "Sql":
        return _compared(">=", self, other)

    def __and__(self, other: "Sql") -> "Sql":
        return all_of([self, other])

    def __or__(self, other: "Sql") -> "Sql":
        return any_of([self, other])

    def __invert__(self) -> "Sql":
        if self.is_literal:
            return self if self is NULL else FALSE if self.value else TRUE
        if self.operation in _OPPOSITES:
            return _compared(_OPPOSITES[self.operation], *self.arguments)
        return self.arguments[0] if self.operation == "not" else node("not", self, unbounded=False)

    def equals(self, other: "Operand") -> "Sql":
        return _compared("=", self, other)

    def among(self, literals: Iterable[int | float | str]) -> "Sql":
        if not (distinct := tuple(dict.fromkeys(literals))):
            return FALSE
        if self.is_literal:
            return self if self is NULL else TRUE if self.value in distinct else FALSE
        return node("in", self, value=distinct, unbounded=False)

    def is_null(self) -> "Sql":
        if self is NULL or not self.nullable:
            return TRUE if self is NULL else FALSE
        return node("is null", self, nullable=False, unbounded=False)

    def otherwise(self, other: "Operand") -> "Sql":
        """The other where this is NULL."""
        other = of(other)
        if self is NULL or other is NULL or not self.nullable:
            return other if self is NULL else self
        return node("call", self, other, value="COALESCE", nullable=other.nullable)

    def unless(self, other: "Operand") -> "Sql":
        """NULL where it equals the other."""
        return node("call", self, of(other), value="NULLIF", nullable=True)


Operand: TypeAlias = Sql | float | str
_NODES: WeakValueDictionary[tuple[Any, ...], Sql] = WeakValueDictionary()


def node(
    operation: str, *arguments: Sql, value: Any = None, nullable: bool | None = None, unbounded: bool | None = None
) -> Sql:
    """Unless it is told, it may be NULL or infinite where an argument may."""
    nullable = any(each.nullable for each in arguments) if nullable is None else nullable
    unbounded = any(each.unbounded for each in arguments) if unbounded is None else unbounded
    key = (operation, value, nullable, unbounded, *map(id, arguments))
    return _NODES.setdefault(key, Sql(operation, arguments, value, nullable, unbounded))


NULL, TRUE, FALSE = node("null", nullable=True), node("truth", value=True), node("truth", value=False)


def of(operand: Operand) -> Sql:
    if isinstance(operand, Sql):
        return operand
    if isinstance(operand, str):
        return node("text", value=operand)
    return NULL if math.isnan(operand) else node("number", value=float(operand) + 0.0, unbounded=math.isinf(operand))


def integer(number: int) -> Sql:
    """For a code, a position or a class. Arithmetic on two of these may be that of integers."""
    return node("integer", value=int(number))


def _arithmetic(sign: str, one: Operand, other: Operand) -> Sql:
    left, right = of(one), of(other)
    if left is NULL or right is NULL:
        return NULL
    if left.is_literal and right.is_literal:
        with np.errstate(all="ignore"):
            return of(_ARITHMETIC[sign](left.value, right.value))
    neutral = of(0.0 if sign in "+-" else 1.0)
    if right is neutral or (left is neutral and sign in "+*"):
        return left if right is neutral else right
    result = node(sign, left, right)
    scales = any(side.is_literal and side.value and not side.unbounded for side in (left, right))
    may_be_nan = result.unbounded and not scales if sign == "*" else left.unbounded and right.unbounded
    return node("not nan", result, nullable=True) if may_be_nan else result


def _divided(left: Sql, right: Sql) -> Sql:
    if right.is_literal and (left.is_literal or right.value != 0):
        return _arithmetic("/", left, right)
    return cases([(right.equals(0), left * math.inf)], ratio(left, right))


def ratio(above: Operand, below: Sql) -> Sql:
    """Shorter than `/`, for a denominator that is never zero."""
    return _arithmetic("/", above, below if below.is_literal and below.value else below.unless(0))


def _compared(sign: str, one: Operand, other: Operand) -> Sql:
    left, right = of(one), of(other)
    if left is NULL or right is NULL:
        return NULL
    if left.is_literal and right.is_literal:
        return TRUE if _COMPARISONS[sign](left.value, right.value) else FALSE
    return node(sign, left, right, unbounded=False)


def all_of(conditions: Iterable[Sql]) -> Sql:
    return _joined("and", conditions, TRUE)


def any_of(conditions: Iterable[Sql]) -> Sql:
    return _joined("or", conditions, FALSE)


def _joined(word: str, conditions: Iterable[Sql], neutral: Sql) -> Sql:
    parts = dict.fromkeys(each for each in conditions if each is not neutral)
    if ~neutral in parts:
        return ~neutral
    return node(word, *parts) if len(parts) > 1 else next(iter(parts), neutral)


def indicator(condition: Sql) -> Sql:
    """1, 0 or NULL."""
    if condition.is_literal:
        return condition if condition is NULL else of(condition.value)
    return node("indicator", condition)


def total(terms: Iterable[Operand]) -> Sql:
    parts = list(map(of, terms))
    constant = sum((each for each in parts if each.is_literal), of(0.0))
    parts = [each for each in (constant, *(each for each in parts if not each.is_literal)) if each is not of(0.0)]
    if len(parts) < 3 or constant is NULL:
        return sum(parts, of(0.0))
    result = node("+", *parts)
    return node("not nan", result, nullable=True) if sum(each.unbounded for each in parts) > 1 else result


def weighted(weights: Iterable[Operand], terms: Iterable[Operand]) -> Sql:
    """The sum of their products, without any that has a zero in it."""
    pairs = ((of(weight), of(term)) for weight, term in zip(weights, terms, strict=True))
    return total(weight * term for weight, term in pairs if of(0.0) not in (weight, term))


def cases(branches: Iterable[tuple[Sql, Operand]], default: Operand = NULL) -> Sql:
    """The value of the first condition that is true."""
    kept, last = list[Sql](), of(default)
    for condition, result in branches:
        if condition is TRUE:
            last = of(result)
            break
        if not condition.is_literal:
            kept += [condition, of(result)]
    while kept and kept[-1] is last:
        del kept[-2:]
    return _choice("case", [*kept, last], [*kept[1::2], last]) if kept else last


def switch(subject: Sql, results: Mapping[Any, Operand], default: Operand = NULL) -> Sql:
    """The result under the key that the subject equals."""
    last = of(default)
    kept = {key: result for key, each in results.items() if (result := of(each)) is not last}
    if subject.is_literal or not kept:
        return kept.get(subject.value, last)
    return _choice("switch", [subject, *kept.values(), last], [*kept.values(), last], tuple(kept))


def _choice(operation: str, arguments: list[Sql], results: list[Sql], keys: Any = None) -> Sql:
    nullable, unbounded = any(each.nullable for each in results), any(each.unbounded for each in results)
    return node(operation, *arguments, value=keys, nullable=nullable, unbounded=unbounded)


def lookup(code: Sql, results: Sequence[Operand] | np.ndarray, default: Operand = NULL) -> Sql:
    """The result at that position. A long table is searched in stages."""
    last = of(default)
    pairs = [(at, result) for at, each in enumerate(results) if (result := of(each)) is not last]

    def among(part: list[tuple[int, Sql]]) -> Sql:
        if len(part) <= _LONGEST_CHAIN:
            return switch(code, dict(part), last)
        size = max(-(-len(part) // _LONGEST_CHAIN), _LONGEST_CHAIN // 2)
        runs = (part[start : start + size] for start in range(0, len(part), size))
        return cases([(code <= integer(run[-1][0]), among(run)) for run in runs], last)

    return among(pairs)
