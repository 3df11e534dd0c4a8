"""The columns that a spec does not name. They can still show which rows belong together."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.cells import Cells, as_text
from prefect_parsimony.data.reading.columns import ColumnReader
from prefect_parsimony.data.reading.table import Request, Table
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.spec.data import DataSpec


@dataclass(frozen=True, eq=False, repr=False)
class Unused:
    """Their cells are typed only on demand, since most runs need a part of the rows and none of the findings."""

    cells: Cells
    options: DataSpec

    @classmethod
    def of(cls, table: Table, options: DataSpec) -> "Unused":
        """A column without a header of its own is left out, as no spec could name it."""
        frame = table.frame[[]] if table.unused is None else table.unused
        is_named = (frame.columns != "") & ~frame.columns.duplicated(keep=False)
        return cls(Cells(frame.loc[:, is_named], table.source.format, table.source.how), options)

    @property
    def names(self) -> list[str]:
        return list(self.cells.frame.columns)

    def take(self, rows: Any, names: list[str] | None = None) -> "Unused":
        frame = self.cells.frame if names is None else self.cells.frame[names]
        return replace(self, cells=replace(self.cells, frame=frame.take(rows).reset_index(drop=True)))

    def comparable(self, name: str) -> pd.Series:
        """The cells as found, in a form that can be hashed."""
        cells = self.cells.frame[name]
        return as_text(cells) if cells.dtype == object or cells.dtype.type in (list, dict) else cells

    def typed(self) -> pd.DataFrame:
        """Without the columns that the reader would refuse."""
        requests, columns = (Request(()), Request((), dates=frozenset(self.names))), {}
        plain, as_times = (ColumnReader(self.cells, self.options, request) for request in requests)
        for name, cells in self.cells.frame.items():
            with suppress(DataError):
                columns[name] = plain.read(name, cells).values
                if _may_be_times(columns[name]) and (times := as_times.read(name, cells)).kind == "date":
                    columns[name] = columns[name] if len(times.strays) else times.values
        return pd.DataFrame(columns, self.cells.frame.index, copy=False)


def _may_be_times(values: pd.Series) -> bool:
    """Such as 20220131 or Jan-20, which are dates only when they are asked for as such."""
    if values.dtype.kind == "f":
        known = (numbers := values.to_numpy())[np.isfinite(numbers)]
        return bool(len(known) and 1e5 <= known[0] <= 1e8 and not (known % 1).any())
    return values.dtype.kind == "O" and all(any(map(str.isdigit, label)) for label in values.dtype.categories[:3])
