"""The full measures of a stored model on a labelled table, beside its benchmarks."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Ints
from prefect_parsimony.data.reading.cells import Cells
from prefect_parsimony.data.targets import Target
from prefect_parsimony.evaluation.appraisal import appraise
from prefect_parsimony.evaluation.tested import Judged
from prefect_parsimony.production.models import responses, row_hashes
from prefect_parsimony.production.models.labelled import LabelledTable
from prefect_parsimony.production.models.record_tables import measures_table
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.labels import spelled
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import DataSpec

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel

RowsByModel = Mapping["StoredModel", Ints]


@dataclass(frozen=True, eq=False)
class Evaluation:
    table: pd.DataFrame
    """A row for each measure."""
    rows: int
    """That were measured."""
    outside: dict[str, int]
    findings: tuple[Finding, ...]
    paths: tuple[str, ...]
    """These three are as in `Predictions`."""


def evaluation_of(models: RowsByModel, cells: Cells, options: DataSpec) -> Evaluation:
    """The rows of all the models are measured together. Raises `DataError` if none can be."""
    if cells.frame.empty:
        raise DataError("The data have no rows to measure.")
    first, target = next(iter(models)), _common_target(models)
    labelled = LabelledTable(cells, options, first.document, first.record)
    frame, every = labelled.typed(model.document for model in models), labelled.sample(target)
    predicted, outside, remarks = _predicted(models, frame, target)
    known, has_prediction = responses.are_usable(every), _are_finite(predicted)
    if not (used := known & has_prediction).any():
        raise DataError(" ".join(["No row can be measured.", *(each.message for each in _left_out(known, used))]))
    rows, benchmarks = every.take(used), {}
    if (reached := target.as_far_as(rows)) is None:
        raise DataError(
            f"No row was followed until {target.risk_at[0]:g}, the first time by which the model gives a risk."
        )
    if reached != target:
        remarks.append(finding("warning", "follow-up.short", times=listing(map(spelled, reached.risk_at))))
        rows, predicted = replace(rows, target=reached), reached.first_parts(predicted)
    for name in first.benchmarks:
        theirs = {model.benchmarks[name]: own for model, own in models.items() if name in model.benchmarks}
        with suppress(DataError):
            means = _predicted(theirs, labelled.typed(model.document for model in theirs), target)[0]
            if _are_finite(means)[used].all():
                benchmarks[name] = reached.first_parts(means[used])
    if first.forecaster and target.has_intervals and rows.exposure is None:
        last = _last_values(models, frame)[used]
        benchmarks |= {"last_value": last} if np.isfinite(last).all() else {}
    accuracy = first.record.explanation.accuracy if first.record.explanation else None
    adds_up = bool(accuracy.total) if accuracy else target.adds_up(rows, rows.exposure is not None)
    judged = Judged(
        rows, predicted[used], reached.baseline(rows, rows), first.document.costs, adds_up and rows.y.min() >= 0
    )
    findings = [*labelled.findings, *remarks, *_left_out(known, used), *_training_rows(models, labelled)]
    if lacking := [name for name in first.benchmarks if name not in benchmarks]:
        findings.append(finding("warning", "same-rows.benchmarks", names=listing(lacking)))
    table = measures_table(appraise(judged, labelled.unit, benchmarks))
    return Evaluation(table, len(rows), outside, tuple(findings), cells.paths)


def _common_target(models: RowsByModel) -> Target:
    """With the classes of all."""
    targets = [model.document.target for model in models]
    if (
        len({(type(model.document.target), model.document.target.risk_at, model.document.costs) for model in models})
        > 1
    ):
        raise DataError("The segments' models differ in what they predict or in their costs. Evaluate each alone.")
    return replace(targets[0], classes=tuple(dict.fromkeys(label for each in targets for label in each.classes)))


def _are_finite(predicted: Floats) -> Flags:
    return np.asarray(np.isfinite(predicted).reshape(len(predicted), -1).all(axis=1))


def _predicted(
    models: RowsByModel, frame: pd.DataFrame, target: Target
) -> tuple[Floats, dict[str, int], list[Finding]]:
    """NaN for a row without a prediction. A forecast is made a horizon at a time, as in its folds."""
    predicted, outside, findings = np.full((len(frame), *target.shape), np.nan), Counter[str](), list[Finding]()
    for model, rows in models.items():
        own, forecaster = frame.iloc[rows].reset_index(drop=True), model.forecaster
        sample = model.sample_of(forecaster.with_steps_between(own) if forecaster else own)
        means, (unseen, labels) = model.values(sample), model.inputs.unseen(sample)
        means[unseen] = np.nan
        if forecaster:  # the rows up to its origin trained it, and serve only as lags
            means[np.asarray(sample.step) <= forecaster.origin.step] = np.nan
        if target.classes:
            means = means @ np.equal.outer(model.document.target.classes, target.classes)
        predicted[rows] = means[: len(rows)]
        outside.update(model.inputs.outside(sample))
        found = [finding("warning", "same-rows.new-labels", labels="; ".join(labels))] if labels else []
        findings += [each for each in (*found, *model.inputs.surprises(sample)) if each not in findings]
    return predicted, dict(outside), findings[:20]


def _last_values(models: RowsByModel, frame: pd.DataFrame) -> Floats:
    """Per row, its series' latest response at the origin of its block."""
    values = np.full(len(frame), np.nan)
    for model, rows in models.items():
        sample = model.sample_of(frame.iloc[rows].reset_index(drop=True))
        if model.forecaster and sample.context and sample.context.responses:
            origin, steps = model.forecaster.origin, np.asarray(sample.step)
            origins = steps - 1 - (steps - 1 - origin.step) % origin.horizon
            values[rows] = sample.context.responses.latest(sample.series, origins)[0]
    return values


def _left_out(known: Flags, used: Flags) -> Iterator[Finding]:
    for key, rows in (("no-outcome", ~known), ("no-prediction", known & ~used)):
        if count := int(rows.sum()):
            where = listing(np.flatnonzero(rows)[:6] + 1, total=count)
            yield finding("warning", f"same-rows.{key}", count=count, read=len(rows), where=where)


def _training_rows(models: RowsByModel, labelled: LabelledTable) -> Iterator[Finding]:
    """A model keeps no row, but its hashes tell a table that holds most of those that it was fitted on."""
    needed = {model: {*model.document.kinds, model.document.job.response} for model in models if not model.forecaster}
    with suppress(DataError):
        frame = replace(labelled, findings=[]).as_recorded(set().union(*needed.values()))
        for model, columns in needed.items():
            hashes = row_hashes.hashes_of(frame.iloc[models[model]], columns & set(frame))
            if row_hashes.has_training_rows(hashes, model.document.seen):
                yield finding("warning", "post-selection.training-rows")
                return
