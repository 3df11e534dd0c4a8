"""What `init` finds out about a table. Only the family's guess looks at the response."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from prefect_parsimony.core import limits
from prefect_parsimony.errors import DataError, SpecError, suggestion
from prefect_parsimony.reading.cells import match_headers
from prefect_parsimony.reading.columns import Column, ColumnReader
from prefect_parsimony.reading.layout import lacks_header
from prefect_parsimony.reading.sources import read_cells
from prefect_parsimony.reading.table import Request
from prefect_parsimony.record.messages import listing
from prefect_parsimony.spec.data import DataSpec
from prefect_parsimony.starter import roles, timing
from prefect_parsimony.starter.response import ResponseGuess, guess_response
from prefect_parsimony.starter.series import Series

_MOST_LEVELS = 50
_MOST_SPELLINGS = 3


@dataclass
class Survey:
    response: str
    guess: ResponseGuess
    rows: int
    """Those with a response."""
    roles: dict[str, str] = field(default_factory=dict)
    """The `id`, `group`, `time` and `exposure` columns, as given or as they plainly are."""
    hints: dict[str, str] = field(default_factory=dict)
    """Columns that may have such a role, and are predictors for now."""
    predictors: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    """Numbers that are labels."""
    doubtful_codes: list[str] = field(default_factory=list)
    """Predictors that count 0, 1, 2 or 1, 2, 3 and little further, and are numbers for now."""
    missing: list[str] = field(default_factory=list)
    """Words that stand for a missing number."""
    left_out: dict[str, str] = field(default_factory=dict)
    """Why each other column cannot be a predictor."""
    rare_labels: int | None = None
    max_dropped: float | None = None
    references: dict[str, str] = field(default_factory=dict)
    """For factors whose first level is rare, the commonest."""
    crowded: list[str] = field(default_factory=list)
    """Factors with so many levels that a random term suits them."""
    slope: str | None = None
    """A predictor along which each group's rows follow one another."""
    calendar: list[str] = field(default_factory=list)
    """Terms for the cycles of the time column."""
    series: Series | None = None
    season: int | None = None


def survey(
    data: str,
    response: str,
    options: DataSpec,
    given: dict[str, str],
    horizon: int | None = None,
    classes: bool = False,
) -> Survey:
    """`given` has the columns that the user named, by role."""
    cells, _ = read_cells(options, Path.cwd(), data)
    headers = list(cells.frame.columns)

    def header_for(name: str) -> str:
        if found := match_headers([name], headers):
            return str(headers[found[name][0]])
        hint = (
            " If the file has no header, name its columns with --columns."
            if lacks_header(cells)
            else suggestion(name, headers)
        )
        raise SpecError(f"There is no column {name!r}. The columns are {listing(headers, 30)}.{hint}")

    response, given = header_for(response), {role: header_for(name) for role, name in given.items()}
    if len({response, *given.values()}) <= len(given):
        raise SpecError("The response, --group, --time, --by and --exposure each need a column of their own.")
    reader = ColumnReader(cells, options, Request((), response=response))
    outcome = reader.read(response, cells.frame.iloc[:, headers.index(response)])
    known = outcome.values.notna()
    exposure = reader.read(given["exposure"], cells.frame[given["exposure"]]).values if "exposure" in given else None
    found = Survey(response, guess_response(response, outcome, exposure, classes), int(known.sum()), dict(given))
    columns = {}
    for place, name in enumerate(headers):
        if headers.count(name) > 1 or "`" in name:
            found.left_out[name] = "a formula cannot name it"
        elif name and name != response:
            try:
                column = reader.read(name, cells.frame.iloc[:, place])
                if roles.is_code(name, column) and name not in given.values():
                    column = reader.labels(name, cells.frame.iloc[:, place])
                    found.codes.append(name)
                columns[name] = column
            except DataError as error:
                if name in given.values():
                    raise
                found.left_out[name] = str(error).rstrip(".")
    if horizon:
        _plan_forecast(found, columns, outcome, horizon)
        return found
    _assign_roles(found, columns, outcome)
    _take_predictors(found, columns, known)
    _look_at_structure(found, {name: column.values[known] for name, column in columns.items()})
    return found


def _plan_forecast(found: Survey, columns: dict[str, Column], outcome: Column, horizon: int) -> None:
    if outcome.kind != "number" or "exposure" in found.roles:
        raise DataError(f"`init` forecasts a number without an exposure. Leave --horizon out for {found.response}.")
    found.guess = ResponseGuess(("gaussian",), "gaussian", f"is forecast {horizon:,} steps ahead")
    time = found.roles["time"] = found.roles.get("time") or timing.find_time(columns)
    if columns[time].kind == "label":
        raise DataError(f"{time} holds text, and times are dates or numbers. Give their pattern with --date-format.")
    if by := found.roles.pop("group", None) or found.roles.get("by") or timing.find_series(columns, time):
        found.roles["by"] = by
    known = outcome.values.notna()
    _take_predictors(found, columns, known)
    found.series, found.season = timing.describe(
        found.response, outcome.values, columns, found.roles, found.predictors, horizon
    )


def _look_at_structure(found: Survey, values: dict[str, pd.Series]) -> None:
    group, time = found.roles.get("group"), found.roles.get("time")
    for name in found.predictors:
        own = values[name]
        if own.dtype.kind == "f":
            varies = group and roles.is_occasion(name) and own.groupby(values[group]).nunique().median() >= 3
            found.slope = found.slope or (name if varies else None)
            if roles.may_be_code(name, own):
                found.doubtful_codes.append(name)
        elif own.dtype.kind == "O":
            sizes = own.value_counts().loc[lambda sizes: sizes > 0]
            if len(sizes) > _MOST_LEVELS:
                found.crowded.append(name)
            kept = sizes[sizes >= (found.rare_labels or 0)]
            first = kept[min(kept.index)] if len(kept) > 2 and "by" not in found.roles else np.inf
            if first < min(30, sizes.max() / 5):
                found.references[name] = str(sizes.idxmax())
    if time in found.predictors:
        found.calendar = timing.calendar_terms(str(time), values[str(time)])


def _assign_roles(found: Survey, columns: dict[str, Column], outcome: Column) -> None:
    counts = found.guess.plain_family != "multinomial" and (
        roles.could_be_counts(outcome) or "tweedie" in found.guess.families
    )
    for name, column in columns.items():
        if name in found.roles.values() or not (guess := roles.guess_role(name, column, counts)):
            continue
        if not guess.is_plain:
            if guess.role != "exposure" or found.guess.is_count:
                found.hints.setdefault(guess.role, name)
        elif found.roles.setdefault(guess.role, name) != name and guess.role in ("id", "group"):
            found.left_out[name] = "it names rows or subjects, and says nothing of new ones"
    found.hints = {role: name for role, name in found.hints.items() if role not in found.roles}
    if "exposure" in found.roles:
        found.guess = guess_response(found.response, outcome, columns[found.roles["exposure"]].values)


def _take_predictors(found: Survey, columns: dict[str, Column], known: pd.Series) -> None:
    taken = {name for role, name in found.roles.items() if role != "time"}  # a time is also a trend
    usable = {name: column for name, column in columns.items() if name not in taken and name not in found.left_out}
    counts = {name: column.values[known].value_counts() for name, column in usable.items() if column.kind == "label"}
    if counts:
        # With fewer rows a level can be smaller, or whole columns would be pooled away.
        usual = int(np.clip(found.rows // 50, 2, 10))
        crowded = [int(sizes.iloc[_MOST_LEVELS]) + 1 for sizes in counts.values() if len(sizes) > _MOST_LEVELS]
        found.rare_labels = max(usual, min(max(crowded, default=0), found.rows // 200))
    for name, column in usable.items():
        if name in counts and _suits_only_a_random_term(counts[name], found.rare_labels or 0):
            found.crowded.append(name)
            found.left_out[name] = "each of its many labels has few rows, so it can only be a random term"
        elif reason := _flaw(column, known, counts.get(name), found.rare_labels or 0):
            found.left_out[name] = reason
        else:
            found.predictors.append(name)
            found.missing += [word for word in map(str, column.strays.unique()) if word not in found.missing]
    if len(found.predictors) > limits.FORMULA_TERMS // 2:
        raise DataError(
            f"The table has {len(found.predictors):,} predictors, and `init` takes {limits.FORMULA_TERMS // 2:,}."
        )
    found.codes = [name for name in found.codes if name in found.predictors]
    for role, name in found.roles.items():
        if role != "id":
            known = known & columns[name].values.notna()
    if (lost := 1 - known.mean()) > DataSpec().max_dropped:
        found.max_dropped = min(np.floor(lost * 20 + 1) / 20, 1)


def _suits_only_a_random_term(counts: pd.Series, rare: int) -> bool:
    levels = counts.gt(0).sum()
    return bool(counts.max() < rare and _MOST_LEVELS < levels <= counts.sum() / 2)


def _flaw(column: Column, known: pd.Series, counts: pd.Series | None, rare: int) -> str | None:
    """A few words without digits among numbers, such as ? or unknown, are gaps. Any other text needs a person."""
    words = pd.Series(column.strays.unique(), dtype=str)
    if len(words) > _MOST_SPELLINGS or words.str.contains(r"\d").any():
        return f"it holds text among its numbers ({listing(column.strays, 3)})"
    values = column.values[known]
    if values.nunique(dropna=False) < 2:
        return "it never varies"
    if counts is not None and (counts.max() < rare or counts.gt(0).sum() >= max(0.9 * len(values), 20)):
        return f"nearly every row has a label of its own ({values.nunique():,} labels)"
    return None
