"""One column of cells to numbers, dates or labels."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading import dates, periods
from prefect_parsimony.data.reading.cells import MISSING_WORDS, Cells, as_text, without
from prefect_parsimony.data.reading.date_order import YEAR_MONTH, may_be_year_months, year_months
from prefect_parsimony.data.reading.labels import label_findings, read_labels
from prefect_parsimony.data.reading.numbers import NumberReader
from prefect_parsimony.data.reading.stacked_dates import compare_files
from prefect_parsimony.data.reading.table import Request, TypedColumn
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.spec.data import DataSpec, parts_of


class ColumnReader:
    """Types the columns of one table as the request and the spec ask, and otherwise as their cells show."""

    def __init__(self, cells: Cells, options: DataSpec, request: Request) -> None:
        self._options = options
        self._request = request
        self._files = cells.files
        self._numbers = NumberReader(cells, options, request.settled)
        self._missing = (*MISSING_WORDS, *options.missing)

    def read(self, name: str, cells: pd.Series) -> TypedColumn:
        return self._with_zone(self._read(name, cells, self._wanted(name, cells)))

    def time(self, name: str, cells: pd.Series) -> TypedColumn:
        """As `data.time` is read: dates in any of their spellings, or else numbers."""
        return self._with_zone(self._read(name, cells, "date"))

    def joined(self, name: str, parts: Mapping[str, pd.Series]) -> TypedColumn:
        """The time that several columns make. A date comes first among them."""
        parts = {part: _plain_dtype(cells) for part, cells in parts.items()}
        (_, first), *rest = parts.items()
        settled = self._request.settled.get(name, {})
        if "periods" in settled:
            has_year = "year" in settled["periods"]
        else:
            has_year = any(periods.are_years(periods.numbers_in(cells.head(100))[0]) for cells in parts.values())
        day = None if has_year else self._dates(name, first, self._options.date_format)
        days = day.values if day and day.kind == "date" else None
        if day and days is None and "periods" in settled:
            return day
        read = periods.joined(name, parts if days is None else dict(rest), days, settled.get("periods"))
        text = pd.DataFrame({part: self._text(cells[read.values.isna()]) for part, cells in parts.items()}).dropna()
        strays = pd.Series([" ".join(row) for row in text.to_numpy()], text.index, "str")
        return self._with_zone(replace(read, how=(day.how if day else {}) | read.how, strays=strays))

    def _read(self, name: str, cells: pd.Series, wanted: str | None) -> TypedColumn:
        cells = _plain_dtype(cells)
        if wanted == "label":
            return self.labels(name, cells)
        if wanted == "date":
            return self._period(name, cells) or self._dates(name, cells, self._options.date_format)
        if cells.dtype.kind == "M" and wanted != "number":
            return dates.from_stored(cells, self._zone(name))
        if numbers := self._numbers.read(name, cells, required=wanted == "number"):
            return self._from_numbers(name, cells, numbers, is_time=False)
        text = self._text(cells)
        if dates.look_like_dates(text):
            return self._from_text(name, text, self._options.date_format)
        return self.labels(name, cells)

    def _period(self, name: str, cells: pd.Series) -> TypedColumn | None:
        """A column that an earlier table had as dates of another kind does not turn into weeks."""
        settled = self._request.settled.get(name, {})
        unit = None if name == self._options.time and parts_of(self._options.time) else settled.get("periods")
        if cells.dtype.kind == "M" or before_format(3) or unit == "year" or ("timezone" in settled and not unit):
            return None
        return periods.from_one_column(self._text(cells), self._options.date_format, unit)

    def _dates(self, name: str, cells: pd.Series, declared: str | None) -> TypedColumn:
        if cells.dtype.kind == "M":
            return dates.from_stored(cells, self._zone(name))
        pattern, settled = self._pattern(name), self._request.settled.get(name, {})
        if (
            declared in (None, YEAR_MONTH)
            and settled.get("periods") != "year"
            and may_be_year_months(self._text(cells.head(100)))
        ):
            text, padded = self._text(cells), "months" in settled
            if (months := year_months(name, cells, text, expected=pattern == YEAR_MONTH, padded=padded)) is not None:
                read = self._from_text(name, months, YEAR_MONTH)
                return replace(read, how=read.how | ({"months": "padded"} if text.str.contains(r"\.0").any() else {}))
        is_text = any(dates.only_seem_numbers(as_text(cells.head(100)), option) for option in {declared, pattern})
        if not is_text and (numbers := self._numbers.read(name, cells, required=False)):
            return self._from_numbers(name, cells, numbers, is_time=True)
        return self._from_text(name, self._text(cells), declared)

    def _zone(self, name: str) -> str | None:
        return self._options.timezone or self._request.settled.get(name, {}).get("timezone")

    def _with_zone(self, column: TypedColumn) -> TypedColumn:
        """Times without an offset are in the declared zone already."""
        zone = self._options.timezone
        return replace(column, how=column.how | {"timezone": zone}) if zone and column.kind == "date" else column

    def _pattern(self, name: str) -> str | None:
        """The declared date format, or else the one that the column had before."""
        return self._options.date_format or self._request.settled.get(name, {}).get("date_format")

    def _text(self, cells: pd.Series) -> pd.Series:
        return without(as_text(cells), self._missing)

    def _from_text(self, name: str, text: pd.Series, declared: str | None) -> TypedColumn:
        is_open = self._files is not None and declared in (None, "excel")
        findings = compare_files(name, text, self._files, self._pattern(name)) if is_open else ()
        return replace(dates.from_text(name, text, declared, self._pattern(name), self._zone(name)), findings=findings)

    def _wanted(self, name: str, cells: pd.Series) -> str | None:
        request = self._request
        for kind, names in (("label", request.labels), ("number", request.numbers), ("date", request.dates)):
            if name in names:
                return kind
        if name in self._options.dates:
            return "date"
        if name in self._options.categorical:
            return "label"
        if (checks := self._options.checks.columns.get(name)) and checks.kind:
            return checks.kind
        return "label" if isinstance(cells.dtype, pd.CategoricalDtype) and name != request.response else None

    def labels(self, name: str, cells: pd.Series) -> TypedColumn:
        values = read_labels(cells, self._missing if name == self._request.response else self._options.missing)
        return TypedColumn("label", values, findings=tuple(label_findings(name, values, name in self._request.private)))

    def _from_numbers(self, name: str, cells: pd.Series, numbers: TypedColumn, *, is_time: bool) -> TypedColumn:
        values = numbers.values
        for word in self._options.missing:
            with suppress(ValueError):  # only a word such as -999 can stand for a number
                values = values.mask(values == float(word))
        if is_time and (read := dates.from_numbers(values, self._pattern(name))):
            return replace(read, strays=numbers.strays)
        are_years = name in self._options.dates or self._request.settled.get(name, {}).get("periods") == "year"
        if is_time and are_years and (read := periods.from_years(values)):
            return replace(read, strays=numbers.strays)
        findings = []
        if is_time and values.count() and values.dropna().between(20_000, 60_000).all():
            findings.append(finding("note", "date-serial", column=name, example=f"{values.min():g}"))
        if not is_time and cells.dtype.kind == "O" and len(padded := _zero_padded(cells, values)):
            findings.append(finding("warning", "zero-padded", column=name, examples=listing(padded, 3)))
        return replace(numbers, values=values, findings=tuple(findings))


def _plain_dtype(cells: pd.Series) -> pd.Series:
    """The cells in one of the few dtypes that the readers know."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        cells = cells.astype(object)
    elif isinstance(cells.dtype, pd.PeriodDtype):
        cells = cells.dt.to_timestamp()
    elif cells.dtype.kind == "m":  # a duration counts in days, as dates do
        cells = (cells / pd.Timedelta(days=1)).astype(float)
    elif isinstance(cells.dtype, pd.SparseDtype):
        cells = cells.sparse.to_dense()
    elif isinstance(cells.dtype, pd.ArrowDtype):
        cells = cells.array.__arrow_array__().to_pandas(integer_object_nulls=True)
    if cells.dtype == object and pd.api.types.infer_dtype(cells) == "string":
        return as_text(cells)
    return cells


def _zero_padded(cells: pd.Series, values: pd.Series) -> pd.Series:
    """Cells such as 007, which are more often codes than amounts."""
    has_fractions = (np.modf(values.to_numpy()[:1_000])[0] > 0).any()
    if has_fractions or (cells.dtype == "str" and not cells.str.contains("0[0-9]").any()):
        return cells.iloc[:0]
    text = as_text(cells)
    text = text[text.str.startswith("0") & (text != "0")]
    return text[text.str.fullmatch("0[0-9]+")].drop_duplicates()
