"""The responses of a table's series, also those of rows that no model can use."""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints

_STEPS = 2**40  # a key is a series and a step in one number


@dataclass(frozen=True, eq=False)
class Responses:
    keys: Ints
    values: Floats

    @classmethod
    def of(cls, series: Ints, steps: Ints, y: Floats) -> "Responses":
        """Rows of one series and step count as their mean."""
        known = np.isfinite(y)
        keys, rows = np.unique(key_of(series[known], steps[known]), return_inverse=True)
        return cls(np.append(-1, keys), np.append(np.nan, np.bincount(rows, y[known]) / np.bincount(rows)))

    def latest(self, series: Ints, steps: Ints | int) -> tuple[Floats, Ints]:
        """Each series' last response up to a step, and the step of that. Without one, NaN and a step before any."""
        found = self.keys.searchsorted(key_of(series, steps), side="right") - 1
        found = np.where(self.keys[found] // _STEPS == series + 1, found, 0)
        return self.values[found], np.where(found, self.keys[found] % _STEPS, 0) - _STEPS // 2


def key_of(series: Ints, steps: Ints | int) -> Ints:
    return np.asarray((series.astype(np.int64) + 1) * _STEPS + _STEPS // 2 + steps)
