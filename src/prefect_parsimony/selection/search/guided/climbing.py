"""Local search: walk on estimates as far as they promise a gain, fit where the walk ends, and estimate again."""

from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.selection.search.guided.goals import Goal
from prefect_parsimony.selection.search.guided.surface import Estimator, Linearised, Surface
from prefect_parsimony.selection.search.space import Moves, Space

_LEAST_GAIN = 1e-7
_MOST_ROUNDS = 30
_MOST_STEPS = 500
_CLOSE_CALLS = 2
_CLOSE = 0.5
_SHAKES = 4
_SHAKEN_IN = 8
_MOST_COLUMNS_AT_A_START = 200


class Climber:
    def __init__(self, space: Space, surface: Surface) -> None:
        self.space, self.surface = space, surface
        self.barred = np.zeros(len(space.kept) + 1, dtype=bool)
        """Terms that made a fit fail, and that no move may add. The last flag is for a move that adds none."""
        self.failures: list[Flags] = []
        """For each of them, the smallest model in which it was seen to."""
        self.random = np.random.default_rng([space.whole.seed, 5])
        self._steps: tuple[Estimator, dict[tuple[Goal, bytes, bytes], tuple[Flags | None, float]]] | None = None

    def extend(self, space: Space) -> None:
        """To a space with further terms after the present ones."""
        further = len(space.kept) - len(self.space.kept)
        self.space, self.barred = space, np.pad(self.barred, (0, further))
        self.failures = [np.pad(member, (0, further)) for member in self.failures]
        self.surface.extend(space.whole)

    def first(self) -> Flags | None:
        """The smallest model that can be fitted."""
        kept = self.space.kept
        smallest = kept[None] if self.space.exists(kept) else self.space.moves(kept, swaps=False).made(kept)[1:]
        found = next((member for member in smallest if not self.surface.fails(member)), None)
        if found is None:
            self.failures.append(smallest[0])
        return found

    def values(self, goal: Goal, members: Flags) -> Floats:
        return goal.of_sets(members, *self.surface.score(members))

    def value(self, goal: Goal, member: Flags) -> float:
        return float(self.values(goal, member[None])[0])

    def estimate(self, estimator: Estimator, goal: Goal, member: Flags) -> float:
        return float(self._estimates(estimator, goal, member, Moves(np.array([-1]), np.array([-1])))[0])

    def best(self, goal: Goal) -> Flags:
        """Of all that were fitted."""
        members = self.surface.fitted()
        values = self.values(goal, members)
        works = np.isfinite(self.surface.score(members)[1])
        return np.asarray(members[np.lexsort([values, ~works])[0]])

    def climb(self, goal: Goal, current: Flags, shunned: Flags | None = None) -> Flags:
        """To a model that no promising move improves. The start's fit must not fail."""
        for _ in range(_MOST_ROUNDS):
            estimator, value = self.surface.estimator(current), self.value(goal, current)
            path = self.walk(estimator, goal, current, shunned)[0]
            if self.surface.fails(path[-1]):
                current = min([current, self._bar_the_cause(path)], key=lambda member: self.value(goal, member))
                continue
            trials = self._trials(estimator, goal, path, shunned)
            better = next((trial for trial in trials if self.value(goal, trial) < value - _LEAST_GAIN), None)
            if better is None:
                break
            current = better
        return current

    def _trials(self, estimator: Estimator, goal: Goal, path: list[Flags], shunned: Flags | None) -> Iterator[Flags]:
        """The path's end, then ever less of it, and then the moves that the estimates could not tell from a gain."""
        steps = len(path) - 1
        while steps:
            yield path[steps]
            steps //= 2
        if isinstance(self.surface, Linearised) and not (self.surface.is_exact or self.surface.is_rough):
            yield from self.nearest(estimator, goal, path[0], _CLOSE_CALLS, _CLOSE, shunned)

    def nearest(
        self, estimator: Estimator, goal: Goal, member: Flags, most: int, margin: float, shunned: Flags | None = None
    ) -> Flags:
        """The best of the models one move away that are estimated to be worse by less than the margin."""
        moves = self._moves(member, shunned, swaps=True)
        values = self._estimates(estimator, goal, member, moves)
        best = np.argsort(values[1:], kind="stable")[:most] + 1
        return moves.only(best[values[best] < values[0] + margin]).made(member)

    def _bar_the_cause(self, path: list[Flags]) -> Flags:
        """Find by bisection the move after which fits fail. Gives the model before it."""
        works, fails = 0, len(path) - 1
        while fails - works > 1:
            middle = (works + fails) // 2
            works, fails = (works, middle) if self.surface.fails(path[middle]) else (middle, fails)
        for term in np.flatnonzero(path[fails] & ~path[works]).tolist():
            alone = self.space.with_term(self.space.kept, term)
            fails_alone = self.space.allows(alone) and self.surface.fails(alone)
            self.failures.append(alone if fails_alone else path[fails])
            self.barred[term] = True
            if fails_alone:
                self.barred[:-1] |= self.space.line == term
        return path[works]

    def restart(self, goal: Goal, starts: Iterable[Flags]) -> None:
        """Walk from each start on the best model's estimates, and climb on from the end that promises most."""
        best = self.best(goal)
        estimator, value = self.surface.estimator(best), self.value(goal, best)
        walks = [self.walk(estimator, goal, start) for start in starts]
        for path, promised in islice(sorted(walks, key=lambda walk: walk[1]), 2):
            if promised < value + _CLOSE and self.value(goal, path[-1]) < value - _LEAST_GAIN:
                self.climb(goal, path[-1])
                return

    def starts(self, goal: Goal, *, backward: bool) -> Iterator[Flags]:
        """What is left when terms are dropped from as full a model as can be, and the best model shaken at random.

        Terms that matter only beside each other are found from there. Where every move costs a fit, there is none.
        """
        if not isinstance(self.surface, Linearised):
            return
        best, open_ = self.best(goal), np.flatnonzero(~self.barred[:-1])
        room = min(self.surface.rows * 2 // 3, _MOST_COLUMNS_AT_A_START)
        if backward:
            full = self.grown(best, self.random.permutation(open_[~self.space.curves[open_]]).tolist(), room)
            yield [full, *self.shrinking(goal, full, self.surface.estimator(best), gains_only=True)][-1]
        for _ in range(1 if self.surface.is_rough else _SHAKES):
            half = self.random.permutation(np.flatnonzero(best))[: np.count_nonzero(best) // 2]
            others = self.random.permutation(open_[~best[open_]])[:_SHAKEN_IN]
            if self.space.exists(shaken := self.grown(self.space.kept, [*half, *others], room)):
                yield shaken

    def grown(self, member: Flags, terms: list[int], columns: float = np.inf) -> Flags:
        """With each of the terms in turn that the space allows, up to so many columns."""
        widths = self.surface.widths()
        for term in terms:
            if widths @ member >= columns:
                break
            if not self.space.covered(member)[term]:
                grown = self.space.with_term(member, term)
                fits = widths @ grown <= columns and not (grown & self.barred[:-1]).any()
                member = grown if fits and self.space.allows(grown) else member
        return member

    def shrinking(
        self, goal: Goal, member: Flags, estimator: Estimator, *, gains_only: bool = False, straightens: bool = False
    ) -> Iterator[Flags]:
        """Ever smaller models, each by the drop that costs least. It `straightens` a curve too, if that costs less."""
        straightens = straightens and bool(self.space.curves.any())
        while True:
            moves = self._moves(member, None, swaps=straightens)
            smaller = moves.into < 0
            if straightens:
                smaller |= (moves.out >= 0) & (self.space.line[moves.out] == moves.into)
            if len((moves := moves.only(smaller)).out) == 1:
                return
            values = self._estimates(estimator, goal, member, moves)
            move = 1 + np.argmin(values[1:], keepdims=True)
            if gains_only and values[0] < values[move[0]]:
                return
            yield (member := moves.only(move).made(member)[0])

    def walk(
        self, estimator: Estimator, goal: Goal, start: Flags, shunned: Flags | None = None
    ) -> tuple[list[Flags], float]:
        """By the best add or drop, or failing those the best swap. Gives the path and the estimate at its end."""
        if self._steps is None or self._steps[0] is not estimator:
            self._steps = estimator, {}
        known, path, seen = self._steps[1], [start], {start.tobytes()}
        closed = self.barred.tobytes() + (b"" if shunned is None else shunned.tobytes())
        while True:
            if (key := (goal, closed, path[-1].tobytes())) not in known:
                known[key] = self._step(estimator, goal, path[-1], shunned)
            following, value = known[key]
            if following is None or following.tobytes() in seen or len(path) > _MOST_STEPS:
                return path, value
            path.append(following)
            seen.add(following.tobytes())

    def _step(
        self, estimator: Estimator, goal: Goal, member: Flags, shunned: Flags | None
    ) -> tuple[Flags | None, float]:
        for swaps in (False, True):
            moves = self._moves(member, shunned, swaps=swaps)
            if swaps:
                moves = moves.only((moves.out >= 0) == (moves.into >= 0))
            values = self._estimates(estimator, goal, member, moves)
            if values.min() < values[0] - _LEAST_GAIN:
                move = np.flatnonzero(values <= values.min() + _LEAST_GAIN / 2)[:1]
                return moves.only(move).made(member)[0], float(values[0])
        return None, float(values[0])

    def _moves(self, member: Flags, shunned: Flags | None, *, swaps: bool) -> Moves:
        moves = self.space.moves(member, swaps=swaps)
        closed = self.barred if shunned is None else self.barred | np.append(shunned, False)
        return moves.only(~closed[moves.into])

    def _estimates(self, estimator: Estimator, goal: Goal, member: Flags, moves: Moves) -> Floats:
        return goal.of_moves(member, moves, *estimator(member, moves))
