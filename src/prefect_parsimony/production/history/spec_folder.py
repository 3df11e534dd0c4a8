"""Adding to a spec's folder, which only ever grows: runs, rulings, rollbacks and handovers."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from os import PathLike
from typing import Any

from prefect_parsimony.production.history.documents import Handover, Manifest, Rollback, Ruling, encode
from prefect_parsimony.production.history.ledger import (
    HANDOVERS,
    ROLLBACK,
    ROLLBACKS,
    Answer,
    Ledger,
    last_selected,
    ruling_name,
)
from prefect_parsimony.production.history.origin import Origin
from prefect_parsimony.production.history.ownership import Owner, same_column
from prefect_parsimony.production.history.place import Place, StorageError
from prefect_parsimony.production.history.run_folder import DECISION, MANIFEST, SEGMENTS, StoredRun
from prefect_parsimony.production.history.tenures import Earlier
from prefect_parsimony.production.history.turns import Turns, joined
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.spec import Spec


@dataclass(frozen=True)
class History(Ledger):
    _turns: Turns = field(default_factory=Turns, compare=False, repr=False)

    @classmethod
    def of(cls, name: str, out: Place | str | PathLike[str]) -> "History":
        """The history of the spec called `name`, whether or not it has begun."""
        return cls(Place.at(out) / name)

    def claim(self, spec: Spec, origin: Origin) -> None:
        """Raise `AnotherJob` unless this history is the spec's own, or has not begun."""
        if owner := self.owner(self.runs()):
            owner.admit(spec, origin, self.place)

    def check_writable(self) -> None:
        """Raise now what writing a run would raise after the work."""
        self.place.check_writable()

    def locked(self, on_wait: Callable[[], object] = lambda: None) -> AbstractContextManager[None]:
        """Keep this machine's other writers out, and fail a write if another machine's has come in between.

        The system drops the lock when its holder dies, so none is ever stale.
        """
        return self._turns.locked(self.place, on_wait)

    def append(self, record: Record, files: Mapping[str, bytes], origin: Origin) -> StoredRun:
        """Add a run of `record` and its other `files`. The caller holds the lock."""
        turn, runs, folder = self._turns.next(self.place), self.runs(), self.place / record.run.id
        if folder.exists():
            raise StorageError(f"{folder} exists already, and a run is never overwritten.")
        self._check_succession(record, runs)
        files = joined({DECISION: encode(record)}, files)
        own = {name: files[name] for name in files if not name.startswith(f"{SEGMENTS}/")}
        manifest = Manifest.of(record, self.next_number(runs), origin.relative_to(folder), own)
        self._turns.write(self.place, turn, f"{record.run.id}/{MANIFEST}", encode(manifest), files)
        return StoredRun(folder, manifest)

    def rule(self, answer: Answer) -> Ruling:
        """The caller holds the lock."""
        turn, run = self._turns.next(self.place), self.latest_selected()
        answer.check_latest(run)
        if not run.manifest.pending:
            raise StorageError(f"No replacement waits for approval in {self.place}.")
        self.check_answerable(run, answer)
        ruling = answer.ruling_on(run, datetime.now(UTC))
        self._turns.write(self.place, turn, ruling_name(run), encode(ruling), {})
        return ruling

    def roll_back(self, to: Earlier | None = None, *, by: str, reason: str) -> Rollback:
        """Put back an earlier model. The caller holds the lock."""
        turn, runs = self._turns.next(self.place), self.runs()
        present = self.require_in_force(runs)
        target, signed = self.to_restore(to or Earlier(), present, runs), self.signed(runs, by, reason)
        self.check_restorable(target, None, self.owner(runs))
        name = f"{ROLLBACKS}/{signed['id']}"
        rollback, files = self.rollback_to(target, runs, signed, self.place / name)
        self._turns.write(self.place, turn, f"{name}/{ROLLBACK}", encode(rollback), files)
        return rollback

    def hand_over(self, spec: Spec, origin: Origin, *, by: str, reason: str) -> Handover:
        """Make this the history of `spec`, whichever job it belonged to. The caller holds the lock."""
        turn = self._turns.next(self.place)
        owner = Owner.of(spec, origin.relative_to(self.place))
        handover = Handover(**self.signed(self.runs(), by, reason), owner=owner)
        self._turns.write(self.place, turn, f"{HANDOVERS}/{handover.id}.json", encode(handover), {})
        return handover

    def add(self, name: str, document: bytes, files: Mapping[str, bytes]) -> None:
        """Write a document, and any files of its new folder. The caller has held the lock since it read the history."""
        self._turns.write(self.place, self._turns.next(self.place), name, document, files)

    def owner(self, runs: list[StoredRun]) -> Owner | None:
        """The job of the latest run that selected, or of a later handover. A run from Python keeps the known file."""
        selected = [run for run in runs if run.serves or self.is_approved(run)]
        if not selected and (tenure := self.in_force(runs)):
            selected = [tenure.run]
        origins = {run.manifest.number: run.origin for run in selected}
        handovers = self.handovers()
        if handovers:
            last = handovers[-1]
            origins = {number: origin for number, origin in origins.items() if number > last.number}
            origins[last.number] = last.owner.origin.starting_at(self.place)
        if not origins:
            return None
        origin = origins[max(origins, key=lambda number: (origins[number].file is not None, number))]
        if handovers and handovers[-1].number == max(origins):
            return handovers[-1].owner.model_copy(update={"origin": origin})
        return Owner.of_record(selected[-1].record(), origin)

    def _check_succession(self, record: Record, runs: list[StoredRun]) -> None:
        """The record has to follow the run that it was compared with, whoever wrote without taking a turn."""
        tenure = self.in_force(runs)
        latest = (last_selected(runs) or tenure.run).id if tenure else None
        tally = tenure.run.manifest.segments if tenure else None
        if not same_column(tally.by if tally else None, record.segments.by if record.segments else None):
            latest = None  # a history that was handed to a job with another `by` begins anew
        if record.segments and record.status == "selected":
            follows = record.segments.previous_run
        elif record.incumbent:
            follows = record.incumbent.changes.previous_run if record.incumbent.changes else None
        else:
            return
        if latest != follows:
            raise StorageError(f"The run {latest} was added to {self.place} while this one worked. Run it again.")

    def next_number(self, runs: list[StoredRun]) -> int:
        acts = [*self._interventions(), *self.segment_rollbacks()]
        return 1 + max([0, *(run.manifest.number for run in runs), *(act.number for act in acts)])

    def signed(self, runs: list[StoredRun], by: str, reason: str) -> dict[str, Any]:
        number = self.next_number(runs)
        name = f"{number:06}-{secrets.token_hex(4)}"
        return {"id": name, "number": number, "by": by, "at": datetime.now(UTC), "reason": reason}

    def _known(self) -> dict[str, Manifest]:
        return self._turns.manifests if self._turns.held else {}
