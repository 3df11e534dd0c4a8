"""The options that say how to read a source, for commands that have no spec to say it."""

import argparse
from typing import Any

_OPTIONS = {
    "sheet": ("SHEET", "a workbook's sheet, by name or by position from 1"),
    "encoding": ("NAME", "a text file's encoding, such as cp1252"),
    "separator": ("MARK", "the character between fields, or `tab` or `space`"),
    "header_row": ("ROW", "the line or sheet row that names the columns, from 1"),
    "columns": ("NAME,NAME", "the columns' names in order, for a file without a header"),
    "skip_rows": ("ROW,ROW", "lines or sheet rows to leave out, from 1"),
    "decimal": ("MARK", "the decimal mark, a point or a comma"),
    "date_format": ("PATTERN", "a strptime pattern for dates, or `excel` for spreadsheet day numbers"),
    "missing": ("WORD,WORD", "further spellings of a missing value"),
    "query": ("SQL", "one SELECT statement, where the source is a database"),
}


def add_reading(parser: argparse.ArgumentParser, description: str) -> None:
    group = parser.add_argument_group("reading", description)
    for key, (metavar, meaning) in _OPTIONS.items():
        as_list: dict[str, Any] = {"action": "extend", "type": _items} if "," in metavar else {}
        group.add_argument(flag(key), metavar=metavar, help=meaning, **as_list)


def reading_keys(arguments: argparse.Namespace) -> dict[str, Any]:
    """The options that were given, by their keys under `data`."""
    return {key: value for key in _OPTIONS if (value := getattr(arguments, key)) is not None}


def flag(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]
