"""`init --monotone`, read and checked against the table."""

from collections.abc import Iterable

from prefect_parsimony.init.found import Survey
from prefect_parsimony.schema.errors import SpecError, suggestion

_WAYS = ("increasing", "decreasing")


def directions_of(pairs: Iterable[str], found: Survey) -> dict[str, str]:
    """Each pair is COLUMN=increasing or COLUMN=decreasing. Raises `SpecError`."""
    directions = {}
    for pair in pairs:
        name, _, way = pair.rpartition("=")
        if not name or way not in _WAYS:
            raise SpecError(f"--monotone takes COLUMN=increasing or COLUMN=decreasing, and not {pair!r}.")
        if found.series or (found.guess.plain_family == "multinomial" and not found.guess.order):
            raise SpecError("--monotone needs a number, an event or ordered classes, and no --horizon.")
        if name not in found.predictors:
            why = f" It was left out, because {found.left_out[name]}." if name in found.left_out else ""
            raise SpecError(f"--monotone: there is no predictor {name!r}.{why or suggestion(name, found.predictors)}")
        if name not in found.numbers:
            raise SpecError(f"--monotone: {name} holds labels or codes, which have no order.")
        directions[name] = way
    return directions
