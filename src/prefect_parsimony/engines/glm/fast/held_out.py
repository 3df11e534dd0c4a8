"""What many subsets of a design, fitted to the same rows, predict for other rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.conditioning import Scaling
from prefect_parsimony.data.formulas.design import Design
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.glm.families import Family, family_of
from prefect_parsimony.engines.glm.fast.decomposition import coefficients_of
from prefect_parsimony.engines.glm.fast.likelihoods import SharedDesign, dispersions_of, logliks_of
from prefect_parsimony.engines.glm.fast.maxima import optima_of
from prefect_parsimony.engines.glm.fast.r_factors import Reducer
from prefect_parsimony.engines.glm.fast.stacks import stacks_of
from prefect_parsimony.engines.glm.judgement import require_support
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.blocks import fed_back, steps_ahead
from prefect_parsimony.evaluation.prediction import Need, Prediction
from prefect_parsimony.schema.failure import Failure


@dataclass(frozen=True, eq=False)
class Estimates:
    """Per subset, the coefficients of all of a scaled design's columns, and alpha."""

    family: Family
    coefficients: Floats
    alphas: Floats
    matrix: Floats
    sample: Sample
    training: Flags
    """The rows of the matrix and of the sample that were fitted."""

    def means(self, matrix: Floats, rows: Sample) -> Floats:
        return self.family.link.mean(self.coefficients @ matrix.T + rows.offset)

    def values(self, means: Floats, rows: Sample, need: Need) -> Floats:
        """What a loss needs, per subset and row."""
        if need == "mean":
            return self.family.response_mean(means, self.log_variances)
        return logliks_of(self.family, rows, means, self._dispersions)

    @cached_property
    def log_variances(self) -> Floats:
        if not self.family.is_logged:
            return np.zeros((len(self.alphas), 1))
        return self.family.log_variance(self.sample, self.means(self.matrix, self.sample), self.training)

    @cached_property
    def _dispersions(self) -> Floats:
        if self.family.discrete:
            return self.alphas
        return dispersions_of(self.family, self.sample, self.means(self.matrix, self.sample), self.training)


def forecasts(
    pool: Pool, train: Sample, test: Sample, need: Need, guesses: Floats | None = None, alphas: Floats | None = None
) -> tuple[Floats, Flags]:
    """Per member and test row, what a loss needs; and the members for which that stands. The others need a plain fit.

    The design is learned once from the training rows. `guesses` and `alphas` give each member its start.
    """
    values, settled = np.full((len(pool), len(test)), np.nan), np.zeros(len(pool), dtype=bool)
    family, is_recursive = family_of(pool.whole), bool(fed_back(test))
    if not family.concave or (is_recursive and not (need == "mean" and _begins_each_block(test))):
        return values, settled
    try:
        require_support(family, train)
        design, scaling, estimates, settled = _fitted(family, pool, train, guesses, alphas)
    except Failure:
        return values, settled
    with np.errstate(all="ignore"):
        if is_recursive:
            values = _SideBySide(design, scaling, estimates).means(test)
        else:
            values = estimates.values(estimates.means(scaling.apply_in_place(design.matrix(test)), test), test, need)
    return values, settled & np.isfinite(values).all(axis=1)


def _fitted(
    family: Family, pool: Pool, train: Sample, guesses: Floats | None, alphas: Floats | None
) -> tuple[Design, Scaling, Estimates, Flags]:
    found, everywhere = np.zeros(len(pool)), np.ones(len(train), dtype=bool)
    if family.least_squares:
        reducer = Reducer(pool.whole, train)
        coefficients = reducer.in_own_units(coefficients_of(reducer.all_rows(), pool.members))
        estimates = Estimates(family, coefficients, found, reducer.matrix, train, everywhere)
        return reducer.design, reducer.scaling, estimates, np.asarray(coefficients.any(axis=1))
    shared = SharedDesign(pool.whole, train)
    conditioned = shared.conditioned
    coefficients, settled = np.zeros((len(pool), conditioned.matrix.shape[1])), np.zeros(len(pool), dtype=bool)
    for stack in stacks_of(conditioned, shared.flags(pool.members)):
        own = stack.subsets
        optima = optima_of(family, stack, train, *(None if each is None else each[own] for each in (guesses, alphas)))
        coefficients[own] = stack.of_the_design(optima.coefficients)[:, 0]
        found[own], settled[own] = optima.alphas[:, 0], optima.settled[:, 0]
    estimates = Estimates(family, coefficients, found, conditioned.matrix, train, everywhere)
    return shared.design, conditioned.scaling, estimates, settled


def _begins_each_block(rows: Sample) -> bool:
    """Otherwise a series' last response stands in, and subsets side by side would not find theirs."""
    ahead = steps_ahead(rows)
    blocks = np.column_stack([rows.series, np.asarray(rows.step) - ahead])
    return len(np.unique(blocks, axis=0)) == len(np.unique(blocks[ahead == 1], axis=0))


@dataclass(eq=False)
class _SideBySide(Fitted):
    """All subsets as one model, to which each is a series of its own, so that their forecasts feed back together."""

    design: Design
    scaling: Scaling
    estimates_of_all: Estimates

    def means(self, rows: Sample) -> Floats:
        count = len(self.estimates_of_all.alphas)
        copies = rows.take(np.arange(len(rows)).repeat(count))
        series = np.tile(np.arange(count), len(rows)) + (0 if copies.group is None else count * copies.group)
        return self.forecast(replace(copies, group=series)).mean.reshape(len(rows), count).T

    def predict(self, sample: Sample) -> Prediction:
        """Each row stands once for every subset in turn."""
        estimates, count = self.estimates_of_all, len(self.estimates_of_all.alphas)
        matrix = self.scaling.apply_in_place(self.design.matrix(sample))
        eta = np.einsum("prs,sp->sr", matrix.T.reshape(matrix.shape[1], -1, count), estimates.coefficients)
        rows = sample.only(()).take(slice(None, None, count))
        means = estimates.family.link.mean(eta + rows.offset)
        return Prediction(estimates.values(means, rows, "mean").T.ravel())

    def store(self) -> Stored:
        raise TypeError("Subsets side by side are no one model.")
