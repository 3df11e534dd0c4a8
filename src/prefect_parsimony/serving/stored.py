"""A stored model, and its predictions for new rows."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.arrays import Flags, Floats, Labels, Values, is_missing
from prefect_parsimony.errors import DataError
from prefect_parsimony.formulas.design import label_factors
from prefect_parsimony.formulas.expressions import Call, Column, key_of
from prefect_parsimony.formulas.terms import columns_in
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.fitting import Fitted, FittedEstimator, fit_estimator, work_through
from prefect_parsimony.models.model import Model
from prefect_parsimony.reading.cells import Cells
from prefect_parsimony.reading.sources import read_every_row
from prefect_parsimony.record.basics import Finding, Score
from prefect_parsimony.record.messages import listing, statement
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.losses import mean_loss
from prefect_parsimony.serving import drift, new_data
from prefect_parsimony.serving.document import Document, Expectation, Job, describe
from prefect_parsimony.spec import DataSpec
from prefect_parsimony.study import Study
from prefect_parsimony.timeline import Timeline
from prefect_parsimony.validation.rows import build_columns, codes_of

DOCUMENT, ESTIMATOR = "model.json", "estimator.skops"
# New data share the training data's conventions, but not their address or the layout of their file.
_READING_KEYS = ("time", "group", "missing", "encoding", "decimal", "thousands", "date_format")
_FAR = 0.1  # of the training range, beyond either end


@dataclass(frozen=True, eq=False)
class Predictions:
    values: pd.Series
    """One per row; missing where a predictor or a lag is."""
    outside: dict[str, int]
    """Per column, the rows far outside the training range."""
    findings: tuple[Finding, ...]
    """The reader's warnings, which name any row that it left out."""
    rows: pd.DataFrame
    """The cells as found, a row for each value."""
    paths: tuple[str, ...]
    """The files that were read."""


def job_of(study: Study) -> Job:
    spec = study.spec
    return Job(response=spec.response, event=study.response.event, exposure=spec.exposure, trials=spec.trials)


def _estimator_in(files: Mapping[str, bytes], document: Document) -> tuple[Any, str | None]:
    """The estimator, or why it cannot be loaded."""
    if not (document.estimator and ESTIMATOR in files):
        return None, None
    from prefect_parsimony.serving import estimator_file

    try:
        return estimator_file.load(files[ESTIMATOR], document), None
    except DataError as error:
        return None, str(error)


def _expectation(loss: str, expected: Score, fitted: Fitted, sample: Sample) -> Expectation:
    training = mean_loss(loss, sample, fitted.predict(sample))
    return Expectation(**dict(expected), loss=loss, training=training if np.isfinite(training) else None)


@dataclass(frozen=True, eq=False, repr=False)
class StoredModel:
    document: Document
    fitted: Fitted
    contents: Mapping[str, bytes]
    """Its files."""
    fault: str | None = None
    """Why its estimator's file cannot be loaded here."""

    @classmethod
    def of(cls, study: Study, model: Model, name: str, expected: Score | None = None) -> "StoredModel":
        """Refit on all usable rows. The holdout has done its job by now, and joins them if the model can take it."""
        with suppress(Failure):
            if study.holdout is not None and not (model.family and model.family.outside_support(study.complete).any()):
                return cls._fit(study, model, name, study.complete, expected)
        return cls._fit(study, model, name, study.sample, expected)

    @classmethod
    def _fit(cls, study: Study, model: Model, name: str, sample: Sample, expected: Score | None) -> "StoredModel":
        fitted = work_through(model, sample).fitted if model.family else fit_estimator(model, sample)
        columns, data = columns_in(model.blocks), study.spec.data
        lagged = any(column.lag for column in columns)
        needed = (
            {column.name for column in columns} | {study.spec.exposure} | ({data.time, data.group} if lagged else set())
        )
        kinds = {column.name: column.kind for column in study.source.columns if column.name in needed}
        numbers = {c.name: values for c in columns if not isinstance(values := sample.columns[c], Labels)}
        if study.spec.exposure and sample.exposure is not None:
            numbers[study.spec.exposure] = sample.exposure
        frequency = study.timeline.frequency if study.timeline else None
        reading = DataSpec(frequency=frequency, **{key: getattr(data, key) for key in _READING_KEYS})
        document = Document(
            name=name,
            job=job_of(study),
            reading=reading,
            kinds=kinds,
            how={column.name: column.how for column in study.source.columns if column.name in needed and column.how},
            ranges={column: (float(values.min()), float(values.max())) for column, values in numbers.items()},
            profiles=drift.profiles(study),
            seen=drift.seen(study, [*kinds, study.spec.response]),
            expected=expected and _expectation(study.loss, expected, fitted, sample),
            **describe(model, fitted),
        )
        files = {}
        if isinstance(fitted, FittedEstimator) and not fitted.keeps_rows:
            from prefect_parsimony.serving import estimator_file  # slow to import

            versions = estimator_file.versions_for(str(model.estimator))
            probe = estimator_file.probe(fitted.estimator, len(document.centre))
            document = document.model_copy(update={"versions": versions, "probe": probe})
            if content := estimator_file.dump(fitted.estimator):
                files[ESTIMATOR] = content
        return cls.from_files({DOCUMENT: document.model_dump_json(indent=1).encode(), **files})

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "StoredModel":
        """An estimator that does not load is no error until a prediction is asked for, so that it blocks no run."""
        try:
            document = Document.model_validate_json(files[DOCUMENT])
            estimator, fault = _estimator_in(files, document)
            return cls(document, document.fitted(estimator), dict(files), fault)
        except (KeyError, ValueError, TypeError) as error:
            cause = str(error).partition("\n")[0]
            raise DataError(f"The stored model is damaged, or comes from a newer release: {cause}") from None

    def files(self) -> dict[str, bytes]:
        return dict(self.contents)

    @property
    def can_predict(self) -> bool:
        return not (isinstance(self.fitted, FittedEstimator) and self.fitted.estimator is None)

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def identity(self) -> str:
        return self.document.identity

    @property
    def reading(self) -> DataSpec:
        return self.document.reading

    def __repr__(self) -> str:
        return f"<StoredModel {self.name}>"

    def predict(self, data: pd.DataFrame | str | PathLike[str], **reading: Any) -> pd.Series:
        """The mean response of each row; for a binomial model, the probability of the event.

        `reading` takes the keys of a spec's `data` that say how to read a source, such as `sheet` or `decimal`.
        """
        try:
            predictions = self.apply(data, **reading)
        except DataError as error:
            raise DataError(new_data.as_options(str(error), "{}=".format)) from None
        for found in predictions.findings:
            warnings.warn(new_data.as_options(found.message, "{}=".format), stacklevel=2)
        if predictions.outside:
            counts = listing(f"{column} {count:,}" for column, count in predictions.outside.items())
            warnings.warn(f"Rows lie far outside the training range: {counts}.", stacklevel=2)
        return predictions.values

    def apply(self, data: pd.DataFrame | str | PathLike[str], **reading: Any) -> Predictions:
        """Raises `DataError` for a missing column or exposure, another unit, or a label that training never saw."""
        options = new_data.options_for(self.document, reading)
        cells = read_every_row(options, Path.cwd(), data)[0]
        # What looks like a footer may be a row to predict for, so it is set aside only if the model cannot use it.
        aside = cells.blank
        try:
            sample, findings = self._usable(cells.less(aside), options)
        except DataError:
            if not cells.footer:
                raise
            aside += cells.footer
            sample, findings = self._usable(cells.less(aside), options)
        every_row = cells.frame.index
        means = np.nan_to_num(self.means(sample), nan=np.nan, posinf=np.nan, neginf=np.nan)
        values = pd.Series(means, every_row.drop(list(aside)), name="prediction").reindex(every_row)
        if isinstance(data, pd.DataFrame):
            values = values.set_axis(data.index)
        return Predictions(values, self._outside(sample), findings, cells.frame, cells.paths)

    def _usable(self, cells: Cells, options: DataSpec) -> tuple[Sample, tuple[Finding, ...]]:
        table = new_data.typed(self.document, cells, options)
        sample = self.sample_of(table.frame)
        if unseen := self.unseen(sample)[1]:
            raise DataError(f"The model never saw {'; '.join(unseen)}. Correct the labels, or select again with them.")
        return sample, tuple(new_data.warnings_of(self.document, table))

    def _outside(self, sample: Sample) -> dict[str, int]:
        ranges, exposure = self.document.ranges, self.document.job.exposure
        numbers = [(column.name, values) for column, values in sample.columns.items() if not isinstance(values, Labels)]
        if exposure in ranges and sample.exposure is not None:
            numbers.append((exposure, sample.exposure))
        outside = dict.fromkeys(ranges, np.zeros(len(sample), dtype=bool))
        for name, values in numbers:
            low, high = ranges[name]
            outside[name] = outside[name] | (np.abs(values - (low + high) / 2) > (0.5 + _FAR) * (high - low))
        return {name: int(rows.sum()) for name, rows in outside.items() if rows.any()}

    def sample_of(self, frame: pd.DataFrame) -> Sample:
        """Every row of a typed table, with the lags and the exposure that the model needs."""
        document, options = self.document, self.reading
        if absent := [name for name in document.kinds if name not in frame]:
            raise DataError(f"The model needs the column {listing(absent)}, which the data lack.")
        for name, kind in document.kinds.items():
            if frame[name].notna().any() and frame[name].dtype.kind != {"number": "f", "date": "M", "label": "O"}[kind]:
                raise DataError(f"{name} held {kind}s when the model was fitted, and does not now.")
        wanted, timeline, exposure = columns_in(self.fitted.design.blocks), None, None
        if any(column.lag for column in wanted):
            timeline = Timeline(frame[options.time], codes_of(frame, options.group), options.frequency)
            if pd.Series(timeline.keys)[timeline.known].duplicated().any():
                raise DataError(f"{options.time} repeats within a series, so a lag has no single earlier row.")
        if name := document.job.exposure or "":
            exposure = frame[name].to_numpy()
            if len(bad := np.flatnonzero(~(np.isfinite(exposure) & (exposure >= 0)))):
                raise DataError(
                    f"The exposure {name} is missing or negative in data rows {listing(bad[:6] + 1, total=len(bad))}."
                )
        rows, columns = np.arange(len(frame)), build_columns(wanted, frame, timeline)[0]
        columns = {column: self._respelled(column, values) for column, values in columns.items()}
        return Sample(rows, np.zeros(len(rows)), columns, exposure=exposure)

    def _respelled(self, column: Column, values: Values) -> Values:
        """A label that differs from one training label only in letter case is that label."""
        levels = self.fitted.design.levels
        known = levels.get(key_of(column)) or levels.get(key_of(Call("factor", (column,))), [])
        by_fold = {label.casefold(): label for label in known}
        if not isinstance(values, Labels) or len(by_fold) < len(known):
            return values
        return Labels(values.codes, tuple(by_fold.get(label.casefold(), label) for label in values.names))

    def unseen(self, sample: Sample) -> tuple[Flags, list[str]]:
        """The rows with labels that training lacked, and those labels in words."""
        design, rows, words = self.fitted.design, np.zeros(len(sample), dtype=bool), []
        labels = {factor.expression: factor.label for block in design.blocks for factor in block.term.factors}
        for expression, values in label_factors(design.blocks, sample.columns, design.learned).items():
            known = set(design.levels[key_of(expression)])
            new = np.array([*(name not in known for name in values.names), False])[values.codes]
            if new.any():
                names = listing(repr(values.names[code]) for code in np.unique(values.codes[new]))
                words.append(f"{names} in {labels[expression]} (rows: {new.sum():,})")
                rows |= new
        return rows, words

    def means(self, sample: Sample) -> Floats:
        """NaN for a row without all its predictors, and infinite where the model has no finite mean."""
        if not self.can_predict:
            raise DataError(self.fault or statement("stand-in.none", chosen=self.name).message)
        usable = np.isfinite(self.fitted.design.matrix(sample).sum(axis=1))
        for values in sample.columns.values():
            usable &= ~is_missing(values)
        for labels in label_factors(self.fitted.design.blocks, sample.columns, self.fitted.design.learned).values():
            usable &= labels.codes >= 0
        means = np.full(len(sample), np.nan)
        try:
            if usable.any():
                with np.errstate(divide="ignore"):
                    means[usable] = self.fitted.predict(sample.take(usable))
        except Failure as failure:
            raise DataError(statement(failure.key, names=self.name, **failure.facts).message) from None
        return np.where(usable & np.isnan(means), np.inf, means)
