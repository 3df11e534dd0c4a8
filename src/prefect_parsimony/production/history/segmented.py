"""The history of a spec with `by`: each segment has a model in force, proposals and rollbacks of its own.

A run's folder holds every segment's model in force, so the present needs only the latest run that selected.
"""

import secrets
from bisect import bisect
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import groupby
from typing import TYPE_CHECKING

from prefect_parsimony.production.history.documents import (
    Handover,
    Rollback,
    Ruling,
    SegmentRollback,
    SegmentRulings,
    decode,
    digest,
    encode,
)
from prefect_parsimony.production.history.ledger import APPROVALS, ROLLBACK, SEGMENT_ROLLBACKS, Answer, Ledger
from prefect_parsimony.production.history.place import Place, StorageError
from prefect_parsimony.production.history.run_folder import StoredRun, StoredSegment
from prefect_parsimony.production.history.spec_folder import History
from prefect_parsimony.production.history.tenures import Earlier, Tenure
from prefect_parsimony.production.segments.packing import Packed
from prefect_parsimony.schema.record.versions import joint_version, run_of
from prefect_parsimony.schema.segment_names import id_of, label_among

if TYPE_CHECKING:
    from prefect_parsimony.production.segments.model import SegmentedModel

_AT_ONCE = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class SegmentLedger(Ledger):
    """One segment's part of a history, which reads like the history of a spec without `by`."""

    label: str
    stored: Sequence[StoredSegment]
    """In each run that is in view, oldest first."""
    whole: "SegmentedHistory"

    def runs(self) -> list[StoredRun]:
        """A kept copy stands in for a run that is out of view, or was deleted."""
        kept = {each.kept.id: each.kept for each in self.stored if each.kept}
        own = {each.own.id: each.own for each in self.stored if each.own}
        return sorted((kept | own).values(), key=lambda run: (run.manifest.number, run.id))

    def rollbacks(self) -> list[Rollback]:
        return [each.segments[self.label] for each in self.whole.rollbacks if self.label in each.segments]

    def folder_of(self, rollback: Rollback) -> Place:
        key = next(each.key for each in self.whole.rollbacks if each.id == rollback.id)
        return self.place / SEGMENT_ROLLBACKS / rollback.id / id_of(self.label, key)

    def handovers(self) -> list[Handover]:
        return self.whole.handovers

    def ruling(self, run: StoredRun) -> Ruling | None:
        return self.whole.rulings(run.id).get(self.label) if run.manifest.pending else None

    def waiting(self, runs: list[StoredRun]) -> StoredRun | None:
        """A proposal lapses with the next run that selects, even if this segment then fails."""
        run = super().waiting(runs)
        return run if run and run.id == self.whole.latest.id else None

    def _every_run(self, in_view: list[StoredRun] | None) -> list[StoredRun]:
        return self.whole.whole_ledgers[self.label].runs()


class SegmentedHistory:
    """A history as it stands now. After a write, open it again."""

    def __init__(self, history: History, runs: list[StoredRun], latest: StoredRun) -> None:
        assert latest.manifest.segments is not None
        self.history, self.latest, self.by = history, latest, latest.manifest.segments.by
        self._all_runs = runs
        self._rulings: dict[str, dict[str, Ruling]] = {}

    @classmethod
    def of(cls, history: History, runs: list[StoredRun] | None = None) -> "SegmentedHistory | None":
        """None unless what is in force came from a run under `by`."""
        runs = history.runs() if runs is None else runs
        tenure = history.in_force(runs)
        return cls(history, runs, tenure.run) if tenure and tenure.run.manifest.segments else None

    @cached_property
    def runs(self) -> list[StoredRun]:
        return [run for run in self._all_runs if run.manifest.segments and run.manifest.segments.by == self.by]

    @cached_property
    def key(self) -> str:
        """Of the segments' ids. A history of format 2 has none, and takes one from files that no server has seen."""
        return self.latest.manifest.segment_key or digest(repr(self.latest.manifest.files).encode())[:32]

    @cached_property
    def rollbacks(self) -> list[SegmentRollback]:
        return [each for each in self.history.segment_rollbacks() if each.column == self.by]

    @cached_property
    def handovers(self) -> list[Handover]:
        return self.history.handovers()

    @cached_property
    def ledgers(self) -> dict[str, SegmentLedger]:
        """Of each segment, as far back as its model in force."""
        return self._ledgers([self.latest])

    @cached_property
    def whole_ledgers(self) -> dict[str, SegmentLedger]:
        """Of each segment, with all its runs."""
        return self._ledgers(self.runs)

    def whole_ledger(self, label: object) -> SegmentLedger:
        """Of one segment, with all its runs."""
        label = self.label(label)
        return self._ledgers(self.runs, {label})[label]

    def label(self, given: object) -> str:
        return label_among(self.ledgers, given, self.by, self.key)

    def rulings(self, run_id: str) -> dict[str, Ruling]:
        """By label."""
        if run_id not in self._rulings:
            files = [self.history.place / APPROVALS / name for name in self._approvals if name.startswith(f"{run_id}.")]
            found = [decode(SegmentRulings, file.read() or b"", file) for file in files]
            self._rulings[run_id] = {label: ruling for each in found for label, ruling in each.segments.items()}
        return self._rulings[run_id]

    def in_force(self) -> dict[str, Tenure]:
        return {label: tenure for label, ledger in self.ledgers.items() if (tenure := ledger.in_force())}

    def waiting(self) -> dict[str, StoredRun]:
        return {label: run for label, ledger in self.ledgers.items() if (run := ledger.waiting(ledger.runs()))}

    def model_in_force(self) -> "SegmentedModel":
        return _model(self.latest, self.in_force())

    def version_in_force(self) -> str | None:
        return _joint(self.in_force())

    def model_after(self, run: StoredRun) -> "SegmentedModel":
        """The models that were in force when the run ended."""
        ledgers = self._ledgers([run])
        held = {label: each.serving for label, each in run.segments().items() if each.serving}
        return _model(run, {label: ledgers[label].versioned(Tenure(part)) for label, part in held.items()})

    def model_of(self, version: str) -> "SegmentedModel | None":
        """Models that were once in force together or, for one segment's version, all that have it."""
        if state := self._state_of(version):
            return _model(*state)
        found = {label: ledger.stored_as(version, ledger.runs()) for label, ledger in self.whole_ledgers.items()}
        tenures = {label: tenure for label, tenure in found.items() if tenure}
        run = next((run for run in self.runs if run.id == run_of(version)), self.latest)
        return _model(run, tenures) if tenures else None

    def rule(self, answer: Answer, labels: Iterable[str]) -> dict[str, Ruling]:
        """Answer the proposals of all these segments, or of none. The caller holds the lock."""
        answer.check_latest(self.latest)
        rulings, now = {}, datetime.now(UTC)
        for label in map(self.label, labels):
            ledger = self.ledgers[label]
            run = ledger.stored[-1].own
            if not (run and run.manifest.pending):
                raise StorageError(f"No replacement waits for approval in the segment {label!r}.")
            with self._about(label):
                ledger.check_answerable(run, answer)
            rulings[label] = answer.ruling_on(run, now)
        name = f"{APPROVALS}/{answer.run}.{secrets.token_hex(4)}.json"
        self.history.add(name, encode(SegmentRulings(segments=rulings)), {})
        return rulings

    def roll_back(self, labels: Collection[str], to: Earlier, *, by: str, reason: str) -> SegmentRollback:
        """Each of these segments goes back as a spec without `by` would. The caller holds the lock."""
        ledgers = self._ledgers([run for run in self.runs if run.selected], set(map(self.label, labels)))
        targets = {}
        for label, ledger in ledgers.items():
            with self._about(label):
                targets[label] = ledger.to_restore(to, ledger.require_in_force(), ledger.runs())
        return self._restore(ledgers, targets, None, by, reason)

    def roll_all_back(self, to: Earlier, *, by: str, reason: str) -> SegmentRollback:
        """Put back every model of a run or a version, by default of the run before. The caller holds the lock."""
        selected, present = [run for run in self.runs if run.selected], self.in_force()
        states: Iterable[tuple[StoredRun, dict[str, Tenure]]]
        if to.version is not None:
            lacking, states = f"version {to.version!r} of all segments", filter(None, [self._state_of(to.version)])
        elif to.run is not None:
            lacking = f"run {to.run} that selected by {self.by}"
            states = ((run, self._left_by(run)) for run in selected if run.id == to.run)
        else:
            lacking = "run from before the models in force"
            states = ((run, self._left_by(run)) for run in self._runs_before(selected))
        for target, tenures in states:
            now = {label: present[label].digests for label in tenures if label in present}
            if targets := {label: tenures[label] for label in now if tenures[label].digests != now[label]}:
                return self._restore(self.whole_ledgers, targets, target.id, by, reason)
            if to != Earlier():
                raise StorageError(f"The models that {target.id} left are the ones in force. Name an earlier run.")
        raise StorageError(f"{self.history.place} holds no {lacking}. `parsimony history` lists the runs.")

    def _left_by(self, target: StoredRun) -> dict[str, Tenure]:
        """The models of a run, as any approvals left them."""
        tenures = {}
        for label, stored in target.segments().items():
            ledger, run = self.whole_ledgers[label], stored.serving or stored.described
            if (approved := ledger.is_approved(run)) or run.serves:
                tenures[label] = ledger.versioned(Tenure(run, approved))
        return tenures

    @contextmanager
    def _about(self, label: str) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            raise StorageError(f"For {self.by} {label}: {error}") from None

    @cached_property
    def _approvals(self) -> list[str]:
        return list((self.history.place / APPROVALS).entries())

    def _ledgers(self, runs: Iterable[StoredRun], only: Collection[str] | None = None) -> dict[str, SegmentLedger]:
        found: dict[str, list[StoredSegment]] = {}
        for run in runs:
            for label, stored in run.segments().items():
                if only is None or label in only:
                    found.setdefault(label, []).append(stored)
        return {label: SegmentLedger(self.history.place, label, stored, self) for label, stored in found.items()}

    def _state_of(self, version: str) -> tuple[StoredRun, dict[str, Tenure]] | None:
        return next(((run, tenures) for run, tenures in self._states() if _joint(tenures) == version), None)

    def _states(self) -> Iterator[tuple[StoredRun, dict[str, Tenure]]]:
        """The models in force after each run, approval and rollback, with the latest run of that time."""
        runs = [run for run in self.runs if run.selected]
        numbers = [run.manifest.number for run in runs]
        changes: dict[tuple[int, datetime], dict[str, Tenure]] = {(at, _AT_ONCE): {} for at in range(len(runs))}
        for label, ledger in self.whole_ledgers.items():
            for tenure in ledger.tenures(ledger.runs()):
                act = tenure.rollback or (ledger.ruling(tenure.run) if tenure.approved else None)
                position = bisect(numbers, tenure.number) - 1
                moment = (position, act.at if act else _AT_ONCE) if position >= 0 else (0, _AT_ONCE)
                changes.setdefault(moment, {})[label] = tenure
        state: dict[str, Tenure] = {}
        for position, moments in groupby(sorted(changes), key=lambda moment: moment[0]):
            labels = [
                label for label, each in runs[position].segments().items() if each.kept or each.described.selected
            ]
            for moment in moments:
                state |= changes[moment]
                yield runs[position], {label: state[label] for label in labels if label in state}

    def _runs_before(self, selected: list[StoredRun]) -> list[StoredRun]:
        """The latest first. The runs that a rollback undid are passed over, so rollbacks go on back."""
        steps: dict[int, StoredRun | str] = {run.manifest.number: run for run in selected}
        steps |= {each.number: each.run for each in self.rollbacks if each.run}
        line: list[StoredRun] = []
        for _, step in sorted(steps.items()):
            if isinstance(step, StoredRun):
                line.append(step)
            elif back := next((run for run in selected if run.id == step), None):
                line = [*(run for run in line if run.manifest.number < back.manifest.number), back]
        return line[-2::-1]

    def _restore(
        self, ledgers: Mapping[str, SegmentLedger], targets: Mapping[str, Tenure], run: str | None, by: str, reason: str
    ) -> SegmentRollback:
        signed, owner = self.history.signed(self._all_runs, by, reason), self.history.owner(self._all_runs)
        name, files, segments = f"{SEGMENT_ROLLBACKS}/{signed['id']}", Packed(), {}
        for label, target in targets.items():
            ledger, folder = ledgers[label], id_of(label, self.key)
            ledger.check_restorable(target, self.by, owner)
            segments[label], copies = ledger.rollback_to(
                target, ledger.runs(), signed, self.history.place / name / folder
            )
            files.add(copies, under=f"{folder}/")
        rollback = SegmentRollback(**signed, column=self.by, run=run, segments=segments, key=self.key)
        self.history.add(f"{name}/{ROLLBACK}", encode(rollback), files)
        return rollback


def _joint(tenures: Mapping[str, Tenure]) -> str | None:
    return joint_version({label: tenure.version for label, tenure in tenures.items()}) if tenures else None


def _model(run: StoredRun, tenures: Mapping[str, Tenure]) -> "SegmentedModel":
    from prefect_parsimony.production.segments.model import SegmentedModel

    assert run.manifest.segments is not None
    if not tenures:
        raise StorageError(f"No segment has a model in force, since the run {run.place} was held.")
    loaders = {label: tenure.model for label, tenure in tenures.items()}
    versions = {label: tenure.version for label, tenure in tenures.items()}
    return SegmentedModel(run.manifest.segments.by, loaders, run.record, versions)
