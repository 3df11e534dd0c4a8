"""Gradient-boosted trees (Friedman, 2001), grown by LightGBM."""

from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.trees.arrays import Ensemble, Grown, Tree
from prefect_parsimony.engines.trees.keys import TreeKeys
from prefect_parsimony.evaluation.resampling.subsampling import draw, stretch
from prefect_parsimony.schema.errors import SpecError

_OBJECTIVES = {
    "gaussian": "l2",
    "binomial": "cross_entropy",
    "poisson": "poisson",
    "negative_binomial": "poisson",
    "multinomial": "multiclass",
}
_MOST_ROUNDS = 600
_ROUNDS_AT_ONCE = 10
_FEWEST_ROUNDS = 20
_CHECKING_SHARE = 0.2


def library() -> Any:
    try:
        import lightgbm
    except (ImportError, OSError):
        raise SpecError(
            "boosted trees need LightGBM, which does not load without the OpenMP library. Install libgomp1 on Debian "
            "and Ubuntu, or libomp with Homebrew."
        ) from None
    return lightgbm


def boost(keys: TreeKeys, family: str, matrix: Floats, y: Floats, weights: Floats, sample: Sample, seed: int) -> Grown:
    """The sum of its leaves is the linear predictor. Classes each have one, and take the trees in turn."""
    lightgbm, rows = library(), len(y)
    settings = {
        "objective": _OBJECTIVES[family],
        "num_class": int(y.max()) + 1 if family == "multinomial" else 1,
        "learning_rate": keys.rate or 0.08,
        "num_leaves": keys.leaves or int(np.clip(np.sqrt(rows) / 3, 4, 31)),
        "min_data_in_leaf": keys.leaf_rows or int(np.clip(rows // 100, 3, 20)),
        "feature_fraction_bynode": keys.column_share or 0.5,
        "bagging_fraction": keys.row_share or 0.7,
        "bagging_freq": 1,
        "lambda_l2": 1.0,
        "max_bin": 63 if rows < 5_000 else 255,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        "seed": seed,
        # Batches already run side by side, and one thread keeps sums in one order.
        **{"num_threads": 1, "force_col_wise": True, "deterministic": True, "verbose": -1},
    }
    data = lightgbm.Dataset(matrix, y, weight=weights, params=settings).construct()
    has_alpha, rounds = family == "negative_binomial", keys.rounds
    unfitted = np.full(rows, np.nan) if has_alpha else None
    if (has_alpha or not rounds) and not (checking := _checking_rows(sample, seed)).all():
        trial = lightgbm.Booster(settings, data.subset(np.flatnonzero(~checking)))
        if rounds:
            _boost_for(trial, best := rounds)
        else:
            best = _best_rounds(trial, data.subset(np.flatnonzero(checking)))
            rounds = max(round(1.15 * best), _FEWEST_ROUNDS)  # all the rows can bear a few more
        if unfitted is not None:
            unfitted[checking] = trial.predict(matrix[checking], num_iteration=best, num_threads=1)
    booster = lightgbm.Booster(settings, data)
    _boost_for(booster, rounds or _FEWEST_ROUNDS)
    return Grown(Ensemble.of(list(map(_tree_of, booster.model_to_string().split("\nTree=")[1:]))), unfitted)


def _boost_for(booster: Any, rounds: int) -> None:
    for _ in range(rounds):
        booster.update()


def _checking_rows(sample: Sample, seed: int) -> Flags:
    """The latest times, whole groups or random rows, as the folds would take them."""
    if sample.time is not None:
        return stretch(sample, _CHECKING_SHARE, 1.0)
    return draw(sample, "rows" if sample.group is None else "groups", _CHECKING_SHARE, np.random.default_rng([seed, 5]))


def _best_rounds(booster: Any, checking: Any) -> int:
    """By early stopping on rows that the booster does not fit."""
    booster.add_valid(checking, "checking")
    lowest, best = np.inf, 0
    for rounds in range(_ROUNDS_AT_ONCE, _MOST_ROUNDS + 1, _ROUNDS_AT_ONCE):
        _boost_for(booster, _ROUNDS_AT_ONCE)
        if (loss := booster.eval_valid()[0][2]) < lowest:
            lowest, best = loss, rounds
        if rounds > 1.3 * best + 30:
            break
    return best


def _tree_of(text: str) -> Tree:
    """From LightGBM's model file, which numbers the inner nodes from 0 and the leaves from -1 down."""
    fields = dict(line.split("=", 1) for line in text.partition("\n\n")[0].splitlines()[1:])
    column, threshold, left, right, value = (
        np.array(fields[name].split(), dtype=float)
        for name in ("split_feature", "threshold", "left_child", "right_child", "leaf_value")
    )
    inner, at_leaves = len(column), np.full(len(value), -1)
    column, left, right = (
        np.append(numbers, at_leaves).astype(int)
        for numbers in (
            column,
            np.where(left < 0, inner - 1 - left, left),
            np.where(right < 0, inner - 1 - right, right),
        )
    )
    return Tree(column, np.append(threshold, at_leaves), left, right, np.append(np.zeros(inner), value))
