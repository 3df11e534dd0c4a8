"""What a reader is asked for, and what it gives back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.basics import Facts, Finding
from prefect_parsimony.schema.record.data import SkipCause, Source

_NO_STRAYS = pd.Series(dtype="str")  # slow to make for each of many columns


@dataclass(frozen=True)
class Request:
    """The columns to type. A name matches a header exactly or, failing that, without regard to case and spacing."""

    columns: tuple[str, ...]
    everything: bool = False
    """Type the other columns too, under their own headers."""
    labels: frozenset[str] = frozenset()
    """Columns that are labels whatever they look like."""
    numbers: frozenset[str] = frozenset()
    """Columns that must be numbers: any other text in them is stray."""
    dates: frozenset[str] = frozenset()
    """Columns that must be dates or numbers."""
    response: str | None = None
    """Here the usual spellings of a missing value count even among labels."""
    settled: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """How each column was read in an earlier table. It decides where the cells leave the reading open."""
    private: frozenset[str] = frozenset()
    """Columns that name subjects, whose labels no finding may quote."""


@dataclass(frozen=True)
class TypedColumn:
    kind: Literal["number", "label", "date"]
    values: pd.Series
    how: dict[str, str] = field(default_factory=dict)
    strays: pd.Series = field(default_factory=lambda: _NO_STRAYS)
    """The text of the cells that are neither values nor missing."""
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    """The requested columns that exist, in the source's order, with a RangeIndex.

    Each is float64, a naive datetime64 on the local clock, or a category of str in order of first appearance.
    """
    headers: tuple[str, ...]
    """Every header of the source."""
    source: Source
    strays: dict[str, pd.Series] = field(default_factory=dict)
    """Per column of numbers or dates, the cells that are neither, by row. `frame` has them as missing."""
    findings: tuple[Finding, ...] = ()
    skipped: dict[SkipCause, int] = field(default_factory=dict)
    """How many rows under the header are no observations, and so not in `frame`."""
    unused: pd.DataFrame | None = None
    """The other columns, with their cells as found. None for a run of format 1 or 2, which sought no copies."""


def stray_facts(column: str, cells: pd.Series) -> Facts:
    examples = listing(map(repr, cells[:100]), 3)
    return {"column": column, "count": len(cells), "row": int(cells.index.min()) + 1, "examples": examples}
