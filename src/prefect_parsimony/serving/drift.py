"""Which rows of a table are new since a stored model was fitted, and which columns have shifted."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from prefect_parsimony.core.arrays import Flags, Ints, Labels, Values
from prefect_parsimony.core.sample import Sample
from prefect_parsimony.pipeline.study import Study
from prefect_parsimony.record.production import Drift
from prefect_parsimony.serving.document import Document, Profile, Seen
from prefect_parsimony.validation.rows import values_of

_BINS = 10
_FEWEST_PER_BIN = 5
_LARGE_INDEX = 0.2
_LEVEL = 0.01
_ANCHOR_ROWS = 32


def watched(study: Study, sample: Sample) -> dict[str, Values]:
    """The response and the predictors. Time always moves on, so it is not watched."""
    names = {column.name for column in sample.columns} - {study.spec.data.time, study.spec.response}
    predictors = {name: values_of(study.frame[name])[sample.rows] for name in sorted(names)}
    return {study.spec.response: sample.target, **predictors}


def profiles(study: Study) -> dict[str, Profile]:
    found = {}
    for name, values in watched(study, study.complete).items():
        if isinstance(values, Labels):
            shape = Profile(
                counts=[], labels=[values.names[code] for code in np.unique(values.codes[values.codes >= 0])]
            )
        else:
            finite = values[np.isfinite(values)]
            levels = np.linspace(0, 1, np.clip(len(finite) // _FEWEST_PER_BIN, 2, _BINS) + 1)[1:-1]
            shape = Profile(counts=[], edges=np.unique(np.quantile(finite, levels)).tolist() if len(finite) else [])
        found[name] = shape.model_copy(update={"counts": _counts(shape, values)})
    return found


def _counts(profile: Profile, values: Values) -> list[int]:
    """Labels that the profile lacks share one last bin."""
    if isinstance(values, Labels):
        known = {label: position for position, label in enumerate(profile.labels or [])}
        bins = np.array([known.get(name, len(known)) for name in values.names], dtype=int)
        return list(np.bincount(bins[values.codes[values.codes >= 0]], minlength=len(known) + 1).tolist())
    # A value on an edge has a bin of its own, so that a shift from mostly zeros or mostly ones shows.
    finite = values[np.isfinite(values)]
    bins = np.searchsorted(profile.edges, finite, side="left") + np.searchsorted(profile.edges, finite, side="right")
    return list(np.bincount(bins, minlength=2 * len(profile.edges) + 1).tolist())


def drifts(study: Study, document: Document, rows: Sample) -> list[Drift]:
    """A column has drifted if the shift is both large and beyond chance, at 1% over all columns together."""
    shifts = {}
    for name, values in watched(study, rows).items():
        profile = document.profiles.get(name)
        if profile is None or (profile.labels is None) == isinstance(values, Labels):
            continue
        table = np.array([profile.counts, _counts(profile, values)], dtype=float)
        table = table[:, table.any(axis=0)]
        if table.any(axis=1).all():
            smoothed = table + table.sum(axis=1, keepdims=True) / table.sum(axis=1).min() / 2
            before, after = smoothed / smoothed.sum(axis=1, keepdims=True)
            shifts[name] = float((after - before) @ np.log(after / before)), float(stats.chi2_contingency(table).pvalue)
    return [
        Drift(column=name, index=index, p_value=p, drifted=index > _LARGE_INDEX and p < _LEVEL / len(shifts))
        for name, (index, p) in sorted(shifts.items(), key=lambda shift: -shift[1][0])
    ]


def _anchors(frame: pd.DataFrame, columns: Iterable[str]) -> Ints:
    """Per row, one hash of it and the rows just before it, from which no value can be recovered."""
    hashes = pd.util.hash_pandas_object(frame[sorted(set(columns))], index=False).to_numpy()
    anchors = hashes.copy()
    for back in range(1, _ANCHOR_ROWS):
        anchors[back:] = anchors[back:] * np.uint64(1_000_003) + hashes[:-back]
    return np.asarray(anchors)


def seen(study: Study, columns: Iterable[str]) -> Seen:
    time = study.spec.data.time
    last = float(np.max(np.asarray(values_of(study.frame[time]))[study.complete.rows])) if time else None
    return Seen(rows=len(study.frame), digest=f"{_anchors(study.frame[-_ANCHOR_ROWS:], columns)[-1]:x}", last_time=last)


def new_rows(study: Study, document: Document) -> tuple[Flags, Literal["later", "appended", "all"]]:
    """Among the study's complete rows."""
    frame, rows, before, time = study.frame, study.complete.rows, document.seen, study.spec.data.time
    if time and time == document.reading.time and before.last_time is not None:
        return np.asarray(values_of(frame[time]))[rows] > before.last_time, "later"
    columns = [*document.kinds, document.job.response]
    if all(name in frame for name in columns):
        # The earlier table's last rows mark where the new ones begin, also when old rows have been dropped.
        ends = np.flatnonzero(_anchors(frame, columns) == int(before.digest, 16) % 2**64)
        if len(ends) == 1 or before.rows - 1 in ends:
            return rows > (ends[0] if len(ends) == 1 else before.rows - 1), "appended"
    return np.ones(len(rows), dtype=bool), "all"
