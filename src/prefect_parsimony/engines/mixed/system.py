"""Penalised least squares for the random effects, by block elimination.

Z'WZ has a small block D for each level of the first grouping factor, a block E for the border, and C between them.
With V = W^-1 + Z Lambda Lambda' Z', the effects' conditional covariance is K = Lambda (Lambda' Z'WZ Lambda + I)^-1
Lambda', and V^-1 = W - W Z K Z' W.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.engines.mixed.layout import Layout

_MOST_DENSE_CELLS = 40_000


class Products:
    """Z'WZ. Its C is sparse where it is large."""

    def __init__(self, layout: Layout, weights: Floats) -> None:
        self.layout, self.weights = layout, weights
        first, border = layout.first, layout.border
        self.blocks = np.empty((first.levels, first.width, first.width))
        for row in range(first.width):
            weighted = weights * first.columns[:, row]
            for column in range(row + 1):
                sums = np.bincount(first.codes, weighted * first.columns[:, column], first.levels)
                self.blocks[:, row, column] = self.blocks[:, column, row] = sums
        self.cross: Any = np.zeros((layout.lead, 0))
        if not border:
            return
        self.corner = self._with_border(slice(first.width, None), layout.lead, border)
        if layout.lead * border <= _MOST_DENSE_CELLS:
            self.cross = self._with_border(slice(first.width), 0, layout.lead)
        else:
            left, right = layout.sides
            weighted = right.data * np.repeat(weights, np.diff(right.indptr))
            self.cross = left @ sparse.csr_array((weighted, right.indices, right.indptr), right.shape)

    def _with_border(self, columns: slice, start: int, count: int) -> Floats:
        layout, width = self.layout, self.layout.first.width
        cells = (layout.places[:, columns, None] - start) * layout.border + layout.places[:, None, width:] - layout.lead
        values = (layout.values[:, columns] * self.weights[:, None])[:, :, None] * layout.values[:, None, width:]
        return np.bincount(cells.ravel(), values.ravel(), count * layout.border).reshape(count, -1).astype(float)

    def times(self, effects: Floats) -> Floats:
        lead = self.layout.lead
        own = _blockwise(self.blocks, effects[:lead])
        if not self.layout.border:
            return own
        rest = self.cross.T @ effects[:lead] + self.corner @ effects[lead:]
        return np.concatenate([own + self.cross @ effects[lead:], rest])


@dataclass(eq=False)
class Conditional:
    """K, in parts."""

    within: Floats
    """Per level of the first factor, its effects' covariance given the border's."""
    cross: Any
    """C."""
    border: Floats
    """The border's covariance."""

    @cached_property
    def reach(self) -> Floats:
        return np.asarray(self.cross @ self.border)

    @cached_property
    def through_border(self) -> Floats:
        """The diagonal blocks of C K_border C'."""
        levels, width, _ = self.within.shape
        if not sparse.issparse(self.cross):
            return np.asarray(
                self.reach.reshape(levels, width, -1) @ self.cross.reshape(levels, width, -1).swapaxes(1, 2)
            )
        cells = self.cross.tocoo()
        starts = cells.row - cells.row % width
        sums = [
            np.bincount(cells.row, cells.data * self.reach[starts + at, cells.col], levels * width)
            for at in range(width)
        ]
        return np.stack(sums, axis=1).reshape(levels, width, width).astype(float)

    def times(self, sums: Floats) -> Floats:
        lead = self.cross.shape[0]
        own = _blockwise(self.within, sums[:lead])
        if not len(self.border):
            return own
        rest = self.border @ (sums[lead:] - self.cross.T @ own)
        return np.concatenate([own - _blockwise(self.within, self.cross @ rest), rest])

    def variances(self, layout: Layout) -> Floats:
        """The diagonal of Z K Z', for any rows."""
        first = layout.first
        moved = np.einsum("nij,nj->ni", self.within[first.codes], first.columns)
        variances = np.einsum("ni,ni->n", moved, first.columns)
        if layout.border:
            own, places = layout.places[:, : first.width], layout.places[:, first.width :] - layout.lead
            values = layout.values[:, first.width :]
            variances += np.einsum("ni,nij,nj->n", moved, self.through_border[first.codes], moved)
            variances -= 2 * np.einsum("ni,nij,nj->n", moved, self.reach[own[:, :, None], places[:, None]], values)
            variances += np.einsum("ni,nij,nj->n", values, self.border[places[:, :, None], places[:, None]], values)
        return np.asarray(np.maximum(variances, 0))


class System:
    """The factorisation at one Lambda. Raises `LinAlgError` where rounding has taken over."""

    def __init__(self, products: Products, factors: Sequence[Floats]) -> None:
        self.products, self.factors = products, factors
        layout, factor = products.layout, factors[0]
        if len(factor) == 1:
            inner = 1 + factor**2 * products.blocks
            within, self.log_determinant = factor**2 / inner, float(np.log(inner).sum())
        else:
            inner = factor.T @ products.blocks @ factor + np.eye(len(factor))
            within = factor @ np.linalg.inv(inner) @ factor.T
            self.log_determinant = float(np.linalg.slogdet(inner)[1].sum())
        border: Floats = np.zeros((0, 0))
        if layout.border:
            self.schur = products.corner - _sandwich(products.cross, within)
            inner = self._scaled(self.schur, [each.T for each in factors[1:]]) + np.eye(layout.border)
            root, failed = lapack.dpotrf(inner, lower=True)
            if failed:
                raise np.linalg.LinAlgError
            self.log_determinant += 2 * float(np.log(root.diagonal()).sum())
            lower = lapack.dpotri(root, lower=True)[0]
            border = self._scaled(lower + lower.T - np.diag(lower.diagonal()), factors[1:])
        self.conditional = Conditional(within, products.cross, border)

    def _scaled(self, symmetric: Floats, factors: Sequence[Floats]) -> Floats:
        """F S F', where F has each of the border's factors once for each of its levels."""
        layout = self.products.layout
        for _ in range(2):
            parts = [symmetric[span.start - layout.lead : span.stop - layout.lead] for span in layout.spans[1:]]
            symmetric = np.concatenate([_blockwise(f[None], part) for f, part in zip(factors, parts, strict=True)]).T
        return symmetric

    def whitened(self, sums: Floats) -> Floats:
        """Z' V^-1 v, from Z'W v."""
        return sums - self.products.times(self.conditional.times(sums))

    def traces(self) -> list[Floats]:
        """The log-determinant's gradient in each covariance: the diagonal blocks of Z' V^-1 Z, summed over levels."""
        layout, blocks, conditional = self.products.layout, self.products.blocks, self.conditional
        left = np.eye(layout.first.width) - _each(blocks, conditional.within)
        own = _each(left, blocks)
        if not layout.border:
            return [own.sum(axis=0)]
        traces = [(own - _each(_each(left, conditional.through_border), left.swapaxes(1, 2))).sum(axis=0)]
        remaining = np.eye(layout.border) - self.schur @ conditional.border
        for each, span in zip(layout.groupings[1:], layout.spans[1:], strict=True):
            rows, shape = slice(span.start - layout.lead, span.stop - layout.lead), (each.levels, each.width, -1)
            traces.append(np.einsum("lir,ljr->ij", remaining[rows].reshape(shape), self.schur[rows].reshape(shape)))
        return traces


def _each(left: Floats, right: Floats) -> Floats:
    """Products of stacked matrices, for which `matmul` is slow when they are scalars."""
    return left * right if left.shape[-1] == 1 else left @ right


def _blockwise(blocks: Floats, rows: Floats) -> Floats:
    width = blocks.shape[-1]
    return _each(blocks, rows.reshape(len(rows) // width, width, -1)).reshape(rows.shape)


def _sandwich(cross: Any, blocks: Floats) -> Floats:
    if not sparse.issparse(cross):
        return np.asarray(cross.T @ _blockwise(blocks, cross))
    diagonal = sparse.bsr_array((blocks, np.arange(len(blocks)), np.arange(len(blocks) + 1))).tocsr()
    return np.asarray((cross.T @ (diagonal @ cross)).toarray())
