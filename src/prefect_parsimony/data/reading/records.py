"""Rows given as dicts, as a service gets them."""

import datetime as dt
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Labels, Values
from prefect_parsimony.data.reading.cells import PADDING, is_number, spell
from prefect_parsimony.schema.errors import DataError

Records: TypeAlias = Mapping[str, Any] | Sequence[Mapping[str, Any]]

_COLUMNS = (list, tuple, np.ndarray, pd.Series)
_ISO = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?")
_EPOCH, _DAY = dt.datetime(1970, 1, 1), dt.timedelta(days=1)


def records_in(data: object) -> Sequence[Mapping[str, Any]] | None:
    """The rows of a dict, of a list of dicts, or of a dict that has a list for each column. None for other data."""
    if not isinstance(data, Mapping):
        return data if isinstance(data, list | tuple) and all(isinstance(row, Mapping) for row in data) else None
    if not data or not all(isinstance(cells, _COLUMNS) for cells in data.values()):
        return [data]
    if len(set(map(len, data.values()))) > 1:
        raise DataError("The dict has a list for each column, and their lengths differ.")
    return [dict(zip(data, row, strict=True)) for row in zip(*data.values(), strict=True)]


def only_row(frame: pd.DataFrame) -> list[dict[str, Any]] | None:
    """None unless the frame has one row, and a name of its own for each column."""
    if len(frame) != 1 or not frame.columns.is_unique:
        return None
    return [dict(zip(frame.columns.tolist(), frame.to_numpy(dtype=object)[0], strict=True))]


def frame_of(records: Sequence[Mapping[str, Any]]) -> pd.DataFrame:
    """A key that a row lacks is a gap in it."""
    names = dict.fromkeys(name for row in records for name in row)
    columns = {name: pd.Series([row.get(name) for row in records], dtype=object) for name in names}
    return pd.DataFrame(columns, pd.RangeIndex(len(records))).infer_objects()


class PlainReader:
    """Reads cells whose type leaves nothing to settle, in a hundredth of the time that the whole reader takes."""

    def __init__(self, kinds: Mapping[str, str], missing: Iterable[str], spelled_dates: Iterable[str]) -> None:
        """The text in the columns of `spelled_dates` may be in another format than ISO 8601."""
        self._kinds, self._spelled_dates = kinds, set(spelled_dates)
        self._words, self._sentinels = {"", *(word.strip().lower() for word in missing)}, set[float]()
        for word in self._words:
            with suppress(ValueError):
                self._sentinels.add(float(word))

    def read(self, records: Sequence[Mapping[str, Any]]) -> dict[str, Values] | None:
        """None if the whole reader is needed. Dates count in days since 1970."""
        try:
            return {name: self._column(name, records) for name in self._kinds}
        except (ValueError, OverflowError):
            return None

    def _column(self, name: str, records: Sequence[Mapping[str, Any]]) -> Values:
        if not any(name in row for row in records):
            raise ValueError(name)
        cells, kind = [row.get(name) for row in records], self._kinds[name]
        if kind == "number":
            return np.array(list(map(self._number, cells)))
        if kind == "date":
            return np.array([_days(cell, name not in self._spelled_dates) for cell in cells])
        places: dict[str, int] = {}
        codes = [places.setdefault(label, len(places)) if label else -1 for label in map(self._label, cells)]
        return Labels(np.array(codes), tuple(places))

    def _number(self, cell: Any) -> float:
        if cell is None or cell is pd.NA:
            return np.nan
        if not is_number(cell) or isinstance(cell, np.timedelta64):
            raise ValueError(cell)
        return np.nan if float(cell) in self._sentinels else float(cell)

    def _label(self, cell: Any) -> str:
        label = unicodedata.normalize("NFC", spell(cell).strip(PADDING))
        if label.endswith((".0", ".00", ",0", ",00")):  # the other labels say whether it is a whole number
            raise ValueError(cell)
        return "" if label.lower() in self._words else label


def _days(cell: Any, takes_text: bool) -> float:
    if cell is None or cell is pd.NaT:
        return np.nan
    if type(cell) is dt.date or (takes_text and isinstance(cell, str) and _ISO.fullmatch(cell)):
        cell = dt.datetime.fromisoformat(str(cell))
    if not isinstance(cell, dt.datetime) or cell.tzinfo:
        raise ValueError(cell)
    return (cell - _EPOCH) / _DAY
