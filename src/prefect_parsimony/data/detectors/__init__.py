"""What a table's values say about how a model of it must be tested. `init` and every run ask the same questions."""

from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.detectors.copies import find_copies
from prefect_parsimony.data.detectors.drift import DriftingDate, find_drifts
from prefect_parsimony.data.detectors.evidence import Evidence, rows_to_examine
from prefect_parsimony.data.detectors.units import Units, find_units

__all__ = ["DriftingDate", "Units", "find_dependence", "gather"]


def gather(frame: pd.DataFrame, response: pd.Series, classes: bool = False, size: pd.Series | None = None) -> Evidence:
    """`frame` has the other columns, and `size` is an exposure or a number of trials. Copies count once."""
    rows = rows_to_examine(*frame.shape) if response.notna().all() else np.flatnonzero(response.notna())
    varied = frame.take(rows)
    varied = varied.loc[:, [not _is_id(column) for _, column in varied.items()]]
    copied = find_copies(pd.concat([varied, response.take(rows)], axis=1))
    kept = rows if copied is None else rows[np.unique(copied)]
    evidence = Evidence.of(frame.take(kept), response.take(kept), classes, None if size is None else size.take(kept))
    return replace(evidence, share=evidence.share * len(rows) / max(response.count(), 1))


def _is_id(column: pd.Series) -> bool:
    """Labels or whole numbers that all differ, as they may among copies."""
    return column.is_unique and not (column.dtype.kind == "f" and (column % 1).any())


def find_dependence(evidence: Evidence) -> tuple[tuple[Units, ...], tuple[DriftingDate, ...]]:
    """First come the units to keep whole in the folds, and the strongest drift."""
    drifts = find_drifts(evidence)
    return find_units(evidence.without({each.column for each in drifts})), drifts
