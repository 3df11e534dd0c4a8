"""Statements and findings, and the loading of all wording.

The wording lies in wording/LANGUAGE/, where each language has the same files with the same keys. `messages/` words
what a record holds, and `report/` has the report's own phrases. A new subject may bring a file of its own.
"""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Literal

from ruamel.yaml import YAML

from prefect_parsimony.schema.record.basics import Fact, Finding, Level, Statement


@cache
def catalogue(language: str, part: Literal["messages", "report"] = "messages") -> dict[str, str]:
    """`str.format` templates by key. A finding's key is its code, or `code.variant`."""
    folder, yaml = files(__package__) / "wording" / language / part, YAML(typ="safe")
    loaded = (yaml.load(file.read_bytes()) for file in folder.iterdir() if file.name.endswith(".yaml"))
    return {key: text for entries in loaded for key, text in entries.items()}


def statement(key: str, /, **facts: Fact) -> Statement:
    template = catalogue("en")[key]
    used = {name: fact for name, fact in facts.items() if f"{{{name}" in template}
    return Statement(key=key, facts=used, message=template.format(**used))


def finding(level: Level, key: str, /, **facts: Fact) -> Finding:
    return Finding(code=key.partition(".")[0], level=level, **dict(statement(key, **facts)))


def listing(names: Iterable[object], most: int = 6, total: int = 0) -> str:
    """Names for a fact, in a form that reads in any language. `total` counts those that were not passed too."""
    shown = [str(name) if len(str(name)) <= 120 else f"{str(name)[:119]}…" for name in dict.fromkeys(names)]
    rest = max(len(shown), total) - most
    return ", ".join(shown[:most]) + (f", … (+{rest:,})" if rest > 0 else "")
