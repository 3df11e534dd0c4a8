"""The history of a spec with `by`: each segment has a model in force, proposals and rollbacks of its own.

A run's folder holds every segment's model in force, so the present needs only the latest run that selected.
"""

import secrets
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from prefect_parsimony.history.documents import (
    Handover,
    Rollback,
    Ruling,
    SegmentRollback,
    SegmentRulings,
    decode,
    encode,
)
from prefect_parsimony.history.ledger import APPROVALS, ROLLBACK, SEGMENT_ROLLBACKS, Ledger
from prefect_parsimony.history.place import Place, StorageError
from prefect_parsimony.history.run_folder import StoredRun, StoredSegment
from prefect_parsimony.history.spec_folder import History
from prefect_parsimony.history.tenures import Tenure
from prefect_parsimony.segments.names import id_of, label_among
from prefect_parsimony.segments.packing import Packed

if TYPE_CHECKING:
    from prefect_parsimony.segments.model import SegmentedModel
    from prefect_parsimony.serving import StoredModel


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
        return self.place / SEGMENT_ROLLBACKS / rollback.id / id_of(self.label)

    def handovers(self) -> list[Handover]:
        return self.whole.handovers

    def ruling(self, run: StoredRun) -> Ruling | None:
        return self.whole.rulings(run.id).get(self.label) if run.manifest.pending else None

    def waiting(self, runs: list[StoredRun]) -> StoredRun | None:
        """A proposal lapses with the next run that selects, even if this segment then fails."""
        run = super().waiting(runs)
        return run if run and run.id == self.whole.latest.id else None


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
    def rollbacks(self) -> list[SegmentRollback]:
        return [each for each in self.history.segment_rollbacks() if each.column == self.by]

    @cached_property
    def handovers(self) -> list[Handover]:
        return self.history.handovers()

    @cached_property
    def ledgers(self) -> dict[str, SegmentLedger]:
        """Of each segment, as far back as its model in force."""
        return self._ledgers([self.latest])

    def whole_ledger(self, label: object) -> SegmentLedger:
        """Of one segment, with all its runs."""
        label = self.label(label)
        return self._ledgers(self.runs, {label})[label]

    def label(self, given: object) -> str:
        return label_among(self.ledgers, given, self.by)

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
        return _model(self.latest, {label: tenure.model for label, tenure in self.in_force().items()})

    def rule(
        self, verdict: Literal["approved", "rejected"], labels: Iterable[str], *, by: str, reason: str, run_id: str
    ) -> dict[str, Ruling]:
        """Answer the proposals of all these segments, or of none. The caller holds the lock."""
        if self.latest.id != run_id:
            raise StorageError(f"The run {run_id} is not the latest that selected: {self.latest.id} is. Review that.")
        rulings, now = {}, datetime.now(UTC)
        for label in map(self.label, labels):
            ledger = self.ledgers[label]
            run = ledger.stored[-1].own
            if not (run and run.manifest.pending):
                raise StorageError(f"No replacement waits for approval in the segment {label!r}.")
            ledger.check_answerable(run, verdict)
            rulings[label] = Ruling(
                run=run.id, model=run.manifest.pending, verdict=verdict, by=by, at=now, reason=reason
            )
        name = f"{APPROVALS}/{run_id}.{secrets.token_hex(4)}.json"
        self.history.add(name, encode(SegmentRulings(segments=rulings)), {})
        return rulings

    def roll_back(self, labels: Collection[str], run_id: str | None, *, by: str, reason: str) -> SegmentRollback:
        """Each of these segments goes back as a spec without `by` would. The caller holds the lock."""
        ledgers = self._ledgers([run for run in self.runs if run.selected], set(map(self.label, labels)))
        targets = {}
        for label, ledger in ledgers.items():
            try:
                targets[label] = ledger.to_restore(run_id, ledger.require_in_force(), ledger.runs())
            except StorageError as error:
                raise StorageError(f"For {self.by} {label}: {error}") from None
        return self._restore(ledgers, targets, None, by, reason)

    def roll_all_back(self, run_id: str | None, *, by: str, reason: str) -> SegmentRollback:
        """Put back every model that a run left in force, by default the run before. The caller holds the lock."""
        selected = [run for run in self.runs if run.selected]
        target = next((run for run in selected if run.id == run_id), None) if run_id else self._run_before(selected)
        if target is None:
            lacking = f"run {run_id} that selected by {self.by}" if run_id else "run from before the one in force"
            raise StorageError(f"{self.history.place} holds no {lacking}. `parsimony history` lists the runs.")
        ledgers, targets = self._ledgers(selected[selected.index(target) :]), {}
        for label, stored in target.segments().items():
            if run := stored.serving:
                ruling = ledgers[label].ruling(run)
                tenure = Tenure(run, approved=ruling is not None and ruling.verdict == "approved")
                if tenure.digests != ledgers[label].require_in_force().digests:
                    targets[label] = tenure
        if not targets:
            raise StorageError(f"The models that {target.id} left are the ones in force. Name an earlier run.")
        return self._restore(ledgers, targets, target.id, by, reason)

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

    def _run_before(self, selected: list[StoredRun]) -> StoredRun | None:
        """The runs that a rollback undid are passed over, so rollbacks go on back."""
        steps: dict[int, StoredRun | str] = {run.manifest.number: run for run in selected}
        steps |= {each.number: each.run for each in self.rollbacks if each.run}
        line: list[StoredRun] = []
        for _, step in sorted(steps.items()):
            if isinstance(step, StoredRun):
                line.append(step)
            elif back := next((run for run in selected if run.id == step), None):
                line = [*(run for run in line if run.manifest.number < back.manifest.number), back]
        return line[-2] if len(line) > 1 else None

    def _restore(
        self, ledgers: Mapping[str, SegmentLedger], targets: Mapping[str, Tenure], run: str | None, by: str, reason: str
    ) -> SegmentRollback:
        signed, owner = self.history.signed(self._all_runs, by, reason), self.history.owner(self._all_runs)
        name, files, segments = f"{SEGMENT_ROLLBACKS}/{signed['id']}", Packed(), {}
        for label, target in targets.items():
            ledger, folder = ledgers[label], id_of(label)
            ledger.check_restorable(target, self.by, owner)
            segments[label], copies = ledger.rollback_to(
                target, ledger.runs(), signed, self.history.place / name / folder
            )
            files.add(copies, under=f"{folder}/")
        rollback = SegmentRollback(**signed, column=self.by, run=run, segments=segments)
        self.history.add(f"{name}/{ROLLBACK}", encode(rollback), files)
        return rollback


def model_after(run: StoredRun) -> "SegmentedModel":
    """The models that were in force when the run ended."""
    if not run.selected:
        raise StorageError(f"The run {run.place} was refused; the folder above it gives the models in force.")
    return _model(run, {label: each.serving.model for label, each in run.segments().items() if each.serving})


def _model(run: StoredRun, loaders: Mapping[str, Callable[[], "StoredModel"]]) -> "SegmentedModel":
    from prefect_parsimony.segments.model import SegmentedModel

    assert run.manifest.segments is not None
    return SegmentedModel(run.manifest.segments.by, loaders, run.record)
