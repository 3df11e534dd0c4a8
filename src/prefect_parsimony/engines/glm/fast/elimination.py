"""Sums of squares of a dense set of subsets, by taking in or leaving out one term at a time over stacked R factors.

Subsets that agree on their first terms share that work, and the R factors shrink as the terms run out. A subset
therefore costs a few operations, however many rows and terms there are. Only rotations touch the R factors, so
ill-conditioned designs keep the accuracy of QR. Leaving a column out is the column deletion of Golub and Van Loan,
Matrix Computations, section 6.5, by Givens rotations.
"""

from dataclasses import dataclass

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.glm.fast.r_factors import RFactors

_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class _Stack:
    """R factors shaped (row, column, fold, node), of which only the upper halves are ever read."""

    train: Floats
    test: Floats | None
    rank: Ints

    def nodes(self, which: Flags | slice) -> "_Stack":
        if not isinstance(which, slice) and which.all():
            return self
        return _Stack(self.train[..., which], None if self.test is None else self.test[..., which], self.rank[which])

    def blank(self, width: int, nodes: int) -> "_Stack":
        size = len(self.train) - width
        shape = (size, size, self.train.shape[2], nodes)
        return _Stack(np.empty(shape), None if self.test is None else np.empty(shape), np.empty(nodes, dtype=int))


def eliminate(r_factors: RFactors, members: Flags) -> tuple[Ints, Floats]:
    """Per subset, its rank in the first fold, and per fold its sum of squares: on the test rows, if there are any."""
    test = None if r_factors.test is None else np.moveaxis(r_factors.test, 0, -1)[..., None]
    stack = _Stack(np.moveaxis(r_factors.train, 0, -1)[..., None], test, np.zeros(1, dtype=int))
    floors = r_factors.floors.T[:, :, None]
    if r_factors.intercept:
        whole, stack = stack, stack.blank(1, 1)
        _advance(whole, floors[:1], True, stack)
    ranks, squares = np.empty(len(members), dtype=int), np.empty((len(members), len(r_factors.train)))
    flags = np.ascontiguousarray(members.T)
    # Each entry: the stack, the next term, the subsets under it, and the node that each of them is at.
    pending = [(stack, 0, np.arange(len(members)), np.zeros(len(members), dtype=int))]
    while pending:
        stack, term, subsets, node = pending.pop()
        count = len(stack.rank)
        if term == len(flags):
            last = (stack.train if stack.test is None else stack.test)[0, 0]
            ranks[subsets], squares[subsets] = stack.rank[node], np.ascontiguousarray(last.T)[node] ** 2
        elif stack.train.size > _CELLS_AT_ONCE and count > 1:
            half = count // 2
            low = node < half
            pending.append((stack.nodes(slice(half)), term, subsets[low], node[low]))
            pending.append((stack.nodes(slice(half, None)), term, subsets[~low], node[~low] - half))
        else:
            span = r_factors.spans[term]
            child = node + count * flags[term, subsets]
            needed = np.zeros(2 * count, dtype=bool)
            needed[child] = True
            without, children = int(needed[:count].sum()), stack.blank(len(span), int(needed.sum()))
            _advance(stack.nodes(needed[:count]), floors[span], False, children.nodes(slice(without)))
            _advance(stack.nodes(needed[count:]), floors[span], True, children.nodes(slice(without, None)))
            pending.append((children, term + 1, subsets, (np.cumsum(needed) - 1)[child]))
    return ranks, squares * r_factors.unit


def _advance(stack: _Stack, floors: Floats, take: bool, out: _Stack) -> None:
    """Take in or leave out the first columns, one per row of `floors`."""
    if not len(stack.rank):
        return
    for position, floor in enumerate(floors, start=1):
        following = out if position == len(floors) else stack.blank(1, len(stack.rank))
        pivot, row = stack.train[0, 0], stack.train[0, 1:]
        taken = np.abs(pivot) > floor if take else np.zeros((1, 1), dtype=bool)
        following.rank[:] = stack.rank + taken[0]
        if taken.all():
            following.train[:] = stack.train[1:, 1:]
        elif stack.test is None or len(row) > 1:
            _absorb(stack.train[1:, 1:], row * ~taken if take else row, following.train)
        if stack.test is not None and following.test is not None:
            rest = stack.test[0, 1:]
            if take:
                rest = rest - row * (stack.test[0, 0] / (pivot if taken.all() else np.where(taken, pivot, np.inf)))
            _absorb(stack.test[1:, 1:], rest, following.test)
        stack = following


def _absorb(r_factor: Floats, row: Floats, out: Floats) -> None:
    """Rotate one more row into each R factor."""
    last = len(r_factor) - 1
    for i in range(last + 1):
        diagonal = r_factor[i, i] + 1e-150 if i < last else r_factor[i, i]  # two zeros then rotate by nothing
        length = np.multiply(diagonal, diagonal, out=out[i, i])
        length += row[0] * row[0]
        np.sqrt(length, out=length)
        if i < last:
            cosine, sine, own, row = diagonal / length, row[0] / length, r_factor[i, i + 1 :], row[1:]
            np.multiply(cosine, own, out=out[i, i + 1 :])
            out[i, i + 1 :] += sine * row
            row = cosine * row
            row -= sine * own
