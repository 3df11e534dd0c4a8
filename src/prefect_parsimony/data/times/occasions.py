"""What a day may be special for: its date, its weekday in the month, Easter, Black Friday, or a public holiday.

Days are counted from 1970. An occasion's name is stored with a model, so it must never change.
"""

import re
from collections.abc import Iterator
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from dateutil.easter import easter

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.times.cycles import SeriesCalendar
from prefect_parsimony.schema.errors import SpecError

LONGEST_STEP = 7
ANY_HOLIDAY = "any other holiday"
LIKELY = 0.1
"""The prior probability from which one occurrence is enough to learn from."""
HOLIDAY = 0.5
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_TURN_OF_THE_YEAR = {"24 Dec": 0.3, "25 Dec": 0.4, "26 Dec": 0.3, "31 Dec": 0.3, "1 Jan": 0.4}
_ANY_DAY, _OF_THE_MONTH, _MOVABLE = 0.003, 0.01, 0.05
_AROUND = {-3: 0.02, -2: 0.05, -1: LIKELY, 1: LIKELY, 2: 0.05, 3: 0.02}
_EPOCH = date(1970, 1, 1)


class Occasions(NamedTuple):
    """A row for each pair of a day and an occasion."""

    day: Ints
    name: Any
    prior: Floats
    """That the occasion changes a series."""


def between(first: int, last: int, holidays: str | None, span: int = 1) -> Occasions:
    """With steps of a `span` of several days, only holidays count, for any step that holds one or lies beside it."""
    years = range(_year_of(first - 2 * span - 3), _year_of(last + 2 * span + 3) + 1)
    parts = [_of_holidays(year, holidays, span) for year in years if holidays]
    parts += [_of_the_calendar(year) for year in years if span == 1]
    day, name, prior = map(np.concatenate, zip(*parts, strict=True))
    inside = (day >= first) & (day <= last)
    return Occasions(day[inside], name[inside], prior[inside])


def require_holidays(code: str, calendar: SeriesCalendar | None) -> None:
    """Raises `SpecError` for an unknown code, or for steps in which a holiday would not show."""
    _public_holidays(code, _EPOCH.year)
    if calendar is None or calendar.step > LONGEST_STEP:
        raise SpecError("data.holidays needs dates whose steps are a week or shorter. Leave it out.")


def _public_holidays(code: str, year: int) -> Any:
    """The holidays package's calendar for a code such as US or DE-BY. Raises `SpecError`."""
    import holidays

    place, _, part = code.upper().partition("-")
    try:  # the language is fixed, since the names would otherwise follow the locale
        return holidays.country_holidays(place, subdiv=part or None, years=year, language="en_US")
    except NotImplementedError:
        parts = holidays.list_supported_countries().get(place)
        remedy = f"The parts of {place} are {', '.join(parts)}." if parts else "Write one such as US, GB-ENG or DE-BY."
        raise SpecError(f"data.holidays: the holidays package has no code {code!r}. {remedy}") from None


def _year_of(day: int) -> int:
    return (_EPOCH + timedelta(int(day))).year


def _gathered(rows: list[tuple[date, str, float]]) -> Occasions:
    days, names, priors = zip(*rows, strict=True) if rows else ((), (), ())
    return Occasions(np.array([(day - _EPOCH).days for day in days], int), np.array(names, str), np.array(priors))


@lru_cache(256)
def _of_the_calendar(year: int) -> Occasions:
    days = [date(year, 1, 1) + timedelta(day) for day in range(date(year, 12, 31).timetuple().tm_yday)]
    rows = [(day, *each) for day in days for each in _names_of(day)]
    rows += [(easter(year) + timedelta(lag), f"Easter {lag:+}", _MOVABLE) for lag in range(-3, 2)]
    friday = date(year, 11, 23) + timedelta((4 - date(year, 11, 23).weekday()) % 7)
    rows += [(friday + timedelta(lag), f"Black Friday {lag:+}", _MOVABLE) for lag in range(-2, 4)]
    return _gathered(rows)


def _names_of(day: date) -> Iterator[tuple[str, float]]:
    month, weekday = _MONTHS[day.month - 1], _WEEKDAYS[day.weekday()]
    yield (name := f"{day.day} {month}"), _TURN_OF_THE_YEAR.get(name, _ANY_DAY)
    # A holiday that moves is mostly a Monday or a Sunday, and then the last of its month sooner than the fourth.
    prior = _ANY_DAY if weekday in ("Mon", "Sun") else _ANY_DAY / 2
    if day.day <= 28:
        yield f"{weekday} {(day.day + 6) // 7} of {month}", prior / (2 if day.day > 21 else 1)
    if (day + timedelta(7)).month != day.month:
        yield f"last {weekday} of {month}", prior
    is_last = (day + timedelta(1)).month != day.month
    yield "last day of the month" if is_last else f"day {day.day} of the month", _OF_THE_MONTH


@lru_cache(256)
def _of_holidays(year: int, code: str, span: int) -> Occasions:
    """A day off in lieu of a holiday has that holiday's name."""
    calendar, rows = _public_holidays(code, year), []
    around = {0: HOLIDAY} | (_AROUND if span == 1 else {-1: LIKELY, 1: LIKELY})
    for day in sorted(calendar):
        for name in dict.fromkeys(re.sub(r"\s*\(.*\)$", "", each) for each in calendar.get_list(day)):
            rows += [
                (day + timedelta(lag * span - before), f"{name} {lag:+}" if lag else name, prior)
                for lag, prior in around.items()
                for before in range(span)
            ]
    return _gathered(rows)
