"""Predictions of each row from the fold that did not train on it, for all the candidates that share a design."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import Basis, rows_of
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines import firth, refitting
from prefect_parsimony.engines.glm.families import family_of
from prefect_parsimony.engines.glm.fast import many_levels
from prefect_parsimony.engines.glm.fast.decomposition import coefficients_of
from prefect_parsimony.engines.glm.fast.held_out import Estimates, forecasts
from prefect_parsimony.engines.glm.fast.likelihoods import SharedDesign
from prefect_parsimony.engines.glm.fast.maxima import Maxima, Maximiser
from prefect_parsimony.engines.glm.fast.r_factors import Reducer, irregular_folds
from prefect_parsimony.engines.glm.fast.stacks import SubsetStack, stacks_of
from prefect_parsimony.engines.glm.fast.together import maximise_together
from prefect_parsimony.engines.glm.irls import LONG
from prefect_parsimony.engines.glm.separation import Penalised
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.evaluation.likelihood import QUASI
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.scores import OutOfFold

_FOLDS_AT_ONCE = 64
_FEW_FOLDS, _ROWS_AT_ONCE = 10, 2**12


@dataclass(frozen=True, eq=False)
class FoldPredictions:
    """Per member of a pool."""

    values: Floats
    """What the loss needs, per repeat and row."""
    pending: Flags
    """Per repeat and fold, whether that takes a plain refit."""
    separated: Flags
    """All rows are, and so then are those of every fold."""


def out_of_fold(model: Model, sample: Sample, folds: Folds, need: Need = "mean") -> OutOfFold:
    """Raises `Failure` if a fold fails."""

    def predict() -> OutOfFold:
        return next(each_out_of_fold(Pool(model, np.ones((1, len(model.blocks)), dtype=bool)), sample, folds, need))

    # Folds that iterate together stop together, so the last digits depend on the repeats, and on the terms' order.
    return refitting.remembered(folds, (model.blocks, model.identity, need, sample.stamp(), folds.repeats), predict)


def each_out_of_fold(pool: Pool, sample: Sample, folds: Folds, need: Need) -> Iterator[OutOfFold]:
    found = predictions(pool, sample.only(pool.whole.columns), folds, need)
    for member, (pending, values) in enumerate(zip(found.pending, found.values, strict=True)):
        yield refitting.out_of_fold(pool.model(member), sample, folds, need, pending, values)


def has_fast_values(model: Model, need: Need) -> bool:
    """A quasi-likelihood gives no density, which the plain fit is left to say."""
    return need == "mean" or model.engine.likelihood_kind(model, weighted=False) != QUASI


def predictions(pool: Pool, sample: Sample, folds: Folds, need: Need) -> FoldPredictions:
    """All regular folds come from one design, and each of the others from its own. Raises `Failure`."""
    values = np.full((len(pool), *folds.assignment.shape), np.nan)
    found = FoldPredictions(
        values, np.ones((len(pool), *folds.sizes.shape), dtype=bool), np.zeros(len(pool), dtype=bool)
    )
    if not has_fast_values(pool.whole, need):
        return found
    family, has = family_of(pool.whole), many_levels.having_it(pool, sample)
    if not has.any() or (folds.one_row_each and family.least_squares):
        with np.errstate(all="ignore"):
            _Folding(pool, sample, folds, need, found).fill_in()
        return found
    if len(rest := np.flatnonzero(~has)):
        others = predictions(pool.part(rest).without_idle_terms, sample, folds, need)
        found.values[rest], found.pending[rest] = others.values, others.pending
        found.separated[rest] = others.separated
    return found


class _Folding:
    def __init__(self, pool: Pool, sample: Sample, folds: Folds, need: Need, found: FoldPredictions) -> None:
        self.pool, self.sample, self.folds, self.need, self.found = pool, sample, folds, need, found
        self.family = family_of(pool.whole)
        self.irregular = irregular_folds(pool.whole, sample, folds) | pool.whole.is_recursive(sample)

    def fill_in(self) -> None:
        family, pool = self.family, self.pool
        if family.least_squares and self.irregular.all():
            self._relearn(np.arange(len(pool)), None, None)
            return
        if family.least_squares and len(self.sample) > LONG and self._by_r_factors():
            return
        design = SharedDesign(pool.whole, self.sample)
        if self.folds.one_row_each and family.least_squares and not family.is_logged and self.need == "mean":
            for member, flags in enumerate(pool.members):
                self._by_leverage(member, design.basis(flags)[0])
            self._relearn(np.arange(len(pool)), None, None)
        else:
            self._from_the_fits_to_all_rows(design)

    def _by_r_factors(self) -> bool:
        """One pass over a long table gives every fold's coefficients, unless some fold needs a design of its own."""
        fills = any(block.fills for block in self.pool.whole.blocks)
        if self.irregular.any() or self.folds.count > _FEW_FOLDS or fills:
            return False
        reducer = Reducer(self.pool.whole, self.sample)
        each = [
            replace(some, train=train[None], test=None, floors=floors[None])
            for some in reducer.by_fold(self.folds)
            for train, floors in zip(some.train, some.floors, strict=True)
        ]
        if not all(np.isfinite(fold.train).all() for fold in each):
            return False
        found = np.array([coefficients_of(fold, self.pool.members) for fold in each])
        coefficients = np.array([reducer.in_own_units(own) for own in found])
        self._predict(reducer.matrix, np.argwhere(~self.irregular), coefficients, np.zeros(found.shape[:2]))
        self.found.pending[:] = ~found.any(axis=2).T.reshape(self.found.pending.shape)
        return True

    def _from_the_fits_to_all_rows(self, design: SharedDesign) -> None:
        matrix, count, regular = design.conditioned.matrix, len(self.pool), np.argwhere(~self.irregular)
        maximiser = Maximiser(self.family, design.conditioned, self.sample)
        starts, start_alphas, sound = np.zeros((count, matrix.shape[1])), np.zeros(count), np.zeros(count, dtype=bool)
        coefficients, alphas = np.zeros((len(regular), *starts.shape)), np.zeros((len(regular), count))
        at_once = min(len(regular), _FOLDS_AT_ONCE)
        for stack in stacks_of(design.conditioned, design.flags(self.pool.members), at_once):
            own = stack.subsets
            if self.family.least_squares:
                maxima = Maxima.projected(stack, self.family.modelled(self.sample) - self.sample.offset)
            else:
                maxima = maximiser.maxima(stack)
            self.found.separated[own] = maxima.separated
            starts[own] = stack.of_the_design(maxima.coefficients[:, None])[:, 0]
            start_alphas[own], sound[own] = maxima.alphas, maxima.regular
            for first in range(0, len(regular) if maxima.regular.any() else 0, _FOLDS_AT_ONCE):
                some = slice(first, first + _FOLDS_AT_ONCE)
                coefficients[some, own], alphas[some, own] = self._maximise(stack, maxima, regular[some])
            for subset in np.flatnonzero(maxima.separated & ~maxima.failures.any).tolist() if len(regular) else ():
                coefficients[:, own[subset]], alphas[:, own[subset]] = self._penalise(stack, subset, regular)
        self._predict(matrix, regular, coefficients, alphas)
        if self.irregular.any() and sound.any():
            self._relearn(np.flatnonzero(sound), starts[sound] @ matrix.T, start_alphas[sound])

    def _predict(self, matrix: Floats, folds: Ints, coefficients: Floats, alphas: Floats) -> None:
        """`coefficients` and `alphas` are per fold and subset."""
        bare, count = self.sample.only(()), self.folds.count
        if len(bare) > LONG and count <= _FEW_FOLDS and self.need == "mean" and not self.family.is_logged:
            # Gathering each fold's rows from a long table costs more than predicting every row by every fold's fit.
            every = np.full((len(self.pool), self.folds.repeats, count + 1, matrix.shape[1]), np.nan)
            every[:, folds[:, 0], folds[:, 1]] = coefficients.swapaxes(0, 1)
            for some in (slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(bare), _ROWS_AT_ONCE)):
                own = self.folds.assignment[:, None, some]
                for values, fits in zip(self.found.values, every, strict=True):
                    eta = np.take_along_axis(fits @ matrix[some].T, own, axis=1)[:, 0]
                    values[:, some] = self.family.link.mean(eta + bare.offset[some])
            return
        for (repeat, fold), *fitted in zip(folds, coefficients, alphas, strict=True):
            estimates = Estimates(self.family, fitted[0], fitted[1], matrix, bare, self.folds.training(repeat, fold))
            test = bare.take(rows := np.flatnonzero(self.folds.testing(repeat, fold)))
            means = estimates.means(rows_of(matrix, rows), test)
            self.found.values[:, repeat, rows] = estimates.values(means, test, self.need)

    def _maximise(self, stack: SubsetStack, maxima: Maxima, folds: Ints) -> tuple[Floats, Floats]:
        """Per fold and subset, the coefficients of the design and alpha."""
        training = np.array([self.folds.training(repeat, fold) for repeat, fold in folds])
        start = np.where(maxima.regular[:, None], maxima.coefficients, np.nan)
        optima = maximise_together(self.family, stack, self.sample, training, start, maxima.alphas)
        self.found.pending[stack.subsets[:, None], folds[:, 0], folds[:, 1]] = ~optima.settled
        return stack.of_the_design(optima.coefficients).swapaxes(0, 1), optima.alphas.T

    def _penalise(self, stack: SubsetStack, subset: int, folds: Ints) -> tuple[Floats, Floats]:
        """As `_maximise`, for a separated subset. A fold in which one of its columns is aliased needs the plain fit."""
        rank = stack.ranks[subset]
        columns, places = stack.columns[subset, :rank], stack.places[subset, :rank]
        coefficients, alphas = np.zeros((len(folds), stack.design_width)), np.zeros(len(folds))
        for some in np.split(np.arange(len(folds)), range(_FOLDS_AT_ONCE, len(folds), _FOLDS_AT_ONCE)):
            training = np.array([self.folds.training(repeat, fold) for repeat, fold in folds[some]])
            usable = firth.keep_their_rank(columns, training)
            if len(some := some[usable]):
                found = Penalised(self.family, columns[None], self.sample, training[usable]).maxima()
                coefficients[some[:, None], places] = found.coefficients[0] @ stack.transforms[subset, :rank, :rank].T
                alphas[some] = found.alphas[0]
                self.found.pending[stack.subsets[subset], folds[some, 0], folds[some, 1]] = ~found.settled[0]
        return coefficients, alphas

    def _relearn(self, members: Ints, predictors: Floats | None, alphas: Floats | None) -> None:
        pool = self.pool.part(members)
        for repeat, fold in np.argwhere(self.irregular):
            guesses = None if predictors is None else predictors.compress(self.folds.training(repeat, fold), axis=1)
            train, test = self.folds.split(self.sample, repeat, fold)
            values, settled = forecasts(pool, train, test, self.need, guesses, alphas)
            self.found.values[members[:, None], repeat, np.flatnonzero(self.folds.testing(repeat, fold))] = values
            self.found.pending[members, repeat, fold] = ~settled

    def _by_leverage(self, member: int, basis: Basis) -> None:
        """Leaving one row out, its error is e / (1 - h) (Allen's PRESS). Rows with h near one are refitted."""
        y, roots = self.sample.y, np.sqrt(self.sample.prior_weights)
        orthonormal = np.linalg.qr(basis.columns * roots[:, None]).Q
        residuals = y - orthonormal @ ((y * roots) @ orthonormal) / roots
        rest = 1 - (orthonormal**2).sum(axis=1)
        self.found.values[member] = y - residuals / np.maximum(rest, 1e-6)
        np.put_along_axis(self.found.pending[member], self.folds.assignment, rest < 1e-6, axis=1)
