"""The engine of linear and generalised linear models."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import CensoredTime, Number, Target
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.directions import HoldsDirections
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.glm import fitting, judgement, results
from prefect_parsimony.engines.glm.families import FAMILIES, Family, family_of
from prefect_parsimony.engines.glm.fast import (
    cross_validation,
    held_out,
    likelihoods,
    linearising,
    many_levels,
    out_of_fold,
)
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.glm.sql import GlmSql
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import (
    Adopts,
    CrossChecks,
    Guides,
    HasFamily,
    ReadsResponse,
    ScoresInBulk,
    StatesCost,
)
from prefect_parsimony.engines.registry import engine_named
from prefect_parsimony.engines.survival.keys import for_censored
from prefect_parsimony.engines.working import Lineariser
from prefect_parsimony.evaluation.likelihood import QUASI
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses, OutOfFold
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.spec import CandidateSpec

# Fits that are made together share their overhead, which is worth about this many rows each.
_SHARED_ROWS = 2_000


class GlmFamilies(ReadsResponse, HasFamily):
    """For any engine whose models have a GLM's family and link."""

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        family = FAMILIES[entry.family or "binomial"]
        if not family.discrete:
            return "number"
        return "binary" if family.largest_mean == 1 else "count"

    def default_loss(self, model: Model) -> str | None:
        return family_of(model).default_loss or "squared_error"


class GlmLikelihood(GlmFamilies, Engine):
    """For one that has the family's likelihood too."""

    honours = frozenset({"exposure", "trials", "weights"})

    def qualifier(self, model: Model, entry: CandidateSpec) -> str:
        return f"{model.family}, {entry.link}" if entry.link else str(model.family)

    def likelihood_kind(self, model: Model, weighted: bool) -> str | None:
        return fitting.likelihood_kind(family_of(model), weighted)

    def fixed_variance(self, model: Model, sample: Sample) -> Literal["poisson", "binomial"] | None:
        return fitting.fixed_variance(family_of(model), sample)


class PlainGlm(GlmSql, ScoresInBulk, Guides, StatesCost, GlmLikelihood):
    """For one whose fits are a GLM's linear predictor. A subclass gives the `scorer`."""

    def fit(self, model: Model, sample: Sample) -> fitting.GlmFit:
        return self._fit(model, sample, sort=False)

    def final_fit(self, model: Model, sample: Sample) -> fitting.GlmFit:
        return self._fit(model, sample, sort=True)

    def _fit(self, model: Model, sample: Sample, *, sort: bool) -> fitting.GlmFit:
        judgement.require_support(family := family_of(model), sample)
        return fitting.solve(family, fitting.Prepared.learn(model, sample, sort=sort), sample)

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        return LinearPredictor.restored(family_of(model), design, stored)

    def define(self, definition: Definition) -> Model:
        family = family_for(definition)
        return replace(super().define(definition), family=family.name, link=family.link_name)

    def signature(self, model: Model) -> list[Any]:
        return [model.family, model.link]

    def score(self, pool: Pool, sample: Sample) -> Fits:
        if self.likelihood_kind(pool.whole, weighted=False) != QUASI:  # whose dispersion may come from all the terms
            pool = pool.without_idle_terms
        return self.scorer(pool.whole, sample)(pool.members)


class FastGlm(PlainGlm):
    """With the paths that fit many candidates and folds together."""

    feeds_back = True
    keeps_codes = True

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        return likelihoods.scorer_for(whole, sample)

    def lineariser(self, model: Model, sample: Sample) -> Lineariser:
        return linearising.lineariser_for(model, sample)

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        return out_of_fold.out_of_fold(model, sample, folds, need)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        return cross_validation.fold_losses(pool, sample, folds, loss)

    def each_out_of_fold(self, pool: Pool, sample: Sample, folds: Folds, need: Need) -> Iterator[OutOfFold]:
        if len(pool) <= 2:  # one by one they are remembered, and other stages ask for the chosen model's too
            return super().each_out_of_fold(pool, sample, folds, need)
        return out_of_fold.each_out_of_fold(pool.without_idle_terms, sample, folds, need)

    def forecasts(self, pool: Pool, train: Sample, test: Sample, need: Need) -> Floats:
        if not out_of_fold.has_fast_values(pool.whole, need) or many_levels.having_it(pool, train).any():
            return super().forecasts(pool, train, test, need)
        values, settled = held_out.forecasts(pool.without_idle_terms, train, test, need)
        if not settled.all():
            values[~settled] = super().forecasts(pool.part(np.flatnonzero(~settled)), train, test, need)
        return values

    def most_subsets(self, model: Model) -> int:
        return limits.LEAST_SQUARES_SUBSETS if family_of(model).least_squares else limits.OTHER_SUBSETS

    def scores_in_bulk(self, pool: Pool) -> bool:
        return family_of(pool.whole).least_squares

    def validates_in_bulk(self, pool: Pool, loss: Loss) -> bool:
        return cross_validation.needs_no_rows(pool, loss)

    def effort(self, model: Model) -> float:
        return 3 if family_of(model).has_alpha or any(block.learns_its_span for block in model.blocks) else 1

    def scoring_cost(self, pool: Pool, rows: int) -> float:
        if not self.scores_in_bulk(pool):
            return super().scoring_cost(pool.without_idle_terms, rows - _SHARED_ROWS)
        if pool.passed_over and pool.search != "guided":  # it builds all terms, and moves share a decomposition
            return self._bulk_cost(pool, rows) + 2.5 * len(pool.whole.blocks) + pool.passed_over / 25
        return self._bulk_cost(pool, rows) + pool.passed_over / 10 + pool.search_cost

    def fold_cost(self, pool: Pool, rows: int, loss: Loss, candidates: int) -> float:
        if self.validates_in_bulk(pool, loss):
            return self._bulk_cost(pool, rows)
        return super().fold_cost(pool.without_idle_terms, rows - _SHARED_ROWS, loss, candidates)

    def _bulk_cost(self, pool: Pool, rows: int) -> float:
        """One pass over the rows, and then a little for each subset."""
        dense = pool.search == "subsets" and pool.members.shape[1] <= 24
        return self.fit_cost(pool.whole, rows - _SHARED_ROWS) + len(pool) / (2_000 if dense else 50)


class GlmEngine(HoldsDirections, CrossChecks, Adopts, FastGlm):
    name = "glm"

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        if target is CensoredTime:
            return for_censored(entry)
        return None if entry.family or entry.link else engine_named("categorical")

    def directed(self, model: Model) -> Model:
        """The fast paths know no constraints."""
        return replace(model, engine=engine_named("additive"))

    def cross_check(self, model: Model, sample: Sample, k: float, loglik: float) -> Failure | None:
        from prefect_parsimony.engines.glm.cross_check import disagreement  # statsmodels is slow to import

        return disagreement(model, sample, int(k), loglik)

    def adopt(self, name: str | None, result: Any) -> ForeignFit | None:
        return results.adopt(name, result)


def family_for(definition: Definition) -> Family:
    """The entry's family and link, or their defaults. Raises `SpecError` if they do not suit the job."""
    spec, entry = definition.spec, definition.entry
    name = entry.family or ("gaussian" if isinstance(definition.target, Number) else "binomial")
    links = entry.keys_type.links[name]
    if entry.link and entry.link not in links:
        raise SpecError(f"{name} has no {entry.link} link. Choose {', '.join(links)}, or set `family`.")
    family = FAMILIES[name](entry.link or links[0])
    is_binomial = family.largest_mean == 1
    if spec.trials and not is_binomial:
        raise SpecError(f"`trials` applies to every candidate, and {name} has no trials. Use `family: binomial`.")
    if spec.exposure and not family.is_logged and family.link_name not in ("log", "cloglog"):
        raise SpecError(
            f"`exposure` multiplies the mean, which {name} with the {family.link_name} link cannot do. "
            f"Set `link: {'cloglog' if is_binomial else 'log'}`, or `family: poisson` for counts."
        )
    return family
