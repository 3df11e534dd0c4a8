"""A table that was read once, as a table for each value of `by`."""

import hashlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.metadata import version
from typing import Any, Literal

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Ints
from prefect_parsimony.data.panel import SeriesPanel
from prefect_parsimony.data.reading import Table
from prefect_parsimony.data.reading.fingerprint import fingerprint
from prefect_parsimony.data.targets.coding import code_target
from prefect_parsimony.engines.protocols import LearnsAcrossSeries
from prefect_parsimony.engines.registry import engine_for
from prefect_parsimony.production.segments.hierarchy import parents_of
from prefect_parsimony.production.segments.standing import Standing, off_the_steps, panel_of, standing_of, too_short
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formats import before_format
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.data import ColumnReading, LostRows, Response, Rows
from prefect_parsimony.schema.segment_names import natural_order
from prefect_parsimony.schema.spec import DataSpec, Spec
from prefect_parsimony.selection.study import Preamble
from prefect_parsimony.selection.validation import contract
from prefect_parsimony.selection.validation.entries import demands_of
from prefect_parsimony.selection.validation.outcome import refuse
from prefect_parsimony.selection.validation.plan import FEWEST_ROWS
from prefect_parsimony.selection.validation.request import factors_of, names_in, request_for
from prefect_parsimony.selection.validation.validate import validate

_KEYS_OF_TOTALS = {"time", "timezone", "frequency", "season", "holidays", "outliers", "incomplete"}


@dataclass(frozen=True, eq=False, repr=False)
class Split:
    spec: Spec
    table: Table
    rows: dict[str, Ints]
    """Each segment's, in the natural order of the labels."""
    findings: tuple[Finding, ...]
    """About the table as a whole."""
    has_many_numbers: bool = False
    """The response holds more than two. It is then a number in a segment that happens to have just two."""
    standing: Standing | None = None
    panel: SeriesPanel | None = None
    across: dict[str, Any] = field(default_factory=dict)
    """By engine, what it has learned from the panel."""

    @property
    def by(self) -> str:
        return str(self.spec.by)

    @cached_property
    def parents(self) -> pd.DataFrame:
        return parents_of(self.spec, self.table.frame, self.rows)

    def without_work(self, modelled: Collection[str] = ()) -> dict[str, Literal["closed", "new"]]:
        """The series that get no model. One that is `modelled` already is never new: its rows have gone missing."""
        short = too_short(self.panel, self.standing) if self.panel and self.standing else []
        found: dict[str, Literal["closed", "new"]] = {label: "new" for label in short if label not in modelled}
        return found | dict.fromkeys(self.standing.closed if self.standing else (), "closed")

    def narrowed(self, labels: Collection[str]) -> "Split":
        """All that the work on these segments needs, to be sent to another process."""
        rows, whole = np.concatenate([self.rows[label] for label in labels]), self.table
        table = replace(
            whole,
            frame=whole.frame.take(rows).reset_index(drop=True),
            strays={name: cells.reindex(rows).reset_index(drop=True).dropna() for name, cells in whole.strays.items()},
            unused=None if whole.unused is None else whole.unused.take(rows).reset_index(drop=True),
        )
        places = np.split(np.arange(len(rows)), np.cumsum([len(self.rows[label]) for label in labels])[:-1])
        return replace(self, table=table, rows=dict(zip(labels, places, strict=True)), panel=None)

    def of_totals(self, sums: pd.DataFrame) -> "Split":
        """The same job on other series: the columns of `sums`, which is indexed by time."""
        spec, time = self.spec, str(self.spec.data.time)
        frame = sums.rename_axis(index=time, columns=self.by).unstack().dropna().rename(spec.response).reset_index()
        frame = frame.astype({self.by: "category"})
        data = DataSpec(**spec.data.model_dump(include=_KEYS_OF_TOTALS), max_dropped=1)
        report = spec.report.model_copy(update={"segments": ()})
        spec = spec.model_copy(update={"data": data, "report": report, "hierarchy": (), "assess": False})
        columns = [each for each in self.table.source.columns if each.name in frame]
        source = self.table.source.model_copy(update={"fingerprint": fingerprint(frame), "columns": columns})
        rows = frame.groupby(self.by, observed=True).indices
        return Split(spec, Table(frame, tuple(frame), source), rows, (), True, self.standing, None, self.across)

    @property
    def unlabelled(self) -> int:
        return len(self.table.frame) - sum(map(len, self.rows.values()))

    @property
    def lost(self) -> list[LostRows]:
        count = self.unlabelled
        return [LostRows(column=self.by, cause="missing", count=count, first=count)] if count else []

    @property
    def fingerprint(self) -> str:
        parts = (self.spec.fingerprint(), self.table.source.fingerprint, version("prefect-parsimony"))
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()

    def table_of(self, label: str) -> Table:
        """As the reader would give the segment's rows alone, but with the kinds and conventions of the whole table."""
        rows, whole = self.rows[label], self.table
        frame = pd.DataFrame({name: _taken(values, rows) for name, values in whole.frame.items()}, copy=False)
        strays = {name: cells.reindex(rows).reset_index(drop=True).dropna() for name, cells in whole.strays.items()}
        columns = [_reading(each, frame[each.name], len(strays.get(each.name, ()))) for each in whole.source.columns]
        source = whole.source.model_copy(update={"fingerprint": fingerprint(frame), "columns": columns})
        strays = {name: cells for name, cells in strays.items() if len(cells)}
        unused = None if whole.unused is None else whole.unused.take(rows).reset_index(drop=True)
        return replace(whole, frame=frame, source=source, strays=strays, unused=unused, skipped={})

    def __repr__(self) -> str:
        return f"<Split {self.spec.name}: {len(self.rows):,} segments>"


def split(spec: Spec, table: Table, schema: Any = None) -> Split:
    """Raises `Refused` or `SpecError` for a fault that every segment shares. `schema` applies to the whole table."""
    _check_column(spec)
    frame, by = table.frame, str(spec.by)
    unreadable = any(found.level == "refusal" for found in table.findings)
    if frame.empty or unreadable or not set(request_for(spec).columns) <= set(frame):
        validate(spec, table, schema)
    labels = frame[by].cat.categories
    if len(labels) > limits.SEGMENTS:
        raise SpecError(f"by: {by} has {len(labels):,} values; the limit is {limits.SEGMENTS:,} segments.")
    positions = frame.groupby(by, observed=True, sort=False).indices
    rows = {label: positions[label] for label in sorted(labels, key=natural_order)}
    if rows and max(map(len, rows.values())) < FEWEST_ROWS:
        raise SpecError(f"by: no value of {by} has {FEWEST_ROWS} rows, so no segment can have a model.")
    whole = Split(spec, table, rows, ())
    findings = [*table.findings, *contract.breaches(table, DataSpec(), schema)]
    if count := whole.unlabelled:
        facts: dict[str, Any] = {"column": by, "count": count, "read": len(frame)}
        if rows and count <= spec.data.max_dropped * len(frame):
            findings.append(finding("warning", "same-rows.no-segment", **facts))
        else:
            findings.append(finding("refusal", "same-rows.too-many-without-segment", **facts))
    if any(found.level == "refusal" for found in findings):
        counts = Rows(read=len(frame), used=0, lost=whole.lost, skipped=table.skipped)
        response = Response(name=spec.response, kind="number")
        refuse(Preamble(spec, table.source, counts, response, tuple(findings), frozenset({"same-rows"})))
    y = frame[spec.response]
    whole = replace(whole, findings=tuple(findings), has_many_numbers=y.dtype.kind == "f" and y.nunique() > 2)
    return _with_panel(whole) if spec.horizon and not before_format(3) else whole


def _with_panel(whole: Split) -> Split:
    spec, table, rows = whole.spec, whole.table, whole.rows
    standing = standing_of(spec, table, rows)
    panel = panel_of(spec, table, rows, standing) if _has_amounts(whole) else None
    engines = {engine.name: engine for engine in map(engine_for, spec.candidates)}
    across = {
        name: each.learn_across(panel)
        for name, each in engines.items()
        if panel and isinstance(each, LearnsAcrossSeries)
    }
    if panel and (apart := off_the_steps(spec, table, rows, panel)):
        if spec.hierarchy:
            raise SpecError(
                f"hierarchy: the dates of {whole.by} {listing(apart)} keep other steps than the rest, so they "
                "cannot be added up. Put all on the same dates, as `data.sum_by` does."
            )
        panel = None
    whole = replace(whole, standing=standing, panel=panel, across=across)
    if len(whole.parents.columns) and not (standing and panel):
        raise SpecError(
            f"hierarchy: totals need dates in {spec.data.time} and amounts in {spec.response}, with no `exposure`, "
            "`trials` or `data.group`."
        )
    return whole


def _has_amounts(whole: Split) -> bool:
    """Numbers may also stand for events or classes."""
    try:
        coded = code_target(whole.spec, whole.table.frame, demands_of(whole.spec), whole.has_many_numbers)
    except SpecError:  # each segment will say so
        return False
    return coded.target.has_intervals


def _check_column(spec: Spec) -> None:
    if spec.by in names_in(factors_of(spec)):
        raise SpecError(f"by: {spec.by} has one value in each segment, so take it out of the formulas.")
    for key in ("exposure", "trials", "weights", "data.time", "data.id", "cv.column"):
        if spec.roles.get(key) == spec.by:
            raise SpecError(f"by: {spec.by} has one value in each segment, so it cannot also be the `{key}`.")


def _taken(values: pd.Series, rows: Ints) -> Any:
    """Labels are those of the rows, in the order in which they first appear."""
    if not isinstance(values.dtype, pd.CategoricalDtype):
        return values.to_numpy()[rows]
    codes = values.array.codes[rows]
    present = pd.unique(codes[codes >= 0])
    renumbered = pd.Index(present).get_indexer(codes).astype(np.int32)
    return pd.Categorical.from_codes(renumbered, values.dtype.categories[present], validate=False)


def _reading(column: ColumnReading, values: pd.Series, strays: int) -> ColumnReading:
    levels = len(values.dtype.categories) if column.kind == "label" else None
    return column.model_copy(update={"missing": int(pd.isna(values.array).sum()) - strays, "levels": levels})
