"""One model of classes fitted to one set of rows, the plain way."""

from dataclasses import dataclass

from prefect_parsimony.data.conditioning import Basis, Conditioned
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.categorical.diagnostics import extended
from prefect_parsimony.engines.categorical.families import FAMILIES
from prefect_parsimony.engines.categorical.intervals import intervals
from prefect_parsimony.engines.categorical.newton import ClassSolution, estimate, on_basis
from prefect_parsimony.engines.categorical.predictor import ClassPredictor
from prefect_parsimony.engines.categorical.presence import Presence
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.likelihood import PROBABILITY, Likelihood, LikelihoodBasis
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.schema.failure import Failure


@dataclass(eq=False)
class ClassFit(ClassPredictor):
    """As it was just fitted, with the row-sized arrays that its diagnostics need."""

    basis: Basis
    solution: ClassSolution

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        return extended(super().examine(model, sample, folds, seed), self, self.basis, self.solution, sample)

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return intervals(self, held, unit)


def basis_of(sample: Sample) -> LikelihoodBasis | None:
    """As for any discrete response, weights are no part of a likelihood."""
    return LikelihoodBasis(PROBABILITY, len(sample)) if sample.weights is None else None


def fit(model: Model, sample: Sample, *, sort: bool = False) -> ClassFit:
    design, matrix = Design.learn(model.blocks, model.intercept, sample, sort=sort)
    conditioned, family, presence = (
        Conditioned(matrix, model.intercept),
        FAMILIES[str(model.family)],
        Presence.of(sample),
    )
    basis = conditioned.basis()
    solution = estimate(on_basis(family, basis, sample))
    if not solution.converged and solution.drift is None:
        raise Failure("not-converged")
    parameters = family.mapping(basis.transform, len(presence)) @ solution.point.parameters
    fitted = ClassFit(family, design, conditioned.scaling, basis.kept, parameters, presence, basis, solution)
    fitted.stamp, fitted.df = sample.stamp(), len(parameters)
    fitted.separated, fitted.drifts = solution.separated, solution.drift is not None
    if likelihood_basis := basis_of(sample):
        fitted.likelihood = Likelihood(solution.loglik, likelihood_basis)
    return fitted
