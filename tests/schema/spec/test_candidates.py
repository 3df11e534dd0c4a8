"""A grid stands for one candidate per combination."""

import numpy as np
from jobs import spec_of

from prefect_parsimony import Spec


def entries(entry, **keys):
    return [entry for _, entry in Spec.load(spec_of(entry, **keys)).entries()]


def test_grid_values_fill_the_name_and_the_formula_in_order():
    found = entries({"name": "$v-$d", "formula": "y ~ poly($v, $d)", "grid": {"v": ["x", "z"], "d": [1, 2]}})
    assert [(entry.name, entry.formula) for entry in found] == [
        (f"{column}-{degree}", f"y ~ poly({column}, {degree})") for column in "xz" for degree in (1, 2)
    ]


def test_a_name_without_the_grid_keys_gains_them():
    found = entries({"name": "curve", "formula": "y ~ poly(x, $d)", "grid": {"d": [1, 2]}})
    assert [entry.name for entry in found] == ["curve (d=1)", "curve (d=2)"]


def test_an_estimators_grid_sets_parameters_and_keeps_their_types():
    grid = {"depth": [None, 3], "splitter": ["best"]}
    found = entries(
        {"formula": "y ~ x", "estimator": "DecisionTreeRegressor", "params": {"max_depth": "$depth"}, "grid": grid}
    )
    assert [entry.params for entry in found] == [{"max_depth": depth, "splitter": "best"} for depth in (None, 3)]


def test_tuples_and_numpy_numbers_are_plain_values():
    entry = {"formula": "y ~ x", "estimator": "MLPRegressor", "params": {"hidden_layer_sizes": (8,)}}
    (found,) = entries(entry | {"grid": {"max_iter": [np.int64(5)]}})
    assert found.params == {"hidden_layer_sizes": [8], "max_iter": 5}


def test_a_sample_draws_distinct_seeded_combinations_of_a_grid_of_any_size():
    entry = {
        "formula": "y ~ x",
        "estimator": "Ridge",
        "grid": {key: list(range(100)) for key in "abcdefghijkl"},
        "sample": 7,
    }
    first, again, other = ([each.name for each in entries(entry, cv={"seed": seed})] for seed in (1, 1, 2))
    assert first == again != other
    assert len(set(first)) == 7


def test_a_sample_larger_than_the_grid_takes_all_of_it():
    assert len(entries({"formula": "y ~ poly(x, $d)", "grid": {"d": [1, 2]}, "sample": 5})) == 2
