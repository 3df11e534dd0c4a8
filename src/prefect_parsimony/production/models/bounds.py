"""The ends of a stored model's intervals for new rows, by each row's group and weight."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Floats, Ints
from prefect_parsimony.data.reading.cells import Cells, match_headers
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.intervals.conformal import interval
from prefect_parsimony.evaluation.intervals.forecasts import bounds
from prefect_parsimony.evaluation.intervals.precision import WeightColumn, are_known
from prefect_parsimony.production.models import new_data
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.production.models.forecaster import Piece
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import DataSpec


def weight_column(document: Document) -> WeightColumn | None:
    """The column that its intervals follow, if any. Predictions never need it."""
    learned = document.forecast_origin.spread if document.forecast_origin else document.calibration
    return learned.weights if learned else None


def weight_cells(document: Document, cells: Cells) -> dict[str, pd.Series]:
    """That column as it was found, by its name. It is empty if the model has none, or the cells lack it."""
    names = [column.name] if (column := weight_column(document)) else []
    found = match_headers(names, list(cells.frame.columns))
    return {name: cells.frame.iloc[:, places[0]] for name, places in found.items() if places}


def read_weights(document: Document, cells: Cells, options: DataSpec) -> Floats | None:
    """Raises `DataError` if the column holds anything but numbers and gaps."""
    if not (column := weight_column(document)) or not weight_cells(document, cells):
        return None
    alone = document.model_copy(update={"kinds": {column.name: "number"}, "how": {column.name: column.how}})
    return np.asarray(new_data.typed(alone, cells, options).frame[column.name], dtype=float)


def weights_ahead(weights: Floats | None, future: pd.DataFrame | None, keys: pd.DataFrame) -> Floats | None:
    """The weights of the `future` rows, for the rows with these `keys`. Without times they are taken in order."""
    if weights is None or future is None:
        return None
    if not set(keys) <= set(future):
        return weights if len(weights) == len(keys) else None
    given = pd.Series(weights, pd.MultiIndex.from_frame(future[list(keys)].astype(object)))
    return given[~given.index.duplicated()].reindex(pd.MultiIndex.from_frame(keys.astype(object))).to_numpy()


def ends_of(
    document: Document,
    sample: Sample,
    pieces: Sequence[Piece],
    means: Floats,
    level: float,
    new: Ints,
    weights: Floats | None,
) -> tuple[dict[str, Floats], list[Finding]]:
    """Any `low` and `high`. `new` are the rows of new groups, and `weights` those of the first rows."""
    weights = np.zeros(0) if weights is None else weights
    weights = np.pad(weights, (0, len(sample) - len(weights)), constant_values=1.0 if len(weights) else np.nan)
    if document.forecast_origin and (spread := document.forecast_origin.spread):
        ends = np.full((2, len(sample)), np.nan)
        for rows, prediction, ahead, *_ in pieces:
            ends[:, rows] = bounds(spread, prediction, ahead, level, weights[rows])
            if spread.new_groups and (is_new := np.isin(rows, new)).any():
                wider = bounds(spread.new_groups, prediction, ahead, level, weights[rows])
                ends[:, rows[is_new]] = np.array(wider)[:, is_new]
    elif calibration := document.calibration:
        sample = replace(sample, weights=weights)
        ends = np.array(interval(calibration, means, level, sample))
        # An average of format 2 gave all groups the same intervals.
        if len(new) and calibration.new_groups and (document.format_version > 2 or not document.parts):
            ends[:, new] = interval(calibration.new_groups, means[new], level, sample.take(new))
    else:
        return {}, [finding("warning", "no-intervals")] if document.target.has_intervals else []
    named = {"low": ends[0], "high": ends[1]}
    if (column := weight_column(document)) and (count := int((np.isfinite(means) & ~are_known(weights)).sum())):
        return named, [finding("warning", "no-intervals.weights", column=column.name, count=count)]
    return named, []
