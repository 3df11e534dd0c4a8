"""The engine of lasso, ridge and elastic-net models, which have a size but compete by cross-validation alone."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import CensoredTime, Target
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.directions import HoldsDirections
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.glm.engine import GlmFamilies, family_for
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.glm.sql import GlmSql
from prefect_parsimony.engines.keeping import carriers
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.penalised import cross_validation
from prefect_parsimony.engines.penalised.fitting import PenalisedFit, PenalisedRegression, shrunk_on
from prefect_parsimony.engines.penalised.model import Shrunk, penalty_of, sign_of, strength_of
from prefect_parsimony.engines.penalised.path import Path
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import DropsTerms, HasOwnSearch, ScoresInBulk, StatesCost
from prefect_parsimony.engines.registry import engine_named
from prefect_parsimony.engines.search import CandidateSearch
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses, OutOfFold
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.spec import CandidateSpec

_DEFAULT_ALPHA = 0.5


class PenalisedEngine(HoldsDirections, GlmSql, GlmFamilies, HasOwnSearch, DropsTerms, ScoresInBulk, StatesCost, Engine):
    name = "penalised"
    honours = frozenset({"exposure", "trials", "weights"})

    def fit(self, model: Model, sample: Sample) -> PenalisedFit:
        return PenalisedRegression(model, sample).fit(strength_of(model))

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return LinearPredictor.restored(family_of(model), design, stored)

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        return engine_named("penalised_cox") if target is CensoredTime and entry.family in (None, "cox") else None

    def define(self, definition: Definition) -> Model:
        entry, model = definition.entry, super().define(definition)
        if definition.spec.exposure and entry.family not in ("poisson", "lognormal"):
            raise SpecError("with `exposure`, a penalised model needs `family: poisson` or `family: lognormal`.")
        if not model.intercept:
            raise SpecError("a penalised model needs its intercept. Remove `0 +` or `- 1` from the formula.")
        family = family_for(definition)
        return self._with_penalty(replace(model, family=family.name, link=family.link_name), definition)

    def _with_penalty(self, model: Model, definition: Definition) -> Model:
        if not model.blocks:
            raise SpecError("a penalised model needs at least one predictor.")
        params = model.params
        name = params["penalty"]
        if name == "elastic_net":
            params = {"alpha": _DEFAULT_ALPHA} | params
            name = f"elastic net, alpha {params['alpha']:g}"
        if kept := carriers(model, definition.spec.keep):
            params = params | {"unpenalised": kept}
        if "lambda" in params:
            name += f", lambda {params['lambda']:g}"
        return replace(model, name=definition.entry.name or name, params=params)

    def own_search(self, model: Model, entry: CandidateSpec) -> CandidateSearch | None:
        return None if "lambda" in model.params else Path(model)

    def holds(self, model: Model, sample: Sample) -> bool:
        names = dict(model.directions)
        directed = (block for block in model.blocks if any(column.name in names for column in block.term.columns))
        return all(sign_of(model, block) for block in directed)

    def on_rows(self, pool: Pool, sample: Sample) -> Pool:
        return shrunk_on(pool, sample)

    def signature(self, model: Model) -> list[Any]:
        return [self.name, *penalty_of(model), model.params.get("lambda")]

    def likeness(self, model: Model) -> str:
        """The best lambda moves with the number of rows, so a choice is repeated when the same terms are left."""
        return json.dumps([self.name, *penalty_of(model), sorted(model.terms)])

    def simplest_like(self, model: Model, equals: Iterable[tuple[int, Model]]) -> int | None:
        """Of the same size, the step with the larger penalty, as glmnet's lambda.1se is."""
        strengths = {number: strength_of(other) for number, other in equals if self._same_path(model, other)}
        return max(strengths, key=strengths.__getitem__)

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        return f"{' '.join(entry.formula.split())}, {model.family}"

    def score(self, pool: Pool, sample: Sample) -> Fits:
        fits = Fits.empty(len(pool))
        for member, model in enumerate(self.on_rows(pool, sample).listed):
            assert isinstance(model, Shrunk) and model.stamp
            fits.k[member] = model.k
            fits.stamps.setdefault(model.stamp, member)
            if model.failure:
                fits.failures.mark(member, model.failure)
        return fits

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        if need != "mean":
            return super().out_of_fold(model, sample, folds, need)
        return cross_validation.out_of_fold(model, sample, folds)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        if not self.validates_in_bulk(pool, loss):
            return super().fold_losses(pool, sample, folds, loss)
        return cross_validation.fold_losses(pool, sample, folds, loss)

    def can_pool(self, model: Model, other: Model) -> bool:
        return self._same_path(model, other) and (model.blocks, model.directions) == (other.blocks, other.directions)

    def _same_path(self, model: Model, other: Model) -> bool:
        alike = other.engine == self and penalty_of(model) == penalty_of(other)
        return alike and (model.blocks == other.blocks or not other.blocks)

    def scores_in_bulk(self, pool: Pool) -> bool:
        return True

    def validates_in_bulk(self, pool: Pool, loss: Loss) -> bool:
        return loss.needs == "mean"

    def scoring_cost(self, pool: Pool, rows: int) -> float:
        return 6 * self._path_cost(pool, rows)

    def fold_cost(self, pool: Pool, rows: int, loss: Loss, candidates: int) -> float:
        if self.validates_in_bulk(pool, loss):
            return self._path_cost(pool, rows)
        return super().fold_cost(pool, rows, loss, candidates)

    def _path_cost(self, pool: Pool, rows: int) -> float:
        """Of one fold among many, which share their design and take each step together."""
        per_step = 0.02 if family_of(pool.whole).least_squares else 0.12
        return self.fit_cost(pool.whole, rows) * (0.5 + per_step * len(pool))
