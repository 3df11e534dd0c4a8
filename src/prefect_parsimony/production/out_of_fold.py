"""A model's out-of-fold predictions. No folder holds them, since they would give the responses away."""

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading import Table, as_recorded
from prefect_parsimony.production.models.base import Source
from prefect_parsimony.production.models.segmented import SegmentedModel, stacked
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.challenge import find
from prefect_parsimony.production.segments.selecting import study_of
from prefect_parsimony.production.segments.splitting import split
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.explanation.tested import own_means
from prefect_parsimony.selection.procedure import read
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.validation.validate import validate


def out_of_fold(model: StoredModel | SegmentedModel, data: Source) -> pd.DataFrame:
    """Each tested row's prediction from a fit without its fold, in the first repeat of the run's own folds.

    `data` is the table that the model was fitted on. `row` counts its rows from 1. Raises `DataError` for another.
    """
    record = model.record
    if not (record.spec and record.data):
        raise DataError("The run read no table, so it has no folds.")
    with as_recorded(record.format_version, record.data.how), one_blas_thread():
        table = read(spec := Spec.load(record.spec), data)
        if isinstance(model, StoredModel):
            _require_the_same(table, record)
            return _of_one(model, validate(spec, table))
        parts, segments = [], split(spec, table)
        for label in model.labels:
            if label not in segments.rows:
                raise DataError(f"These are not the data that the model was fitted on: they lack {model.by} {label}.")
            own, rows = model.segment(label), segments.table_of(label)
            _require_the_same(rows, own.record)
            part = _of_one(own, study_of(segments, rows))
            part.insert(1, "segment", label)
            parts.append(part.assign(row=segments.rows[label][part["row"] - 1] + 1))
        return stacked(parts).sort_values("row", ignore_index=True)


def _require_the_same(table: Table, record: Record) -> None:
    if record.data and table.source.fingerprint != record.data.fingerprint:
        raise DataError(
            f"These are not the data that the model was fitted on: they have {len(table.frame):,} rows, the run read "
            f"{record.rows.read:,}, and the values differ. For other rows, use `predict` or `evaluate`."
        )


def _of_one(model: StoredModel, study: Study) -> pd.DataFrame:
    if (pool := find(study, model.document.model())) is None:
        raise DataError(f"{model.name} is no candidate of the spec of its run.")
    try:
        means = own_means(study, pool.model(0))
    except Failure as failure:
        raise DataError(statement(failure.key, names=model.name, **failure.facts).message) from None
    folds, rows, spec = study.folds.assignment[0], study.sample.rows, study.spec
    tested = np.flatnonzero(folds >= 0)[np.argsort(rows[folds >= 0])]
    own = model.document.columns_for(means[tested])
    own.insert(0, "fold", folds[tested] + 1)
    names = dict.fromkeys(name for name in (spec.data.id, spec.response) if name and name in study.frame)
    given = study.frame[list(names)].iloc[rows[tested]].reset_index(drop=True)
    given = given.rename(columns=lambda name: f"{name} (data)" if name in (*own, "row", "segment") else name)
    return pd.concat([pd.DataFrame({"row": rows[tested] + 1}), given, own], axis=1)
