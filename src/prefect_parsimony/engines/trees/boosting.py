"""Gradient-boosted trees (Friedman, 2001), grown by LightGBM."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.trees.arrays import MOST_LEAVES, Ensemble, Grown, Tree
from prefect_parsimony.engines.trees.blending import worth_blending
from prefect_parsimony.engines.trees.budget import TreeBudget
from prefect_parsimony.engines.trees.coding import Coding
from prefect_parsimony.engines.trees.keys import TreeKeys
from prefect_parsimony.engines.trees.pairs import constrained_to, strongest_pairs
from prefect_parsimony.evaluation.resampling.subsampling import draw, stretch
from prefect_parsimony.runtime.threads import side_by_side
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format

_OBJECTIVES = {
    "gaussian": "l2",
    "binomial": "cross_entropy",
    "poisson": "poisson",
    "negative_binomial": "poisson",
    "multinomial": "multiclass",
}
_RATE = 0.08
_MOST_ROUNDS = 600
_PATIENCE = 30
_ROWS_FOR_A_PAIR, _FEWEST_PAIRS, _MOST_PAIRS = 250, 10, 40
_ON_ALL_ROWS = 1.15  # times the rounds of a trial, which has fewer rows
_IN_A_BLEND = 1.5  # likewise. An average cancels part of each booster's overfitting, and none of its underfitting
_ROUNDS_AT_ONCE = 10
_FEWEST_ROUNDS = 20
_CHECKING_SHARE = 0.2
_MOST_ROWS_OF_A_TREE, _MOST_COLUMNS_OF_A_TREE = 150_000, 150
_MOST_ROWS_FOR_RANDOM = 5_000


def library() -> Any:
    try:
        import lightgbm
    except (ImportError, OSError):
        raise SpecError(
            "boosted trees need LightGBM, which does not load without the OpenMP library. Install libgomp1 on Debian "
            "and Ubuntu, or libomp with Homebrew."
        ) from None
    return lightgbm


def boost(
    keys: TreeKeys,
    family: str,
    matrix: Floats,
    y: Floats,
    weights: Floats,
    sample: Sample,
    seed: int,
    budget: TreeBudget,
    coding: Coding,
    signs: Ints | None = None,
) -> Grown:
    """The sum of its leaves is the linear predictor. Classes each have one, and take the trees in turn."""
    if keys.rate or keys.rounds:  # each was set for what the other is in the folds
        budget = TreeBudget()
    settings = _settings(keys, len(y), matrix.shape[1], budget)
    settings |= {"objective": _OBJECTIVES[family], "seed": seed}
    if family == "multinomial":
        settings["num_class"] = int(y.max()) + 1
    if signs is not None and signs.any():
        settings["monotone_constraints"] = signs.tolist()
    pairs = []
    if keys.trees == "additive":
        count = min(max(len(y) // _ROWS_FOR_A_PAIR, _FEWEST_PAIRS), _MOST_PAIRS) if keys.pairs is None else keys.pairs
        pairs = strongest_pairs(library(), settings, matrix, y, weights, coding.terms, count)
        settings |= constrained_to(coding.terms, pairs)
    has_alpha = family == "negative_binomial"
    splits = _checking_rows(sample, seed, budget.trials) if has_alpha or not keys.rounds else []
    styles = _styles(keys, settings, len(y)) if budget.times >= 2 else [settings]
    growth = _IN_A_BLEND if len(styles) > 1 else _ON_ALL_ROWS
    room = MOST_LEAVES / growth / sum(style["num_leaves"] for style in styles)
    most = int(np.clip(room, _MOST_ROUNDS, budget.times * _MOST_ROUNDS))

    def try_out(style: dict[str, Any]) -> _Tried:
        data = library().Dataset(matrix, y, weight=weights, params=style).construct()
        trials = [_trial(style, data, checking) for checking in splits]
        if keys.rounds or not trials:
            rounds = best = keys.rounds or _FEWEST_ROUNDS
            _boost_for(trials, best)
        else:
            best = _best_rounds(trials, most, budget.times * _PATIENCE)
            rounds = max(round(growth * best), _FEWEST_ROUNDS)
        asked = zip(trials, splits, strict=True) if has_alpha or len(styles) > 1 else ()
        scores = [each.predict(matrix[rows], num_iteration=best, raw_score=True, num_threads=1) for each, rows in asked]
        return _Tried(style, data, rounds, np.concatenate(scores or [[]]))

    tried, checked = side_by_side(try_out, styles), np.nonzero(np.reshape(splits, (len(splits), len(y))))[1]
    if len(tried) > 1 and splits:
        kept = worth_blending(settings["objective"], y[checked], weights[checked], [each.scores for each in tried])
        tried = [tried[place] for place in kept]
    trees = [tree._replace(value=tree.value / len(tried)) for tree in chain(*side_by_side(_Tried.grown, tried))]
    if not has_alpha:
        return Grown(Ensemble.of(trees), None, pairs)
    unfitted = np.full(len(y), np.nan)
    unfitted[checked] = np.mean([np.exp(each.scores) for each in tried], axis=0)
    return Grown(Ensemble.of(trees), unfitted, pairs)


class _Tried(NamedTuple):
    style: dict[str, Any]
    data: Any
    rounds: int
    scores: Floats
    """The trials' linear predictors for their checking rows, where they are needed."""

    def grown(self) -> list[Tree]:
        _boost_for([booster := library().Booster(self.style, self.data)], self.rounds)
        return list(map(_tree_of, booster.model_to_string().split("\nTree=")[1:]))


def _settings(keys: TreeKeys, rows: int, columns: int, budget: TreeBudget) -> dict[str, Any]:
    """What the entry leaves open follows the size of the table."""
    sized: dict[str, Any] = {"num_leaves": int(np.clip(np.sqrt(rows) / 3, 4, 31)), "bagging_fraction": 0.7}
    if not before_format(3):
        sized = {
            "num_leaves": int(np.clip(np.cbrt(rows) / 1.5, 4, 63)),
            "bagging_fraction": min(0.7, _MOST_ROWS_OF_A_TREE / rows),
            "feature_fraction": 1.0
            if keys.column_share
            else float(np.clip(_MOST_COLUMNS_OF_A_TREE / columns, 0.15, 1)),
            "poisson_max_delta_step": 0.05,  # the default halves every step
        }
    rate = _RATE
    if keys.trees == "additive":  # a branch gains less, and a larger tree only cuts the same curve finer
        rate, sized["num_leaves"] = 1.5 * _RATE, min(sized["num_leaves"], 6)
    return sized | {
        "learning_rate": keys.rate or rate / np.sqrt(budget.times),
        "num_leaves": keys.leaves or sized["num_leaves"],
        "min_data_in_leaf": keys.leaf_rows or int(np.clip(rows // 100, 3, 20)),
        "feature_fraction_bynode": keys.column_share or 0.5,
        "bagging_fraction": keys.row_share or sized["bagging_fraction"],
        "bagging_freq": 1,
        "lambda_l2": 1.0,
        "max_bin": 63 if rows < 5_000 else 255,
        "min_data_in_bin": 1,
        "feature_pre_filter": False,
        # Folds already run side by side, and one thread keeps sums in one order.
        **{"num_threads": 1, "force_row_wise": True, "deterministic": True, "verbose": -1},
    }


def _styles(keys: TreeKeys, settings: dict[str, Any], rows: int) -> list[dict[str, Any]]:
    """Boosters that make different errors: of larger trees, of smaller and greedier ones, and of random thresholds.

    The last smooths what few rows leave rough. On many rows it only blurs, and costs most.
    """

    def style(times: float, **others: Any) -> dict[str, Any]:
        return settings | {"num_leaves": keys.leaves or max(round(times * settings["num_leaves"]), 3)} | others

    larger = style(1.7, min_data_in_leaf=keys.leaf_rows or max(settings["min_data_in_leaf"] // 3, 3))
    smaller = style(0.6, learning_rate=1.5 * settings["learning_rate"], seed=settings["seed"] ^ 1)
    smaller |= {"feature_fraction_bynode": keys.column_share or 1.0, "bagging_fraction": keys.row_share or 0.9}
    random = style(3, extra_trees=True, feature_fraction_bynode=keys.column_share or 0.8)
    return [larger, smaller, random] if rows <= _MOST_ROWS_FOR_RANDOM else [larger, smaller]


def _boost_for(boosters: list[Any], rounds: int) -> None:
    for booster in boosters:
        for _ in range(rounds):
            booster.update()


def _checking_rows(sample: Sample, seed: int, count: int) -> list[Flags]:
    """For each trial, the latest times, whole groups or random rows, as the folds would take them."""
    if sample.time is not None:
        splits = [stretch(sample, _CHECKING_SHARE, 1.0)]
    else:
        unit, generator = "rows" if sample.group is None else "groups", np.random.default_rng([seed, 5])
        splits = [draw(sample, unit, _CHECKING_SHARE, generator) for _ in range(count)]
    return [checking for checking in splits if not checking.all()]


def _trial(settings: dict[str, Any], data: Any, checking: Flags) -> Any:
    """A booster that is judged on the checking rows, and fits the others."""
    booster = library().Booster(settings, data.subset(np.flatnonzero(~checking)))
    return booster.add_valid(data.subset(np.flatnonzero(checking)), "checking")


def _best_rounds(trials: list[Any], most: int, patience: float) -> int:
    """By early stopping on the trials' total loss."""
    lowest, best = np.inf, 0
    for rounds in range(_ROUNDS_AT_ONCE, most + 1, _ROUNDS_AT_ONCE):
        _boost_for(trials, _ROUNDS_AT_ONCE)
        if (loss := sum(trial.eval_valid()[0][2] for trial in trials)) < lowest:
            lowest, best = loss, rounds
        if rounds > 1.3 * best + patience:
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
