"""Times that a spec must point out: dates that look like numbers or labels, and those in several columns."""

import re
from collections.abc import Iterator, Mapping

import pandas as pd

from prefect_parsimony.data.reading import periods
from prefect_parsimony.data.reading.calendar_words import MONTHS
from prefect_parsimony.data.reading.columns import ColumnReader, TypedColumn
from prefect_parsimony.init import names
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.spec.data import JoinedName

_HAS_A_YEAR = (
    rf"(?i:(?:1[6-9]|20|21)[0-9]{{2}}|(?:{'|'.join(MONTHS)}|q[1-4]?)[a-z]*\W?[0-9]{{2}}|[0-9]+[-/.][0-9]+[-/.][0-9])"
)
_FEWEST = 6  # distinct values, below which digits may spell dates by chance
_CYCLES = (12, 52, 53, 365, 366)


def may_be_dates(column: TypedColumn, *, is_sought: bool) -> bool:
    """A quick look, which spares nearly all columns a second reading."""
    if column.kind == "label":
        return bool(
            column.values.cat.categories[:20].str.contains("[0-9]{2}" if is_sought else _HAS_A_YEAR).mean() > 0.5
        )
    low, high = column.values.min(), column.values.max()
    scale = 10.0 ** (len(f"{high:.0f}") - 4)
    is_year = scale == 1 and not (column.values.head(100) % 1).any()
    return column.kind == "number" and scale >= 1 and not is_year and 1800 * scale <= low < high < 2200 * scale


def are_dates(name: str, plain: TypedColumn, dated: TypedColumn, *, is_sought: bool) -> bool:
    """Whether a column is what it gives when read as times. Serial numbers also begin with a year, as 2023001 does."""
    if dated.kind != "date" or len(dated.strays) > 0.05 * dated.values.count():
        return False
    if is_sought or names.is_calendar(name) or periods.unit_in(name):
        return True
    is_usual = dated.how.get("date_format", "").startswith("%Y%m") and dated.values.dt.month.nunique() > 2
    is_weekly = "week" in dated.how.get("periods", "") and dated.values.nunique() > 53
    is_written = plain.kind == "label" and "periods" not in dated.how
    return not names.is_code(name) and dated.values.nunique() >= _FEWEST and (is_usual or is_weekly or is_written)


def joined_time(
    columns: Mapping[str, TypedColumn], cells: pd.DataFrame, reader: ColumnReader, *, is_sought: bool
) -> tuple[JoinedName, TypedColumn] | None:
    """The finest time that several columns make, if no single one is as fine."""
    finest, found = max((each.values.nunique() for each in columns.values() if each.kind == "date"), default=0), None
    for parts in _combinations(columns, is_sought):
        name = JoinedName.of(parts)
        try:
            time = reader.joined(name, {part: cells[part] for part in parts})
        except DataError:
            if is_sought and not finest:
                raise
            continue
        is_finer = time.values.nunique() > max(finest, columns[parts[0]].values.nunique())
        if is_finer and len(time.strays) <= 0.05 * time.values.count() and (is_sought or _dates_the_rows(parts, time)):
            finest, found = time.values.nunique(), (name, time)
    return found


def _combinations(columns: Mapping[str, TypedColumn], is_sought: bool) -> Iterator[list[str]]:
    units = _by_unit(columns, is_sought)
    clock = [units[unit] for unit in ("hour", "minute")[: 1 + is_sought] if unit in units and "hour" in units]
    if year := units.get("year"):
        if "month" in units and "day" in units:
            yield [year, units["month"], units["day"], *clock]
        for unit in ("month", "quarter", "half", "week", "day of the year", "period"):
            if unit in units:
                yield [year, units[unit], *(clock if unit == "day of the year" else ())]
    if clock and is_sought:
        yield from ([name, *clock] for name, column in columns.items() if column.kind == "date")


def _by_unit(columns: Mapping[str, TypedColumn], is_sought: bool) -> dict[str, str]:
    """For each unit of time, the first column whose numbers suit it, and whose cells or name suggest it."""
    units: dict[str, str] = {}
    for name, column in columns.items():
        named = periods.unit_in(name)
        if column.kind == "date" or not (named or is_sought or column.kind == "label"):
            continue
        if (distinct := pd.Series(column.values.dropna().unique()[:1_441])).empty or len(distinct) > 1_440:
            continue
        if column.kind == "label" and not (named or distinct.astype(str).str.len().max() <= 10):
            continue
        numbers, spelled = periods.numbers_in(distinct.astype(str) if column.kind == "label" else distinct)
        if numbers.hasnans:
            continue
        unit, largest = spelled or named, numbers.max()
        if numbers.between(*periods.YEARS).all():
            unit = "year" if unit == "year" or (is_sought and not unit) else None
        elif unit == "year" or largest > 366 or (unit == "day" and largest <= 7) or len(numbers) < 2:
            unit = None
        elif unit == "day" and largest > 31:
            unit = "day of the year"
        elif not unit and is_sought and column.kind == "number" and not names.is_code(name):
            is_whole_cycle = numbers.min() == 1 and len(numbers) == largest
            is_period = largest in _CYCLES or (largest in (2, 4) and re.match(r"(?i)per|期|时期", name))
            unit = "period" if is_whole_cycle and is_period else None
        if unit and (unit not in units or (named and not periods.unit_in(units[unit]))):
            units[unit] = name
    return units


def _dates_the_rows(parts: list[str], time: TypedColumn) -> bool:
    """A year and a month of birth describe a row. Those that order the table, or have no other name, date it."""
    known = time.values.dropna()
    are_bare = all(len(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", part)) == 1 for part in parts)
    return are_bare or known.is_monotonic_increasing or known.is_monotonic_decreasing
