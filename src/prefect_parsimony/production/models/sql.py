"""A fitted model as one SELECT. A row that `predict` would leave blank, or refuse, gets NULL."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from prefect_parsimony.data.sql import functions as fn
from prefect_parsimony.data.sql.columns import SqlColumns
from prefect_parsimony.data.sql.evaluation import SqlEvaluator
from prefect_parsimony.data.sql.statement import select
from prefect_parsimony.data.sql.values import NULL, Inexpressible, Sql, all_of, any_of, cases, integer, lookup, of
from prefect_parsimony.data.targets import Target
from prefect_parsimony.data.times.timeline import opening_of
from prefect_parsimony.engines.average.engine import Average
from prefect_parsimony.engines.sql import SqlRows, means_of
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.production.models.inputs import Inputs
from prefect_parsimony.production.models.segmented import SegmentedModel
from prefect_parsimony.production.models.sql_advice import alternative
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.schema.dialects import dialect_named
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.formula.expressions import Column, key_of
from prefect_parsimony.schema.spec.data import parts_of

if TYPE_CHECKING:
    from prefect_parsimony.production.models.base import FittedModel


def to_sql(model: "FittedModel", table: str | Sequence[str], dialect: str) -> str:
    parts, dialect = table.split(".") if isinstance(table, str) else table, dialect_named(dialect)
    if not isinstance(parts, Sequence) or not 1 <= len(parts) <= 3 or not all(_is_name(part) for part in parts):
        raise SpecError(f"{table!r} does not name a table. Give a name such as applicants or sales.applicants.")
    assert isinstance(model, StoredModel | SegmentedModel)
    try:
        return select(
            parts, _results(model, dialect) if isinstance(model, StoredModel) else _joint(model, dialect), dialect
        )
    except Inexpressible as cause:
        raise DataError(f"There is no SQL for {model.name}, because {cause}. {_advice(model)}") from None


def _is_name(part: object) -> bool:
    return isinstance(part, str) and bool(part) and "\0" not in part


def _advice(model: StoredModel | SegmentedModel) -> str:
    if isinstance(model, SegmentedModel):
        return "`model.segment(label).to_sql(table)` writes one segment's model, or names a candidate that has SQL."
    tried = {}
    if isinstance(model.fitted, Average) and not model.inputs.needs_other_rows:
        for part, fitted in zip(model.document.model().parts, model.fitted.parts, strict=True):
            tried[part.identity] = False
            with suppress(Inexpressible):
                tried[part.identity] = bool(means_of(part, fitted, _rows(model.inputs)))
    return alternative(model.record if model.find_record else None, model.identity, tried)


def _rows(inputs: Inputs) -> SqlRows:
    document = inputs.document
    labels = {name: inputs.training_labels(Column(name)) for name, kind in document.kinds.items() if kind == "label"}
    columns = SqlColumns(document.kinds, document.reading.missing, labels)
    return (
        SqlRows(columns, fn.finite(columns.number(document.job.exposure)))
        if document.job.exposure
        else SqlRows(columns)
    )


def _joint(model: SegmentedModel, dialect: str) -> dict[str, Sql]:
    """A class that a segment never had has no probability in it."""
    each = dict[str, Mapping[str, Sql]]()
    for label in model.labels:
        try:
            each[label] = _results(model.segment(label), dialect)
        except Inexpressible as cause:
            raise Inexpressible(f"for {model.by} {label!r} {cause}") from None
    without = [entry for entry in (model.record.segments.labels if model.record.segments else ()) if entry not in each]
    missing = model.segment(model.labels[0]).document.reading.missing
    code = SqlColumns({model.by: "label"}, missing).labelled(model.by, [*each, *without]).code

    def result(own: Mapping[str, Sql], name: str) -> Sql:
        if name in own or not name.startswith("p_"):
            return own.get(name, NULL)
        return cases([(own["prediction"].is_null(), NULL)], 0.0)

    names = dict.fromkeys(name for own in each.values() for name in own)
    return {name: lookup(code, [result(own, name) for own in each.values()]) for name in names}


def _results(model: StoredModel, dialect: str) -> dict[str, Sql]:
    document, inputs = model.document, model.inputs
    if model.fitted is None:
        raise DataError(model.why_unusable)
    _require_one_row(document, model.fitted.has_memory)
    exposure = (rows := _rows(inputs)).exposure
    means = means_of(document.model(), model.fitted, rows)
    usable = all_of([exposure >= 0, *_conditions(inputs, rows, dialect)])
    if cap := document.cap:
        means = [fn.clip(mean.otherwise(math.inf), cap.low * exposure, cap.high * exposure) for mean in means]
    results = _named(document.target, [cases([(usable, fn.finite(mean, surely=True))]) for mean in means])
    return results if document.cutoff is None else results | {"decision": results["prediction"] > document.cutoff}


def _require_one_row(document: Document, has_memory: bool) -> None:
    time = document.reading.time
    if has_memory or "time" in document.predicts_from or any(column.lag for column in document.columns()):
        raise Inexpressible("it forecasts from earlier rows, and a SELECT scores each row by itself")
    if document.forecast_origin and opening_of(document.reading.frequency or "observed"):
        raise Inexpressible("its time counts only the hours and days on which the series is open")
    if time in document.kinds and parts_of(time):
        raise Inexpressible(f"its time is made of the columns {' and '.join(parts_of(time))}, and not of one date")


def _conditions(inputs: Inputs, rows: SqlRows, dialect: str) -> Iterator[Sql]:
    """What `Inputs.complete` asks of a row, and that it has no label that the model refuses."""
    design, document, columns = inputs.design, inputs.document, rows.columns
    evaluator = SqlEvaluator(columns, rows.learned | inputs.fixed.learned)
    needed = [*inputs.needed, *([Column(str(document.reading.time))] if document.forecast_origin else ())]
    yield from (~evaluator.is_missing(column) for column in needed)
    for expression in inputs.strict_numbers:
        yield from (~fn.finite(column).is_null() for column in evaluator.numbers(expression))
    for own in inputs.label_factors:
        labels = evaluator.labels(own.factor.expression, design.levels[key_of(own.factor.expression)])
        if own.is_strict:
            yield ~labels.code.is_null()
        if not own.takes_new:
            unknown = (at for at, name in enumerate(labels.names) if name not in own.known)
            is_known = ~labels.code.among([*unknown, len(labels.names)])
            yield is_known if own.is_strict else labels.code.is_null() | is_known
    if dialect == "sqlite":
        used = dict.fromkeys(column.name for column in document.columns())
        yield ~any_of(columns.is_stray(name) for name in used if document.kinds[name] != "label")


def _named(target: Target, means: list[Sql]) -> dict[str, Sql]:
    """The target says which columns it makes of them, from some rows of numbers."""
    if not target.classes:
        places = target.columns(np.arange(len(means), dtype=float).reshape(1, *target.shape))
        return {str(name): means[int(place)] for name, place in places.iloc[0].items()}
    table = target.columns(np.eye(len(means)))
    labels = [integer(label) if isinstance(label, int) else of(label) for label in table["prediction"].tolist()]
    return dict(zip(table.columns, [fn.first_largest(means, labels), *means], strict=True))
