"""The first spec for a censored time, and the advice to make one where a table looks like follow-up."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.detectors.evidence import rows_to_examine
from prefect_parsimony.data.detectors.follow_up import find_later_columns, find_start
from prefect_parsimony.data.detectors.giveaways import is_follow_up_of
from prefect_parsimony.data.reading.cells import spell
from prefect_parsimony.data.reading.table import TypedColumn
from prefect_parsimony.data.targets.censored import default_times
from prefect_parsimony.init import names
from prefect_parsimony.init.found import Survey
from prefect_parsimony.init.response import ResponseGuess
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.basics import Fact

_FIRST_ROWS = 5_000
_MOST_PROPOSED = 3
_EVENTS_PER_COLUMN, _COLUMNS_OF_A_CURVE = 10, 2
_SHARE_OF_NOISE = 0.45  # about where cross-validation puts a lasso's lambda


def as_censored(response: str, time: TypedColumn, name: str, status: TypedColumn) -> ResponseGuess:
    """Raises `DataError` for what a run would refuse."""
    if time.kind != "number":
        raise _refusal("follow-up.labels", column=response)
    if len(negative := np.flatnonzero(time.values < 0)):
        raise _refusal("follow-up.negative", column=response, count=len(negative), row=int(negative[0]) + 1)
    labels = _labels(status.values)[np.isfinite(time.values)].dropna()
    if len(outcomes := sorted(labels.unique())) > 2:
        raise _refusal("follow-up.competing", column=name, count=len(outcomes), labels=listing(outcomes))
    event = _event(outcomes, labels, time.values)
    if (events := int((labels == event).sum())) < 2:
        raise _refusal("follow-up.one-event" if events else "follow-up.no-events", column=name, event=event)
    written = spell(status.values[labels.index[labels == event][0]]) if event in labels.to_numpy() else event
    reason = (
        f"is a time, which ends with the event in the {events:,} rows where {name} is {written}. If that value means "
        "censored, correct `event`"
    )
    return ResponseGuess(("cox", "lognormal"), "cox", reason, event=str(written))


def follow(found: Survey, columns: dict[str, TypedColumn], time: TypedColumn) -> TypedColumn:
    """Fills in `risk_at` and the columns that give the time away. It gives the status, by which roles are judged."""
    status = columns[found.roles["status"]]
    known = np.isfinite(time.values) & status.values.notna()
    times = time.values[known].to_numpy(float)
    happened = (_labels(status.values)[known] == str(found.guess.event).casefold()).to_numpy(float)
    free = {name: column.values[known] for name, column in columns.items() if name not in found.roles.values()}
    frame, first = pd.DataFrame(free, time.values.index[known]), slice(_FIRST_ROWS)
    if start := find_start(frame.select_dtypes("float")[first], times[first], happened[first]):
        raise _refusal("follow-up.intervals", start=start, column=found.response)
    some = rows_to_examine(*frame.shape)
    for each in find_later_columns(frame.take(some), times[some]):
        found.giveaways.append(each.column)
        found.left_out[each.column] = each.reason
    tested = np.ones(len(times), dtype=bool)
    if clock := found.roles.get("time"):  # the folds test the later half, which was followed for less long
        order = columns[clock].values[known].rank(method="dense")
        tested = (order > order.max() / 2).to_numpy()
    found.risk_at, found.events = default_times(times[tested], happened[tested]), int(happened.sum())
    return replace(status, kind="number", values=pd.Series(happened, frame.index).reindex(time.values.index))


def entries(found: Survey, formula: str, *, curves: bool, explains: bool, averages: bool) -> Iterator[str]:
    """The lognormal model lets hazards converge, which Cox's cannot.

    With few events a search mostly finds noise, and the folds are too noisy to show it. So a model that is shrunk by a
    set amount stands first, and the searches compete only through their average.
    """
    if not found.predictors:
        yield from (f"- {{formula: {formula}, family: {family}}}" for family in ("cox", "weibull", "lognormal"))
        return
    search = ", ".join(["search: guided", *(["curves: true"] if curves else []), "interactions: true"])
    has_lasso, benchmark = len(found.predictors) > 1, ", role: benchmark"
    columns = found.width - 1 + _COLUMNS_OF_A_CURVE * found.curves
    shrinks = has_lasso and not explains and found.events < _EVENTS_PER_COLUMN * columns
    others = benchmark if shrinks or explains else ""
    if shrinks:
        # The steepest slope that noise alone would give is about the root of 2 ln p times the events, per row.
        strength = _SHARE_OF_NOISE * np.sqrt(2 * np.log(found.width) * found.events) / found.rows
        yield f"- name: shrunk  # {found.events:,} events are too few to choose terms, so the searches are benchmarks"
        keys = ["penalty: lasso", f"lambda: {np.format_float_positional(strength, 2, fractional=False)}"]
    else:
        yield "- name: searched  # a model that can be read, with the terms that earn their place"
        keys = search.split(", ")
    yield from (f"  {key}" for key in (f"formula: &all {formula}", "family: cox", *keys))
    if shrinks:
        yield f"- {{name: searched, formula: *all, family: cox, {search}{benchmark}}}"
    yield f"- {{name: lognormal, formula: *all, family: lognormal, {search}{others}}}"
    if has_lasso:
        yield f"- {{name: lasso, formula: *all, family: cox, penalty: lasso{others}}}"
        if averages:
            yield "- {name: average, average: [searched, lognormal, lasso]}"


def proposal(response: str, outcome: TypedColumn, columns: dict[str, TypedColumn]) -> list[tuple[str, str]]:
    """The pairs of a time and a status that the response seems to be one of. Their names or their values say so."""
    values = {name: column.values for name, column in columns.items()} | {response: outcome.values}
    flags = [name for name, own in values.items() if own.nunique() in (2, 3)]
    times = [name for name, own in values.items() if own.dtype.kind == "f" and own.min() >= 0 and own.nunique() > 3]
    pairs = [(time, flag) for time in times for flag in flags if response in (time, flag)]
    return [
        (time, flag)
        for time, flag in pairs
        if (names.is_duration(time) and names.is_status(flag)) or _ends_with(values[time], values[flag])
    ][:_MOST_PROPOSED]


def _ends_with(time: pd.Series, flag: pd.Series) -> bool:
    rows = rows_to_examine(len(time), 2)
    return flag.nunique() == 2 and is_follow_up_of(time.take(rows), flag.take(rows))


def _labels(values: pd.Series) -> pd.Series:
    codes, distinct = pd.factorize(values)
    return pd.Series(
        np.array([*(spell(each).casefold() for each in distinct), None])[codes], values.index, dtype=object
    )


def _event(outcomes: list[str], labels: pd.Series, times: pd.Series) -> str:
    """The larger of two numbers, as in R. Of two labels that do not say, the one with the shorter times."""
    if all(each.lstrip("-").isdigit() for each in outcomes):
        return max(outcomes, key=int) if len(outcomes) == 2 else "1"
    ends, goes_on = ([each for each in outcomes if says(each)] for says in (names.is_ending, names.is_going_on))
    if len(outcomes) < 2:
        return "1" if goes_on else outcomes[0]
    if len(goes_on) == 1:
        return next(each for each in outcomes if each not in goes_on)
    return ends[0] if len(ends) == 1 else str(times[labels.index].groupby(labels).mean().idxmin())


def _refusal(key: str, **facts: Fact) -> DataError:
    return DataError(statement(key, **facts).message)
