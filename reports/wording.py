"""The report's words in one language."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from string import Formatter
from typing import Any, Literal

from markupsafe import EscapeFormatter, Markup, escape

from prefect_parsimony.reports.digits import clip, number
from prefect_parsimony.schema.formula.spelling import plain
from prefect_parsimony.schema.messages import catalogue
from prefect_parsimony.schema.record.basics import Fact, Finding, Statement

Kind = Literal["words", "code", "label"]


class Wording:
    """Phrases are trusted markup, and may hold inline HTML. The facts that fill them are escaped."""

    def __init__(self, language: str, shorten: Callable[[str], str] = plain) -> None:
        """`shorten` is applied to the names in a statement."""
        self.language, self._shorten = language, shorten
        self._phrases = catalogue(language, "report")
        self._messages = catalogue(language)

    def __call__(self, key: str, /, **facts: object) -> Markup:
        return Markup(_Counting(escape=escape).format(self._phrases[key], **facts))

    def __contains__(self, key: str) -> bool:
        return key in self._phrases

    def name(self, kind: str, code: str) -> str:
        """The plain name of a code, or the code itself if it comes from another version."""
        return self._phrases.get(f"{kind}.{code}", clip(code))

    def worry(self, finding: Finding) -> str:
        """What a finding means to a reader who is no statistician, or else the name of its check."""
        title = self._phrases.get(f"check.{finding.code}")
        return self._phrases.get(f"worry.{finding.code}") or (title + self._phrases["stop"] if title else "")

    def plain(self, finding: Statement, width: int = 400) -> list[tuple[Kind, str]]:
        """As `pieces`, but in page one's words, where the finding's own are technical."""
        with suppress(LookupError, ValueError):
            return list(_pieces(self._phrases[f"plain.{finding.key}"], self._facts(finding), width))
        return self.pieces(finding, width)

    def pieces(self, statement: Statement, width: int = 400) -> list[tuple[Kind, str]]:
        """A statement in this language, in pieces that the page sets differently. Labels are clipped to `width`."""
        with suppress(LookupError, ValueError):  # a record from another version may have other keys and facts
            english = catalogue("en")[statement.key].format(**statement.facts)
            if (is_current := statement.message.endswith(english)) or self.language != "en":
                lead = statement.message.removesuffix(english) if is_current else ""  # the name of one of several files
                pieces = list(_pieces(self._messages[statement.key], self._facts(statement), width))
                return [("label", clip(lead, width)), *pieces] if lead else pieces
        return [("words", clip(self._shorten(statement.message), 4 * width))]

    def _facts(self, statement: Statement) -> dict[str, Fact]:
        return {name: self._shorten(fact) if isinstance(fact, str) else fact for name, fact in statement.facts.items()}


def _pieces(template: str, facts: dict[str, Fact], width: int) -> Iterator[tuple[Kind, str]]:
    for position, part in enumerate(template.split("`")):
        if position % 2:
            yield "code", part.format(**facts)
            continue
        for words, name, format_spec, _ in Formatter().parse(part):
            yield "words", words
            if name:
                fact = facts[name]
                yield ("label", clip(fact, width)) if isinstance(fact, str) else ("words", _figure(fact, format_spec))


def _figure(fact: float, format_spec: str | None) -> str:
    """As the template asks, but with the report's own way of writing large and small numbers."""
    text = format(fact, format_spec or "")
    return number(float(text), digits=3) if "e" in text else text


class _Counting(EscapeFormatter):
    """Whole numbers get separators, and `{n:row|rows}` adds the noun that fits."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if not isinstance(value, int):
            return super().format_field(value, format_spec)
        one, _, many = format_spec.partition("|")
        return f"{value:,} {one if value == 1 else many}".rstrip()
