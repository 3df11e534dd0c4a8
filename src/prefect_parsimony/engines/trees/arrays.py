"""Trees as plain arrays, which predict with NumPy alone, so that no upgrade of a library can strand them."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.schema.errors import DataError

MOST_LEAVES = 100_000
"""As many as a database bears in one query. Boosting stays within them unless an entry asks for more."""

_CELLS_AT_ONCE = 2**15  # so that the working arrays stay in the processor's cache
_FEWEST_ROWS, _LEVELS_AT_ONCE = 16, 3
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
        cover: dict[str, Any] = {} if self.cover is None else {"cover": self.cover}
        np.savez_compressed(file := io.BytesIO(), roots=self.roots, **self.nodes._asdict(), **cover)
        return file.getvalue()

    def covered(self, matrix: Floats) -> "Ensemble":
        """With the cover of these rows, or of an even sample of them."""
        cover = np.zeros(len(self.nodes.left), dtype=np.int64)
        for leaves in self._leaves(matrix[:: len(matrix) // _ROWS_FOR_COVER + 1]):
            np.add.at(cover, leaves.ravel(), 1)
        return replace(self, cover=cover.astype(np.int32))

    def total(self, matrix: Floats) -> Floats:
        """Per row, the sum of its leaves' values."""
        return np.concatenate([self.nodes.value.take(leaves, axis=0).sum(axis=0) for leaves in self._leaves(matrix)])

    def totals(self, matrix: Floats, count: int) -> Floats:
        """Per row, so many sums, to which the trees add in turn."""
        values = (self.nodes.value.take(leaves) for leaves in self._leaves(matrix))
        return np.concatenate([each.reshape(-1, count, each.shape[1]).sum(axis=0).T for each in values])

    @cached_property
    def _steps(self) -> tuple[Ints, Ints, Flags]:
        """Each node's column, its right and left child in turn, and whether it splits. A leaf leads to itself."""
        splits, children = self.nodes.left >= 0, np.column_stack([self.nodes.right, self.nodes.left])
        children = np.where(splits[:, None], children, np.arange(len(splits))[:, None])
        return self.nodes.column.astype(np.intp), children.astype(np.intp).ravel(), splits

    def _leaves(self, matrix: Floats) -> Iterator[Ints]:
        """For some rows at a time, per tree and row. They go down all trees together, one level at a time."""
        (column, children, splits), threshold = self._steps, self.nodes.threshold
        for first in range(0, len(matrix), step := max(_CELLS_AT_ONCE // len(self.roots), _FEWEST_ROWS)):
            values = np.array(matrix[first : first + step], dtype=float, order="C")
            leaves: Ints = np.repeat(self.roots, len(values)).astype(np.intp)
            node = leaves
            moving: Ints = np.arange(len(node))
            starts = np.tile(np.arange(0, values.size, values.shape[1]), len(self.roots))
            while len(node):
                for _ in range(_LEVELS_AT_ONCE):
                    goes_left = values.take(starts + column.take(node)) <= threshold.take(node)
                    node = children.take(2 * node + goes_left)
                leaves[moving], going = node, splits.take(node).nonzero()[0]
                node, moving, starts = node.take(going), moving.take(going), starts.take(going)
            yield leaves.reshape(len(self.roots), -1)


class Grown(NamedTuple):
    ensemble: Ensemble
    unfitted: Floats | None = None
    """If asked for, each row's mean from leaves that its own response took no part in; NaN for a row without one."""
    pairs: Sequence[tuple[int, int]] = ()
    """Of additive trees, the terms that may act together."""
