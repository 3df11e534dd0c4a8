"""A candidate refitted on all of a study's usable rows, with all that its files must say."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from prefect_parsimony.data.arrays import Floats, Labels
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.engines.groups import folds_for, whose_error
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.intervals.conformal import Calibration, calibrate
from prefect_parsimony.evaluation.intervals.precision import WeightColumn
from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.production import drift
from prefect_parsimony.production.fitting.backtesting import origin_of
from prefect_parsimony.production.fitting.level_totals import level_totals
from prefect_parsimony.production.identity import Job
from prefect_parsimony.production.models.document import Component, Document, Expectation
from prefect_parsimony.production.models.stored import StoredModel, files_of
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.spec import DataSpec
from prefect_parsimony.selection.deployed import deployed_fit
from prefect_parsimony.selection.explanation.predictors import predictor_columns
from prefect_parsimony.selection.explanation.tested import own_means
from prefect_parsimony.selection.study import Study

# New data share the training data's conventions, but not their address or the layout of their file.
_READING_KEYS = ("time", "group", "missing", "encoding", "decimal", "thousands", "date_format")


def job_of(study: Study) -> Job:
    spec, response = study.spec, study.response
    sizes = {"exposure": spec.exposure, "trials": spec.trials}
    coding = response.model_dump(include={"event", "classes", "status", "risk_at"})
    return Job(response=spec.response, **coding, **sizes)


def refit(
    study: Study, model: Model, name: str, expected: Score | None = None, optimism_ratio: float = 1.0
) -> StoredModel:
    """It predicts as its files would. One that cannot be stored still predicts, for as long as it is in memory."""
    fitted, sample = deployed_fit(study, model)
    tested = {
        "expected": _expectation(study, expected, fitted, sample) if expected else None,
        "calibration": None if sample.context else _calibration(study, model, optimism_ratio),
    }
    document = document_of(study, model, name, fitted, sample).model_copy(update=tested)
    unstored = statement("stand-in.none", chosen=name).message
    if not fitted.keeps_rows:
        with suppress(DataError):
            stored = StoredModel.from_files(files_of(document, fitted.store()))
            if stored.can_predict:
                return stored
    document = document.model_copy(update={"unstored": unstored})
    return StoredModel(document, fitted, files_of(document, Stored({})))


def document_of(study: Study, model: Model, name: str, fitted: Fitted, sample: Sample) -> Document:
    """Without its expected loss and its intervals."""
    spec, data = study.spec, study.spec.data
    needed = {column.name for column in model.columns} | {spec.exposure}
    needed |= {spec.roles[f"data.{key}"] for key in model.predicts_from}
    if sample.context:
        needed |= {spec.response}
    if sample.context or any(column.lag for column in model.columns):
        needed |= {data.time, data.group}
    read = [column for column in study.source.columns if column.name in needed]
    numbers = {c.name: values for c in model.columns if not isinstance(values := sample.columns[c], Labels)}
    if spec.exposure and sample.exposure is not None:
        numbers[spec.exposure] = sample.exposure
    frequency = study.timeline.frequency if study.timeline else None
    return Document(
        **dict(Component.of(replace(model, name=name))),
        identity=model.identity,
        job=job_of(study),
        reading=DataSpec(frequency=frequency, **{key: getattr(data, key) for key in _READING_KEYS}),
        kinds={column.name: column.kind for column in read},
        predicts_from=sorted(model.predicts_from),
        how={column.name: column.how for column in read if column.how},
        ranges={column: _range_of(values[np.isfinite(values)]) for column, values in numbers.items()},
        profiles=drift.profiles(study),
        seen=drift.seen(study, [*(column.name for column in read), spec.response]),
        forecast_origin=origin_of(study, model, [column.name for column in read]) if sample.context else None,
        cap=study.cap(sample),
        costs=spec.costs,
        level_totals=level_totals(fitted.design, sample) if fitted.estimates() else {},
        learned=fitted.design.learned,
        levels=fitted.design.levels,
        coefficients={estimate.name: estimate.value for estimate in fitted.estimates()},
    )


def _range_of(values: Floats) -> tuple[float, float]:
    return (float(values.min()), float(values.max())) if len(values) else (0.0, 0.0)


def _calibration(study: Study, model: Model, optimism_ratio: float = 1.0) -> Calibration | None:
    """A mixed model misses a new group by far more than a known one, so each kind has its own folds."""

    def calibrated(on: Study) -> Calibration | None:
        with suppress(Failure):
            return calibrate(own_means(on, model), study.sample.only(predictor_columns(model)), optimism_ratio)
        return None

    own = calibrated(study) if study.sample.target.has_intervals else None
    if own and (whose := whose_error(model, study.sample, study.folds)):
        other = None
        with suppress(SpecError):
            folds = folds_for("known" if whose == "new" else "new", model, study.sample, study.spec.cv.seed)
            other = calibrated(replace(study, folds=folds))
        known, new = (other, own) if whose == "new" else (own, other)
        own = known.model_copy(update={"new_groups": new}) if known else new
    if own and (own.by_weight or (own.new_groups and own.new_groups.by_weight)):
        return own.model_copy(update={"weights": WeightColumn.among(study.source.columns, study.spec.weights)})
    return own


def _expectation(study: Study, expected: Score, fitted: Fitted, sample: Sample) -> Expectation:
    loss, se = study.loss, expected.se
    if sample.context:  # its loss on its own rows is for one step ahead, and so no yardstick
        return Expectation(mean=expected.mean, se=se, loss=loss.name)
    predicted = study.as_served(fitted.predict(sample).values(loss.needs), sample, sample)
    training = loss.mean(sample, predicted)
    # Stratified folds all have the same share of each class, and a new batch does not.
    if study.folds.scheme == "stratified" and loss.by_row:
        own = score_of(loss.rows(sample, predicted), sample.prior_weights)
        se = max(se, own.se if own else 0)
    return Expectation(mean=expected.mean, se=se, loss=loss.name, training=training if np.isfinite(training) else None)
