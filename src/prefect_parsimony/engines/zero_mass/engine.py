"""The engine of any model with a mass at zero. A subclass names its likelihood and the class of its fits."""

from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, ClassVar, Literal

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import Basis, Conditioned
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import refitting
from prefect_parsimony.engines.base import Engine
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.glm.fast.likelihoods import SharedDesign
from prefect_parsimony.engines.irregular import irregular_folds
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import Adopts, Guides, HasFamily, ReadsResponse, ScoresInBulk, StatesCost
from prefect_parsimony.engines.working import Lineariser, WorkingFit
from prefect_parsimony.engines.zero_mass.fitting import LinearPart, Maximum, MixtureFit
from prefect_parsimony.engines.zero_mass.folds import fill_in
from prefect_parsimony.engines.zero_mass.likelihood import RowLikelihood
from prefect_parsimony.evaluation.likelihood import Likelihood, LikelihoodBasis
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import Fits, OutOfFold
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.spec import CandidateSpec


class MixtureEngine(ReadsResponse, HasFamily, ScoresInBulk, Guides, StatesCost, Adopts, Engine):
    honours = frozenset({"exposure", "weights"})
    fit_type: ClassVar[type[MixtureFit]]

    @abstractmethod
    def row_likelihood(self, model: Model, sample: Sample) -> RowLikelihood: ...

    def further_parts(self, model: Model) -> list[Model]:
        """The terms of each linear part after the mean's, as a model."""
        return []

    def fit(self, model: Model, sample: Sample) -> MixtureFit:
        return self._fit(model, sample, sort=False)

    def final_fit(self, model: Model, sample: Sample) -> MixtureFit:
        return self._fit(model, sample, sort=True)

    def _fit(self, model: Model, sample: Sample, *, sort: bool) -> MixtureFit:
        designs, conditioned = [], []
        for part in (model, *self.further_parts(model)):
            design, matrix = Design.learn(part.blocks, part.intercept, sample, sort=sort)
            designs.append(design)
            conditioned.append(Conditioned(matrix, part.intercept))
        maximum = Maximum(self.row_likelihood(model, sample), [each.basis() for each in conditioned], penalises=True)
        # A stored model keeps one design, which therefore holds what every part has learned.
        learned = {key: value for design in designs for key, value in design.learned.items()}
        levels = {key: value for design in designs for key, value in design.levels.items()}
        designs[0] = replace(designs[0], learned=learned, levels=levels)
        parts = [
            LinearPart(designs[at], conditioned[at].scaling, basis.kept, maximum.coefficients(at))
            for at, basis in enumerate(maximum.bases)
        ]
        fitted = self.fit_type(parts, maximum.estimate.parameters, maximum)
        if basis := self._likelihood_basis(model, sample):
            fitted.likelihood = Likelihood(maximum.loglik, basis)
        return fitted

    def restore(self, model: Model, design: Design, stored: Stored) -> Fitted:
        further = [replace(design, blocks=part.blocks, intercept=part.intercept) for part in self.further_parts(model)]
        parts = list(map(LinearPart.restored, [design, *further], stored.state["linear_parts"]))
        return self.fit_type(parts, stored.state["parameters"])

    def takes_two_values_as(self, entry: CandidateSpec) -> Literal["binary", "count", "number"]:
        return "count"

    def default_loss(self, model: Model) -> str | None:
        return "poisson_deviance"

    def signature(self, model: Model) -> list[Any]:
        further = [
            [sorted(each.term.key for each in part.blocks), part.intercept] for part in self.further_parts(model)
        ]
        return [self.name, model.family, *further]

    def _likelihood_basis(self, model: Model, sample: Sample) -> LikelihoodBasis | None:
        kind = self.likelihood_kind(model, sample.weights is not None)
        return LikelihoodBasis(kind, len(sample)) if kind else None

    def _maximiser(self, model: Model, sample: Sample) -> Callable[[Basis], Maximum]:
        """Fits any basis of the mean beside the model's other parts, which are built once. Raises `Failure`."""
        further = [_basis_of(part, sample)[0] for part in self.further_parts(model)]
        likelihood = self.row_likelihood(model, sample)
        return lambda basis: Maximum(likelihood, [basis, *further], penalises=True)

    def score(self, pool: Pool, sample: Sample) -> Fits:
        return self.scorer(pool.whole, sample)(pool.members)

    def scorer(self, whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
        try:
            design, maximise = SharedDesign(whole, sample), self._maximiser(whole, sample)
        except Failure:
            return lambda members: refitting.score(Pool(whole, members), sample)
        is_aliased = any(_basis_of(part, sample)[1] for part in self.further_parts(whole))
        stamp, likelihood_basis = sample.stamp(), self._likelihood_basis(whole, sample)

        def scorer(members: Flags) -> Fits:
            fits = Fits.empty(len(members))
            fits.stamps[stamp] = 0  # no row can be left out
            for position, member in enumerate(members):
                try:
                    basis, aliased = design.basis(member)
                    maximum = maximise(basis)
                    fits.k[position], fits.aliased[position] = maximum.k, aliased or is_aliased
                    fits.separated[position] = maximum.separated
                    maximum.judge()
                except Failure as failure:
                    fits.failures.mark(position, failure)
                else:
                    if likelihood_basis:
                        fits.loglik[position] = maximum.loglik
                        fits.set_basis(position, likelihood_basis)
            return fits

        return scorer

    def lineariser(self, model: Model, sample: Sample) -> Lineariser | None:
        """The working regression of the mean, with the other parts held where they are."""
        try:
            maximise = self._maximiser(model, sample)
        except Failure:
            return None

        def fit(matrix: Floats) -> WorkingFit:
            maximum = maximise(Conditioned(matrix, model.intercept).basis())
            maximum.judge()
            weights = np.maximum(maximum.distribution().information(), 1e-12)
            residuals = maximum.rows.scores[0][0] / weights
            return WorkingFit(
                k=maximum.k,
                rank=maximum.bases[0].rank,
                loglik=maximum.loglik,
                weights=weights,
                response=maximum.predictors[0] - sample.offset + residuals,
                residuals=residuals,
                has_scale=False,
                is_exact=False,
            )

        return fit

    def out_of_fold(self, model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
        pending = irregular_folds(model.all_blocks, sample, folds)
        predicted = np.full(folds.assignment.shape, np.nan)
        whole = None
        if not pending.all():
            with suppress(Failure):
                whole = self._maximiser(model, sample)(_basis_of(model, sample)[0])
        if whole is None or whole.separated:
            return refitting.remembering(model, sample, folds, need)
        with np.errstate(all="ignore"):
            drifts = fill_in(whole, folds, need, pending, predicted)
        result = refitting.out_of_fold(model, sample, folds, need, pending, predicted)
        return replace(result, separated=result.separated or drifts)


def _basis_of(part: Model, sample: Sample) -> tuple[Basis, bool]:
    """And whether any of its columns is aliased."""
    return SharedDesign(part, sample).basis(np.ones(len(part.blocks), dtype=bool))
