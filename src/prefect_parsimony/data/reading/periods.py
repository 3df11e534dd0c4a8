"""Times written as a year and the number of a period in it, in one column or in several. Each is its first moment."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.calendar_words import MONTHS, in_english
from prefect_parsimony.data.reading.cells import as_text, fold, normalize
from prefect_parsimony.data.reading.dates import UNIT
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.schema.errors import DataError

YEARS = (1600, 2200)

_IN_A_YEAR = {"half": 2, "quarter": 4, "month": 12, "week": 53, "day": 366}
_IN_A_DAY = {"hour": 3_600, "minute": 60, "second": 1}
# By the weekday that starts a week, and the day of January that week 1 holds: ISO 8601, the CDC's, %W and %U.
_WEEKS = {"week": (0, 4), "epiweek": (6, 4), "monday-week": (0, 7), "sunday-week": (6, 7)}
_DECLARED = {"%G%V": "week", "%Y%W": "monday-week", "%Y%U": "sunday-week", "%Y%j": "day"}
_WORDS = {
    "year": "y|yr|yyyy|years?|jahr|année|annee|año|ano|年份?|年度",
    "half": "h|half|semester|半年",
    "quarter": "q|qtr|quarters?|quartal|trimestre|季度?",
    "month": "m|mo|mon|mm|mnth|mth|months?|monat|mois|mes|月份?",
    "week": "w|wk|ww|kw|woy|(?:iso|epi)?weeks?|woche|semaine|semana|周次?",
    "day": "d|dd|doy|yday|jday|julian|days?|tag|jour|día|dia|日|天",
    "hour": "hr|hh|hours?|stunde|heure|hora|小时|时",
    "minute": "min|minutes?|分钟?",
    "second": "sec|seconds?|秒",
}
_NUMBERED = r"^第?([^\W\d]*)[ .]*([0-9]{1,4})(?:\.0+)?\s*([^\W\d]*)$"
_CLOCK = r"^([0-9]{1,2}):([0-5][0-9])(?::([0-5][0-9]))?\s*([ap]m)?$"


def unit_in(name: str) -> str | None:
    """The unit that a column's name suggests: `day` for day_of_year, and `month` for SaleMonth."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()
    words = re.sub(r"[\W_]*of[\W_]*(the[\W_]*)?(year|month|day)$|[\W_]*(no|num|number)$", "", words)
    units = {_unit_of(word) for word in re.split(r"[\W_]+", words) if len(word) > 1 or not word.isascii()}
    return _unit_of(fold(words)) or (units.pop() if len(units := units - {None}) == 1 else None)


def numbers_in(cells: pd.Series) -> tuple[pd.Series, str | None]:
    """Cells such as 3, Q3, Mar, W03, 3月 or 03:30 as numbers, with the unit that they spell."""
    if cells.dtype.kind in "iuf":
        return cells.astype(float).where(lambda numbers: numbers % 1 == 0), None
    codes, distinct = pd.factorize(as_text(cells))
    text = in_english(normalize(pd.Series(distinct, dtype="str"), "NFKC")).astype(object)
    parts, clock = text.str.extract(_NUMBERED), text.str.extract(_CLOCK)
    months = text.str.extract(r"^([a-z]{3})[a-z]*\.?$")[0].map({name: at + 1.0 for at, name in enumerate(MONTHS)})
    hours = clock[0].astype(float)
    hours = hours.where(clock[3].isna(), hours % 12 + 12 * (clock[3] == "pm"))
    hours += clock[1].astype(float) / 60 + clock[2].astype(float).fillna(0) / 3_600
    marks = (parts[0] + parts[2]).dropna()
    units = marks.map(_unit_of)
    numbers = parts[1].astype(float).mask((marks.astype(bool) & units.isna()).reindex(text.index, fill_value=False))
    unit = "month" if months.count() else "hour" if hours.count() else next(iter(units.dropna()), None)
    return numbers.fillna(months).fillna(hours).reindex(codes).set_axis(cells.index), unit


def are_years(numbers: pd.Series) -> bool:
    return bool(2 * numbers.between(*YEARS).sum() > numbers.count())


def joined(name: str, parts: Mapping[str, pd.Series], days: pd.Series | None, settled: str | None) -> TypedColumn:
    """One time from a year, or from `days`, and finer parts. `settled` has their units in an earlier table."""
    read = {part: numbers_in(cells) for part, cells in parts.items()}
    units = settled.split() if settled else _units(name, read, has_days=days is not None)
    numbers = dict(zip(units, (values for values, _ in read.values()), strict=True))
    if days is None and 2 * numbers["year"].count() <= len(numbers["year"]) + 1:
        numbers["year"] = _years_filled(numbers)
    if not settled and days is None and (within := next((unit for unit in _IN_A_YEAR if unit in numbers), None)):
        _refuse_fiscal_years(name, numbers["year"], numbers[within])
    times = _first_days(numbers) if days is None else days
    for unit, seconds in _IN_A_DAY.items():
        if unit in numbers:
            valid = numbers[unit].where(numbers[unit].between(0, 24 if unit == "hour" else 59))
            times = times + pd.to_timedelta((valid * seconds).round(), unit="s")
    return TypedColumn("date", times.astype(UNIT), {"periods": " ".join(units)})


def from_one_column(text: pd.Series, declared: str | None, settled: str | None) -> TypedColumn | None:
    """Times such as 202350, 2023-50, 20234, 2023.4 and 2023365. None for months, and for whatever is no such time."""
    unit = settled or _DECLARED.get(declared or "")
    pattern = r"^((?:19|20|21)[0-9]{2})([-/_:. ]?)([0-9]{1,4})$"
    if (declared and not unit) or not text.head(100).dropna().str.fullmatch(pattern).all():
        return None
    codes, distinct = pd.factorize(text)
    spelled = pd.Series(distinct, dtype="str").str.extract(pattern)
    years, numbers = spelled[0].astype(float), spelled[2].astype(float)
    unit = unit or _unit_shown(years, numbers, spelled[2].str.len())
    if unit is None or years.hasnans or (unit != "quarter" and (spelled[1] == ".").any()):  # 2023.50 is a number
        return None
    times = _first_days({"year": years, unit: numbers})
    return None if times.hasnans else TypedColumn("date", times.reindex(codes).set_axis(text.index), {"periods": unit})


def from_years(numbers: pd.Series) -> TypedColumn | None:
    """Years, with any fraction in twelfths, as R writes the times of a series. None for other numbers."""
    months = (numbers * 12).round()
    if (
        not numbers.count()
        or not (numbers.between(*YEARS) & ((numbers * 12 - months).abs() < 0.1))[numbers.notna()].all()
    ):
        return None
    return TypedColumn("date", _first_days({"year": months // 12, "month": months % 12 + 1}), {"periods": "year"})


def _unit_of(word: str) -> str | None:
    return next((unit for unit, words in _WORDS.items() if re.fullmatch(words, word)), None)


def _unit_shown(years: pd.Series, numbers: pd.Series, digits: pd.Series) -> str | None:
    if len(years) > 2 and ((numbers == (years + 1) % 100) | (numbers == years + 1)).all():
        return "season"  # 2019-20
    if digits.max() > 3:
        return None
    if digits.max() == 1:
        return "quarter" if years.nunique() > 1 and set(numbers) == {1, 2, 3, 4} else None
    if digits.min() == 3:
        return "day"
    return _week_rule(years, numbers) if (numbers > 12).sum() > 1 else None


def _years_filled(numbers: Mapping[str, pd.Series]) -> pd.Series:
    """A year that is written only beside its first period holds for the rows below, as long as they run on."""
    years = numbers["year"]
    times = _first_days({**numbers, "year": years.ffill()})
    steps_back = (times.diff() < pd.Timedelta(0)) & years.isna()
    return years if steps_back.any() else years.ffill()


def _units(name: str, read: Mapping[str, tuple[pd.Series, str | None]], *, has_days: bool) -> Sequence[str]:
    """Cells that spell a unit decide, and a name does if the numbers suit it. Otherwise their order and size do."""
    units: dict[str, str] = {}
    for part, (numbers, spelled) in read.items():
        named = unit_in(part)
        if not has_days and "year" not in units.values() and are_years(numbers):
            units[part] = "year"
        elif spelled or (named not in (None, "year") and numbers.quantile(0.9) <= _IN_A_YEAR.get(str(named), 59)):
            units[part] = str(spelled or named)
    rest = [part for part in read if part not in units]
    if len(read) == 2 and len(rest) == 1 and not has_days:
        largest = read[rest[0]][0].quantile(0.9, interpolation="higher")
        units[rest[0]] = next((unit for unit, most in _IN_A_YEAR.items() if largest <= most), "day")
    else:
        usual = (*(() if has_days else ("month", "day")), *_IN_A_DAY)
        units |= zip(rest, (unit for unit in usual if unit not in units.values()), strict=False)
    of_dates = set(units.values()) - set(_IN_A_DAY)
    makes_a_date = "year" in of_dates and (len(of_dates) <= 2 or of_dates == {"year", "month", "day"})
    if len(set(units.values())) < len(read) or (bool(of_dates) if has_days else not makes_a_date):
        raise DataError(
            f"The columns of `data.time` do not make one time ({name}). List a year of four digits with a month, a "
            "quarter, a week or a day of the year, or with a month and a day; or a date with an hour."
        )
    by_unit = {unit: read[part][0] for part, unit in units.items()}
    weeks = _week_rule(by_unit["year"], by_unit["week"]) if "week" in by_unit else None
    return [weeks or "week" if units[part] == "week" else units[part] for part in read]


def _week_rule(years: pd.Series, weeks: pd.Series) -> str | None:
    """The first way of numbering under which every week exists."""
    pairs = pd.DataFrame({"year": years, "week": weeks}).dropna().drop_duplicates()
    return next((rule for rule in _WEEKS if not _first_days({"year": pairs.year, rule: pairs.week}).hasnans), None)


def _first_days(numbers: Mapping[str, pd.Series]) -> pd.Series:
    """Missing where the year has no such period."""
    years = numbers["year"].where(numbers["year"].between(*YEARS))
    start, end = _month(12 * years), _month(12 * years + 12)
    for unit, months in (("half", 6), ("quarter", 3), ("month", 1)):
        if unit in numbers:
            first = 12 * years + months * (numbers[unit].where(numbers[unit].between(1, 12 // months)) - 1)
            start, end = _month(first), _month(first + months)
    if "day" in numbers:
        return (start + _days(numbers["day"] - 1)).where(lambda days: (days >= start) & (days < end))
    for rule, (weekday, day) in _WEEKS.items():
        if rule in numbers:
            held = (each + pd.Timedelta(days=day - 1) for each in (start, end))
            start, end = (each - _days((each.dt.day_of_week - weekday) % 7) for each in held)
            days, lowest = start + _days(7 * (numbers[rule] - 1)), 1 if day < 7 else 0
            return days.where((days < end) & (numbers[rule] >= lowest))
    return start


def _month(months: pd.Series) -> pd.Series:
    """The first day of each month, counted from the year 0."""
    firsts = (months.fillna(0).to_numpy().astype(np.int64) - 12 * 1970).astype("datetime64[M]")
    return pd.Series(firsts.astype(UNIT), months.index).where(months.notna())


def _days(numbers: pd.Series) -> pd.Series:
    return pd.to_timedelta(numbers.where(numbers.abs() < 400), unit="D").astype("timedelta64[us]")


def _refuse_fiscal_years(name: str, years: pd.Series, numbers: pd.Series) -> None:
    """Rows that run on from March 2020 to April 2021, and from December 2021 to January 2021."""
    years, rises = years.diff(), numbers.diff()
    turns, wraps = (years == 1) & (rises == 1), (years == 0) & (rises == 1 - numbers.max())
    if min(turns.sum(), wraps.sum()) > max(1, ((years != 0).sum() - 1) / 2):
        raise DataError(
            f"In {name}, the year does not change with January, so it seems to be a fiscal year. Give calendar years, "
            "or one column of dates."
        )
