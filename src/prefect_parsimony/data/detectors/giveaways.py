"""Columns that give the answer away, because they are written down with the response or after it.

Strength alone proves nothing: a measurement may separate a class, and a law may be nearly exact. Each test looks for
the mark that bookkeeping leaves.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.detectors.arithmetic import find_identities, follows_from
from prefect_parsimony.data.detectors.evidence import Evidence, Variable
from prefect_parsimony.schema.messages import statement

_FEWEST_EVENTS, _MANY_EVENTS = 8, 100
_LOG_LEVEL = np.log(1e-9)
_ROWS_PER_LEVEL, _MOST_LEVELS = 10, 30
_FEWEST_NEIGHBOURS = _FEWEST_TIMES = 20
_NAMED_AS_FOLLOW_UP = re.compile(
    r"(?i)follow.?up|surviv|^time$|^(fu|surv|rfs|pfs|dfs|os|event|obs).?(time|days|weeks|months|years)$|随访|生存"
    r"|(time|days|weeks|months|years).?(observed|(to|until).?(event|death|relapse|failure|churn|default))"
)


@dataclass(frozen=True)
class Giveaway:
    column: str
    sign: str
    """Which mark it bears: `filled`, `repeats`, `numbered`, `follow-up`, `computed`, `sum`, and so on."""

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
    # Zeros of a number often last, so that last year's value honestly foretells nearly all of them.
    slips = bool(evidence.classes)
    if any(_is_filled_for(event, *filling, slips) for filling in _fillings(variable) for event in events):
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


def _fillings(variable: Variable) -> Iterator[tuple[Flags, bool]]:
    """The rows that count as filled in: those without a gap, and those without the one value that stands for it.

    With each comes whether the other rows are plainly blank. An ordinary label may just be the commonest level.
    """
    if not variable.known.all():
        yield variable.known, True
    distinct, sizes = variable.distinct, variable.sizes[: len(variable.distinct)]
    # A flag that is only ever set beside one outcome is common among honest predictors. A flat fee is no flag.
    is_fee = variable.kind == "number" and len(distinct) == 2 and distinct[0] == 0 and distinct[1] > 2
    if (len(distinct) > 2 or is_fee or variable.is_mostly_blank) and sizes.max() >= _FEWEST_EVENTS:
        yield variable.known & (variable.codes != sizes.argmax()), variable.kind != "label" or variable.is_mostly_blank


def _is_filled_for(event: Flags, filled: Flags, is_blank: bool, allows_slips: bool) -> bool:
    """For most events and hardly another row, or for a good part of the events and no other row."""
    events, both, count, rows = event.sum(), (event & filled).sum(), filled.sum(), len(event)
    covered, slips = both / events, count - both
    if covered < (events / rows if is_blank else 0.9):
        return False
    for_most = allows_slips and covered >= 0.7 and slips <= min(0.03 * (rows - events), 0.2 * count)
    only_for_them = covered >= 0.25 and slips <= 0.01 * min(count, rows - events)
    return bool((for_most or only_for_them) and _log_chance(both, events, count, rows) < _LOG_LEVEL)


def _log_chance(both: int, events: int, filled: int, rows: int) -> float:
    """The hypergeometric probability of just this overlap."""

    def ways(total: int, some: int) -> float:
        return float(-np.log(total + 1) - special.betaln(total - some + 1, some + 1))

    return ways(events, both) + ways(rows - events, filled - both) - ways(rows, filled)


def _repeats(variable: Variable, outcomes: np.ndarray) -> bool:
    """Whether a few labels are the outcomes by other names, but for a rare slip."""
    levels, kinds = len(variable.sizes), outcomes.max() + 1
    if levels > min(len(outcomes) / _ROWS_PER_LEVEL, _MOST_LEVELS):
        return False
    table = np.bincount(variable.codes * kinds + outcomes, minlength=levels * kinds).reshape(levels, kinds)
    wrong, by_guessing = len(outcomes) - table.max(axis=1).sum(), len(outcomes) - table.sum(axis=0).max()
    return bool(wrong <= min(0.015 * len(outcomes), 0.06 * by_guessing))


def is_follow_up_of(time: pd.Series, status: pd.Series) -> bool:
    """Whether the values alone show that one of the two outcomes ends the time."""
    variable, codes = Variable.of("", time[status.notna()]), pd.factorize(status.dropna())[0]
    return any(_is_follow_up(variable, codes == event, is_named=False) for event in (0, 1))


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
    if len(np.unique(ended)) < _FEWEST_TIMES or event.mean() > 0.8:
        return False
    first, tenth, quarter, middle = np.quantile(left, [0.005, 0.1, 0.25, 0.5])
    if middle == times.max():  # the study ended on one day for most
        return bool(
            np.mean(ended == middle) <= max(0.02, 2 / len(variable.distinct)) and np.mean(times == middle) > 0.1
        )
    early = int((ended < first).sum())
    if early < max(0.2 * len(ended), _FEWEST_EVENTS) or (ended > quarter).sum() < 2:
        return False
    # Where both outcomes occur they mingle. Numbers of places or of people bring theirs in blocks.
    outcomes = event[np.argsort(times, kind="stable")][early : np.count_nonzero(times <= ended[-1])]
    if np.count_nonzero(np.diff(outcomes)) < 1.3 * outcomes.var() * len(outcomes):
        return False

    def hazard(start: float, stop: float = np.inf) -> float:
        return float(np.sum((ended > start) & (ended <= stop)) / (np.clip(times, start, stop) - start).sum())

    is_abrupt = tenth - first <= 0.5 * (middle - tenth)
    is_steady = early >= _MANY_EVENTS and hazard(first / 2, first) < 1.25 * hazard(0, first / 2)
    return (is_abrupt or is_steady) and (0.3 if is_abrupt else 0.6) <= hazard(quarter) / hazard(0, first) <= 3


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
