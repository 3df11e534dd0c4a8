"""Trees as plain arrays, which predict with NumPy alone, so that no upgrade of a library can strand them."""

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.schema.errors import DataError

_CELLS_AT_ONCE = 2**20
_ROWS_FOR_COVER = 5_000


class Tree(NamedTuple):
    """Per node, with the root first. A row goes left where its value is at most the threshold."""

    column: Ints
    threshold: Floats
    left: Ints
    """-1 at a leaf."""
    right: Ints
    value: Floats
    """A number or, in a forest of classes, one for each."""


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The nodes of all trees in one run of arrays."""

    roots: Ints
    nodes: Tree
    cover: Ints | None = None
    """How many training rows end at each node. Only a stored fit has it, and not one of format 2."""

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> "Ensemble":
        sizes = np.array([len(tree.left) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        column, threshold, left, right, value = map(np.concatenate, zip(*trees, strict=True))
        inner, shift = left >= 0, np.repeat(roots, sizes)
        left, right = (np.where(inner, side + shift, -1).astype(np.int32) for side in (left, right))
        # An inner node's value is of no use, and would only say more about the training rows.
        value[inner] = 0
        return cls(roots, Tree(np.maximum(column, 0).astype(np.int32), threshold, left, right, value))

    @classmethod
    def from_bytes(cls, content: bytes) -> "Ensemble":
        try:
            with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
                return cls(arrays["roots"], Tree(*(arrays[name] for name in Tree._fields)), arrays.get("cover"))
        except (BadZipFile, EOFError, KeyError, ValueError):
            raise DataError("The stored trees are damaged. Run their spec again with `parsimony run`.") from None

    def to_bytes(self) -> bytes:
        cover = {} if self.cover is None else {"cover": self.cover}
        np.savez_compressed(file := io.BytesIO(), roots=self.roots, **self.nodes._asdict() | cover)
        return file.getvalue()

    def covered(self, matrix: Floats) -> "Ensemble":
        """With the cover of these rows, or of an even sample of them."""
        matrix, cover = matrix[:: len(matrix) // _ROWS_FOR_COVER + 1], np.zeros(len(self.nodes.left), dtype=np.int32)
        for start in range(0, len(matrix), step := max(_CELLS_AT_ONCE // len(self.roots), 1)):
            cover += np.bincount(self._leaves(matrix[start : start + step]), minlength=len(cover))
        return replace(self, cover=cover)

    def total(self, matrix: Floats) -> Floats:
        """Per row, the sum of its leaves' values."""
        step = max(_CELLS_AT_ONCE // (len(self.roots) * self.nodes.value[0].size), 1)
        return np.concatenate([self._total(matrix[start : start + step]) for start in range(0, len(matrix), step)])

    def totals(self, matrix: Floats, count: int) -> Floats:
        """Per row, so many sums, to which the trees add in turn."""
        return np.column_stack([Ensemble(self.roots[turn::count], self.nodes).total(matrix) for turn in range(count)])

    def _total(self, matrix: Floats) -> Floats:
        values = self.nodes.value[self._leaves(matrix)]
        return np.asarray(values.reshape(-1, len(matrix), *values.shape[1:]).sum(axis=0))

    def _leaves(self, matrix: Floats) -> Ints:
        """All rows go down all trees together, one level at a time."""
        nodes, rows = self.nodes, len(matrix)
        at = np.repeat(self.roots, rows)
        moving = np.flatnonzero(nodes.left[at] >= 0)
        while len(moving):
            node = at[moving]
            goes_left = matrix[moving % rows, nodes.column[node]] <= nodes.threshold[node]
            at[moving] = following = np.where(goes_left, nodes.left[node], nodes.right[node])
            moving = moving[nodes.left[following] >= 0]
        return at


class Grown(NamedTuple):
    ensemble: Ensemble
    unfitted: Floats | None = None
    """If asked for, each row's mean from leaves that its own response took no part in; NaN for a row without one."""
