"""The engine of Cox models under a lasso, ridge or elastic-net penalty."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.penalised.descent import EXACT
from prefect_parsimony.engines.penalised.engine import PenalisedEngine
from prefect_parsimony.engines.penalised.fitting import shrunk_on
from prefect_parsimony.engines.penalised.model import Shrunk, alpha_of, strength_of
from prefect_parsimony.engines.penalised.path import PATH_TOLERANCE, Path, strengths_below
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import FitsStrata
from prefect_parsimony.engines.search import CandidateSearch
from prefect_parsimony.engines.survival import terms
from prefect_parsimony.engines.survival.descent import CoxDescent, StandardisedCox
from prefect_parsimony.engines.survival.fitting import RiskFit
from prefect_parsimony.engines.survival.predictors import CoxPredictor
from prefect_parsimony.engines.survival.sql import CoxSql
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.losses.censored import CensoredBrier, TestedOutcomes
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Losses, OutOfFold
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.spec import CandidateSpec

_SATURATED = 0.5  # degrees of freedom per event
_NEGLIGIBLE = 0.05  # of twice the log-likelihood, per degree of freedom; fitting noise alone gains one
_CELLS_AT_ONCE = 2**21


class PenalisedCoxFit(RiskFit):
    def intervals(self, held: Sample, unit: str) -> Intervals:
        return Intervals(caveat=statement("holdout.penalised"))


class PenalisedCox:
    """One design on one set of rows, fitted at one lambda after another. Raises `Failure`."""

    def __init__(self, model: Model, sample: Sample, tolerance: float = EXACT) -> None:
        self.problem, self.stamp = StandardisedCox(model, sample), sample.stamp()
        self.descent = CoxDescent([self.problem], alpha_of(model), tolerance)
        self._terms = np.repeat(
            [block.term.label for block in model.blocks], list(map(len, self.problem.design.spans()))
        )

    def shrink(self, model: Model) -> Shrunk:
        self.descent.move_to(strength_of(model))
        is_left = (self.descent.coefficients[0] != 0) | self.problem.unpenalised
        left = tuple(dict.fromkeys(self._terms[is_left].tolist()))
        return Shrunk.of(model, left=left, k=self.descent.degrees_of_freedom(0), stamp=self.stamp)

    def fit(self, strength: float) -> PenalisedCoxFit:
        self.descent.move_to(strength)
        problem = self.problem
        fitted = PenalisedCoxFit(problem.predictor(self.descent.coefficients[0]), problem.family, problem.scaled)
        fitted.df = self.descent.degrees_of_freedom(0)
        return fitted


@dataclass(frozen=True, eq=False)
class CoxPath(Path):
    def _steps(self, sample: Sample) -> Iterator[Model]:
        """Until the model is too large for its events, or no smaller penalty could change it much."""
        regression = PenalisedCox(self.model, sample, PATH_TOLERANCE)
        descent, problem = regression.descent, regression.problem
        yield regression.shrink(self._step(math.inf))
        for strength in strengths_below(descent, problem.width):
            step = self._step(float(f"{strength:.8g}"))
            try:
                shrunk = regression.shrink(step)
            except Failure as failure:  # the steps before it still compete
                yield Shrunk.failed(step, failure, regression.stamp)
                return
            yield shrunk
            to_gain = descent.deviance_to_gain()[0] * problem.rows
            if shrunk.k >= _SATURATED * problem.family.events or to_gain < _NEGLIGIBLE * shrunk.k:
                return


class PenalisedCoxEngine(FitsStrata, CoxSql, PenalisedEngine):
    name = "penalised_cox"
    honours = frozenset[str]()

    def fit(self, model: Model, sample: Sample) -> PenalisedCoxFit:  # type: ignore[override]
        return PenalisedCox(model, sample).fit(strength_of(model))

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return CoxPredictor.restored(model, design, stored)

    def define(self, definition: Definition) -> Model:
        return self._with_penalty(terms.defined(self, definition), definition)

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["number"]:
        return "number"

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        return self if target.predicts == "risks" else None

    def default_loss(self, model: Model) -> None:
        return None

    def scale(self, model: Model) -> str:
        return "log_hazard"

    def signature(self, model: Model) -> list[Any]:
        return [*super().signature(model), *terms.strata_keys(model)]

    def right_side(self, model: Model) -> str:
        return terms.right_side(model)

    def _same_path(self, model: Model, other: Model) -> bool:
        return super()._same_path(model, other) and model.other_blocks == other.other_blocks

    def own_search(self, model: Model, entry: CandidateSpec) -> CandidateSearch | None:
        return None if "lambda" in model.params else CoxPath(model)

    def on_rows(self, pool: Pool, sample: Sample) -> Pool:
        return shrunk_on(pool, sample, PenalisedCox)

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        return Engine.out_of_fold(self, model, sample, folds, need)

    def validates_in_bulk(self, pool: Pool, loss: Loss) -> bool:
        return isinstance(loss, CensoredBrier)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        """Several folds follow the path together, as far as all of them converge."""
        if not self.validates_in_bulk(pool, loss):
            return Engine.fold_losses(self, pool, sample, folds, loss)
        losses, outcomes = Losses.empty(len(pool), folds.sizes.shape), TestedOutcomes(folds, sample)
        strengths = np.array([strength_of(pool.model(member)) for member in range(len(pool))])
        order, tolerance = np.argsort(-strengths, kind="stable"), PATH_TOLERANCE if pool.search else EXACT
        losses.stamps[sample.stamp()] = 0
        every, at_once = list(folds), max(_CELLS_AT_ONCE // (len(sample) * (len(pool.whole.blocks) + 8)), 1)
        for some in (every[start : start + at_once] for start in range(0, len(every), at_once)):
            splits, steps = [folds.split(sample, *place) for place in some], []
            try:
                descent = CoxDescent(
                    [StandardisedCox(pool.whole, train) for train, _ in splits], alpha_of(pool.whole), tolerance
                )
                for strength in strengths[order]:
                    descent.move_to(strength)
                    steps.append(descent.coefficients.copy())
            except Failure:
                losses.failures.mark(order[len(steps) :], Failure("cv-failed.penalised"))
                if not len(order := order[: len(steps)]):
                    break
            for fit, (place, (train, test)) in enumerate(zip(some, splits, strict=True)):
                problem = descent.problems[fit]
                if (stamp := problem.family.sample.stamp()) != train.stamp():
                    losses.stamps[stamp] = 0
                risks = problem.predictor(np.array(steps)[:, fit]).predict(test).mean
                losses.folds[order, *place] = outcomes.losses(np.flatnonzero(folds.testing(*place)), risks).mean(axis=1)
        return losses

    def _path_cost(self, pool: Pool, rows: int) -> float:
        return self.fit_cost(pool.whole, rows) * (5 + 1.5 * len(pool))
