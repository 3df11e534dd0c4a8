"""The sets of terms that a search may try."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Ints
from prefect_parsimony.data.formulas.terms import expand
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import ScoresInBulk
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.formula.expressions import Expression
from prefect_parsimony.schema.spec import CandidateSpec

_MOST_FLAGS = 2**27


class Moves(NamedTuple):
    """Per move, the term that leaves and the term that enters; -1 for none."""

    out: Ints
    into: Ints

    def only(self, moves: Flags | Ints) -> "Moves":
        return Moves(self.out[moves], self.into[moves])

    def made(self, member: Flags) -> Flags:
        """The set of terms that each move leads to."""
        members, numbers = np.tile(np.append(member, False), (len(self.out), 1)), np.arange(len(self.out))
        members[numbers, self.out], members[numbers, self.into] = False, True
        return members[:, :-1]


@dataclass(frozen=True, eq=False)
class Space:
    whole: Model
    needs: Flags
    """needs[i, j]: term i enters only with its lower-order term j, or with a curve in j's place."""
    clashes: Flags
    """clashes[i, j]: the two terms exclude each other."""
    kept: Flags
    """The smallest model. A curve may take the place of a kept line."""
    most: int
    line: Ints
    """For a curve, the term that it may stand in for; for any other term, itself."""

    @classmethod
    def of(cls, whole: Model, entry: CandidateSpec) -> "Space":
        terms = [block.term for block in whole.blocks]
        plain = [term.members if term.smoothed is None else frozenset([term.smoothed]) for term in terms]
        places: dict[frozenset[Expression], int] = {}
        for place in sorted(range(len(terms)), key=lambda place: terms[place].smoothed is not None):
            places.setdefault(plain[place], place)
        line = np.array([places[members] for members in plain], dtype=int)
        needs = np.zeros((len(terms), len(terms)), dtype=bool)
        for place, term in enumerate(terms):
            if len(term.factors) > 1:
                needs[place, [lower for members, lower in places.items() if members < term.members]] = True
        clashes = line[:, None] == line
        for names in entry.exclusive:
            rivals = _named(whole, names, "exclusive")
            rivals |= rivals[line]
            clashes |= np.outer(rivals, rivals)
        np.fill_diagonal(clashes, False)
        kept = _named(whole, entry.keep, "keep")
        kept |= needs[kept].any(axis=0)
        kept[line[kept & (line != np.arange(len(line)))]] = False
        space = cls(whole, needs, clashes, kept, len(terms) if entry.max_terms is None else entry.max_terms, line)
        if space.excess(kept) or not (whole.intercept or space.most):
            raise SpecError("`keep`, with its lower-order terms, leaves no model within `max_terms` and `exclusive`.")
        return space

    @cached_property
    def curves(self) -> Flags:
        """The terms that stand in for another."""
        return np.asarray(self.line != np.arange(len(self.line)))

    @cached_property
    def _dependants(self) -> Ints:
        return np.flatnonzero(self.needs.any(axis=1))

    @cached_property
    def _pairs(self) -> tuple[tuple[Ints, ...], tuple[Ints, ...]]:
        """Of a term and one that it needs, and of two that clash."""
        return np.nonzero(self.needs), np.nonzero(self.clashes)

    def covered(self, members: Flags) -> Flags:
        """The terms of a set, or of each of several, with the lines that their curves stand in for."""
        covered = members.copy()
        *sets, found = np.nonzero(members[..., self.curves])
        covered[(*sets, self.line[self.curves][found])] = True
        return covered

    def excess(self, members: Flags) -> Ints:
        """How far each set of terms is from obeying `max_terms` and `exclusive`."""
        one, other = self._pairs[1]
        clashes = (members[..., one] & members[..., other]).sum(axis=-1)
        return np.asarray(np.maximum(members.sum(axis=-1) - self.most, 0) + clashes)

    def is_complete(self, members: Flags) -> Flags:
        """Whether each has the kept terms, and the lower-order terms of its own."""
        (term, lower), covered = self._pairs[0], self.covered(members)
        return np.asarray(
            covered[..., self.kept].all(axis=-1) & (members[..., term] <= covered[..., lower]).all(axis=-1)
        )

    def ready(self, member: Flags) -> Ints:
        """The terms that the set does not cover, and whose lower-order terms it does."""
        (term, lower), absent = self._pairs[0], ~self.covered(member)
        absent[term[absent[lower]]] = False
        return np.flatnonzero(absent)

    def allows(self, member: Flags) -> bool:
        return bool(self.is_complete(member)) and not self.excess(member)

    def exists(self, members: Flags) -> Flags:
        return np.asarray(self.whole.intercept | members.any(axis=-1))

    def with_term(self, member: Flags, term: int | Ints) -> Flags:
        """The set with the term and the lower-order terms that it lacks, and without the term's other form.

        For several terms, one such set each.
        """
        grown = np.asarray(self.needs[term] & ~self.covered(member))
        grown |= member & (self.line != self.line[term, None]) if self.curves.any() else member
        np.put_along_axis(grown, np.asarray(term)[..., None], True, axis=-1)
        return grown

    def moves(self, member: Flags, *, swaps: bool) -> Moves:
        """From an allowed set to the others: staying put, then every drop and add, and then every swap."""
        inside, required = np.flatnonzero(member), self.kept | self.needs[member].any(axis=0)
        lines, clashes = self.line[inside], self.clashes[inside]
        spare = ~(required[inside] | required[lines])
        ready = ~member
        ready[self._dependants] &= ~(self.needs[self._dependants] & ~self.covered(member)).any(axis=1)
        clashing = clashes.sum(axis=0)
        drops = inside[spare] if self.whole.intercept or len(inside) > 1 else inside[:0]
        adds = np.flatnonzero(ready & (clashing == 0)) if len(inside) < self.most else inside[:0]
        out, into = [np.append(-1, drops), np.full(len(adds), -1)], [np.full(len(drops) + 1, -1), adds]
        if swaps:
            reforms = (lines[:, None] == self.line) & ~(required & self.curves)[inside, None]
            may = ready & (clashing == clashes) & ~self.needs[:, lines].T & (spare[:, None] | reforms)
            leaving, entering = np.nonzero(may)
            out.append(inside[leaving])
            into.append(entering)
        return Moves(np.concatenate(out), np.concatenate(into))

    def most_subsets(self) -> int:
        """An upper bound on the number of allowed sets."""
        return self._choices(int((~self.kept).sum()))

    def subsets(self) -> Flags:
        """Every allowed set, those with earlier terms first. Raises `SpecError` at once if there are too many."""
        terms = len(self.kept)
        limit = min(ScoresInBulk.of(self.whole.engine).most_subsets(self.whole), _MOST_FLAGS // max(terms, 1))
        unbound = ~(self.kept | self.needs.any(axis=1) | self.clashes.any(axis=1))
        if self._choices(int(unbound.sum())) > limit:
            raise self._too_large(limit, exact=bool((unbound | self.kept).all()))
        members, sizes = self.kept[None].copy(), np.array([self.kept.sum()])
        for term in sorted(np.flatnonzero(~self.kept), key=lambda term: self.needs[term].sum() > 0):
            replaces = bool(self.kept[self.line[term]])
            clashes = self.clashes[term].copy()
            if replaces:
                clashes[self.line[term]] = False
            may = (sizes - replaces < self.most) & ~members[:, clashes].any(axis=1)
            for lower in np.flatnonzero(self.needs[term]):
                may &= members[:, self.line == lower].any(axis=1)
            if len(members) + may.sum() > limit:
                raise self._too_large(limit, exact=False)
            copies = np.where(may, 2, 1)
            with_term = (np.cumsum(copies) - 2)[may]
            members, sizes = np.repeat(members, copies, axis=0), np.repeat(sizes, copies)
            members[with_term, self.line[term]] = False
            members[with_term, term] = True
            sizes[with_term] += not replaces
        return members if self.whole.intercept else members[sizes > 0]

    def _choices(self, terms: int) -> int:
        room = min(self.most - int(self.kept.sum()), terms)
        return 2**terms if room == terms else sum(math.comb(terms, size) for size in range(room + 1))

    def _too_large(self, limit: int, *, exact: bool) -> SpecError:
        size = self.most_subsets()
        shown = f"{size:,}" if size < 10**15 else f"about 10^{round(math.log10(size))}"
        return SpecError(
            f"its {len(self.kept)} terms make {'' if exact else 'up to '}{shown} subsets, past the limit of {limit:,}. "
            "Lower `max_terms`, fix terms with `keep`, list rivals under `exclusive`, drop terms, "
            "or use `search: guided`."
        )


def _named(whole: Model, names: tuple[str, ...], key: str) -> Flags:
    """The terms that `names` spell, as formulas do or as bare column names."""
    flags = np.zeros(len(whole.blocks), dtype=bool)
    labels = [label.strip("`") for label in whole.terms]
    members = [block.term.members for block in whole.blocks]
    for name in names:
        if name in labels:
            flags[labels.index(name)] = True
            continue
        try:
            flags[[members.index(term.members) for term in expand(f"~ 0 + {name}").terms]] = True
        except (SpecError, ValueError):
            raise SpecError(f"`{key}` names {name!r}, which is not a term.{suggestion(name, whole.terms)}") from None
    return flags
