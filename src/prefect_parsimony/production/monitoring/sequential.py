"""Tests that are valid however often they are repeated as the rows come in."""

from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints

_STAKES = 0.8 / 2.0 ** np.arange(8)
_EARLY_BATCHES = 10
_TUNED_AT = 100  # units, near which the confidence sequence is tightest


class EProcess(NamedTuple):
    log: float
    start: int
    """The batch from which it is strongest."""


def evidence(ratios: Floats, batches: Ints, alpha: float, share: float = 1.0) -> EProcess:
    """An e-value against a mean of at most 1, for `ratios` that are never negative.

    Each factor 1 + stake (ratio - 1) then has a mean of at most 1, whatever the tails. By Ville's inequality their
    product ever reaches 1 / alpha with a probability of at most alpha. So does a mixture of such products, here over
    the stakes and over the batch from which they start, so that a long healthy past hides no change. A product has no
    order, so it is the same whenever and in whatever order the outcomes came.

    No factor exceeds 1 / alpha, so one wild value never suffices. Each ratio counts as `share` of an independent one.
    """
    by_batch = [np.bincount(batches, np.log(np.minimum(1 + stake * (ratios - 1), 1 / alpha))) for stake in _STAKES]
    from_each = share * np.array(by_batch)[:, ::-1].cumsum(axis=1)[:, ::-1]
    by_start = np.logaddexp.reduce(from_each) + np.log(_start_weights(from_each.shape[1]) / len(_STAKES))
    return EProcess(float(np.logaddexp.reduce(by_start)), int(by_start.argmax()))


def _start_weights(count: int) -> Floats:
    """Half for the first batch. They sum to less than 1 however many follow."""
    left = np.append(1, 0.5 / np.sqrt(1 + np.arange(count) / _EARLY_BATCHES))
    return np.asarray(-np.diff(left))


def radius(units: float, alpha: float) -> float:
    """Of Robbins's two-sided normal mixture confidence sequence for a mean, in standard deviations of one unit."""
    return float(np.sqrt((units + _TUNED_AT) * np.log((units + _TUNED_AT) / (_TUNED_AT * alpha**2))) / units)
