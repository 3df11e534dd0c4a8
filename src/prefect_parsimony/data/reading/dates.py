"""Dates written as text or as numbers. One order of day, month and year holds for a whole column."""

import re

import pandas as pd

from prefect_parsimony.data.reading.calendar_words import MONTHS, in_english
from prefect_parsimony.data.reading.cells import normalize
from prefect_parsimony.data.reading.date_order import are_steadier, lack_years, order_of, year_cannot_lead
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.data.times import zones
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.formats import before_format

UNIT = "datetime64[us]"
ISO = "ISO 8601"

_ISO = r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ].*)?"
_CLOCK = r"(?:T|,?\s+)([0-9]{1,2}:[0-9]{2}.*)$"
_BEFORE_OFFSET = r"[T ][0-9]{1,2}:[0-9]{2}(?::[0-9]{2})?(?:\.[0-9]+)?\s*(?:[AaPp][Mm]\s*)?"
_OFFSET = r"(?:Z|UTC|GMT|(?:UTC|GMT)?[-+](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)"
_DIGITS = {"%Y%m": 1e2, "%Y%m%d": 1e4, "%Y%m%d%H": 1e6, "%Y%m%d%H%M": 1e8, "%Y%m%d%H%M%S": 1e10}
_WHOLE_DATE = (
    r"(?:[0-9]{4}[-/.年] ?[0-9]{1,2}[-/.月] ?[0-9]{1,2}日?|[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{4}"
    rf"|(?i:[0-9]{{1,2}}[- ](?:{'|'.join(MONTHS)})[a-z]*[- ][0-9]{{2,4}}"
    rf"|(?:{'|'.join(MONTHS)})[a-z.]* [0-9]{{1,2}},? [0-9]{{4}}))(?:[T ,].*)?"
)
_REWRITES = (
    (r"\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*", ""),
    (r"第?([1-4])季度?", r" q \1"),
    (r"第?([0-9]+)周", r" w \1"),
    (r"月份", "月"),
    (r"^([0-9]{4}):", r"\1 "),
    (r"([0-9])(?:st|nd|rd|th)\b", r"\1"),
    (r"([0-9])([a-z])", r"\1 \2"),
    (r"([a-z])([0-9])", r"\1 \2"),
    (rf"\b({'|'.join(MONTHS)})[a-z]*", r"\1"),
    (r"[-/.,_'’\s年月日년월일]+", " "),
    (r"^ | $", ""),
    (r"^([0-9]{4}) m ", r"\1 "),
    (r"\b(?:qtr|quarter|quartal|t|trimestre)\b", "q"),
    (r"\b(?:wk|week|kw)\b", "w"),
    (r"^([1-4]) q ", r"q \1 "),
    (r"^([0-9]{2}) (q [1-4])$", r"\2 \1"),
    (r"^(q [1-4]) ([0-5][0-9])$", r"\1 20\2"),
    (r"^(q [1-4]) ([7-9][0-9])$", r"\1 19\2"),
    (r"^([qhw] [0-9]{1,2}) ([0-9]{4})$", r"\2 \1"),
    (r" h 1$", " q 1"),
    (r" h 2$", " q 3"),
    *((rf" q {quarter}$", f" {3 * quarter - 2} 1") for quarter in range(1, 5)),
    (r"( w [0-9]+)$", r"\1 1"),
)
# Patterns for text that _REWRITES has reduced to words. A cell can fit only one unambiguous one.
_UNAMBIGUOUS = ("%Y %m %d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%Y %m", "%m %Y", "%b %Y", "%Y %b", "%G w %V %u")
_SHORT_MONTHS = ("%b %y", "%y %b", "%m %y", "%y %m")
_AMBIGUOUS = ("%d %m %Y", "%m %d %Y", "%d %m %y", "%m %d %y", "%y %m %d", "%d %b %y", "%b %d %y", *_SHORT_MONTHS)


def from_stored(times: pd.Series, zone: str | None) -> TypedColumn:
    """`zone` is the one whose clock the times must follow; by default their own."""
    if (own := times.dt.tz) is None:
        return TypedColumn("date", times.astype(UNIT))
    clock = times.dt.tz_localize(None).astype(UNIT)
    return _in_zone(clock, clock - times.dt.tz_convert(None), zone, getattr(own, "key", getattr(own, "zone", None)))


def _in_zone(clock: pd.Series, offsets: pd.Series, zone: str | None, stated: str | None = None) -> TypedColumn:
    if not offsets[clock.notna()].count():
        return TypedColumn("date", clock)
    if before_format(3):
        zone = zones.zone_without_rule(clock)
    zone = zone or zones.zone_of(clock, offsets, stated)
    return TypedColumn("date", zones.on_one_clock(clock, offsets, zone).astype(UNIT), {"timezone": zone})


def from_numbers(numbers: pd.Series, declared: str | None) -> TypedColumn | None:
    """Dates such as 20240131 and 202401, or spreadsheet day numbers if declared. Other numbers stay numbers."""
    known = numbers.dropna()
    if declared == "excel" and known.between(0, 100_000).all():
        days = pd.to_timedelta((numbers * 86_400).round(), unit="s")
        return TypedColumn("date", (pd.Timestamp("1899-12-30") + days).astype(UNIT), {"date_format": declared})
    if known.empty or not (known.between(0, 1e14) & (known % 1 == 0)).all():
        return None
    patterns = [declared] if declared and declared not in ("excel", *_DIGITS) else []
    patterns += [p for p, unit in _DIGITS.items() if known.between(1800 * unit, 2200 * unit).all()]
    for pattern in patterns:
        values = _parse(known.astype("int64").astype("str"), pattern)
        if values.notna().all() and (pattern == declared or "%H" not in pattern or not before_format(3)):
            return TypedColumn("date", values.reindex(numbers.index), {"date_format": pattern})
    return None


def look_like_dates(text: pd.Series) -> bool:
    """Whether most cells are whole dates that nobody could take for labels."""
    counts = text.value_counts(sort=False)
    return bool(2 * counts[counts.index.str.fullmatch(_WHOLE_DATE)].sum() > counts.sum())


def only_seem_numbers(text: pd.Series, declared: str | None) -> bool:
    """Dates such as 01.2024, whose order would be lost if they were read as numbers."""
    text = text.dropna()
    if declared and declared != "excel":
        return len(text) > 0 and bool(_parse(text, declared).notna().all())
    return len(text) > 0 and bool(text.str.fullmatch(r"(?:0?[1-9]|1[0-2])\.(?:19|20)[0-9]{2}").all())


def from_text(
    name: str, text: pd.Series, declared: str | None, usual: str | None = None, zone: str | None = None
) -> TypedColumn:
    """Cells that are no date are strays. The `usual` pattern yields to cells that show another."""
    codes, distinct = pd.factorize(text)
    spelled, offsets = _without_offsets(normalize(pd.Series(distinct, dtype="str"), "NFKC"))
    pattern = declared or usual or ""
    unzoned = re.sub(r"\s*(?:%z|%Z|Z|UTC)$", "", pattern) if offsets.count() else pattern
    if pattern in ("", "excel") or (values := _parse(spelled, unzoned)).isna().any():
        is_iso = spelled.str.fullmatch(_ISO).all()
        iso, pattern = (spelled, ISO) if is_iso else _to_iso(name, spelled, declared, usual)
        values = _timestamps(iso)
    read = _in_zone(values, offsets, zone)
    values = read.values.reindex(codes).set_axis(text.index)
    return TypedColumn("date", values, {"date_format": pattern} | read.how, text[text.notna() & values.isna()])


def _parse(text: pd.Series, pattern: str) -> pd.Series:
    try:
        return pd.to_datetime(text, format=pattern, errors="coerce", utc=True).dt.tz_localize(None).astype(UNIT)
    except (ValueError, re.error) as error:
        raise DataError(f"`data.date_format` is not a pattern that can be used: {error}") from None


def _without_offsets(text: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Each time as its clock showed it, and how far that clock was ahead of UTC, if the text says."""
    if not (has_offset := text.str.contains(f"{_BEFORE_OFFSET}{_OFFSET}$")).any():
        return text, pd.Series(pd.NaT, text.index, "timedelta64[us]")
    codes, spelled = pd.factorize(
        text.where(has_offset).str.replace(rf"^.*{_BEFORE_OFFSET}({_OFFSET})$", r"\1", regex=True)
    )
    digits = pd.Series(spelled).str.replace(r"[^0-9]", "", regex=True).str.ljust(4, "0").astype(int)
    minutes = (digits // 100 * 60 + digits % 100) * (1 - 2 * spelled.str.contains("-"))
    offsets = pd.to_timedelta(minutes, unit="min").reindex(codes).set_axis(text.index)
    return text.str.replace(f"({_BEFORE_OFFSET}){_OFFSET}$", r"\1", regex=True).str.rstrip(), offsets


def _timestamps(iso: pd.Series) -> pd.Series:
    values = _parse(iso, "ISO8601")
    unread = iso[values.isna()]
    twelve_hour = unread[unread.str.fullmatch(r"\S+ [0-9:]+ ?(?i:[ap]m)")]
    day_ends = unread[unread.str.fullmatch(r"[-0-9]{10}[T ]24:00(?::00)?")].str[:10]
    return values.fillna(_parse(twelve_hour, "mixed")).fillna(_parse(day_ends, "ISO8601") + pd.Timedelta(days=1))


def _to_iso(name: str, text: pd.Series, declared: str | None, usual: str | None) -> tuple[pd.Series, str]:
    """The text with its days rewritten as ISO dates, and the pattern that most of them had."""
    clock = text.str.extract(_CLOCK, expand=False)
    written = text.str.replace(_CLOCK, "", regex=True)
    words = in_english(written)
    for old, new in _REWRITES:
        words = words.str.replace(old, new, regex=True)
    readings = {pattern: _parse(words, pattern) for pattern in _UNAMBIGUOUS}
    if declared and declared != "excel":
        loosely = re.sub(r"[-/.,\s年月日]+", " ", re.split(r"[T ]+%[HI]", declared)[0]).strip()
        readings = {declared: _parse(written, declared).fillna(_parse(words, loosely))} | readings
    else:
        readings |= _likeliest_order(name, written, words, usual or "")
    days = pd.DataFrame(readings).bfill(axis="columns").iloc[:, 0]
    iso = days.dt.strftime("%Y-%m-%d").astype("str") + (" " + clock).fillna("")
    return iso, max(readings, key=lambda pattern: readings[pattern].count())


def _likeliest_order(name: str, written: pd.Series, words: pd.Series, usual: str) -> dict[str, pd.Series]:
    """The one order under which the most cells are dates."""
    readings = {pattern: _parse(words, pattern) for pattern in _AMBIGUOUS}
    most = max(days.count() for days in readings.values())
    if not most:
        return {}
    tied = {pattern: days for pattern, days in readings.items() if days.count() == most}
    pattern, days = next(iter(tied.items()))
    if pattern.startswith("%d") and "." not in usual and written[days.notna()].str.contains(".", regex=False).all():
        # With dots, no country puts the month first.
        tied = {option: days for option, days in tied.items() if not option.startswith("%m")}
    as_usual = {option: days for option, days in tied.items() if order_of(option) == order_of(usual)}
    steady = {
        option: days
        for option, days in tied.items()
        if all(other.equals(days) or are_steadier(days, other) for other in tied.values())
    }
    (pattern, days), *others = (as_usual or steady or tied).items()
    if pattern in _SHORT_MONTHS and not as_usual and lack_years(days):
        example = written[days.first_valid_index()]
        raise DataError(
            f"In {name}, dates such as {example} seem to be days without a year. Add the year. If they are months, "
            f'set `data.date_format` to "{_as_written(pattern, example)}".'
        )
    if order_of(usual) and not as_usual:
        _refuse_another_order(name, written, days, usual, pattern, readings)
    for other, other_days in others:
        if not other_days.equals(days) and not (other.startswith("%y") and year_cannot_lead(days, other_days)):
            cell = (days.notna() & (days != other_days)).idxmax()
            first, second = (_as_written(option, written[cell]) for option in (pattern, other))
            raise DataError(
                f"In {name}, {written[cell]} can be read in more than one order of day, month and year, and no other "
                f'date shows which. Set `data.date_format` to "{first}" or "{second}".'
            )
    if "%y" in pattern and days.dt.year.max() >= 2060:
        raise DataError(f"In {name}, {written[days.idxmax()]} does not show its century. Write years in four digits.")
    _refuse_half_converted(name, written, days, _parse(words, "%Y %m %d"))
    return {_as_written(pattern, written[days.first_valid_index()]): days}


def _refuse_another_order(
    name: str, written: pd.Series, days: pd.Series, usual: str, shown: str, readings: dict[str, pd.Series]
) -> None:
    """A date that is one day by itself must not become another because of the rows beside it."""
    for alone in (each for option, each in readings.items() if order_of(option) == order_of(usual)):
        if (differs := alone.notna() & days.notna() & (alone != days)).any():
            cell = written[differs.idxmax()]
            raise DataError(
                f'In {name}, other dates show the order "{_as_written(shown, cell)}", but the training data had '
                f'"{usual}", and {cell} fits both. Set `data.date_format` to the one that is meant.'
            )


def _as_written(pattern: str, example: str) -> str:
    mark = re.search(r"[-/. ]", example)
    return pattern.replace(" ", mark[0] if mark else "")


def _refuse_half_converted(name: str, written: pd.Series, typed: pd.Series, stored: pd.Series) -> None:
    """A spreadsheet in the other order turns 03/04 into the wrong date, and leaves 13/04 as text."""
    if stored.count() > 2 and typed.dt.day.min() > 12 >= stored.dt.day.max():
        raise DataError(
            f"In {name}, only days above 12 are written like {written[typed.first_valid_index()]}, so a spreadsheet "
            "has probably swapped day and month in the others. Export the dates again, or confirm them with "
            "`data.date_format`."
        )
