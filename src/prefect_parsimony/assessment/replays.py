"""The whole procedure, search and all, repeated on a part of the rows."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.assessment.averaging import averaged_models, predict_averaged
from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.pool import Lineup
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.decision.choice import Decision, choose
from prefect_parsimony.decision.scoreboard import Scoreboard
from prefect_parsimony.errors import SpecError
from prefect_parsimony.pipeline.cost import effort_for
from prefect_parsimony.pipeline.runners import Runner
from prefect_parsimony.pipeline.scoring import score_candidates
from prefect_parsimony.pipeline.study import Study
from prefect_parsimony.resampling.folds import Folds
from prefect_parsimony.resampling.splitting import choose_scheme, make_folds, unit_of
from prefect_parsimony.resampling.subsampling import draw, stretch


@dataclass(frozen=True)
class ReplayPlan:
    kind: str
    """`outer` for an outer fold, `half` for a half-sample."""
    index: int
    count: int
    repeats: int
    shuffle: int = 0
    """Which repeat of the study's folds gives the outer folds."""

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.index}-of-{self.count}-{self.repeats}-{self.shuffle}"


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


def plan_replays(study: Study, lineup: Lineup) -> list[ReplayPlan]:
    if not study.spec.assess:
        return []
    effort = effort_for(study, lineup.pools)
    counts = {"outer": effort.outer_folds, "half": effort.half_samples}
    return [ReplayPlan(kind, index, count, effort.repeats) for kind, count in counts.items() for index in range(count)]


def outer_folds(study: Study, count: int, shuffles: int = 1) -> Folds:
    """The first repeats of the study's folds, merged down to `count`, so they respect the same groups and times."""
    folds = study.folds.first(shuffles)
    if folds.train_before is None:
        merged = np.random.default_rng([study.spec.cv.seed, 2]).permutation(folds.count) % count
        return Folds.of(folds.scheme, merged[folds.assignment], study.sample)
    merged = np.arange(folds.count) * count // folds.count
    before = folds.train_before[np.searchsorted(merged, np.arange(count))]
    return Folds.of(folds.scheme, np.append(merged, -1)[folds.assignment], study.sample, before)


def replay(study: Study, plan: ReplayPlan) -> Replayed:
    outer = outer_folds(study, plan.count, plan.shuffle + 1) if plan.kind == "outer" else None
    train = study.sample.take(outer.training(plan.shuffle, plan.index) if outer else _half(study, plan))
    if (folds := _inner_folds(study, train, plan.repeats)) is None:
        return Replayed(plan, splittable=False)
    decision = decide_on(study, train, folds)
    if decision is None or outer is None:
        return Replayed(plan, decision.model if decision else None)
    test, predicted, averaged = study.sample.take(outer.testing(plan.shuffle, plan.index)), None, None
    with suppress(Failure):
        predicted = decision.model.fit(train).predict(test).values(study.loss.needs)
        if models := averaged_models(decision, len(train)):
            averaged = predict_averaged(models, train, test, study.loss.needs)
    return Replayed(plan, decision.model, predicted, averaged)


def _half(study: Study, plan: ReplayPlan) -> Flags:
    unit = unit_of(study.folds, study.sample)
    if unit == "time":
        return stretch(study.sample, 0.5, plan.index / (plan.count - 1))
    return draw(study.sample, unit, 0.5, np.random.default_rng([study.spec.cv.seed, 3, plan.index]))


def decide_on(study: Study, sample: Sample, folds: Folds) -> Decision | None:
    """What the study's procedure decides on other rows, in this thread. None if every candidate fails there."""
    study = replace(study, sample=sample, folds=folds, holdout=None)
    board = Scoreboard.of(*score_candidates(study, Runner()), folds.sizes)
    return choose(study, board) if board.eligible.any() else None


def _inner_folds(study: Study, sample: Sample, repeats: int) -> Folds | None:
    """The spec's folds where the fewer rows allow them, else the default ones of the same kind."""
    cv = study.spec.cv.model_copy(update={"repeats": repeats})
    if cv.test_size:
        cv = cv.model_copy(update={"test_size": max(cv.test_size * len(sample) // len(study.sample), 1)})
    with suppress(SpecError):
        return make_folds(study.folds.scheme, cv, sample)
    plain, unfolded = cv.model_copy(update={"folds": None, "test_size": None}), replace(sample, fold=None)
    goal = "predict" if unit_of(study.folds, sample) == "time" else "explain"
    with suppress(SpecError):
        return make_folds(choose_scheme(plain, goal, unfolded), plain, unfolded)
    return None
