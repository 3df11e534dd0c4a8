"""Step halving: the backtracking line search of every Newton method here that fits one model at a time."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
HALVINGS = 30


def halve(at: Callable[[float], T | None], is_enough: Callable[[T, float], bool], tries: int = HALVINGS) -> T | None:
    """The first trial, at a share of 1, 1/2, 1/4 ... of the step, that gains enough for its share.

    `at` gives None where there is no trial.
    """
    for halvings in range(tries):
        share = 0.5**halvings
        if (trial := at(share)) is not None and is_enough(trial, share):
            return trial
    return None
