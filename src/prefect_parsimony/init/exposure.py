"""The column to which a response is proportional, found by fitting the power of that column."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.detectors.evidence import Evidence, Variable
from prefect_parsimony.init import names

_MOST_TRIED, _MOST_OTHERS = 3, 20
_NEAR_ONE = 0.1
_WIDE = 3.0  # over a narrower range any rising effect looks like a proportion


class Exposure(NamedTuple):
    name: str
    is_plain: bool
    """Otherwise the values allow it without showing it."""


def find_exposure(columns: dict[str, pd.Series], y: pd.Series, evidence: Evidence, *, by_name: bool) -> Exposure | None:
    """`by_name` tries only columns that are named as one. Any other must show the proportion closely."""
    numbers = [each for each in evidence.variables if each.kind == "number" and not each.is_time]
    sizes = [each for each in numbers if len(each.distinct) > 1 and _could_be(columns[each.name], y)]
    named = [each for each in sizes if names.is_exposure(each.name)]
    unnamed = [] if by_name else [each for each in sizes if each not in named and _is_wide(each)]
    tried = [each for some in (named, unnamed) for each in _strongest(some, evidence.response.values)]
    powers = {each: found for each in tried if (found := _power(each, evidence))}
    for each, (power, error, bend) in sorted(powers.items(), key=lambda pair: pair[1].error):
        if each in named:
            is_shown = power > 2.5 * error and abs(power - 1) < max(3 * error, _NEAR_ONE) and bend < 4
        else:
            is_shown = error < _NEAR_ONE and abs(power - 1) < 3 * error and bend < 3
        if is_shown:
            return Exposure(each.name, True)
    allowed = (each for each in named if each in powers and abs(powers[each].power - 1) < 3 * powers[each].error)
    return next((Exposure(each.name, False) for each in allowed), None)


def _could_be(size: pd.Series, y: pd.Series) -> bool:
    """Nothing happens without exposure, and a row that lacks it gets no prediction."""
    size = size[y.notna()]
    return bool(size.min() >= 0 and not (y[y.notna()][size == 0] > 0).any() and np.isfinite(size).mean() > 0.95)


def _is_wide(size: Variable) -> bool:
    low, high = np.quantile(size.values, [0.05, 0.95])
    return bool(size.known.all() and len(size.distinct) > 3 and high >= _WIDE * low > 0)


def _strongest(sizes: list[Variable], y: Floats) -> list[Variable]:
    return sorted(sizes, key=lambda each: -np.corrcoef(each.codes, y)[0, 1])[:_MOST_TRIED]


class _Power(NamedTuple):
    power: float
    error: float
    bend: float
    """How far the power changes with the size, in standard errors."""


def _power(size: Variable, evidence: Evidence) -> _Power | None:
    """In a Poisson regression beside the other columns, with errors that allow for any variance."""
    rows = size.values > 0
    y, logs = evidence.response.values[rows], np.log(size.values[rows])
    if np.count_nonzero(y) < 10 or not np.ptp(logs):
        return None
    logs -= logs.mean()
    others = evidence.without({size.name}).design[rows, : min(np.count_nonzero(y) // 10, _MOST_OTHERS)]
    design = np.column_stack([logs, np.ones(len(y)), others * np.sqrt(len(y))])
    if (straight := _first_slope(design, y / y.mean())) is None:
        return None
    bent = _first_slope(np.column_stack([logs**2, design]), y / y.mean()) if len(np.unique(logs)) > 2 else None
    return _Power(*straight, abs(bent[0]) / bent[1] if bent else 0.0)


def _first_slope(design: Floats, y: Floats) -> tuple[float, float] | None:
    from statsmodels.genmod import families, generalized_linear_model  # slow to import

    with warnings.catch_warnings(action="ignore"):
        try:
            fit = generalized_linear_model.GLM(y, design, families.Poisson()).fit(cov_type="HC0", maxiter=25)
        except ValueError:
            return None
    slope, error = float(fit.params[0]), float(fit.bse[0])
    return (slope, max(error, 1e-6)) if np.isfinite([slope, error]).all() else None
