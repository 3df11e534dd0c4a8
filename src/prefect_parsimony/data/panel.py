"""The series of a job under `by`, side by side on one calendar."""

from dataclasses import dataclass

import pandas as pd

from prefect_parsimony.data.arrays import Floats


@dataclass(frozen=True, eq=False)
class SeriesPanel:
    frame: pd.DataFrame
    """The responses, with a row for each step and a column for each label. A gap is NaN."""
    times: pd.Series
    """Of each step. It is missing where no series has a row."""
    clock: Floats
    """The same times as a sample has them, dates in days."""
    season: int
    horizon: int

    @property
    def is_dated(self) -> bool:
        return bool(self.times.dtype.kind == "M")
