"""Which target a spec and its response column make, and that column as numbers."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.targets import CensoredTime, Classes, Event, Number, Successes, Target
from prefect_parsimony.data.targets.censored import default_times
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.labels import folded, spelled
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Facts, Finding
from prefect_parsimony.schema.spec import Spec

_USUAL_EVENTS = ("1", "true", "yes")
_USUAL_OTHERS = ("0", "false", "no")
_NO_ANSWER = {"na", "n/a", "nan", "none", "null", "?", "-", ".", "missing"}


@dataclass(frozen=True)
class Demands:
    """What a job's candidates make of a response that could be read in several ways."""

    needs_classes: bool
    allows_classes: bool
    two_values_as: frozenset[str]
    """Of `binary`, `count` and `number`."""
    is_forecast: bool


@dataclass(frozen=True, eq=False)
class CodedResponse:
    target: Target
    values: Floats | None
    """None if the response cannot be modelled, as `refusal` then says."""
    refusal: Finding | None = None
    status: Floats | None = None
    """Of a censored time."""


def code_target(spec: Spec, frame: pd.DataFrame, demands: Demands, is_number: bool = False) -> CodedResponse:
    """`is_number` says that the rows are part of a table whose response has more than two values."""
    if spec.status:
        return _code_censored(spec, frame.get(spec.response), frame.get(spec.status))
    return code_response(spec, frame.get(spec.response), demands, is_number)


def code_response(spec: Spec, column: pd.Series | None, demands: Demands, is_number: bool) -> CodedResponse:
    plain = (Successes if spec.trials else Number)(spec.response)
    if column is None:
        return CodedResponse(plain, None)
    if column.dtype.kind == "M":
        return CodedResponse(plain, None, finding("refusal", "response-support.dates", column=spec.response))
    if spec.order or demands.needs_classes:
        return _code_classes(spec, column)
    if column.dtype.kind == "f":
        values = column.to_numpy()
        return (
            CodedResponse(plain, values)
            if is_number and not spec.event
            else _code_numbers(spec, values, plain, demands)
        )
    # Labels that differ only in letter case are one outcome: nobody models "Bad" against "bad".
    folds = column.map(str.casefold, na_action="ignore").astype(object)
    outcomes = column.groupby(folds, sort=False).first()
    is_plain = not (spec.trials or spec.exposure or spec.event or _is_an_event_with_gaps(set(outcomes.index)))
    if len(outcomes) > 2 and is_plain and demands.allows_classes:
        return _code_classes(spec, column)
    if len(outcomes) != 2 or spec.trials:
        facts: Facts = {"column": spec.response, "count": len(outcomes), "labels": listing(outcomes)}
        return CodedResponse(plain, None, finding("refusal", "response-support.labels", **facts))
    event = _event(spec, list(outcomes))
    values = np.where(column.isna(), np.nan, folds == event.casefold())
    return CodedResponse(Event(spec.response, event), values)


def _code_censored(spec: Spec, time: pd.Series | None, status: pd.Series | None) -> CodedResponse:
    target = CensoredTime(spec.response, spec.event, status=spec.status, risk_at=spec.risk_at)
    if time is None or status is None:
        return CodedResponse(target, None)
    if time.dtype.kind != "f":
        key = "response-support.dates" if time.dtype.kind == "M" else "follow-up.labels"
        return CodedResponse(target, None, finding("refusal", key, column=spec.response))
    times = time.to_numpy()
    if len(negative := np.flatnonzero(times < 0)):
        facts: Facts = {"column": spec.response, "count": len(negative), "row": int(negative[0]) + 1}
        return CodedResponse(target, None, finding("refusal", "follow-up.negative", **facts))
    codes, distinct = pd.factorize(status if status.dtype.kind == "f" else status.astype(object), sort=True)
    labels = list(map(spelled if status.dtype.kind == "f" else str, distinct[: 10 * limits.CLASSES]))
    outcomes = list({label.casefold(): label for label in labels}.values())
    if len(outcomes) > 2:
        facts = {"column": str(spec.status), "count": len(distinct), "labels": listing(outcomes, total=len(distinct))}
        return CodedResponse(target, None, finding("refusal", "follow-up.competing", **facts))
    is_plain = {label.casefold() for label in outcomes} <= {*_USUAL_EVENTS, *_USUAL_OTHERS}
    if len(outcomes) == 2 and not (spec.event or is_plain):  # R takes 2 for the event beside 1, and others take 1
        raise SpecError(
            f"event: say which value is the event. {spec.status} holds {outcomes[0]!r} and {outcomes[1]!r}."
        )
    event = _event(spec, outcomes) if len(outcomes) == 2 else _only_event(spec, outcomes)
    coded = np.array([*(float(label.casefold() == event.casefold()) for label in labels), np.nan])[codes]
    known = np.isfinite(times + coded)
    risk_at = spec.risk_at or default_times(times[known], coded[known])
    return CodedResponse(replace(target, event=event, risk_at=risk_at), times, status=coded)


def _only_event(spec: Spec, labels: list[str]) -> str:
    """Of a status with a single value, under which either no row is censored or every row is."""
    asked = folded(spec.event or "1")
    words = next((each for each in (_USUAL_EVENTS, _USUAL_OTHERS) if asked in each), (asked,))
    return next((label for label in labels if label.casefold() in words), spec.event or "1")


def _is_an_event_with_gaps(labels: set[str]) -> bool:
    rest = labels - {*_USUAL_EVENTS, *_USUAL_OTHERS}
    return len(labels) - len(rest) == 2 and rest <= _NO_ANSWER


def _code_classes(spec: Spec, column: pd.Series) -> CodedResponse:
    """In the spec's order, or else sorted. Numbers have an order of their own."""
    if spec.trials or spec.exposure or spec.event:
        raise SpecError(f"{spec.response} is a response of classes, which has no `event`, `exposure` or `trials`.")
    is_number = column.dtype.kind == "f"
    codes, distinct = pd.factorize(column.replace([np.inf, -np.inf], np.nan) if is_number else column.astype(object))
    if len(distinct) > 10 * limits.CLASSES:
        return _too_many_classes(spec, len(distinct), distinct[:10])
    labels = list(map(spelled if is_number else str, distinct))
    by_fold = {label.casefold(): label for label in reversed(labels)}
    if len(by_fold) > limits.CLASSES:
        return _too_many_classes(spec, len(by_fold), labels)
    asked = [folded(label) if is_number else label.strip() for label in spec.order]
    classes = asked or sorted(by_fold.values(), key=float if is_number else str.casefold)
    places = {label.casefold(): place for place, label in enumerate(classes)}
    target = Classes(spec.response, classes=tuple(classes), ordered=is_number or bool(asked))
    if strays := [label for fold, label in by_fold.items() if fold not in places]:
        facts: Facts = {"column": spec.response, "labels": listing(strays), "order": listing(classes, 12)}
        return CodedResponse(target, None, finding("refusal", "response-support.order", **facts))
    return CodedResponse(target, np.array([*(places[label.casefold()] for label in labels), np.nan])[codes])


def _too_many_classes(spec: Spec, count: int, labels: Iterable[object]) -> CodedResponse:
    facts: Facts = {"column": spec.response, "count": count, "labels": listing(labels, total=count)}
    refusal = finding("refusal", "response-support.many-classes", most=limits.CLASSES, **facts)
    return CodedResponse(Number(spec.response), None, refusal)


def _code_numbers(spec: Spec, values: Floats, plain: Target, demands: Demands) -> CodedResponse:
    finite = values[np.isfinite(values)]
    ends = [finite.min(), finite.max()] if len(finite) else []
    if spec.trials or len(set(ends)) != 2 or not np.isin(finite, ends).all():
        if spec.event and len(set(ends)) == 2:
            raise SpecError(f"event: it applies to a two-valued response without `trials`, unlike {spec.response}.")
        return CodedResponse(plain, values)
    readings = demands.two_values_as
    # A slow item sells 0 or 1, and its forecast is a count like any other.
    if (ends != [0, 1] or demands.is_forecast) and "binary" not in readings and not spec.event:
        return CodedResponse(plain, values)
    if ends != [0, 1] and readings >= {"binary", "count"}:
        raise SpecError(f"A binomial candidate recodes {spec.response} to 0 and 1, so a count model cannot join it.")
    labels = list(map(spelled, ends))
    event = _event(spec, labels)
    coded = np.where(np.isfinite(values), values == float(event), values)
    return CodedResponse(Event(spec.response, event), coded)


def _event(spec: Spec, labels: list[str]) -> str:
    by_fold = {label.casefold(): label for label in labels}
    asked = folded(spec.event or "")
    if asked in by_fold:
        return by_fold[asked]
    words = _USUAL_OTHERS if asked in _USUAL_OTHERS else _USUAL_EVENTS
    usual = [label for fold, label in by_fold.items() if fold in words]
    if len(usual) == 1 and (not asked or asked in words):
        return usual[0]
    column = spec.roles.get("status", spec.response)
    cause = f"{spec.event!r} is not a value of {column}" if asked else "say which value is the event"
    raise SpecError(f"event: {cause}. {column} holds {labels[0]!r} and {labels[1]!r}.")
