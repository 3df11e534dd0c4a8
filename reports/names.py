"""The names of models and terms, in a few words."""

import re

from markupsafe import Markup, escape

from prefect_parsimony.reports.digits import clip, columns, outside_brackets
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.formula.spelling import plain, without_relevel
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.data import Response
from prefect_parsimony.schema.record.explanation import Driver

_WIDTH = 36
"""In columns, of a formula that serves as its own label."""
_WIDEST = 60
_LISTED = 119
"""The characters of a name that a message's list of names keeps."""
_LEAD = re.compile(r"[^(]*?(: |~ )|")
_PLUS = re.compile(r" \+ ")
_SHORTHAND = re.compile(r"[-+*/^ ]|^\.$")
_CURVE = re.compile(r"\b(s|ns|bs|poly)\(|\^\s*\d")


class ShortNames:
    """A candidate's name in a few words. Within a report, one name has one label, and no two names share it."""

    def __init__(self, record: Record, t: Wording) -> None:
        self._formulas = {entry.name: entry.formula for entry in record.candidates}
        self._chosen, self._t = record.chosen, t
        self._averages = {entry.name for entry in record.candidates if entry.parts}
        self._given: dict[str, list[str]] = {}
        self._long = sorted((name for name in self._formulas if columns(name) > _WIDTH), key=len, reverse=True)
        if record.chosen:
            self(record.chosen)

    def __call__(self, name: str) -> str:
        label = self._short(name)
        alike = self._given.setdefault(label, [])
        if name not in alike:
            alike.append(name)
        return label if name == alike[0] else f"{label} ({alike.index(name) + 1})"

    def within(self, text: str) -> str:
        """A message's fact, with a label for each long name in it."""
        for name in self._long:
            for spelling in (name, f"{name[:_LISTED]}…"):
                if spelling in text:
                    text = text.replace(spelling, self(name))
        return plain(text)

    def is_formula(self, name: str) -> bool:
        """Whether the name is a sum of terms, and not one that a person gave."""
        formula = self._formulas.get(name)
        return " ~ " in name or _split(name)[1] == _split(formula)[1] if formula else " + " in name or " ~ " in name

    def changes(self, name: str) -> tuple[list[str], list[str]] | None:
        """The terms that a candidate adds to the chosen model's and those that it lacks, if both are plain sums."""
        if self._averages & {self._chosen, name}:  # an average's formula only lists its parts' columns
            return None
        if self._chosen not in self._formulas or not (name in self._formulas or self.is_formula(name)):
            return None
        terms, chosen = (_terms(self._formulas.get(each, each)) for each in (name, self._chosen))
        if any(outside_brackets(_SHORTHAND, term) for term in (*terms, *chosen)):
            return None
        return [term for term in terms if term not in chosen], [term for term in chosen if term not in terms]

    def _short(self, name: str) -> str:
        if (name == "1" or name.endswith(": 1")) and self.is_formula(name):
            return clip(name[:-1], _WIDTH) + self._t.name("names", "no_predictors")
        if columns(text := plain(name)) <= _WIDTH or not self.is_formula(name):
            return clip(text, _WIDEST)
        lead = _split(text)[0]
        entry = f"{clip(lead[:-2], 24)}: " if lead.endswith(": ") else ""
        if any(changes := self.changes(name) or ()):
            signed = [f"{sign} {plain(term)}" for sign, terms in zip("+−", changes, strict=True) for term in terms]
            if columns(spelled := " ".join([entry + self._t.name("names", "as_chosen"), *signed])) <= _WIDEST - 12:
                return clip(spelled)
        terms = _terms(self._formulas.get(name, name))
        counted, curves = self._t("names.terms", count=len(terms)), sum(bool(_CURVE.search(term)) for term in terms)
        return entry + str(self._t("names.curved", terms=counted, count=curves) if curves else counted)


def described(record: Record, chosen: Candidate, t: Wording) -> Markup | None:
    """What kind of model it is, and on what: for example, a logistic regression with curves on 10 columns."""
    model, found = record.model, record.explanation and record.explanation.drivers
    if chosen.parts or record.forecast or not (chosen.family or chosen.estimator):
        return None
    if chosen.formula.endswith("~ 1") and not chosen.estimator:
        return t("kind.constant")
    if (estimator := chosen.estimator) is not None:
        key = f"kind.{chosen.params.get('trees', estimator)}"
        kind = t(key) if key in t else escape(clip(estimator, 40))
    elif (key := f"kind.{chosen.family}.{chosen.link}") in t:
        kind = t(key)
    else:
        kind = t("kind.family", family=t.name("family", chosen.family or ""))
    traits = {
        "curves": not estimator and _CURVE.search(chosen.formula),
        "random": model and model.variance_components,
        "zeros": "zero" in chosen.params,
        str(chosen.params.get("penalty")): "penalty" in chosen.params and not estimator,
    }
    if named := [t(f"kind.with.{trait}") for trait, has in traits.items() if has and f"kind.with.{trait}" in t]:
        kind = t("kind.with", kind=kind, traits=t("kind.and").join(named))
    names = [driver_name(each, t, 24) for each in found.columns] if found else []
    if len(names) > 2:
        return t("kind.on_many", kind=kind, count=len(names))
    return t("kind.on", kind=kind, columns=t("kind.and").join(names)) if names else kind


def _terms(formula: str) -> list[str]:
    return [term for term in _split(without_relevel(formula))[1] if term != "1"]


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
