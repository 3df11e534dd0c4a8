"""The folder of one spec: its runs, the rulings on them, and the model in force. It only ever grows."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from filelock import FileLock, Timeout

from prefect_parsimony.history.documents import Manifest, Ruling, damaged, decode, digest, encode, summarise
from prefect_parsimony.history.origin import Origin
from prefect_parsimony.history.ownership import Owner
from prefect_parsimony.history.place import Place, StorageError
from prefect_parsimony.history.run_folder import DECISION, MANIFEST, StoredRun
from prefect_parsimony.record import Record
from prefect_parsimony.record.succession import PastRun
from prefect_parsimony.spec import Spec

if TYPE_CHECKING:
    from prefect_parsimony.serving import Previous, StoredModel

RUN_ID = re.compile(r"\d{8}T\d{6}\.\d{3}Z-[0-9a-f]+")


@dataclass(frozen=True)
class History:
    place: Place

    @classmethod
    def of(cls, name: str, out: Place | str | PathLike[str]) -> "History":
        """The history of the spec called `name`, whether or not it has begun."""
        return cls(Place.at(out) / name)

    def claim(self, spec: Spec, origin: Origin) -> None:
        """Raise `AnotherJob` unless this history is the spec's own, or has not begun."""
        if last := _last_selected(self.runs()):
            Owner.of(last).admit(spec, origin, self.place)

    def check_writable(self) -> None:
        """Raise now what writing a run would raise after the work."""
        probe = self.place / ".probe"
        if probe.is_local:
            probe.write(b"")
        else:
            probe.create(b"")
        probe.discard()

    def runs(self) -> list[StoredRun]:
        """Every whole run, oldest first."""
        runs = []
        for folder in (self.place / name for name in self.place.entries() if RUN_ID.fullmatch(name)):
            if content := (folder / MANIFEST).read():
                runs.append(StoredRun(folder, decode(Manifest, content, folder / MANIFEST)))
            elif self.place.is_local:  # elsewhere it is an upload that has not ended
                raise damaged(folder / MANIFEST, "is missing")
        return sorted(runs, key=lambda run: (run.manifest.number, run.id))

    def latest_selected(self) -> StoredRun:
        if (latest := _last_selected(self.runs())) is None:
            raise StorageError(f"{self.place} holds no run that selected a model. `parsimony history` lists the runs.")
        return latest

    def selection_of(self, spec_fingerprint: str, data_fingerprint: str) -> StoredRun | None:
        """The latest run that selected a model for this very spec on this very table."""
        same = [run for run in self.runs() if run.selected and run.inputs == (spec_fingerprint, data_fingerprint)]
        return same[-1] if same else None

    def same_refusal(self, refusal: Record) -> StoredRun | None:
        """A run that refused the same input in the same words; for data that cannot be read, only the latest run."""
        inputs = (refusal.spec_fingerprint, refusal.data.fingerprint if refusal.data else None)
        for run in reversed(self.runs() if refusal.data else self.runs()[-1:]):
            if not run.selected and run.inputs == inputs and _broken(run.record()) == _broken(refusal):
                return run
        return None

    def model_in_force(self) -> "StoredModel":
        return self._model_after(self.latest_selected())

    def previous(self) -> "Previous | None":
        """What the next run has to be compared with."""
        from prefect_parsimony.serving import Previous

        runs = self.runs()
        last = _last_selected(runs)
        if last is None:
            return None
        return Previous(record=last.record(), model=self._model_after(last), history=[*map(self.outcome, runs)])

    def outcome(self, run: StoredRun) -> PastRun:
        """A run's summary, as any approval left it."""
        if self._approved(run):
            return run.manifest.summary.model_copy(update={"serving": run.manifest.pending, "action": "replace"})
        return run.manifest.summary

    def ruling(self, run: StoredRun) -> Ruling | None:
        file = self._ruling_file(run)
        content = file.read() if run.manifest.pending else None
        return None if content is None else decode(Ruling, content, file)

    def rule(self, verdict: Literal["approved", "rejected"], *, by: str, reason: str, run_id: str) -> Ruling:
        """Answer the replacement that the run `run_id` proposed. The caller holds the lock."""
        run = self.latest_selected()
        if run.id != run_id:
            raise StorageError(f"The run {run_id} is not the latest that selected a model: {run.id} is. Review that.")
        if not run.manifest.pending:
            raise StorageError(f"No replacement waits for approval in {self.place}.")
        if earlier := self.ruling(run):
            raise StorageError(f"{earlier.by} already {earlier.verdict} {earlier.model} on {earlier.at:%Y-%m-%d}.")
        if verdict == "approved" and (faults := run.faults()):
            raise StorageError(f"The run {run.place} cannot be approved: {' '.join(faults)}")
        now = datetime.now(UTC)
        ruling = Ruling(run=run.id, model=run.manifest.pending, verdict=verdict, by=by, at=now, reason=reason)
        self._ruling_file(run).write(encode(ruling))
        return ruling

    def append(self, record: Record, files: Mapping[str, bytes], origin: Origin) -> StoredRun:
        """Add a run of `record` and its other `files`. The caller holds the lock."""
        runs, folder = self.runs(), self.place / record.run.id
        if folder.exists():
            raise StorageError(f"{folder} exists already, and a run is never overwritten.")
        self._check_succession(record, runs)
        files = {DECISION: encode(record), **files}
        manifest = Manifest(
            number=runs[-1].manifest.number + 1 if runs else 1,
            summary=summarise(record),
            pending=record.incumbent.pending if record.incumbent else None,
            spec_fingerprint=record.spec_fingerprint,
            data_fingerprint=record.data.fingerprint if record.data else None,
            origin=origin.relative_to(folder),
            files={name: digest(content) for name, content in files.items()},
        )
        folder.write_folder({**files, MANIFEST: encode(manifest)})
        return StoredRun(folder, manifest)

    @contextmanager
    def locked(self, on_wait: Callable[[], object] = lambda: None) -> Iterator[None]:
        """Keep other writers out. The system drops the lock when its holder dies, so none is ever stale."""
        if self.place.is_local:
            file = Path(self.place.path, ".lock")
        else:
            file = Path.home() / ".cache" / "prefect-parsimony" / f"{digest(self.place.location.encode())}.lock"
        lock = FileLock(file)
        with self.place.explained("write to"):
            file.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                on_wait()
                lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _check_succession(self, record: Record, runs: list[StoredRun]) -> None:
        """The lock does not reach from one machine to another through an object store."""
        latest = last.id if (last := _last_selected(runs)) else None
        incumbent = record.incumbent
        if incumbent and latest != (incumbent.changes.previous_run if incumbent.changes else None):
            raise StorageError(f"The run {latest} was added to {self.place} while this one worked. Run it again.")

    def _approved(self, run: StoredRun) -> bool:
        ruling = self.ruling(run)
        return ruling is not None and ruling.verdict == "approved"

    def _model_after(self, run: StoredRun) -> "StoredModel":
        return run.model("pending" if self._approved(run) else "serving")

    def _ruling_file(self, run: StoredRun) -> Place:
        return self.place / "approvals" / f"{run.id}.json"


def _last_selected(runs: list[StoredRun]) -> StoredRun | None:
    return next((run for run in reversed(runs) if run.selected), None)


def _broken(record: Record) -> list[str]:
    return [finding.message for finding in record.findings if finding.level == "refusal"]
