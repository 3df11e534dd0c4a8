"""A forest of extremely randomised trees (Geurts, Ernst and Wehenkel, 2006), grown by scikit-learn."""

import numpy as np
from sklearn import config_context
from sklearn.tree import ExtraTreeRegressor

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.engines.trees.arrays import Ensemble, Tree
from prefect_parsimony.engines.trees.keys import TreeKeys

TREES = 100
_MOST_ROWS = 20_000


def grow(keys: TreeKeys, family: str, matrix: Floats, y: Floats, weights: Floats, seed: int) -> Ensemble:
    """The sum of its leaves is the mean. Single trees are grown, since the library's forest costs more than they do."""
    count, generator = keys.rounds or TREES, np.random.RandomState(seed)
    rows = max(round(keys.row_share * len(y)), 1) if keys.row_share else min(len(y), _MOST_ROWS)
    grower = ExtraTreeRegressor(
        # An event or a count says less than a measurement, so its leaves are larger.
        min_samples_leaf=keys.leaf_rows or max(2 if family == "gaussian" else 4, rows // 2_000),
        max_leaf_nodes=keys.leaves,
        max_features=keys.column_share or float(np.clip(3 / np.sqrt(matrix.shape[1]), 0.1, 0.8)),
        random_state=generator,
    )
    matrix, trees = np.asfortranarray(matrix, dtype=np.float32), []
    with config_context(skip_parameter_validation=True, assume_finite=True):
        for _ in range(count):
            some = slice(None) if rows == len(y) else generator.choice(len(y), rows, replace=False)
            tree = grower.fit(matrix[some], y[some], weights[some], check_input=False).tree_
            value = tree.value[:, 0, 0] / count
            trees.append(Tree(tree.feature, tree.threshold, tree.children_left, tree.children_right, value))
    return Ensemble.of(trees)
