"""Printing. Names and labels come from files, so they are never read as markup or as control codes."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Table
from rich.text import Text

if TYPE_CHECKING:
    from prefect_parsimony.schema.record.basics import Finding

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
WIDTH_IN_A_PIPE = 200
_WIDEST_NUMBER = 24  # a longer header, such as a model's name, is wrapped


def plain(text: object, style: str = "") -> Text:
    """`text` with control codes, and characters that the terminal cannot encode, spelt out."""
    visible = CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), str(text))
    encoding = sys.stdout.encoding or "utf-8"
    return Text(visible.encode(encoding, "backslashreplace").decode(encoding), style)


def say(text: object = "", style: str = "") -> None:
    Console().print(plain(text, style), soft_wrap=True)


def complain(text: str) -> None:
    Console(stderr=True).print(plain(text, "red"), soft_wrap=True)


def show_table(headers: Sequence[str], rows: Iterable[Sequence[object]], numbers: Iterable[str] = ()) -> None:
    """None is an empty cell. The columns headed by `numbers` are aligned to the right."""
    table = Table(box=None, pad_edge=False, show_header=bool(headers))
    for header in headers:
        if header in numbers:
            table.add_column(plain(header), justify="right", overflow="fold", max_width=_WIDEST_NUMBER)
        else:
            table.add_column(plain(header), overflow="fold")
    for row in rows:
        table.add_row(*(plain("" if cell is None else cell) for cell in row))
    Console(width=None if sys.stdout.isatty() else WIDTH_IN_A_PIPE).print(table)


def show_findings(findings: Sequence["Finding"], most: int = 20) -> None:
    for finding in findings[:most]:
        say(f"[{finding.code}] {finding.message}", {"refusal": "red", "warning": "yellow"}.get(finding.level, ""))
    if len(findings) > most:
        say(f"... and {len(findings) - most} more.")
