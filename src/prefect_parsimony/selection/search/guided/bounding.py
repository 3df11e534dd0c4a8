"""Branch and bound over the subsets of a least-squares problem (Furnival and Wilson, 1974).

A node is a model whose free terms may still be dropped. With coefficients b and V = (X'X)^-1, dropping the columns S
adds b_S' V_SS^-1 b_S to its sum of squares. That is at least what the costliest of those terms adds alone (Hofmann,
Gatu and Kontoghiorghes, 2007). It is also at least the sum of b_j^2 / D_j for a diagonal D above V, which Gershgorin's
theorem supplies. A node is cut off when, by these bounds, no smaller model could be of use to a rule.

Nodes with the same free terms are worked on together, as arrays.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.conditioning import r_factor_of
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.engines.working import WorkingFit
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.search.guided.columns import Columns
from prefect_parsimony.selection.search.space import Space

# Work is counted in cells of the nodes' matrices, with a charge for each node, batch and decomposition.
MOST_WORK = 800_000_000
WORK_PER_FIT = 400_000
_NODE, _BATCH, _DECOMPOSITION = 100, 20_000, 300_000

_ALIASED = 1e-10
_ILL_CONDITIONED = 1e-4  # the least singular value at which V keeps eight digits
_PERFECT = 1e-14
_SLACK = 1e-4  # on the scale of a criterion, and well above the rounding error
_SPLIT_ABOVE, _LEAST_BATCH = 600, 60
_MOST_CELLS = 2**21


@dataclass(frozen=True, eq=False)
class _Nodes:
    free: Ints
    widths: Ints
    """Of the free terms, without their aliased columns."""
    members: Flags
    k: Ints
    squares: Floats
    coefficients: Floats
    inverse: Floats

    def only(self, nodes: Flags | Ints) -> "_Nodes":
        arrays = (self.members, self.k, self.squares, self.coefficients, self.inverse)
        return _Nodes(self.free, self.widths, *(array[nodes] for array in arrays))  # type: ignore[arg-type]


class Bounding:
    """Finds the best by each criterion, each smaller model that leads its size in the delta band, and BIC's band."""

    def __init__(self, space: Space, columns: Columns, fit: WorkingFit, names: Sequence[str], delta: float) -> None:
        self.space, self.delta, self.rows, self.work = space, delta, len(fit.weights), 0
        self.terms = columns.terms
        both = np.column_stack([columns.matrix, fit.response])
        if columns.intercept:
            both -= np.average(both, axis=0, weights=fit.weights)
        r_factor = r_factor_of(both * np.sqrt(fit.weights)[:, None])
        lengths = np.linalg.norm(r_factor, axis=0)
        self.r_factor = r_factor / np.where(lengths > 0, lengths, 1.0)
        self.perfect_loglik = fit.loglik + self.rows / 2 * np.log(fit.weights @ fit.residuals**2 / lengths[-1] ** 2)
        """logL is this less n / 2 times the log of a sum of squares, as a share of the total."""
        self.least_k = round(fit.k) - fit.rank + columns.intercept
        sizes = np.arange(self.least_k + len(self.terms) + 1.0)
        self.impossible = too_few_rows(sizes, self.rows) | (sizes < self.least_k + 1 - columns.intercept)
        penalties = criteria.values(sizes, np.zeros_like(sizes), self.rows)
        self.penalties = {name: np.where(self.impossible, np.inf, penalties[name]) for name in names}
        self.least = np.full(len(sizes), np.inf)
        """Per k, the least sum of squares so far."""
        self.ceilings = np.where(self.impossible, 0, np.inf)
        """Per k, the sum of squares under which a model is of use."""
        self.found: list[tuple[Flags, Ints, Floats]] = []

    def run(self, known: Flags, k: Floats, loglik: Floats, excluded: Flags) -> bool:
        """Whether it finished within `MOST_WORK`. Good `known` models cut off more."""
        self._record(known, np.round(k).astype(int), np.exp(2 * (self.perfect_loglik - loglik) / self.rows))
        for root in self._roots(~excluded, ~excluded & ~self.space.kept):
            pending = [root]
            while pending and self.work <= MOST_WORK:
                pending += self._branch(pending.pop())
        return self.work <= MOST_WORK

    def survivors(self) -> tuple[Flags, Flags]:
        """The models that are still of use, and which of them lead their size."""
        members, k, squares = (np.concatenate(each) for each in zip(*self.found, strict=True))
        order = np.lexsort([members.sum(axis=1), np.round(self.rows * np.log(squares), 7)])
        order = order[squares[order] < self.ceilings[k[order]]]
        leads = np.zeros(len(order), dtype=bool)
        leads[np.unique(k[order], return_index=True)[1]] = True
        return members[order], leads

    def _record(self, members: Flags, k: Ints, squares: Floats) -> None:
        if not (useful := np.flatnonzero((squares < self.ceilings[k]) & (squares > _PERFECT))).size:
            return
        some, space = members[useful], self.space
        broken = (some @ space.needs & ~some) | (some @ space.clashes & some)
        useful = useful[~broken.any(axis=1) & (some.sum(axis=1) <= space.most)]
        self.found.append((members[useful], k[useful], squares[useful]))
        np.minimum.at(self.least, k[useful], squares[useful])
        if np.isinf(self.least).all():
            return
        limits = np.full(len(self.least), -np.inf)
        for name, penalties in self.penalties.items():
            values = self.rows * np.log(self.least) + penalties
            band = values.min() + self.delta
            limit = band if name == "bic" else np.minimum(band, np.minimum.accumulate(values))
            limits = np.maximum(limits, limit - penalties)
        self.ceilings = np.exp((limits + _SLACK) / self.rows)

    def _may_keep(self, members: Flags, free: Ints, term: int) -> Flags:
        settled = members.copy()
        settled[:, free] = False
        fits = (settled.sum(axis=1) < self.space.most) & ~settled[:, self.space.clashes[term]].any(axis=1)
        return np.asarray(fits & members[:, self.space.needs[term]].all(axis=1))

    def _may_drop(self, members: Flags, free: Ints, term: int) -> Flags:
        dependants = self.space.needs[:, term].copy()
        dependants[free] = False
        return np.asarray(~members[:, dependants].any(axis=1))

    def _roots(self, member: Flags, free: Flags) -> Iterator[_Nodes]:
        """Branch on terms that others make redundant, or nearly so, until those that are left have an inverse."""
        self.work += _DECOMPOSITION
        if self.work > MOST_WORK:
            return
        settled = _span(self.r_factor[:, :-1][:, (member & ~free)[self.terms]])
        rest = self.r_factor - settled @ (settled.T @ self.r_factor)
        terms, response = np.flatnonzero(free), rest[:, -1]
        spans = [_span(rest[:, :-1][:, self.terms == term]) for term in terms]
        widths = np.array([span.shape[1] for span in spans], dtype=int)
        left, singular, right = np.linalg.svd(np.column_stack([settled[:, :0], *spans]), full_matrices=False)
        left, least_k = left[:, singular > _ALIASED], self.least_k + settled.shape[1]
        squares = np.array([((response - left @ (left.T @ response)) ** 2).sum()])
        k = np.array([least_k + left.shape[1]])
        self._record(member[None], k, squares)
        if not len(terms) or squares[0] >= self.ceilings[least_k:].max():
            return
        if widths.all() and singular[-1] > _ILL_CONDITIONED:
            scaled = right.T / singular
            coefficients, inverse = scaled @ (left.T @ response), scaled @ scaled.T
            yield _Nodes(terms, widths, member[None], k, squares, coefficients[None], inverse[None])
            return
        term = np.repeat(terms, widths)[np.argmax(np.abs(right[-1]))] if widths.all() else terms[np.argmin(widths)]
        others = np.arange(len(free)) != term
        is_of_use = widths.all() or self.space.needs[member, term].any()
        if is_of_use and self._may_keep(member[None], terms, term)[0]:
            yield from self._roots(member, free & others)
        if self._may_drop(member[None], terms, term)[0]:
            yield from self._roots(member & others, free & others)

    def _branch(self, nodes: _Nodes) -> Iterator[_Nodes]:
        """Cut off what can be, and split the rest on the term that is costliest to drop."""
        self.work += _BATCH + nodes.inverse.size + _NODE * len(nodes.k)
        costs = _costs(nodes)
        alive = np.flatnonzero(self._is_promising(nodes, costs))
        batches = [alive]
        if len(alive) > _SPLIT_ABOVE:
            votes = costs[alive].argmax(axis=1)
            votes[np.bincount(votes)[votes] < _LEAST_BATCH] = -1
            batches = [alive[votes == vote] for vote in np.unique(votes)]
        most = max(_MOST_CELLS // nodes.inverse[0].size, 1)
        for some in (batch[start : start + most] for batch in batches for start in range(0, len(batch), most)):
            children = self._children(nodes.only(some), int(np.sqrt(costs[some]).sum(axis=0).argmax()))
            if len(children.k) and len(children.free):
                yield children

    def _is_promising(self, nodes: _Nodes, costs: Floats) -> Flags:
        """Whether some number of columns could be dropped at a cost that stays under the ceiling."""
        widths, roots = nodes.widths, np.sqrt(nodes.inverse.diagonal(axis1=1, axis2=2))
        above = roots * (np.abs(nodes.inverse) @ (1 / roots)[:, :, None])[:, :, 0]
        shares = nodes.coefficients**2 / above
        if len(widths) < widths.sum():
            shares = np.repeat(np.add.reduceat(shares, np.cumsum(widths) - widths, axis=1) / widths, widths, axis=1)
            costs = np.repeat(costs, widths, axis=1)
        rises = np.maximum(np.sort(costs, axis=1), np.sort(shares, axis=1).cumsum(axis=1))
        dropped = np.arange(1, rises.shape[1] + 1)
        under = nodes.squares[:, None] + rises < self.ceilings[nodes.k[:, None] - dropped]
        if self.space.most < len(self.space.kept):
            under &= dropped >= nodes.members.sum(axis=1)[:, None] - self.space.most
        return np.asarray(under.any(axis=1))

    def _children(self, nodes: _Nodes, place: int) -> _Nodes:
        """Those that keep the free term at this place for good, and those that drop it."""
        term, width = int(nodes.free[place]), int(nodes.widths[place])
        is_own = np.repeat(np.arange(len(nodes.free)) == place, nodes.widths)
        own, rest = np.flatnonzero(is_own), np.flatnonzero(~is_own)
        rows = nodes.inverse[:, own]
        across, coefficients = rows[:, :, rest], nodes.coefficients[:, own, None]
        keeping = replace(
            nodes,
            free=np.delete(nodes.free, place),
            widths=np.delete(nodes.widths, place),
            coefficients=nodes.coefficients[:, rest],
            inverse=nodes.inverse.take(rest, axis=1).take(rest, axis=2),
        )
        solved = _solve(rows[:, :, own], np.concatenate([across, coefficients], axis=2))
        change = across.transpose(0, 2, 1) * solved if width == 1 else across.transpose(0, 2, 1) @ solved
        dropping = replace(
            keeping,
            members=nodes.members & (np.arange(nodes.members.shape[1]) != term),
            k=nodes.k - width,
            squares=nodes.squares + (coefficients[:, :, 0] * solved[:, :, -1]).sum(axis=1),
            coefficients=keeping.coefficients - change[:, :, -1],
            inverse=keeping.inverse - change[:, :, :-1],
        )
        self._record(dropping.members, dropping.k, dropping.squares)
        if not (may := self._may_keep(nodes.members, nodes.free, term)).all():
            keeping = keeping.only(may)
        if not (may := self._may_drop(nodes.members, nodes.free, term)).all():
            dropping = dropping.only(may)
        names = ("members", "k", "squares", "coefficients", "inverse")
        joined = {name: np.concatenate([getattr(keeping, name), getattr(dropping, name)]) for name in names}
        return _Nodes(keeping.free, keeping.widths, **joined)


def _costs(nodes: _Nodes) -> Floats:
    """Per node and free term, what dropping it alone adds to the sum of squares."""
    starts = np.cumsum(nodes.widths) - nodes.widths
    costs = (nodes.coefficients**2 / nodes.inverse.diagonal(axis1=1, axis2=2))[:, starts]
    for width in set(nodes.widths.tolist()) - {1}:
        own = starts[nodes.widths == width, None] + np.arange(width)
        coefficients = nodes.coefficients[:, own, None]
        solved = _solve(nodes.inverse[:, own[:, :, None], own[:, None]], coefficients)
        costs[:, nodes.widths == width] = (coefficients * solved).sum(axis=(2, 3))
    return np.asarray(np.maximum(costs, 0))


def _solve(matrices: Floats, right: Floats) -> Floats:
    return np.asarray(right / matrices if matrices.shape[-1] == 1 else np.linalg.solve(matrices, right))


def _span(columns: Floats) -> Floats:
    """An orthonormal basis, of columns that had a length of one before any were projected out."""
    left, singular, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(left[:, singular > _ALIASED])
