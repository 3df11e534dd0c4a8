"""NumPy's functions in SQL. Databases raise errors outside a function's domain, and PostgreSQL on underflow too."""

import math
import sys
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import special

from prefect_parsimony.data.sql.piecewise import Piecewise
from prefect_parsimony.data.sql.values import NULL, Operand, Sql, any_of, cases, node, of, ratio, total

# Logarithms beyond which a result counts as infinite or as zero. They leave room for a further product.
_OVERFLOW, _UNDERFLOW = 690.0, -346.0
_NUMPY: dict[str, Callable[..., Any]] = {
    **{"ABS": np.abs, "FLOOR": np.floor, "SIN": np.sin, "COS": np.cos},
    **{"LN": np.log, "EXP": np.exp, "SQRT": np.sqrt, "POWER": np.power},
}


def _call(name: str, *arguments: Sql, operation: str = "guarded") -> Sql:
    """A guarded call is safe only inside its CASE, so it stays there."""
    if NULL in arguments:
        return NULL
    if all(each.is_literal for each in arguments):
        with np.errstate(all="ignore"):
            return of(_NUMPY[name](*(float(each.value) for each in arguments)))
    return node(operation, *arguments, value=name)


def absolute(x: Sql) -> Sql:
    return _call("ABS", x, operation="call")


def floor(x: Sql) -> Sql:
    return _call("FLOOR", x, operation="call")


def finite(x: Sql, *, surely: bool = False) -> Sql:
    """NULL for an infinite value. `surely` allows for arithmetic that overflowed, too."""
    if x.is_literal:
        return NULL if x.unbounded else x
    if not (x.unbounded or surely):
        return x
    return node("case", absolute(x) <= sys.float_info.max, x, NULL, nullable=True, unbounded=False)


def sin(x: Sql) -> Sql:
    return _call("SIN", finite(x), operation="call")


def cos(x: Sql) -> Sql:
    return _call("COS", finite(x), operation="call")


def sqrt(x: Sql) -> Sql:
    return cases([(x >= 0, _call("SQRT", x))])


def exp(x: Sql) -> Sql:
    return cases([(x > _OVERFLOW, math.inf), (x < _UNDERFLOW, 0.0)], _call("EXP", x))


def log(x: Sql) -> Sql:
    return cases([(x > 0, _call("LN", x)), (x.equals(0), -math.inf)])


def log1p(x: Sql) -> Sql:
    return cases([(absolute(x) < 1e-5, x * (1 - x * (0.5 - x * (1 / 3))))], log(1 + x))


def log_to(base: float, x: Sql) -> Sql:
    """Whole at the powers of the base, which a quotient of logarithms can miss by rounding."""
    found = log(x) / math.log(base)
    whole = floor(found + 0.5)
    return cases([(absolute(found - whole) < 4e-15, whole)], found)


def power(base: Sql, exponent: Operand) -> Sql:
    exponent = of(exponent)
    if exponent is of(1.0):
        return base
    infinite = cases([(base < 0, _call("POWER", of(-1.0), floor(exponent)) * math.inf)], math.inf)
    if exponent.operation == "number" and exponent.value >= 1:
        size, (largest, least) = absolute(base), (math.exp(end / exponent.value) for end in (_OVERFLOW, _UNDERFLOW))
    else:
        size, largest, least = exponent * log(absolute(base)), _OVERFLOW, _UNDERFLOW
    is_complex = (base < 0) & (floor(exponent) < exponent)
    return cases([(is_complex, NULL), (size > largest, infinite), (size < least, 0.0)], _call("POWER", base, exponent))


def divided(above: Sql, below: Sql) -> tuple[Sql, Sql]:
    """NumPy's `divmod`. The divisor is split in two halves (Dekker, 1971), so that 1 %/% 0.1 is 9 here too."""
    spread = below * (2.0**27 + 1)
    high = spread - (spread - below)
    guess = floor(above / below)
    rest = above - guess * high
    rest = rest if (low := below - high) is of(0.0) else rest - guess * low
    overshot = ((rest < 0) & (below > 0)) | ((rest > 0) & (below < 0))
    return cases([(overshot, guess - 1)], guess), cases([(overshot, rest + below)], rest)


def greatest(one: Operand, other: Operand) -> Sql:
    """NULL if either is. The databases' own functions differ in that."""
    one, other = of(one), of(other)
    return _either(one, other, one < other)


def least(one: Operand, other: Operand) -> Sql:
    one, other = of(one), of(other)
    return _either(one, other, one > other)


def _either(one: Sql, other: Sql, takes_other: Sql) -> Sql:
    return cases([(any_of([takes_other, other.is_null()]), other)], one)


def clip(x: Sql, low: Operand, high: Operand) -> Sql:
    """The ends must not be NULL."""
    low, high = of(low), of(high)
    if x.is_literal or not (low.is_literal and high.is_literal):
        return cases([(x < low, low), (x > high, high)], x)
    return node("case", x < low, low, x > high, high, x, unbounded=x.unbounded and (low.unbounded or high.unbounded))


def logistic(x: Sql, reach: float = -_UNDERFLOW) -> Sql:
    """It stays level beyond the reach."""
    return ratio(1.0, 1 + _call("EXP", -clip(x, -reach, reach), operation="call"))


def softmax(logits: Sequence[Sql]) -> list[Sql]:
    largest = _largest(logits)
    return shares([exp(logit - largest) for logit in logits])


def _largest(values: Sequence[Sql]) -> Sql:
    half = len(values) // 2
    return greatest(_largest(values[:half]), _largest(values[half:])) if half else values[0]


def shares(parts: Sequence[Sql]) -> list[Sql]:
    whole = total(parts)
    return [ratio(part, whole) for part in parts]


def first_largest(values: Sequence[Sql], results: Sequence[Operand]) -> Sql:
    """The result at the position that `argmax` gives."""
    largest = _largest(values)
    return cases([(value >= largest, result) for value, result in zip(values, results, strict=True)])


def normal_cdf(x: Sql) -> Sql:
    """SQLite has no error function, nor has PostgreSQL before version 16."""
    tail = exp(_log_tail().at(least(absolute(x), 9.0), np.ones(1)))
    return cases([(x > 0, 1 - tail)], tail)


@cache
def _log_tail() -> Piecewise:
    """Right to about 1e-12."""
    return Piecewise.through(lambda z: special.log_ndtr(-z)[:, None], [0.0, 1.5, 3.0, 5.5, 9.0], [11] * 4)
