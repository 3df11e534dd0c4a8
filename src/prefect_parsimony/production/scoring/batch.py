"""A batch's chunks as a model reads them. Every chunk is read in the same conventions, or the batch is refused."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.reading.cells import Cells, match_headers
from prefect_parsimony.data.reading.date_order import order_of
from prefect_parsimony.data.reading.reader import type_cells
from prefect_parsimony.data.reading.sources import Data
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.production.history.snapshot import WHOLE
from prefect_parsimony.production.models import new_data
from prefect_parsimony.production.models.bounds import weight_column
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.production.models.segmented import SegmentedModel
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.scoring.chunks import CHUNK_ROWS, Malformed, read_chunks
from prefect_parsimony.production.scoring.layout import key_columns, key_text
from prefect_parsimony.production.scoring.outcome import BrokenBatch
from prefect_parsimony.schema.errors import DataError, SpecError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import ScoringSpec, Spec
from prefect_parsimony.schema.spec.production import SourceSpec

AnyModel: TypeAlias = StoredModel | SegmentedModel
_DESIGN_CELLS = 5_000_000
_COLUMNS_OF_A_TERM = 10


@dataclass(frozen=True, eq=False)
class BatchPart:
    """Some rows of one segment."""

    label: str
    model: StoredModel | None
    frame: pd.DataFrame
    """Typed, with a RangeIndex."""
    keys: pd.DataFrame
    rows: Ints
    """Their positions in the chunk."""


def read_parts(spec: Spec, model: AnyModel, data: Data = None) -> Iterator[BatchPart]:
    """The rows of `scoring.source`, or of `data`."""
    reader = BatchReader(spec, model)
    for cells in read_batch(spec, data, whole=reader.needs_other_rows):
        yield from reader.parts(cells)


def read_batch(spec: Spec, data: Data, *, whole: bool) -> Iterator[Cells]:
    scoring = spec.require_scoring()
    if data is None and not scoring.has_source:
        raise SpecError("There are no rows to score. Set `scoring.source` in the spec, or pass them beside it.")
    try:
        chunks = read_chunks(scoring.options(spec.data), spec.folder, data)
        yield from [_joined(list(chunks))] if whole else chunks
    except Malformed as error:
        raise BrokenBatch("unreadable", _under_scoring(error)) from None
    except DataError as error:
        raise DataError(_under_scoring(error)) from None


def conventions(scoring: ScoringSpec) -> dict[str, Any]:
    """The reading options that bear on cells, and not on files."""
    return scoring.model_dump(include={"decimal", "thousands", "date_format", "missing"}, exclude_defaults=True)


class BatchReader:
    """It remembers what the earlier chunks showed."""

    def __init__(self, spec: Spec, model: AnyModel) -> None:
        self._spec, self._model, self._keys = spec, model, key_columns(spec)
        if (model.by if isinstance(model, SegmentedModel) else None) != spec.by:
            raise SpecError("The model in force was selected under another `by` than the spec's. Run the spec first.")
        every = {WHOLE: model} if isinstance(model, StoredModel) else {own: model.segment(own) for own in model.labels}
        self.models = {label: each for label, each in every.items() if each.fitted is not None}
        if not self.models:
            raise DataError(next(iter(every.values())).why_unusable)
        self.needs_other_rows = any(each.inputs.needs_other_rows for each in self.models.values())
        self._document = self._together([each.document for each in self.models.values()])
        self._options = new_data.options_for(self._document.reading, conventions(spec.require_scoring()))
        self._shown: dict[tuple[str, str], object] = {}
        self._rows_before = 0

    def parts(self, cells: Cells) -> Iterator[BatchPart]:
        frame = self._typed(cells)
        labels = self._labels(cells)
        keys = self._keys_of(cells, frame, labels)
        segments = {WHOLE: np.arange(len(frame))} if labels is None else labels.groupby(labels, sort=False).indices
        for label, rows in segments.items():
            model = self.models.get(label)
            if model and not self._spec.horizon:
                self._require([name for name in model.document.kinds if not _may_lack(model, name)], frame.columns)
            size = _rows_at_once(model) or len(rows) or 1
            for own in (rows[start : start + size] for start in range(0, len(rows), size)):
                typed, named = (each.iloc[own].reset_index(drop=True) for each in (frame, keys))
                yield BatchPart(label, model, typed, named, own)
        self._rows_before += len(frame)

    def _together(self, documents: list[Document]) -> Document:
        """One document with every column that a model, an interval or a key needs."""
        kinds = {name: kind for document in documents for name, kind in document.kinds.items()}
        how = {name: way for document in documents for name, way in document.how.items()}
        for column in filter(None, map(weight_column, documents)):
            kinds, how = {column.name: "number", **kinds}, {column.name: column.how, **how}
        if (time := self._spec.data.time) and time in self._keys and time not in kinds:
            source = self._model.record.data
            read = next((each for each in (source.columns if source else ()) if each.name == time), None)
            kinds, how = kinds | {time: read.kind if read else "date"}, how | {time: read.how if read else {}}
        return documents[0].model_copy(update={"kinds": kinds, "how": how})

    def _typed(self, cells: Cells) -> pd.DataFrame:
        try:
            table = self._table(cells, self._document)
        except DataError:  # its text quotes a cell
            name = next((name for name in self._document.kinds if not self._is_readable(cells, name)), None)
            raise BrokenBatch(
                "unreadable",
                f"It is not clear how to read {name or 'the columns'}. See that one column has that name, and set "
                "`scoring.decimal` or `scoring.date_format`. `parsimony predict` shows the cells.",
                name,
            ) from None
        for name, strays in table.strays.items():
            row = self._rows_before + int(strays.index.min()) + 1
            raise BrokenBatch(
                "mixed-column",
                f"{name} has text that is no {self._document.kinds[name]}, first in row {row:,}. Correct it, or list "
                "it under `scoring.missing`.",
                name,
            )
        for found in table.findings:
            if found.level == "refusal":
                raise BrokenBatch("unreadable", f"The reader refused the table ({found.key}).")
        self._settle(table)
        return table.frame

    def _table(self, cells: Cells, document: Document) -> Table:
        return type_cells(cells, "", self._options, new_data.request_for(document))

    def _is_readable(self, cells: Cells, name: str) -> bool:
        try:
            self._table(cells, self._document.model_copy(update={"kinds": {name: self._document.kinds[name]}}))
        except DataError:
            return False
        return True

    def _settle(self, table: Table) -> None:
        """The first chunk that shows a column's convention binds the later ones, and none may show another."""
        for column in table.source.columns:
            name, how, values = column.name, column.how, table.frame[column.name].dropna()
            before = self._document.how.get(name, {})
            if column.kind == "label" or values.empty:
                continue
            if how.get("unit") and before.get("unit") and how["unit"] != before["unit"]:
                raise BrokenBatch("unit", f"{name} is in another unit than {before['unit']}.", name)
            shown: dict[str, object] = {"percent": how.get("unit") == "%"}
            if column.kind == "date" and (order := order_of(how.get("date_format", ""))):
                shown["date_format"] = order
            if column.kind == "number" and ("thousands" in how or (values % 1 > 0).any()):
                shown["decimal"] = how.get("decimal", ".")
            for key, way in shown.items():
                if self._shown.setdefault((name, key), way) != way:
                    remedy = "" if key == "percent" else f" If it is all written in one way, set `scoring.{key}`."
                    message = f"After row {self._rows_before:,}, {name} is written in another way than before.{remedy}"
                    raise BrokenBatch("unreadable", message, name)
            settled = {key: how.get(key, ".") for key in ("decimal", "date_format") if key in shown}
            self._document = self._document.model_copy(update={"how": self._document.how | {name: before | settled}})

    def _labels(self, cells: Cells) -> pd.Series | None:
        """A row without a label has the empty one."""
        if not isinstance(self._model, SegmentedModel):
            return None
        self._require([self._model.by], match_headers([self._model.by], list(cells.frame.columns)))
        return self._model.labels_in(cells, self._options).fillna("").astype("str")

    def _keys_of(self, cells: Cells, frame: pd.DataFrame, labels: pd.Series | None) -> pd.DataFrame:
        """The future values of a forecast name no scored row, and need no keys."""
        spec, places = self._spec, match_headers(self._keys, list(cells.frame.columns))
        keys = {name: key_text(cells.frame.iloc[:, first]) for name, (first, *_) in places.items()}
        keys |= {name: frame[name] for name in self._keys if name == spec.data.time and name in frame}
        keys |= {str(spec.by): labels} if labels is not None else {}
        if not spec.horizon:
            self._require(self._keys, keys)
            for name in self._keys:
                if (gaps := keys[name].isna().to_numpy()).any():
                    row = self._rows_before + int(gaps.argmax()) + 1
                    raise BrokenBatch("missing-id", f"{name} names the rows, and is missing in row {row:,}.", name)
        return pd.DataFrame({name: keys[name] for name in self._keys if name in keys}, frame.index)

    @staticmethod
    def _require(names: Sequence[str], present: Any) -> None:
        if absent := [name for name in names if name not in present]:
            raise BrokenBatch("missing-column", f"The batch lacks the column {listing(absent)}.", absent[0])


def _may_lack(model: StoredModel, name: str) -> bool:
    return model.forecaster is not None and name == model.document.job.response


def _rows_at_once(model: StoredModel | None) -> int | None:
    """So that the design matrix stays small. None for a model that needs all its rows together."""
    if model is None or model.inputs.needs_other_rows:
        return None
    document = model.document
    width = sum(map(len, document.levels.values())) + _COLUMNS_OF_A_TERM * len(document.terms)
    return min(_DESIGN_CELLS // max(width, len(document.coefficients), 1) + 1, 2 * CHUNK_ROWS)


def _joined(chunks: list[Cells]) -> Cells:
    if len(chunks) == 1:
        return chunks[0]
    frames = [cells.frame.loc[:, ~cells.frame.columns.duplicated()] for cells in chunks]
    return replace(chunks[0], frame=pd.concat(frames, ignore_index=True))


def _under_scoring(error: DataError) -> str:
    """The reader's advice names the keys of `data`."""
    return re.sub(rf"`data\.({'|'.join(SourceSpec.model_fields)})`", r"`scoring.\1`", str(error))
