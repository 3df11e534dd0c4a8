"""Candidates by the thousand: a shared set of terms, and one row of flags per candidate."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, compress
from typing import TYPE_CHECKING

import numpy as np

from prefect_parsimony.data.arrays import Flags, Ints
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.record.basics import Statement

if TYPE_CHECKING:
    from prefect_parsimony.engines.base import Engine


@dataclass(frozen=True, eq=False)
class Pool:
    """Candidates of one engine that it can score together, as when their design matrix is built once."""

    whole: Model
    """Has every term of the pool. For a search, its name is the prefix of its candidates' names."""
    members: Flags
    listed: tuple[Model, ...] = ()
    search: str | None = None
    passed_over: int = 0
    """Models that its search fitted and did not list."""
    notes: tuple[Statement, ...] = ()
    """What its search proved, and what it only searched."""
    near_misses: Flags | None = None
    """The members of those among them that scored near the best."""
    search_cost: float = 0.0
    """What its search spent beside fitting the models that it passed over, in the cost model's fits."""

    def __len__(self) -> int:
        return len(self.members)

    @property
    def engine(self) -> "Engine":
        return self.whole.engine

    @property
    def narrowed(self) -> "Pool":
        """The same candidates. A guided search's finalists use few of its terms, so their design omits the rest."""
        return self.without_idle_terms if self.search == "guided" else self

    @property
    def without_idle_terms(self) -> "Pool":
        """The same candidates, as subsets of only the terms that some of them have."""
        used = np.asarray(self.members.any(axis=0))
        if used.all():
            return self
        whole = replace(self.whole, blocks=tuple(compress(self.whole.blocks, used)))
        return replace(self, whole=whole, members=self.members[:, used], near_misses=None)

    def model(self, member: int) -> Model:
        if self.listed:
            return self.listed[member]
        model = replace(self.whole, blocks=tuple(compress(self.whole.blocks, self.members[member])))
        return replace(model, name=self.whole.name + model.right_side)

    def extending(self, other: Model, members: Flags | None = None) -> Flags:
        """`Model.extends` for each member."""
        members = self.members if members is None else members
        flags = np.full(len(members), self.whole.kind == other.kind and self.whole.intercept >= other.intercept)
        if self.listed and members is self.members:
            return np.array([model.extends(other) for model in self.listed])
        for block in other.blocks:
            flags &= members[:, [own.term.contains(block.term) for own in self.whole.blocks]].any(axis=1)
        return flags

    def part(self, members: Ints | slice) -> "Pool":
        listed = tuple(self.listed[member] for member in np.arange(len(self))[members]) if self.listed else ()
        return replace(self, members=self.members[members], listed=listed)


@dataclass(frozen=True, eq=False)
class Lineup:
    """Every candidate, numbered in the spec's order."""

    pools: tuple[Pool, ...]

    @cached_property
    def starts(self) -> list[int]:
        return list(accumulate(map(len, self.pools), initial=0))

    def __len__(self) -> int:
        return self.starts[-1]

    def __iter__(self) -> Iterator[tuple[Pool, slice]]:
        """Each pool, with the numbers of its candidates."""
        return ((pool, slice(start, start + len(pool))) for pool, start in zip(self.pools, self.starts, strict=False))

    def parts(self, candidates: Iterable[int]) -> Iterator[tuple[Pool, list[int]]]:
        """Some candidates as parts of their pools, each with its numbers in order."""
        numbers = np.sort(np.fromiter(candidates, dtype=int))
        for pool, at in self:
            if len(own := numbers[(numbers >= at.start) & (numbers < at.stop)]):
                yield pool.part(own - at.start), own.tolist()

    def model(self, candidate: int) -> Model:
        pool = bisect_right(self.starts, candidate) - 1
        return self.pools[pool].model(candidate - self.starts[pool])
