"""The whole procedure, search and all, repeated on a part of the rows."""

import threading
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.engines.protocols import ScoresInBulk
from prefect_parsimony.engines.search import CandidateSearch, settled
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.evaluation.resampling.subsampling import draw, stretch
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.averaging import predict_averaged
from prefect_parsimony.selection.decision.choice import Decision, choose
from prefect_parsimony.selection.decision.optimism import with_optimism
from prefect_parsimony.selection.decision.scoreboard import Scoreboard, SearchOptimism
from prefect_parsimony.selection.nesting import inner_folds, outer_folds
from prefect_parsimony.selection.scoring import score_candidates
from prefect_parsimony.selection.search.stepwise import Stepwise
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import NONE_SPARED, Spared, affects_choice, effort_for, is_among
from prefect_parsimony.selection.work.runners import Runner

_FITS_PER_BATCH = 2_000
_FEWEST_BATCHES = 4
_FEW_ROWS = 1_000
_ONE_AT_A_TIME = threading.Lock()


@dataclass(frozen=True)
class ReplayPlan:
    kind: str
    """`outer` for an outer fold, `half` for a half-sample."""
    index: int
    count: int
    repeats: int
    shuffle: int = 0
    """Which repeat of the study's folds gives the outer folds."""
    optimism: tuple[tuple[int, SearchOptimism], ...] = ()
    """Of each entry's search, as measured on all rows."""
    inner_folds: int | None = None
    spared: frozenset[int] = frozenset()
    """The entries that it leaves out."""

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.index}-of-{self.count}-{self.inner_folds}x{self.repeats}-{self.shuffle}"


@dataclass(frozen=True)
class ReplayBatch:
    plans: tuple[ReplayPlan, ...]

    @property
    def size(self) -> int:
        return len(self.plans)

    @property
    def key(self) -> str:
        return " ".join(plan.key for plan in self.plans)


@dataclass(frozen=True, eq=False)
class Replayed:
    plan: ReplayPlan
    chosen: Model | None = None
    """None if these rows allowed no choice."""
    predicted: Floats | None = None
    """For an outer fold's test rows, by the chosen model and by the average."""
    averaged: Floats | None = None
    splittable: bool = True
    """False if the rows hold too few groups or times for any inner folds."""
    mean: Floats | None = None
    """The chosen model's means for the test rows, whatever the loss needs."""


def plan_replays(
    study: Study,
    lineup: Lineup,
    optimism: Mapping[int, SearchOptimism] | None = None,
    spared: Spared = NONE_SPARED,
) -> list[ReplayPlan]:
    if not study.spec.assess:
        return []
    effort, known = effort_for(study, lineup.pools, spared), tuple((optimism or {}).items())
    outer = ReplayPlan(
        "outer",
        0,
        effort.outer_folds,
        effort.repeats,
        optimism=known,
        inner_folds=effort.inner_folds,
        spared=effort.spared.outer,
    )
    half = replace(outer, kind="half", count=effort.half_samples, spared=effort.spared.halves)
    counts = {outer: effort.outer_replays, half: effort.half_samples}
    return [replace(plan, index=index) for plan, count in counts.items() for index in range(count)]


def in_batches(study: Study, lineup: Lineup, plans: list[ReplayPlan]) -> list[ReplayBatch]:
    """Recording a task takes longer than a small job's replay, so those share tasks."""
    if not plans:
        return []
    count = min(max(effort_for(study, lineup.pools).cost // _FITS_PER_BATCH, _FEWEST_BATCHES), len(plans))
    return [ReplayBatch(tuple(plans[first::count])) for first in range(count)]


def replay(study: Study, batch: ReplayBatch) -> list[Replayed]:
    """But for trees, a small table's fits are the interpreter's work, at which threads only hinder each other."""
    is_small = all(search.whole.engine.has_size and len(study.sample) < _few_rows(search) for search in study.searches)
    results = []
    for plan in batch.plans:
        with _ONE_AT_A_TIME if is_small else nullcontext():
            results.append(_replay(study, plan))
    return results


def as_tested(study: Study, model: Model, plans: list[ReplayPlan]) -> list[Replayed]:
    """The outer folds of a foregone choice, which are those of its cross-validation."""
    replays = []
    for plan in plans:
        (train, test), tested = study.folds.split(study.sample, 0, plan.index), study.folds.testing(0, plan.index)
        values = model.out_of_fold(study.sample, study.folds, study.loss.needs).predicted[0, tested]
        served = study.as_served(values, train, test)
        replays.append(Replayed(plan, model, served, mean=served if study.loss.needs == "mean" else None))
    return replays


def _few_rows(search: CandidateSearch) -> int:
    """A stepwise search by least squares reduces the rows once, and then only takes many small steps."""
    is_stepping = isinstance(search, Stepwise) and ScoresInBulk.of(search.whole.engine).scores_in_bulk(search.guess())
    return 5 * _FEW_ROWS if is_stepping else _FEW_ROWS


def _replay(study: Study, plan: ReplayPlan) -> Replayed:
    outer = outer_folds(study, plan.count, plan.shuffle + 1) if plan.kind == "outer" else None
    train = study.sample.take(outer.training(plan.shuffle, plan.index) if outer else _half(study, plan))
    if (folds := inner_folds(study, train, plan.repeats, plan.inner_folds)) is None:
        return Replayed(plan, splittable=False)
    if plan.spared:
        study = replace(study, searches=tuple(s for s in study.searches if not is_among(s.guess(), plan.spared)))
    decision = decide_on(study, train, folds, dict(plan.optimism))
    if decision is None or outer is None:
        return Replayed(plan, decision.model if decision else None)
    test, predicted, averaged = outer.split(study.sample, plan.shuffle, plan.index)[1], None, None
    mean, cap = None, study.cap(train)
    with suppress(Failure):
        forecast = decision.model.fit(train).forecast(test)
        mean = cap.applied(forecast.mean, test) if cap else forecast.mean
        values = forecast.values(study.loss.needs)
        predicted = study.as_served(values, train, test)
        if (mixture := predict_averaged(decision, train, test, study.loss.needs, values)) is not None:
            averaged = study.as_served(mixture, train, test)
    return Replayed(plan, decision.model, predicted, averaged, mean=mean)


def _half(study: Study, plan: ReplayPlan) -> Flags:
    unit = unit_of(study.folds, study.sample)
    if unit == "time":
        return stretch(study.sample, 0.5, plan.index / (plan.count - 1))
    return draw(study.sample, unit, 0.5, np.random.default_rng([study.spec.cv.seed, 3, plan.index]))


def decide_on(study: Study, sample: Sample, folds: Folds, optimism: Mapping[int, SearchOptimism]) -> Decision | None:
    """What the study's procedure decides on other rows, in this thread. None if every candidate fails there."""
    # A search's optimism is a sum over its chance finds, so per row it grows as the rows shrink.
    growth = len(study.sample) / len(sample)
    scaled = {entry: SearchOptimism(growth * pick, growth * leader) for entry, (pick, leader) in optimism.items()}
    searches = tuple(search for search in study.searches if affects_choice(study, search.guess()))
    study = replace(study, sample=settled(searches, sample), folds=folds, holdout=None, searches=searches)
    lineup, fits, losses, measured = score_candidates(study, Runner(), scaled)
    board = with_optimism(study, Scoreboard.of(lineup, fits, losses, folds.sizes), measured)
    return choose(study, board) if board.eligible.any() else None
