"""TreeSHAP from the stored arrays, against LightGBM and against the definition."""

from dataclasses import replace
from itertools import combinations
from math import comb

import lightgbm
import numpy as np
import pytest
from sklearn.tree import ExtraTreeRegressor

from prefect_parsimony.engines.trees.arrays import Ensemble, Tree
from prefect_parsimony.engines.trees.boosting import _tree_of
from prefect_parsimony.engines.trees.shap import shapley_values

X = np.random.default_rng(0).normal(size=(2_500, 5)).astype(np.float32)
Y = X[:, 0] * X[:, 1] + np.sin(2 * X[:, 2]) + (X[:, 3] > 0) * X[:, 0]


def grown(y, **settings):
    tree = ExtraTreeRegressor(random_state=0, **settings).fit(X, y).tree_
    value = tree.value.reshape(-1, *y.shape[1:]).copy()
    return Ensemble.of([Tree(tree.feature, tree.threshold, tree.children_left, tree.children_right, value)]).covered(X)


def expected(ensemble, row, known, node=0):
    """The rows at the node, and the mean of the tree there if only some of the row's columns are known."""
    nodes = ensemble.nodes
    if nodes.left[node] < 0:
        return ensemble.cover[node], nodes.value[node]
    (left, low), (right, high) = (expected(ensemble, row, known, side[node]) for side in (nodes.left, nodes.right))
    share = row[nodes.column[node]] <= nodes.threshold[node] if nodes.column[node] in known else left / (left + right)
    return left + right, share * low + (1 - share) * high


@pytest.mark.parametrize("rows", [1, 50, len(X)], ids=["one", "worked out", "looked up"])
def test_it_is_what_lightgbm_gives(rows):
    booster = lightgbm.train({"num_leaves": 20, "verbose": -1, "num_threads": 1}, lightgbm.Dataset(X, Y), 12)
    ensemble = Ensemble.of(list(map(_tree_of, booster.model_to_string().split("\nTree=")[1:]))).covered(X)
    baseline, values = shapley_values(Ensemble.from_bytes(ensemble.to_bytes()), X[:rows])
    theirs = booster.predict(X[:rows], pred_contrib=True, num_threads=1)
    assert baseline == pytest.approx(theirs[0, -1])
    assert np.abs(values.T - theirs[:, :-1]).max() < 1e-12


def test_it_is_the_mean_over_all_orders():
    ensemble = grown(np.column_stack([Y, Y**2]), max_leaf_nodes=40)
    for row, found in zip(X[:3], shapley_values(ensemble, X[:3])[1].transpose(1, 0, 2), strict=True):
        worth = {frozenset(s): expected(ensemble, row, s)[1] for n in range(6) for s in combinations(range(5), n)}
        for column in range(5):
            gains = [(worth[s | {column}] - worth[s]) / comb(4, len(s)) / 5 for s in worth if column not in s]
            assert found[column] == pytest.approx(sum(gains))


@pytest.mark.parametrize("rows", [30, len(X)])
def test_a_deep_tree_with_empty_leaves_adds_up_in_any_batch(rows):
    ensemble = replace(grown(Y, min_samples_leaf=2), cover=None).covered(X[:300])
    baseline, values = shapley_values(ensemble, X[:rows])
    assert baseline + values.sum(axis=0) == pytest.approx(ensemble.total(X[:rows]))
    assert values[:, :1] == pytest.approx(shapley_values(ensemble, X[:1])[1])
