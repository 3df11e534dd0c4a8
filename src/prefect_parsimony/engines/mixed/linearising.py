"""A mixed model's fit as generalised least squares, with its variances held where they are."""

from functools import cache, partial

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.mixed import design
from prefect_parsimony.engines.mixed.estimation import MixedEstimate, estimate, require_identified
from prefect_parsimony.engines.mixed.layout import Layout
from prefect_parsimony.engines.mixed.system import System
from prefect_parsimony.engines.mixed.terms import terms_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.working import CorrelatedFit, Lineariser

_LEAST_WEIGHT = 1e-12


def lineariser_for(model: Model, sample: Sample) -> Lineariser:
    family = family_of(model)

    @cache
    def layout() -> Layout:
        judgement.require_support(family, sample)
        groups, learned = design.learn(terms_of(model), sample, sort=False)
        require_identified(family, learned, [each.term.label for each in groups])
        return learned

    def fit(matrix: Floats) -> CorrelatedFit:
        found = estimate(family, Conditioned(matrix, model.intercept).basis(), layout(), sample, penalises=True)
        found.judge()
        return _working(found)

    return fit


def _working(found: MixedEstimate) -> CorrelatedFit:
    """The residuals are V times the scores, so that the regression has the likelihood's own slope in any column."""
    layout, system, scores = found.layout, found.point.system, found.marginal_scores()
    weights, sums = np.maximum(system.products.weights, _LEAST_WEIGHT), layout.transposed @ scores
    effects = layout.times([factor @ factor.T for factor in system.factors], sums)
    residuals = scores / weights + layout.matrix @ effects
    return CorrelatedFit(
        k=found.k,
        rank=found.basis.rank,
        loglik=found.loglik,
        weights=weights,
        response=found.basis.columns @ found.coefficients + residuals,
        residuals=residuals,
        has_scale=not found.family.discrete,
        is_exact=False,
        marginal_scores=scores,
        decorrelate=partial(_decorrelated, system),
    )


def _decorrelated(system: System, columns: Floats) -> Floats:
    """The residuals of penalised least squares: a row for each row of data, and then one for each effect."""
    layout, weights = system.products.layout, system.products.weights[:, None]
    sums = layout.transposed @ (weights * columns)
    within = np.sqrt(weights) * (columns - layout.matrix @ system.conditional.times(sums))
    return np.vstack([within, layout.times([factor.T for factor in system.factors], system.whitened(sums))])
