"""A run under `by` and the history before it: what to work on, what to carry over, and the files to add."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

from prefect_parsimony.production.history import Place, Provenance, StoredRun
from prefect_parsimony.production.history.documents import Manifest, SegmentManifests, SegmentsIndex
from prefect_parsimony.production.history.ledger import Inputs, Ledger
from prefect_parsimony.production.history.run_folder import KEPT, SEGMENTS_INDEX
from prefect_parsimony.production.history.snapshot import Models
from prefect_parsimony.production.identity import Job, same_column
from prefect_parsimony.production.segments.planning import plan
from prefect_parsimony.production.segments.selecting import forecast_totals, seconds_for, select_all
from prefect_parsimony.production.segments.splitting import Split
from prefect_parsimony.production.segments.summary import Outcome, idle_entries, in_brief, summarise
from prefect_parsimony.production.segments.traces import kept_trace
from prefect_parsimony.production.storage.files import DECISION, SEGMENTS
from prefect_parsimony.production.storage.packing import Packed
from prefect_parsimony.production.succession import Succession, is_unanswered, previous_of, selection_of
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.schema.record.planning import Planning
from prefect_parsimony.schema.record.segments import Segment
from prefect_parsimony.schema.segment_names import id_of
from prefect_parsimony.selection.work.runners import Runner

_IDLE = ("closed", "new")


@dataclass(frozen=True, eq=False)
class SegmentedSuccession(Succession):
    split: Split
    unattended: bool

    def repeats(self) -> StoredRun | None:
        """The latest run, if this one would tell nothing new. A crash, or a proposal that is void, is tried again."""
        if not self._ledgers or not (segments := self.snapshot.latest.record().segments):
            return None
        present = {entry.label: entry for entry in segments.entries if entry.status != "absent"}
        if present.keys() != self.split.rows.keys():
            return None
        if {label: present[label].status for label in present if present[label].status in _IDLE} != self._without_work:
            return None
        if "new" in self._without_work.values() and self.snapshot.latest.manifest.data_fingerprint != self.fingerprint:
            return None
        for label in self._to_do:
            ledger, inputs = self._ledgers[label], self._inputs(label)
            if present[label].status == "refused":
                stands = ledger.runs[-1].inputs == inputs
            else:
                stands = bool(ledger.waiting and selection_of(ledger, inputs))
            if not stands:
                return None
        return self.snapshot.latest

    def seconds(self) -> float | None:
        return seconds_for(self.split, self._to_do)

    def choose(self, runner: Runner, run: Run, provenance: Provenance) -> tuple[Record, Mapping[str, bytes]]:
        """Raises `SpecError` if the spec suits no segment."""
        ledgers = {label: self._ledgers.get(label) for label in self._to_do}
        work = {label: previous_of(each, has_all_runs=False) if each else None for label, each in ledgers.items()}
        outcomes = select_all(self.split, runner, run, "review", work)
        summary = self._summary(run, outcomes, self._planning(runner, run, outcomes))
        return summary, self._files(summary, outcomes, provenance)

    @cached_property
    def _ledgers(self) -> dict[str, Ledger]:
        """A history that was handed to a job with another `by` begins anew."""
        return self.snapshot.ledgers if same_column(self.snapshot.by, self.split.by) else {}

    @cached_property
    def _without_work(self) -> dict[str, Literal["closed", "new"]]:
        return self.split.without_work(self._keepable)

    @cached_property
    def _passed_over(self) -> set[str]:
        """The segments for which an unattended run would change nothing, or would undo a rollback."""
        return {
            label
            for label, ledger in self._ledgers.items()
            if self.unattended and label in self.split.rows and label not in self._without_work and ledger.in_force
            if selection_of(ledger, self._inputs(label)) and not is_unanswered(ledger)
        }

    @property
    def _to_do(self) -> list[str]:
        return [
            label for label in self.split.rows if label not in self._passed_over and label not in self._without_work
        ]

    @cached_property
    def _keepable(self) -> Models:
        """After a handover, the earlier job's models predict something else, and must not stand among the new ones."""
        earlier = self.snapshot.latest.record().spec if self._ledgers else None
        return self.snapshot.in_force if earlier and not Job.of(earlier).difference(Job.of(self.spec)) else {}

    @cached_property
    def _spec_fingerprint(self) -> str:
        return self.spec.fingerprint()

    def _inputs(self, label: str) -> Inputs:
        return self._spec_fingerprint, self.split.table_of(label).source.fingerprint

    def _planning(self, runner: Runner, run: Run, outcomes: Sequence[Outcome]) -> Planning | None:
        if self.split.standing is None:
            return None
        traces = {each.entry.label: each.trace for each in outcomes if each.trace}
        for label, kept in self._keepable.items():
            is_open = label in self.split.rows and label not in self._without_work
            if is_open and label not in traces and (model := kept.model()).forecaster and model.fitted:
                traces[label] = kept_trace(model, self.split.standing.present)
        earlier = self.snapshot.latest.record().segments if self._keepable else None
        new = [label for label, status in self._without_work.items() if status == "new"]
        totals = partial(forecast_totals, self.split, runner, run)
        return plan(self.split, traces, new, totals, earlier.planning if earlier else None)

    def _summary(self, run: Run, outcomes: Sequence[Outcome], planning: Planning | None) -> Record:
        others = idle_entries(self.split, self._without_work)
        entries = {entry.label: entry for entry in [*(outcome.entry for outcome in outcomes), *others]}
        for label, model in self._keepable.items():
            if label in self._passed_over:
                record = model.run.record().model_copy(update={"incumbent": None})
                entry = in_brief(label, record, self.split.findings).model_copy(update={"status": "unchanged"})
            else:
                entry = entries.get(label) or Segment(label=label, status="absent")
            if entry.status != "selected":
                others.append(entry.model_copy(update={"serving": model.name, "version": model.id}))
        previous, key = (self.snapshot.latest.id, self.snapshot.key) if self._ledgers else (None, secrets.token_hex(16))
        return summarise(self.split, run, outcomes, others, planning, previous, key)

    def _files(self, summary: Record, outcomes: Sequence[Outcome], provenance: Provenance) -> Packed:
        """Each segment's record and models, and the index that vouches for them."""
        assert summary.segments is not None
        run, number = self.history.place / summary.run.id, self.snapshot.whole.next_number
        own, files, index = {outcome.entry.label: outcome.files for outcome in outcomes}, Packed(), {}
        for entry in summary.segments.entries:
            folder, manifest, kept = f"{SEGMENTS}/{id_of(entry.label, summary.segments.key)}", None, None
            if entry.label in own:
                record = Record.model_validate_json(own[entry.label][DECISION])
                manifest = Manifest.of(record, number, provenance.relative_to(run / folder), own[entry.label])
                files.add(own[entry.label], under=f"{folder}/")
            if summary.status == "selected" and entry.status != "selected" and entry.label in self._keepable:
                kept, contents = _kept(self._ledgers[entry.label], run / folder / KEPT)
                files.add(contents, under=f"{folder}/{KEPT}/")
            if manifest or kept:
                index[entry.label] = SegmentManifests(own=manifest, kept=kept)
        files.add({SEGMENTS_INDEX: SegmentsIndex(segments=index).model_dump_json().encode()})
        return files


def _kept(ledger: Ledger, place: Place) -> tuple[Manifest, dict[str, bytes]]:
    """A copy of the model in force and of its record, so that older run folders can still be deleted."""
    model = ledger.require_in_force()
    manifest, contents = model.copy_to(place)
    action = "replace" if model.approved else manifest.summary.action
    changes = {
        "pending": None,
        "summary": manifest.summary.model_copy(update={"serving": model.name, "action": action}),
    }
    if is_unanswered(ledger):  # its proposal lapses, so the same rows must be decided on again
        changes["data_fingerprint"] = None
    return manifest.model_copy(update=changes), contents
