"""Sums of squares of any subsets of a model's terms, from R factors alone, each by the path that suits it."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.glm.fast.absorbing import Absorber
from prefect_parsimony.engines.glm.fast.chains import of_a_chain
from prefect_parsimony.engines.glm.fast.decomposition import decompose
from prefect_parsimony.engines.glm.fast.elimination import eliminate
from prefect_parsimony.engines.glm.fast.neighbours import of_neighbours
from prefect_parsimony.engines.glm.fast.r_factors import Reducer, RFactors
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.resampling.folds import Folds

_FEW = 8


class LeastSquares:
    """Raises `Failure` if the design overflows."""

    def __init__(self, whole: Model, sample: Sample) -> None:
        self.whole, self.sample, self.absorber = whole, sample, Absorber.of(whole, sample)
        self.reducer = self.absorber.others if self.absorber else Reducer(whole, sample)

    def on_all_rows(self, members: Flags) -> tuple[Ints, Flags, Floats]:
        """Per subset its rank, whether a column is aliased, and its sum of squares."""
        if not (absorber := self.absorber):
            return _on_all_rows(self._r_factors, members)
        has, others = members[:, absorber.term], np.delete(members, absorber.term, axis=1)
        ranks, aliased, squares = _on_all_rows(self._r_factors, others)
        if has.any() and self._within:
            ranks[has], aliased[has], squares[has] = _on_all_rows(self._within, others[has])
            ranks[has] += absorber.levels
        elif has.any():
            ranks[has], aliased[has], squares[has] = _on_all_rows(self._with_dummies, members[has])
        return ranks, aliased, squares

    def in_folds(self, members: Flags, folds: Folds, out: Floats) -> None:
        """Per subset and fold, the mean squared error on the test rows."""
        if not (absorber := self.absorber):
            _in_folds(self.reducer.by_fold(folds), members, folds, out)
            return
        has, others = members[:, absorber.term], np.delete(members, absorber.term, axis=1)
        if not has.all():
            _in_folds(self.reducer.by_fold(folds), others, folds, out)
        if has.any() and (within := absorber.by_fold(folds)):
            out[has] = _in_folds([within], others[has], folds, out[has])
        elif has.any():
            out[has] = _in_folds(Reducer(self.whole, self.sample).by_fold(folds), members[has], folds, out[has])

    @cached_property
    def _r_factors(self) -> RFactors:
        return self.reducer.all_rows()

    @cached_property
    def _within(self) -> RFactors | None:
        return self.absorber.all_rows() if self.absorber else None

    @cached_property
    def _with_dummies(self) -> RFactors:
        return Reducer(self.whole, self.sample).all_rows()


def _on_all_rows(r_factors: RFactors, members: Flags) -> tuple[Ints, Flags, Floats]:
    ranks, squares = sums_of_squares(r_factors, members)
    widths = np.einsum("mt,t->m", members, r_factors.widths)
    return ranks, ranks < widths + r_factors.intercept, squares[:, 0]


def _in_folds(parts: Iterable[RFactors], members: Flags, folds: Folds, out: Floats) -> Floats:
    done = 0
    for r_factors in parts:
        some = slice(done, done := done + len(r_factors.train))
        np.divide(sums_of_squares(r_factors, members)[1], folds.sizes.ravel()[some], out=out[:, some])
    return out


def sums_of_squares(r_factors: RFactors, members: Flags) -> tuple[Ints, Floats]:
    """Per subset, its rank in the first fold, and per fold its sum of squares: on the test rows, if there are any."""
    count, terms = members.shape
    with np.errstate(all="ignore"):
        if count >= 64 and terms <= 40 and members[:: count // 64].mean() > 0.2:
            return eliminate(r_factors, members)
        if _FEW <= count <= terms + 1 and (found := of_a_chain(r_factors, members)):
            return found
        if r_factors.test is not None or not _FEW <= count <= 2 * terms:
            return decompose(r_factors, members)
        ranks, squares = of_neighbours(r_factors, members)
        if (rest := np.isnan(squares)).any():
            ranks[rest], squares[rest, None] = decompose(r_factors, members[rest])
        return ranks, squares[:, None]
