"""The totals of a hierarchy, and MinT (Wickramasuriya, Athanasopoulos and Hyndman, 2019), which makes them add up."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import Spec

_USUAL_CORRELATION, _PRIOR_ERRORS = 0.4, 2.0


class Node(NamedTuple):
    values: list[str | None]
    """In each column of the hierarchy. It sums over those without one."""
    members: list[str]
    level: int


def parents_of(spec: Spec, frame: pd.DataFrame, rows: Mapping[str, Ints]) -> pd.DataFrame:
    """By label, its latest value in each column of the hierarchy. Raises `SpecError` if it has none."""
    if not (columns := list(spec.hierarchy)):
        return pd.DataFrame(index=list(rows))
    in_order = frame.sort_values(str(spec.data.time), kind="stable", na_position="first")
    parents = in_order.groupby(spec.by, observed=True)[columns].last().astype(object).reindex(list(rows))
    for name in columns:
        if len(orphans := parents.index[parents[name].isna()]):
            raise SpecError(f"hierarchy: {spec.by} {listing(orphans)} has no value of {name}. Give each one.")
    return parents


def nodes_of(parents: pd.DataFrame) -> list[Node]:
    """The grand total, and then each level from the coarsest. A column that cuts across the others is a level too."""
    columns = sorted(parents, key=lambda name: parents[name].nunique())
    levels = [columns[:count] for count in range(len(columns), 0, -1)] + [[name] for name in columns]
    distinct: dict[bytes, list[str]] = {}
    for level in levels:
        distinct.setdefault(parents.groupby(level, sort=False).ngroup().to_numpy().tobytes(), level)
    nodes = [Node([None] * len(columns), list(parents.index), 0)]
    for depth, level in enumerate(sorted(distinct.values(), key=len), start=1):
        for _, members in parents.groupby(level, sort=False):
            values = [members[name].iloc[0] if name in level else None for name in parents]
            nodes.append(Node(values, list(members.index), depth))
    return nodes


def evidence(folds: Ints) -> float:
    """The errors of one origin are correlated, so they count as the square root of their number."""
    return float(np.sqrt(np.bincount(folds)).sum())


def correlation(errors: Floats, folds: Ints) -> float:
    """The one correlation between all columns that gives their sum its variance, drawn towards a usual one."""
    sizes = np.sqrt((errors**2).mean(axis=0)) if len(errors) else np.zeros(0)
    apart, together = (sizes**2).sum(), sizes.sum() ** 2
    if together <= apart * (1 + 1e-9):
        return _USUAL_CORRELATION
    found, count = ((errors.sum(axis=1) ** 2).mean() - apart) / (together - apart), evidence(folds)
    return float((count * np.clip(found, 0, 1) + _PRIOR_ERRORS * _USUAL_CORRELATION) / (count + _PRIOR_ERRORS))


def mint(errors: Floats, folds: Ints, summing: Floats) -> Floats:
    """What each series gains for each unit by which a total exceeds the sum of its members.

    `errors` has a column for each total and then for each series, and `summing` a row for each total. The covariance is
    shrunk towards its diagonal (Schäfer and Strimmer, 2005), and is never formed.
    """
    totals, variances = len(summing), (errors**2).mean(axis=0)
    variances = np.maximum(variances, 1e-12 * variances.max() + 1e-300)
    scaled, count = errors / np.sqrt(variances * len(errors)), len(variances)
    squares = np.clip((((scaled @ scaled.T) ** 2).sum() - count) / (count * (count - 1)), 1e-9, 1)
    shrinkage = float(np.clip((1 - squares) ** 2 / (evidence(folds) * squares), 0.05, 1))
    constraints = np.hstack([np.eye(totals), -summing])
    spread = shrinkage * variances[:, None] * constraints.T
    spread += (1 - shrinkage) * errors.T @ (errors @ constraints.T) / len(errors)
    return np.asarray(-np.linalg.solve(constraints @ spread, spread[totals:].T))


def reconciled_errors(errors: Floats, folds: Ints, summing: Floats) -> Floats:
    """Of the series, had each origin's forecasts been reconciled by what the other origins' errors teach."""
    totals = len(summing)
    own, excess = errors[:, totals:].copy(), errors[:, :totals] - errors[:, totals:] @ summing.T
    for fold in np.unique(folds):
        own[folds == fold] += excess[folds == fold] @ mint(errors[folds != fold], folds[folds != fold], summing)
    return own
