"""One version's outcomes against its promise: loss, coverage and calibration, each with a sequential test."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.production.monitoring import sequential
from prefect_parsimony.production.monitoring.looks import FEWEST_ROWS, Cause, VersusPromise
from prefect_parsimony.production.monitoring.promise import Promise

FALSE_ALARMS = 0.05
_SHARES: dict[Cause, float] = {"loss": 0.8, "coverage": 0.1, "calibration": 0.1}
_MORE_MISSES = 1.5  # times the promised share, below which intervals are not wrong enough to matter
_SMALL_BIAS = 0.2  # of a typical miss, or of the mean where totals add up


@dataclass(frozen=True, eq=False)
class Outcomes:
    """The scored rows of one version whose outcomes have come."""

    rows: Sample
    predicted: Floats
    batches: Ints
    """Each row's, counted from the version's first."""
    units: Ints
    """Rows that share one, from 0 on, are not independent."""
    share: float = 1.0
    """Of an independent observation, which each unit counts as."""
    missed: Floats | None = None
    """1 outside the row's interval, 0 inside, and NaN without one."""


@dataclass(frozen=True, eq=False)
class VersionPerformance:
    outcomes: Outcomes
    promise: Promise
    level: float
    """Of the intervals."""
    models: int = 1
    """Those that share the allowance of false alarms."""

    def comparisons(self, raised: frozenset[Cause] = frozenset()) -> dict[Cause, VersusPromise]:
        """An alarm that was `raised` stands until its evidence is gone, so that it does not come and go."""
        tests = {"loss": self._loss, "coverage": self._coverage, "calibration": self._calibration}
        # Half of each allowance is for a promise that was too good by chance, and half for the new rows.
        found = {
            cause: tests[cause](FALSE_ALARMS * share / self.models / 2, cause in raised)
            for cause, share in _SHARES.items()
        }
        return {cause: each for cause, each in found.items() if each}

    def by_batch(self) -> pd.DataFrame:
        """Totals for each batch, from which the figures of any period follow."""
        own, weights = self.outcomes, self.outcomes.rows.prior_weights / self.outcomes.rows.prior_weights.mean()
        missed = np.full(len(weights), np.nan) if own.missed is None else own.missed
        totals = {
            "rows": 1,
            "weight": weights,
            "ratio": weights * self._losses / self._promised,
            "actual": weights * self._claims[0],
            "predicted": weights * self._claims[1],
            "intervals": np.isfinite(missed),
            "missed": missed,
        }
        return pd.DataFrame(totals).groupby(own.batches).sum()

    def _loss(self, alpha: float, is_raised: bool) -> VersusPromise:
        weights, promised = self.outcomes.rows.prior_weights, self._promised
        losses = self._by_unit(self._losses, weights)
        # Folds that met none of a heavy tail understate their error, which the new rows' own spread then shows.
        error = max(self.promise.score.se / promised, _variation(losses, self._tested) / np.sqrt(self._tested))
        limit = promised * np.exp(min(-special.ndtri(alpha) * error, 10))
        return self._tested_by_betting(losses / limit, alpha, is_raised, promised, self._losses, weights)

    def _coverage(self, alpha: float, is_raised: bool) -> VersusPromise | None:
        if (missed := self.outcomes.missed) is None or not (known := np.isfinite(missed)).any():
            return None
        promised = min(self.promise.missed(self.level), 0.99)
        # The share that conformal intervals miss, given the rows that calibrated them, has a beta distribution.
        by_chance = special.betainccinv(promised * self._tested + 1, (1 - promised) * self._tested, alpha)
        ratios = self._by_unit(np.nan_to_num(missed), known.astype(float)) / max(by_chance, _MORE_MISSES * promised)
        held = 1 - np.nan_to_num(missed)
        return self._tested_by_betting(ratios, alpha, is_raised, 1 - promised, held, known.astype(float))

    def _calibration(self, alpha: float, is_raised: bool) -> VersusPromise:
        """The mean outcome against the mean prediction. Without a promised bias it is only measured."""
        own, weights, miss = self.outcomes, self.outcomes.rows.prior_weights, self.promise.typical_miss
        actual, predicted = (float(np.average(each, weights=weights)) for each in self._claims)
        if (bias := self.promise.bias) is None:
            return VersusPromise(promised=predicted, found=actual, is_worse=False)
        gaps = self._by_unit(self._claims[0] - self._claims[1], weights)
        deviation = max(float(gaps.std()), miss * np.sqrt(len(gaps) / len(weights)))
        adds_up = self.promise.accuracy and self.promise.accuracy.total
        allowed = abs(bias) + _SMALL_BIAS * (min(miss, abs(predicted)) if adds_up else miss)
        allowed -= special.ndtri(alpha / 2) * deviation / np.sqrt(self._tested)
        allowed += 0 if is_raised else deviation * sequential.radius(own.share * len(gaps), alpha)
        return VersusPromise(
            promised=predicted, found=actual, is_worse=bool(abs(actual - predicted) > allowed + self._rounding)
        )

    def _tested_by_betting(
        self, ratios: Floats, alpha: float, is_raised: bool, promised: float, values: Floats, weights: Floats
    ) -> VersusPromise:
        """An alarm gives the mean of the `values` that raised it, which a healthy past would hide."""
        evidence = sequential.evidence(ratios, self._first_batches, alpha, self.outcomes.share)
        is_worse = bool(evidence.log >= (0 if is_raised else -np.log(alpha)))
        recent = weights * (self.outcomes.batches >= evidence.start)
        latest = int(np.count_nonzero(recent))
        if is_worse and FEWEST_ROWS <= latest < np.count_nonzero(weights):
            return VersusPromise(
                promised=promised, found=np.average(values, weights=recent), is_worse=True, latest=latest
            )
        return VersusPromise(promised=promised, found=np.average(values, weights=weights), is_worse=is_worse)

    def _by_unit(self, values: Floats, weights: Floats) -> Floats:
        """Totals whose plain mean is the rows' weighted mean."""
        totals = np.bincount(self.outcomes.units, weights * values)
        return np.asarray(totals * len(totals) / weights.sum())

    @cached_property
    def _first_batches(self) -> Ints:
        first = np.full(self.outcomes.units.max() + 1, self.outcomes.batches.max())
        np.minimum.at(first, self.outcomes.units, self.outcomes.batches)
        return first

    @cached_property
    def _tested(self) -> float:
        """The independent observations behind the promise, if its rows were as clustered as these."""
        return max(self.promise.rows * self.outcomes.share * len(self._first_batches) / len(self.outcomes.rows), 2)

    @cached_property
    def _rounding(self) -> float:
        return 1e-7 * (float(np.abs(self.outcomes.predicted).mean()) or 1.0)

    @cached_property
    def _promised(self) -> float:
        """A perfect fit is not held to its rounding errors."""
        return max(self.promise.score.mean, self._rounding**2)

    @cached_property
    def _losses(self) -> Floats:
        """An outcome that the model called impossible counts as a very bad row, and not as an infinite one."""
        losses = self.promise.loss.rows(self.outcomes.rows, self.outcomes.predicted)
        finite = np.isfinite(losses)
        return np.where(finite, np.maximum(losses, 0), losses[finite].max(initial=100 * self._promised))

    @cached_property
    def _claims(self) -> tuple[Floats, Floats]:
        rows = self.outcomes.rows
        claims = rows.target.claims(rows, self.outcomes.predicted, False)
        return claims.actual, claims.expected


def _variation(losses: Floats, tested: float) -> float:
    """The coefficient of variation, winsorised where `tested` rows would end, so that one wild row hides nothing."""
    kept = np.minimum(losses, np.quantile(losses, 1 - 1 / min(tested, len(losses)), method="lower"))
    return float((kept / kept.mean()).std()) if kept.any() else 0.0
