"""The options that say how to read a source, for commands that have no spec to say it."""

import argparse
from typing import Any

KEYS = (
    "sheet",
    "encoding",
    "separator",
    "header_row",
    "columns",
    "skip_rows",
    "decimal",
    "date_format",
    "missing",
    "query",
)
_LISTS = {"columns": "NAME,NAME", "skip_rows": "ROW,ROW", "missing": "WORD,WORD"}


def add_reading(parser: argparse.ArgumentParser, description: str) -> None:
    group = parser.add_argument_group("reading", description)
    for key in KEYS:
        if key in _LISTS:
            group.add_argument(
                flag(key),
                action="extend",
                type=lambda items: [item.strip() for item in items.split(",")],
                metavar=_LISTS[key],
            )
        else:
            group.add_argument(flag(key))


def reading_keys(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that were given, by their keys under `data`."""
    return {key: value for key in KEYS if (value := getattr(arguments, key)) is not None}


def flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"
