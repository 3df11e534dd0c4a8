"""How much assessment a job gets. The budget is in fits and never in seconds, so that records repeat."""

from dataclasses import dataclass
from typing import Any

from prefect_parsimony.assessment.averaging import most_averaged
from prefect_parsimony.assessment.replays import ReplayPlan
from prefect_parsimony.batches import ALWAYS_CROSS_VALIDATED, is_screened
from prefect_parsimony.models import estimators
from prefect_parsimony.models.model import Model
from prefect_parsimony.models.pool import Lineup, Pool
from prefect_parsimony.scoring.cross_validation import needs_no_rows
from prefect_parsimony.study import Study

BUDGET = 30_000
# Outer folds and half-samples, from the fullest assessment to the least that is ever run.
_LEVELS = ((10, 50), (10, 25), (10, 10), (5, 10), (3, 5))
_ROWS_PER_FIT = 2_000
_OVERHEAD = 20


@dataclass(frozen=True)
class Effort:
    outer_folds: int
    half_samples: int
    repeats: int
    cost: int


def weight_of(model: Model, rows: int) -> float:
    """What one fit of the model counts for. A plain GLM on up to 2,000 rows counts one."""
    size = max(rows / _ROWS_PER_FIT, 1) * max(len(model.blocks) / 20, 1)
    if model.estimator:
        return size * _estimator_weight(model.estimator, model.params)
    if model.family and model.family.name == "negative_binomial":
        return size * 3
    return size * (3 if any(block.learns_its_span for block in model.blocks) else 1)


def _estimator_weight(name: str, params: dict[str, Any]) -> float:
    if estimators.find(name).__module__.startswith(("sklearn.linear_model", "sklearn.tree", "sklearn.neighbors")):
        return 5
    settings = estimators.build(name, params).get_params()
    rounds = settings.get("n_estimators") or settings.get("max_iter")
    return 2 * rounds if isinstance(rounds, int) and 0 < rounds <= 10_000 else 200


def _cost(study: Study, pools: list[Pool], share: float, repeats: int) -> float:
    """Of the whole procedure on a share of the rows."""
    rows = round(share * len(study.sample))
    folds = rows if study.folds.one_row_each else study.folds.count * repeats
    total = float(_OVERHEAD)
    for pool in pools:
        weight, family = weight_of(pool.whole, rows), pool.whole.family
        if family and family.least_squares:
            dense = pool.search == "subsets" and pool.members.shape[1] <= 24
            total += weight + (len(pool) / (2_000 if dense else 50) + pool.passed_over / 10)
            if needs_no_rows(pool, study.loss):
                total += folds * (weight + len(pool) / (2_000 if dense else 50))
                continue
        else:
            total += 2 * weight * (len(pool) + pool.passed_over)
        total += weight * folds * (ALWAYS_CROSS_VALIDATED if is_screened(study, pool) else len(pool))
    return total


def effort_for(study: Study, pools: list[Pool]) -> Effort:
    """The fullest level within the budget. Repeats of the inner folds are the first thing to go."""
    ranked = [pool for pool in pools if pool.whole.family]
    averaged = min(sum(map(len, ranked)), most_averaged(len(study.sample)))
    averaging = 3 * averaged * max((weight_of(pool.whole, len(study.sample)) for pool in ranked), default=0)
    for (outer, halves), repeats in [(_LEVELS[0], study.folds.repeats), *((level, 1) for level in _LEVELS)]:
        outer = min(outer, study.folds.count)
        cost = outer * (_cost(study, pools, 1 - 1 / outer, repeats) + averaging)
        cost += halves * _cost(study, pools, 0.5, repeats)
        if cost <= BUDGET:
            break
    return Effort(outer, halves, repeats, round(cost))


def plan_replays(study: Study, lineup: Lineup) -> list[ReplayPlan]:
    if not study.spec.assess:
        return []
    effort = effort_for(study, list(lineup.pools))
    counts = {"outer": effort.outer_folds, "half": effort.half_samples}
    return [ReplayPlan(kind, index, count, effort.repeats) for kind, count in counts.items() for index in range(count)]
