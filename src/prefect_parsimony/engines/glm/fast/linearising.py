"""A GLM's fit with the weighted regression of its last scoring step (McCullagh and Nelder, section 2.5)."""

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.fitting import loglik_of
from prefect_parsimony.engines.glm.irls import working_regression
from prefect_parsimony.engines.glm.separation import estimate, with_pseudo_responses
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.working import Lineariser, WorkingFit
from prefect_parsimony.schema.failure import Failure


def lineariser_for(model: Model, sample: Sample) -> Lineariser:
    family = family_of(model)

    def fit(matrix: Floats) -> WorkingFit:
        judgement.require_support(family, sample)
        basis = Conditioned(matrix, model.intercept).basis()
        solution = estimate(family, basis, sample)
        if solution.drifting or not solution.converged:
            raise Failure("not-converged")
        judgement.judge(family, basis, sample, solution)
        rows = with_pseudo_responses(family, basis.columns, sample, solution) if solution.separated else sample
        with np.errstate(all="ignore"):
            weights, residuals = working_regression(family, rows, solution)
        return WorkingFit(
            k=basis.rank + family.extra_parameters,
            rank=basis.rank,
            loglik=loglik_of(family, sample, solution),
            weights=weights,
            response=solution.eta - sample.offset + residuals,
            residuals=residuals,
            has_scale=not family.discrete,
            is_exact=family.least_squares,
        )

    return fit
