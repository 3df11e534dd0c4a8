"""One segment's history: its runs, what people did between them, and its model in force."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from prefect_parsimony.production.history.documents import Handover, Rollback, Ruling, SegmentRollback
from prefect_parsimony.production.history.ownership import Owner
from prefect_parsimony.production.history.run_folder import StoredRun
from prefect_parsimony.production.history.versions import ModelVersion
from prefect_parsimony.production.storage.files import Decoded, damaged, decode
from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.record.production import PastRun
from prefect_parsimony.schema.record.versions import proposal_of

APPROVALS, ROLLBACKS, HANDOVERS = "approvals", "rollbacks", "handovers"
SEGMENT_ROLLBACKS, ROLLBACK = "segment-rollbacks", "rollback.json"
_INTERVENTION_ID = re.compile(r"\d+-[0-9a-f]+")
Inputs = tuple[str | None, str | None]
"""The fingerprints of a spec and of a table."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """As it stands, it reads a spec's whole folder, which is the one segment of a job without `by`.

    It remembers what it has read, so after a write take another.
    """

    place: Place
    runs: list[StoredRun]
    """Oldest first."""

    @cached_property
    def rollbacks(self) -> list[Rollback]:
        found = whole_folders(self.place / ROLLBACKS, _INTERVENTION_ID, ROLLBACK, Rollback)
        return sorted((rollback for _, rollback in found), key=lambda rollback: rollback.number)

    @cached_property
    def segment_rollbacks(self) -> list[SegmentRollback]:
        found = whole_folders(self.place / SEGMENT_ROLLBACKS, _INTERVENTION_ID, ROLLBACK, SegmentRollback)
        return sorted((rollback for _, rollback in found), key=lambda rollback: rollback.number)

    @cached_property
    def handovers(self) -> list[Handover]:
        folder = self.place / HANDOVERS
        files = [folder / name for name in folder.entries() if _INTERVENTION_ID.fullmatch(name.removesuffix(".json"))]
        return sorted((decode(Handover, file.read() or b"", file) for file in files), key=lambda found: found.number)

    @property
    def complete(self) -> "Ledger":
        """With all runs, where only the latest are in view."""
        return self

    @property
    def last_selected(self) -> StoredRun | None:
        return next((run for run in reversed(self.runs) if run.selected), None)

    @property
    def next_number(self) -> int:
        acts = [*self.rollbacks, *self.handovers, *self.segment_rollbacks]
        return 1 + max([0, *(run.number for run in self.runs), *(act.number for act in acts)])

    @cached_property
    def in_force(self) -> ModelVersion | None:
        versions = [self._restored(rollback) for rollback in self.rollbacks[-1:]]
        if (last := self.last_selected) and ((approved := self.is_approved(last)) or last.serves):
            versions.append(ModelVersion(last, approved))
        return self.versioned(max(versions, key=lambda each: each.number)) if versions else None

    @cached_property
    def versions(self) -> list[ModelVersion]:
        """Every model that has been in force, in order. One without an id takes that of its first copy."""
        versions = [ModelVersion(run) for run in self.runs if run.serves]
        versions += (ModelVersion(run, approved=True) for run in self.runs if self.is_approved(run))
        versions += map(self._restored, self.rollbacks)
        versions.sort(key=lambda each: (each.number, each.approved))
        first = {str(each.digests): each.id for each in reversed(versions)}
        return [replace(each, inherited=first[str(each.digests)]) if each.may_inherit else each for each in versions]

    @property
    def waiting(self) -> StoredRun | None:
        """The run whose proposal can still be answered."""
        last = self.last_selected
        return last if last and last.manifest.pending and not self.ruling(last) and not self.voiding(last) else None

    @property
    def standing_rollback(self) -> Rollback | None:
        """The last rollback, for as long as its model is in force."""
        last, present = self.rollbacks[-1:], self.in_force
        return last[0] if last and present and self.versioned(self._restored(last[0])).id == present.id else None

    @property
    def withdrawn(self) -> list[Inputs]:
        """Of the runs that the standing rollback undid."""
        return rollback.withdrawn if (rollback := self.standing_rollback) else []

    def require_in_force(self) -> ModelVersion:
        if self.in_force is None:
            raise self.no_model()
        return self.in_force

    def ruling(self, run: StoredRun) -> Ruling | None:
        file = self.place / APPROVALS / f"{run.id}.json"
        content = file.read() if run.manifest.pending else None
        return None if content is None else decode(Ruling, content, file)

    def is_approved(self, run: StoredRun) -> bool:
        ruling = self.ruling(run)
        return ruling is not None and ruling.verdict == "approved"

    def voiding(self, run: StoredRun) -> Rollback | Handover | None:
        """What a person did after the run, which makes its proposal void."""
        acts: list[Rollback | Handover] = [*self.rollbacks, *self.handovers]
        return next((act for act in acts if act.number > run.number), None)

    def outcome(self, run: StoredRun) -> PastRun:
        """A run's summary, as any approval left it."""
        if self.is_approved(run):
            approved = {"serving": run.manifest.pending, "version": proposal_of(run.id), "action": "replace"}
            return run.manifest.summary.model_copy(update=approved)
        return run.manifest.summary

    def folder_of(self, rollback: Rollback) -> Place:
        return self.place / ROLLBACKS / rollback.id

    def versioned(self, model: ModelVersion) -> ModelVersion:
        """With the id of the run that fitted it, where its own folder does not say that."""
        if not model.may_inherit:
            return model
        same = (each for each in self.complete.versions if each.digests == model.digests)
        return replace(model, inherited=next(same, model).id)

    def stored_as(self, version: str) -> ModelVersion | None:
        """The model of that version, even if it is a proposal that never came into force."""
        proposals = (ModelVersion(run, approved=True) for run in self.runs if run.manifest.pending)
        return next((each for each in (*self.versions, *proposals) if each.id == version), None)

    def owner(self) -> Owner | None:
        """The job of the latest run that selected, or of a later handover. A run from Python keeps the known file."""
        selected = [run for run in self.runs if run.serves or self.is_approved(run)]
        if not selected and self.in_force:
            selected = [self.in_force.run]
        found, last = {run.number: run.provenance for run in selected}, next(reversed(self.handovers), None)
        if last:
            found = {number: provenance for number, provenance in found.items() if number > last.number}
            found[last.number] = last.owner.provenance.starting_at(self.place)
        if not found:
            return None
        provenance = found[max(found, key=lambda number: (found[number].file is not None, number))]
        if last and last.number == max(found):
            return last.owner.model_copy(update={"provenance": provenance})
        return Owner.of_record(selected[-1].record(), provenance)

    def no_such(self, version: str, state: str = "is stored") -> StorageError:
        return StorageError(f"No model of the version {version!r} {state} in {self.place}. See `parsimony history`.")

    def no_model(self) -> StorageError:
        if self.place.bucket:
            self.place.require_folder()
        if held := self.last_selected:
            return StorageError(f"No model is in force in {self.place}, since the run {held.id} was held.")
        return StorageError(f"{self.place} holds no run that selected a model. `parsimony history` lists the runs.")

    def _restored(self, rollback: Rollback) -> ModelVersion:
        return ModelVersion(StoredRun(self.folder_of(rollback), rollback.manifest), rollback.approved, rollback)


def whole_folders(
    parent: Place,
    named: re.Pattern[str],
    last_file: str,
    kind: type[Decoded],
    known: dict[str, Decoded] | None = None,
) -> Iterator[tuple[Place, Decoded]]:
    """`known` spares reading a document again, and gains those that are read."""
    known = {} if known is None else known
    for folder in (parent / name for name in parent.entries() if named.fullmatch(name)):
        if folder.name not in known and (content := (folder / last_file).read()) is not None:
            known[folder.name] = decode(kind, content, folder / last_file)
        if folder.name in known:
            yield folder, known[folder.name]
        elif parent.is_local:  # elsewhere it is an upload that has not ended
            raise damaged(folder / last_file, "is missing")
