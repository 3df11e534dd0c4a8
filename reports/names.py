"""Names that fit their place and still differ."""

import re

from markupsafe import Markup

from prefect_parsimony.record.choice import Candidate
from prefect_parsimony.record.data import Response
from prefect_parsimony.record.explanation import Driver
from prefect_parsimony.reports.digits import clip, columns
from prefect_parsimony.reports.wording import Wording

_LONG = 60
_LEAD = re.compile(r"[^(]*?(: |~ )|")
_BETWEEN_TERMS = re.compile(r" \+ (?![^(]*\))")


class ShortNames:
    """A long sum of terms is spelled by how it differs from the chosen model's, since clipping would hide just that."""

    def __init__(self, chosen: Candidate | None, t: Wording) -> None:
        self._chosen, self._t = chosen, t
        self._given: dict[tuple[str, int], list[str]] = {}

    def __call__(self, name: str, width: int) -> str:
        if columns(name) <= min(width, _LONG) or (self._chosen and name == self._chosen.name):
            return clip(name, width)
        short = clip(self._relative(name), width)
        alike = self._given.setdefault((short, width), [])
        if name not in alike:
            alike.append(name)
        is_chosens = self._chosen is not None and short == clip(self._chosen.name, width)
        number = alike.index(name) + 1 + is_chosens
        return short if number == 1 else f"{short} ({number})"

    def _relative(self, name: str) -> str:
        if self._chosen is None:
            return name
        (lead, terms), chosen = _split(name), _split(self._chosen.formula)[1]
        changes = [f"+ {term}" for term in terms if term not in chosen]
        changes += [f"− {term}" for term in chosen if term not in terms]
        if not 0 < len(changes) < len(terms):
            return name
        return " ".join([lead + self._t.name("names", "as_chosen"), *changes])


def _split(name: str) -> tuple[str, list[str]]:
    """What comes before the terms, and the terms."""
    lead = match[0] if (match := _LEAD.match(name)) else ""
    return lead, _BETWEEN_TERMS.split(name.removeprefix(lead))


def driver_name(driver: Driver, t: Wording, width: int = 60) -> Markup:
    return t("names.lagged" if driver.lagged else "names.column", name=clip(driver.column, width))


def event_name(response: Response) -> str:
    """The event's label or, where that says nothing, as 1 or yes does, the response's name."""
    return response.name if (event := response.event or "1").casefold() in ("1", "true", "yes") else event
