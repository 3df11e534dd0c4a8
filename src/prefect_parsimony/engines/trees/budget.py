"""The work that an ensemble may spend on the settings that its entry leaves open."""

from dataclasses import dataclass
from math import ceil

import numpy as np

_FINAL_CELLS = 5_000_000
_MOST_TIMES = 4
_FEWEST_COLUMNS_CHARGED = 30  # a prediction costs no less for a narrow table
_ENOUGH_ROWS_TO_STOP = 5_000
_MOST_TRIALS = 3


@dataclass(frozen=True)
class TreeBudget:
    """By default that of a fit in a fold, of which a run makes dozens."""

    times: float = 1.0
    """By how much the trees may outnumber those of such a fit."""
    trials: int = 1
    """On how many splits of the rows boosting finds where to stop."""

    @classmethod
    def final(cls, rows: int, columns: int, classes: int) -> "TreeBudget":
        """It shrinks to the default as the table grows, and never depends on the clock, so that runs repeat."""
        cells = rows * max(columns, _FEWEST_COLUMNS_CHARGED) * max(classes, 1)
        times = float(np.clip(_FINAL_CELLS / cells, 1, _MOST_TIMES))
        return cls(times, min(ceil(_ENOUGH_ROWS_TO_STOP / rows), _MOST_TRIALS, int(times)))
