"""Forward, backward and two-way searches, which stop where R's `step` does."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from prefect_parsimony.core.arrays import Flags
from prefect_parsimony.core.model import Model
from prefect_parsimony.core.pool import Pool
from prefect_parsimony.search.base import Evaluator, Search, member_for
from prefect_parsimony.search.space import Space

_LEAST_GAIN = 1e-7
_FAILURES_LISTED = 5
_NEAR = 30
_STEPS_GUESSED = 10


@dataclass(frozen=True, eq=False)
class Stepwise(Search):
    space: Space
    direction: str
    by: str

    @property
    def whole(self) -> Model:
        return self.space.whole

    def explore(self, evaluator: Evaluator) -> Pool:
        """The models on the path. `both` takes two paths: from the smallest model, and from the full one.

        Models that it had to pass over because they fail are listed too, so that a leak or a separation is seen.
        """
        walker = _Walker(self, evaluator)
        starts = [] if self.direction == "backward" else [self.space.kept]
        full = np.ones_like(self.space.kept)
        full[self.space.line[self.space.curves]] = False
        if self.direction == "backward" or (self.direction == "both" and np.isfinite(walker.value(full))):
            starts.append(full)
        reached = [member for start in starts for member in walker.path(start)]
        visited = {member.tobytes(): member for member in [*reached, *walker.smallest_failures()]}
        members = [member for member in visited.values() if not self.space.excess(member) and self.space.exists(member)]
        passed_over = len(walker.scores) - len(members)
        near = walker.near_best()
        return Pool(self.whole, np.array(members), (), self.direction, max(passed_over, 0), near_misses=near)

    def guess(self) -> Pool:
        terms = len(self.whole.blocks)
        steps = min(terms + 1, _STEPS_GUESSED)
        return Pool(self.whole, np.ones((steps, terms), dtype=bool), search=self.direction, passed_over=steps * terms)

    def offer(self, model: Model) -> Pool | None:
        """It offers more than its path."""
        member = member_for(model, self.whole)
        pool = Pool(self.whole, member[None], search=self.direction)
        return pool if self.space.allows(member) and pool.model(0).identity == model.identity else None

    def neighbours(self, model: Model, pool: Pool, evaluator: Evaluator) -> Flags:
        """The allowed models that add, drop or swap one of the model's terms, if it is of this search."""
        own = member_for(model, self.whole)
        if not (self.whole.extends(model) and own.sum() == len(model.blocks) and self.space.allows(own)):
            return super().neighbours(model, pool, evaluator)
        return self.space.moves(own, swaps=True).made(own)[1:]


class _Walker:
    def __init__(self, search: Stepwise, evaluator: Evaluator) -> None:
        self.search, self.space = search, search.space
        self.scorer = evaluator.scorer(search.whole)
        self.penalty = 2.0 if search.by == "aic" else float(np.log(len(evaluator.sample)))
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
        limit = min(value for value, _ in self.scores.values()) + _NEAR
        near = (np.frombuffer(key, dtype=bool) for key, (value, _) in self.scores.items() if value < limit)
        allowed = [member for member in near if not self.space.excess(member)]
        return np.array(allowed, dtype=bool).reshape(len(allowed), len(self.space.kept))

    def path(self, current: Flags) -> list[Flags]:
        path = [current]
        while (following := self._step(path[-1])) is not None:
            path.append(following)
        return path

    def value(self, member: Flags) -> float:
        self._score([member])
        return self.scores[member.tobytes()][0]

    def _k(self, member: Flags) -> float:
        return self.scores[member.tobytes()][1]

    def _score(self, members: list[Flags]) -> None:
        if new := [member for member in members if member.tobytes() not in self.scores and self.space.exists(member)]:
            fits = self.scorer(np.array(new))
            self.failed += compress(new, fits.failures.any)
            values = np.where(fits.failures.any, np.inf, self.penalty * fits.k - 2 * fits.loglik)
            self.scores |= {m.tobytes(): (float(v), float(k)) for m, v, k in zip(new, values, fits.k, strict=True)}
        self.scores |= {member.tobytes(): (np.inf, 0) for member in members if not self.space.exists(member)}

    def _step(self, current: Flags) -> Flags | None:
        space, direction, value = self.space, self.search.direction, self.value(current)
        toggled = current ^ np.eye(len(current), dtype=bool)
        fewer = [*toggled[current], *(space.with_term(current, line) for line in space.line[current & space.curves])]
        drops = [each for each in fewer if direction != "forward" and space.exists(each) and space.is_complete(each)]
        covered = space.covered(current)
        ready = np.flatnonzero(~covered & ~space.needs[:, ~covered].any(axis=1)).tolist()
        more = [each for term in ready if space.is_complete(each := space.with_term(current, term))]
        adds = [member for member in more if direction != "backward" and not space.excess(member)]
        if excess := space.excess(current):
            moves = [member for member in drops if space.excess(member) < excess] or drops
            self._score(moves)
            return min(moves, key=self.value, default=None)
        self._score(drops + adds)
        if np.isinf(value):  # a start that cannot be fitted: move toward one that can
            return min(drops, key=self.value, default=None) if drops else self._best(adds, value)
        # Like R, first drop a term that the others make redundant.
        idle = [
            member
            for member in drops
            if abs(self._k(member) - self._k(current)) < 1e-6 and np.isfinite(self.value(member))
        ]
        return idle[-1] if idle else self._best(drops + adds, value)

    def _best(self, moves: list[Flags], value: float) -> Flags | None:
        lowest = min(map(self.value, moves), default=np.inf)
        if not lowest < value - _LEAST_GAIN:
            return None
        return next(member for member in moves if self.value(member) <= lowest + _LEAST_GAIN / 2)
