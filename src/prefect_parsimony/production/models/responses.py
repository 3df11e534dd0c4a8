"""The responses of a later table, coded as those of a model's training rows were."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.data.reading.cells import MISSING_WORDS
from prefect_parsimony.data.reading.labels import read_labels
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Target
from prefect_parsimony.production.identity import Job
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.labels import matched


def has_labels(target: Target) -> bool:
    """Whether the response has. The event of a censored time is a label of its status."""
    return bool(target.classes) or (target.event is not None and not target.status)


def labels_of(cells: pd.Series, missing: Iterable[str], target: Target) -> pd.Series:
    known = {label.casefold() for label in (*target.classes, target.event or "")}
    return read_labels(cells, [*missing, *(word for word in MISSING_WORDS if word.casefold() not in known)])


def coded(responses: pd.Series, target: Target, missing_key: str) -> Floats:
    """As `Sample.y` or `status`, and NaN for a gap or a class that the target lacks. Users list gaps under the key."""
    if not isinstance(responses.dtype, pd.CategoricalDtype):
        return np.asarray(responses, dtype=float)
    responses = responses.cat.remove_unused_categories()
    labels = list(responses.cat.categories)
    if target.event is not None:
        _require_two_values(labels, target.status or target.name, target.event, missing_key)
        codes = [float(_same_event(label, target.event)) for label in labels]
    else:
        places = {label: float(at) for at, label in enumerate(target.classes)}
        codes = [places.get(label, np.nan) for label in matched(labels, target.classes)]
    return np.asarray(np.array([*codes, np.nan])[responses.cat.codes])


def are_usable(rows: Sample) -> Flags:
    """The rows with a response that can be scored, and with a positive weight, number of trials and exposure."""
    sizes = [each for each in (rows.weights, rows.trials, rows.exposure) if each is not None]
    usable = np.logical_and.reduce([np.isfinite(rows.y), *(np.isfinite(each) & (each > 0) for each in sizes)])
    if rows.status is not None:
        usable &= np.isfinite(rows.status) & (rows.y >= 0)
    return np.asarray(usable if rows.trials is None else usable & (rows.y >= 0) & (rows.y <= rows.trials))


def _require_two_values(labels: list[str], name: str, event: str, missing_key: str) -> None:
    """A third, such as `open`, must not pass for the event's absence."""
    others = [label for label in labels if not _same_event(label, event)]
    if any(not _same_event(label, others[0]) for label in others):
        raise DataError(
            f"Beside the event, the outcomes of {name} hold {len(others):,} values, and not one. "
            f"List any that mean no outcome yet under `{missing_key}`."
        )


def _same_event(one: str, other: str) -> bool:
    return Job(response="", event=one).difference(Job(response="", event=other)) is None
