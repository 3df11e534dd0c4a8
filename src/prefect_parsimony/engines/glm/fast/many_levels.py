"""The members of a pool that plain fits serve best, since those keep a factor of many levels as codes."""

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.data.formulas.coded import widest_factor
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.fitting import Prepared, loglik_of
from prefect_parsimony.engines.glm.separation import estimate
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.failure import Failure

_MANY_CELLS = 2**19  # of its dummies. Fewer are quicker to share among all candidates and folds


def costly_factor(whole: Model, sample: Sample) -> int | None:
    """Its place among the model's terms."""
    design = Design.with_levels(whole.blocks, whole.intercept, sample)
    term = widest_factor(design)
    return term if term is not None and design.width(whole.blocks[term]) * len(sample) >= _MANY_CELLS else None


def having_it(pool: Pool, sample: Sample) -> Flags:
    term = costly_factor(pool.whole, sample)
    return np.zeros(len(pool), dtype=bool) if term is None else pool.members[:, term]


def score(pool: Pool, sample: Sample) -> Fits:
    family, fits = family_of(pool.whole), Fits.empty(len(pool))
    for member in range(len(pool)):
        try:
            design, _, basis = Prepared.learn(pool.model(member), sample)
            fits.k[member] = basis.rank + family.extra_parameters
            fits.aliased[member] = basis.rank < design.spans()[-1].stop
            judgement.judge(family, basis, sample, solution := estimate(family, basis, sample))
            fits.separated[member] = solution.separated
        except Failure as failure:
            fits.failures.mark(member, failure)
            continue
        if family.has_likelihood(sample.weights is not None):
            fits.loglik[member] = loglik_of(family, sample, solution)
    return fits
