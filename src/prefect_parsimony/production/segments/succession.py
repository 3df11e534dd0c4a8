"""A run under `by` and the history before it: what to work on, what to carry over, and the files to add."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from prefect_parsimony.production.history import History, Origin, Place, StoredRun
from prefect_parsimony.production.history.documents import Manifest, SegmentManifests, SegmentsIndex
from prefect_parsimony.production.history.ownership import Target, same_column
from prefect_parsimony.production.history.run_folder import DECISION, KEPT, SEGMENTS, SEGMENTS_INDEX
from prefect_parsimony.production.history.segmented import SegmentedHistory, SegmentLedger
from prefect_parsimony.production.history.tenures import Tenure
from prefect_parsimony.production.segments.packing import Packed
from prefect_parsimony.production.segments.selecting import Outcome, Standing, packed
from prefect_parsimony.production.segments.splitting import Split
from prefect_parsimony.production.segments.summary import in_brief, summarise
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.schema.record.segments import Segment
from prefect_parsimony.schema.segment_names import id_of


@dataclass(frozen=True, eq=False)
class Succession:
    split: Split
    history: History
    before: SegmentedHistory | None
    in_force: dict[str, Tenure]
    passed_over: frozenset[str]
    """The segments for which an unattended run would change nothing, or would undo a rollback."""

    @classmethod
    def of(cls, split: Split, history: History, *, unattended: bool) -> "Succession":
        before = SegmentedHistory.of(history)
        if before is None or not same_column(before.by, split.by):
            return cls(split, history, None, {}, frozenset())
        in_force, spec = before.in_force(), split.spec.fingerprint()
        passed_over = set()
        for label in in_force.keys() & split.rows.keys() if unattended else ():
            ledger = before.ledgers[label]
            if ledger.selection_of(spec, split.table_of(label).source.fingerprint) and not _is_unanswered(ledger):
                passed_over.add(label)
        return cls(split, history, before, in_force, frozenset(passed_over))

    @cached_property
    def keepable(self) -> dict[str, Tenure]:
        """After a handover, the earlier job's models predict something else, and must not stand among the new ones."""
        earlier = self.before.latest.record().spec if self.before else None
        return self.in_force if earlier and not Target.of(earlier).difference(Target.of(self.split.spec)) else {}

    def repeats(self) -> StoredRun | None:
        """The latest run, if this one would tell nothing new. A crash, or a proposal that is void, is tried again."""
        if self.before is None or not (segments := self.before.latest.record().segments):
            return None
        present = {entry.label: entry for entry in segments.entries if entry.status != "absent"}
        if present.keys() != self.split.rows.keys():
            return None
        spec = self.split.spec.fingerprint()
        for label in present.keys() - self.passed_over:
            ledger, table = self.before.ledgers[label], self.split.table_of(label).source.fingerprint
            own = ledger.stored[-1].own
            if present[label].status == "refused":
                stands = own is not None and own.inputs == (spec, table)
            else:
                stands = bool(ledger.waiting(ledger.runs()) and ledger.selection_of(spec, table))
            if not stands:
                return None
        return self.before.latest

    def work(self) -> dict[str, Packed | None]:
        """The segments to choose for, each with what its choice has to be compared with."""
        return {label: self._previous(label) for label in self.split.rows if label not in self.passed_over}

    def summary(self, run: Run, outcomes: Sequence[Outcome]) -> Record:
        entries, others = {outcome.entry.label: outcome.entry for outcome in outcomes}, []
        for label, tenure in self.keepable.items():
            if label in self.passed_over:
                record = tenure.run.record().model_copy(update={"incumbent": None})
                entry = in_brief(label, record, self.split.findings).model_copy(update={"status": "unchanged"})
            else:
                entry = entries.get(label) or Segment(label=label, status="absent")
            if entry.status != "selected":
                others.append(entry.model_copy(update={"serving": tenure.name, "version": tenure.version}))
        previous, key = (self.before.latest.id, self.before.key) if self.before else (None, secrets.token_hex(16))
        return summarise(self.split, run, outcomes, others, previous, key)

    def files(self, summary: Record, outcomes: Sequence[Outcome], origin: Origin) -> Packed:
        """Each segment's record and models, and the index that vouches for them."""
        assert summary.segments is not None
        run, number = self.history.place / summary.run.id, self.history.next_number(self.history.runs())
        own, files, index = {outcome.entry.label: outcome.files for outcome in outcomes}, Packed(), {}
        for entry in summary.segments.entries:
            folder, manifest, kept = f"{SEGMENTS}/{id_of(entry.label, summary.segments.key)}", None, None
            if entry.label in own:
                record = Record.model_validate_json(own[entry.label][DECISION])
                manifest = Manifest.of(record, number, origin.relative_to(run / folder), own[entry.label])
                files.add(own[entry.label], under=f"{folder}/")
            if summary.status == "selected" and entry.status != "selected" and entry.label in self.keepable:
                kept, contents = self._kept(entry.label, run / folder / KEPT)
                files.add(contents, under=f"{folder}/{KEPT}/")
            index[entry.label] = SegmentManifests(own=manifest, kept=kept)
        files.add({SEGMENTS_INDEX: SegmentsIndex(segments=index).model_dump_json().encode()})
        return files

    def _previous(self, label: str) -> Packed | None:
        if self.before is None or (tenure := self.in_force.get(label)) is None:
            return None
        ledger = self.before.ledgers[label]
        last, copies = ledger.stored[-1].serving or tenure.run, Packed(tenure.files())
        record = copies[DECISION] if last == tenure.run else last.read(DECISION)
        restored = ledger.standing_rollback(tenure) is not None
        standing = Standing(outcome=ledger.outcome(last), version=tenure.version, restored=restored)
        return packed(record, copies[DECISION], copies.within("serving"), standing)

    def _kept(self, label: str, place: Place) -> tuple[Manifest, dict[str, bytes]]:
        """A copy of the model in force and of its record, so that older run folders can still be deleted."""
        assert self.before is not None
        tenure, ledger = self.in_force[label], self.before.ledgers[label]
        manifest, contents = tenure.copy_to(place)
        action = "replace" if tenure.approved else manifest.summary.action
        changes = {
            "pending": None,
            "summary": manifest.summary.model_copy(update={"serving": tenure.name, "action": action}),
        }
        if _is_unanswered(ledger):  # its proposal lapses, so the same rows must be decided on again
            changes["data_fingerprint"] = None
        return manifest.model_copy(update=changes), contents


def _is_unanswered(ledger: SegmentLedger) -> bool:
    tenure = ledger.require_in_force()
    return bool(tenure.run.manifest.pending) and not tenure.rollback and not ledger.ruling(tenure.run)
