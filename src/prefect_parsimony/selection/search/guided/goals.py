"""What a climb minimises: a criterion, and surcharges for the many chances that noise was given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.refitting import too_few_rows
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.search.space import Moves

_IDLE = 1e-6  # so that a term which adds nothing is dropped


@dataclass(frozen=True, eq=False)
class Goal:
    criterion: str
    rows: int
    hurdles: Floats
    """Per term, the least that it must add to twice the log-likelihood, or a curve beyond its line; mostly zero."""
    widths: Ints
    """Per term, the degrees of freedom of that gain, for which the criterion charges already."""
    among: int = 0
    """If not zero, m terms pay a further 2 ln C(among, m), as in the extended BIC (Chen and Chen, 2008)."""

    @cached_property
    def _charges(self) -> Floats:
        """With a last one of zero, for a move that lacks a term."""
        rate = np.log(self.rows) if self.criterion == "bic" else 2.0
        return np.append(np.maximum(self.hurdles - rate * self.widths, _IDLE), 0.0)

    def of_sets(self, members: Flags, k: Floats, loglik: Floats) -> Floats:
        return self._values(k, loglik, members.sum(axis=1)) + members @ self._charges[:-1]

    def of_moves(self, member: Flags, moves: Moves, k: Floats, loglik: Floats) -> Floats:
        terms = np.count_nonzero(member) + (moves.into >= 0) - (moves.out >= 0).astype(int)
        charges = self._charges[:-1] @ member + self._charges[moves.into] - self._charges[moves.out]
        return np.asarray(self._values(k, loglik, terms) + charges)

    def _values(self, k: Floats, loglik: Floats, terms: Ints) -> Floats:
        values = criteria.values(k, loglik, self.rows)[self.criterion]
        if self.among:
            some = np.minimum(terms, self.among // 2)
            choices = -np.log1p(self.among) - special.betaln(self.among - some + 1, some + 1)
            # Toward a saturated model the likelihood has no bound, and BIC would follow it there.
            values = np.where((2 * k > self.rows) & (terms > 1), np.inf, values + 2 * choices)
        return np.where(too_few_rows(k, self.rows) | np.isnan(values), np.inf, values)
