"""The rows of a new table as a stored model sees them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Labels, Values, is_missing
from prefect_parsimony.data.formulas import gaps
from prefect_parsimony.data.formulas.coded import Coded
from prefect_parsimony.data.formulas.design import Design, label_factors, users_of
from prefect_parsimony.data.formulas.levels import takes_new_labels
from prefect_parsimony.data.formulas.terms import Block, gives_labels
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.times.opening import MONDAY
from prefect_parsimony.data.times.timeline import Timeline, opening_of
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.formula.expressions import (
    Call,
    Column,
    Expression,
    columns_of,
    key_of,
    needed_columns,
    unguarded_columns,
)
from prefect_parsimony.schema.formula.syntax import Factor
from prefect_parsimony.schema.labels import matched
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.selection.validation.rows import build_columns, codes_of, with_group_and_time

_FAR = 0.1  # of the training range, beyond either end


@dataclass(frozen=True, eq=False)
class Inputs:
    document: Document
    fixed: Design

    @cached_property
    def design(self) -> Design:
        """Of the fixed terms, and of those others whose labels the document knows, as it does a zero part's."""
        fixed, labelled = self.fixed, [name for name, kind in self.document.kinds.items() if kind == "label"]

        def is_known(block: Block) -> bool:
            labels = (each.expression for each in block.term.factors if gives_labels(each.expression, labelled))
            return not block.grouping and all(key_of(expression) in fixed.levels for expression in labels)

        others = [block for block in self.document.blocks() if block not in fixed.blocks and is_known(block)]
        return replace(fixed, blocks=(*fixed.blocks, *others), learned=dict(fixed.learned))

    @property
    def zone(self) -> str | None:
        """That of the time column."""
        return self.document.how.get(str(self.document.reading.time), {}).get("timezone")

    def open_times(self, frame: pd.DataFrame) -> pd.Series:
        """The rows' times, without those at which the series is closed."""
        times, opening = frame[self.document.reading.time], opening_of(self.document.reading.frequency or "observed")
        return times.mask(opening.is_closed(pd.DatetimeIndex(times.fillna(MONDAY)))) if opening else times

    def outside(self, sample: Sample) -> dict[str, int]:
        """Per column, the rows far outside the training range."""
        ranges, exposure = self.document.ranges, self.document.job.exposure
        numbers = [(column.name, values) for column, values in sample.columns.items() if not isinstance(values, Labels)]
        if exposure in ranges and sample.exposure is not None:
            numbers.append((exposure, sample.exposure))
        outside = dict.fromkeys(ranges, np.zeros(len(sample), dtype=bool))
        for name, values in numbers:
            low, high = ranges[name]
            outside[name] = outside[name] | (np.abs(values - (low + high) / 2) > (0.5 + _FAR) * (high - low))
        moving = (self.document.reading.time, self.document.job.response) if self.document.forecast_origin else ()
        return {name: int(rows.sum()) for name, rows in outside.items() if rows.any() and name not in moving}

    def require(self, frame: pd.DataFrame, kinds: Mapping[str, str]) -> None:
        if absent := [name for name in kinds if name not in frame]:
            raise DataError(f"The model needs the column {listing(absent)}, which the data lack.")
        for name, kind in kinds.items():
            if frame[name].notna().any() and frame[name].dtype.kind != {"number": "f", "date": "M", "label": "O"}[kind]:
                raise DataError(f"{name} held {kind}s when the model was fitted, and does not now.")

    def sample_of(self, frame: pd.DataFrame, timeline: Timeline | None = None, checked: int | None = None) -> Sample:
        """Every row of a typed table, with the lags, exposure, group and time that the model needs.

        Rows after the first `checked` are there only for the others' lags.
        """
        document, options = self.document, self.document.reading
        self.require(frame, document.kinds)
        wanted, exposure = document.columns(), None
        lagged = any(column.lag for column in wanted)
        group = options.group if timeline or lagged or "group" in document.predicts_from else None
        if timeline is None and (lagged or "time" in document.predicts_from):
            timeline = Timeline(self.open_times(frame), codes_of(frame, group), options.frequency, self.zone)
            if lagged and timeline.has_repeats:
                raise DataError(f"{options.time} repeats within a series, so a lag has no single earlier row.")
        if name := document.job.exposure or "":
            exposure = frame[name].to_numpy()
            if len(bad := np.flatnonzero(~(np.isfinite(exposure) & (exposure >= 0))[:checked])):
                raise DataError(
                    f"The exposure {name} is missing or negative in data rows {listing(bad[:6] + 1, total=len(bad))}."
                )
        rows, columns = np.arange(len(frame)), build_columns(wanted, frame, timeline)[0]
        columns = {column: self._respelled(column, values) for column, values in columns.items()}
        sample = Sample(rows, np.zeros(len(rows)), columns, document.target, exposure=exposure)
        return with_group_and_time(sample, frame, group, options.time, timeline)

    def _respelled(self, column: Column, values: Values) -> Values:
        """A label that differs from one training label only in letter case, or as 1.0 does from 1, is that label."""
        if not isinstance(values, Labels):
            return values
        respelled = matched(values.names, self.training_labels(column))
        places = {label: at for at, label in enumerate(dict.fromkeys(respelled))}
        return Labels(np.array([*map(places.get, respelled), -1])[values.codes], tuple(places))

    def unseen(self, sample: Sample) -> tuple[Flags, list[str]]:
        """The rows with labels that training lacked and that the model cannot score, and those labels in words."""
        rows, words = np.zeros(len(sample), dtype=bool), []
        for factor, labels, new in self._without_level(sample, scored=False):
            if (new := new & self._has_needed_columns(sample)).any():
                words.append(f"{_quoted(labels, new)} in {factor.label} (rows: {new.sum():,})")
                rows |= new
        return rows, words

    def _without_level(self, sample: Sample, *, scored: bool) -> Iterator[tuple[Factor, Labels, Flags]]:
        """Per factor that scores new labels, or per factor that does not, the rows that have one."""
        design = self.design
        users = users_of(design.blocks)
        factors = {factor.expression: factor for block in design.blocks for factor in block.term.factors}
        for expression, labels in label_factors(design.blocks, sample.columns, design.learned).items():
            if takes_new_labels(users[expression], expression) != scored:
                continue
            known = set(design.levels[key_of(expression)])
            if design.strays(expression).get("other"):
                for column in columns_of(expression):
                    known.update(self.training_labels(column))
            if (new := np.array([*(name not in known for name in labels.names), False])[labels.codes]).any():
                yield factors[expression], labels, new

    def training_labels(self, column: Column) -> list[str]:
        """With the rare ones. The response has a profile of numbers, so a lag of it has only its levels."""
        profile, levels = self.document.profiles.get(column.name), self.design.levels
        own = levels.get(key_of(column)) or levels.get(key_of(Call("factor", (column,))), [])
        return (profile and profile.labels) or own

    def surprises(self, sample: Sample) -> Iterator[Finding]:
        """What was scored although training had nothing like it."""
        if (
            sample.time is not None
            and sample.clock is not None
            and (closed := np.isfinite(sample.clock) & (sample.time < 0)).any()
        ):
            yield finding("warning", "closed-times.predict", count=int(closed.sum()))
        for factor, labels, new in self._without_level(sample, scored=True):
            key = "filled.new-label" if self.design.strays(factor.expression)["other"] else "filled.new-label-alone"
            yield finding("warning", key, column=factor.label, labels=_quoted(labels, new), count=int(new.sum()))
        design, blocks = self.design, tuple(block for block in self.design.blocks if block.fills)
        labelled, unlearned = label_factors(blocks, sample.columns, design.learned), {}
        for factor in dict.fromkeys(factor for block in blocks for factor in block.term.factors):
            if factor.expression in labelled:
                if not design.strays(factor.expression)["gaps"]:
                    unlearned[factor.label] = is_missing(labelled[factor.expression])
                continue
            for column in unguarded_columns(factor.expression):
                if gaps.flag_key(column) not in design.levels:
                    unlearned[gaps.spell(column)] = gaps.gaps_in(sample.columns[column])
            values = gaps.on_filled_columns(factor.expression, sample.columns, design.learned)
            if count := int((~np.isfinite(np.column_stack([values]))).any(axis=1).sum()):
                yield finding("warning", "filled.not-finite", column=factor.label, count=count)
        if counts := [f"{name} {rows.sum():,}" for name, rows in unlearned.items() if rows.any()]:
            yield finding("warning", "filled.new-gaps", columns=listing(counts, 12))

    def filled(self, sample: Sample) -> Flags:
        """The rows with a gap that the model fills, in a column or where a function has no finite value."""
        rows = np.zeros(len(sample), dtype=bool)
        for column in {column for factor in _filling(self.document.blocks()) for column in unguarded_columns(factor)}:
            rows |= gaps.gaps_in(sample.columns[column])
        design = self.design
        for expression in _filling(design.blocks):
            if isinstance(expression, Call) and key_of(expression) not in design.levels:
                values = gaps.on_filled_columns(expression, sample.columns, design.learned)
                rows |= (~np.isfinite(np.column_stack([values]))).any(axis=1)
        return rows

    @property
    def needs_other_rows(self) -> bool:
        """Whether a row's prediction depends on the rows at other times."""
        document = self.document
        lagged = any(column.lag for column in document.columns())
        return lagged or "time" in document.predicts_from or document.forecast_origin is not None

    def complete(self, sample: Sample) -> Flags:
        """The rows that have all that the model needs."""
        design = self.design
        matrix = coded.others if (coded := Coded.of(design, sample)) else design.matrix(sample)
        usable = np.isfinite(matrix.sum(axis=1)) & self._has_needed_columns(sample)
        strict = tuple(block for block in design.blocks if not block.fills)
        for labels in label_factors(strict, sample.columns, design.learned).values():
            usable &= labels.codes >= 0
        if sample.time is not None and (self.document.forecast_origin or "time" in self.document.predicts_from):
            usable &= sample.time >= 0
        return np.asarray(usable)

    def _has_needed_columns(self, sample: Sample) -> Flags:
        usable = np.ones(len(sample), dtype=bool)
        for expression in users_of(
            tuple(block for block in self.document.blocks() if not (block.fills or block.grouping))
        ):
            for column in needed_columns(expression):
                usable &= ~is_missing(sample.columns[column])
        return usable


def _filling(blocks: tuple[Block, ...]) -> set[Expression]:
    return {factor.expression for block in blocks if block.fills for factor in block.term.factors}


def _quoted(labels: Labels, rows: Flags) -> str:
    return listing(repr(labels.names[code]) for code in np.unique(labels.codes[rows]))
