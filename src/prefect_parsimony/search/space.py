"""The sets of terms that a search may try."""

import math
from dataclasses import dataclass

import numpy as np

from prefect_parsimony.core.arrays import Flags
from prefect_parsimony.core.model import Model
from prefect_parsimony.errors import SpecError, suggestion
from prefect_parsimony.formulas.terms import expand
from prefect_parsimony.spec import CandidateSpec

_MOST_FLAGS = 2**27


@dataclass(frozen=True, eq=False)
class Space:
    whole: Model
    needs: Flags
    """needs[i, j]: term i enters only with its lower-order term j."""
    clashes: Flags
    """clashes[i, j]: the two terms exclude each other."""
    kept: Flags
    most: int

    @classmethod
    def of(cls, whole: Model, entry: CandidateSpec) -> "Space":
        terms = [block.term.members for block in whole.blocks]
        needs = np.array([[other < term for other in terms] for term in terms], dtype=bool).reshape(
            len(terms), len(terms)
        )
        clashes = np.zeros_like(needs)
        for names in entry.exclusive:
            rivals = _named(whole, names, "exclusive")
            clashes |= np.outer(rivals, rivals)
        np.fill_diagonal(clashes, False)
        kept = _named(whole, entry.keep, "keep")
        kept |= needs[kept].any(axis=0)
        space = cls(whole, needs, clashes, kept, len(terms) if entry.max_terms is None else entry.max_terms)
        if space.excess(kept) or not (whole.intercept or space.most):
            raise SpecError("`keep`, with its lower-order terms, leaves no model within `max_terms` and `exclusive`.")
        return space

    def excess(self, member: Flags) -> int:
        """How far a set of terms is from obeying `max_terms` and `exclusive`."""
        return max(int(member.sum()) - self.most, 0) + int(self.clashes[np.ix_(member, member)].sum())

    def allows(self, member: Flags) -> bool:
        return bool(member[self.kept | self.needs[member].any(axis=0)].all()) and not self.excess(member)

    def subsets(self) -> Flags:
        """Every allowed set, those with earlier terms first. Raises `SpecError` at once if there are too many."""
        terms = len(self.kept)
        limit = min(self.whole.engine.most_subsets(self.whole), _MOST_FLAGS // max(terms, 1))
        unbound = ~(self.kept | self.needs.any(axis=1) | self.clashes.any(axis=1))
        if self._choices(int(unbound.sum())) > limit:
            raise self._too_large(limit, exact=bool((unbound | self.kept).all()))
        members, sizes = self.kept[None].copy(), np.array([self.kept.sum()])
        for term in np.flatnonzero(~self.kept):
            may = (sizes < self.most) & members[:, self.needs[term]].all(axis=1)
            may &= ~members[:, self.clashes[term]].any(axis=1)
            if len(members) + may.sum() > limit:
                raise self._too_large(limit, exact=False)
            copies = np.where(may, 2, 1)
            with_term = (np.cumsum(copies) - 2)[may]
            members, sizes = np.repeat(members, copies, axis=0), np.repeat(sizes, copies)
            members[with_term, term] = True
            sizes[with_term] += 1
        return members if self.whole.intercept else members[sizes > 0]

    def _choices(self, terms: int) -> int:
        room = min(self.most - int(self.kept.sum()), terms)
        return 2**terms if room == terms else sum(math.comb(terms, size) for size in range(room + 1))

    def _too_large(self, limit: int, *, exact: bool) -> SpecError:
        size = self._choices(int((~self.kept).sum()))
        shown = f"{size:,}" if size < 10**15 else f"about 10^{round(math.log10(size))}"
        return SpecError(
            f"its {len(self.kept)} terms make {'' if exact else 'up to '}{shown} subsets, past the limit of {limit:,}. "
            "Lower `max_terms`, fix terms with `keep`, list rivals under `exclusive`, drop terms, "
            "or use `search: forward`."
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
