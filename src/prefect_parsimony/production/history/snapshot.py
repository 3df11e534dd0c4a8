"""A history by segment: each has a model in force, proposals and rollbacks of its own.

A job without `by` is one segment. Under `by`, a run's folder holds every segment's model in force, so the present
needs only the latest run that selected.
"""

from bisect import bisect
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby

from prefect_parsimony.production.history.documents import Handover, Rollback, Ruling, SegmentRollback, SegmentRulings
from prefect_parsimony.production.history.ledger import APPROVALS, SEGMENT_ROLLBACKS, Ledger
from prefect_parsimony.production.history.run_folder import KEPT, StoredRun
from prefect_parsimony.production.history.spec_folder import History
from prefect_parsimony.production.history.versions import ModelVersion
from prefect_parsimony.production.storage.files import decode, digest
from prefect_parsimony.production.storage.place import Place
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.versions import joint_version, named
from prefect_parsimony.schema.segment_names import id_of, label_among

WHOLE = ""
"""The label of the one segment of a job without `by`. An empty cell is missing, so no other segment has it."""
Models = dict[str, ModelVersion]
"""By label."""
_AT_ONCE = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True, eq=False)
class Snapshot:
    """It remembers what it has read, so after a write take another."""

    history: History
    whole: Ledger
    segmented: StoredRun | None = None
    """Under `by`, the latest run that selected."""
    _rulings: dict[str, dict[str, Ruling]] = field(default_factory=dict)

    @classmethod
    def of(cls, history: History) -> "Snapshot":
        """It has the segments of the job whose models are in force."""
        whole = history.ledger()
        return cls(history, whole, whole.in_force.run if whole.in_force and whole.in_force.run.by else None)

    @property
    def by(self) -> str | None:
        return self.segmented.by if self.segmented else None

    @property
    def latest(self) -> StoredRun:
        """The latest run that selected."""
        if (latest := self.segmented or self.whole.last_selected) is None:
            raise self.whole.no_model()
        return latest

    @cached_property
    def key(self) -> str | None:
        """Of the segments' ids. A history of format 2 has none, and takes one from files that no server has seen."""
        manifest = self.segmented.manifest if self.segmented else None
        return (manifest.segment_key or digest(repr(manifest.files).encode())[:32]) if manifest else None

    @cached_property
    def runs(self) -> list[StoredRun]:
        """Those with these segments."""
        return [run for run in self.whole.runs if run.by == self.by]

    @cached_property
    def segment_rollbacks(self) -> list[SegmentRollback]:
        return [each for each in self.whole.segment_rollbacks if each.column == self.by]

    @cached_property
    def ledgers(self) -> dict[str, Ledger]:
        """Of each segment, at least as far back as its model in force."""
        return self.ledgers_of([self.segmented] if self.segmented else [])

    @cached_property
    def complete_ledgers(self) -> dict[str, Ledger]:
        return self.ledgers_of(self.runs)

    @cached_property
    def in_force(self) -> Models:
        return {label: ledger.in_force for label, ledger in self.ledgers.items() if ledger.in_force}

    @property
    def version(self) -> str | None:
        """Of the models in force, taken together."""
        return _joint(self.in_force)

    @cached_property
    def waiting(self) -> dict[str, StoredRun]:
        """The proposals that can still be answered."""
        return {label: run for label, ledger in self.ledgers.items() if (run := ledger.waiting)}

    def ledgers_of(self, runs: Iterable[StoredRun], only: Collection[str] | None = None) -> dict[str, Ledger]:
        """With these runs in view. A kept copy stands in for a run that is out of view, or was deleted."""
        if not self.by:
            return {WHOLE: self.whole}
        parts: dict[str, dict[str, StoredRun]] = {}
        for run in runs:
            for label, stored in run.segments().items():
                if only is None or label in only:
                    by_id = parts.setdefault(label, {})
                    for part in filter(None, (stored.kept, stored.own)):
                        if part.id not in by_id or by_id[part.id].place.name == KEPT:
                            by_id[part.id] = part
        return {
            label: _SegmentLedger(self.whole.place, sorted(by_id.values(), key=lambda run: run.number), label, self)
            for label, by_id in parts.items()
        }

    def labels(self, given: Collection[object]) -> list[str]:
        """Of the segments that a person named. A job without `by` has one, which takes no naming."""
        if self.by:
            return [label_among(self.ledgers, each, self.by, self.key) for each in given]
        if given:
            self.whole.require_in_force()
            raise ParsimonyError(f"The model in force in {self.whole.place} has no segments, so none can be named.")
        return [WHOLE]

    def only(self, given: object) -> "Snapshot":
        """One segment's history, which reads like that of a job without `by`."""
        (label,) = self.labels([given])
        return Snapshot(self.history, self.ledgers_of(self.runs, {label})[label])

    def rulings(self, run: StoredRun) -> dict[str, Ruling]:
        """On the proposals of one of the history's runs, by label."""
        if run.by:
            return self.segment_rulings(run.id)
        return {WHOLE: ruling} if (ruling := self.whole.ruling(run)) else {}

    def segment_rulings(self, run_id: str) -> dict[str, Ruling]:
        if run_id not in self._rulings:
            files = [self.whole.place / APPROVALS / name for name in self._approvals if name.startswith(f"{run_id}.")]
            found = [decode(SegmentRulings, file.read() or b"", file) for file in files]
            self._rulings[run_id] = {label: ruling for each in found for label, ruling in each.segments.items()}
        return self._rulings[run_id]

    def describe(self, names: Mapping[str, object], version: str | None, *, with_labels: bool = False) -> str:
        """Some segments' models in words. Labels are cells of the data, so what goes to a server only counts them."""
        if not self.by:
            return named(names[WHOLE], version)
        which = f"for {self.by} {listing(names)}" if with_labels else f"of {len(names):,} segments of {self.by}"
        return named(f"the models {which}", version)

    def describe_in_force(self) -> str:
        names = {label: model.name for label, model in self.in_force.items()}
        return f"In force: {self.describe(names, self.version) if names else 'no model'}"

    def state_of(self, version: str) -> tuple[StoredRun, Models] | None:
        """Under `by`, the models that were once in force together as `version`, and the latest run of that time."""
        return next(((run, models) for run, models in self._states() if _joint(models) == version), None)

    @cached_property
    def _approvals(self) -> list[str]:
        return list((self.whole.place / APPROVALS).entries())

    def _states(self) -> Iterator[tuple[StoredRun, Models]]:
        """The models in force after each run, approval and rollback."""
        runs = [run for run in self.runs if run.selected]
        numbers = [run.number for run in runs]
        changes: dict[tuple[int, datetime], Models] = {(at, _AT_ONCE): {} for at in range(len(runs))}
        for label, ledger in self.complete_ledgers.items():
            for model in ledger.versions:
                act = model.rollback or (ledger.ruling(model.run) if model.approved else None)
                position = bisect(numbers, model.number) - 1
                moment = (position, act.at if act else _AT_ONCE) if position >= 0 else (0, _AT_ONCE)
                changes.setdefault(moment, {})[label] = model
        state: Models = {}
        for position, moments in groupby(sorted(changes), key=lambda moment: moment[0]):
            parts = runs[position].segments()
            labels = [label for label, each in parts.items() if each.kept or each.described.selected]
            for moment in moments:
                state |= changes[moment]
                yield runs[position], {label: state[label] for label in labels if label in state}


@dataclass(frozen=True, eq=False)
class _SegmentLedger(Ledger):
    """Under `by`, one document holds the rulings, or the rollbacks, of several segments."""

    label: str
    snapshot: Snapshot

    @cached_property
    def rollbacks(self) -> list[Rollback]:
        return [each.segments[self.label] for each in self.snapshot.segment_rollbacks if self.label in each.segments]

    @cached_property
    def handovers(self) -> list[Handover]:
        return self.snapshot.whole.handovers

    @property
    def complete(self) -> Ledger:
        return self.snapshot.complete_ledgers[self.label]

    @property
    def waiting(self) -> StoredRun | None:
        """A proposal lapses with the next run that selects, even if this segment then fails."""
        run = super().waiting
        return run if run and run.id == self.snapshot.latest.id else None

    def ruling(self, run: StoredRun) -> Ruling | None:
        return self.snapshot.segment_rulings(run.id).get(self.label) if run.manifest.pending else None

    def folder_of(self, rollback: Rollback) -> Place:
        key = next(each.key for each in self.snapshot.segment_rollbacks if each.id == rollback.id)
        return self.place / SEGMENT_ROLLBACKS / rollback.id / id_of(self.label, key)


def _joint(models: Models) -> str | None:
    return joint_version({label: model.id for label, model in models.items()}) if models else None
