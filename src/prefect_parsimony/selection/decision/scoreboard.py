"""Every candidate's scores, gathered from the batches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.engines.pool import Lineup
from prefect_parsimony.evaluation.losses.summary import summarise
from prefect_parsimony.evaluation.scores import Failures, Fits
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.selection.work.batches import Scored, Validated


class SearchOptimism(NamedTuple):
    """Of a search's pick by criterion, and of its model with the lowest CV loss."""

    pick: float = 0.0
    leader: float = 0.0


@dataclass(frozen=True, eq=False)
class Scoreboard:
    lineup: Lineup
    fits: Fits
    """With the failures of cross-validation merged in."""
    validated: tuple[Validated, ...]
    sizes: Floats
    tried: Flags
    """Was sent to cross-validation."""
    cv_mean: Floats
    cv_se: Floats
    separated: Flags
    """In some fold, though not on all the rows."""
    prior: Floats
    sequence: Ints
    entry: Ints
    benchmark: Flags
    optimism: Floats | None = None
    """The optimism of each CV loss, where that could decide between entries."""
    searched: Mapping[int, SearchOptimism] = field(default_factory=dict)
    """The part of it that was measured by repeating searches, by entry."""

    @classmethod
    def of(
        cls, lineup: Lineup, scored: Sequence[Scored], validated: Sequence[Validated], sizes: Floats
    ) -> "Scoreboard":
        count = len(lineup)
        fits = Fits.empty(count)
        for batch in sorted(scored, key=lambda batch: batch.candidates[0]):
            fits.merge(batch.candidates, batch.fits)
        mean, se = np.full((2, count), np.nan)
        tried, separated = np.zeros((2, count), dtype=bool)
        validated = tuple(sorted(validated, key=lambda batch: batch.candidates[0]))
        for each in validated:
            at = each.candidates
            mean[at], se[at] = summarise(each.losses.folds, sizes)
            tried[at], separated[at] = True, each.losses.separated
            fits.failures.merge(at, each.losses.failures)
        mean[fits.failures.any] = se[fits.failures.any] = np.nan
        prior, benchmark = np.ones(count), np.zeros(count, dtype=bool)
        sequence, entry = np.full((2, count), -1, dtype=np.int32)
        for pool, numbers in lineup:
            models = pool.listed or (pool.whole,)
            prior[numbers], entry[numbers] = [model.prior for model in models], [model.entry for model in models]
            benchmark[numbers] = [model.is_benchmark for model in models]
            sequence[numbers] = -1 if pool.whole.sequence is None else pool.whole.sequence
        separated &= ~(fits.failures.any | fits.separated)
        return cls(lineup, fits, validated, sizes, tried, mean, se, separated, prior, sequence, entry, benchmark)

    def without(self, candidates: Flags, failure: Failure) -> "Scoreboard":
        """The board as it would be had these candidates failed."""
        failures = Failures(self.fits.failures.index.copy(), list(self.fits.failures.causes))
        failures.mark(candidates, failure)
        mean, se = (np.where(candidates, np.nan, each) for each in (self.cv_mean, self.cv_se))
        fits = replace(self.fits, failures=failures)
        return replace(self, fits=fits, cv_mean=mean, cv_se=se, separated=self.separated & ~candidates)

    @cached_property
    def ranked(self) -> Flags:
        return ~self.fits.failures.any & np.isfinite(self.fits.loglik) & ~self.fits.separated & ~self.benchmark

    @cached_property
    def size(self) -> Floats:
        """What "simplest" compares: k as a whole number. A model without one comes last."""
        return np.where(np.isnan(self.fits.k), np.inf, np.round(self.fits.k))

    @cached_property
    def redundant(self) -> Flags:
        """Came from a search, and has an aliased column."""
        pools = self.lineup.pools
        return self.fits.aliased & np.repeat([bool(pool.search) for pool in pools], [len(pool) for pool in pools])

    @cached_property
    def weighs(self) -> bool:
        """Whether Akaike and BIC weights are evidence. Over the few models of a stepwise path they are not."""
        return all(pool.search in (None, "subsets") or not self.ranked[at].any() for pool, at in self.lineup)

    @property
    def eligible(self) -> Flags:
        return np.isfinite(self.compared)

    @cached_property
    def compared(self) -> Floats:
        """The losses that the rules compare: with any optimism added, and without the benchmarks."""
        losses = self.cv_mean if self.optimism is None else self.cv_mean + self.optimism
        return np.where(self.benchmark, np.nan, losses) if self.benchmark.any() else losses

    def stacked_in(self, among: Flags) -> Flags:
        """Those of the candidates that are parts of a stack among them."""
        models = {number: self.lineup.model(number) for number in np.flatnonzero(among).tolist()}
        parts = {part.identity for model in models.values() if "stacking" in model.params for part in model.parts}
        return np.isin(np.arange(len(among)), [number for number, model in models.items() if model.identity in parts])

    def losses(self, candidate: int) -> Floats:
        batch = next(batch for batch in self.validated if candidate in batch.candidates)
        return np.asarray(batch.losses.folds[np.flatnonzero(batch.candidates == candidate)[0]])

    def gaps(self, reference: int) -> tuple[Floats, Floats]:
        """Each candidate's mean loss above the reference's, and its standard error, paired fold by fold.

        The losses include any optimism.
        """
        mean, se = np.full((2, len(self.cv_mean)), np.nan)
        baseline = self.losses(reference)
        for batch in self.validated:
            mean[batch.candidates], se[batch.candidates] = summarise(batch.losses.folds - baseline, self.sizes)
        mean[np.isnan(self.cv_mean)] = se[np.isnan(self.cv_mean)] = np.nan
        return mean if self.optimism is None else mean + self.optimism - self.optimism[reference], se
