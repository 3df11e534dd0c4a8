"""The literal arguments of a formula's functions, such as a degree or the breaks of cut(), and what each may be."""

import math
from collections.abc import Sequence
from typing import Any

from prefect_parsimony.schema import labels, limits
from prefect_parsimony.schema.errors import SpecError

Plain = float | str
CYCLES = {"day": 1.0, "week": 7.0, "year": 365.25}
SWITCHES = ("raw", "center", "scale", "right", "include.lowest", "ordered_result", "na.rm")


def checked(name: str, values: Sequence[Plain]) -> Any:
    """The option's value, from the members of its c(...). Raises `SpecError` with the cause alone."""
    if len(values) > limits.BASIS_COLUMNS + (name == "breaks"):
        raise SpecError(f"the limit is {limits.BASIS_COLUMNS} {'intervals' if name == 'breaks' else name}")
    if name == "labels":
        spelled = tuple(each if isinstance(each, str) else labels.spelled(each) for each in values)
        return False if list(values) == [0] else spelled
    if name == "ref" and len(values) == 1 and isinstance(values[0], str):
        return values[0]
    if name == "period" and len(values) == 1 and isinstance(values[0], str):
        if values[0] not in CYCLES:
            raise SpecError('period must be a number of steps, or "day", "week" or "year"')
        return values[0]
    numbers = [each for each in values if isinstance(each, float) and (name == "breaks" or math.isfinite(each))]
    if len(numbers) < len(values):
        raise not_plain(name)
    if name == "knots":
        return tuple(sorted(numbers))
    if name == "Boundary.knots":
        if len(numbers) != 2 or numbers[0] == numbers[1]:
            raise SpecError("Boundary.knots must be two different numbers, as in c(0, 100)")
        return tuple(sorted(numbers))
    if name == "breaks" and len(numbers) > 1:
        if len(set(numbers)) < len(numbers):
            raise SpecError("the breaks must all differ")
        return tuple(sorted(numbers))
    if len(numbers) != 1:
        raise not_plain(name)
    return _single(name, numbers[0])


def _single(name: str, value: float) -> bool | float | int:
    if name in SWITCHES:
        if value not in (0, 1):
            raise SpecError(f"{name} must be TRUE or FALSE")
        return bool(value)
    if name in ("base", "from", "to", "by", "length.out", "period"):
        return value
    least, most = 2 if name == "breaks" else 1, limits.LAG_STEPS if name == "k" else limits.BASIS_COLUMNS
    if not value.is_integer() or not least <= value <= most:
        other = {"breaks": ", or several numbers in c(...)", "ref": ", or a label in quotation marks"}.get(name, "")
        raise SpecError(f"{name} must be a whole number from {least} to {most:,}{other}")
    return int(value)


def sequence(given: dict[str, float]) -> list[Plain]:
    """seq(from, to, by), or with `length.out` in place of `by`."""
    if not {"from", "to"} <= given.keys() or {"by", "length.out"} <= given.keys():
        raise SpecError("seq() takes from, to, and by or length.out")
    start, span = given["from"], given["to"] - given["from"]
    if "length.out" in given:
        step, steps = span / max(given["length.out"] - 1, 1), given["length.out"] - 1
    else:
        step = given.get("by", math.copysign(1, span))
        steps = span / step + 1e-10 if step else math.inf
    if not 0 <= steps < limits.BASIS_COLUMNS + 1:
        raise SpecError(f"seq() must reach its end within {limits.BASIS_COLUMNS} steps")
    low, high = sorted((start, given["to"]))
    return [min(max(start + step * count, low), high) for count in range(int(steps) + 1)]


def not_plain(name: str) -> SpecError:
    return SpecError(f"{name} must be written as a plain value")
