"""One mixed model fitted to one set of rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.examination import Examination
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.fitting import basis_of
from prefect_parsimony.engines.glm.predictor import LinearPredictor
from prefect_parsimony.engines.intervals import Intervals
from prefect_parsimony.engines.mixed import design as random_design
from prefect_parsimony.engines.mixed.diagnostics import drawn_residuals, examine
from prefect_parsimony.engines.mixed.estimation import MixedEstimate, Start, estimate, require_identified
from prefect_parsimony.engines.mixed.intervals import intervals
from prefect_parsimony.engines.mixed.predictor import MixedPredictor
from prefect_parsimony.engines.mixed.terms import RandomTerm, terms_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.likelihood import Likelihood
from prefect_parsimony.evaluation.resampling.folds import Folds


@dataclass(eq=False)
class MixedFit(MixedPredictor):
    """As it was just fitted, with the row-sized arrays that its diagnostics need."""

    terms: list[RandomTerm]
    estimate: MixedEstimate

    def __post_init__(self) -> None:
        super().__post_init__()
        self.stamp, self.df = self.estimate.sample.stamp(), self.estimate.k
        pooled = self.estimate.pooled
        self.separated, self.drifts = pooled.separated, self.fixed.family.discrete and pooled.drifting
        self.is_singular = bool(self.estimate.singular)

    @cached_property
    def likelihood(self) -> Likelihood | None:  # type: ignore[override]
        basis = basis_of(self.fixed.family, self.estimate.sample)
        return basis and Likelihood(self.estimate.loglik, basis)

    def standard_errors(self) -> Floats | None:
        if self.separated:
            return None
        kept = self.fixed.kept
        to_raw = self.fixed.scaling.to_raw()[np.ix_(kept, kept)] @ self.estimate.basis.transform
        return np.asarray(np.sqrt(((to_raw @ self.estimate.covariance()) * to_raw).sum(axis=1)))

    def pearson_residuals(self, sample: Sample) -> Floats:
        return drawn_residuals(self.estimate, seed=0)[1]

    def examine(self, model: Model, sample: Sample, folds: Folds, seed: int) -> Examination:
        return examine(self, self.estimate, model, folds, seed)

    def intervals(self, held: Sample, unit: str) -> Intervals:
        return intervals(self.fixed, self.terms, held)


def solve(
    model: Model, sample: Sample, *, sort: bool = False, start: Start | None = None, judged: bool = False
) -> MixedFit:
    """Raises `Failure`. A `judged` fit must also be one that criteria can rank."""
    judgement.require_support(family := family_of(model), sample)
    groups, layout = random_design.learn(terms := terms_of(model), sample, sort)
    if judged:
        require_identified(family, layout, [each.term.label for each in groups])
    design, matrix = Design.learn(model.blocks, model.intercept, sample, sort=sort)
    conditioned = Conditioned(matrix, model.intercept)
    found = estimate(family, basis := conditioned.basis(), layout, sample, start, penalises=True)
    if judged:
        found.judge()
    log_variance = found.dispersion * float(np.mean(1 / sample.prior_weights)) if family.is_logged else 0.0
    coefficients, system = basis.transform @ found.coefficients, found.point.system
    fixed = LinearPredictor(
        family, design, conditioned.scaling, basis.kept, coefficients, log_variance, found.dispersion
    )
    return MixedFit(
        fixed, groups, list(system.factors), found.point.effects, system.conditional, found.unit, terms, found
    )
