"""Columns that give the answer away, because they are written down with the response or after it.

Strength alone proves nothing: a measurement may separate a class, and a law may be nearly exact. Each test looks for
the mark that bookkeeping leaves.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from prefect_parsimony.core.arrays import Flags, Floats
from prefect_parsimony.detectors.arithmetic import find_identities, follows_from
from prefect_parsimony.detectors.evidence import Evidence, Variable
from prefect_parsimony.record.messages import statement

_FEWEST_EVENTS = 8
_LOG_LEVEL = np.log(1e-9)
_ROWS_PER_LEVEL, _MOST_LEVELS = 10, 30
_FEWEST_NEIGHBOURS = 20
_NAMED_AS_FOLLOW_UP = re.compile(
    r"(?i)follow.?up|surviv|^time$|^(fu|surv|rfs|pfs|dfs|os|event|obs).?(time|days|weeks|months|years)$|随访|生存"
    r"|(time|days|weeks|months|years).?(observed|(to|until).?(event|death|relapse|failure|churn|default))"
)


@dataclass(frozen=True)
class Giveaway:
    column: str
    sign: str
    """Which mark it bears: `filled`, `repeats`, `numbered`, `follow-up`, `computed`, `sum` or `ratio`."""

    @property
    def reason(self) -> str:
        return statement(f"giveaway.{self.sign}").message


def find_giveaways(evidence: Evidence, *, of_series: bool = False) -> tuple[Giveaway, ...]:
    """The zeros of a series are mostly closed days, which a column may honestly tell in advance."""
    if not evidence.variables:
        return ()
    events = [each for each in _events(evidence) if min(each.sum(), (~each).sum()) >= _FEWEST_EVENTS]
    events = [] if of_series and not evidence.classes else events
    signs = {each.name: sign for each in evidence.variables if (sign := _sign(each, evidence, events))}
    if not evidence.classes:
        signs |= find_identities(evidence.without(signs))
    return tuple(Giveaway(name, sign) for name, sign in signs.items())


def _events(evidence: Evidence) -> Iterator[Flags]:
    """Each class and its absence; for a number, that it is not zero."""
    for rows in evidence.classes or [evidence.response.values == 0]:
        yield ~rows
        if len(evidence.classes) != 2:
            yield rows


def _sign(variable: Variable, evidence: Evidence, events: list[Flags]) -> str | None:
    if any(_is_filled_for(event, filled) for filled in _fillings(variable) for event in events):
        return "filled"
    if not evidence.classes:
        if len(variable.sizes) == 2 and events and _repeats(variable, events[0].astype(int)):
            return "repeats"
        return "computed" if follows_from(variable, evidence.response) else None
    if (variable.kind == "label" or len(variable.sizes) == len(evidence.response.sizes)) and len(evidence.classes) > 1:
        return "repeats" if _repeats(variable, evidence.response.codes) else None
    if _is_numbered_by(variable, evidence.response):
        return "numbered"
    is_named, no_event = bool(_NAMED_AS_FOLLOW_UP.search(variable.name)), evidence.response.codes == 0
    follows_up = (_is_follow_up(variable, event, is_named and not event[no_event].any()) for event in events)
    return "follow-up" if variable.kind == "number" and any(follows_up) else None


def _fillings(variable: Variable) -> Iterator[Flags]:
    """The rows that count as filled in: those without a gap, and those without the one value that stands for it."""
    if not variable.known.all():
        yield variable.known
    if len(variable.distinct) > 2:
        sizes = variable.sizes[: len(variable.distinct)]
        if sizes.max() >= _FEWEST_EVENTS:
            yield variable.known & (variable.codes != sizes.argmax())


def _is_filled_for(event: Flags, filled: Flags) -> bool:
    """For nearly all events and hardly another row, or for a good part of the events and no other row."""
    events, both, count, rows = event.sum(), (event & filled).sum(), filled.sum(), len(event)
    nearly_all = both >= 0.9 * events and count - both <= min(0.03 * (rows - events), 0.2 * count)
    only_those = both >= max(0.25, events / rows) * events and count - both <= 0.01 * min(count, rows - events)
    return bool((nearly_all or only_those) and _log_chance(both, events, count, rows) < _LOG_LEVEL)


def _log_chance(both: int, events: int, filled: int, rows: int) -> float:
    """The hypergeometric probability of just this overlap."""

    def ways(total: int, some: int) -> float:
        return float(-np.log(total + 1) - special.betaln(total - some + 1, some + 1))

    return ways(events, both) + ways(rows - events, filled - both) - ways(rows, filled)


def _repeats(variable: Variable, outcomes: np.ndarray) -> bool:
    """Whether a few labels are the outcomes by other names, but for a slip in a hundred."""
    levels, kinds = len(variable.sizes), outcomes.max() + 1
    if levels > min(len(outcomes) / _ROWS_PER_LEVEL, _MOST_LEVELS):
        return False
    table = np.bincount(variable.codes * kinds + outcomes, minlength=levels * kinds).reshape(levels, kinds)
    wrong, by_guessing = len(outcomes) - table.max(axis=1).sum(), len(outcomes) - table.sum(axis=0).max()
    return bool(wrong <= min(0.01 * len(outcomes), 0.05 * by_guessing))


def _is_follow_up(variable: Variable, event: Flags, is_named: bool) -> bool:
    """A time that ends with the event: events start near zero, and keep their pace once other rows begin to end.

    Where rows leave the study from its first day, values cannot tell that from a predictor that protects. There the
    column must also be named as such a time.
    """
    if len(variable.distinct) < _FEWEST_EVENTS or variable.distinct[0] < 0:
        return False
    times, event = variable.values[variable.known], event[variable.known]
    ended, left = np.sort(times[event]), np.sort(times[~event])
    if min(len(ended), len(left)) < _FEWEST_EVENTS or ended[0] > 0.2 * np.median(left):
        return False
    shorter, z = _shorter(ended, left)
    if z < 4:
        return False
    if shorter >= 0.6 and is_named:
        return True
    first, tenth, quarter, middle = np.quantile(left, [0.005, 0.1, 0.25, 0.5])
    if middle == times.max():  # the study ended on one day for most
        return bool(
            np.mean(ended == middle) <= max(0.02, 2 / len(variable.distinct)) and np.mean(times == middle) > 0.1
        )
    early = int((ended < first).sum())
    if early < max(0.2 * len(ended), _FEWEST_EVENTS) or tenth - first > 0.5 * (middle - tenth):
        return False
    later = int((ended > quarter).sum())
    paces = later / np.maximum(times - quarter, 0).sum(), early / np.minimum(times, first).sum()
    return bool(later >= 2 and paces[0] >= 0.3 * paces[1])


def _shorter(these: Floats, those: Floats) -> tuple[float, float]:
    """The chance that one of these is below one of those, which are sorted, and Mann and Whitney's z for that."""
    below = np.searchsorted(those, these, "left") + np.searchsorted(those, these, "right")
    chance = 1 - below.mean() / 2 / len(those)
    return chance, (chance - 0.5) * np.sqrt(12 * len(these) * len(those) / (len(these) + len(those) + 1))


def _is_numbered_by(variable: Variable, response: Variable) -> bool:
    """An id whose neighbours have its outcome. Measurements that lay so close together would often be equal."""
    steps = np.diff(variable.distinct)
    ties = variable.known.sum() - len(variable.distinct)
    if not variable.is_whole or variable.is_time or (steps == 1).sum() < _FEWEST_NEIGHBOURS + 20 * ties:
        return False
    outcomes = response.codes[variable.known][np.argsort(variable.values[variable.known])]
    by_chance = 1 - np.sum(np.square(np.bincount(outcomes) / len(outcomes)))
    changes, expected = np.count_nonzero(np.diff(outcomes)), by_chance * len(outcomes)
    # An unbroken count may be a dose or a step of time, with an honest effect, so it must nearly sort the outcomes.
    return bool(
        changes < (0.2 if (steps == 1).all() else 0.8) * expected and expected - changes > 5 * expected**0.5 / 1.4
    )
