"""What people do to a history between runs: answer proposals, roll models back, and hand it to another job.

Each act is checked for all its segments, and then written as one document. The caller has held the history's lock
since it took the snapshot.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple

from prefect_parsimony.production.history.documents import Handover, Rollback, Ruling, SegmentRollback, SegmentRulings
from prefect_parsimony.production.history.ledger import (
    APPROVALS,
    HANDOVERS,
    ROLLBACK,
    ROLLBACKS,
    SEGMENT_ROLLBACKS,
    Ledger,
)
from prefect_parsimony.production.history.ownership import AnotherJob, Owner
from prefect_parsimony.production.history.provenance import Provenance
from prefect_parsimony.production.history.run_folder import StoredRun
from prefect_parsimony.production.history.snapshot import WHOLE, Models, Snapshot
from prefect_parsimony.production.history.versions import ModelVersion, one_before
from prefect_parsimony.production.storage.packing import Packed
from prefect_parsimony.production.storage.place import Place, StorageError
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.record.versions import named, proposal_of
from prefect_parsimony.schema.segment_names import id_of
from prefect_parsimony.schema.spec import Spec


class NotDone(StorageError):
    """One segment cannot take an act. `cause` says why without its label, which is a cell of the data."""

    def __init__(self, message: str, label: str = WHOLE, cause: str = "", is_held: bool = False) -> None:
        super().__init__(message)
        self.label, self.cause, self.is_held = label, cause or message, is_held


class Signature(NamedTuple):
    author: str
    reason: str


@dataclass(frozen=True)
class Answer:
    """What a person says to a proposal."""

    verdict: Literal["approved", "rejected"]
    run: str
    """The run that proposed it."""
    names_version: bool = True
    """False if the person named only the spec, and so whatever waited then."""
    override_hold: bool = False


@dataclass(frozen=True)
class Earlier:
    """Where a rollback goes: to what a run left in force, to a version or, with neither, to the model before."""

    run: str | None = None
    version: str | None = None


class Restoration(NamedTuple):
    rollbacks: dict[str, Rollback]
    """By label."""
    run: str | None
    """The run to which all segments went back, unless some were named."""
    folder: Place


def as_typed(text: str) -> str:
    """A name or a reason, as the history can store it."""
    return text.encode(errors="replace").decode().strip()


def all_that_wait(snapshot: Snapshot, answer: Answer) -> list[str]:
    """An approval of all overrides no hold unless it says so."""
    if not (waiting := snapshot.waiting):
        raise StorageError(f"No replacement waits for approval in {snapshot.history.place}.")
    takes_held = answer.verdict == "rejected" or answer.override_hold
    return [label for label, run in waiting.items() if takes_held or not run.held] or list(waiting)


def rule(snapshot: Snapshot, labels: Iterable[str], answer: Answer, signature: Signature) -> dict[str, Ruling]:
    """Answer the proposals of all these segments, or of none."""
    if snapshot.latest.id != answer.run:
        raise StorageError(
            f"The run {answer.run} is not the latest that selected a model, so any proposal of its has lapsed. "
            f"Read the report of {snapshot.latest.id}."
        )
    rulings, now = {}, datetime.now(UTC)
    for label in labels:
        with _about(snapshot, label):
            model = _proposal(snapshot.ledgers[label], answer)
        rulings[label] = Ruling(run=answer.run, model=model, verdict=answer.verdict, at=now, **signature._asdict())
    if snapshot.by:
        name = f"{APPROVALS}/{answer.run}.{secrets.token_hex(4)}.json"
        snapshot.history.add(name, SegmentRulings(segments=rulings), {})
    else:
        snapshot.history.add(f"{APPROVALS}/{answer.run}.json", rulings[WHOLE], {})
    return rulings


def roll_back(snapshot: Snapshot, labels: Collection[str], to: Earlier, signature: Signature) -> Restoration:
    """Each of these segments goes back by itself. Without any, all go back to what one run left in force."""
    if labels:
        ledgers, run, targets = snapshot.ledgers_of(snapshot.runs, set(labels)), None, {}
        for label, ledger in ledgers.items():
            with _about(snapshot, label):
                targets[label] = _earlier_model(ledger, to)
    else:
        ledgers, (run, targets) = snapshot.complete_ledgers, _earlier_models(snapshot, to)
    signed, owner = _signed(snapshot.whole, signature), snapshot.whole.owner()
    name = f"{SEGMENT_ROLLBACKS if snapshot.by else ROLLBACKS}/{signed['id']}"
    folder, files, rollbacks = snapshot.whole.place / name, Packed(), {}
    for label, target in targets.items():
        _check_restorable(target, snapshot.by, owner)
        inner = id_of(label, snapshot.key) if snapshot.by else ""
        rollbacks[label], copies = _rollback(ledgers[label], target, signed, folder / inner if inner else folder)
        files.add(copies, under=inner and f"{inner}/")
    if snapshot.by:
        together = SegmentRollback(**signed, column=snapshot.by, run=run, segments=rollbacks, key=snapshot.key)
    snapshot.history.add(f"{name}/{ROLLBACK}", together if snapshot.by else rollbacks[WHOLE], files)
    return Restoration(rollbacks, run, folder)


def hand_over(snapshot: Snapshot, spec: Spec, provenance: Provenance, signature: Signature) -> None:
    """Make this the history of `spec`, whichever job it belonged to."""
    owner = Owner.of(spec, provenance.relative_to(snapshot.whole.place))
    handover = Handover(**_signed(snapshot.whole, signature), owner=owner)
    snapshot.history.add(f"{HANDOVERS}/{handover.id}.json", handover, {})


def describe_rulings(snapshot: Snapshot, rulings: Mapping[str, Ruling], *, with_labels: bool = False) -> str:
    first, names = next(iter(rulings.values())), {label: each.model for label, each in rulings.items()}
    return f"{first.author} {first.verdict} {snapshot.describe(names, proposal_of(first.run), with_labels=with_labels)}"


def describe_rollbacks(snapshot: Snapshot, rollbacks: Mapping[str, Rollback], *, with_labels: bool = False) -> str:
    first, undone = next(iter(rollbacks.values())), {label: each.previous for label, each in rollbacks.items()}
    was = listing(dict.fromkeys(str(each.previous_version) for each in rollbacks.values()))
    now = listing(dict.fromkeys(str(each.manifest.summary.version) for each in rollbacks.values()))
    back = f"the version {now}" if snapshot.by else named(first.model, now)
    return f"{first.author} rolled {snapshot.describe(undone, was, with_labels=with_labels)} back to {back}"


@contextmanager
def _about(snapshot: Snapshot, label: str) -> Iterator[None]:
    try:
        yield
    except StorageError as error:
        message = f"For {snapshot.by} {label}: {error}" if snapshot.by else str(error)
        cause, is_held = (error.cause, error.is_held) if isinstance(error, NotDone) else (str(error), False)
        raise NotDone(message, label, cause, is_held) from None


def _signed(whole: Ledger, signature: Signature) -> dict[str, Any]:
    number = whole.next_number
    return {
        "id": f"{number:06}-{secrets.token_hex(4)}",
        "number": number,
        "at": datetime.now(UTC),
    } | signature._asdict()


def _proposal(ledger: Ledger, answer: Answer) -> str:
    """The name of the model that the answer is for, if it can take that answer."""
    if (run := next((run for run in ledger.runs if run.id == answer.run), None)) is None or not run.manifest.pending:
        raise StorageError(f"No replacement waits for approval in {ledger.place}.")
    if earlier := ledger.ruling(run):
        raise StorageError(f"{earlier.author} already {earlier.verdict} {earlier.model} on {earlier.at:%Y-%m-%d}.")
    if later := ledger.voiding(run):
        act = "rolled the model back" if isinstance(later, Rollback) else "handed the history over"
        raise StorageError(f"The proposal of {run.id} is void: {later.author} {act} on {later.at:%Y-%m-%d}.")
    if answer.verdict == "approved":
        _check_approvable(ledger, run, answer)
    return run.manifest.pending


def _check_approvable(ledger: Ledger, run: StoredRun, answer: Answer) -> None:
    version = proposal_of(run.id)
    if faults := " ".join(run.faults()) or run.model("pending").fault:
        raise StorageError(f"The run {run.place} cannot be approved: {faults}")
    if run.held and not answer.override_hold:
        incumbent = run.record().incumbent
        why = " ".join(hold.message for hold in incumbent.holds) if incumbent else ""
        cause = f"The model that waits comes from the held run {run.id}, whose data look broken. {why}"
        remedy = f"Correct the data and run again or, if the change is real, add --version {version} --override-hold."
        raise NotDone(f"{cause} {remedy}", cause=cause, is_held=True)
    if not answer.names_version and (lapsed := _lapsed(ledger, run, {run.held, answer.override_hold or run.held})):
        raise StorageError(
            f"The proposal of {lapsed.id} was never answered, and that of {run.id} has taken its place. Read the "
            f"report of {run.id}, and then add --version {version}."
        )


def _lapsed(ledger: Ledger, waiting: StoredRun, held: set[bool]) -> StoredRun | None:
    """An earlier proposal that an approval might be meant for: one since the last answer, and `held` or not."""
    for run in reversed(ledger.complete.runs):
        if run.manifest.pending and run.number < waiting.number:
            if ledger.ruling(run) or ledger.voiding(run):
                return None
            if run.held in held:
                return run
    return None


def _earlier_model(ledger: Ledger, to: Earlier) -> ModelVersion:
    present = ledger.require_in_force()
    if to.version is not None:
        if (target := next((each for each in ledger.versions if each.id == to.version), None)) is None:
            raise ledger.no_such(to.version, "has been in force")
    elif to.run is None:
        if (target := one_before(ledger.versions)) is None:
            raise StorageError(f"{ledger.place} holds no model from before the one in force.")
    elif left := [each for each in ledger.versions if each.run.id == to.run]:
        target = max(left, key=lambda each: each.age)
    else:
        raise StorageError(f"No run {to.run} selected a model in {ledger.place}. `parsimony history` lists the runs.")
    if target.run.by:
        raise AnotherJob(f"The models of {target.run.id} are another job's: its `by` is {target.run.by!r}.")
    if target.digests == present.digests:
        raise StorageError(f"The model that {target.run.id} left is the one in force. Name an earlier run.")
    return target


def _earlier_models(snapshot: Snapshot, to: Earlier) -> tuple[str, Models]:
    """A run under `by`, by default the one before, and those of its models that are no longer in force."""
    selected, present = [run for run in snapshot.runs if run.selected], snapshot.in_force
    states: Iterable[tuple[StoredRun, Models]]
    if to.version is not None:
        lacking, states = f"version {to.version!r} of all segments", filter(None, [snapshot.state_of(to.version)])
    elif to.run is not None:
        lacking = f"run {to.run} that selected by {snapshot.by}"
        states = ((run, _left_by(snapshot, run)) for run in selected if run.id == to.run)
    else:
        lacking = "run from before the models in force"
        states = ((run, _left_by(snapshot, run)) for run in _runs_before(snapshot, selected))
    for run, models in states:
        now = {label: present[label].digests for label in models if label in present}
        if targets := {label: models[label] for label in now if models[label].digests != now[label]}:
            return run.id, targets
        if to != Earlier():
            raise StorageError(f"The models that {run.id} left are the ones in force. Name an earlier run.")
    raise StorageError(f"{snapshot.whole.place} holds no {lacking}. `parsimony history` lists the runs.")


def _left_by(snapshot: Snapshot, run: StoredRun) -> Models:
    """The models of a run, as any approvals left them."""
    models = {}
    for label, stored in run.segments().items():
        ledger, part = snapshot.complete_ledgers[label], stored.serving or stored.described
        if (approved := ledger.is_approved(part)) or part.serves:
            models[label] = ledger.versioned(ModelVersion(part, approved))
    return models


def _runs_before(snapshot: Snapshot, selected: list[StoredRun]) -> list[StoredRun]:
    """The latest first. The runs that a rollback undid are passed over, so rollbacks go on back."""
    steps: dict[int, StoredRun | str] = {run.number: run for run in selected}
    steps |= {each.number: each.run for each in snapshot.segment_rollbacks if each.run}
    line: list[StoredRun] = []
    for _, step in sorted(steps.items()):
        if isinstance(step, StoredRun):
            line.append(step)
        elif back := next((run for run in selected if run.id == step), None):
            line = [*(run for run in line if run.number < back.number), back]
    return line[-2::-1]


def _check_restorable(target: ModelVersion, by: str | None, owner: Owner | None) -> None:
    model = target.model()
    if model.fault:
        raise StorageError(f"The model of {target.run.id} cannot be put back: {model.fault}")
    if owner and (why := model.document.job.model_copy(update={"by": by}).difference(owner.job)):
        raise AnotherJob(f"The model of {target.run.id} is another job's: {why}. See `parsimony claim`.")


def _rollback(
    ledger: Ledger, target: ModelVersion, signed: dict[str, Any], folder: Place
) -> tuple[Rollback, dict[str, bytes]]:
    """The document and the files that put `target` back, to be written to `folder`."""
    present, (manifest, files) = ledger.require_in_force(), target.copy_to(folder)
    undone = [run for run in ledger.runs if run.selected and target.age < (run.number, bool(run.manifest.pending))]
    rollback = Rollback(
        **signed,
        run=target.run.id,
        model=target.name,
        previous=present.name,
        previous_version=present.id,
        approved=target.approved,
        withdrawn=list(dict.fromkeys([*ledger.withdrawn, *(run.inputs for run in undone)])),
        manifest=manifest,
    )
    return rollback, files
