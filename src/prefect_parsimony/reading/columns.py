"""One column of cells to numbers, dates or labels."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.reading import dates
from prefect_parsimony.reading.cells import MISSING_WORDS, Cells, as_text, without
from prefect_parsimony.reading.date_order import YEAR_MONTH, may_be_year_months, year_months
from prefect_parsimony.reading.labels import label_findings, read_labels
from prefect_parsimony.reading.numbers import NumberReader
from prefect_parsimony.reading.stacked_dates import compare_files
from prefect_parsimony.reading.table import Column, Request
from prefect_parsimony.record.messages import finding, listing
from prefect_parsimony.spec.data import DataSpec


class ColumnReader:
    """Types the columns of one table as the request and the spec ask, and otherwise as their cells show."""

    def __init__(self, cells: Cells, options: DataSpec, request: Request) -> None:
        self._options = options
        self._request = request
        self._files = cells.files
        self._numbers = NumberReader(cells, options, request.settled)
        self._missing = (*MISSING_WORDS, *options.missing)

    def read(self, name: str, cells: pd.Series) -> Column:
        wanted = self._wanted(name, cells)
        cells = _plain_dtype(cells)
        if wanted == "label":
            return self.labels(name, cells)
        if cells.dtype.kind == "M" and wanted != "number":
            return Column("date", dates.from_stored(cells))
        declared, pattern = self._options.date_format, self._pattern(name)
        if wanted == "date" and declared in (None, YEAR_MONTH) and may_be_year_months(self._text(cells.head(100))):
            months = year_months(name, cells, self._text(cells), expected=pattern == YEAR_MONTH)
            if months is not None:
                return self._from_text(name, months, YEAR_MONTH)
        is_date_text = wanted == "date" and any(
            dates.only_seem_numbers(as_text(cells.head(100)), option) for option in {declared, pattern}
        )
        if not is_date_text and (numbers := self._numbers.read(name, cells, required=wanted == "number")):
            return self._from_numbers(name, cells, numbers, is_time=wanted == "date")
        text = self._text(cells)
        if wanted != "date" and not dates.look_like_dates(text):
            return self.labels(name, cells)
        return self._from_text(name, text, declared)

    def _pattern(self, name: str) -> str | None:
        """The declared date format, or else the one that the column had before."""
        return self._options.date_format or self._request.settled.get(name, {}).get("date_format")

    def _text(self, cells: pd.Series) -> pd.Series:
        return without(as_text(cells), self._missing)

    def _from_text(self, name: str, text: pd.Series, declared: str | None) -> Column:
        is_open = self._files is not None and declared in (None, "excel")
        findings = compare_files(name, text, self._files, self._pattern(name)) if is_open else ()
        return replace(dates.from_text(name, text, declared, self._pattern(name)), findings=findings)

    def _wanted(self, name: str, cells: pd.Series) -> str | None:
        request = self._request
        for kind, names in (("label", request.labels), ("number", request.numbers), ("date", request.dates)):
            if name in names:
                return kind
        if name in self._options.categorical:
            return "label"
        if (checks := self._options.checks.columns.get(name)) and checks.kind:
            return checks.kind
        return "label" if isinstance(cells.dtype, pd.CategoricalDtype) and name != request.response else None

    def labels(self, name: str, cells: pd.Series) -> Column:
        values = read_labels(cells, self._missing if name == self._request.response else self._options.missing)
        return Column("label", values, findings=tuple(label_findings(name, values, name in self._request.private)))

    def _from_numbers(self, name: str, cells: pd.Series, numbers: Column, *, is_time: bool) -> Column:
        values = numbers.values
        for word in self._options.missing:
            with suppress(ValueError):  # only a word such as -999 can stand for a number
                values = values.mask(values == float(word))
        if is_time and (read := dates.from_numbers(values, self._pattern(name))):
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
    if (np.modf(values.head(1_000))[0] > 0).any():
        return cells.head(0)
    text = as_text(cells)
    text = text[text.str.startswith("0") & (text != "0")]
    return text[text.str.fullmatch("0[0-9]+")].drop_duplicates()
