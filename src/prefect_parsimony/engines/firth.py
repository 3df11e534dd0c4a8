"""Firth's (1993) penalty for separated rows: half the log determinant of the information, which is Jeffreys' prior.

The information vanishes along any direction that separates, so the penalised likelihood has a finite maximum
(Kosmidis and Firth, 2021). The penalty's own curvature is costly, so each step takes the information, and corrects it
by the last few gradients (Nocedal and Wright, Numerical Optimization, algorithm 7.4). Many fits step together.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.schema.formats import before_format

_STEPS = 400
_SECANTS = 6
_SETTLED, _STALLED = 1e-13, 1e-7  # Newton decrements: where a fit stops, and what rounding may leave
_CELLS_AT_ONCE = 2**20


class Slope(NamedTuple):
    """Per fit."""

    height: Floats
    """The penalised log-likelihood, up to a constant."""
    gradient: Floats
    solve: Callable[[Floats], Floats]
    """Divides a vector for each fit by its information."""


Objective = Callable[[Floats, Ints], Slope]
"""At the parameters of the fits with these numbers."""


def is_used() -> bool:
    """Before format 3 a separated candidate failed."""
    return not before_format(3)


def unit_of(weights: Floats) -> float:
    """What counts as one row beside the penalty: the lightest, unless that is far below the others."""
    return max(float(weights.min()), float(weights.mean()) / 100)


def inverted(informations: Floats) -> tuple[Floats, Floats]:
    """Each one's penalty, which is minus infinity unless its determinant is positive, and its inverse."""
    signs, logs = np.linalg.slogdet(informations)
    sound = (signs > 0) & np.isfinite(logs)
    inverses = np.linalg.inv(np.where(sound[:, None, None], informations, np.eye(informations.shape[1])))
    return np.where(sound, logs / 2, -np.inf), inverses


def keep_their_rank(columns: Floats, training: Flags) -> Flags:
    """Per fold, whether none of the orthogonal columns, each a row here, is aliased on its training rows."""
    least = [np.linalg.eigvalsh(own @ own.T)[0] for own in (columns[:, rows] for rows in training)]
    return np.asarray(np.array(least) > 1e-9 * training.shape[1])


@np.errstate(all="ignore")
def maximise(objective: Objective, start: Floats, cells: int) -> tuple[Floats, Flags]:
    """Each fit's parameters, and whether they are a maximum. One fit's largest array has about so many cells."""
    found, settled, step = start.copy(), np.zeros(len(start), dtype=bool), max(_CELLS_AT_ONCE // cells, 1)
    for fits in np.split(np.arange(len(start)), range(step, len(start), step)):
        found[fits], settled[fits] = _maximise_from(objective, start[fits], fits)
    return found, settled


def _maximise_from(objective: Objective, at: Floats, fits: Ints) -> tuple[Floats, Flags]:
    count = len(at)
    heights, decrements, shares = np.full(count, -np.inf), np.full(count, np.inf), np.ones(count)
    gradients, steps = np.zeros((2, *at.shape))
    moves, falls = np.zeros((2, _SECANTS, *at.shape))
    active = np.arange(count)
    for _ in range(_STEPS):
        move = shares[active, None] * steps[active]
        height, gradient, solve = objective(at[active] + move, fits[active])
        promised = np.vecdot(move, gradients[active])
        gains = np.isfinite(height) & (height >= heights[active] + promised / 10 - 1e-13 * (1 + np.abs(height)))
        fall, own = gradients[active] - gradient, active[gains]
        curved = gains & (np.vecdot(move, fall) > promised / 100)
        for history, latest in ((moves, move), (falls, fall)):
            history[:, active[curved]] = np.concatenate([history[1:, active[curved]], latest[None, curved]])
            history[:, active[gains & ~curved]] = 0  # where it is not concave, the old gradients mislead
        step = _corrected(gradient, solve, moves[:, active], falls[:, active])
        at[own] += move[gains]
        heights[own], gradients[own], steps[own] = height[gains], gradient[gains], step[gains]
        decrements[own] = np.vecdot(gradient, step)[gains]
        shares[active] = np.where(gains, 1, shares[active] / 3)
        if not len(active := active[(decrements[active] > _SETTLED) & (shares[active] > 1e-9)]):
            break
    return at, np.abs(decrements) < _STALLED


def _corrected(gradient: Floats, solve: Callable[[Floats], Floats], moves: Floats, falls: Floats) -> Floats:
    """The step. `moves` and the gradient's `falls` over them run from the oldest, and are zero where there is none."""
    curvatures = np.vecdot(moves, falls)[..., None]
    scaled, parts = moves / np.where(curvatures > 0, curvatures, np.inf), []
    for move, fall in zip(scaled[::-1], falls[::-1], strict=True):
        parts.append(np.vecdot(move, gradient)[:, None])
        gradient = gradient - parts[-1] * fall
    step = solve(gradient)
    for move, own, fall, part in zip(moves, scaled, falls, parts[::-1], strict=True):
        step = step + part * move - np.vecdot(fall, step)[:, None] * own
    return step
