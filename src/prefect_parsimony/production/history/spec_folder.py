"""A spec's folder, which only ever grows."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from os import PathLike

from pydantic import BaseModel

from prefect_parsimony.production.history.documents import Manifest
from prefect_parsimony.production.history.ledger import Ledger, whole_folders
from prefect_parsimony.production.history.provenance import Provenance
from prefect_parsimony.production.history.run_folder import MANIFEST, StoredRun
from prefect_parsimony.production.history.turns import Turns
from prefect_parsimony.production.identity import same_column
from prefect_parsimony.production.storage.files import DECISION, SEGMENTS, encode
from prefect_parsimony.production.storage.packing import joined
from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.versions import RUN_ID
from prefect_parsimony.schema.spec import Spec


@dataclass(frozen=True)
class History:
    place: Place
    _turns: Turns = field(default_factory=Turns, compare=False, repr=False)

    @classmethod
    def of(cls, name: str, out: Place | str | PathLike[str]) -> "History":
        """The history of the spec called `name`, whether or not it has begun."""
        return cls(Place.at(out) / name)

    def has_begun(self) -> bool:
        return any(RUN_ID.fullmatch(name) for name in self.place.entries())

    def runs(self) -> list[StoredRun]:
        """Every whole run, oldest first."""
        found = whole_folders(self.place, RUN_ID, MANIFEST, Manifest, self._turns.manifests)
        return sorted((StoredRun(*each) for each in found), key=lambda run: (run.number, run.id))

    def ledger(self) -> Ledger:
        return Ledger(self.place, self.runs())

    def claim(self, spec: Spec, provenance: Provenance) -> None:
        """Raise `AnotherJob` unless this history is the spec's own, or has not begun."""
        if owner := self.ledger().owner():
            owner.admit(spec, provenance, self.place)

    def locked(self, on_wait: Callable[[], object] = lambda: None) -> AbstractContextManager[None]:
        """Keep this machine's other writers out, and fail a write if another machine's has come in between.

        The system drops the lock when its holder dies, so none is ever stale.
        """
        return self._turns.locked(self.place, on_wait)

    def add(self, name: str, document: BaseModel, files: Mapping[str, bytes]) -> None:
        """Write a document, and any files of its new folder. The caller has held the lock since it read the history."""
        self._turns.write(self.place, name, encode(document), files)

    def append(self, record: Record, files: Mapping[str, bytes], provenance: Provenance) -> StoredRun:
        """Add a run of `record` and its other `files`. The caller holds the lock."""
        ledger, folder = self.ledger(), self.place / record.run.id
        if folder.exists():
            raise StorageError(f"{folder} exists already, and a run is never overwritten.")
        _check_succession(record, ledger)
        files = joined({DECISION: encode(record)}, files)
        own = {name: files[name] for name in files if not name.startswith(f"{SEGMENTS}/")}
        manifest = Manifest.of(record, ledger.next_number, provenance.relative_to(folder), own)
        self.add(f"{record.run.id}/{MANIFEST}", manifest, files)
        return StoredRun(folder, manifest)


def _check_succession(record: Record, ledger: Ledger) -> None:
    """The record has to follow the run that it was compared with, whoever wrote without taking a turn."""
    present, latest = ledger.in_force, None
    # A history that was handed to a job with another `by` begins anew.
    if present and same_column(present.run.by, record.segments.by if record.segments else None):
        latest = (ledger.last_selected or present.run).id
    if record.segments and record.status == "selected":
        follows = record.segments.previous_run
    elif record.incumbent:
        follows = record.incumbent.changes.previous_run if record.incumbent.changes else None
    else:
        return
    if latest != follows:
        raise StorageError(f"The run {latest} was added to {ledger.place} while this one worked. Run it again.")
