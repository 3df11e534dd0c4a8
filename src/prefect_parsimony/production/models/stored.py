"""A fitted model that can leave the process: its files, and its predictions for new rows."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.reading.cells import Cells
from prefect_parsimony.data.reading.records import only_row, records_in
from prefect_parsimony.data.reading.sources import read_cells, read_every_row
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.engines.fitted import Fitted, Stored
from prefect_parsimony.evaluation.prediction import Need
from prefect_parsimony.production.models import new_data
from prefect_parsimony.production.models.background import background
from prefect_parsimony.production.models.base import FittedModel, Predictions, Source, check_level
from prefect_parsimony.production.models.bounds import ends_of, read_weights, weight_column, weights_ahead
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.production.models.evaluating import Evaluation, evaluation_of
from prefect_parsimony.production.models.forecaster import Forecaster, Piece
from prefect_parsimony.production.models.inputs import Inputs
from prefect_parsimony.production.models.reasons import Why
from prefect_parsimony.production.models.tables import tables_of
from prefect_parsimony.production.storage import saved
from prefect_parsimony.production.storage.files import DECISION, decode, encode
from prefect_parsimony.production.storage.place import Place
from prefect_parsimony.schema.errors import DataError, ParsimonyError, SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, statement
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.versions import proposal_of
from prefect_parsimony.schema.spec import DataSpec

DOCUMENT = "model.json"
BENCHMARK = "benchmark-"
"""It leads the names of a benchmark's files, before its number."""
MARKS = ("filled", "capped")


def files_of(document: Document, stored: Stored) -> dict[str, bytes]:
    whole = Document(**dict(document), **stored.state)
    return {DOCUMENT: whole.model_dump_json(indent=1).encode(), **stored.files}


def _taken(sample: Sample, rows: Ints) -> Sample:
    """Most often they are all the rows, in order."""
    return sample if len(rows) == len(sample) and (rows[1:] > rows[:-1]).all() else sample.take(rows)


@dataclass(frozen=True, eq=False, repr=False)
class StoredModel(FittedModel):
    document: Document
    fitted: Fitted | None
    contents: Mapping[str, bytes]
    """Its files."""
    fault: str | None = None
    """Why its files do not load here, as after an upgrade of a library."""
    find_record: Callable[[], Record] | None = None
    version: str = ""
    """The id of the run that fitted it, with `-proposal` after it if it had to wait for approval."""

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "StoredModel":
        """A model that does not load is no error until a prediction is asked for, so that it blocks no run."""
        try:
            document = Document.model_validate_json(files[DOCUMENT])
            others = {
                name: content for name, content in files.items() if name != DOCUMENT and not name.startswith(BENCHMARK)
            }
            # Format 1 marked an estimator that was not stored only by the absence of its file.
            if document.unstored or (document.format_version == 1 and document.estimator and not others):
                return cls(document, None, dict(files))
            try:
                model = document.model()
                fitted = model.engine.restore(model, document.design(), Stored(document.model_extra or {}, others))
            except ParsimonyError as error:
                return cls(document, None, dict(files), str(error))
        except (KeyError, ValueError, TypeError) as error:
            cause = str(error).partition("\n")[0]
            raise DataError(f"The stored model is damaged, or comes from a newer release: {cause}") from None
        return cls(document, fitted, dict(files))

    @classmethod
    def load(cls, place: Place, digests: Mapping[str, str], version: str | None) -> "StoredModel":
        """What `save_to` wrote. Formats 1 and 2 give no version."""
        files = saved.read(place, digests)
        record = decode(Record, files.pop(DECISION, b""), place / DECISION)
        model, incumbent = cls.from_files(files), record.incumbent
        if version is None and incumbent and incumbent.pending and model.identity != incumbent.serving_identity:
            version = proposal_of(record.run.id)
        return replace(model, version=version or "").with_record(record)

    def files(self) -> dict[str, bytes]:
        return dict(self.contents)

    @property
    def can_predict(self) -> bool:
        """From its files."""
        return self.fitted is not None and not self.document.unstored

    @property
    def why_unusable(self) -> str:
        return self.fault or statement("stand-in.none", chosen=self.name).message

    @property
    def name(self) -> str:
        return self.document.name

    @property
    def identity(self) -> str:
        return self.document.identity

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.document, self.document.design())

    @cached_property
    def forecaster(self) -> Forecaster | None:
        """None for a model without a horizon."""
        origin = self.document.forecast_origin
        return Forecaster(self.document, self.inputs, origin) if origin else None

    @cached_property
    def benchmarks(self) -> dict[str, "StoredModel"]:
        """By name, those that were refitted with it. They serve only `evaluate`."""
        by_number: dict[str, dict[str, bytes]] = {}
        for name in sorted(name for name in self.contents if name.startswith(BENCHMARK)):
            number, _, own = name.removeprefix(BENCHMARK).partition("-")
            by_number.setdefault(number, {})[own] = self.contents[name]
        return {model.name: model for model in map(StoredModel.from_files, by_number.values())}

    @cached_property
    def background(self) -> Sample:
        return background(self.document)

    def sample_of(self, frame: pd.DataFrame) -> Sample:
        """Every row of a typed table, as the model sees it."""
        return (self.forecaster or self.inputs).sample_of(frame)

    @cached_property
    def record(self) -> Record:
        """Of the selection that it came from."""
        if self.find_record is None:
            raise DataError(f"{self.name} was loaded without its record.")
        return self.find_record()

    def with_record(self, record: Record) -> "StoredModel":
        return replace(self, find_record=record.model_copy, version=self.version or record.run.id)

    def __reduce__(self) -> tuple[Any, ...]:
        """It is pickled as its files, which later releases open too."""
        record = encode(self.record) if self.find_record else None
        return _unpickled, (self.files(), record, self.version, None if self.can_predict else self.fitted)

    def __repr__(self) -> str:
        return f"<StoredModel {self.name}>"

    def save(self, folder: str | PathLike[str]) -> None:
        if not self.can_predict:
            raise DataError(self.why_unusable)
        self.save_to(saved.free_place(folder))

    def save_to(self, place: Place) -> dict[str, str]:
        """It gives the digests of the files."""
        return saved.write(place, self.files() | {DECISION: encode(self.record)}, version=self.version)

    def tables(self) -> dict[str, pd.DataFrame]:
        return tables_of(self)

    def measure(self, data: Source, segment: object = None, **reading: Any) -> Evaluation:
        if segment is not None:
            raise SpecError(f"{self.name} was selected without `by`, so it has no segments.")
        options = new_data.options_for(self.document.reading, reading)
        cells = read_cells(options, Path.cwd(), data, self.document.job.response)[0]
        return evaluation_of({self: np.arange(len(cells.frame))}, cells, options)

    def look_ahead(self, future: Source | None, level: float, *, marked: bool = False, **reading: Any) -> Predictions:
        """Raises `DataError` without a horizon, or without a future value that the model needs."""
        check_level(level)
        if self.forecaster is None:
            raise DataError(f"{self.name} was selected without a horizon. Set `horizon` in its spec, and run that.")
        frame, weights, findings = None, None, tuple[Finding, ...]()
        if future is not None:
            options = new_data.options_for(self.document.reading, reading)
            cells = read_every_row(options, Path.cwd(), future)[0]
            cells = cells.less(cells.blank + cells.footer)
            read, weights = new_data.typed(self.document, cells, options), read_weights(self.document, cells, options)
            frame, findings = read.frame, tuple(new_data.warnings_of(self.document, read))
        rows = self.forecaster.next_rows(frame)
        sample, surprises = self._checked(self.forecaster.sample_of(rows))
        table, more = self._table(sample, level, weights_ahead(weights, frame, rows[self.forecaster.keys]), marked)
        more = [found for found in more if found.key != "beyond-horizon"]  # an hour that the clock skips is a step too
        if blank := int(table["prediction"].isna().sum()):
            more.append(finding("warning", "no-forecast", count=blank))
        if ended := self.forecaster.origin.ended:
            more.append(finding("warning", "no-forecast.ended", count=ended))
        table = self.forecaster.on_the_clock(pd.concat([rows[self.forecaster.keys], table], axis=1))
        return Predictions(table, self.inputs.outside(sample), (*findings, *surprises, *more), rows, ())

    def apply(self, data: Source, level: float | None = None, *, why: Why | None = None, **reading: Any) -> Predictions:
        """Raises `DataError` for a missing column or exposure, another unit, or a label that training never saw."""
        check_level(level)
        if not reading and (plain := self._of_plain_records(data, level, why)):
            return plain
        options = new_data.options_for(self.document.reading, reading)
        cells = read_every_row(options, Path.cwd(), data)[0]
        # What looks like a footer may be a row to predict for, so it is set aside only if the model cannot use it.
        # So is a blank row, if the model fills gaps.
        aside = () if any(block.fills for block in self.document.blocks()) else cells.blank
        try:
            sample, findings = self._usable(cells.less(aside), options)
        except DataError:
            if aside == cells.blank + cells.footer:
                raise
            aside = cells.blank + cells.footer
            sample, findings = self._usable(cells.less(aside), options)
        every_row = cells.frame.index
        weights = read_weights(self.document, cells.less(aside), options) if level else None
        table, more = self._table(sample, level, weights, why=why)
        asked = every_row.drop(list(aside))
        table = table[: len(asked)].set_axis(asked).reindex(every_row)
        if isinstance(data, pd.DataFrame):
            table = table.set_axis(data.index)
        return Predictions(table, self.inputs.outside(sample), (*findings, *more), cells.frame, cells.paths)

    def _of_plain_records(self, data: Source, level: float | None, why: Why | None) -> Predictions | None:
        """Reading a table costs many times as much as one prediction. None if the cells need that all the same."""
        records = only_row(data) if isinstance(data, pd.DataFrame) else records_in(data)
        if not records or (level and weight_column(self.document)):
            return None
        if (sample := self.inputs.sample_of_records(records)) is None:
            return None
        findings = self._checked(sample)[1]
        table, more = self._table(sample, level, None, why=why)
        if isinstance(data, pd.DataFrame):
            table.index = data.index
        return Predictions(table, self.inputs.outside(sample), (*findings, *more), records, ())

    def score(self, frame: pd.DataFrame, level: float | None, why: Why | None = None) -> pd.DataFrame:
        """For a typed table, the columns of `predict_frame`, with `filled` and `capped`.

        A row that `apply` would refuse, for a new label or its exposure, is blank.
        """
        column, refused = weight_column(self.document), np.zeros(len(frame), dtype=bool)
        weights = frame[column.name].to_numpy(float) if column and column.name in frame else None
        if exposure := self.document.job.exposure:
            refused = ~(np.isfinite(frame[exposure]) & (frame[exposure] >= 0)).to_numpy()
            frame = frame.assign(**{exposure: frame[exposure].mask(refused, 1.0)})
        sample = self.sample_of(self.forecaster.with_steps_between(frame) if self.forecaster else frame)
        table = self._table(sample, level, weights, marked=True, why=why)[0][: len(frame)]
        if (refused := refused | self.inputs.unseen(sample)[0][: len(frame)]).any():
            marks = {name: table[name] & ~refused for name in MARKS}
            table = table.drop(columns=list(MARKS))[~refused].reindex(table.index).assign(**marks)
        return table

    def _table(
        self, sample: Sample, level: float | None, weights: Floats | None, marked: bool = False, why: Why | None = None
    ) -> tuple[pd.DataFrame, list[Finding]]:
        document, findings = self.document, list[Finding]()
        pieces = self.pieces(sample)
        free = self._gathered(sample, pieces, "mean")
        if sample.exposure is not None:  # a link keeps its means a little above zero
            free = np.where((sample.exposure == 0) & np.isfinite(free), 0.0, free)
        means = self._capped(free, sample)
        means = np.where(np.isfinite(means), means, np.nan)
        is_capped = np.abs(means - free) > 0
        if capped := int(is_capped.sum()):
            findings.append(finding("warning", "capped", count=capped))
        if len(new := self._in_new_groups(sample, pieces)):
            findings.append(finding("warning", "new-groups", count=len(new), rows=len(sample)))
        table = document.columns_for(means)
        if self.forecaster and self.fitted:
            findings += self.forecaster.warnings_of(pieces, self.fitted)
        if level:
            ends, more = ends_of(document, sample, pieces, means, level, new, weights)
            table, findings = table.assign(**ends), findings + more
        if why:
            table = why.told(table, self, sample, means)
        if marked:
            filled = self.inputs.filled(sample) & table["prediction"].notna().to_numpy()
            table = table.assign(filled=filled, capped=is_capped.any(axis=tuple(range(1, means.ndim))))
        return table, findings

    def _in_new_groups(self, sample: Sample, pieces: list[Piece]) -> Ints:
        rows = np.concatenate([np.zeros(0, dtype=int), *(piece.positions for piece in pieces)])
        return rows[self.fitted.in_new_groups(_taken(sample, rows))] if self.fitted and len(rows) else rows

    def _usable(self, cells: Cells, options: DataSpec) -> tuple[Sample, tuple[Finding, ...]]:
        table = new_data.typed(self.document, cells, options)
        frame = self.forecaster.with_steps_between(table.frame) if self.forecaster else table.frame
        sample, surprises = self._checked(self.sample_of(frame))
        return sample, (*new_data.warnings_of(self.document, table), *surprises)

    def _checked(self, sample: Sample) -> tuple[Sample, list[Finding]]:
        if unseen := self.inputs.unseen(sample)[1]:
            raise DataError(f"The model never saw {'; '.join(unseen)}. Correct the labels, or select again with them.")
        return sample, list(self.inputs.surprises(sample))

    def values(self, sample: Sample, need: Need = "mean") -> Floats:
        """NaN for a row without all its predictors, and infinite where the model has no finite value.

        With a horizon, the rows after the origin are forecast in blocks, as the folds were.
        """
        values = self._gathered(sample, self.pieces(sample, sample.context.horizon if sample.context else 1), need)
        return self._capped(values, sample) if need == "mean" else values

    def pieces(self, sample: Sample, block: int = 1) -> list[Piece]:
        """The predictions for the rows that have all that the model needs."""
        if self.fitted is None:
            raise DataError(self.why_unusable)
        with self._failing_clearly():
            if self.forecaster and sample.context:
                return list(self.forecaster.pieces(self.fitted, sample, block))
            rows = np.flatnonzero(self.inputs.complete(sample))
            return [Piece(rows, self.fitted.predict(_taken(sample, rows)), np.ones_like(rows))] if len(rows) else []

    def _gathered(self, sample: Sample, pieces: list[Piece], need: Need) -> Floats:
        values = np.full((len(sample), *(self.document.target.shape if need == "mean" else ())), np.nan)
        for rows, prediction, *_ in pieces:
            with self._failing_clearly():
                own = prediction.values(need)
            # A model of the series no longer has the times before its origin.
            forgets = self.fitted is not None and self.fitted.has_memory
            values[rows] = own if forgets else np.where(np.isnan(own), np.inf, own)
        return values

    def _capped(self, means: Floats, sample: Sample) -> Floats:
        return self.document.cap.applied(means, sample) if self.document.cap else means

    @contextmanager
    def _failing_clearly(self) -> Iterator[None]:
        try:
            with np.errstate(divide="ignore"):
                yield
        except Failure as failure:
            raise DataError(statement(failure.key, names=self.name, **failure.facts).message) from None


def _unpickled(files: dict[str, bytes], record: bytes | None, version: str, unstored: Fitted | None) -> StoredModel:
    model = replace(StoredModel.from_files(files), version=version)
    model = replace(model, fitted=unstored) if unstored else model
    return model.with_record(Record.model_validate_json(record)) if record else model
