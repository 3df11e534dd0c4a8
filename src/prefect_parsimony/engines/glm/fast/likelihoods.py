"""The log-likelihood and k of the candidates that share a design."""

from collections.abc import Callable
from functools import partial

import numpy as np

from prefect_parsimony.core.arrays import Flags
from prefect_parsimony.core.conditioning import Basis, Conditioned
from prefect_parsimony.core.failure import Failure
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.core.scores import Fits
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.families import Family, family_of
from prefect_parsimony.engines.glm.families.normal import Gaussian
from prefect_parsimony.engines.glm.fast.least_squares import column_flags, sums_of_squares
from prefect_parsimony.engines.glm.fast.r_factors import Reducer, RFactors
from prefect_parsimony.engines.glm.fitting import basis_of, loglik_of
from prefect_parsimony.engines.glm.irls import maximise
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.formulas.design import Design


class SharedDesign:
    """The conditioned design of all of a pool's terms."""

    def __init__(self, whole: Model, sample: Sample) -> None:
        design, matrix = Design.learn(whole.blocks, whole.intercept, sample)
        self.spans, self.intercept = design.spans(), whole.intercept
        self.conditioned = Conditioned(matrix, whole.intercept)

    def basis(self, member: Flags) -> tuple[Basis, bool]:
        """The basis of some of the terms, and whether any of their columns is aliased."""
        columns = np.flatnonzero(column_flags(member[None], self.spans, self.intercept))
        basis = self.conditioned.basis(columns)
        return basis, basis.rank < len(columns)


def scorer_for(whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
    """A function that scores subsets of the model's terms. The design is built once, here."""
    family = family_of(whole)
    try:
        judgement.require_support(family, sample)
        if isinstance(family, Gaussian) and family.least_squares:
            score = partial(_by_least_squares, family, sample, Reducer(whole, sample).all_rows())
        else:
            score = partial(_one_by_one, family, sample, SharedDesign(whole, sample))
    except Failure as failure:
        return partial(_all_failed, failure)
    stamp, basis = sample.stamp(), basis_of(family, sample)

    def scorer(members: Flags) -> Fits:
        fits = score(members)
        fits.stamps[stamp] = 0  # neither path can leave a row out
        if basis:
            fits.set_basis(slice(None), basis)
        return fits

    return scorer


def _all_failed(failure: Failure, members: Flags) -> Fits:
    fits = Fits.empty(len(members))
    fits.failures.mark(slice(None), failure)
    return fits


def _by_least_squares(family: Gaussian, sample: Sample, r_factors: RFactors, members: Flags) -> Fits:
    """logL = -n / 2 (ln(2 pi RSS / n) + 1), and the Jacobian of any weights or logarithm."""
    rows, fits = len(sample), Fits.empty(len(members))
    ranks, squares = sums_of_squares(r_factors, members)
    widths = np.einsum("mt,t->m", members, np.array([len(span) for span in r_factors.spans], dtype=int))
    fits.k[:], fits.aliased[:] = ranks + 1, ranks < widths + r_factors.intercept
    with np.errstate(all="ignore"):
        fits.loglik[:] = family.jacobians(sample).sum() - rows / 2 * (np.log(2 * np.pi * squares[:, 0] / rows) + 1)
        fits.failures.mark(too_few_rows(fits.k, rows), Failure("too-few-rows", {"rows": rows}))
        fits.failures.mark(~np.isfinite(squares[:, 0]), Failure("not-converged.overflow"))
        fits.failures.mark(ranks == 0, Failure("not-converged.empty"))
        fits.failures.mark(squares[:, 0] <= judgement.perfect_below(family, sample), Failure("perfect-fit"))
    return fits


def _one_by_one(family: Family, sample: Sample, design: SharedDesign, members: Flags) -> Fits:
    fits = Fits.empty(len(members))
    for position, member in enumerate(members):
        try:
            basis, fits.aliased[position] = design.basis(member)
            fits.k[position] = basis.rank + family.extra_parameters
            solution = maximise(family, basis, sample)
            judgement.judge(family, basis, sample, solution)
        except Failure as failure:
            fits.failures.mark(position, failure)
        else:
            if family.has_likelihood(sample.weights is not None):
                fits.loglik[position] = loglik_of(family, sample, solution)
    return fits
