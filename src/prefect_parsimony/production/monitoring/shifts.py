"""Drift that shows without labels: of the scoring source's columns, and of the latest batch's predictions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

import numpy as np
import pandas as pd
from scipy import special

from prefect_parsimony.data.arrays import Floats, Ints, Labels, Values
from prefect_parsimony.production import drift
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.monitoring.looks import FEWEST_ROWS, Shift
from prefect_parsimony.production.scoring.batch import BatchPart
from prefect_parsimony.schema.labels import matched
from prefect_parsimony.schema.record.trust import Bin
from prefect_parsimony.selection.validation.rows import values_of

_LEAST_SPREAD = 0.1  # of the response's, for a model whose predictions hardly vary


def input_shifts(parts: Iterable[BatchPart]) -> list[Shift]:
    """Of the models' predictors. Dates always move on, so they are not watched."""
    documents, tallies = dict[str, Document](), defaultdict[str, dict[str, Ints]](dict)
    for part in parts:
        if part.model is None:
            continue
        document = documents[part.label] = part.model.document
        for name, kind in document.kinds.items():
            if kind == "date" or name == document.job.response or name not in part.frame:
                continue
            if (counts := drift.tally(document, name, _values(document, name, part.frame[name]))) is not None:
                tallies[part.label][name] = counts + tallies[part.label].get(name, 0)
    return combined(
        Shift(column=each.column, index=each.index, drifted=int(each.drifted))
        for label, own in tallies.items()
        for each in drift.drifts_in(documents[label], own, len(tallies))
    )


def prediction_shift(model: StoredModel, scores: pd.DataFrame, models: int) -> Iterator[Shift]:
    """The squared distance (Wasserstein's) from the report's tested predictions, in their standard deviations.

    For a normal shift that is the population stability index. Of classes, the one that moved most counts.
    """
    explanation, document = model.record.explanation, model.document
    scores = scores[scores["prediction"].notna()]
    if (
        document.forecast_origin
        or not (explanation and (accuracy := explanation.accuracy))
        or len(scores) < FEWEST_ROWS
    ):
        return
    tested = {"prediction": accuracy.calibration}
    if accuracy.classification:
        names = (f"p_{label}" for label in document.target.classes)
        tested = dict(zip(names, accuracy.classification.calibration, strict=True))
    if distances := [_distance(bins, scores[name].to_numpy(dtype=float)) for name, bins in tested.items() if bins]:
        # By chance alone, the distance is within that of two sample means.
        index, rows = max(distances) ** 2, 1 / (1 / len(scores) + 1 / accuracy.rows)
        p_value = float(special.chdtrc(2, rows * index))
        yield Shift(column=None, index=index, drifted=int(drift.has_drifted(index, p_value, models * len(distances))))


def combined(shifts: Iterable[Shift]) -> list[Shift]:
    """One for each column, over all segments."""
    by_column: Mapping[str | None, list[Shift]] = defaultdict(list)
    for shift in shifts:
        by_column[shift.column].append(shift)
    found = (
        max(own, key=_rank).model_copy(update={"drifted": sum(each.drifted for each in own)})
        for own in by_column.values()
    )
    return sorted(found, key=_rank, reverse=True)


def _rank(shift: Shift) -> tuple[bool, float]:
    return bool(shift.drifted), shift.index


def _values(document: Document, name: str, column: pd.Series) -> Values:
    """A label is respelled as the model would take it."""
    values, profile = values_of(column), document.profiles.get(name)
    if isinstance(values, Labels) and profile and profile.labels:
        return Labels(values.codes, tuple(matched(values.names, profile.labels)))
    return values


def _distance(bins: list[Bin], predicted: Floats) -> float:
    """The mean gap between the bins' means and the means of the same shares of the new predictions."""
    shares = np.array([each.rows for each in bins]) / sum(each.rows for each in bins)
    means, totals = np.array([each.x for each in bins]), np.append(0, np.sort(predicted).cumsum()) / len(predicted)
    now = np.diff(np.interp(np.append(0, shares.cumsum()), np.linspace(0, 1, len(totals)), totals)) / shares
    variance = float(shares @ (means - shares @ means) ** 2)
    spread = np.sqrt(max(variance, _LEAST_SPREAD**2 * float(shares @ [each.sd**2 for each in bins])))
    return float(shares @ np.abs(now - means) / spread) if spread else 0.0
