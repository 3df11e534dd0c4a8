"""One look at a spec's scores, outcomes and scoring source. Each starts afresh, so no row counts twice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

import numpy as np
import pandas as pd

from prefect_parsimony.data.reading.sources import Data
from prefect_parsimony.production.history import History, Provenance, Snapshot, StorageError
from prefect_parsimony.production.history.snapshot import WHOLE
from prefect_parsimony.production.loading import load_model
from prefect_parsimony.production.monitoring import shifts
from prefect_parsimony.production.monitoring.looks import (
    FEWEST_ROWS,
    DriftPoint,
    Look,
    Period,
    Shift,
    VersionCheck,
    last_look,
    segment_id,
)
from prefect_parsimony.production.monitoring.outcomes import KnownOutcomes
from prefect_parsimony.production.monitoring.performance import VersionPerformance
from prefect_parsimony.production.monitoring.promise import Promise
from prefect_parsimony.production.scoring.batch import read_parts
from prefect_parsimony.production.scoring.destination import read_scores
from prefect_parsimony.schema.errors import DataError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec import Spec

_MOST_VERSIONS = 24  # of one segment
_MOST_PERIODS = 30
_MOST_DRIFT_POINTS = 400
_Key = tuple[str, str]
"""A segment's label and a version."""


@dataclass
class _Scores:
    """What is kept of the scored rows as they pass."""

    batches: dict[_Key, dict[pd.Timestamp, int]] = field(default_factory=lambda: defaultdict(dict))
    """The rows scored at each time."""
    joined: list[pd.DataFrame] = field(default_factory=list)
    latest: dict[_Key, list[pd.DataFrame]] = field(default_factory=dict)
    """The predictions of the last batch of each version in force."""

    def add(self, chunk: pd.DataFrame, spec: Spec, in_force: set[_Key]) -> None:
        predictions = [name for name in chunk if name == "prediction" or str(name).startswith("p_")]
        for (label, version, scored_at), rows in chunk.groupby([_labels(chunk, spec), "model_version", "scored_at"]):
            known = self.batches[key := (label, version)]
            last = max(known, default=None)
            if key in in_force and (last is None or scored_at >= last):
                self.latest[key] = [*(self.latest[key] if scored_at == last else ()), rows[predictions]]
            known[scored_at] = known.get(scored_at, 0) + len(rows)


def look(spec: Spec, history: History, data: Data = None) -> Look:
    """`data` takes the place of `monitoring.source`. It writes nothing."""
    scoring, snapshot, now = spec.require_scoring(), Snapshot.of(history), datetime.now(UTC)
    history.claim(spec, Provenance.of(spec, None))
    if not snapshot.in_force:
        return Look(at=now)
    before, warnings = last_look(history.place) or Look(at=now), list[str]()
    in_force, scores, known = {(label, each.id) for label, each in snapshot.in_force.items()}, _Scores(), None
    if data is not None or (spec.monitoring and spec.monitoring.has_source):
        known = KnownOutcomes.read(spec, next(iter(snapshot.in_force.values())).model(), data)
    for chunk in read_scores(spec):
        scores.add(chunk, spec, in_force)
        scores.joined += [known.joined(chunk)] if known else []
    checked = list(_checks(spec, snapshot, scores, known, before, warnings))
    versions = sorted((check for check, _ in checked), key=lambda check: check.version, reverse=True)
    warnings += _lost_outcomes(before, versions)
    found = _shifts(spec, snapshot, scores, warnings)
    return Look(
        at=now,
        version=snapshot.version,
        by=snapshot.by,
        level=scoring.level,
        versions=versions,
        periods=_periods([totals for _, totals in checked if totals is not None]),
        shifts=found,
        drift=_drift(before.drift, found, max((max(each) for each in scores.batches.values()), default=None)),
        warnings=list(dict.fromkeys(warnings)),
    )


def _labels(rows: pd.DataFrame, spec: Spec) -> pd.Series:
    return rows[spec.by] if spec.by else pd.Series(WHOLE, rows.index)


def _checks(
    spec: Spec, snapshot: Snapshot, scores: _Scores, known: KnownOutcomes | None, before: Look, warnings: list[str]
) -> Iterator[tuple[VersionCheck, pd.DataFrame | None]]:
    """Each version's, with its totals by batch. It adds to `warnings`."""
    assert spec.scoring
    by_key, raised = {}, {check.key: frozenset(check.causes) for check in before.versions}
    if known and scores.joined:
        known.check_segments(joined := pd.concat(scores.joined, ignore_index=True))
        by_key = dict(iter(joined.groupby([_labels(joined, spec), "model_version"])))
        if len(known.table) and not len(joined):
            warnings.append(f"No outcome matches a scored row. Check that both spell {listing(known.keys)} alike.")
    unusable = 0
    for label, version in _recent(snapshot, scores.batches):
        ledger, times = snapshot.complete_ledgers.get(label), pd.DatetimeIndex(sorted(scores.batches[label, version]))
        if not (ledger and (stored := ledger.stored_as(version))):
            warnings.append("Some scored rows are of versions that this history does not hold, and were passed over.")
            continue
        check = VersionCheck(
            version=version,
            segment=segment_id(label, snapshot.key),
            in_force=label in snapshot.in_force and snapshot.in_force[label].id == version,
            scored=sum(scores.batches[label, version].values()),
            rows=0,
        )
        totals = None
        if known and (rows := by_key.get((label, version))) is not None:
            model = stored.model()
            outcomes = known.of_version(rows, model.document, np.asarray(times.get_indexer(rows["scored_at"])))
            check = check.model_copy(update={"rows": len(outcomes.rows) if outcomes else 0})
            unusable += len(rows) - check.rows
            if outcomes and (promise := Promise.of(model, outcomes.rows)):
                performance = VersionPerformance(outcomes, promise, spec.scoring.level, len(snapshot.in_force))
                totals = performance.by_batch()
                totals = totals.set_axis(times[totals.index])
                comparisons = performance.comparisons(raised.get(check.key, frozenset()))
                if check.rows < FEWEST_ROWS:
                    comparisons = {cause: each.without_figures() for cause, each in comparisons.items()}
                check = check.model_copy(update={"loss": promise.loss.name, "comparisons": comparisons})
            elif outcomes:
                warnings.append(f"The report of version {version} gives no loss that a scored row has.")
        yield check, totals
    if unusable:
        causes = "an infinite value, a class that the model lacks, or an unusable weight or number of trials"
        if spec.status:
            causes = "an unusable time or status, or a batch whose follow-up has yet to reach a time of `risk_at`"
        warnings.append(f"{unusable:,} outcomes were left out, for {causes}.")


def _recent(snapshot: Snapshot, keys: Iterable[_Key]) -> Iterator[_Key]:
    """The versions in force, and each segment's latest others."""
    by_label = defaultdict(list)
    for label, version in sorted(keys, reverse=True):
        by_label[label].append(version)
    for label, versions in by_label.items():
        serving = snapshot.in_force[label].id if label in snapshot.in_force else None
        yield from ((label, each) for at, each in enumerate(versions) if at < _MOST_VERSIONS or each == serving)


def _lost_outcomes(before: Look, versions: list[VersionCheck]) -> Iterator[str]:
    earlier = {check.key: check.rows for check in before.versions}
    if lost := sum(max(earlier.get(check.key, 0) - check.rows, 0) for check in versions if check.in_force):
        yield f"{lost:,} outcomes of the look before are gone. Keep them all, so that the evidence adds up."


def _periods(totals: list[pd.DataFrame]) -> list[Period]:
    """Batches that follow each other are joined, where they are many or small."""
    if not totals:
        return []
    batches = pd.concat(totals).groupby(level=0).sum()
    together, starts, rows = -(-len(batches) // _MOST_PERIODS), [0], batches["rows"].to_numpy()
    for at in range(1, len(batches)):
        if at - starts[-1] >= together and min(rows[starts[-1] : at].sum(), rows[at:].sum()) >= FEWEST_ROWS:
            starts.append(at)
    sums = batches.groupby(batches.index[starts].repeat(np.diff([*starts, len(batches)]))).sum()
    return [
        Period(
            scored_at=scored_at.to_pydatetime(),
            rows=own["rows"],
            **{name: own[name] / own["weight"] for name in ("ratio", "actual", "predicted")},
            coverage=1 - own["missed"] / own["intervals"] if own["intervals"] else None,
        )
        for scored_at, own in sums[sums["rows"] >= FEWEST_ROWS].iterrows()
    ]


def _shifts(spec: Spec, snapshot: Snapshot, scores: _Scores, warnings: list[str]) -> list[Shift]:
    """A scoring source that has gone, or is broken, does not keep the outcomes from being judged."""
    assert spec.scoring
    found = list[Shift]()
    if spec.scoring.has_source:
        try:
            found += shifts.input_shifts(read_parts(spec, load_model(snapshot.history.place)))
        except (DataError, StorageError):
            warnings.append(
                "The scoring source cannot be used, so its drift is not measured. `parsimony score` says why."
            )
    for (label, _), parts in scores.latest.items():
        found += shifts.prediction_shift(snapshot.in_force[label].model(), pd.concat(parts), len(scores.latest))
    return shifts.combined(found)


def _drift(earlier: list[DriftPoint], found: list[Shift], scored_at: pd.Timestamp | None) -> list[DriftPoint]:
    if scored_at is None or not found:
        return earlier
    point = DriftPoint(
        scored_at=scored_at.to_pydatetime(),
        inputs=next((each.index for each in found if each.column), None),
        predictions=next((each.index for each in found if not each.column), None),
    )
    return [*(each for each in earlier if each.scored_at < point.scored_at), point][-_MOST_DRIFT_POINTS:]
