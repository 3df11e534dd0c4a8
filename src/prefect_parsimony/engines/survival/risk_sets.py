"""The rows at risk at each event, as running totals.

The rows of a stratum stand from the latest time to the earliest, so each risk set is a stretch from its start.
Of d events at one time, the r-th counts each of them as 1 - r / d of a row (Efron, 1977).
"""

from itertools import pairwise

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints


class RiskSets:
    """Arrays have the rows, in `order`, or the events in their last axis."""

    def __init__(self, time: Floats, status: Floats, strata: Ints) -> None:
        self.count = int(strata.max()) + 1
        first = np.full(self.count, np.inf)
        np.minimum.at(first, strata[status > 0], time[status > 0])
        order = np.lexsort((status, -time, strata))
        self.order = order[(time >= first[strata])[order]]
        """Without the rows that left before the first event of their stratum, which tell nothing."""
        time, self.status, strata = time[self.order], status[self.order], strata[self.order]
        self._starts = np.flatnonzero(np.diff(strata, prepend=-1))
        self._spans = [slice(*ends) for ends in pairwise([*self._starts.tolist(), len(strata)])]
        self.events = np.flatnonzero(self.status)
        self.times, self.strata = time[self.events], strata[self.events]
        is_first = (np.diff(self.times, prepend=np.nan) != 0) | (np.diff(self.strata, prepend=-1) != 0)
        self._firsts, self._tie = np.flatnonzero(is_first), is_first.cumsum() - 1
        sizes = np.bincount(self._tie)
        self._before, self._last = self.events[self._firsts] - 1, self.events[self._firsts] + sizes - 1
        self.has_ties = len(sizes) < len(self.events)
        fraction = (np.arange(len(self.events)) - self._firsts[self._tie]) / sizes[self._tie]
        # A risk set is a mixture of the stretch that ends with the tied events and of the one that ends before them.
        self._with, self._without = 1 - fraction, fraction * ~np.isin(self._before + 1, self._starts)[self._tie]

    def running(self, values: Floats, *, backwards: bool = False) -> Floats:
        """Totals that start again in each stratum."""
        totals, step = np.empty_like(values), -1 if backwards else 1
        for span in self._spans:
            np.cumsum(values[..., span][..., ::step], axis=-1, out=totals[..., span][..., ::step])
        return totals

    def totals(self, values: Floats) -> Floats:
        """Per event, over its risk set."""
        running = self.running(values)
        if not self.has_ties:
            return running.take(self.events, axis=-1)
        totals = running.take(self._last[self._tie], axis=-1) * self._with
        totals += running.take(self._before[self._tie], axis=-1) * self._without
        return totals

    def met(self, values: Floats) -> Floats:
        """Per row, the total over the events for which it is at risk. It is the transpose of `totals`."""
        ends = np.zeros((*values.shape[:-1], len(self.order)))
        if self.has_ties:
            ends[..., self._last] = np.add.reduceat(values * self._with, self._firsts, axis=-1)
            ends[..., self._before] += np.add.reduceat(values * self._without, self._firsts, axis=-1)
        else:
            ends[..., self.events] = values
        return self.running(ends, backwards=True)

    def over_ties(self, values: Floats) -> Floats:
        """Per event, the mean over those of its time."""
        means = np.add.reduceat(values, self._firsts, axis=-1) / np.bincount(self._tie)
        return means.take(self._tie, axis=-1)

    def centred(self, columns: Floats) -> Floats:
        """Columns of all the rows, put in order and less their mean in each stratum."""
        columns, sizes = columns.take(self.order, axis=-1), np.diff(self._starts, append=len(self.order))
        columns -= (np.add.reduceat(columns, self._starts, axis=-1) / sizes).repeat(sizes, axis=-1)
        return columns

    def cumulative_hazards(self, hazards: Floats, times: Floats) -> Floats:
        """Per stratum and time, where the rows have these relative hazards. It is that of R's `survfit`."""
        cells = self.strata * (len(times) + 1) + times.searchsorted(self.times)
        firsts = np.flatnonzero(np.diff(cells, prepend=-1))
        steps = np.zeros((*hazards.shape[:-1], self.count * (len(times) + 1)))
        steps[..., cells[firsts]] = np.add.reduceat(1 / self.totals(hazards), firsts, axis=-1)
        return steps.reshape(*hazards.shape[:-1], self.count, -1)[..., :-1].cumsum(axis=-1)
