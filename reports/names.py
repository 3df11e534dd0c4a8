"""Names that fit their place and still differ."""

import re

from markupsafe import Markup

from prefect_parsimony.reports.digits import clip, columns, outside_brackets
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.data import Response
from prefect_parsimony.schema.record.explanation import Driver

_LONG = 60
_LEAD = re.compile(r"[^(]*?(: |~ )|")
_PLUS = re.compile(r" \+ ")
_SHORTHAND = re.compile(r"[-+*/^ ]|^\.$")


class ShortNames:
    """A long sum of terms is spelled by how it differs from the chosen model's, since clipping would hide just that."""

    def __init__(self, record: Record, t: Wording) -> None:
        self._formulas = {entry.name: entry.formula for entry in record.candidates}
        self._chosen, self._t = record.chosen, t
        self._given: dict[tuple[str, int], list[str]] = {}

    def __call__(self, name: str, width: int) -> str:
        if columns(name) <= min(width, _LONG) or name == self._chosen:
            return clip(name, width)
        short = self._relative(name, width) or clip(name, width)
        alike = self._given.setdefault((short, width), [])
        if name not in alike:
            alike.append(name)
        is_chosens = self._chosen is not None and short == clip(self._chosen, width)
        number = alike.index(name) + 1 + is_chosens
        return short if number == 1 else f"{short} ({number})"

    def _relative(self, name: str, width: int) -> str | None:
        """Changes that do not fit are counted, and never cut off from their sign."""
        if self._chosen not in self._formulas or not self._spells_its_terms(name):
            return None
        (lead, terms), chosen = _split(name), _split(self._formulas[self._chosen])[1]
        added, dropped = [term for term in terms if term not in chosen], [term for term in chosen if term not in terms]
        if not 0 < len(added) + len(dropped) < len(terms):
            return None
        start = lead + self._t.name("names", "as_chosen")
        for most in range(min(max(len(added), len(dropped)), width // 4), -1, -1):
            spelled = " ".join([start, *self._changes("+", added, most), *self._changes("−", dropped, most)])
            if columns(spelled) <= width:
                return clip(spelled, width)
        return None

    def _changes(self, sign: str, terms: list[str], most: int) -> list[str]:
        rest = [self._t("names.others" if most else "names.terms", count=len(terms) - most)] if terms[most:] else []
        return [f"{sign} {each}" for each in (*terms[:most], *rest)]

    def _spells_its_terms(self, name: str) -> bool:
        """`a * b`, `. - a` and a name in words say other things than their pieces between plus signs do."""
        terms = _split(name)[1]
        is_plain = not any(outside_brackets(_SHORTHAND, term) for term in terms)
        return is_plain and set(terms) == set(_split(self._formulas.get(name, name))[1])


def _split(name: str) -> tuple[str, list[str]]:
    """What comes before the terms, and the terms."""
    lead = match[0] if (match := _LEAD.match(name)) else ""
    text = name.removeprefix(lead)
    edges = [0, *(edge for plus in outside_brackets(_PLUS, text) for edge in plus.span()), len(text)]
    return lead, [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


def driver_name(driver: Driver, t: Wording, width: int = 60) -> Markup:
    return t("names.lagged" if driver.lagged else "names.column", name=clip(driver.column, width))


def event_name(response: Response) -> str:
    """The event's label or, where that says nothing, as 1 or yes does, the response's name."""
    return response.name if (event := response.event or "1").casefold() in ("1", "true", "yes") else event
