"""Forward, backward and two-way searches, which stop where R's `step` does."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import HasFamily
from prefect_parsimony.engines.search import CandidateSearch, PoolEvaluator, member_for
from prefect_parsimony.selection.pruning import within_directions
from prefect_parsimony.selection.search.guided.surface import surface_of
from prefect_parsimony.selection.search.space import Space

_LEAST_GAIN = 1e-7
_FAILURES_LISTED = 5
_NEAR = 30
_MOST_NEIGHBOURS = 1_000
_STEPS_GUESSED = 10


@dataclass(frozen=True, eq=False)
class Stepwise(CandidateSearch):
    space: Space
    direction: str
    by: str

    @property
    def whole(self) -> Model:
        return self.space.whole

    def explore(self, evaluator: PoolEvaluator) -> Pool:
        """The models on the path. `both` takes two paths: from the smallest model, and from the full one.

        Models that it had to pass over because they fail are listed too, so that a leak is seen.
        """
        walker = _Walker(self, evaluator)
        starts = [] if self.direction == "backward" else [self.space.kept]
        full = np.ones_like(self.space.kept)
        full[self.space.line[self.space.curves]] = False
        if self.direction == "backward" or (self.direction == "both" and np.isfinite(walker.value(full))):
            starts.append(full)
        reached = [member for start in starts for member in walker.path(start)]
        visited = {member.tobytes(): member for member in [*reached, *walker.smallest_failures()]}
        members = np.array(list(visited.values()))
        members = members[(self.space.excess(members) == 0) & self.space.exists(members)]
        members = within_directions(self.space, members, evaluator.sample)
        passed_over = len(walker.scores) - len(members)
        near = walker.near_best()
        return Pool(self.whole, members, (), self.direction, max(passed_over, 0), near_misses=near)

    def guess(self) -> Pool:
        terms = len(self.whole.blocks)
        steps = min(terms + 1, _STEPS_GUESSED)
        return Pool(self.whole, np.ones((steps, terms), dtype=bool), search=self.direction, passed_over=steps * terms)

    def offer(self, model: Model) -> Pool | None:
        """It offers more than its path."""
        member = member_for(model, self.whole)
        pool = Pool(self.whole, member[None], search=self.direction)
        return pool if self.space.allows(member) and pool.model(0).identity == model.identity else None

    def neighbours(self, model: Model, pool: Pool, evaluator: PoolEvaluator) -> Flags:
        """The allowed models that add, drop or swap one of the model's terms, if it is of this search."""
        own = member_for(model, self.whole)
        if not (self.whole.extends(model) and own.sum() == len(model.blocks) and self.space.allows(own)):
            return super().neighbours(model, pool, evaluator)
        moves = self.space.moves(own, swaps=True)
        if len(moves.out) > _MOST_NEIGHBOURS and not (surface := surface_of(self.whole, evaluator)).fails(own):
            k, loglik = surface.estimator(own)(own, moves)  # each will be fitted, and swaps grow as the terms squared
            nearest = np.argsort((_penalty(self, evaluator) * k - 2 * loglik)[1:], kind="stable")[:_MOST_NEIGHBOURS]
            return moves.only(1 + np.sort(nearest)).made(own)
        return moves.made(own)[1:]


def _penalty(search: Stepwise, evaluator: PoolEvaluator) -> float:
    rows = HasFamily.of(search.whole.engine).criteria_rows(evaluator.sample)
    return 2.0 if search.by == "aic" else float(np.log(rows))


class _Walker:
    def __init__(self, search: Stepwise, evaluator: PoolEvaluator) -> None:
        self.search, self.space = search, search.space
        self.scorer = evaluator.scorer(search.whole)
        self.penalty = _penalty(search, evaluator)
        self.scores: dict[bytes, tuple[float, float]] = {}
        self.failed: list[Flags] = []

    def smallest_failures(self) -> list[Flags]:
        smallest: list[Flags] = []
        for member in sorted(self.failed, key=np.count_nonzero):
            if len(smallest) < _FAILURES_LISTED and not any((member >= other).all() for other in smallest):
                smallest.append(member)
        return smallest

    def near_best(self) -> Flags:
        """The scored models that the search allows, and that another criterion might place near the best."""
        limit = min(self.scores.values())[0] + _NEAR
        near = [key for key, (value, _) in self.scores.items() if value < limit]
        members = np.frombuffer(b"".join(near), dtype=bool).reshape(len(near), len(self.space.kept))
        return members[self.space.excess(members) == 0]

    def path(self, current: Flags) -> list[Flags]:
        path = [current]
        while (following := self._step(path[-1])) is not None:
            path.append(following)
        return path

    def value(self, member: Flags) -> float:
        if member.tobytes() not in self.scores:
            self._score(member[None])
        return self.scores[member.tobytes()][0]

    def _score(self, members: Flags) -> tuple[Floats, Floats]:
        """The criterion and k of each. None is fitted twice."""
        whole, length = members.tobytes(), members.shape[1]
        keys = [whole[place * length : (place + 1) * length] for place in range(len(members))]
        is_new, exists = np.array([key not in self.scores for key in keys], dtype=bool), self.space.exists(members)
        if not exists.all():
            self.scores |= dict.fromkeys(compress(keys, ~exists), (np.inf, 0))
        if (is_new := is_new & exists).any():
            fits = self.scorer(members[is_new])
            self.failed += list(members[is_new][fits.failures.any])
            values = np.where(fits.failures.any, np.inf, self.penalty * fits.k - 2 * fits.loglik)
            self.scores.update(
                zip(compress(keys, is_new.tolist()), zip(values.tolist(), fits.k.tolist(), strict=True), strict=True)
            )
            if is_new.all():
                return values, fits.k
        values, k = np.array([self.scores[key] for key in keys]).reshape(-1, 2).T
        return values, k

    def _drops(self, current: Flags) -> Flags:
        space = self.space
        if self.search.direction == "forward":
            return current[None][:0]
        without = current & (np.arange(len(current)) != np.flatnonzero(current)[:, None])
        fewer = np.vstack([without, space.with_term(current, space.line[current & space.curves])])
        return fewer[space.exists(fewer) & space.is_complete(fewer)]

    def _adds(self, current: Flags) -> Flags:
        space = self.space
        if self.search.direction == "backward":
            return current[None][:0]
        more = space.with_term(current, space.ready(current))
        return more[space.is_complete(more) & (space.excess(more) == 0)]

    def _step(self, current: Flags) -> Flags | None:
        value, drops = self.value(current), self._drops(current)
        size = self.scores[current.tobytes()][1]
        if excess := self.space.excess(current):
            nearer = drops[self.space.excess(drops) < excess]
            moves = nearer if len(nearer) else drops
            return moves[self._score(moves)[0].argmin()].copy() if len(moves) else None
        moves = np.vstack([drops, self._adds(current)])
        values, k = self._score(moves)
        if np.isinf(value) and len(drops):  # a start that cannot be fitted: move toward one that can
            return drops[values[: len(drops)].argmin()].copy()
        # Like R, first drop a term that the others make redundant.
        if len(idle := np.flatnonzero(((np.abs(k - size) < 1e-6) & np.isfinite(values))[: len(drops)])):
            return drops[idle[-1]].copy()
        if not (lowest := values.min(initial=np.inf)) < value - _LEAST_GAIN:
            return None
        return moves[np.argmax(values <= lowest + _LEAST_GAIN / 2)].copy()
