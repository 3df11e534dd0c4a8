"""The exact minimum of b'(H + ridge I)b / 2 - c'b + lasso |b|, for every fit of a stack at once.

This is the active-set method of Osborne, Presnell and Turlach (2000), with several columns entering at a time. Given
the signs of the coefficients, the minimum solves a linear system. A move towards it stops where a coefficient would
change sign, and that column leaves. Once a move is whole, the columns whose gradient exceeds the penalty enter. Unlike
coordinate descent, it is not slowed by collinear columns.
"""

import numpy as np

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.engines.penalised.curvature import Curvature
from prefect_parsimony.schema.failure import Failure

_SLACK = 1 + 1e-9
_MOVES_PER_COLUMN = 50
_FEWEST_ENTERING = 2
_MANY_ACTIVE = 48


def minimise(
    curvature: Curvature, fits: Ints, linear: Floats, lasso: float, ridge: Floats, start: Floats, bounds: Floats
) -> Floats:
    """`linear`, which is c, `ridge` and `start` have a row for each of `fits`.

    `bounds` has one for every fit of the stack, with the only sign that each coefficient may have, or 0.
    """
    if not (lasso or bounds.any()):
        return curvature.solve(fits, np.ones(start.shape, dtype=bool), linear, ridge)
    result, places = np.empty_like(start), np.arange(len(fits))
    current, lowest = start, np.full(len(fits), np.inf)
    signs = np.sign(start)
    for _ in range(_MOVES_PER_COLUMN * (start.shape[1] + 1)):
        right = linear - lasso * signs
        target = curvature.solve(fits, signs != 0, right, ridge)
        current, kept, arrived = _move(current, target, signs)
        if len(arrived) < len(fits) and np.count_nonzero(signs) > _MANY_ACTIVE * len(fits):
            # Columns leave one to a system, so the target with all that cross at zero is taken, if it is lower.
            cut = target * (target * signs > 0)
            values = [
                np.vecdot(each, (curvature.times(each, fits) + ridge[:, None] * each) / 2 - right)
                for each in (cut, current)
            ]
            is_lower = (values[0] < values[1])[:, None]
            current, kept = np.where(is_lower, cut, current), np.where(is_lower, np.sign(cut), kept)
        signs = kept
        if not len(arrived):
            continue
        reached = current[arrived]
        value = -np.vecdot(reached, right[arrived]) / 2
        gradient = linear[arrived] - curvature.times(reached, fits[arrived])
        entering = _entering(gradient * (gradient * bounds[fits[arrived]] >= 0), reached, lasso)
        # The objective falls from one arrival to the next, unless all that is left to gain is rounding.
        done = arrived[~entering.any(axis=1) | (value >= lowest[arrived])]
        signs[arrived], lowest[arrived] = np.sign(reached) + entering, value
        if len(done):
            result[places[done]] = current[done]
            if len(done) == len(places):
                return result
            rest = np.ones(len(places), dtype=bool)
            rest[done] = False
            places, fits, linear, ridge = places[rest], fits[rest], linear[rest], ridge[rest]
            current, signs, lowest = current[rest], signs[rest], lowest[rest]
    raise Failure("not-converged.penalised")


def _entering(gradient: Floats, current: Floats, lasso: float) -> Floats:
    """The signs of the columns that enter, and zero for the others.

    Collinear columns would all enter and then leave one by one, so the steepest may at most double the active set.
    """
    steepness = np.abs(gradient) * (current == 0)
    enters = steepness > lasso * _SLACK
    most = max(int(np.count_nonzero(current)) // len(current), _FEWEST_ENTERING)
    if np.count_nonzero(enters) > most and most < gradient.shape[1]:
        enters &= steepness * _SLACK >= np.partition(steepness, -most, axis=1)[:, -most, None]
    return np.sign(gradient) * enters


def _move(current: Floats, target: Floats, signs: Floats) -> tuple[Floats, Floats, Ints]:
    """The coefficients and signs after the move, and the fits that reached their target."""
    crosses = target * signs < 0
    if not crosses.any():
        return target, signs, np.arange(len(target))
    shares = np.divide(current, current - target, out=np.ones_like(current), where=crosses)
    share = shares.min(axis=1, keepdims=True)
    stays = ~(crosses & (shares <= share * _SLACK))
    return (current + share * (target - current)) * stays, signs * stays, np.flatnonzero(~crosses.any(axis=1))
