"""A first spec for a table: a family that suits the response, a few candidates, and hints on the other columns."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from prefect_parsimony.errors import DataError, SpecError, suggestion
from prefect_parsimony.formulas.tokens import quote
from prefect_parsimony.reading.cells import match_headers
from prefect_parsimony.reading.columns import Column, ColumnReader
from prefect_parsimony.reading.layout import lacks_header
from prefect_parsimony.reading.sources import read_cells
from prefect_parsimony.reading.table import Request
from prefect_parsimony.record.messages import listing
from prefect_parsimony.spec.data import DataSpec

MOST_LEVELS = 30
ROWS_PER_COEFFICIENT = 3
MOST_PREDICTORS = 30
# The most terms whose every subset is quick to fit.
SUBSET_TERMS = {"gaussian": 10, "lognormal": 6, "binomial": 6, "negative_binomial": 3}

_ID = re.compile(r"(^|_)(id|key|uuid|index|row|rownames|serial)$|编号$|序号$")
_GROUP = re.compile(
    r"(^|_)(subject|patient|customer|client|user|person|household|site|store|shop|school|firm|cluster)$"
    r"|(^|_)id$|客户|门店|患者"
)
_CALENDAR = re.compile(r"^(year|quarter|month|week|period)$|(^|_)(date|timestamp)$|日期|年份|月份")
_CLOCK = re.compile(r"^(time|day|t|时间)$")


@dataclass
class Starter:
    """What `survey` found out about a table."""

    response: str
    families: tuple[str, ...]
    event: str | None = None
    predictors: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    """Columns of values such as 007."""
    likely: dict[str, str] = field(default_factory=dict)
    """The column that seems to be the `id`, the `group` or the `time`."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each other column is no predictor."""
    max_dropped: float | None = None


def survey(data: str, response: str, options: DataSpec) -> Starter:
    cells, _ = read_cells(options, Path.cwd(), data)
    headers = list(cells.frame.columns)
    if not (found := match_headers([response], headers)):
        hint = suggestion(response, headers)
        if lacks_header(cells):
            hint = " If the file has no header, name its columns with --columns."
        raise SpecError(f"There is no column {response!r}. The columns are {listing(headers, 30)}.{hint}")
    response = headers[found[response][0]]
    reader = ColumnReader(cells, options, Request((), response=response))
    outcome = reader.read(response, cells.frame.iloc[:, headers.index(response)])
    starter = _for_response(response, outcome)
    columns = {}
    for place, name in enumerate(headers):
        if name and name != response:
            try:
                columns[name] = reader.read(name, cells.frame.iloc[:, place])
                if any(found.code == "zero-padded" for found in columns[name].findings):
                    columns[name] = reader.labels(name, cells.frame.iloc[:, place])
                    starter.codes.append(name)
            except DataError as error:
                starter.left_out[name] = str(error).rstrip(".")
            if headers.count(name) > 1 or "`" in name:
                starter.left_out[name] = "a formula cannot name it"
    _sort_columns(starter, columns, outcome.values.notna())
    return starter


def name_for(source: str, response: str) -> str:
    """A spec's name from its file's stem and its response, each short and safe as a folder's name."""
    file = source.rpartition("/")[2]
    stem = Path(re.sub(r"(?i)\.(gz|bz2|xz|zst|zip)$", "", file)).stem
    parts = (re.sub(r"\W+", "-", part)[:24].strip("-") for part in (stem, response))
    return "-".join(filter(None, parts)) or "selection"


def spec_text(starter: Starter, source: str, options: DataSpec, name: str | None = None) -> str:
    lines = ["# A first spec. `parsimony check` tests it and `parsimony run` runs it."]
    if name:
        lines.append(f"name: {_scalar(name)}  # names the folder of its runs")
    return "\n".join([*lines, *_lines(starter, source, options)]) + "\n"


def _for_response(name: str, column: Column) -> Starter:
    known = column.values.dropna()
    distinct = list(known.unique())
    if len(column.strays):
        raise DataError(f"{name} holds text among its values ({listing(column.strays)}). Correct those cells.")
    if len(distinct) < 2:
        raise DataError(f"{name} has {'one value' if distinct else 'no values'}, so there is nothing to model.")
    if len(distinct) == 2 and column.kind != "date":
        is_plain = any(str(value).lower() in ("yes", "true") for value in distinct) or set(distinct) == {0, 1}
        event = max(distinct) if column.kind == "number" else known.value_counts().idxmin()
        return Starter(name, ("binomial",), None if is_plain else f"{event:g}" if column.kind == "number" else event)
    if column.kind != "number":
        raise DataError(f"{name} holds {len(distinct):,} {column.kind}s. A response is a number, or one of two labels.")
    known = known[np.isfinite(known)]
    # Whole numbers that stay far from zero, such as prices or ages, are measurements.
    if (known % 1 == 0).all() and known.skew() > 0 and 0 <= known.min() <= (1 if known.median() <= 10 else 0):
        return Starter(name, ("poisson", "negative_binomial"))
    return Starter(name, ("gaussian", "lognormal") if known.min() > 0 and known.skew() > 1 else ("gaussian",))


def _sort_columns(starter: Starter, columns: dict[str, Column], complete: pd.Series) -> None:
    """Take as predictors the columns that the rows can carry, while few rows are lost to missing values."""
    allowed = DataSpec().max_dropped
    least_rows = complete.sum() - max(allowed * len(complete) - (~complete).sum(), 0)
    room = max(complete.sum() // ROWS_PER_COEFFICIENT, 1)
    for name, column in columns.items():
        if name in starter.left_out:
            continue
        role = _role(name, column)
        present = np.isfinite(column.values) if column.kind == "number" else column.values.notna()
        width = column.values.nunique() - 1 if column.kind == "label" else 1
        if role and role not in starter.likely:
            starter.likely[role] = name
        elif reason := (f"it looks like another {role} column" if role else _flaw(column)):
            starter.left_out[name] = reason
        elif (complete & present).sum() < least_rows:
            starter.left_out[name] = f"it is missing in {(~present).sum():,} of {len(present):,} rows"
        elif width > room or len(starter.predictors) == MOST_PREDICTORS:
            starter.left_out[name] = "there are enough predictors for a start on this many rows"
        else:
            starter.predictors.append(name)
            complete, room = complete & present, room - width
    if (lost := 1 - complete.mean()) > allowed:
        starter.max_dropped = min(np.floor(lost * 20 + 1) / 20, 1)


def _role(name: str, column: Column) -> str | None:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\s.-]+", "_", name).lower()
    known = column.values.dropna()
    distinct, rows = known.nunique(), len(column.values)
    is_whole = column.kind == "number" and bool((known % 1 == 0).all())
    if column.kind == "date":
        return "time"
    if column.kind == "number" and not is_whole:
        return None
    # A month from 1 to 12 is a predictor, and so is a `time` or `day` that does not follow the rows.
    is_calendar = _CALENDAR.search(words) and (is_whole or known.astype(str).str.contains("[0-9]").all())
    if distinct > 12 and (is_calendar or (is_whole and _CLOCK.search(words) and known.is_monotonic_increasing)):
        return "time"
    if distinct == rows and (_ID.search(words) or not is_whole or (rows > 20 and (known.diff()[1:] == 1).all())):
        return "id"
    is_many = column.kind == "label" and distinct > MOST_LEVELS
    return "group" if 5 <= distinct <= rows / 2 and (_GROUP.search(words) or is_many) else None


def _flaw(column: Column) -> str | None:
    distinct = column.values.nunique()
    if len(column.strays):
        return f"it holds text among its numbers ({listing(column.strays, 3)})"
    if distinct < 2:
        return "it never varies"
    if column.kind == "label" and distinct > min(MOST_LEVELS, len(column.values) / 2):
        return f"it has {distinct:,} labels"
    return None


def _lines(starter: Starter, source: str, options: DataSpec) -> Iterator[str]:
    yield "data:"
    yield f"  source: {_scalar(source)}"
    for key, value in options.model_dump(mode="json", exclude_defaults=True).items():
        yield f"  {key}: {_scalar(value) if isinstance(value, str) else _json(value)}"
    if name := starter.likely.get("id"):
        yield f"  id: {_scalar(name)}  # it names each row once"
    if name := starter.likely.get("group"):
        yield f"  # group: {_scalar(name)}  # switch on if its rows belong together, so that no fold splits them"
    if name := starter.likely.get("time"):
        yield f"  # time: {_scalar(name)}  # switch on to forecast, so that no fold trains on the future"
    if codes := [name for name in starter.codes if name in starter.predictors]:
        yield f"  categorical: {_json(codes)}  # codes, not amounts"
    if starter.max_dropped:
        yield f"  max_dropped: {starter.max_dropped:g}  # the response is missing in nearly this share of the rows"
    yield f"response: {_scalar(starter.response)}"
    if starter.event:
        yield f"event: {_scalar(starter.event)}  # the value whose probability is modelled"
    yield "goal: predict  # or explain"
    yield "candidates:"
    for family in starter.families:
        yield from _candidate(starter, family)
    for name, reason in list(starter.left_out.items())[:MOST_PREDICTORS]:
        yield f"# Left out: {_printable(name)}, because {_printable(reason)}."


def _candidate(starter: Starter, family: str) -> Iterator[str]:
    terms = " + ".join(map(quote, starter.predictors)) or "1"
    keys = [f"name: {family}"] if len(starter.families) > 1 else []
    keys += [f"formula: {_scalar(f'{quote(starter.response)} ~ {terms}')}", f"family: {family}"]
    if len(starter.predictors) > SUBSET_TERMS[starter.families[-1]]:
        keys.append("search: forward  # add one term at a time; `subsets` tries every combination")
    elif starter.predictors:
        keys.append("search: subsets  # every combination of the terms")
    yield "  - " + "\n    ".join(keys)


def _scalar(text: str) -> str:
    """Text as YAML, quoted unless it is plainly safe."""
    is_plain = re.fullmatch(r"(?:[^\W\d]|\.\./)[\w./~+ -]*", text) and text == text.strip()
    if is_plain and text.lower() not in ("true", "false", "null", "yes", "no", "on", "off"):
        return text
    return _json(text)


def _json(value: object) -> str:
    return _printable(json.dumps(value, ensure_ascii=False))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else f"\\U{ord(character):08x}" for character in text)
