"""Numbers written as text, in whichever convention the table shows."""

import datetime as dt
import re
from collections.abc import Mapping
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prefect_parsimony.data.reading.cells import (
    MISSING_MARKS,
    MISSING_WORDS,
    Cells,
    as_text,
    fold,
    is_number,
    normalize,
    without,
)
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.spec.data import DataSpec

_SAMPLE_ROWS = 1_000
_MANY_VALUES = 12
_CURRENCY = "[A-Z]{0,2}\\$|[€£¥₹₩₽]"
_DECORATED = (
    rf"^(?P<before>[-+]?)\s*(?P<currency>{_CURRENCY})?\s*(?P<after>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?(?:[eE][-+]?[0-9]{1,3})?)"
    r"(?P<trailing>-?)\s*(?P<unit>[^-+0-9\s.,:/][^0-9\s]{0,8}[23]?)?$"
)


def _pattern(decimal: str) -> str:
    """Thousands come in threes, or in India's twos and a three."""
    point, other = re.escape(decimal), "." if decimal == "," else ","
    whole = (
        rf"[0-9]+|[1-9][0-9]{{0,2}}(?:[{other} '][0-9]{{3}})+|[1-9][0-9]?(?:[{other}][0-9]{{2}})+[{other}][0-9]{{3}}"
    )
    return rf"(?i:[-+]?(?:(?:(?:{whole})(?:{point}[0-9]*)?|{point}[0-9]+)(?:e[-+]?[0-9]+)?|inf|infinity))"


class _Figures:
    """Cells of text, stripped of what people write around a number."""

    def __init__(self, text: pd.Series) -> None:
        self.units = pd.Series("", text.index, "str")
        self.text = text
        self._match()
        if (rest := ~self.valid).any():
            self._strip(rest)
            self._match()

    def _match(self) -> None:
        self.fits = {decimal: self.text.str.fullmatch(_pattern(decimal)) for decimal in ".,"}
        self.valid = self.fits["."] | self.fits[","]

    def _strip(self, rest: pd.Series) -> None:
        text = normalize(self.text[rest], "NFKC").str.replace("[−–]", "-", regex=True).str.replace("’", "'")
        text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace("∞", "inf")
        found = pc.extract_regex(pa.array(text), _DECORATED)
        part = {field.name: pc.struct_field(found, field.name).to_pandas().set_axis(text.index) for field in found.type}
        bare = part["before"] + part["after"] + part["trailing"] + part["digits"]
        self.text = self.text.mask(rest, bare.fillna(text))
        self.units = self.units.mask(rest, (part["currency"] + part["unit"]).fillna(""))

    @property
    def shown_mark(self) -> str | None:
        """The decimal mark under which more of the cells are numbers."""
        point, comma = self.fits["."].sum(), self.fits[","].sum()
        if point == comma:
            return None
        return "." if point > comma else ","


class NumberReader:
    """Reads the columns of one table, which settle each other's `1,234`."""

    def __init__(self, cells: Cells, options: DataSpec, settled: Mapping[str, Mapping[str, str]]) -> None:
        self._settled = settled
        self._cells = cells
        self._options = options
        self._missing = (*MISSING_WORDS, *options.missing)

    def read(self, name: str, cells: pd.Series, *, required: bool) -> TypedColumn | None:
        """The column as numbers; None if it is mostly something else and not `required` to be numbers."""
        if cells.dtype.kind in "iuf":
            return TypedColumn("number", cells if cells.dtype == "float64" else cells.astype("float64"))
        stored = _stored_numbers(cells)
        rest = cells[stored.isna()] if cells.dtype == object else cells
        if (plain := self._plain(name, rest)) is not None:
            return TypedColumn("number", stored.fillna(plain) if len(rest) < len(cells) else plain)
        if not required and not stored.count() and _has_no_number(rest, self._missing):
            return None
        text = without(as_text(rest), self._missing).dropna()
        text = text[~text.str.fullmatch(MISSING_MARKS)]
        figures = _Figures(text)
        unit = figures.units[figures.valid].mode().get(0, "")
        is_format = re.fullmatch(_CURRENCY, unit) or (unit == "%" and stored.abs().max() <= 1)
        if stored.count() and not is_format and not before_format(2):
            unit = ""  # a stored number has none, so "1 year" beside it is no 1
        has_unit = figures.units.isin([unit, ""] if re.fullmatch(_CURRENCY, unit) else [unit])
        if not required and not _are_numbers(text, figures.valid & has_unit, stored, unit):
            return None
        decimal = self._options.decimal_mark or figures.shown_mark or self._settle(name, figures.text[figures.valid])
        good = figures.text[figures.fits[decimal] & has_unit]
        values, how = _convert(good, decimal, unit)
        return TypedColumn("number", stored.fillna(values), how, text.drop(good.index))

    def _plain(self, name: str, cells: pd.Series) -> pd.Series | None:
        """The usual case in one exact pass: numbers as a program prints them, and missing values."""
        if not isinstance(cells.dtype, pd.StringDtype) or self._options.missing:
            return None
        top = cells.head(_SAMPLE_ROWS)
        try:
            for text in map(pa.array, (top, cells)):  # Arrow tries every cell before it gives up on labels
                absent = pc.is_in(text, pa.array(["", *MISSING_WORDS, *map(str.upper, MISSING_WORDS)]))
                values = pc.cast(pc.if_else(absent, None, text) if pc.any(absent).as_py() else text, pa.float64())
        except pa.ArrowInvalid:
            return None
        shows_point = (top.str.contains(".", regex=False) & ~top.str.match(r"[-+]?[1-9]\d?\d?\.\d{3}(\D|$)")).any()
        is_usual = self._cells.how.get("separator") == "," and not self._usual_mark(name)
        is_clear = shows_point or (is_usual and not cells.str.contains(".", regex=False).any())
        is_safe = self._options.decimal_mark != "," and (is_clear or self._table_mark(name, ".") == ".")
        return pd.Series(values.to_numpy(zero_copy_only=False), cells.index, copy=False) if is_safe else None

    def _settle(self, name: str, figures: pd.Series) -> str:
        """The decimal mark of a column that does not show it: `1,234` and `1.234` are numbers under both."""
        unsettled = figures[figures.str.contains("[.,]")]
        if unsettled.empty:  # either mark reads these, but a stored model goes by the one on record
            return "." if figures.empty else self._table_mark(name, ".") or "."
        if mark := self._table_mark(name, "," if unsettled.str.contains(",").any() else "."):
            return mark
        cause = "the other numbers do not show which"
        if usual := self._usual_mark(name):
            cause = f'this table suggests another mark than the "{usual}" of the training data'
        raise DataError(
            f"In {name}, {unsettled.iloc[0]} can be read with a decimal point or with a decimal comma, and {cause}. "
            'Set `data.decimal` to "." or ",".'
        )

    def _table_mark(self, name: str, seen: str) -> str | None:
        """The table's decimal mark, as far as it can be known for cells that have the mark `seen` in them."""
        if self._options.decimal_mark:
            return self._options.decimal_mark
        separator = self._cells.how.get("separator")
        if usual := self._usual_mark(name):
            return self._unless_changed(usual, separator)
        shown = set(self._shown_marks.values())
        if separator == ",":
            return None if shown == {","} else "."
        if shown:
            return min(shown) if len(shown) == 1 else None
        return "." if seen == "." and separator != ";" else None

    def _usual_mark(self, name: str) -> str | None:
        how = self._settled.get(name, {})
        return how.get("decimal") or ("." if how.get("thousands") == "," else None)

    def _unless_changed(self, usual: str, separator: str | None) -> str | None:
        """The `usual` mark, unless other columns have gone over to the other one, or the separator belies it."""
        before = {fold(name): self._usual_mark(name) or "." for name in self._settled}
        changed = {mark for header, mark in self._shown_marks.items() if mark not in (usual, before.get(fold(header)))}
        if usual in self._shown_marks.values():
            return None if changed else usual
        if changed:
            return changed.pop()
        return None if (usual, separator) in ((",", ","), (".", ";")) else usual

    @cached_property
    def _shown_marks(self) -> dict[str, str]:
        marks = {}
        for header, cells in self._cells.frame.head(_SAMPLE_ROWS).items():
            if cells.dtype.kind == "O":
                figures = _Figures(without(as_text(cells[_stored_numbers(cells).isna()]), self._missing).dropna())
                if 2 * figures.valid.sum() > len(figures.text) and figures.shown_mark:
                    marks[header] = figures.shown_mark
        return marks


def _stored_numbers(cells: pd.Series) -> pd.Series:
    """The cells that the source itself stores as numbers, to which no convention applies."""
    if cells.dtype != object:
        return pd.Series(np.nan, cells.index)
    values = pd.Series([_as_float(cell) if is_number(cell) else np.nan for cell in cells], cells.index, "float64")
    spans = {row: cell for row, cell in cells[values.isna()].items() if isinstance(cell, dt.timedelta | dt.time)}
    # A spreadsheet stores a duration under a day as a time of day. A few of those, such as shifts, are labels.
    is_duration = len({*spans.values()}) > _MANY_VALUES or not all(isinstance(s, dt.time) for s in spans.values())
    if is_duration and not before_format(2):
        spelled = (str(span.replace(tzinfo=None)) if isinstance(span, dt.time) else span for span in spans.values())
        values.loc[list(spans)] = pd.to_timedelta(list(spelled)) / pd.Timedelta(days=1)
    return values


def _as_float(number: float) -> float:
    try:
        return float(number)
    except OverflowError:
        return np.inf if number > 0 else -np.inf


def _has_no_number(cells: pd.Series, missing: tuple[str, ...]) -> bool:
    """A quick way out for labels and dates, judged by the first distinct values."""
    text = without(as_text(cells.drop_duplicates() if cells.dtype == "str" else cells), missing).dropna()
    likely = text[text.str.contains("[0-9０-９∞]|[Ii][Nn][Ff]")].drop_duplicates().head(10 * _SAMPLE_ROWS)
    return len(text) > 0 and (likely.empty or not _Figures(likely).valid.any())


def _are_numbers(text: pd.Series, valid: pd.Series, stored: pd.Series, unit: str) -> bool:
    """Most cells are numbers, or most distinct values are. A few values such as `10mg` and `20mg` are labels."""
    if valid.all() and not unit:
        return True
    distinct = text[valid].nunique() + stored.nunique()
    if unit not in ("", "%") and not re.fullmatch(_CURRENCY, unit) and distinct <= _MANY_VALUES:
        return False
    return bool(valid.sum() + stored.count() > (~valid).sum() or distinct > max(_MANY_VALUES, text[~valid].nunique()))


def _convert(figures: pd.Series, decimal: str, unit: str) -> tuple[pd.Series, dict[str, str]]:
    """Rewrite each number as a program would print it, so that it parses to the very same float."""
    how = {"decimal": decimal} if decimal == "," else {}
    for mark in " '" + ("." if decimal == "," else ","):
        if figures.str.contains(mark, regex=False).any():
            figures = figures.str.replace(mark, "")
            how["thousands"] = mark
    figures = figures.str.replace(",", ".")
    if unit:
        how["unit"] = unit
    if unit == "%":
        digits, _, power = (figures.str.lower().str.partition("e")[place] for place in range(3))
        figures = digits + "e" + (power.replace("", "0").astype(int) - 2).astype("str")
    values = pc.cast(pa.array(figures), pa.float64()).to_numpy(zero_copy_only=False)
    return pd.Series(values, figures.index), how
