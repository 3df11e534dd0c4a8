"""Which columns are not plain predictors, from their names and their own values."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.reading.columns import Column

_NUMBER = r"_?(id|no|nr|num|number|code|key)"
_ID = re.compile(r"(^|_)(id|key|uuid|index|row|rownames|serial|no|nr)$|编号$|序号$")
_SUBJECT = re.compile(
    r"(^|_)(subject|subj|patient|participant|respondent|person|individual|child|student|customer|client|user|member"
    rf"|account|household|family|animal|rat|mouse|chick)({_NUMBER})?$|^id$|客户|患者|受试者"
)
_COUNTABLE = re.compile(r"(^|_)(person|child|student|member|household|family|animal|user)(_?(nr|num|number))?$")
_PLACE = re.compile(
    rf"(^|_)(site|store|shop|school|firm|company|cluster|hospital|clinic|cent(er|re))({_NUMBER})?$|门店"
)
_CODE = re.compile(r"_(id|code|key)$|^(zip|zipcode|postcode|fips)$")
_CALENDAR = re.compile(r"^(year|quarter|month|week|period|time|day|t)$|(^|_)(date|timestamp)$|日期|年份|月份|时间")
_SPAN = r"(years?|yrs|months?|weeks?|days?|hours?|time)"
_EXPOSURE = re.compile(
    rf"(^|_)(exposure|expo|holders|policyholders|pyears|at_risk)(_|$)|^population$|暴露"
    rf"|(person|patient|policy|car|vehicle)_?{_SPAN}$|{_SPAN}_(insured|observed|exposed|covered|of_cover)$"
)
_SIZE = re.compile(rf"^({_SPAN}|duration|service|pop|area|effort|follow_?up)$")
_OCCASION = re.compile(rf"^({_SPAN}|age|visit|wave|occasion|session|trial|dose)$")
_QUANTITY = re.compile(rf"^({_SPAN}|n|num|number|count|distance|miles|km)_(at|in|of|to|with|from|per)_")
_FEW_CODES = 30


class RoleGuess(NamedTuple):
    role: str
    is_plain: bool
    """Otherwise it is only pointed out."""


def words_of(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\s.-]+", "_", name).lower()


def is_calendar(name: str) -> bool:
    return bool(_CALENDAR.search(words_of(name)))


def is_occasion(name: str) -> bool:
    """Whether it is named as what tells one subject's measurements apart."""
    return is_calendar(name) or bool(_OCCASION.search(words_of(name)))


def could_be_counts(column: Column) -> bool:
    return _is_whole(column) and bool(column.values.min() >= 0)


def is_code(name: str, column: Column) -> bool:
    """Whether its numbers name things, as 007 or a shop's number does."""
    if any(found.code == "zero-padded" for found in column.findings):
        return True
    words, distinct = words_of(name), column.values.nunique()
    repeats = 2 < distinct <= len(column.values) / 2
    return (
        _is_whole(column)
        and repeats
        and not _QUANTITY.search(words)
        and bool(_CODE.search(words) or _PLACE.search(words))
    )


def may_be_code(name: str, values: pd.Series) -> bool:
    """A few consecutive whole numbers, none of them rare, as the largest values of a count would be."""
    sizes = values.value_counts().sort_index()
    is_a_run = 3 <= len(sizes) <= 6 and sizes.index[0] in (0, 1) and bool((np.diff(sizes.index) == 1).all())
    return is_a_run and sizes.min() >= sizes.max() / 4 and not (is_occasion(name) or _QUANTITY.search(words_of(name)))


def guess_role(name: str, column: Column, counts: bool) -> RoleGuess | None:
    """`counts` says whether the response could have an exposure."""
    words, known = words_of(name), column.values.dropna()
    distinct, rows, is_whole = known.nunique(), len(column.values), _is_whole(column)
    if counts and column.kind == "number" and distinct > 1 and not len(column.strays) and known.min() >= 0:
        if _EXPOSURE.search(words):
            return RoleGuess("exposure", True)
        if _SIZE.search(words) and known.min() > 0 and distinct < rows:
            return RoleGuess("exposure", False)
    if distinct > 12 and (column.kind == "date" or (is_whole and _CALENDAR.search(words))):
        # A year that many rows share describes them, as a car's model year does. One that counts the rows orders them.
        in_order = len(known) == rows and (known.is_monotonic_increasing or known.is_monotonic_decreasing)
        return RoleGuess("time", in_order and (column.kind == "date" or distinct == rows))
    if column.kind == "date" or (column.kind == "number" and not is_whole):
        return None
    if distinct == rows:
        counts_rows = is_whole and rows > 20 and bool((known.diff()[1:] == 1).all())
        return (
            RoleGuess("id", True)
            if _ID.search(words) or _SUBJECT.search(words) or not is_whole or counts_rows
            else None
        )
    if is_whole and distinct > rows / 2 and re.search(r"(^|_)id$", words):
        return RoleGuess("group", True)  # an id that a few rows share
    if distinct >= 5 and _is_subject(words, column, known):
        return RoleGuess("group", True)
    return RoleGuess("group", False) if distinct >= 5 and _PLACE.search(words) else None


def _is_whole(column: Column) -> bool:
    return column.kind == "number" and bool((column.values.dropna() % 1 == 0).all())


def _is_subject(words: str, column: Column, known: pd.Series) -> bool:
    """By its name, or because it numbers many unbroken runs of rows from one up."""
    distinct = known.nunique()
    if _SUBJECT.search(words) and not _COUNTABLE.search(words):
        return True
    if _SUBJECT.search(words):
        # Under such a name a small count, as of the children in a household, is uneven and begins at 0 or 1.
        sizes = known.value_counts()
        return column.kind == "label" or distinct > 15 or bool(sizes.max() <= 2 * sizes.min())
    if words.endswith("_id") and distinct > _FEW_CODES and not _PLACE.search(words):
        return True
    if column.kind != "number" or distinct < 15 or _CALENDAR.search(words) or known.iloc[0] != 1:
        return False
    sizes = known.value_counts()
    return bool(np.isin(known.diff()[1:], (0, 1)).all() and sizes.max() <= 2 * sizes.median())
