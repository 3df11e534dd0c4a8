"""The log-likelihood and k of the candidates that share a design."""

from collections.abc import Callable
from functools import partial

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import Basis, Conditioned
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm import judgement
from prefect_parsimony.engines.glm.families import Family, family_of
from prefect_parsimony.engines.glm.families.normal import Gaussian
from prefect_parsimony.engines.glm.fast import many_levels
from prefect_parsimony.engines.glm.fast.decomposition import column_flags
from prefect_parsimony.engines.glm.fast.least_squares import LeastSquares
from prefect_parsimony.engines.glm.fast.maxima import Maximiser
from prefect_parsimony.engines.glm.fast.r_factors import widths_of
from prefect_parsimony.engines.glm.fast.stacks import stacks_of
from prefect_parsimony.engines.glm.fitting import basis_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.failure import Failure


class SharedDesign:
    """The conditioned design of all of a pool's terms."""

    def __init__(self, whole: Model, sample: Sample) -> None:
        self.design, matrix = Design.learn(whole.blocks, whole.intercept, sample)
        self.spans, self.intercept = self.design.spans(), whole.intercept
        self.conditioned = Conditioned(matrix, whole.intercept)

    def flags(self, members: Flags) -> Flags:
        """Per subset of the terms, its columns."""
        return column_flags(members, widths_of(self.spans), self.intercept)

    def basis(self, member: Flags) -> tuple[Basis, bool]:
        """The basis of some of the terms, and whether any of their columns is aliased."""
        columns = np.flatnonzero(self.flags(member[None]))
        basis = self.conditioned.basis(columns)
        return basis, basis.rank < len(columns)


def scorer_for(whole: Model, sample: Sample) -> Callable[[Flags], Fits]:
    """A function that scores subsets of the model's terms. The design is built once, here."""
    family = family_of(whole)
    try:
        judgement.require_support(family, sample)
        if isinstance(family, Gaussian) and family.least_squares:
            score = _BySquares(family, sample, LeastSquares(whole, sample)).score
        elif (term := many_levels.costly_factor(whole, sample)) is not None:
            score = partial(_apart, whole, sample, term, scorer_for(whole.without(term), sample))
        else:
            score = _Together(family, sample, SharedDesign(whole, sample)).score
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


def _apart(whole: Model, sample: Sample, term: int, score_rest: Callable[[Flags], Fits], members: Flags) -> Fits:
    fits, has = Fits.empty(len(members)), members[:, term]
    fits.merge(np.flatnonzero(has), many_levels.score(Pool(whole, members[has]), sample))
    if not has.all():
        fits.merge(np.flatnonzero(~has), score_rest(np.delete(members[~has], term, axis=1)))
    return fits


def _all_failed(failure: Failure, members: Flags) -> Fits:
    fits = Fits.empty(len(members))
    fits.failures.mark(slice(None), failure)
    return fits


class _BySquares:
    """logL = -n / 2 (ln(2 pi RSS / n) + 1), and the Jacobian of any weights or logarithm."""

    def __init__(self, family: Gaussian, sample: Sample, least_squares: LeastSquares) -> None:
        self.least_squares, self.rows = least_squares, len(sample)
        with np.errstate(all="ignore"):
            self.jacobian, self.perfect_below = family.jacobians(sample).sum(), judgement.perfect_below(family, sample)

    def score(self, members: Flags) -> Fits:
        rows, fits = self.rows, Fits.empty(len(members))
        ranks, fits.aliased[:], squares = self.least_squares.on_all_rows(members)
        fits.k[:] = ranks + 1
        with np.errstate(all="ignore"):
            fits.loglik[:] = self.jacobian - rows / 2 * (np.log(2 * np.pi * squares / rows) + 1)
        fits.failures.mark(too_few_rows(fits.k, rows), Failure("too-few-rows", {"rows": rows}))
        fits.failures.mark(~np.isfinite(squares), Failure("not-converged.overflow"))
        fits.failures.mark(ranks == 0, Failure("not-converged.empty"))
        fits.failures.mark(squares <= self.perfect_below, Failure("perfect-fit"))
        return fits


class _Together:
    """A search asks next about the neighbours of the best so far, so each round starts from that of the last."""

    def __init__(self, family: Family, sample: Sample, design: SharedDesign) -> None:
        self.family, self.sample, self.design = family, sample, design
        self.maximiser = Maximiser(family, design.conditioned, sample)
        self.guess: Floats | None = None

    def score(self, members: Flags) -> Fits:
        family, sample, fits = self.family, self.sample, Fits.empty(len(members))
        flags, guess, best = self.design.flags(members), self.guess, -np.inf
        for stack in stacks_of(self.design.conditioned, flags):
            own, maxima = stack.subsets, self.maximiser.maxima(stack, guess)
            fits.k[own] = np.where(stack.ranks, stack.ranks + family.extra_parameters, np.nan)
            fits.aliased[own] = (stack.ranks > 0) & (stack.ranks < flags[own].sum(axis=1))
            fits.failures.merge(own, maxima.failures)
            fits.separated[own] = maxima.separated
            if not (len(sound := np.flatnonzero(~maxima.failures.any))):
                continue
            means = maxima.means[sound]
            dispersions = maxima.alphas[sound] if family.discrete else dispersions_of(family, sample, means)
            logliks = logliks_of(family, sample, means, dispersions).sum(axis=1)
            if family.largest_mean == 1:
                etas = (maxima.coefficients[:, None] @ stack.columns)[sound, 0] + sample.offset
                logliks += family.rounded_off(family.modelled(sample), sample.prior_weights, etas, means)
            if family.has_likelihood(sample.weights is not None):
                fits.loglik[own[sound]] = logliks
            if logliks.max() > best and maxima.regular[leader := sound[logliks.argmax()]]:
                best, self.guess = logliks.max(), maxima.coefficients[leader] @ stack.columns[leader]
        return fits


def dispersions_of(family: Family, sample: Sample, means: Floats, training: Flags | bool = True) -> Floats:
    """For each row of means, the deviance of the training rows over their number."""
    return np.asarray(
        np.mean(sample.prior_weights * family.deviances(family.modelled(sample), means), 1, where=training)
    )


def logliks_of(family: Family, sample: Sample, means: Floats, dispersions: Floats) -> Floats:
    """For each row of means, with its own dispersion."""
    if not dispersions.any():
        return family.logliks(sample, means, 0.0)
    return np.array([family.logliks(sample, *each) for each in zip(means, dispersions, strict=True)])
