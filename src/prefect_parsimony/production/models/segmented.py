"""A model for each segment, used as one."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.cells import Cells, match_headers, spell
from prefect_parsimony.data.reading.labels import read_labels
from prefect_parsimony.data.reading.records import records_in
from prefect_parsimony.data.reading.sources import read_cells, read_every_row
from prefect_parsimony.data.times.timeline import spell_time
from prefect_parsimony.production.models import new_data
from prefect_parsimony.production.models.ahead import (
    adjusted,
    from_present,
    has_passed,
    last_time_of,
    widened,
    with_newcomers,
    with_totals,
)
from prefect_parsimony.production.models.base import FittedModel, Predictions, Source, check_level
from prefect_parsimony.production.models.bounds import weight_cells, weight_column
from prefect_parsimony.production.models.evaluating import Evaluation, evaluation_of
from prefect_parsimony.production.models.reasons import Why
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.models.tables import by_segment
from prefect_parsimony.production.storage import saved
from prefect_parsimony.production.storage.files import DECISION, SEGMENTS, decode, encode
from prefect_parsimony.production.storage.place import Place
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.labels import matched
from prefect_parsimony.schema.messages import finding, listing, statement
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.planning import Planning, Width
from prefect_parsimony.schema.record.segments import Segments
from prefect_parsimony.schema.record.versions import joint_version, run_of
from prefect_parsimony.schema.segment_names import id_of, label_among
from prefect_parsimony.schema.spec import DataSpec

_MOST_FINDINGS = 20
_SHARED_KEYS = ("time", "group", "missing", "encoding")


@dataclass(frozen=True, eq=False)
class _Rows:
    """A new table, shared out among the models that it needs."""

    cells: Cells
    frames: dict[str, pd.DataFrame]
    """Each segment's typed rows, indexed as in `cells`."""
    findings: list[Finding]


@dataclass(frozen=True, eq=False, repr=False)
class SegmentedModel(FittedModel):
    by: str
    loaders: Mapping[str, Callable[[], StoredModel]]
    """By label. A model is loaded when a row first needs it."""
    find_record: Callable[[], Record]
    known_versions: Mapping[str, str]
    """By label, so that no model need be loaded for its version."""
    _loaded: dict[str, StoredModel] = field(default_factory=dict)

    @classmethod
    def of(cls, record: Record, models: Mapping[str, StoredModel]) -> "SegmentedModel":
        """From the summary of a selection, and the models that it fitted."""
        assert record.segments is not None
        find, version = record.segments.record, record.run.id
        own = {
            label: partial(replace, model, find_record=partial(find, label), version=version)
            for label, model in models.items()
        }
        return cls(record.segments.by, own, record.model_copy, dict.fromkeys(own, version))

    @classmethod
    def load(cls, place: Place, contents: saved.SavedContents) -> "SegmentedModel":
        """What `save` wrote."""
        key, versions = contents.segment_key, contents.segment_versions
        loaders = {
            label: partial(StoredModel.load, place / SEGMENTS / id_of(label, key), digests, versions.get(label))
            for label, digests in contents.segments.items()
        }
        record = decode(Record, saved.read(place, contents.files)[DECISION], place / DECISION)
        assert record.segments is not None
        by = record.segments.by
        segments = record.segments.with_records(lambda label: loaders[label_among(loaders, label, by, key)]().record)
        return cls(by, loaders, record.model_copy(update={"segments": segments}).model_copy, versions)

    @property
    def name(self) -> str:
        return f"the models of {len(self.loaders):,} segments of {self.by}"

    @cached_property
    def version(self) -> str:
        """Of these models together. Each has one of its own too."""
        return joint_version({label: self._version_of(label) for label in self.loaders})

    @property
    def labels(self) -> list[str]:
        return list(self.loaders)

    @cached_property
    def record(self) -> Record:
        """The summary of the run that it came from."""
        return self.find_record()

    def segment(self, label: object) -> StoredModel:
        if not (isinstance(label, str) and label in self.loaders):
            label = label_among(self.loaders, label, self.by, self._key)
        if label not in self._loaded:
            self._loaded[label] = self.loaders[label]()
        return self._loaded[label]

    def __repr__(self) -> str:
        return f"<SegmentedModel: {self.name}>"

    def save(self, folder: str | PathLike[str]) -> None:
        """Each segment's model is saved by itself, in a folder of its own."""
        place, models = saved.free_place(folder), {label: self.segment(label) for label in self.loaders}
        if unfit := [label for label, model in models.items() if not model.can_predict]:
            raise DataError(f"The models for {self.by} {listing(unfit)} cannot be stored.")
        saved.write(
            place,
            {DECISION: encode(self.record)},
            segments={
                label: each.save_to(place / SEGMENTS / id_of(label, self._key)) for label, each in models.items()
            },
            segment_versions={label: model.version for label, model in models.items()},
            segment_key=self._key,
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return by_segment({label: self.segment(label).tables() for label in self.loaders})

    def measure(self, data: Source, segment: object = None, **reading: Any) -> Evaluation:
        options = self._options(reading)
        cells = read_cells(options, Path.cwd(), data, self.record.response.name)[0]
        if segment is not None:
            label = label_among(self.loaders, segment, self.by, self._key)
            cells = cells.less(np.flatnonzero(self.labels_in(cells, options) != label).tolist())
        labels = self.labels_in(cells, options)
        models, findings = self._usable(label for label in labels.dropna().unique() if label in self.loaders)
        findings += self._without_model(labels[~labels.isin(list(models))])
        if not models:
            raise DataError(" ".join(found.message for found in findings) or "The data have no rows to measure.")
        rows = labels.groupby(labels).indices
        found = evaluation_of({model: rows[label] for label, model in models.items()}, cells, options)
        return replace(found, findings=(*findings, *found.findings))

    def apply(self, data: Source, level: float | None = None, *, why: Why | None = None, **reading: Any) -> Predictions:
        """Each row goes to its segment's model, and is blank if that has none. Raises `DataError` if all are."""
        check_level(level)
        if not reading and (records := records_in(data)) and (label := self._only_segment(records)):
            findings = list[Finding]()
            tables, outside = self._each(
                {label: records}, lambda model, own: model.apply(own, level, why=why), findings
            )
            return Predictions(tables[label], outside, tuple(findings), records, ())
        rows = self._share_out(data, reading)
        tables, outside = self._each(
            rows.frames, lambda model, frame: model.apply(frame, level, why=why), rows.findings
        )
        tables = {label: self._as_forecast(table, label, rows.frames[label], level) for label, table in tables.items()}
        order = np.concatenate([frame.index for frame in rows.frames.values()])
        table = stacked(list(tables.values())).set_axis(order).reindex(rows.cells.frame.index)
        if isinstance(data, pd.DataFrame):
            table = table.set_axis(data.index)
        return Predictions(table, outside, tuple(rows.findings), rows.cells.frame, rows.cells.paths)

    def _only_segment(self, records: Sequence[Mapping[str, Any]]) -> str | None:
        """That of one record, which then needs no table, if it is spelled as a segment whose model can predict."""
        label = spell(records[0].get(self.by)) if len(records) == 1 else None
        if label is None or label not in self.loaders:
            return None
        return label if (own := self.segment(label)).fitted and not own.inputs.needs_other_rows else None

    def look_ahead(self, future: Source | None, level: float, *, marked: bool = False, **reading: Any) -> Predictions:
        """The next times of every segment or, given `future`, of the segments that it has.

        Rows that are `marked` are scores, which have a key, and so come without totals.
        """
        check_level(level)
        frames: Mapping[str, pd.DataFrame | None]
        closed, new = set(self._having("closed")), self._having("new")
        if future is None:
            usable, findings = self._usable(label for label in self.loaders if label not in closed)
            frames = dict.fromkeys(usable)
        else:
            rows = self._share_out(future, reading, spared={*closed, *new})
            frames, findings = rows.frames, rows.findings
        if not frames:
            raise DataError(findings[0].message)
        findings += self._not_renewed(frames, everyone=future is None)
        findings += changes(self.record.segments) if self.record.segments else ()
        present = self._present()

        def ahead(model: StoredModel, own: pd.DataFrame | None) -> Predictions:
            made = model.look_ahead(own, level, marked=marked)
            is_late = isinstance(present, pd.Timestamp) and last_time_of(model) < present
            return from_present(model, made, present, level) if is_late else made

        parts, outside = self._each(frames, ahead, findings)
        parts = self._still_open(parts, present, findings)
        table = stacked([part.assign(**{self.by: label}) for label, part in parts.items()])
        table = self._as_plan(table[[self.by, *table.columns.drop(self.by)]], level, findings, with_sums=not marked)
        return Predictions(table, outside, tuple(findings), table, ())

    def _present(self) -> Any:
        """The latest time that any model has seen, which is on the local clock if it is a date."""
        models = (self.segment(label) for label in self.loaders)
        latest = max((last_time_of(each) for each in models if each.forecaster), default=None)
        if self._planning and isinstance(latest, pd.Timestamp):
            return min(latest, pd.Timestamp(self._planning.present))
        return latest

    def _still_open(
        self, parts: dict[str, pd.DataFrame], present: Any, findings: list[Finding]
    ) -> dict[str, pd.DataFrame]:
        """The forecasts of series whose data stop before the others' are named in `findings`.

        A series with no rows in the latest table ends with its own horizon. Times that are numbers may count from each
        series' own start, so they stay as they are.
        """
        entries = self.record.segments.entries if self.record.segments and self._planning else []
        in_table = {entry.label for entry in entries if entry.status != "absent"}
        about: dict[str, list[str]] = {}
        for label in (label for label in parts if last_time_of(self.segment(label)) < present):
            if not isinstance(present, pd.Timestamp):
                key = "segment-failed.behind"
            elif parts[label].empty or (label not in in_table and has_passed(self.segment(label), present)):
                key, parts = "segment-failed.ended", parts | {label: parts[label][:0]}
            else:
                key = "series-changed.late"
            about.setdefault(key, []).append(label)
        for key, labels in about.items():
            findings.append(finding("warning", key, column=self.by, labels=listing(labels), time=spell_time(present)))
        return parts

    def _as_plan(self, table: pd.DataFrame, level: float, findings: list[Finding], *, with_sums: bool) -> pd.DataFrame:
        """Reconciled, and with the new series and the totals. It adds to `findings`."""
        if not (planning := self._planning) or not (hierarchy := planning.hierarchy) or table.empty:
            return table
        time, forecast = self._time, set(table[self.by])
        table = widened(table, table[self.by], self._widths, level)
        if self._is_reconciled:
            table = adjusted(table, table[self.by], table[time], hierarchy)
        elif hierarchy.adjustments:
            findings.append(finding("warning", "series-changed.summed"))
        if not (planning.new or hierarchy.columns):
            return table
        absent = self._having("absent")
        accounted = {*forecast, *self._having("closed"), *absent}
        if lacking := [label for label in self.loaders if label not in accounted]:
            findings.append(finding("warning", "series-changed.no-totals", column=self.by, labels=listing(lacking)))
            return table
        others = table[~table[self.by].isin(absent)]
        new = with_newcomers(
            others, self.by, time, planning.new, planning.unrenewed, hierarchy.totals[0].correlation, level
        )
        if hierarchy.columns and with_sums:  # a series that has left the table has no place in its hierarchy
            return with_totals(new, self.by, time, hierarchy)
        return pd.concat([new, table[table[self.by].isin(absent)]], ignore_index=True)

    def _as_forecast(self, table: pd.DataFrame, label: str, frame: pd.DataFrame, level: float | None) -> pd.DataFrame:
        """A segment's predictions as `forecast` has them. Rows that bring later responses are not reconciled."""
        if not (self._planning and self._planning.hierarchy):
            return table
        if level and label in self._widths:
            table = widened(table, frame[self.by], {label: self._widths[label]}, level)
        responses = frame.get(self.segment(label).document.job.response, pd.Series(np.nan, frame.index))
        is_later = responses.notna() & (frame[self._time] > pd.Timestamp(self._planning.present))
        if is_later.any() or not self._is_reconciled:
            return table
        return adjusted(table, frame[self.by], frame[self._time], self._planning.hierarchy)

    @cached_property
    def _widths(self) -> dict[str, Width]:
        widths, run = self._planning.widths if self._planning else {}, self.record.run.id
        return {
            label: each for label, each in widths.items() if label in self.loaders and self._version_of(label) == run
        }

    @cached_property
    def _planning(self) -> Planning | None:
        return self.record.segments.planning if self.record.segments else None

    @cached_property
    def _is_reconciled(self) -> bool:
        """Whether MinT's adjustments belong to these models. After an approval or a rollback they may not."""
        labels = self._planning.hierarchy.adjustments if self._planning and self._planning.hierarchy else {}
        run = self.record.run.id
        return bool(labels) and all(label in self.loaders and self._version_of(label) == run for label in labels)

    @cached_property
    def _time(self) -> str:
        return str(self._options({}).time)

    def _having(self, status: str) -> list[str]:
        return self.record.segments.having(status) if self.record.segments else []

    def _each(
        self, frames: Mapping[str, Any], apply: Callable[[StoredModel, Any], Predictions], findings: list[Finding]
    ) -> tuple[dict[str, pd.DataFrame], dict[str, int]]:
        """Each segment's table, and the rows outside the training range by column. It adds to `findings`."""
        tables, outside, remarks = {}, Counter[str](), []
        for label, frame in frames.items():
            try:
                own = apply(self.segment(label), frame)
            except DataError as error:
                said = statement("segment-failed.remark", column=self.by, labels=listing([label]), remark=str(error))
                raise DataError(said.message) from None
            tables[label] = own.table
            outside.update(own.outside)
            remarks += [(label, found.message) for found in own.findings if found not in findings]
        findings += self._grouped(remarks)
        return tables, dict(outside)

    @property
    def _key(self) -> str | None:
        return self.record.segments.key if self.record.segments else None

    def _version_of(self, label: str) -> str:
        return self.known_versions.get(label) or self.segment(label).version

    def _usable(self, labels: Iterable[str]) -> tuple[dict[str, StoredModel], list[Finding]]:
        """The models that can predict, and why the others cannot."""
        models = {label: self.segment(label) for label in labels}
        faults = [(label, model.why_unusable) for label, model in models.items() if model.fitted is None]
        return {label: model for label, model in models.items() if model.fitted is not None}, [*self._grouped(faults)]

    def _share_out(self, data: Source, reading: Mapping[str, Any], spared: Collection[str] = ()) -> _Rows:
        """The table is typed once, as a whole, since one segment's few cells may leave its conventions open.

        The rows of `spared` labels are passed over without a word.
        """
        options = self._options(reading)
        cells = read_every_row(options, Path.cwd(), data)[0]
        labels = self.labels_in(cells, options)
        models, findings = self._usable(
            label for label in labels.dropna().unique() if label in self.loaders and label not in spared
        )
        served = labels.isin(list(models))
        findings += self._without_model(labels[~served & ~labels.isin(spared)].drop(list(cells.blank), errors="ignore"))
        if not models:
            raise DataError(
                " ".join(found.message for found in findings) or "The data have no row of a segment with a model."
            )
        documents = [model.document for model in models.values()]
        kinds = {name: kind for document in documents for name, kind in document.kinds.items()}
        how = {name: way for document in documents for name, way in document.how.items()}
        together = documents[0].model_copy(update={"kinds": kinds, "how": how})
        try:
            table = new_data.typed(together, cells.less(served.index[~served].tolist()), options)
        except DataError:
            if not served.iloc[list(cells.footer)].any():
                raise
            served.iloc[list(cells.footer)] = False
            table = new_data.typed(together, cells.less(served.index[~served].tolist()), options)
        typed = table.frame.set_axis(served.index[served]).assign(**{self.by: labels})
        weights = next((weight_cells(each, cells) for each in documents if weight_column(each)), {})
        typed = typed.assign(**{name: own for name, own in weights.items() if name not in typed})  # for any intervals
        frames = {str(label): frame for label, frame in typed.groupby(self.by, sort=False)}
        return _Rows(cells, frames, [*findings, *new_data.warnings_of(together, table)])

    def _options(self, reading: Mapping[str, Any]) -> DataSpec:
        """From the spec, since it is the source that tells which models to load."""
        data = (self.record.spec or {}).get("data", {})
        return new_data.options_for(DataSpec(**{key: data[key] for key in _SHARED_KEYS if key in data}), reading)

    def labels_in(self, cells: Cells, options: DataSpec) -> pd.Series:
        """A label that differs from just one segment's, and only in letter case, is that one."""
        if not (places := match_headers([self.by], list(cells.frame.columns)).get(self.by)):
            raise DataError(f"The model needs the column {self.by}, which the data lack. It says whose model to use.")
        column = cells.frame.iloc[:, places[0]]
        labels = read_labels(column.astype(object), options.missing)
        known = [*self.loaders, *(self.record.segments.labels if self.record.segments else ())]
        given = list(labels.cat.categories)
        return labels.astype(object).map(dict(zip(given, matched(given, known), strict=True)))

    def _without_model(self, labels: pd.Series) -> Iterator[Finding]:
        for key, lost in (("no-model", labels.dropna()), ("no-label", labels[labels.isna()])):
            if len(lost):
                yield finding(
                    "warning",
                    f"segment-failed.{key}",
                    column=self.by,
                    count=len(lost),
                    labels=listing(map(repr, lost.unique())),
                    where=listing(np.asarray(lost.index[:6]) + 1, total=len(lost)),
                )

    def _not_renewed(self, frames: Mapping[str, object], *, everyone: bool) -> Iterator[Finding]:
        entries = self.record.segments.entries if self.record.segments else []
        tried = (entry.label for entry in entries if entry.status != "unchanged" and entry.label in frames)
        if old := [label for label in tried if run_of(self._version_of(label)) != self.record.run.id]:
            yield finding("warning", "segment-failed.earlier-model", column=self.by, labels=listing(old))
        expected = (entry.label for entry in entries if entry.status not in ("closed", "new"))
        if everyone and (none := [label for label in expected if label not in self.loaders]):
            yield finding("warning", "segment-failed.no-forecast", column=self.by, labels=listing(none))

    def _grouped(self, remarks: list[tuple[str, str]]) -> Iterator[Finding]:
        """Each remark once, with the segments that it is about."""
        about: dict[str, list[str]] = {}
        for label, remark in remarks:
            about.setdefault(remark, []).append(label)
        for remark, labels in list(about.items())[:_MOST_FINDINGS]:
            yield finding("warning", "segment-failed.remark", column=self.by, labels=listing(labels), remark=remark)
        if rest := [label for labels in list(about.values())[_MOST_FINDINGS:] for label in labels]:
            yield finding("warning", "segment-failed.more-remarks", column=self.by, labels=listing(rest))


def changes(segments: Segments) -> Iterator[Finding]:
    """The series that have closed, those that are new, and those that no total has."""
    if planning := segments.planning:
        left_out = planning.left_out if planning.hierarchy and planning.hierarchy.columns else []
        for key, labels in (("closed", segments.having("closed")), ("new", list(planning.new)), ("left-out", left_out)):
            if labels:
                facts = {"column": segments.by, "labels": listing(labels), "time": planning.present}
                yield finding("warning", f"series-changed.{key}", count=len(labels), **facts)


def stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """A class that a segment never had has no probability in it."""
    table = pd.concat(tables, ignore_index=True)
    for name in table.columns[table.columns.get_loc("prediction") :] if "prediction" in table else ():
        if name.startswith("p_"):
            table[name] = table[name].mask(table[name].isna() & table["prediction"].notna(), 0.0)
    return table
