"""Evidence on the order of day, month and year, beyond which cells are dates at all."""

import re

import pandas as pd

from prefect_parsimony.data.reading.cells import is_number
from prefect_parsimony.schema.errors import DataError

YEAR_MONTH = "%Y.%m"

_SERIES = 6  # dates in a row, below which they may be in order by chance
_BUNCHED = 10  # times as uneven, by the widest gap over the usual one


def order_of(pattern: str) -> str:
    """`dmy` for `%d/%m/%Y` and the like. A year of four digits in front leaves no doubt, and so has no order."""
    return "" if pattern.startswith("%Y") else "".join(re.findall("%([dmyYb])", pattern)).lower()


def year_cannot_lead(year_last: pd.Series, year_first: pd.Series) -> bool:
    """Whether distinct dates such as 24.01.02, in the source's order, make sense only with the year at the end."""
    last, first = year_last.dropna().drop_duplicates(), year_first.dropna().drop_duplicates()
    if len(first) > 1 and (first.dt.is_month_start.all() or first.dt.is_month_end.all()):
        return False
    if len(first) >= _SERIES and _are_sorted(last) != _are_sorted(first):
        return _are_sorted(last)
    # Taking days for years scatters a series over decades.
    return bool(first.dt.year.nunique() > last.dt.year.nunique())


def are_steadier(days: pd.Series, others: pd.Series) -> bool:
    """Whether one reading spreads the dates evenly where another bunches them, as months into January."""
    if min(days.nunique(), others.nunique()) < _SERIES:
        return False
    gaps = (each.dropna().drop_duplicates().sort_values().diff() for each in (days, others))
    own, other = (each.max() / each.median() for each in gaps)
    return bool(other > _BUNCHED * own)


def lack_years(months: pd.Series) -> bool:
    """Whether distinct dates such as Jan-18, in the source's order, run through a month as its days do."""
    months = months.dropna()
    stay = (months.dt.month.diff() == 0).sum()
    return bool(months.dt.month.nunique() > 1 and months.dt.year.between(2001, 2031).all() and 2 * stay > len(months))


def _are_sorted(days: pd.Series) -> bool:
    return bool(days.is_monotonic_increasing or days.is_monotonic_decreasing)


def may_be_year_months(text: pd.Series) -> bool:
    return text.count() > 0 and bool(text.dropna().str.fullmatch(r"(?:19|20)[0-9]{2}\.[0-9]{1,2}").all())


def year_months(
    name: str, cells: pd.Series, text: pd.Series, *, expected: bool, padded: bool = False
) -> pd.Series | None:
    """Months written as 2015.1 to 2015.12, in `YEAR_MONTH`; None for times that are as well read as numbers.

    October loses its zero when it is stored as a number, or has been. `padded` says that January is known as 01.
    """
    if not may_be_year_months(text):
        return None
    distinct = set(text.dropna().unique())
    ends = {cell[5:] for cell in distinct}
    if not all(1 <= int(end) <= 12 for end in ends):
        if twins := sorted(cell for cell in distinct if cell[5:] != "0" and f"{cell}0" in distinct):
            raise DataError(
                f"In {name}, {twins[0]} and {twins[0]}0 are the same number. Write weeks as 2015-W10, or one time "
                "in one way."
            )
        return None
    if not expected and all(len(end) == 1 for end in ends):
        return None
    if ("10" in ends and not padded) or "1" not in ends:
        return text
    if padded or any(end.startswith("0") for end in ends):
        return text.str.replace(r"\.1$", ".10", regex=True)
    is_stored = any(map(is_number, cells.dropna()))
    if is_stored or any(cell.endswith(".9") and f"{cell[:4]}.11" in distinct for cell in distinct):
        raise DataError(
            f"In {name}, {min(cell for cell in distinct if cell[5:] == '1')} may be January or October, because the "
            "months were saved as numbers. Export them as text, such as 2015-10."
        )
    return text
