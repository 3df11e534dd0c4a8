"""The response as numbers."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefect_parsimony.core.arrays import Floats
from prefect_parsimony.errors import SpecError
from prefect_parsimony.record.basics import Facts, Finding
from prefect_parsimony.record.data import Response
from prefect_parsimony.record.messages import finding, listing
from prefect_parsimony.spec import Spec

_USUAL_EVENTS = ("1", "true", "yes")
_USUAL_OTHERS = ("0", "false", "no")


@dataclass(frozen=True, eq=False)
class Coded:
    response: Response
    values: Floats | None
    """None if the response cannot be modelled, as `refusal` then says."""
    refusal: Finding | None = None


def code_response(spec: Spec, column: pd.Series | None) -> Coded:
    plain = Response(name=spec.response, kind="successes" if spec.trials else "number")
    if column is None:
        return Coded(plain, None)
    if column.dtype.kind == "M":
        return Coded(plain, None, finding("refusal", "response-support.dates", column=spec.response))
    if column.dtype.kind == "f":
        return _code_numbers(spec, column.to_numpy(), plain)
    # Labels that differ only in letter case are one outcome: nobody models "Bad" against "bad".
    folded = column.map(str.casefold, na_action="ignore").astype(object)
    outcomes = column.groupby(folded, sort=False).first()
    if len(outcomes) != 2 or spec.trials:
        facts: Facts = {"column": spec.response, "count": len(outcomes), "labels": listing(outcomes)}
        return Coded(plain, None, finding("refusal", "response-support.labels", **facts))
    event = _event(spec, list(outcomes))
    values = np.where(column.isna(), np.nan, folded == event.casefold())
    return Coded(Response(name=spec.response, kind="binary", event=event), values)


def _code_numbers(spec: Spec, values: Floats, plain: Response) -> Coded:
    finite = values[np.isfinite(values)]
    ends = [finite.min(), finite.max()] if len(finite) else []
    if spec.trials or len(set(ends)) != 2 or not np.isin(finite, ends).all():
        if spec.event and len(set(ends)) == 2:
            raise SpecError(f"event: it applies to a two-valued response without `trials`, unlike {spec.response}.")
        return Coded(plain, values)
    readings = {entry.keys_type.engine().takes_two_values_as(entry) for entry in spec.candidates}
    if ends != [0, 1] and "binary" not in readings and not spec.event:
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
