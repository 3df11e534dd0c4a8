"""Reading a spec's folder: its runs, what people did between them, and the model in force."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from prefect_parsimony.production.history.documents import (
    Document,
    Handover,
    Manifest,
    Rollback,
    Ruling,
    SegmentRollback,
    damaged,
    decode,
)
from prefect_parsimony.production.history.ownership import AnotherJob, Owner, Target
from prefect_parsimony.production.history.place import Place, StorageError
from prefect_parsimony.production.history.run_folder import MANIFEST, StoredRun
from prefect_parsimony.production.history.tenures import Earlier, Tenure, one_before
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.production import PastRun
from prefect_parsimony.schema.record.versions import RUN_ID, proposal_of, run_of

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel
    from prefect_parsimony.production.review.reviewing import Previous

INTERVENTION_ID = re.compile(r"\d+-[0-9a-f]+")
APPROVALS, ROLLBACKS, HANDOVERS = "approvals", "rollbacks", "handovers"
SEGMENT_ROLLBACKS, ROLLBACK = "segment-rollbacks", "rollback.json"


@dataclass(frozen=True)
class Answer:
    """What a person says to a proposal."""

    verdict: Literal["approved", "rejected"]
    by: str
    reason: str
    run: str
    """The run that proposed it."""
    names_version: bool = True
    """False if the person named only the spec, and so whatever waited then."""
    override_hold: bool = False

    def check_latest(self, latest: StoredRun) -> None:
        if latest.id != self.run:
            raise StorageError(
                f"The run {self.run} is not the latest that selected a model, so any proposal of its has lapsed. "
                f"Read the report of {latest.id}."
            )

    def ruling_on(self, run: StoredRun, at: datetime) -> Ruling:
        model = str(run.manifest.pending)
        return Ruling(run=run.id, model=model, verdict=self.verdict, by=self.by, at=at, reason=self.reason)


@dataclass(frozen=True)
class Ledger:
    place: Place

    def runs(self) -> list[StoredRun]:
        """Every whole run, oldest first."""
        runs = [StoredRun(*found) for found in _whole_folders(self.place, RUN_ID, MANIFEST, Manifest, self._known())]
        return sorted(runs, key=lambda run: (run.manifest.number, run.id))

    def has_begun(self) -> bool:
        return any(RUN_ID.fullmatch(name) for name in self.place.entries())

    def rollbacks(self) -> list[Rollback]:
        found = _whole_folders(self.place / ROLLBACKS, INTERVENTION_ID, ROLLBACK, Rollback)
        return sorted((rollback for _, rollback in found), key=lambda rollback: rollback.number)

    def segment_rollbacks(self) -> list[SegmentRollback]:
        found = _whole_folders(self.place / SEGMENT_ROLLBACKS, INTERVENTION_ID, ROLLBACK, SegmentRollback)
        return sorted((rollback for _, rollback in found), key=lambda rollback: rollback.number)

    def folder_of(self, rollback: Rollback) -> Place:
        return self.place / ROLLBACKS / rollback.id

    def handovers(self) -> list[Handover]:
        folder = self.place / HANDOVERS
        files = [folder / name for name in folder.entries() if INTERVENTION_ID.fullmatch(name.removesuffix(".json"))]
        return sorted((decode(Handover, file.read() or b"", file) for file in files), key=lambda found: found.number)

    def ruling(self, run: StoredRun) -> Ruling | None:
        file = self.place / ruling_name(run)
        content = file.read() if run.manifest.pending else None
        return None if content is None else decode(Ruling, content, file)

    def is_approved(self, run: StoredRun) -> bool:
        ruling = self.ruling(run)
        return ruling is not None and ruling.verdict == "approved"

    def outcome(self, run: StoredRun) -> PastRun:
        """A run's summary, as any approval left it."""
        if self.is_approved(run):
            approved = {"serving": run.manifest.pending, "version": proposal_of(run.id), "action": "replace"}
            return run.manifest.summary.model_copy(update=approved)
        return run.manifest.summary

    def latest_selected(self) -> StoredRun:
        if (latest := last_selected(self.runs())) is None:
            raise self._no_model()
        return latest

    def in_force(self, runs: list[StoredRun] | None = None) -> Tenure | None:
        """`runs` saves reading them again."""
        runs = self.runs() if runs is None else runs
        tenures = [self._restored(rollback) for rollback in self.rollbacks()[-1:]]
        if (last := last_selected(runs)) and ((approved := self.is_approved(last)) or last.serves):
            tenures.append(Tenure(last, approved))
        return self.versioned(max(tenures, key=lambda tenure: tenure.number), runs) if tenures else None

    def require_in_force(self, runs: list[StoredRun] | None = None) -> Tenure:
        if (tenure := self.in_force(runs)) is None:
            raise self._no_model()
        return tenure

    def model_in_force(self) -> "StoredModel":
        return self.require_in_force().model()

    def tenures(self, runs: list[StoredRun]) -> list[Tenure]:
        """Every model that has been in force, in order. One without a version takes that of its first copy."""
        tenures = [Tenure(run) for run in runs if run.serves]
        tenures += (Tenure(run, approved=True) for run in runs if self.is_approved(run))
        tenures += map(self._restored, self.rollbacks())
        tenures.sort(key=lambda each: (each.number, each.approved))
        first = {str(each.digests): each.version for each in reversed(tenures)}
        return [replace(each, inherited=first[str(each.digests)]) if each.may_inherit else each for each in tenures]

    def versioned(self, tenure: Tenure, runs: list[StoredRun] | None = None) -> Tenure:
        if not tenure.may_inherit:
            return tenure
        same = (each for each in self.tenures(self._every_run(runs)) if each.digests == tenure.digests)
        return replace(tenure, inherited=next(same, tenure).version)

    def stored_as(self, version: str, runs: list[StoredRun]) -> Tenure | None:
        """The model of that version, even if it is a proposal that never came into force."""
        proposals = (Tenure(run, approved=True) for run in runs if run.manifest.pending)
        return next((each for each in (*self.tenures(runs), *proposals) if each.version == version), None)

    def waiting(self, runs: list[StoredRun]) -> StoredRun | None:
        """The one of `runs` whose proposal can still be answered."""
        last = last_selected(runs)
        return last if last and last.manifest.pending and not self.ruling(last) and not self._voided(last) else None

    def previous(self) -> "Previous | None":
        """What the next run has to be compared with."""
        from prefect_parsimony.production.review.reviewing import Previous

        runs = self.runs()
        if (tenure := self.in_force(runs)) is None or tenure.run.manifest.segments:
            return None
        source = tenure.run.record()
        last = last_selected(runs) or tenure.run
        record = source if last == tenure.run else last.record()
        restored = self.standing_rollback(tenure) is not None
        return Previous(record, tenure.model(), [*map(self.outcome, runs)], source, restored)

    def standing_rollback(self, present: Tenure) -> Rollback | None:
        """The last rollback, for as long as its model is in force."""
        last = self.rollbacks()[-1:]
        return last[0] if last and self.versioned(self._restored(last[0])).version == present.version else None

    def selection_of(self, spec_fingerprint: str, data_fingerprint: str) -> StoredRun | None:
        """The run that has dealt with this spec and table, if another would change nothing or undo a rollback."""
        inputs, runs = (spec_fingerprint, data_fingerprint), self.runs()
        if (tenure := self.in_force(runs)) is None:
            return held if (held := last_selected(runs)) and held.inputs == inputs else None
        run = tenure.run
        if inputs in self._withdrawn(tenure):
            return last_selected([undone for undone in runs if undone.inputs == inputs]) or run
        if run.inputs != inputs:
            return None
        unanswered = run.manifest.pending and not tenure.rollback and not self.ruling(run)
        if unanswered and (self._voided(run) or run.model("pending").fault):  # only a new run can propose it again
            return None
        # A model that no longer loads is refitted, but not on the data that were held back from it.
        spared = (run.held or run.version != run.id) and not tenure.approved
        return run if spared or not tenure.model().fault else None

    def has_moved_on_from(self, data_fingerprint: str, last_changed: datetime | None) -> bool:
        """Whether the model that waits, or else the one in force, has newer data than the spec's own table.

        Its run must have been sent another table: after an earlier run read this one, or after this `last_changed`.
        """
        runs = self.runs()
        tenure, newest = self.in_force(runs), self.waiting(runs)
        if tenure and not newest:
            newest = next((run for run in runs if run.id == run_of(tenure.version)), tenure.run)
        if newest is None or not newest.origin.source or newest.manifest.data_fingerprint == data_fingerprint:
            return False
        if last_changed and last_changed < newest.manifest.summary.started:
            return True
        earlier = (run for run in runs if run.selected and run.manifest.number < newest.manifest.number)
        return any(run.manifest.data_fingerprint == data_fingerprint for run in earlier)

    def same_refusal(self, refusal: Record) -> StoredRun | None:
        """The latest run, if it refused the same input in the same words. A fault that comes back is news."""
        inputs = (refusal.spec_fingerprint, refusal.data.fingerprint if refusal.data else None)
        for run in self.runs()[-1:]:
            if not run.selected and run.inputs == inputs and _broken(run.record()) == _broken(refusal):
                return run
        return None

    def check_answerable(self, run: StoredRun, answer: Answer) -> None:
        """`run` has a proposal, and is the latest that selected."""
        if earlier := self.ruling(run):
            raise StorageError(f"{earlier.by} already {earlier.verdict} {earlier.model} on {earlier.at:%Y-%m-%d}.")
        if later := self._voided(run):
            act = "rolled the model back" if isinstance(later, Rollback) else "handed the history over"
            raise StorageError(f"The proposal of {run.id} is void: {later.by} {act} on {later.at:%Y-%m-%d}.")
        if answer.verdict == "rejected":
            return
        version = proposal_of(run.id)
        if faults := " ".join(run.faults()) or run.model("pending").fault:
            raise StorageError(f"The run {run.place} cannot be approved: {faults}")
        if run.held and not answer.override_hold:
            incumbent = run.record().incumbent
            why = " ".join(hold.message for hold in incumbent.holds) if incumbent else ""
            raise StorageError(
                f"The model that waits comes from the held run {run.id}, whose data look broken. {why} Correct the "
                f"data and run again or, if the change is real, add --version {version} --override-hold."
            )
        if not answer.names_version and (lapsed := self._lapsed(run, {run.held, answer.override_hold or run.held})):
            raise StorageError(
                f"The proposal of {lapsed.id} was never answered, and that of {run.id} has taken its place. Read the "
                f"report of {run.id}, and then add --version {version}."
            )

    def to_restore(self, to: Earlier, present: Tenure, runs: list[StoredRun]) -> Tenure:
        tenures, run_id = self.tenures(runs), to.run
        if to.version is not None:
            if (target := next((each for each in tenures if each.version == to.version), None)) is None:
                raise self.no_such(to.version, "has been in force")
        elif run_id is None:
            if (target := one_before(tenures)) is None:
                raise StorageError(f"{self.place} holds no model from before the one in force.")
        elif named := [tenure for tenure in tenures if tenure.run.id == run_id]:
            target = max(named, key=lambda tenure: tenure.age)
        else:
            raise StorageError(f"No run {run_id} selected a model in {self.place}. `parsimony history` lists the runs.")
        if tally := target.run.manifest.segments:
            raise AnotherJob(f"The models of {target.run.id} are another job's: its `by` is {tally.by!r}.")
        if target.digests == present.digests:
            raise StorageError(f"The model that {target.run.id} left is the one in force. Name an earlier run.")
        return target

    def check_restorable(self, target: Tenure, by: str | None, owner: Owner | None) -> None:
        model = target.model()
        if model.fault:
            raise StorageError(f"The model of {target.run.id} cannot be put back: {model.fault}")
        if owner and (why := Target.of(model.document.job).model_copy(update={"by": by}).difference(owner.target)):
            raise AnotherJob(f"The model of {target.run.id} is another job's: {why}. See `parsimony claim`.")

    def rollback_to(
        self, target: Tenure, runs: list[StoredRun], signed: Mapping[str, Any], folder: Place
    ) -> tuple[Rollback, dict[str, bytes]]:
        """The document and the files that put `target` back, to be written to `folder`."""
        present, (manifest, files) = self.require_in_force(runs), target.copy_to(folder)
        undone = [run for run in runs if run.selected and target.age < Tenure(run, bool(run.manifest.pending)).age]
        withdrawn = [*self._withdrawn(present), *(run.inputs for run in undone)]
        rollback = Rollback(
            **signed,
            run=target.run.id,
            model=target.name,
            previous=present.name,
            previous_version=present.version,
            approved=target.approved,
            withdrawn=list(dict.fromkeys(withdrawn)),
            manifest=manifest,
        )
        return rollback, files

    def _known(self) -> dict[str, Manifest]:
        """Manifests that need not be read again, by run."""
        return {}

    def _every_run(self, in_view: list[StoredRun] | None) -> list[StoredRun]:
        return self.runs() if in_view is None else in_view

    def _restored(self, rollback: Rollback) -> Tenure:
        return Tenure(StoredRun(self.folder_of(rollback), rollback.manifest), rollback.approved, rollback)

    def _withdrawn(self, present: Tenure) -> list[tuple[str | None, str | None]]:
        """The inputs that the last rollback undid, for as long as its model is in force."""
        return rollback.withdrawn if (rollback := self.standing_rollback(present)) else []

    def _lapsed(self, waiting: StoredRun, held: set[bool]) -> StoredRun | None:
        """An earlier proposal that an approval might be meant for: one since the last answer, and `held` or not."""
        for run in reversed(self._every_run(None)):
            if run.manifest.pending and run.manifest.number < waiting.manifest.number:
                if self.ruling(run) or self._voided(run):
                    return None
                if run.held in held:
                    return run
        return None

    def _interventions(self) -> list[Rollback | Handover]:
        return [*self.rollbacks(), *self.handovers()]

    def _voided(self, run: StoredRun) -> Rollback | Handover | None:
        return next((each for each in self._interventions() if each.number > run.manifest.number), None)

    def no_such(self, version: str, state: str = "is stored") -> StorageError:
        return StorageError(f"No model of the version {version!r} {state} in {self.place}. See `parsimony history`.")

    def _no_model(self) -> StorageError:
        if self.place.bucket:
            self.place.require_folder()
        if held := last_selected(self.runs()):
            return StorageError(f"No model is in force in {self.place}, since the run {held.id} was held.")
        return StorageError(f"{self.place} holds no run that selected a model. `parsimony history` lists the runs.")


def _whole_folders(
    parent: Place,
    named: re.Pattern[str],
    last_file: str,
    kind: type[Document],
    known: dict[str, Document] | None = None,
) -> Iterator[tuple[Place, Document]]:
    """`known` spares reading a document again, and gains those that are read."""
    known = {} if known is None else known
    for folder in (parent / name for name in parent.entries() if named.fullmatch(name)):
        if folder.name not in known and (content := (folder / last_file).read()) is not None:
            known[folder.name] = decode(kind, content, folder / last_file)
        if folder.name in known:
            yield folder, known[folder.name]
        elif parent.is_local:  # elsewhere it is an upload that has not ended
            raise damaged(folder / last_file, "is missing")


def ruling_name(run: StoredRun) -> str:
    return f"{APPROVALS}/{run.id}.json"


def last_selected(runs: list[StoredRun]) -> StoredRun | None:
    return next((run for run in reversed(runs) if run.selected), None)


def _broken(record: Record) -> list[str]:
    return [finding.message for finding in record.findings if finding.level == "refusal"]
