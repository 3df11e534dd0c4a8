"""A history as plain values, which `parsimony history` prints."""

from typing import Any

from prefect_parsimony.production.history.documents import Rollback, SegmentRollback
from prefect_parsimony.production.history.ledger import SEGMENT_ROLLBACKS, Ledger
from prefect_parsimony.production.history.run_folder import StoredRun
from prefect_parsimony.production.history.snapshot import Snapshot
from prefect_parsimony.production.storage.place import Place
from prefect_parsimony.schema.record.production import PastRun
from prefect_parsimony.schema.record.versions import proposal_of

Entry = dict[str, Any]
_SIGNED = {"author", "at", "reason"}


def entries_of(snapshot: Snapshot) -> list[Entry]:
    """Runs and rollbacks in their order. A handover goes with the entry that it followed."""
    ledger, waiting = snapshot.whole, snapshot.whole.waiting
    entries = {run.number: _of_run(ledger, run, waits=run == waiting) for run in ledger.runs}
    entries |= {rollback.number: _of_rollback(ledger, rollback) for rollback in ledger.rollbacks}
    for run in snapshot.runs if snapshot.by else ():
        entries[run.number] |= _of_segments(snapshot, run)
    entries |= {rollback.number: _of_segment_rollback(ledger, rollback) for rollback in snapshot.segment_rollbacks}
    for model in ledger.versions:
        if not model.run.by:
            entries[model.number]["version"] = model.id
    for handover in ledger.handovers:
        if before := [number for number in entries if number < handover.number]:
            facts = handover.model_dump(mode="json", include=_SIGNED)
            entries[max(before)]["handovers"].append(facts | {"response": handover.owner.job.response})
    return [entries[number] for number in sorted(entries)]


def _entry(ledger: Ledger, summary: PastRun, folder: Place, **facts: Any) -> Entry:
    """Every entry has the same keys."""
    where = {"spec": ledger.place.name, "folder": folder.location, "held": False}
    unset = dict.fromkeys(("pending", "pending_version", "ruling", "rollback"))
    return summary.model_dump(mode="json") | where | unset | {"handovers": []} | facts


def _of_run(ledger: Ledger, run: StoredRun, *, waits: bool) -> Entry:
    ruling = ledger.ruling(run)
    return _entry(ledger, ledger.outcome(run), run.place, held=run.held) | {
        "pending": run.manifest.pending if waits else None,
        "pending_version": proposal_of(run.id) if run.manifest.pending else None,
        "ruling": ruling and ruling.model_dump(mode="json"),
    }


def _of_rollback(ledger: Ledger, rollback: Rollback) -> Entry:
    """The keys of a run describe the run whose model came back."""
    facts = rollback.model_dump(mode="json", include={"run", "model", "previous", "previous_version", *_SIGNED})
    entry = _entry(ledger, rollback.manifest.summary, ledger.folder_of(rollback), rollback=facts)
    return entry | {"started": facts["at"], "status": "rollback", "serving": rollback.model, "action": "rollback"}


def _of_segments(snapshot: Snapshot, run: StoredRun) -> Entry:
    tally = run.manifest.segments
    assert tally is not None
    rulings = {label: ruling.model_dump(mode="json") for label, ruling in snapshot.rulings(run).items()}
    waiting = list(snapshot.waiting) if run == snapshot.latest else []
    return {"held": tally.held > 0, "segments": tally.model_dump() | {"waiting": waiting, "rulings": rulings}}


def _of_segment_rollback(ledger: Ledger, rollback: SegmentRollback) -> Entry:
    """As the rollback of its first segment, but with no model's name."""
    entry = _of_rollback(ledger, next(iter(rollback.segments.values())))
    return entry | {
        **dict.fromkeys(("chosen", "serving", "version", "loss", "cv")),
        "rows": sum(each.manifest.summary.rows for each in rollback.segments.values()),
        "folder": (ledger.place / SEGMENT_ROLLBACKS / rollback.id).location,
        "rollback": entry["rollback"] | {"model": None, "previous": None, "previous_version": None},
        "segments": {"by": rollback.column, "restored": list(rollback.segments)},
    }
