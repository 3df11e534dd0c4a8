"""The one cost model: what is screened, what a study will take, and how much assessment it gets.

Costs are in fits and never in seconds, so that records repeat.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.core import limits
from prefect_parsimony.core.pool import Pool
from prefect_parsimony.errors import SpecError
from prefect_parsimony.pipeline.study import Study
from prefect_parsimony.search.combination import Combination

ALWAYS_CROSS_VALIDATED = 256
SCREENING_BUDGET = 25_600  # candidates times folds
ASSESSMENT_BUDGET = 30_000
# Outer folds and half-samples, from the fullest assessment to the least that is ever run.
_LEVELS = ((10, 50), (10, 25), (10, 10), (5, 10), (3, 5))
_OVERHEAD = 20


@dataclass(frozen=True)
class Effort:
    outer_folds: int
    half_samples: int
    repeats: int
    cost: int


@dataclass(frozen=True)
class Workload:
    rows: int
    candidates: int
    """Without those that searches have yet to find."""
    open_searches: int
    scheme: str
    folds: int
    repeats: int
    loss: str
    fits: int
    """Of the main run: each candidate on all rows, and each cross-validated one in every fold."""
    replays: int


def has_criteria(study: Study, pool: Pool) -> bool:
    return pool.engine.likelihood_kind(pool.whole, study.sample.weights is not None) is not None


def validates_in_bulk(study: Study, pool: Pool) -> bool:
    return pool.engine.validates_in_bulk(pool, study.loss) and not pool.whole.is_recursive(study.sample)


def is_screened(study: Study, pool: Pool) -> bool:
    """Whether only a shortlist of the pool is cross-validated."""
    if pool.search != "subsets" or validates_in_bulk(study, pool) or not has_criteria(study, pool):
        return False
    return len(pool) > ALWAYS_CROSS_VALIDATED and len(pool) * study.folds.sizes.size > SCREENING_BUDGET


def affects_choice(study: Study, pool: Pool) -> bool:
    """Benchmarks do not, unless an average takes them in, so replays leave them out."""
    if not all(model.is_benchmark for model in pool.listed or [pool.whole]):
        return True
    return any(isinstance(search, Combination) and not search.whole.is_benchmark for search in study.searches)


def most_averaged(rows: int) -> int:
    return int(np.clip(1_000_000 // rows, 5, 100))


def check_size(study: Study) -> None:
    pools = [search.guess() for search in study.searches if search.is_fixed]
    candidates, folds = sum(len(pool) for pool in pools if not is_screened(study, pool)), study.folds.sizes.size
    if candidates * folds > limits.FOLD_LOSSES:
        raise SpecError(
            f"{candidates:,} candidates in {folds:,} folds make {candidates * folds:,} fold losses, past the limit of "
            f"{limits.FOLD_LOSSES:,}. Lower `cv.folds` or `cv.repeats`, or shrink the search with `max_terms`."
        )


def effort_for(study: Study, pools: Sequence[Pool]) -> Effort:
    """The fullest level within the budget. Repeats of the inner folds are the first thing to go."""
    pools = [pool for pool in pools if affects_choice(study, pool)]
    rows, ranked = len(study.sample), [pool for pool in pools if has_criteria(study, pool)]
    averaged = min(sum(map(len, ranked)), most_averaged(rows))
    averaging = 3 * averaged * max((pool.engine.fit_cost(pool.whole, rows) for pool in ranked), default=0)
    for (outer, halves), repeats in [(_LEVELS[0], study.folds.repeats), *((level, 1) for level in _LEVELS)]:
        outer = min(outer, study.folds.count)
        cost = outer * (_cost_of_choosing(study, pools, 1 - 1 / outer, repeats) + averaging)
        cost += halves * _cost_of_choosing(study, pools, 0.5, repeats)
        if cost <= ASSESSMENT_BUDGET:
            break
    return Effort(outer, halves, repeats, round(cost))


def workload(study: Study) -> Workload:
    """Stated without fitting anything."""
    pools = [search.guess() for search in study.searches]
    effort, folds = effort_for(study, pools), study.folds
    return Workload(
        rows=len(study.sample),
        candidates=sum(len(pool) for pool, search in zip(pools, study.searches, strict=True) if search.is_fixed),
        open_searches=sum(not search.is_fixed for search in study.searches),
        scheme=folds.scheme,
        folds=folds.count,
        repeats=folds.repeats,
        loss=study.loss.name,
        fits=sum(len(pool) + pool.passed_over + _validated(study, pool) * folds.sizes.size for pool in pools),
        replays=effort.outer_folds + effort.half_samples if study.spec.assess else 0,
    )


def _validated(study: Study, pool: Pool) -> int:
    return ALWAYS_CROSS_VALIDATED if is_screened(study, pool) else len(pool)


def _cost_of_choosing(study: Study, pools: Sequence[Pool], share: float, repeats: int) -> float:
    """On a share of the rows."""
    rows = round(share * len(study.sample))
    folds = rows if study.folds.one_row_each else study.folds.count * repeats
    return _OVERHEAD + sum(
        pool.engine.scoring_cost(pool, rows) + folds * _fold_cost(study, pool, rows) for pool in pools
    )


def _fold_cost(study: Study, pool: Pool, rows: int) -> float:
    candidates, outlook = _validated(study, pool), study.sample.outlook
    if outlook and pool.whole.is_recursive(study.sample):  # a plain fit, and a prediction for each step
        return candidates * (3 * pool.engine.fit_cost(pool.narrowed.whole, rows) + outlook.horizon / 2)
    return pool.engine.fold_cost(pool, rows, study.loss, candidates)
