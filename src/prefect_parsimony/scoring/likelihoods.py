"""The log-likelihood and k of the candidates that share a design."""

from collections.abc import Callable
from functools import partial

import numpy as np

from prefect_parsimony.arrays import Flags
from prefect_parsimony.formulas.design import Design
from prefect_parsimony.models import judgement
from prefect_parsimony.models.conditioning import Basis, Conditioned
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.families import Family
from prefect_parsimony.models.fitting import loglik_of
from prefect_parsimony.models.irls import maximise
from prefect_parsimony.models.model import Model
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.least_squares import column_flags, sums_of_squares
from prefect_parsimony.scoring.results import Fits
from prefect_parsimony.scoring.triangles import Reducer, Triangles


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
    family = whole.family
    if family is None:
        return lambda members: Fits.empty(len(members))
    try:
        judgement.require_support(family, sample)
        if family.least_squares:
            return partial(_by_least_squares, family, sample, Reducer(whole, sample).all_rows())
        return partial(_one_by_one, family, sample, SharedDesign(whole, sample))
    except Failure as failure:
        return partial(_all_failed, failure)


def _all_failed(failure: Failure, members: Flags) -> Fits:
    fits = Fits.empty(len(members))
    fits.failures.mark(slice(None), failure)
    return fits


def _by_least_squares(family: Family, sample: Sample, triangles: Triangles, members: Flags) -> Fits:
    rows, fits = len(sample), Fits.empty(len(members))
    ranks, squares = sums_of_squares(triangles, members)
    widths = np.einsum("mt,t->m", members, np.array([len(span) for span in triangles.spans], dtype=int))
    fits.k[:], fits.aliased[:] = ranks + 1, ranks < widths + triangles.intercept
    with np.errstate(all="ignore"):
        fits.loglik[:] = family.jacobians(sample).sum() - rows / 2 * (np.log(2 * np.pi * squares[:, 0] / rows) + 1)
        fits.failures.mark(judgement.too_few_rows(fits.k, rows), Failure("too-few-rows", {"rows": rows}))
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
            fits.loglik[position] = loglik_of(family, sample, solution) if family.has_likelihood(sample) else np.nan
    return fits
