"""The size and fit of every model one move away, from the cross-products of one working regression.

With the model's own columns whitened by a Cholesky factor, an added term gains the part of the residual that its own
remainder spans, and a dropped term gives back the directions that only it spans (Miller, Subset Selection in
Regression, chapter 3). Every call factors afresh, so no rounding error builds up along a path.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import lapack

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.working import CorrelatedFit, JointFit, WorkingFit
from prefect_parsimony.selection.search.guided import joint
from prefect_parsimony.selection.search.guided.columns import Columns
from prefect_parsimony.selection.search.space import Moves

_ALIASED = 1e-11  # of a column's sum of squares
_PERFECT = 1e-14
_WIDTHS = (1, 2, 4, 8, 16)  # terms are padded to the next of these, so that they can be eliminated together


class Quadratic:
    def __init__(self, columns: Columns, fit: WorkingFit) -> None:
        self.rows = len(columns.matrix)
        if isinstance(fit, JointFit):
            products, self.own = joint.products(columns, fit)
            columns, self.predictors = joint.layout(columns, fit), len(fit.weights)
        else:
            products, self.own, self.predictors = _products(columns, fit), fit.squares, 1
        self.columns, self.response = columns, columns.matrix.shape[1]
        squares = np.where(products.diagonal() > 0, products.diagonal(), 1.0)
        self.products = products / np.sqrt(np.outer(squares, squares))
        self.total, self.loglik, self.has_scale = squares[self.response], fit.loglik, fit.has_scale
        self.least_k = fit.k - fit.rank + columns.intercept * self.predictors
        self.groups = list(self._groups())

    def _groups(self) -> Iterator[tuple[Ints, Ints]]:
        """Terms of about one width, with the columns of each, padded and followed by the response."""
        widths, kinds = self.columns.widths, np.searchsorted(_WIDTHS, self.columns.widths)
        for kind in np.unique(kinds[kinds < len(_WIDTHS)]):
            terms = np.flatnonzero(kinds == kind)
            steps = np.arange(widths[terms].max())[:, None]
            places = np.where(steps < widths[terms], self.columns.starts[terms] + steps, self.response + 1)
            yield terms, np.vstack([places, np.full(len(terms), self.response)])

    def estimate(self, member: Flags, moves: Moves) -> tuple[Floats, Floats]:
        """The k and the log-likelihood that each move would give."""
        count, swapping = len(member), (moves.out >= 0) & (moves.into >= 0)
        inverse, own = _inverse_factor(self.products, np.flatnonzero(member[self.columns.terms]))
        whitened = inverse @ self.products[own]
        left = self.products[self.response, self.response] - whitened[:, self.response] @ whitened[:, self.response]
        owners = self.columns.terms[own]
        directions = _directions(inverse, owners)

        gains, added = np.zeros((2, count + 1))
        for terms, places in self._wanted(moves.into[moves.out < 0]):
            remains, added[terms] = _eliminate(self._remainders(whitened, places))
            gains[terms] = left - remains
        wide = (moves.out < 0) & (np.append(self.columns.widths, 0)[moves.into] > _WIDTHS[-1])
        for term in moves.into[wide]:
            gains[term], added[term] = self._wide_gain(whitened, term)
        losses = np.bincount(owners, (directions @ whitened[:, self.response]) ** 2, count + 1)
        lost = np.bincount(owners, minlength=count + 1)
        squares = left + losses[moves.out] - gains[moves.into]
        ranks = len(own) - lost[moves.out] + added[moves.into]
        if swapping.any():
            squares[swapping], entered = self._swaps(whitened, directions, owners, moves.only(swapping))
            ranks[swapping] = len(own) - lost[moves.out[swapping]] + entered

        squares = np.maximum(squares, _PERFECT) * self.total
        worse = self.rows * np.log(squares / self.own) if self.has_scale else squares - self.own
        return ranks + self.least_k, self.loglik - worse / 2

    def _wanted(self, entering: Ints) -> Iterator[tuple[Ints, Ints]]:
        wanted = np.zeros(len(self.columns.widths) + 1, dtype=bool)
        wanted[entering] = True
        for terms, places in self.groups:
            if (some := wanted[terms]).any():
                yield terms[some], places[:, some]

    def _remainders(self, whitened: Floats, places: Ints) -> Floats:
        """Per term, in the last axis, the cross-products of what the model leaves of its columns and the response."""
        parts = whitened.T[places.T]
        explained = (parts @ parts.transpose(0, 2, 1)).transpose(1, 2, 0)
        return np.asarray(self.products[places[:, None], places] - explained)

    def _wide_gain(self, whitened: Floats, term: int) -> tuple[float, int]:
        places = np.append(np.flatnonzero(self.columns.terms == term), self.response)
        remainder = self._remainders(whitened, places[:, None])[..., 0]
        inverse, own = _inverse_factor(remainder, np.arange(len(places) - 1))
        return float(((inverse @ remainder[own, -1]) ** 2).sum()), len(own)

    def _swaps(self, whitened: Floats, directions: Floats, owners: Ints, moves: Moves) -> tuple[Floats, Floats]:
        """The sum of squares, and the rank that enters. A wide term enters only by being added."""
        leaving, position = np.unique(moves.out, return_inverse=True)
        squares = np.full((len(leaving), len(self.columns.widths)), np.inf)
        entered = np.zeros_like(squares)
        freed, belongs = directions @ whitened, (leaving[:, None] == owners).astype(float)
        for terms, places in self._wanted(moves.into):
            parts = freed[:, places].transpose(1, 0, 2)
            products = belongs @ (parts[:, None] * parts) + self._remainders(whitened, places)[:, :, None]
            squares[:, terms], entered[:, terms] = _eliminate(products)
        return squares[position, moves.into], entered[position, moves.into]


def _products(columns: Columns, fit: WorkingFit) -> Floats:
    """Of the columns, the response and a column of zeros for padding, beside any intercept."""
    both = np.vstack([columns.matrix.T, fit.response, np.zeros(len(fit.weights))])
    if isinstance(fit, CorrelatedFit):
        both = fit.whitened(both.T).T
        if columns.intercept:
            ones = fit.whitened(np.ones((len(fit.weights), 1)))
            both -= both @ ones / (ones.T @ ones) * ones.T
        return np.asarray(both @ both.T)
    if columns.intercept:
        both -= (both @ fit.weights)[:, None] / fit.weights.sum()
    both *= np.sqrt(fit.weights)
    return np.asarray(both @ both.T)


def _inverse_factor(products: Floats, columns: Ints) -> tuple[Floats, Ints]:
    """The inverse Cholesky factor of those of the columns that are independent, and which they are."""
    some = products[columns[:, None], columns]
    if not len(columns) or some.diagonal().max() <= _ALIASED:
        return np.zeros((0, 0)), columns[:0]
    factor, order, rank, _ = lapack.dpstrf(some, tol=_ALIASED, lower=True)
    return np.tril(lapack.dtrtri(factor[:rank, :rank], lower=True)[0]), columns[order[:rank] - 1]


def _directions(inverse: Floats, owners: Ints) -> Floats:
    """A row for each column, so that a term's rows are an orthonormal basis of what the other terms do not span."""
    directions = inverse.T / np.sqrt(np.einsum("ij,ij->j", inverse, inverse))[:, None]
    shared = np.flatnonzero(np.bincount(owners)[owners] > 1)
    if len(shared):
        some = directions[shared]
        within = (some @ some.T) * (owners[shared, None] == owners[shared])
        factor, _ = lapack.dpotrf(within + _PERFECT * np.eye(len(shared)), lower=True)
        directions[shared] = lapack.dtrtrs(factor, some, lower=True)[0]
    return np.asarray(directions)


def _eliminate(products: Floats) -> tuple[Floats, Floats]:
    """What is left of the last column's sum of squares after the others, and their rank, over any further axes."""
    rank = np.zeros(products.shape[2:])
    while len(products) > 1:
        counts = products[0, 0] > _ALIASED
        products = products[1:, 1:] - products[1:, :1] * (products[:1, 1:] / np.where(counts, products[0, 0], np.inf))
        rank += counts
    return products[0, 0], rank
