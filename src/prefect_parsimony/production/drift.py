"""Which rows of a table are new since a stored model was fitted, and which columns have shifted."""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np
import scipy

from prefect_parsimony.data.arrays import Flags, Ints, Labels, Values
from prefect_parsimony.data.formulas.gaps import gaps_in
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.production.models.document import Document, Profile, Seen
from prefect_parsimony.production.models.row_hashes import (
    ANCHOR_ROWS,
    MARK_ROWS,
    digest_of,
    hashes_of,
    marks_found,
    marks_of,
    runs_of,
)
from prefect_parsimony.schema.record.production import Drift
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.validation.rows import values_of

_BINS = 10
_FEWEST_PER_BIN = 5
_LARGE_INDEX = 0.2
_LEVEL = 0.01
_MARKS = 200


def watched(study: Study, sample: Sample) -> dict[str, Values]:
    """The response and the predictors. Time always moves on and groups come and go, so they are not watched."""
    names = {column.name for column in sample.columns} - {study.spec.data.time, study.spec.response}
    blocks = [block for search in study.searches for block in search.whole.all_blocks]
    fixed = {column.name for block in blocks if not block.grouping for column in block.term.columns}
    names -= {column.name for block in blocks if block.grouping for column in block.term.columns} - fixed
    predictors = {name: values_of(study.frame[name])[sample.rows] for name in sorted(names)}
    return {study.spec.response: sample.observed, **predictors}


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


def gaps_in_training(document: Document, name: str) -> int:
    return document.rows - sum(document.profiles[name].counts)


def tally(document: Document, name: str, values: Values) -> Ints | None:
    """The values' counts in the bins of the column's profile, and then their gaps. None if it has no such profile."""
    profile = document.profiles.get(name)
    if profile is None or (profile.labels is None) == isinstance(values, Labels):
        return None
    return np.array([*_counts(profile, values), gaps_in(values).sum()])


def drifts(study: Study, document: Document, rows: Sample) -> list[Drift]:
    columns = watched(study, rows)
    if rows.context:  # a series moves by its nature, and its forecasts are scored
        del columns[study.spec.response]
    tallies = {name: tally(document, name, values) for name, values in columns.items()}
    return drifts_in(document, {name: counts for name, counts in tallies.items() if counts is not None})


def drifts_in(document: Document, tallies: Mapping[str, Ints], models: int = 1) -> list[Drift]:
    """A column has drifted if the shift is both large and beyond chance, at 1% over all columns of all `models`."""
    shifts = {}
    for name, counts in tallies.items():
        table = np.array([[*document.profiles[name].counts, gaps_in_training(document, name)], counts], dtype=float)
        table = table[:, table.any(axis=0)]
        if table.any(axis=1).all():
            smoothed = table + table.sum(axis=1, keepdims=True) / table.sum(axis=1).min() / 2
            before, after = smoothed / smoothed.sum(axis=1, keepdims=True)
            shifts[name] = (
                float((after - before) @ np.log(after / before)),
                float(scipy.stats.chi2_contingency(table).pvalue),
            )
    return [
        Drift(column=name, index=index, p_value=p, drifted=has_drifted(index, p, models * len(shifts)))
        for name, (index, p) in sorted(shifts.items(), key=lambda shift: -shift[1][0])
    ]


def has_drifted(index: float, p_value: float, tests: int) -> bool:
    return index > _LARGE_INDEX and p_value < _LEVEL / tests


def seen(study: Study, columns: Iterable[str]) -> Seen:
    time = study.spec.data.time
    last = float(np.max(np.asarray(values_of(study.frame[time]))[study.complete.rows])) if time else None
    hashes = hashes_of(study.frame, columns)
    marks = marks_of(hashes)[::MARK_ROWS][:_MARKS]
    return Seen(rows=len(study.frame), digest=digest_of(hashes), last_time=last, marks=sorted(marks.tolist()))


def new_rows(study: Study, document: Document) -> tuple[Flags, Literal["later", "appended", "all"]]:
    """Among the study's complete rows."""
    frame, rows, before, time = study.frame, study.complete.rows, document.seen, study.spec.data.time
    if time and time == document.reading.time and before.last_time is not None:
        return np.asarray(values_of(frame[time]))[rows] > before.last_time, "later"
    columns = [*document.kinds, document.job.response]
    if all(name in frame for name in columns):
        # The earlier table's last rows mark where the new ones begin, also when old rows have been dropped.
        ends = np.flatnonzero(runs_of(hashes_of(frame, columns), ANCHOR_ROWS) == int(before.digest, 16) % 2**64)
        if len(ends) == 1 or before.rows - 1 in ends:
            return rows > (ends[0] if len(ends) == 1 else before.rows - 1), "appended"
    return np.ones(len(rows), dtype=bool), "all"


def turnover(study: Study, document: Document) -> float:
    """An upper bound on the share of the rows that are new or changed, wherever in the table they stand."""
    before, columns = document.seen, [*document.kinds, document.job.response]
    if not before.marks or not all(name in study.frame for name in columns):
        return 1.0
    found = marks_found(hashes_of(study.frame, columns), before)
    # A mark lasts only if no new row falls into any of the gaps between its rows.
    lasting = scipy.stats.binomtest(found, len(before.marks)).proportion_ci(0.9).low
    return float(max(1 - lasting ** (1 / (MARK_ROWS - 1)), 1 - before.rows / len(study.frame)))
