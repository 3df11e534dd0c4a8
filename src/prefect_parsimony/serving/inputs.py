"""The rows of a new table as a stored model sees them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from prefect_parsimony.core.arrays import Flags, Labels, Values, is_missing
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.core.timeline import Timeline
from prefect_parsimony.errors import DataError
from prefect_parsimony.formulas.design import Design, label_factors
from prefect_parsimony.formulas.expressions import Call, Column, key_of
from prefect_parsimony.record.messages import listing
from prefect_parsimony.serving.document import Document
from prefect_parsimony.validation.rows import build_columns, codes_of, with_group_and_time

_FAR = 0.1  # of the training range, beyond either end


@dataclass(frozen=True, eq=False)
class Inputs:
    document: Document
    design: Design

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
        return {name: int(rows.sum()) for name, rows in outside.items() if rows.any()}

    def sample_of(self, frame: pd.DataFrame) -> Sample:
        """Every row of a typed table, with the lags, exposure, group and time that the model needs."""
        document, options = self.document, self.document.reading
        if absent := [name for name in document.kinds if name not in frame]:
            raise DataError(f"The model needs the column {listing(absent)}, which the data lack.")
        for name, kind in document.kinds.items():
            if frame[name].notna().any() and frame[name].dtype.kind != {"number": "f", "date": "M", "label": "O"}[kind]:
                raise DataError(f"{name} held {kind}s when the model was fitted, and does not now.")
        wanted, timeline, exposure = document.columns(), None, None
        lagged = any(column.lag for column in wanted)
        group = options.group if lagged or "group" in document.predicts_from else None
        if lagged or "time" in document.predicts_from:
            timeline = Timeline(frame[options.time], codes_of(frame, group), options.frequency)
            if lagged and pd.Series(timeline.keys)[timeline.known].duplicated().any():
                raise DataError(f"{options.time} repeats within a series, so a lag has no single earlier row.")
        if name := document.job.exposure or "":
            exposure = frame[name].to_numpy()
            if len(bad := np.flatnonzero(~(np.isfinite(exposure) & (exposure >= 0)))):
                raise DataError(
                    f"The exposure {name} is missing or negative in data rows {listing(bad[:6] + 1, total=len(bad))}."
                )
        rows, columns = np.arange(len(frame)), build_columns(wanted, frame, timeline)[0]
        columns = {column: self._respelled(column, values) for column, values in columns.items()}
        sample = Sample(rows, np.zeros(len(rows)), columns, exposure=exposure)
        return with_group_and_time(sample, frame, group, options.time, timeline)

    def _respelled(self, column: Column, values: Values) -> Values:
        """A label that differs from one training label only in letter case is that label."""
        levels = self.design.levels
        known = levels.get(key_of(column)) or levels.get(key_of(Call("factor", (column,))), [])
        by_fold = {label.casefold(): label for label in known}
        if not isinstance(values, Labels) or len(by_fold) < len(known):
            return values
        return Labels(values.codes, tuple(by_fold.get(label.casefold(), label) for label in values.names))

    def unseen(self, sample: Sample) -> tuple[Flags, list[str]]:
        """The rows with labels that training lacked, and those labels in words."""
        design, rows, words = self.design, np.zeros(len(sample), dtype=bool), []
        labels = {factor.expression: factor.label for block in design.blocks for factor in block.term.factors}
        for expression, values in label_factors(design.blocks, sample.columns, design.learned).items():
            known = set(design.levels[key_of(expression)])
            new = np.array([*(name not in known for name in values.names), False])[values.codes]
            if new.any():
                names = listing(repr(values.names[code]) for code in np.unique(values.codes[new]))
                words.append(f"{names} in {labels[expression]} (rows: {new.sum():,})")
                rows |= new
        return rows, words

    def complete(self, sample: Sample) -> Flags:
        """The rows that have all that the model needs."""
        usable = np.isfinite(self.design.matrix(sample).sum(axis=1))
        for values in sample.columns.values():
            usable &= ~is_missing(values)
        for labels in label_factors(self.design.blocks, sample.columns, self.design.learned).values():
            usable &= labels.codes >= 0
        return np.asarray(usable if sample.time is None else usable & (sample.time >= 0))
