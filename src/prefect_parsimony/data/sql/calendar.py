"""Terms of time in SQL, by arithmetic on the days since 1970, which is the same in every database."""

import math

from prefect_parsimony.data.formulas.calendar import CALENDAR_LABELS, waves
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.columns import Labelled
from prefect_parsimony.data.sql.values import Inexpressible, Sql
from prefect_parsimony.schema.formula.expressions import Call

_MARCH_OF_YEAR_ZERO = 719_468  # days before 1970
_THURSDAY = 3  # the weekday of 1 January 1970, counting from Monday


def labels(function: str, days: Sql) -> Labelled:
    code = _cycles(_months(days), 12)[1] if function == "month" else _cycles(_dates(days) + _THURSDAY, 7)[1]
    return Labelled(code, CALENDAR_LABELS[function])


def numbers(call: Call, times: Sql) -> list[Sql]:
    """The steps since 1970, or their sines and cosines."""
    match call.option("unit"):
        case "month":
            clock = _months(times)
        case "weekday":
            # Before 1970 NumPy counts the day itself, and not the first of January.
            weeks, weekday = _cycles(_dates(times) + fn.clip(-_dates(times), 0, 1) + _THURSDAY, 7)
            clock = 5 * weeks + fn.least(weekday, 5) - _THURSDAY - fn.clip(-_dates(times), 0, 1)
        case "second" if call.option("open"):
            raise Inexpressible("its time counts only the hours at which the series is open")
        case "second":
            clock = fn.floor(fn.finite(times) * 86_400 * 1_000 + 0.5) / 1_000
        case _:
            clock = fn.finite(times)
    steps = clock / call.option("size")
    if call.function == "trend":
        return [steps]
    angle = 2 * math.pi * _cycles(steps / call.option("period"), 1)[1]
    return [(fn.sin if wave[0] == "S" else fn.cos)(int(wave[1:]) * angle) for wave in waves(call)]


def _cycles(count: Sql, length: int) -> tuple[Sql, Sql]:
    whole = fn.floor(count / length)
    return whole, count - whole * length


def _dates(days: Sql) -> Sql:
    return fn.floor(fn.finite(days) + 1e-9)


def _months(days: Sql) -> Sql:
    """Since January 1970. In years that begin in March, the leap day comes last and any five months have 153 days."""
    centuries, quarters = _cycles(4 * (_dates(days) + _MARCH_OF_YEAR_ZERO) + 3, 146_097)
    years, quarters = _cycles(4 * fn.floor(quarters / 4) + 3, 1_461)
    return 1_200 * centuries + 12 * years + fn.floor((5 * fn.floor(quarters / 4) + 2) / 153) + (2 - 12 * 1970)
