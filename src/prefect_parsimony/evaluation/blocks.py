"""Predictions of whole blocks of time, in which no response from inside a block takes any part."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.prediction import Prediction
from prefect_parsimony.evaluation.protocols import FittedLike
from prefect_parsimony.schema.formula.expressions import Column


def fed_back(sample: Sample) -> list[Column]:
    return list(filter(sample.context.feeds_back, sample.columns)) if sample.context else []


def steps_ahead(rows: Sample) -> Ints:
    """Per row, how far it lies beyond the origin of its block."""
    assert rows.step is not None and rows.context
    origin = rows.context.origin
    return (rows.step - 1 - (rows.step[0] - 1 if origin is None else origin)) % rows.context.horizon + 1


def in_blocks(fitted: FittedLike, rows: Sample) -> Prediction:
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


def _with_forecasts_as_lags(fitted: FittedLike, rows: Sample) -> Sample:
    """One step ahead in all blocks and groups at once, then two, and so on."""
    assert rows.step is not None and rows.context
    ahead, lags = steps_ahead(rows), fed_back(rows)
    blocks, series = np.unique(np.column_stack([rows.series, rows.step - ahead]), axis=0, return_inverse=True)
    values = {column: np.where(ahead > column.lag, np.nan, np.asarray(rows.columns[column])) for column in lags}
    # Per series and step ahead, the latest forecast. It stands in for a time that the rows lack.
    path = np.tile(_start(rows, *blocks.T)[:, None], rows.context.horizon + 1)
    filled = replace(rows, columns=rows.columns | values)
    for step in np.unique(ahead):
        now = np.flatnonzero(ahead == step)
        for column in lags:
            if column.lag < step:
                values[column][now] = path[series[now], step - column.lag]
        with np.errstate(all="ignore"):
            path[series[now], step:] = fitted.predict(replace(filled.take(now), y=np.zeros(len(now)))).mean[:, None]
    return filled


def _start(rows: Sample, series: Ints, origins: Ints) -> Floats:
    """Per block of a series, its last response at the origin. A series that has none yet takes the others' mean."""
    assert rows.context and rows.context.responses
    last = pd.Series(rows.context.responses.latest(series, origins)[0])
    return np.asarray(last.fillna(last.groupby(origins).transform("mean")) if last.hasnans else last)
