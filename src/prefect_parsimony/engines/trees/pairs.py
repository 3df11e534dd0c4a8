"""Additive trees (Lou et al., 2013): every branch keeps to one term, or to one of a few pairs of terms."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints

Pair = tuple[int, int]
_SCOUTING = {"learning_rate": 0.2, "num_leaves": 4}
_ROUNDS_OF_CURVES, _ROUNDS_OF_PAIRS = 120, 80


def strongest_pairs(
    lightgbm: Any, settings: dict[str, Any], matrix: Floats, y: Floats, weights: Floats, terms: Ints, count: int
) -> list[Pair]:
    """By what trees of two levels gain from them, once curves have had their turn. `terms` gives each column's."""
    if not count:
        return []
    data = lightgbm.Dataset(matrix, y, weight=weights, params=settings)

    def boosted(own: dict[str, Any], rounds: int) -> Any:
        return lightgbm.train(settings | _SCOUTING | own, data, rounds, keep_training_booster=True)

    curves = boosted(constrained_to(terms, []), _ROUNDS_OF_CURVES)
    data.set_init_score(curves.predict(matrix, raw_score=True, num_threads=1))
    gains = Counter[Pair]()
    for tree in boosted({"max_depth": 2}, _ROUNDS_OF_PAIRS).dump_model()["tree_info"]:
        root = tree["tree_structure"]
        for child in (root.get("left_child", {}), root.get("right_child", {})):
            if "split_feature" in child:
                one, other = sorted(terms[[root["split_feature"], child["split_feature"]]].tolist())
                gains[one, other] += child["split_gain"]
    return [(one, other) for (one, other), _ in gains.most_common() if one != other][:count]


def constrained_to(terms: Ints, pairs: Sequence[Pair]) -> dict[str, Any]:
    groups = [*((term,) for term in np.unique(terms)), *pairs]
    return {"interaction_constraints": [np.flatnonzero(np.isin(terms, group)).tolist() for group in groups]}
