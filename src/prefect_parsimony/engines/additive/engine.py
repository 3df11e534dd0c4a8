"""The engine of generalised additive models. A candidate with no smooth and no direction takes the GLM's paths."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import compress

import numpy as np

from prefect_parsimony.data.arrays import Flags, Ints
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import CensoredTime, Target
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.additive import cost, directed, fitting, terms
from prefect_parsimony.engines.base import Definition, Engine
from prefect_parsimony.engines.directions import HoldsDirections
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.engine import GlmEngine, PlainGlm
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.fitting import GlmFit, Prepared, basis_of, solve
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import FitsSmooths
from prefect_parsimony.engines.survival.keys import for_censored
from prefect_parsimony.evaluation.losses.base import Loss
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, Losses, OutOfFold
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.spec import CandidateSpec

_GLM = GlmEngine()


class AdditiveEngine(HoldsDirections, FitsSmooths, PlainGlm):
    name = "additive"

    def _fit(self, model: Model, sample: Sample, *, sort: bool) -> GlmFit:
        if not _singly(model).any():
            return super()._fit(model, sample, sort=sort)
        judgement.require_support(family := family_of(model), sample)
        if any(block.term.smoothed for block in model.blocks):
            free: GlmFit = fitting.solve(family, *fitting.learn_design(family, model, sample, sort=sort), sample)
        else:
            free = solve(family, Prepared.of(*Design.learn(model.blocks, model.intercept, sample, sort=sort)), sample)
        # Only a final fit sorts its levels, and only its curves need hold between the points of a grid.
        return directed.held(free, model.directions, is_exact=sort) if model.directions_in_use else free

    def for_target(self, entry: CandidateSpec, target: type[Target]) -> Engine | None:
        return for_censored(entry) if target is CensoredTime else None

    def define(self, definition: Definition) -> Model:
        entry, (formula,) = definition.entry, definition.formulas
        terms.check_smooths(definition)
        curves = terms.curves_for(definition) if entry.own_keys.model_dump()["curves"] else {}
        if entry.search:
            model = super().define(replace(definition, formulas=(terms.with_lines_and_curves(formula, curves),)))
        else:
            model = super().define(definition)
            blocks = tuple(replace(block, term=curves.get(block.term, block.term)) for block in model.blocks)
            name = f"{model.name} (curves)" if curves and not entry.name else model.name
            model = replace(model, name=name, blocks=blocks)
        # `curves` is spent on the terms, and is no part of the model's kind.
        return replace(model, params={}, engine=self if _singly(model).any() else _GLM)

    def proxy(self, model: Model) -> Model:
        """A GLM with the same blocks in the same order, in which each smooth is a small natural spline."""
        return replace(model, blocks=tuple(map(terms.stand_in, model.blocks)), engine=_GLM, directions=())

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        smooth, basis = _singly(whole), basis_of(family_of(whole), sample)
        plain_scorer = cache(lambda: _GLM.scorer(_shared(whole), sample))

        def scorer(members: Flags) -> Fits:
            fits, alone = Fits.empty(len(members)), members[:, smooth].any(axis=1)
            if len(plain := np.flatnonzero(~alone)):
                fits.merge(plain, plain_scorer()(members[plain][:, ~smooth]))
            for member in np.flatnonzero(alone).tolist():
                _score(replace(whole, blocks=tuple(compress(whole.blocks, members[member]))), sample, fits, member)
            if basis:
                fits.set_basis(slice(None), basis)
            fits.stamps[sample.stamp()] = 0  # neither path can leave a row out
            return fits

        return scorer

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        if _singly(model).any():
            return super().out_of_fold(model, sample, folds, need)
        return _GLM.out_of_fold(model, sample, folds, need)

    def fold_losses(self, pool: Pool, sample: Sample, folds: Folds, loss: Loss) -> Losses:
        losses, alone = Losses.empty(len(pool), folds.sizes.shape), _alone(pool)
        if len(some := np.flatnonzero(~alone)):
            _merge(losses, some, _GLM.fold_losses(_plain(pool), sample, folds, loss))
        if len(some := np.flatnonzero(alone)):
            _merge(losses, some, super().fold_losses(pool.part(some), sample, folds, loss))
        return losses

    def can_pool(self, model: Model, other: Model) -> bool:
        return False

    def scores_in_bulk(self, pool: Pool) -> bool:
        return not _alone(pool).any() and _GLM.scores_in_bulk(pool)

    def validates_in_bulk(self, pool: Pool, loss: Loss) -> bool:
        return not _alone(pool).any() and _GLM.validates_in_bulk(pool, loss)

    def fit_cost(self, model: Model, rows: int) -> float:
        if not _singly(model).any():
            return _GLM.fit_cost(model, rows)
        return cost.fit_costs(model, np.ones((1, len(model.blocks)), dtype=bool), rows).item()

    def scoring_cost(self, pool: Pool, rows: int) -> float:
        """What a search passed over is taken to cost as much as what it kept."""
        return self._cost(pool, rows, lambda plain: _GLM.scoring_cost(plain, rows)) * (1 + pool.passed_over / len(pool))

    def fold_cost(self, pool: Pool, rows: int, loss: Loss, candidates: int) -> float:
        return (
            self._cost(pool, rows, lambda plain: _GLM.fold_cost(plain, rows, loss, len(plain))) * candidates / len(pool)
        )

    def _cost(self, pool: Pool, rows: int, of_plain: Callable[[Pool], float]) -> float:
        """Of fitting each member once."""
        alone = _alone(pool)
        return float(cost.fit_costs(pool.whole, pool.members[alone], rows).sum()) + (
            0 if alone.all() else of_plain(_plain(pool))
        )


def _singly(model: Model) -> Flags:
    """The terms that keep a model off the GLM's paths: smooths, and those of a column with a direction."""
    names = dict(model.directions)
    terms = (block.term for block in model.blocks)
    return np.array([bool(term.smoothed) or any(each.name in names for each in term.columns) for term in terms], bool)


def _alone(pool: Pool) -> Flags:
    """The members that are fitted singly."""
    return np.asarray(pool.members[:, _singly(pool.whole)].any(axis=1))


def _shared(model: Model) -> Model:
    return replace(model, blocks=tuple(compress(model.blocks, ~_singly(model))), engine=_GLM)


def _plain(pool: Pool) -> Pool:
    """The other members, as a pool of GLMs."""
    members = pool.members[~_alone(pool)][:, ~_singly(pool.whole)]
    return Pool(_shared(pool.whole), members, search=pool.search)


def _score(model: Model, sample: Sample, fits: Fits, member: int) -> None:
    try:
        fit = model.fit(sample)
        assert isinstance(fit, GlmFit)
        fits.k[member], fits.aliased[member] = fit.df, bool(fit.aliased())
        fits.separated[member] = fit.separated
        # With a column for every row GCV can interpolate, and the likelihood then has no bound.
        if isinstance(fit, fitting.AdditiveFit) and fit.columns.matrix.shape[1] >= len(sample):
            raise Failure("too-few-rows.smooths", {"rows": len(sample), "columns": fit.columns.matrix.shape[1]})
        if refitting.too_few_rows(fits.k[member], len(sample)):
            raise Failure("too-few-rows", {"rows": len(sample)})
        judgement.judge(fit.family, fit.basis, sample, fit.solution)
    except Failure as failure:
        fits.failures.mark(member, failure)
    else:
        if fit.likelihood:
            fits.loglik[member] = fit.likelihood.loglik


def _merge(losses: Losses, members: Ints, part: Losses) -> None:
    losses.folds[members], losses.separated[members] = part.folds, part.separated
    losses.failures.merge(members, part.failures)
    for stamp, member in part.stamps.items():
        losses.stamps.setdefault(stamp, int(members[member]))
