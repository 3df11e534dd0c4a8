"""A forest of extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), grown by scikit-learn."""

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.engines.trees.arrays import Ensemble, Grown, Tree
from prefect_parsimony.engines.trees.budget import TreeBudget
from prefect_parsimony.engines.trees.keys import TreeKeys

TREES = 100
_MOST_ROWS = 20_000


def grow(
    keys: TreeKeys,
    family: str,
    matrix: Floats,
    y: Floats,
    weights: Floats,
    seed: int,
    budget: TreeBudget,
    signs: Ints | None = None,
) -> Grown:
    """The sum of its leaves is the mean. Single trees are grown, since the library's forest costs more than they do.

    For classes `y` has a column for each, and its squared error is then the Gini impurity.
    """
    count, generator = keys.rounds or round(np.sqrt(budget.times) * TREES), np.random.RandomState(seed)
    rows = max(round(keys.row_share * len(y)), 1) if keys.row_share else min(len(y), _MOST_ROWS)
    grower = ExtraTreeRegressor(
        # An event or a count says less than a measurement, so its leaves are larger.
        min_samples_leaf=keys.leaf_rows or max(2 if family == "gaussian" else 4, rows // 2_000),
        max_leaf_nodes=keys.leaves,
        max_features=keys.column_share or float(np.clip(3 / np.sqrt(matrix.shape[1]), 0.1, 0.8)),
        random_state=generator,
        monotonic_cst=signs if signs is not None and signs.any() else None,
    )
    matrix, trees = np.asfortranarray(matrix, dtype=np.float32), []
    unfitted = np.zeros(len(y)) if family == "negative_binomial" else None
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(count):
            some = slice(None) if rows == len(y) else generator.choice(len(y), rows, replace=False)
            tree = grower.fit(matrix[some], y[some], weights[some], check_input=False).tree_
            value = tree.value.reshape(-1, *y.shape[1:]) / count
            if unfitted is not None:
                unfitted += _means_of_the_others(tree.apply(matrix), y, weights, some) / count
            trees.append(Tree(tree.feature, tree.threshold, tree.children_left, tree.children_right, value))
    return Grown(Ensemble.of(trees), unfitted)


def _means_of_the_others(leaves: Ints, y: Floats, weights: Floats, grown_on: Ints | slice) -> Floats:
    """Per row, the mean of the other rows that made its leaf, or of all rows if there is none."""
    own = np.zeros(len(y))
    own[grown_on] = weights[grown_on]
    others, total = (np.bincount(leaves, each)[leaves] - each for each in (own, own * y))
    return np.asarray(np.divide(total, others, out=np.full(len(y), np.average(y, weights=weights)), where=others > 0))
