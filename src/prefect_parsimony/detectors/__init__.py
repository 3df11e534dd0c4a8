"""What a table's values say about how a model of it must be tested. `init` and every run ask the same questions."""

from dataclasses import dataclass

import pandas as pd

from prefect_parsimony.detectors.drift import Drift, find_drifts
from prefect_parsimony.detectors.evidence import Evidence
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
    evidence = Evidence.of(frame, response, classes, size)
    giveaways = find_giveaways(evidence)
    return Structure(giveaways, *find_dependence(evidence.without({each.column for each in giveaways})))


def find_dependence(evidence: Evidence) -> tuple[tuple[Units, ...], tuple[Drift, ...]]:
    drifts = find_drifts(evidence)
    return find_units(evidence.without({each.column for each in drifts})), drifts
