"""Statements and findings, worded by the catalogue in messages.yaml."""

from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from ruamel.yaml import YAML

from prefect_parsimony.record.basics import Fact, Finding, Level, Statement


@cache
def catalogue() -> dict[str, str]:
    """English `str.format` templates by key. A finding's key is its code, or `code.variant`."""
    return dict(YAML(typ="safe").load(files(__package__).joinpath("messages.yaml").read_bytes()))


def statement(key: str, /, **facts: Fact) -> Statement:
    return Statement(key=key, facts=facts, message=catalogue()[key].format(**facts))


def finding(level: Level, key: str, /, **facts: Fact) -> Finding:
    return Finding(code=key.partition(".")[0], level=level, **dict(statement(key, **facts)))


def listing(names: Iterable[object], most: int = 6) -> str:
    """Names for a fact, in a form that reads in any language."""
    shown = [str(name) if len(str(name)) <= 120 else f"{str(name)[:119]}…" for name in dict.fromkeys(names)]
    return ", ".join(shown[:most]) + (f", … (+{len(shown) - most})" if len(shown) > most else "")
