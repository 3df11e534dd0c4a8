"""Tree ensembles in SQL: a CASE for each tree, on the columns' own values."""

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.design import SqlDesign
from prefect_parsimony.data.sql.values import Sql, cases, total
from prefect_parsimony.engines.categorical.predictor import FLOOR
from prefect_parsimony.engines.categorical.sql import widened
from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.glm.sql import inverse_link
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.sql import Inexpressible, SqlRows, WritesSql
from prefect_parsimony.engines.trees.arrays import MOST_LEAVES, Ensemble, Tree
from prefect_parsimony.engines.trees.coding import Coding
from prefect_parsimony.engines.trees.fitting import ClassTrees, FittedTrees


class TreeSql(WritesSql):
    def sql(self, model: Model, fitted: Fitted, rows: SqlRows) -> list[Sql]:
        assert isinstance(fitted, FittedTrees | ClassTrees)
        trees = _trees(fitted.ensemble, fitted.coding, rows.design(fitted.design))
        if isinstance(fitted, FittedTrees):
            output = fitted.output
            return [(output.shift + output.unit * inverse_link(output.link, total(trees[0]))) * rows.exposure]
        if fitted.ensemble.nodes.value.ndim == 2:
            return widened(fitted.presence, list(map(total, trees)))
        count = len(fitted.presence)
        probabilities = fn.softmax([total(trees[0][turn::count]) for turn in range(count)])
        return widened(fitted.presence, [fn.greatest(each, FLOOR) for each in probabilities])


def _trees(ensemble: Ensemble, coding: Coding, design: SqlDesign) -> list[list[Sql]]:
    """For each of a leaf's values, every tree."""
    nodes = ensemble.nodes
    inner, values = np.flatnonzero(nodes.left >= 0), nodes.value.reshape(len(nodes.left), -1).T
    if (count := (len(nodes.left) - len(inner)) * len(values)) > MOST_LEAVES:
        raise Inexpressible(f"its trees have {count:,} leaves, and databases bear about {MOST_LEAVES:,}")
    columns, scaling = nodes.column[inner], coding.scaling
    thresholds = raw_thresholds(nodes.threshold[inner], scaling.centre[columns], scaling.spread[columns])
    splits = list(zip(coding.places[columns].tolist(), thresholds.tolist(), strict=True))
    tests = {split: design.at_most(*split, coding.codes.get(split[0])) for split in dict.fromkeys(splits)}
    branches = _Branches(nodes, dict(zip(inner.tolist(), map(tests.__getitem__, splits), strict=True)))
    return [[branches.tree(root, own) for root in ensemble.roots.tolist()] for own in values.tolist()]


def raw_thresholds(thresholds: Floats, centre: Floats, spread: Floats) -> Floats:
    """The largest values that go left once they are scaled and rounded to single precision.

    It bisects the float64 numbers, whose bits count upwards from zero.
    """

    def number(rank: np.ndarray) -> Floats:
        return np.asarray(np.copysign(np.abs(rank).view(np.float64), rank))

    high = np.full(len(thresholds), np.inf).view(np.int64)
    low = -high
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        with np.errstate(all="ignore"):
            goes_left = ((number(middle) - centre) / spread).astype(np.float32) <= thresholds
        low, high = np.where(goes_left, middle, low), np.where(goes_left, high, middle)
    return number(low)


class _Branches:
    """A CASE lists the smaller side of each split and goes on down the larger, so nesting grows as log(leaves)."""

    def __init__(self, nodes: Tree, goes_left: dict[int, Sql]) -> None:
        self.left, self.right, self.goes_left = nodes.left.tolist(), nodes.right.tolist(), goes_left
        self.leaves = [1] * len(self.left)
        for at in reversed(goes_left):  # a node's children follow it
            self.leaves[at] = self.leaves[self.left[at]] + self.leaves[self.right[at]]

    def tree(self, at: int, values: list[float]) -> Sql:
        branches = []
        while at in self.goes_left:
            test, small, large = self.goes_left[at], self.left[at], self.right[at]
            if self.leaves[small] > self.leaves[large]:
                test, small, large = ~test, large, small
            branches.append((test, self.tree(small, values)))
            at = large
        return cases(branches, values[at])
