"""The report's words in one language."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any

from markupsafe import EscapeFormatter, Markup, escape
from ruamel.yaml import YAML

from prefect_parsimony.record.basics import Statement
from prefect_parsimony.record.messages import catalogue
from prefect_parsimony.reports.digits import clip


@cache
def phrases(name: str) -> dict[str, str]:
    """A file under locales/, its nested keys joined by dots."""
    return dict(_flattened(YAML(typ="safe").load(files(__package__).joinpath(f"locales/{name}.yaml").read_bytes())))


class Wording:
    """Phrases are trusted markup; the facts that fill them are escaped."""

    def __init__(self, language: str) -> None:
        self.language = language
        self._phrases = phrases(language)
        self._messages = catalogue() if language == "en" else phrases(f"{language}-messages")

    def __call__(self, key: str, /, **facts: object) -> Markup:
        return Markup(_Counting(escape=escape).format(self._phrases[key], **facts))

    def name(self, kind: str, code: str) -> str:
        """The plain name of a code, or the code itself if it comes from another version."""
        return self._phrases.get(f"{kind}.{code}", clip(code))

    def pieces(self, statement: Statement, width: int = 400) -> list[str]:
        """A statement cut at its template's backticks: every second piece is code. Facts are clipped to `width`."""
        facts = {key: clip(fact, width) if isinstance(fact, str) else fact for key, fact in statement.facts.items()}
        with suppress(LookupError, ValueError):  # a record from another version may have other keys and facts
            if self.language != "en" or catalogue()[statement.key].format(**statement.facts) == statement.message:
                return [piece.format(**facts) for piece in self._messages[statement.key].split("`")]
        return [clip(statement.message, 4 * width)]


class _Counting(EscapeFormatter):
    """Whole numbers get separators, and `{n:row|rows}` adds the noun that fits."""

    def format_field(self, value: Any, format_spec: str) -> str:
        if not isinstance(value, int):
            return super().format_field(value, format_spec)
        one, _, many = format_spec.partition("|")
        return f"{value:,} {one if value == 1 else many}".rstrip()


def _flattened(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value
