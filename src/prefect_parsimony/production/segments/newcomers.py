"""A forecast for a series that is too short for a model, from the series that have one."""

import numpy as np

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.schema.record.planning import Newcomer

_ORIGINS = 4
_UNTESTED_MISS = 0.25


def newcomer(own: Floats, others: Floats, season: int, horizon: int) -> Newcomer:
    """Both have a row for each step. `others` has a column for each series, and no gaps."""
    steps = np.flatnonzero(np.isfinite(own))[-max(season, horizon, 3) :]
    y, total = own[steps], others[steps].sum(axis=1)
    # Balances and temperatures have no shares, and so keep their distance from the others' mean.
    are_amounts = y.min() >= 0 and others[steps].min() >= 0 and total.sum() > 0
    share = y.sum() / total.sum() if are_amounts else 1 / others.shape[1]
    offset = 0.0 if are_amounts else float((y - share * total).mean())
    noise = ((y - offset - share * total) ** 2).sum() / max(len(y) - 1, 1) * (1 + 1 / len(y))
    if not are_amounts:
        changes = others[horizon:] - others[:-horizon]
        noise = max(noise, float(np.mean(changes[-_ORIGINS * horizon :] ** 2)) if len(changes) else 0.0)
    variances = _variances(others, len(steps), horizon) if are_amounts else np.zeros(1)
    return Newcomer(share=share, offset=offset, variances=variances.tolist(), noise=noise)


def _variances(values: Floats, known: int, horizon: int) -> Floats:
    """From each series forecast in the same way at earlier origins, as if it had had only so many steps."""
    rest, misses = values.sum(axis=1, keepdims=True) - values, []
    with np.errstate(all="ignore"):
        for origin in range(len(values) - horizon, known - 1, -horizon)[:_ORIGINS]:
            shares = values[origin - known : origin].sum(axis=0) / rest[origin - known : origin].sum(axis=0)
            later, expected = values[origin : origin + horizon], shares * rest[origin : origin + horizon]
            misses += list((np.abs(later - expected) / expected.mean(axis=0)).T)
    if not (misses := [np.minimum(each, 2) for each in misses if np.isfinite(each).all()]):
        return np.array([_UNTESTED_MISS**2])
    by_step, ahead = np.mean(misses, axis=0), np.arange(horizon)
    slope = max(np.polyfit(ahead, by_step, 1)[0], 0) if horizon > 1 else 0
    return np.asarray(np.pi / 2 * np.maximum(by_step.mean() + slope * (ahead - ahead.mean()), by_step.min()) ** 2)
