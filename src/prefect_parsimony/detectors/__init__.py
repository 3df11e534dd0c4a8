"""What a table's values say about how a model of it must be tested. `init` and every run ask the same questions."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prefect_parsimony.detectors.copies import find_copies
from prefect_parsimony.detectors.drift import Drift, find_drifts
from prefect_parsimony.detectors.evidence import Evidence, rows_to_examine
from prefect_parsimony.detectors.giveaways import Giveaway, find_giveaways
from prefect_parsimony.detectors.units import Units, find_units

__all__ = ["Drift", "Giveaway", "Structure", "Units", "examine"]


@dataclass(frozen=True)
class Structure:
    giveaways: tuple[Giveaway, ...] = ()
    units: tuple[Units, ...] = ()
    """The first is the one to keep whole in the folds."""
    drifts: tuple[Drift, ...] = ()
    """The strongest first."""


def examine(
    frame: pd.DataFrame, response: pd.Series, classes: bool = False, size: pd.Series | None = None
) -> Structure:
    """`frame` has the other columns as the reader types them. `size` is an exposure, or a number of trials."""
    evidence = gather(frame, response, classes, size)
    giveaways = find_giveaways(evidence)
    return Structure(giveaways, *find_dependence(evidence.without({each.column for each in giveaways})))


def gather(frame: pd.DataFrame, response: pd.Series, classes: bool = False, size: pd.Series | None = None) -> Evidence:
    """A row and its copies count once."""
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


def find_dependence(evidence: Evidence) -> tuple[tuple[Units, ...], tuple[Drift, ...]]:
    drifts = find_drifts(evidence)
    return find_units(evidence.without({each.column for each in drifts})), drifts
