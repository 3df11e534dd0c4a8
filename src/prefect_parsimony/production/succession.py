"""A run as the next step of a history: whether it would tell anything new, and what it adds."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from prefect_parsimony.production.history import History, Provenance, Snapshot, StoredRun
from prefect_parsimony.production.history.ledger import Inputs, Ledger
from prefect_parsimony.production.history.provenance import last_changed
from prefect_parsimony.production.review.previous import PackedPrevious
from prefect_parsimony.production.review.reviewing import review
from prefect_parsimony.production.selecting import run_procedure
from prefect_parsimony.production.storage.files import DECISION
from prefect_parsimony.production.storage.packing import Packed
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.schema.record.versions import run_of
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import workload
from prefect_parsimony.selection.work.runners import Runner


@dataclass(frozen=True, eq=False)
class Succession(ABC):
    """Its maker holds the history's lock until the run is stored."""

    history: History
    spec: Spec
    fingerprint: str
    """Of the table."""

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot.of(self.history)

    @abstractmethod
    def repeats(self) -> StoredRun | None:
        """The run that has dealt with this spec and table, if another would change nothing or undo a rollback."""

    @abstractmethod
    def seconds(self) -> float | None:
        """Roughly how long `choose` takes."""

    @abstractmethod
    def choose(self, runner: Runner, run: Run, provenance: Provenance) -> tuple[Record, Mapping[str, bytes]]:
        """The run's record, and the files of its folder but for the record and the reports."""

    def goes_back(self) -> bool:
        """Whether the model that waits, or else the one in force, has newer data than the spec's own table.

        Its run must have been sent another table: after an earlier run read this one, or after this one last changed.
        """
        ledger = self.snapshot.whole
        present, newest = ledger.in_force, ledger.waiting
        if present and not newest:
            newest = next((run for run in ledger.runs if run.id == run_of(present.id)), present.run)
        if newest is None or not newest.provenance.source or newest.manifest.data_fingerprint == self.fingerprint:
            return False
        if (changed := last_changed(self.spec)) and changed < newest.manifest.summary.started:
            return True
        earlier = (run for run in ledger.runs if run.selected and run.number < newest.number)
        return any(run.manifest.data_fingerprint == self.fingerprint for run in earlier)


@dataclass(frozen=True, eq=False)
class WholeSuccession(Succession):
    """Of a job without `by`. Each of its stages is a task of its own, where a segment is a small part of one."""

    study: Study

    def repeats(self) -> StoredRun | None:
        return selection_of(self.snapshot.whole, (self.spec.fingerprint(), self.fingerprint))

    def seconds(self) -> float | None:
        return workload(self.study).seconds

    def choose(self, runner: Runner, run: Run, provenance: Provenance) -> tuple[Record, Mapping[str, bytes]]:
        packed = previous_of(self.snapshot.whole, has_all_runs=True)
        previous = packed.unpacked() if packed else None  # a damaged history should stop the run before the long work
        study, decision, record = run_procedure(self.study, runner, run)
        reviewed = runner.call(review, study, decision, record, previous)
        return record.model_copy(update={"incumbent": reviewed.incumbent}), reviewed.files()


def previous_of(ledger: Ledger, *, has_all_runs: bool) -> PackedPrevious | None:
    """What the next run has to be compared with."""
    if (present := ledger.in_force) is None or present.run.by:
        return None
    last = ledger.last_selected or present.run
    return PackedPrevious(
        in_force=Packed(present.files()),
        last=None if last == present.run else Packed({DECISION: last.read(DECISION)}),
        version=present.id,
        restored=ledger.standing_rollback is not None,
        outcomes=[ledger.outcome(run) for run in (ledger.runs if has_all_runs else [last])],
        are_all=has_all_runs,
    )


def selection_of(ledger: Ledger, inputs: Inputs) -> StoredRun | None:
    """The run that has dealt with these inputs, if another would change nothing or undo a rollback."""
    if (present := ledger.in_force) is None:
        return held if (held := ledger.last_selected) and held.inputs == inputs else None
    run = present.run
    if inputs in ledger.withdrawn:
        return next((undone for undone in reversed(ledger.runs) if undone.selected and undone.inputs == inputs), run)
    if run.inputs != inputs:
        return None
    if is_unanswered(ledger) and (ledger.voiding(run) or run.model("pending").fault):
        return None  # only a new run can propose it again
    # A model that no longer loads is refitted, but not on the data that were held back from it.
    spared = (run.held or run.version != run.id) and not present.approved
    return run if spared or not present.model().fault else None


def is_unanswered(ledger: Ledger) -> bool:
    """Whether the run that left the model in force made a proposal that has no ruling."""
    present = ledger.require_in_force()
    return bool(present.run.manifest.pending) and not present.rollback and not ledger.ruling(present.run)


def same_refusal(history: History, refusal: Record) -> StoredRun | None:
    """The latest run, if it refused the same input in the same words. A fault that comes back is news."""
    inputs = (refusal.spec_fingerprint, refusal.data.fingerprint if refusal.data else None)
    for run in history.runs()[-1:]:
        if not run.selected and run.inputs == inputs and _broken(run.record()) == _broken(refusal):
            return run
    return None


def _broken(record: Record) -> list[str]:
    return [finding.message for finding in record.findings if finding.level == "refusal"]
