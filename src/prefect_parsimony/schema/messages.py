"""Statements and findings, worded by the catalogue in wording/."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from ruamel.yaml import YAML

from prefect_parsimony.schema.record.basics import Fact, Finding, Level, Statement


@cache
def catalogue() -> dict[str, str]:
    """English `str.format` templates by key. A finding's key is its code, or `code.variant`."""
    return templates_in(files(__package__) / "wording")


def templates_in(folder: Traversable) -> dict[str, str]:
    """The entries of all the YAML files in a folder."""
    return {key: text for file in folder.iterdir() for key, text in YAML(typ="safe").load(file.read_bytes()).items()}


def statement(key: str, /, **facts: Fact) -> Statement:
    template = catalogue()[key]
    used = {name: fact for name, fact in facts.items() if f"{{{name}" in template}
    return Statement(key=key, facts=used, message=template.format(**used))


def finding(level: Level, key: str, /, **facts: Fact) -> Finding:
    return Finding(code=key.partition(".")[0], level=level, **dict(statement(key, **facts)))


def listing(names: Iterable[object], most: int = 6, total: int = 0) -> str:
    """Names for a fact, in a form that reads in any language. `total` counts those that were not passed too."""
    shown = [str(name) if len(str(name)) <= 120 else f"{str(name)[:119]}…" for name in dict.fromkeys(names)]
    rest = max(len(shown), total) - most
    return ", ".join(shown[:most]) + (f", … (+{rest:,})" if rest > 0 else "")
