"""Which of the models that a search has reached go on to cross-validation."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

import numpy as np

from prefect_parsimony.data.arrays import Flags
from prefect_parsimony.selection.search.guided.climbing import Climber
from prefect_parsimony.selection.search.guided.goals import Goal

_RUNNERS_UP = 4
_FAILURES_LISTED = 3
_MARGIN = 0.5  # for the error of an estimate
_NEAR = 6.0
_MOST_NEAR = 12


def picks(climber: Climber, goal: Goal, delta: float) -> list[Flags]:
    """The best, and each smaller model in its delta band that no model as small beats. The simplest is last."""
    best = climber.best(goal)
    estimator = climber.surface.estimator(best)
    limit = climber.estimate(estimator, goal, best) + delta + (0 if climber.surface.is_rough else _MARGIN)
    path = climber.shrinking(goal, best, estimator, straightens=True)
    band = list(takewhile(lambda member: climber.estimate(estimator, goal, member) < limit, path))
    for member in band[-1:] if climber.surface.is_rough else band:
        climber.surface.score(member[None])
    members = climber.surface.fitted()
    values, sizes = climber.values(goal, members), np.round(climber.surface.score(members)[0])
    found, size = [], np.inf
    for place in np.argsort(values, kind="stable"):
        if values[place] < values.min() + delta and sizes[place] < size:
            found.append(members[place])
            size = sizes[place]
    return found or [best]


def runners_up(climber: Climber, goal: Goal, delta: float) -> Flags:
    """The best model's best neighbours in its delta band. One of them often leads in cross-validation."""
    best = climber.best(goal)
    return climber.nearest(climber.surface.estimator(best), goal, best, _RUNNERS_UP, delta)


def smaller(climber: Climber, goal: Goal, most: int) -> Iterator[Flags]:
    """Some of the models on the way down from the best to the smallest, for cross-validation to fall back on."""
    best = climber.best(goal)
    path = list(climber.shrinking(goal, best, climber.surface.estimator(best)))
    count = min(most, len(path))
    for step in range(1, count + 1):
        yield path[step * len(path) // count - 1]


def failures(climber: Climber) -> list[Flags]:
    """The smallest, so that a leak is seen."""
    smallest = sorted(climber.failures, key=np.count_nonzero)[:_FAILURES_LISTED]
    return [member for member in smallest if member.sum() == smallest[0].sum()]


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
