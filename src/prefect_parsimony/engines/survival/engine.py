"""The engines of Cox models and of accelerated failure time models."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.data.targets.censored import status_of
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import (
    CrossChecks,
    FitsStrata,
    Guides,
    HasFamily,
    ReadsResponse,
    ScoresInBulk,
    StatesCost,
)
from prefect_parsimony.engines.survival import terms
from prefect_parsimony.engines.survival.families import family_on
from prefect_parsimony.engines.survival.fitting import LikelihoodFit
from prefect_parsimony.engines.survival.predictors import AcceleratedPredictor, CoxPredictor
from prefect_parsimony.engines.survival.regression import TimeRegression, linearise
from prefect_parsimony.engines.survival.sql import AcceleratedSql, CoxSql
from prefect_parsimony.engines.working import Lineariser
from prefect_parsimony.evaluation.likelihood import CENSORED, PARTIAL
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.censored import CensoredBrier, TestedOutcomes
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.spec import CandidateSpec

_RISKS_AT_ONCE = 2**21
_SHARED_COST = 10.0  # of a design with the fit of all its terms, in subsets that start from that fit


class _TimeEngine(ReadsResponse, HasFamily, ScoresInBulk, Guides, StatesCost, Engine):
    fewest_per_batch = 64

    def fit(self, model: Model, sample: Sample) -> LikelihoodFit:
        return LikelihoodFit(model, sample)

    def final_fit(self, model: Model, sample: Sample) -> LikelihoodFit:
        return LikelihoodFit(model, sample, sort=True)

    def define(self, definition: Definition) -> Model:
        return terms.defined(self, definition)

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        return self if target.predicts == "risks" else None

    def signature(self, model: Model) -> list[Any]:
        return [self.name, model.family, *terms.strata_keys(model)]

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        return ", ".join([str(model.family), *(block.term.label for block in model.other_blocks if entry.search)])

    def right_side(self, model: Model) -> str:
        return terms.right_side(model)

    def constant(self, model: Model) -> Model:
        return replace(model, blocks=())

    def score(self, pool: Pool, sample: Sample) -> Fits:
        pool = pool.without_idle_terms
        return self.scorer(pool.whole, sample)(pool.members)

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        try:
            return TimeRegression(whole, sample).score
        except Failure as failure:
            return partial(_all_failed, failure)

    def lineariser(self, model: Model, sample: Sample) -> Lineariser | None:
        try:
            return partial(linearise, family_on(model, sample))
        except Failure:
            return None

    def forecasts(self, pool: Pool, train: Sample, test: Sample, need: Need) -> Floats:
        pool = pool.without_idle_terms
        regression = TimeRegression(pool.whole, train)
        parameters, fits = regression.maxima(pool.members)
        if fits.failures.causes:
            raise fits.failures.causes[0]
        return regression.forecasts(parameters, test)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        """Each fold learns its own design, which all the candidates share."""
        if not isinstance(loss, CensoredBrier):
            return super().fold_losses(pool, sample, folds, loss)
        pool, losses = pool.without_idle_terms, Losses.empty(len(pool), folds.sizes.shape)
        sample, outcomes, stray = sample.only(pool.whole.columns), TestedOutcomes(folds, sample), None
        for repeat, fold in folds:
            (train, test), rows = folds.split(sample, repeat, fold), np.flatnonzero(folds.testing(repeat, fold))
            try:
                regression = TimeRegression(pool.whole, train)
            except Failure:
                losses.failures.mark(slice(None), Failure("cv-failed.fold"))
                break
            stray = stray if regression.stamp == train.stamp() else regression.stamp
            alive = np.flatnonzero(~losses.failures.any)
            step = max(_RISKS_AT_ONCE // (len(rows) * len(sample.target.risk_at)), 1)
            for some in (alive[start : start + step] for start in range(0, len(alive), step)):
                parameters, fits = regression.maxima(pool.members[some])
                losses.folds[some, repeat, fold] = outcomes.losses(rows, regression.forecasts(parameters, test)).mean(
                    axis=1
                )
                losses.separated[some] |= fits.separated
                losses.failures.mark(some[fits.failures.any], Failure("cv-failed.fold"))
        losses.stamps[stray or sample.stamp()] = 0
        return losses

    def scoring_cost(self, pool: Pool, rows: int) -> float:
        pool = pool.narrowed
        alone = pool.passed_over * (_SHARED_COST / 2 if pool.search == "guided" else 1)
        return self.fit_cost(pool.whole, rows) * (_SHARED_COST + len(pool) + alone) + pool.search_cost

    def fold_cost(self, pool: Pool, rows: int, loss: Loss, candidates: int) -> float:
        return self.fit_cost(pool.narrowed.whole, rows) * (_SHARED_COST + candidates)


class CoxEngine(FitsStrata, CoxSql, CrossChecks, _TimeEngine):
    name = "cox"

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return CoxPredictor.restored(model, design, stored)

    def likelihood_kind(self, model: Model, weighted: bool) -> str:
        return PARTIAL

    def criteria_rows(self, sample: Sample) -> int:
        """The number of events (Volinsky and Raftery, 2000)."""
        return int(status_of(sample).sum())

    def scale(self, model: Model) -> str:
        return "log_hazard"

    def cross_check(self, model: Model, sample: Sample, k: float, loglik: float) -> Failure | None:
        from prefect_parsimony.engines.survival.cross_check import disagreement  # statsmodels is slow to import

        return disagreement(model, sample, k, loglik)


class AcceleratedEngine(AcceleratedSql, _TimeEngine):
    name = "accelerated"

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return AcceleratedPredictor.restored(model, design, stored)

    def likelihood_kind(self, model: Model, weighted: bool) -> str:
        return CENSORED

    def scale(self, model: Model) -> str:
        return "log_time"


def _all_failed(failure: Failure, members: Flags) -> Fits:
    fits = Fits.empty(len(members))
    fits.failures.mark(slice(None), failure)
    return fits
