"""Which of the models that a search has reached go on to cross-validation."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from prefect_parsimony.core.arrays import Flags
from prefect_parsimony.search.guided.climbing import Climber
from prefect_parsimony.search.guided.goals import Goal

_SMALLER_IF_CHEAP = 8
_FAILURES_LISTED = 3
_NEAR = 6.0
_MOST_NEAR = 12


def picks(climber: Climber, goal: Goal, delta: float) -> list[Flags]:
    """The best, and each smaller model in its delta band that no model as small beats. The simplest is last."""
    best = climber.best(goal)
    limit = climber.value(goal, best) + delta
    for member in climber.shrinking(goal, best, climber.surface.estimator(best), straightens=True):
        if not climber.value(goal, member) < limit:
            break
    members = climber.surface.fitted()
    values, sizes = climber.values(goal, members), np.round(climber.surface.score(members)[0])
    found, size = [], np.inf
    for place in np.argsort(values, kind="stable"):
        if values[place] < values.min() + delta and sizes[place] < size:
            found.append(members[place])
            size = sizes[place]
    return found or [best]


def smaller(climber: Climber, goal: Goal, member: Flags, *, cheap: bool) -> Iterator[Flags]:
    """Some of the models on the way down to the smallest, for cross-validation to fall back on."""
    path = list(climber.shrinking(goal, member, climber.surface.estimator(member)))
    count = min(_SMALLER_IF_CHEAP if cheap else 2, len(path))
    for step in range(1, count + 1):
        yield path[step * len(path) // count - 1]


def failures(climber: Climber) -> list[Flags]:
    """The smallest, so that a leak or a separation is seen."""
    return sorted(climber.failures, key=np.count_nonzero)[:_FAILURES_LISTED]


def near_misses(climber: Climber, goals: Sequence[Goal]) -> Flags:
    members = climber.surface.fitted()
    with np.errstate(invalid="ignore"):
        gaps = np.fmin.reduce([(values := climber.values(goal, members)) - values.min() for goal in goals])
    nearest = np.argsort(gaps, kind="stable")[:_MOST_NEAR]
    return members[nearest[gaps[nearest] < _NEAR]]


def in_order(members: Iterable[Flags], terms: int) -> Flags:
    """Each once, from the smallest. Those from before any terms were proposed are padded."""
    padded = np.array([np.pad(member, (0, terms - len(member))) for member in members])
    distinct = np.unique(padded, axis=0)[::-1] if terms else padded[:1]
    return distinct[np.argsort(distinct.sum(axis=1), kind="stable")]
