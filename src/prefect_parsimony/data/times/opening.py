"""The times of the week at which a series has rows, such as a shop's opening hours."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.arrays import Flags, Ints
from prefect_parsimony.schema.errors import SpecError

DAY = 1_440
"""In minutes, as all spans here."""
WEEK = 7 * DAY
MONDAY = pd.Timestamp("1970-01-05")

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_CLOCK = "(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"
_CLAUSE = re.compile(rf"({'|'.join(_DAYS)})(?:-({'|'.join(_DAYS)}))?((?: +{_CLOCK}(?:-{_CLOCK})?)*)")
_RARELY = 0.15  # a time that has a row no more often than this is closed
_BY_CHANCE = 0.05
_LATELY = 3  # a time that had a row in so many of the latest weeks has opened
_MOST_MINUTES = 5_000_000


@dataclass(frozen=True)
class Opening:
    step: int
    slots: tuple[int, ...]
    """The open times, after Monday's midnight. With a step of a day, the time of day plays no part."""

    @classmethod
    def parse(cls, text: str, step: float) -> "Opening":
        """From text such as `mon-fri 09:00-17:00, sat 09:00-12:00`. Raises `SpecError`."""
        clauses = [_CLAUSE.fullmatch(clause.strip()) for clause in text.split(",")]
        if step < 1 or step % 1 or DAY % step or not all(c and not (c[3] and step == DAY) for c in clauses):
            raise SpecError(
                f"data.frequency: cannot read {text.strip()!r}. Open times follow a step of a day or less, as in "
                "`day, mon-sat` or `hour, mon-fri 09:00-17:00, sat 09:00-12:00`."
            )
        slots: set[int] = set()
        for first, last, hours in (clause.groups() for clause in clauses if clause):
            start = _DAYS.index(first)
            for day in range(start, start + (_DAYS.index(last or first) - start) % 7 + 1):
                for span in hours.split() or ["00:00-23:59"]:
                    since, until = (int(each[:-3]) * 60 + int(each[-2:]) for each in (span.split("-") * 2)[:2])
                    minutes = range(since, since + (until - since) % DAY + 1, int(step))
                    slots.update((day * DAY + minute) % WEEK for minute in minutes)
        return cls(int(step), tuple(sorted(slots)))

    @classmethod
    def of(cls, times: pd.DatetimeIndex, step: int) -> "Opening | None":
        """What sorted times on a grid of this step show; None if nothing is closed."""
        minutes = _minutes(times, step)
        if DAY % step or minutes[-1] - minutes[0] > _MOST_MINUTES * step:
            return None
        grid = np.arange(minutes[0], minutes[-1] + 1, step)
        seen = np.isin(grid, minutes)
        days = np.unique(grid // DAY)
        closed_days = _closed(days % 7, np.isin(days, minutes // DAY))
        is_open = ~np.isin(grid // DAY % 7, closed_days)
        closed_hours = _closed(grid[is_open] % DAY, seen[is_open])
        is_open &= ~np.isin(grid % DAY, closed_hours)
        week = np.arange(minutes[0] % step, WEEK, step)
        closed = np.isin(week // DAY, closed_days) | np.isin(week % DAY, closed_hours)
        closed |= np.isin(week, _closed(grid[is_open] % WEEK, seen[is_open]))
        return cls(step, tuple(week[~closed].tolist())) if closed.any() and not closed.all() else None

    def __str__(self) -> str:
        clauses = []
        for hours, same in groupby(range(7), self._hours):
            first, *others = (_DAYS[day] for day in same)
            if hours:
                spans = np.split(np.array(hours), np.flatnonzero(np.diff(hours) > self.step) + 1)
                spelled = ("-".join(f"{m // 60:02}:{m % 60:02}" for m in np.unique(each[[0, -1]])) for each in spans)
                clauses.append(" ".join(["-".join([first, *others[-1:]]), *(spelled if self.step < DAY else ())]))
        return ", ".join(clauses)

    @property
    def season(self) -> int:
        """The steps in a day if all open days have the same hours, and otherwise in a week."""
        hours, *others = set(filter(None, map(self._hours, range(7))))
        return len(self.slots) if others or len(hours) == 1 else len(hours)

    def steps_in(self, steps: int) -> int:
        """The open steps in a day or a week that is given in all its steps. Any other number stays as it is."""
        return {DAY: self.season, WEEK: len(self.slots)}.get(steps * self.step, steps) if steps > 1 else steps

    def clock(self, times: pd.DatetimeIndex) -> Ints:
        """The open steps since 1970. A closed time counts as the next open one."""
        weeks, minutes = np.divmod(_minutes(times, self.step), WEEK)
        return np.asarray(weeks * len(self.slots) + np.searchsorted(self.slots, minutes))

    def is_closed(self, times: pd.DatetimeIndex) -> Flags:
        return ~np.isin(_minutes(times, self.step) % WEEK, self.slots)

    def after(self, time: pd.Timestamp, steps: Ints) -> pd.DatetimeIndex:
        start = pd.DatetimeIndex([time])
        weeks, places = np.divmod(self.clock(start) - self.is_closed(start) + steps, len(self.slots))
        return time + pd.to_timedelta(weeks * WEEK + np.take(self.slots, places) - _minutes(start, self.step), "min")

    def _hours(self, day: int) -> tuple[int, ...]:
        return tuple(slot % DAY for slot in self.slots if slot // DAY == day)


WEEKDAYS = Opening.parse("mon-fri", DAY)


def _minutes(times: pd.DatetimeIndex, step: int) -> Ints:
    minutes = np.asarray((times - MONDAY) // pd.Timedelta(minutes=1))
    return minutes - minutes % DAY if step == DAY else minutes


def _closed(places: Ints, seen: Flags) -> Ints:
    """The places in a cycle that have a row too rarely for chance, by a binomial test against the other places."""
    rounds = pd.Series(seen).groupby(places)
    hits, tries = rounds.sum(), rounds.size()
    lately = rounds.tail(_LATELY).groupby(pd.Series(places)).sum() == _LATELY
    rare = ((hits <= _RARELY * tries) | ((hits == 1) & (tries > 3))) & ~lately
    usual = (hits[~rare].sum() + 1) / (tries[~rare].sum() + 2)
    return np.asarray(hits.index[rare & (special.bdtr(hits, tries, usual) < _BY_CHANCE / max(len(hits), 1))])
