"""A source's cells before they are typed, and the text that each cell stands for."""

import datetime as dt
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np
import pandas as pd

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.formats import methods_of
from prefect_parsimony.schema.messages import finding, statement
from prefect_parsimony.schema.record import FORMAT_VERSION
from prefect_parsimony.schema.record.basics import Fact, Finding
from prefect_parsimony.schema.record.data import SkipCause

MISSING_WORDS = ("na", "n/a", "#n/a", "nan", "null", "-", "–", "—")
MISSING_MARKS = r"[-–—.…:*?]+"
"""What agencies print for a figure that is absent or withheld. Among labels, such as stars, these are labels."""
_NUMBER_TYPES = (int, float, Decimal, np.integer, np.floating)
RECORDED_ENCODING: ContextVar[str | None] = ContextVar("recorded_encoding", default=None)

PADDING = "".join(character for character in map(chr, range(0x3001)) if character.isspace()) + "\0\u200b\ufeff"


@dataclass(frozen=True)
class Cells:
    frame: pd.DataFrame
    """A header may be empty or repeated. Until `with_totals`, rows go by their numbers in the source."""
    format: str
    how: dict[str, str] = field(default_factory=dict)
    findings: tuple[Finding, ...] = ()
    index: tuple[str, ...] = ()
    """Headers that were a DataFrame's index. They are read only when asked for by name."""
    files: pd.Series | None = None
    """The file of each row, if there are several."""
    paths: tuple[str, ...] = ()
    """The files that were read, free of credentials."""
    blank: tuple[int, ...] = ()
    """The positions of empty rows between others."""
    footer: tuple[int, ...] = ()
    """The positions of rows that seem to be totals or notes."""
    skipped: Counter[SkipCause] = field(default_factory=Counter)
    """How many rows under the header are no observations, those of `footer` included."""

    def less(self, rows: Sequence[int]) -> "Cells":
        """Without the rows at these positions, and with no other marked as blank or footer."""
        if not rows:
            return self
        frame = self.frame.drop(list(rows)).reset_index(drop=True)
        files = None if self.files is None else self.files.drop(list(rows)).reset_index(drop=True)
        return replace(self, frame=frame, files=files, blank=(), footer=())


@contextmanager
def as_recorded(format_version: int, how: Mapping[str, str]) -> Iterator[None]:
    """To verify a run: read in its encoding, and use the methods of its format."""
    encoding = how.get("encoding", "")  # a list, if the files of a glob differed
    is_known = format_version < FORMAT_VERSION and "," not in encoding
    token = RECORDED_ENCODING.set(encoding if is_known else None)
    try:
        with methods_of(format_version):
            yield
    finally:
        RECORDED_ENCODING.reset(token)


def reworded(found: Finding, key: str, **facts: Fact) -> Finding:
    """A finding about a file under another key, still led by the file's name if it was."""
    lead = found.message.removesuffix(statement(found.key, **found.facts).message)
    new = finding(found.level, key, **found.facts | facts)
    return new.model_copy(update={"message": lead + new.message})


def check_size(rows: int, columns: int) -> None:
    if rows * columns > limits.TABLE_CELLS or columns > limits.TABLE_COLUMNS:
        raise DataError(
            f"it has {rows:,} rows of {columns:,} columns, and the limits are {limits.TABLE_CELLS:,} cells and "
            f"{limits.TABLE_COLUMNS:,} columns. Export only those that the spec needs."
        )


def drop_rows(frame: pd.DataFrame, rows: list[int]) -> pd.DataFrame:
    """pandas copies the table even when there is no row to drop."""
    return frame.drop(rows) if rows else frame


def is_number(cell: object) -> bool:
    """Whether the source itself stores the cell as a number."""
    return isinstance(cell, _NUMBER_TYPES) and not isinstance(cell, bool)


def spell(cell: object) -> str:
    """A cell as text, the same whichever format stored it. A missing one is empty."""
    if isinstance(cell, str):
        return cell if cell.isascii() else cell.encode(errors="replace").decode()  # JSON allows half an emoji
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    if isinstance(cell, bool | np.bool_):
        return str(cell).lower()
    if isinstance(cell, float | np.floating | Decimal):
        number = Decimal(str(cell))
        if not number.is_finite():
            return "" if number.is_nan() else str(float(number))
        return str(int(number)) if number == int(number) else str(float(number))
    if isinstance(cell, dt.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell)


def as_text(cells: pd.Series) -> pd.Series:
    """Each cell's text without padding, and missing where nothing is left."""
    if cells.dtype == object or cells.dtype.type in (list, dict):
        cells = pd.Series([spell(cell) for cell in cells], cells.index, "str")
    elif cells.dtype != np.int64 and not isinstance(cells.dtype, pd.StringDtype):
        codes, distinct = pd.factorize(cells)
        cells = pd.Series([*map(spell, distinct), ""], dtype="str").take(codes).set_axis(cells.index)
    text = cells.astype("str").str.strip(PADDING)
    return text.mask(empty) if (empty := text == "").any() else text


def normalize(text: pd.Series, form: str) -> pd.Series:
    """Unicode normalisation, run only on the cells that it can change."""
    wide = text.notna() & ~text.str.isascii()
    return text.mask(wide, text[wide].str.normalize(form)) if wide.any() else text


def without(text: pd.Series, words: Iterable[str]) -> pd.Series:
    """`text` with `words`, in any letter case, made missing."""
    folded = [word.strip().lower() for word in words]
    return text.mask(text.str.lower().isin(folded)) if folded else text


def header_text(cell: object) -> str:
    return " ".join(unicodedata.normalize("NFC", spell(cell)).strip(PADDING).split())


def fold(name: str) -> str:
    """What is left of a name when letter case, width and spacing are set aside."""
    return re.sub(r"\s", "", unicodedata.normalize("NFKC", name)).casefold()


def match_headers(names: Iterable[str], headers: Sequence[str]) -> dict[str, list[int]]:
    """The positions of the headers that each name can mean. Exact matches go first, and none serves two names."""
    found: dict[str, list[int]] = {}
    free = set(range(len(headers)))
    names = list(names)
    for key in (header_text, fold):
        positions: dict[str, list[int]] = {}
        for position in sorted(free):
            positions.setdefault(key(headers[position]), []).append(position)
        for name in names:
            if name not in found and key(name) and key(name) in positions:
                found[name] = positions.pop(key(name))
                free.difference_update(found[name])
    return found
