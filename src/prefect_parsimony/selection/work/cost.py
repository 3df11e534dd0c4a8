"""The one cost model: what is screened, what a study will take, and how much assessment it gets.

Costs are in fits and never in seconds, so that records repeat.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.formulas.coded import MANY_LEVELS
from prefect_parsimony.data.formulas.design import Design, levels_of
from prefect_parsimony.engines.combination import Combination
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import TERMS_PER_FIT, FitsSeries, ScoresInBulk, StatesCost, fit_cost
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.formula.expressions import key_of
from prefect_parsimony.selection.foregone import is_foregone
from prefect_parsimony.selection.nesting import SPLIT_FOLDS, is_large
from prefect_parsimony.selection.study import Study

ALWAYS_CROSS_VALIDATED = 256
SCREENING_BUDGET = 25_600  # candidates times folds
ASSESSMENT_BUDGET = 30_000
# Outer folds and half-samples, from the fullest assessment to the least that is ever run.
_LEVELS = ((10, 50), (10, 25), (10, 10), (5, 10), (3, 5))
_FEWEST_INNER_FOLDS, _INNER_FOLDS_OF_MANY_ROWS = 5, 3
_MOST_FOR_HALVES = 100_000  # five say too little to be worth more
_MOST_ORIGINS = 30
_OVERHEAD = 20
_SECONDS_AT_LEAST, _SECONDS_PER_FIT = 0.3, 2e-4  # from the jobs of benchmarks/everyday.py
_ROWS_SPLIT_PER_FIT = 1_000


class Spared(NamedTuple):
    """The entries that replays leave out."""

    outer: frozenset[int] = frozenset()
    halves: frozenset[int] = frozenset()


NONE_SPARED = Spared()


@dataclass(frozen=True)
class Effort:
    outer_folds: int
    half_samples: int
    repeats: int
    cost: int
    inner_folds: int | None = None
    """Where they are fewer than the study's."""
    is_one_split: bool = False
    """Only the first of the outer folds is replayed, unless that proves too little."""
    spared: Spared = NONE_SPARED

    @property
    def outer_replays(self) -> int:
        return 1 if self.is_one_split else self.outer_folds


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
    cost: float
    """Of all that, in the cost model's fits."""

    @property
    def seconds(self) -> float:
        """Roughly, on two cores. Only people are told it, and nothing is decided by it."""
        return _SECONDS_AT_LEAST + self.cost * _SECONDS_PER_FIT


def has_criteria(study: Study, pool: Pool) -> bool:
    return pool.engine.likelihood_kind(pool.whole, study.sample.weights is not None) is not None


def validates_in_bulk(study: Study, pool: Pool) -> bool:
    is_recursive = pool.whole.is_recursive(study.sample)
    return not is_recursive and ScoresInBulk.of(pool.engine).validates_in_bulk(pool, study.loss)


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


def is_among(pool: Pool, entries: Collection[int]) -> bool:
    return all(model.entry in entries for model in pool.listed or [pool.whole])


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


def effort_for(study: Study, pools: Sequence[Pool], spared: Spared = NONE_SPARED) -> Effort:
    """The fullest level within the budget. The inner folds' repeats are the first to go, and their number the last.

    At the least level the replays leave out the `spared` entries. If even that is too much, a large table gets one
    outer split.
    """
    if is_foregone(study):
        return Effort(study.folds.count, 0, 1, 0)
    pools = [pool for pool in pools if affects_choice(study, pool)]
    rows, ranked = len(study.sample), [pool.without_idle_terms for pool in pools if has_criteria(study, pool)]
    averaged = min(sum(len(pool) for pool in pools if has_criteria(study, pool)), most_averaged(rows))
    fits = (fit_cost(each.whole, rows) * _breadth_of(study, each, plain=True) for each in ranked)
    costliest = max(fits, default=0)
    weighted = [(pool, _breadth_of(study, pool)) for pool in pools]
    # A model of the series remembers its fit at each origin, so all outer folds together cost about what one does.
    shares_fits = study.folds.origins is not None

    def effort_at(
        outer: int, halves: int, repeats: int, inner: int | None = None, *, lean: bool = False, split: bool = False
    ) -> Effort:
        left_out = spared if lean else NONE_SPARED
        halved = [(pool, each) for pool, each in weighted if not is_among(pool, left_out.halves)]
        of_halves = halves * _cost_of_choosing(study, halved, 0.5, repeats, inner)
        if not halved or (lean and (not study.recorded.stability if study.recorded else of_halves > _MOST_FOR_HALVES)):
            halves, of_halves = 0, 0
        own = [
            (pool, each / outer if shares_fits and isinstance(pool.engine, FitsSeries) else each)
            for pool, each in weighted
            if not is_among(pool, left_out.outer)
        ]
        cost = _cost_of_choosing(study, own, 1 - 1 / outer, repeats, inner) + 3 * averaged * costliest
        cost *= 1 if split else outer
        cost += of_halves
        return Effort(outer, halves, repeats, round(cost), inner, split, left_out)

    for level in _levels(study):
        if (effort := effort_at(*level)).cost <= ASSESSMENT_BUDGET:
            break
    is_last = effort.half_samples == _LEVELS[-1][1] and not before_format(2)
    lean = is_last and not before_format(3)
    if lean and is_large(study):
        inner = _INNER_FOLDS_OF_MANY_ROWS if study.folds.count > _INNER_FOLDS_OF_MANY_ROWS else None
        effort = effort_at(*level, inner, lean=True)
        allowed = study.recorded.budget.allowed if study.recorded and study.recorded.budget else ASSESSMENT_BUDGET
        if effort.cost <= allowed or study.folds.train_before is not None:  # times differ by more than chance
            return effort
        return effort_at(min(SPLIT_FOLDS, study.folds.count), *level[1:], inner, lean=True, split=True)
    if study.recorded and (estimate := study.recorded.estimate):
        return effort_at(*level, estimate.inner_folds, lean=lean)
    if not is_last:
        return effort
    is_free = study.spec.cv.folds is None and study.folds.scheme in ("kfold", "stratified", "group")
    has_more = study.folds.count > _FEWEST_INNER_FOLDS
    return effort_at(*level, _FEWEST_INNER_FOLDS if is_free and has_more else None, lean=lean)


def _levels(study: Study) -> list[tuple[int, int, int]]:
    """Outer folds, half-samples and repeats. A run that is being verified has only the level that it recorded."""
    levels = [(*_LEVELS[0], study.folds.repeats), *((*level, 1) for level in _LEVELS)]
    # Blocks of a horizon cannot be merged, and the latest few alone may all be calm.
    least = 0 if study.folds.origins is None else _MOST_ORIGINS
    levels = [(min(max(outer, least), study.folds.count), halves, repeats) for outer, halves, repeats in levels]
    if not (study.recorded and study.recorded.budget):
        return levels
    if not (stability := study.recorded.stability) or stability.samples == levels[-1][1]:
        return levels[-1:]
    alike = [level for level in levels if level[1] == stability.samples]
    if estimate := study.recorded.estimate:  # it counts the outer folds that could be split again
        alike = [level for level in alike if level[0] >= estimate.outer_folds and level[2] == estimate.inner_repeats][
            -1:
        ]
    return alike or levels


def _dummies(study: Study, model: Model) -> list[int]:
    """Per term with a factor of labels, the columns beyond its first."""
    design = Design(model.blocks, model.intercept, {}, levels_of(model.blocks, study.sample.columns))
    labelled = (block for block in model.blocks if any(key_of(each) in design.levels for each in block.term.members))
    return [design.width(block) - 1 for block in labelled]


def _breadth(model: Model, dummies: Sequence[int]) -> float:
    """An engine states its cost by terms, before it has seen their levels. This turns it into one by columns."""
    return max(len(model.blocks) + sum(dummies), TERMS_PER_FIT) / max(len(model.blocks), TERMS_PER_FIT)


def _breadth_of(study: Study, pool: Pool, *, plain: bool = False) -> float:
    """`_breadth`, with a cap on the widest factor's part in it where an engine keeps that factor as codes."""
    model = pool.narrowed.whole
    dummies, bulk = sorted(_dummies(study, model)), ScoresInBulk.of(pool.engine)
    if not plain and bulk.scores_in_bulk(pool) and validates_in_bulk(study, pool):
        most = 2
    elif bulk.keeps_codes and pool.search != "guided" and max(dummies, default=0) >= MANY_LEVELS:
        most = 4
    else:
        return _breadth(model, dummies)
    return min(_breadth(model, dummies), most * _breadth(model, dummies[:-1]))


def workload(study: Study) -> Workload:
    """Stated without fitting anything."""
    pools = [search.guess() for search in study.searches]
    effort, folds = effort_for(study, pools), study.folds
    choosing = _cost_of_choosing(study, [(pool, _breadth_of(study, pool)) for pool in pools], 1.0, folds.repeats)
    return Workload(
        rows=len(study.sample),
        candidates=sum(len(pool) for pool, search in zip(pools, study.searches, strict=True) if search.is_fixed),
        open_searches=sum(not search.is_fixed for search in study.searches),
        scheme=folds.scheme,
        folds=folds.count,
        repeats=folds.repeats,
        loss=study.loss.name,
        fits=sum(len(pool) + pool.passed_over + _validated(study, pool) * folds.sizes.size for pool in pools),
        replays=effort.outer_replays + effort.half_samples if study.spec.assess and not is_foregone(study) else 0,
        cost=choosing + (effort.cost if study.spec.assess else 0),
    )


def roughly(seconds: float) -> str:
    """A span in words, with no more precision than the estimate has."""
    for unit, length in (("hours", 3_600), ("minutes", 60)):
        if seconds >= 1.5 * length:
            return f"about {float(f'{seconds / length:.1g}'):,.0f} {unit}"
    return "a few seconds" if seconds < 8 else f"about {round(seconds, -1):.0f} seconds"


def _validated(study: Study, pool: Pool) -> int:
    return ALWAYS_CROSS_VALIDATED if is_screened(study, pool) else len(pool)


def _cost_of_choosing(
    study: Study, pools: Sequence[tuple[Pool, float]], share: float, repeats: int, inner: int | None = None
) -> float:
    """On a share of the rows. Each pool comes with its breadth."""
    rows = round(share * len(study.sample))
    folds = rows if study.folds.one_row_each else (inner or study.folds.count) * repeats
    costs = (
        breadth * (StatesCost.of(pool.engine).scoring_cost(pool, rows) + folds * _fold_cost(study, pool, rows))
        for pool, breadth in pools
    )
    return _OVERHEAD + rows // _ROWS_SPLIT_PER_FIT + sum(costs)


def _fold_cost(study: Study, pool: Pool, rows: int) -> float:
    candidates, context = _validated(study, pool), study.sample.context
    plain = StatesCost.of(pool.engine).fold_cost(pool, rows, study.loss, candidates)
    if not (context and pool.whole.is_recursive(study.sample)):
        return plain
    one = 3 * fit_cost(pool.narrowed.whole, rows) + context.horizon / 2  # and a prediction for each step
    if ScoresInBulk.of(pool.engine).feeds_back:
        return 2 * one + plain + candidates * context.horizon / 100
    return candidates * one
