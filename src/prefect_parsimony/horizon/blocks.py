"""Predictions of whole blocks of time, in which no response from inside a block takes any part."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from prefect_parsimony.core.arrays import Floats, Ints
from prefect_parsimony.core.prediction import Prediction
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.formulas.expressions import Column

if TYPE_CHECKING:
    from prefect_parsimony.engines.fitted import Fitted


def fed_back(sample: Sample) -> list[Column]:
    return list(filter(sample.outlook.feeds_back, sample.columns)) if sample.outlook else []


def steps_ahead(rows: Sample) -> Ints:
    """Per row, how far it lies beyond the origin of its block."""
    assert rows.step is not None and rows.outlook
    origin = rows.outlook.origin
    return (rows.step - 1 - (rows.step[0] - 1 if origin is None else origin)) % rows.outlook.horizon + 1


def in_blocks(fitted: "Fitted", rows: Sample) -> Prediction:
    """The rows are in order of time. Before each block the model sees the ones before it, and keeps its parameters."""
    if not fitted.has_memory:
        if not fed_back(rows):
            return fitted.predict(rows)
        return fitted.predict(_with_forecasts_as_lags(fitted, rows))
    predictions = []
    for block in _blocks(rows):
        predictions.append(fitted.predict(block))
        if block.rows[-1] != rows.rows[-1] and (known := np.isfinite(block.y)).any():
            fitted = fitted.after(block.take(known))
    return Prediction.joined(predictions)


def _blocks(rows: Sample) -> Iterator[Sample]:
    starts = np.unique(np.asarray(rows.step) - steps_ahead(rows), return_index=True)[1]
    return (rows.take(slice(start, stop)) for start, stop in zip(starts, [*starts[1:], len(rows)], strict=True))


def _with_forecasts_as_lags(fitted: "Fitted", rows: Sample) -> Sample:
    """One step ahead in all blocks and groups at once, then two, and so on."""
    assert rows.step is not None and rows.outlook
    ahead, lags = steps_ahead(rows), fed_back(rows)
    groups = np.zeros(len(rows), dtype=int) if rows.group is None else rows.group
    series = np.unique(np.column_stack([groups, rows.step - ahead]), axis=0, return_inverse=True)[1]
    values = {column: np.where(ahead > column.lag, np.nan, np.asarray(rows.columns[column])) for column in lags}
    # Per series and step ahead, the latest forecast. It stands in for a time that the rows lack.
    path = np.tile(_start(values, series)[:, None], rows.outlook.horizon + 1)
    filled = replace(rows, columns=rows.columns | values)
    for step in np.unique(ahead):
        now = np.flatnonzero(ahead == step)
        for column in lags:
            if column.lag < step:
                values[column][now] = path[series[now], step - column.lag]
        with np.errstate(all="ignore"):
            path[series[now], step:] = fitted.predict(replace(filled.take(now), y=np.zeros(len(now)))).mean[:, None]
    return filled


def _start(known: dict[Column, Floats], series: Ints) -> Floats:
    """For a series whose first rows of a block are absent: the mean of its lags from before the origin."""
    table = np.column_stack(list(known.values()))
    counts, sums = (np.bincount(series, each.sum(axis=1)) for each in (np.isfinite(table), np.nan_to_num(table)))
    return np.where(counts, sums / np.maximum(counts, 1), sums.sum() / max(counts.sum(), 1))
