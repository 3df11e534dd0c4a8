"""The likelihoods of sets of terms: exact for those that are fitted, and estimated for their neighbours."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.formulas.design import Design, levels_of
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import Guides, HasFamily, proxy
from prefect_parsimony.engines.search import PoolEvaluator
from prefect_parsimony.engines.working import Lineariser, WorkingFit
from prefect_parsimony.evaluation.scores import Fits
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.search.guided.columns import Columns
from prefect_parsimony.selection.search.guided.quadratic import Quadratic
from prefect_parsimony.selection.search.space import Moves

Estimator = Callable[[Flags, Moves], tuple[Floats, Floats]]
"""The k and the log-likelihood that each move from a set of terms would give."""

_FITS_HELD = 8
_ROUGH_REACH = 3  # a proxy's working regression serves for models that differ in up to one term of this many
_PRODUCTS_PER_FIT = 2e7  # multiplications that take as long as one of the cost model's fits
_ESTIMATES_PER_FIT = 6


class Surface:
    """For any engine. It estimates a move by fitting it."""

    def __init__(self, whole: Model, evaluator: PoolEvaluator) -> None:
        self.whole, self.evaluator = proxy(whole), evaluator
        self.rows = HasFamily.of(whole.engine).criteria_rows(evaluator.sample)
        """The n of the criteria."""
        self.is_rough = self.whole is not whole
        """It scores a proxy, so the last decimal of a likelihood is not worth a fit."""
        self.scores: dict[tuple[int, ...], tuple[float, float]] = {}
        """By the terms of each fitted set, its k and its log-likelihood, which is minus infinity if the fit fails."""
        self.cost = 0.0
        """Of all but those fits."""
        self._scorer: Callable[[Flags], Fits] | None = None

    def extend(self, whole: Model) -> None:
        """To a model with further terms after the present ones."""
        self.whole, self._scorer = proxy(whole), None

    def widths(self) -> Ints:
        """Each term's number of columns."""
        blocks = self.whole.blocks
        spans = Design(blocks, False, {}, levels_of(blocks, self.evaluator.sample.columns)).spans()
        return np.array([len(span) for span in spans], dtype=int)

    def fitted(self) -> Flags:
        members = np.zeros((len(self.scores), len(self.whole.blocks)), dtype=bool)
        for member, terms in zip(members, self.scores, strict=True):
            member[list(terms)] = True
        return members

    def score(self, members: Flags) -> tuple[Floats, Floats]:
        keys = [_key(member) for member in members]
        if new := [place for place, key in enumerate(keys) if key not in self.scores]:
            self.scores.update(zip((keys[place] for place in new), self._fit(members[new]), strict=True))
        k, loglik = np.array([self.scores[key] for key in keys]).reshape(len(keys), 2).T
        return k, loglik

    def fails(self, member: Flags) -> bool:
        return not np.isfinite(self.score(member[None])[1][0])

    def _fit(self, members: Flags) -> list[tuple[float, float]]:
        self._scorer = self._scorer or self.evaluator.scorer(self.whole)
        fits = self._scorer(members)
        failed = fits.failures.any | np.isnan(fits.loglik)
        return list(zip(np.where(failed, 0, fits.k), np.where(failed, -np.inf, fits.loglik), strict=True))

    def estimator(self, near: Flags) -> Estimator:
        """One that is good near the set of terms, whose fit must not fail."""
        return self._by_fitting

    def _by_fitting(self, member: Flags, moves: Moves) -> tuple[Floats, Floats]:
        return self.score(moves.made(member))


class Linearised(Surface):
    """For an engine that gives its working regression, on which all moves are estimated at once."""

    def __init__(self, whole: Model, evaluator: PoolEvaluator, lineariser: Lineariser) -> None:
        super().__init__(whole, evaluator)
        self.columns, self.lineariser = Columns.of(self.whole.blocks, whole.intercept, evaluator.sample), lineariser
        self._held: dict[tuple[int, ...], WorkingFit] = {}
        self._last: tuple[Flags, Estimator] | None = None
        self.is_exact = False
        """Known after the first fit: whether estimates are the true likelihoods."""

    def extend(self, whole: Model) -> None:
        super().extend(whole)
        further = self.whole.blocks[len(self.columns.widths) :]
        self.columns = self.columns.joined(Columns.of(further, whole.intercept, self.evaluator.sample))
        self._last = None

    def widths(self) -> Ints:
        return self.columns.widths

    def working(self, member: Flags) -> WorkingFit:
        """Raises `Failure`."""
        key = _key(member)
        self._held[key] = self._held.pop(key) if key in self._held else self.lineariser(self.columns.design(member))
        if len(self._held) > _FITS_HELD:
            del self._held[next(iter(self._held))]
        self.is_exact = self._held[key].is_exact
        return self._held[key]

    def _fit(self, members: Flags) -> list[tuple[float, float]]:
        scores = []
        for member in members:
            try:
                fit = self.working(member)
            except Failure:
                scores.append((0.0, -np.inf))
            else:
                scores.append((fit.k, fit.loglik))
        return scores

    def estimator(self, near: Flags) -> Estimator:
        reach = np.count_nonzero(near) // _ROUGH_REACH if self.is_rough else 0
        if self._last and (self.is_exact or np.count_nonzero(self._last[0] ^ near) <= reach):
            return self._last[1]
        quadratic = Quadratic(self.columns, self.working(near))
        self.cost += quadratic.rows * quadratic.products.size / 2 / _PRODUCTS_PER_FIT

        def estimate(member: Flags, moves: Moves) -> tuple[Floats, Floats]:
            self.cost += max(quadratic.predictors / 2, 1) / _ESTIMATES_PER_FIT
            return quadratic.estimate(member, moves)

        self._last = near, estimate
        return estimate


def surface_of(whole: Model, evaluator: PoolEvaluator) -> Surface:
    """Of the model's proxy."""
    scored = proxy(whole)
    if lineariser := Guides.of(scored.engine).lineariser(scored, evaluator.sample.only(scored.columns)):
        with suppress(Failure):  # the scorer then gives the cause for each model that it touches
            return Linearised(whole, evaluator, lineariser)
    return Surface(whole, evaluator)


def _key(member: Flags) -> tuple[int, ...]:
    return tuple(np.flatnonzero(member).tolist())
