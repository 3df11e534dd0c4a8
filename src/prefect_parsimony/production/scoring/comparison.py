"""The running comparison of a waiting model's predictions with those of the model in force."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.production.scoring.shadow import Movement


@dataclass
class _Moves:
    rows: int = 0
    lost: int = 0
    totals: Floats = field(default_factory=lambda: np.zeros(4))
    """Of the predictions before and after, their absolute changes, and the changes of class."""
    largest: float = 0.0
    has_classes: bool = False


class Comparison:
    def __init__(self) -> None:
        self._sums: dict[str, _Moves] = defaultdict(_Moves)

    def add(self, label: str, before: pd.DataFrame, after: pd.DataFrame) -> None:
        """The two models' predictions for the same rows of one segment, in the same order."""
        sums, had, has = self._sums[label], *(each["prediction"].notna().to_numpy() for each in (before, after))
        before, after = before[had & has], after[had & has]
        sums.rows, sums.lost = sums.rows + len(before), sums.lost + int((had & ~has).sum())
        if classes := [name for name in before.columns.union(after.columns) if name.startswith("p_")]:
            old, new = (each.reindex(columns=classes).fillna(0.0).to_numpy(float) for each in (before, after))
            changes = np.abs(new - old).max(axis=1)
            sums.totals += [0, 0, changes.sum(), (old.argmax(axis=1) != new.argmax(axis=1)).sum()]
        else:
            old, new = (each["prediction"].to_numpy(float) for each in (before, after))
            changes = np.abs(new - old)
            sums.totals += [old.sum(), new.sum(), changes.sum(), 0]
        sums.largest, sums.has_classes = float(changes.max(initial=sums.largest)), bool(classes)

    def overall(self) -> Movement:
        return _movement(self._sums.values())

    def by_segment(self) -> dict[str, Movement]:
        return {label: _movement([sums]) for label, sums in self._sums.items()}


def _movement(parts: Iterable[_Moves]) -> Movement:
    parts = list(parts)
    rows, lost = sum(part.rows for part in parts), sum(part.lost for part in parts)
    if not rows:
        return Movement(lost=lost)
    before, after, change, changed = np.nan_to_num(np.sum([part.totals for part in parts], axis=0) / rows).tolist()
    own = {"changed": changed} if any(part.has_classes for part in parts) else {"before": before, "after": after}
    return Movement(rows=rows, lost=lost, mean_change=change, largest_change=max(p.largest for p in parts), **own)
