"""The response as numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Facts, Finding
from prefect_parsimony.schema.record.data import Response
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.rows import forecasts

_USUAL_EVENTS = ("1", "true", "yes")
_USUAL_OTHERS = ("0", "false", "no")
_NO_ANSWER = {"na", "n/a", "nan", "none", "null", "?", "-", ".", "missing"}


@dataclass(frozen=True, eq=False)
class Coded:
    response: Response
    values: Floats | None
    """None if the response cannot be modelled, as `refusal` then says."""
    refusal: Finding | None = None


def code_response(spec: Spec, column: pd.Series | None, is_number: bool = False) -> Coded:
    """`is_number` says that the rows are part of a table whose response has more than two values."""
    plain = Response(name=spec.response, kind="successes" if spec.trials else "number")
    if column is None:
        return Coded(plain, None)
    if column.dtype.kind == "M":
        return Coded(plain, None, finding("refusal", "response-support.dates", column=spec.response))
    engines = [(entry.keys_type.engine(), entry) for entry in spec.candidates]
    if spec.order or any(engine.asks_for_classes(entry) for engine, entry in engines):
        return code_classes(spec, column)
    if column.dtype.kind == "f":
        values = column.to_numpy()
        return Coded(plain, values) if is_number and not spec.event else _code_numbers(spec, values, plain)
    # Labels that differ only in letter case are one outcome: nobody models "Bad" against "bad".
    folded = column.map(str.casefold, na_action="ignore").astype(object)
    outcomes = column.groupby(folded, sort=False).first()
    is_plain = not (spec.trials or spec.exposure or spec.event or _is_an_event_with_gaps(set(outcomes.index)))
    if len(outcomes) > 2 and is_plain and all(engine.for_classes(entry) for engine, entry in engines):
        return code_classes(spec, column)
    if len(outcomes) != 2 or spec.trials:
        facts: Facts = {"column": spec.response, "count": len(outcomes), "labels": listing(outcomes)}
        return Coded(plain, None, finding("refusal", "response-support.labels", **facts))
    event = _event(spec, list(outcomes))
    values = np.where(column.isna(), np.nan, folded == event.casefold())
    return Coded(Response(name=spec.response, kind="binary", event=event), values)


def _is_an_event_with_gaps(labels: set[str]) -> bool:
    rest = labels - {*_USUAL_EVENTS, *_USUAL_OTHERS}
    return len(labels) - len(rest) == 2 and rest <= _NO_ANSWER


def code_classes(spec: Spec, column: pd.Series) -> Coded:
    """In the spec's order, or else sorted. Numbers have an order of their own."""
    if spec.trials or spec.exposure or spec.event:
        raise SpecError(f"{spec.response} is a response of classes, which has no `event`, `exposure` or `trials`.")
    is_number = column.dtype.kind == "f"
    codes, distinct = pd.factorize(column.replace([np.inf, -np.inf], np.nan) if is_number else column.astype(object))
    if len(distinct) > 10 * limits.CLASSES:
        return _too_many_classes(spec, len(distinct), distinct[:10])
    spelled = [repr(float(value) + 0.0).removesuffix(".0") if is_number else str(value) for value in distinct]
    by_fold = {label.casefold(): label for label in reversed(spelled)}
    if len(by_fold) > limits.CLASSES:
        return _too_many_classes(spec, len(by_fold), spelled)
    asked = [label.strip().removesuffix(".0" if is_number else "") for label in spec.order]
    classes = asked or sorted(by_fold.values(), key=float if is_number else str.casefold)
    places = {label.casefold(): place for place, label in enumerate(classes)}
    response = Response(name=spec.response, kind="classes", classes=classes, ordered=is_number or bool(asked))
    if strays := [label for fold, label in by_fold.items() if fold not in places]:
        facts: Facts = {"column": spec.response, "labels": listing(strays), "order": listing(classes, 12)}
        return Coded(response, None, finding("refusal", "response-support.order", **facts))
    return Coded(response, np.array([*(places[label.casefold()] for label in spelled), np.nan])[codes])


def _too_many_classes(spec: Spec, count: int, labels: Iterable[object]) -> Coded:
    facts: Facts = {"column": spec.response, "count": count, "labels": listing(labels, total=count)}
    refusal = finding("refusal", "response-support.many-classes", most=limits.CLASSES, **facts)
    return Coded(Response(name=spec.response, kind="number"), None, refusal)


def inspect_classes(response: Response, sample: Sample) -> Iterator[Finding]:
    """A class of a row or two is most often a slip of typing, and no fold could both learn it and test it."""
    counts = np.bincount(sample.y.astype(int), minlength=len(response.classes))
    fewest = limits.FEWEST_ROWS_OF_A_CLASS
    rare = [f"{label} {count}" for label, count in zip(response.classes, counts, strict=True) if count < fewest]
    if rare:
        facts: Facts = {"column": response.name, "labels": listing(rare), "fewest": fewest}
        yield finding("refusal", "response-support.rare-class", **facts)
    elif len(counts) < 2:
        yield finding("refusal", "response-support.labels", column=response.name, count=1, labels=response.classes[0])


def summarised(response: Response, sample: Sample) -> Response:
    if not response.classes:
        return response.model_copy(update={"mean": float(np.average(sample.target, weights=sample.prior_weights))})
    totals = np.bincount(sample.y.astype(int), sample.prior_weights, len(response.classes))
    return response.model_copy(update={"shares": (totals / totals.sum()).tolist()})


def _code_numbers(spec: Spec, values: Floats, plain: Response) -> Coded:
    finite = values[np.isfinite(values)]
    ends = [finite.min(), finite.max()] if len(finite) else []
    if spec.trials or len(set(ends)) != 2 or not np.isin(finite, ends).all():
        if spec.event and len(set(ends)) == 2:
            raise SpecError(f"event: it applies to a two-valued response without `trials`, unlike {spec.response}.")
        return Coded(plain, values)
    readings = {entry.keys_type.engine().takes_two_values_as(entry) for entry in spec.candidates}
    # A slow item sells 0 or 1, and its forecast is a count like any other.
    if (ends != [0, 1] or forecasts(spec)) and "binary" not in readings and not spec.event:
        return Coded(plain, values)
    if ends != [0, 1] and readings >= {"binary", "count"}:
        raise SpecError(f"A binomial candidate recodes {spec.response} to 0 and 1, so a count model cannot join it.")
    labels = [repr(float(end) + 0.0).removesuffix(".0") for end in ends]
    event = _event(spec, labels)
    coded = np.where(np.isfinite(values), values == float(event), values)
    return Coded(Response(name=spec.response, kind="binary", event=event), coded)


def _event(spec: Spec, labels: list[str]) -> str:
    by_fold = {label.casefold(): label for label in labels}
    asked = (spec.event or "").strip().casefold().removesuffix(".0")
    if asked in by_fold:
        return by_fold[asked]
    words = _USUAL_OTHERS if asked in _USUAL_OTHERS else _USUAL_EVENTS
    usual = [label for fold, label in by_fold.items() if fold in words]
    if len(usual) == 1 and (not asked or asked in words):
        return usual[0]
    cause = f"{spec.event!r} is not a value of {spec.response}" if asked else "say which value is the event"
    raise SpecError(f"event: {cause}. {spec.response} holds {labels[0]!r} and {labels[1]!r}.")
