"""A table's columns in SQL, read as the reader would read them."""

import re
import string
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from prefect_parsimony.data.reading.cells import MISSING_WORDS
from prefect_parsimony.data.sql.values import NULL, TRUE, Operand, Sql, cases, integer, lookup, node, of, switch
from prefect_parsimony.schema.labels import folded

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_STORED_TRUTH = {"false": "0", "true": "1"}  # SQLite has no booleans
_MANY_LABELS = 64


@dataclass(frozen=True, eq=False)
class Labelled:
    code: Sql
    """A position in `names`, their number for any other label, and NULL for none."""
    names: tuple[str, ...]

    def mapped(self, results: Iterable[Operand], new: Operand = NULL, missing: Operand = NULL) -> Sql:
        return lookup(self.code, [*results, new], missing)


@dataclass(frozen=True, eq=False)
class SqlColumns:
    kinds: Mapping[str, str]
    missing: Sequence[str] = ()
    """The spec's own words for a gap."""
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By column, those of the training rows."""

    def number(self, name: str) -> Sql:
        """A date counts in days since 1970."""
        values = self._typed(name)
        for word in self.missing if self.kinds[name] == "number" else ():
            with suppress(ValueError):
                values = values.unless(float(word))
        return values

    def is_stray(self, name: str) -> Sql:
        """Whether the cell is neither a value nor a gap, which only SQLite allows."""
        is_gap = _lower(_text(name)).among(["", *MISSING_WORDS, *_words(self.missing)])
        return self._typed(name).is_null() & ~is_gap.otherwise(TRUE)

    def _typed(self, name: str) -> Sql:
        is_date = self.kinds[name] == "date"
        return node("as days" if is_date else "as number", _cell(name), nullable=True, unbounded=not is_date)

    def labelled(self, name: str, known: Sequence[str], *, padded: bool = False) -> Labelled:
        """A label that is a spelling of just one known label is that one. If `padded`, so is one with other zeros."""
        names, text = tuple(known), _text(name)
        key, words = _lower(text), _words(self.missing)
        if any(re.fullmatch("-?[0-9]+", label) for label in (*names, *words)):
            key = _without_zero_decimals(key)
        is_gap = key.among(["", *words])
        if padded:
            key = _call("LTRIM", key, "0")
        exact, loose = _spellings(names, (lambda label: label.lstrip("0")) if padded else str)
        code = _found(text, exact).otherwise(_found(key, loose)).otherwise(integer(len(names)))
        return Labelled(cases([(~is_gap, code)]), names)


def _cell(name: str) -> Sql:
    return node("column", value=name, nullable=True)


def _text(name: str) -> Sql:
    return node("as text", _cell(name))


def _call(function: str, *arguments: Operand) -> Sql:
    return node("call", *map(of, arguments), value=function)


def _lower(text: Sql) -> Sql:
    return _call("LOWER", text)


def _words(missing: Iterable[str]) -> list[str]:
    return [spelling for word in missing for spelling in _lowered(word.strip())]


def _lowered(label: str) -> list[str]:
    """What LOWER can make of its usual spellings. SQLite, and PostgreSQL in some locales, lower only A to Z."""
    if label.isascii():
        return [label.lower()]
    spellings = (label, label.casefold(), label.lower(), label.upper(), label.title(), label.capitalize())
    forms = (unicodedata.normalize(form, spelling) for spelling in spellings for form in ("NFC", "NFD"))
    return list(dict.fromkeys(form.translate(_ASCII_LOWER) for form in forms))


def _spellings(names: Sequence[str], trim: Callable[[str], str]) -> tuple[dict[str, int], dict[str, int]]:
    """The codes by exact text, where lower case does not settle them, and by text in lower case."""
    folds = [trim(folded(name)) for name in names]
    counts, exact, loose = Counter(folds), dict[str, int](), dict[str, int]()
    for code, (name, fold) in enumerate(zip(names, folds, strict=True)):
        if counts[fold] > 1 or not name.isascii():
            exact[name] = code
        if counts[fold] == 1:
            loose |= dict.fromkeys([fold] if name.isascii() else map(trim, _lowered(name)), code)
    if set(folds) <= _STORED_TRUTH.keys():
        loose |= {trim(_STORED_TRUTH[fold]): code for code, fold in enumerate(folds)}
    return exact, loose


def _without_zero_decimals(text: Sql) -> Sql:
    """A code that passed through a float is written 1.0."""
    decimals = _call("LTRIM", text, "-0123456789")
    whole = _call("SUBSTR", text, integer(1), _call("LENGTH", text) - _call("LENGTH", decimals))
    return cases([(decimals.among([".0", ".00", ",0", ",00"]), whole)], text)


def _found(text: Sql, codes: Mapping[str, int]) -> Sql:
    """Many labels are first told apart by their last character, since each database sorts text in its own way."""
    if len(codes) <= _MANY_LABELS:
        return switch(text, {label: integer(code) for label, code in codes.items()})
    endings = defaultdict[str, dict[str, Sql]](dict)
    for label, code in codes.items():
        endings[label[-1:]][label] = integer(code)
    last = _call("SUBSTR", text, _call("LENGTH", text), integer(1))
    return switch(last, {ending: switch(text, own) for ending, own in endings.items()})
