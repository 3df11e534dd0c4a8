"""The rows of a new table as a stored model sees them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats, Labels, Values, is_missing
from prefect_parsimony.data.formulas import gaps
from prefect_parsimony.data.formulas.design import Design, users_of
from prefect_parsimony.data.formulas.evaluation import Evaluator
from prefect_parsimony.data.formulas.levels import takes_new_labels
from prefect_parsimony.data.formulas.terms import Block, columns_in, gives_labels
from prefect_parsimony.data.reading.dates import ISO
from prefect_parsimony.data.reading.records import PlainReader
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.times.opening import MONDAY
from prefect_parsimony.data.times.timeline import Timeline, opening_of
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.formula.expressions import (
    SPLINES,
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


class LabelFactor(NamedTuple):
    factor: Factor
    known: frozenset[str]
    """The labels that training had."""
    takes_new: bool
    is_strict: bool
    """A row needs a label."""
    learned_gaps: bool


@dataclass(frozen=True, eq=False)
class Inputs:
    """What depends only on the model is worked out once, so that one row costs little."""

    document: Document
    fixed: Design

    @cached_property
    def blocks(self) -> tuple[Block, ...]:
        return self.document.blocks()

    @cached_property
    def columns(self) -> list[Column]:
        return columns_in(self.blocks)

    @cached_property
    def design(self) -> Design:
        """Of the fixed terms, and of those others whose labels the document knows, as it does a zero part's."""
        fixed, labelled = self.fixed, [name for name, kind in self.document.kinds.items() if kind == "label"]

        def is_known(block: Block) -> bool:
            labels = (each.expression for each in block.term.factors if gives_labels(each.expression, labelled))
            return not block.grouping and all(key_of(expression) in fixed.levels for expression in labels)

        others = [block for block in self.blocks if block not in fixed.blocks and is_known(block)]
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
        if self.document.forecast_origin:
            moving = self.document.reading.time, self.document.job.response
            numbers = [(name, values) for name, values in numbers if name not in moving]
        outside: dict[str, Flags] = {}
        for name, values in numbers:
            low, high = ranges[name]
            rows = np.abs(values - (low + high) / 2) > (0.5 + _FAR) * (high - low)
            outside[name] = outside[name] | rows if name in outside else rows
        return {name: count for name in ranges if name in outside and (count := int(np.count_nonzero(outside[name])))}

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
        lagged = any(column.lag for column in self.columns)
        group = options.group if timeline or lagged or "group" in document.predicts_from else None
        if timeline is None and (lagged or "time" in document.predicts_from):
            timeline = Timeline(self.open_times(frame), codes_of(frame, group), options.frequency, self.zone)
            if lagged and timeline.has_repeats:
                raise DataError(f"{options.time} repeats within a series, so a lag has no single earlier row.")
        exposure = frame[document.job.exposure].to_numpy() if document.job.exposure else None
        sample = self._sample(len(frame), build_columns(self.columns, frame, timeline)[0], exposure, checked)
        return with_group_and_time(sample, frame, group, options.time, timeline)

    def sample_of_records(self, records: Sequence[Mapping[str, Any]]) -> Sample | None:
        """As `sample_of`, without a table. None if a cell or the model needs one."""
        if self._reader is None or not records or (values := self._reader.read(records)) is None:
            return None
        exposure = np.asarray(values[name]) if (name := self.document.job.exposure) else None
        return self._sample(len(records), {column: values[column.name] for column in self.columns}, exposure)

    @cached_property
    def _reader(self) -> PlainReader | None:
        document, reading = self.document, self.document.reading
        if self.needs_other_rows or document.predicts_from:
            return None
        spelled = (name for name, how in document.how.items() if how.get("date_format", ISO) != ISO or "periods" in how)
        return PlainReader(document.kinds, reading.missing, document.kinds if reading.date_format else spelled)

    def _sample(
        self, count: int, columns: Mapping[Column, Values], exposure: Floats | None, checked: int | None = None
    ) -> Sample:
        if exposure is not None and len(bad := np.flatnonzero(~(np.isfinite(exposure) & (exposure >= 0))[:checked])):
            name, rows = self.document.job.exposure, listing(bad[:6] + 1, total=len(bad))
            raise DataError(f"The exposure {name} is missing or negative in data rows {rows}.")
        respelled = {column: self._respelled(column, values) for column, values in columns.items()}
        return Sample(np.arange(count), np.zeros(count), respelled, self.document.target, exposure=exposure)

    def _respelled(self, column: Column, values: Values) -> Values:
        """A label that differs from one training label only in letter case, or as 1.0 does from 1, is that label."""
        if not isinstance(values, Labels) or self._spellings[column].issuperset(values.names):
            return values
        respelled = matched(values.names, self.training_labels(column))
        places = {label: at for at, label in enumerate(dict.fromkeys(respelled))}
        return Labels(np.array([*map(places.get, respelled), -1])[values.codes], tuple(places))

    @cached_property
    def _spellings(self) -> dict[Column, frozenset[str]]:
        return {column: frozenset(self.training_labels(column)) for column in self.columns}

    @cached_property
    def label_factors(self) -> list[LabelFactor]:
        design, found = self.design, []
        factors = {factor.expression: factor for block in design.blocks for factor in block.term.factors}
        strict = users_of(tuple(block for block in design.blocks if not block.fills))
        for expression, block in users_of(design.blocks).items():
            if (levels := design.levels.get(key_of(expression))) is None:
                continue
            strays = design.strays(expression)
            pooled = map(self.training_labels, columns_of(expression)) if strays.get("other") else ()
            takes_new, known = takes_new_labels(block, expression), frozenset(levels).union(*pooled)
            found.append(
                LabelFactor(factors[expression], known, takes_new, expression in strict, bool(strays.get("gaps")))
            )
        return found

    def _labels(self, own: LabelFactor, sample: Sample) -> Labels:
        """A column without any value has no kind."""
        values = Evaluator(sample.columns, self.design.learned).factor(own.factor.expression)
        return values if isinstance(values, Labels) else Labels(np.full(len(sample), -1), ())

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
        for own in self.label_factors:
            if own.takes_new != scored or own.known.issuperset((labels := self._labels(own, sample)).names):
                continue
            if (new := np.array([*(name not in own.known for name in labels.names), False])[labels.codes]).any():
                yield own.factor, labels, new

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
        for label, rows in self._not_finite(sample):
            if count := int(np.count_nonzero(rows)):
                yield finding("warning", "filled.not-finite", column=label, count=count)
        evaluator = Evaluator(sample.columns, self.design.learned)
        counts = {name: np.count_nonzero(gaps.gaps_in(evaluator.factor(own))) for name, own in self._gapless.items()}
        if words := [f"{name} {count:,}" for name, count in counts.items() if count]:
            yield finding("warning", "filled.new-gaps", columns=listing(words, 12))

    @cached_property
    def _gapless(self) -> dict[str, Expression]:
        """By name, the columns and factors that are filled, and whose gaps training gave no flag or level."""
        design, found = self.design, dict[str, Expression]()
        labelled = {own.factor.expression: own for own in self.label_factors}
        for factor in _factors(design.blocks, filling=True):
            if factor.expression not in labelled:
                unflagged = (
                    each for each in unguarded_columns(factor.expression) if gaps.flag_key(each) not in design.levels
                )
                found |= {gaps.spell(column): column for column in unflagged}
            elif not labelled[factor.expression].learned_gaps:
                found[factor.label] = factor.expression
        return found

    def _not_finite(self, sample: Sample) -> Iterator[tuple[str, Flags]]:
        """By factor, the rows where it has no finite value even on filled columns."""
        for label, calls in self._filled_calls:
            values = [gaps.on_filled_columns(call, sample.columns, self.design.learned) for call in calls]
            yield label, np.asarray(~np.isfinite(np.column_stack(values)).all(axis=1))

    @cached_property
    def _filled_calls(self) -> list[tuple[str, list[Call]]]:
        return [
            (factor.label, calls)
            for factor in _factors(self.design.blocks, filling=True)
            if (calls := [each for each in self._numbers_in(factor) if isinstance(each, Call)])
        ]

    def _numbers_in(self, factor: Factor) -> list[Expression]:
        """What is finite just where the factor is. A spline is wherever its argument is, and costs far more."""
        if key_of(expression := factor.expression) in self.design.levels:
            return []
        is_spline = isinstance(expression, Call) and expression.function in (*SPLINES, "poly")
        return list(expression.arguments) if is_spline and isinstance(expression, Call) else [expression]

    def filled(self, sample: Sample) -> Flags:
        """The rows with a gap that the model fills, in a column or where a function has no finite value."""
        rows = np.zeros(len(sample), dtype=bool)
        factors = _factors(self.blocks, filling=True)
        for column in {column for factor in factors for column in unguarded_columns(factor.expression)}:
            rows |= gaps.gaps_in(sample.columns[column])
        for _, own in self._not_finite(sample):
            rows |= own
        return rows

    @property
    def needs_other_rows(self) -> bool:
        """Whether a row's prediction depends on the rows at other times."""
        document = self.document
        lagged = any(column.lag for column in self.columns)
        return lagged or "time" in document.predicts_from or document.forecast_origin is not None

    def complete(self, sample: Sample) -> Flags:
        """The rows that have all that the model needs."""
        usable, evaluator = self._has_needed_columns(sample), Evaluator(sample.columns, self.design.learned)
        for expression in self.strict_numbers:
            absent = gaps.gaps_in(evaluator.factor(expression))
            usable &= ~(absent.any(axis=1) if absent.ndim > 1 else absent)
        for own in self.label_factors:
            if own.is_strict:
                usable &= self._labels(own, sample).codes >= 0
        if sample.time is not None and (self.document.forecast_origin or "time" in self.document.predicts_from):
            usable &= sample.time >= 0
        return np.asarray(usable)

    @cached_property
    def strict_numbers(self) -> list[Expression]:
        """What must be finite in every row."""
        factors = _factors(self.design.blocks, filling=False)
        return list(dict.fromkeys(each for factor in factors for each in self._numbers_in(factor)))

    @cached_property
    def needed(self) -> list[Column]:
        """The columns that every row must have."""
        factors = _factors((block for block in self.blocks if not block.grouping), filling=False)
        return list(dict.fromkeys(column for factor in factors for column in needed_columns(factor.expression)))

    def _has_needed_columns(self, sample: Sample) -> Flags:
        absent = np.zeros(len(sample), dtype=bool)
        for column in self.needed:
            absent |= is_missing(sample.columns[column])
        return ~absent


def _factors(blocks: Iterable[Block], *, filling: bool) -> list[Factor]:
    return list(dict.fromkeys(factor for block in blocks if block.fills == filling for factor in block.term.factors))


def _quoted(labels: Labels, rows: Flags) -> str:
    return listing(repr(labels.names[code]) for code in np.unique(labels.codes[rows]))
