"""The whole procedure for one segment after another, in batches that any thread or worker can take."""

import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from prefect_parsimony.data.reading import Table
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.contender import chosen_model
from prefect_parsimony.production.review.previous import PackedPrevious
from prefect_parsimony.production.review.reviewing import review
from prefect_parsimony.production.segments.splitting import Split
from prefect_parsimony.production.segments.summary import CRASH, UNUSABLE, Outcome, in_brief
from prefect_parsimony.production.segments.traces import Trace, fresh_trace, kept_trace
from prefect_parsimony.production.segments.workers import SegmentWorkers
from prefect_parsimony.production.selecting import Selection, run_procedure
from prefect_parsimony.production.storage.files import DECISION, digest, encode
from prefect_parsimony.production.storage.packing import Packed
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.schema.errors import ParsimonyError, Refused, SpecError
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.unusable import refusal_for
from prefect_parsimony.selection.validation.validate import validate
from prefect_parsimony.selection.work.cost import workload
from prefect_parsimony.selection.work.runners import Runner

Purpose = Literal["select", "fit", "review", "total"]
_BATCHES = 64  # a task costs milliseconds, and a segment tens of them at the least
_MOST_IN_A_BATCH = 25
_USUAL_SECONDS = 0.1  # of a segment, until one has been timed
_LONGEST_CAUSE = 500
Predecessors = Mapping[str, PackedPrevious | None]
"""By label, what each segment's choice has to be compared with."""
WORKERS = SegmentWorkers(__name__)


class SegmentBatch:
    """No dataclass, so that Prefect does not walk its files."""

    def __init__(self, earlier: Predecessors, purpose: Purpose, run: Run, left: int, totals: Split | None) -> None:
        """So many segments are `left` from its first on. `totals` has its rows, if they are not the table's own."""
        self.earlier, self.purpose, self.run, self.left, self.totals = earlier, purpose, run, left, totals

    @property
    def size(self) -> int:
        return len(self.earlier)

    @property
    def key(self) -> str:
        """It holds the models in force, so a batch is not reused after an approval or a rollback."""
        earlier = {label: each and each.fingerprint for label, each in self.earlier.items()}
        return digest(repr((self.purpose, earlier, self.totals and self.totals.fingerprint)).encode())[:24]


def select_all(split: Split, runner: Runner, run: Run, purpose: Purpose, earlier: Predecessors) -> list[Outcome]:
    """Of the segments in `earlier`."""
    outcomes = _in_batches(f"Choosing for {len(earlier):,} segments", split, runner, run, purpose, earlier)
    return [_in_run(split, outcome, run) for outcome in outcomes]


def forecast_totals(split: Split, runner: Runner, run: Run, sums: pd.DataFrame) -> dict[str, Trace]:
    """The same spec on each column of `sums`, without those on which it fails."""
    totals = split.of_totals(sums)
    step, work = f"Forecasting {len(totals.rows):,} totals", dict.fromkeys(totals.rows)
    outcomes = _in_batches(step, split, runner, run, "total", work, totals)
    return {each.entry.label: each.trace for each in outcomes if each.trace}


def _in_batches(
    step: str, split: Split, runner: Runner, run: Run, purpose: Purpose, work: Predecessors, totals: Split | None = None
) -> list[Outcome]:
    items, batches = list(work.items()), []
    size = min(max(-(-len(items) // _BATCHES), 1), _MOST_IN_A_BATCH)
    for first in range(0, len(items), size):
        own = dict(items[first : first + size])
        batches.append(SegmentBatch(own, purpose, run, len(items) - first, totals and totals.narrowed(own)))
    shared: Any = split
    stage: Any = select_segments
    (done,) = runner.map(step, shared, (stage, batches))
    return [outcome for outcomes in done for outcome in outcomes]


def select_segments(split: Split, batch: SegmentBatch) -> list[Outcome]:
    """A worker may lack an engine that was registered in this process, so a failure there is tried again here."""
    split, outcomes = batch.totals or split, []
    with WORKERS.seat() as is_away:
        WORKERS.expect(_USUAL_SECONDS * batch.left)
        sent = WORKERS.call(_in_worker, split.narrowed(batch.earlier), batch) if is_away else None
        for done, label in enumerate(batch.earlier):
            if sent and not ((cause := sent[done].entry.cause) and cause.key in (CRASH, UNUSABLE)):
                outcomes.append(sent[done])
                continue
            start = time.thread_time()
            outcomes.append(_outcome(split, label, batch))
            WORKERS.expect((time.thread_time() - start) * (batch.left - done - 1))
    return outcomes


def _in_worker(split: Split, batch: SegmentBatch) -> list[Outcome]:
    with one_blas_thread():
        return [_outcome(split, label, batch) for label in batch.earlier]


def study_of(split: Split, table: Table) -> Study:
    """With just two of its classes, a response would be taken for an event, and predicted as another kind of thing."""
    study = validate(split.spec, table, is_number=split.has_many_numbers)
    if context := study.sample.context:
        context.across.update(split.across)
    whole = split.table.frame[split.spec.response]
    if study.sample.target.event and isinstance(whole.dtype, pd.CategoricalDtype):
        classes = {label.casefold() for label in whole.dtype.categories}
        if len(classes) > 2 and not split.spec.event:
            raise SpecError(f"The segment has only 2 of the {len(classes):,} labels of {split.spec.response}.")
    return study


def seconds_for(split: Split, labels: list[str]) -> float | None:
    """Roughly, if all are like the segment of middle size. None if that one cannot run."""
    if not labels:
        return None
    middle = sorted(labels, key=lambda label: len(split.rows[label]))[len(labels) // 2]
    try:
        return len(labels) * workload(study_of(split, split.table_of(middle))).seconds
    except Exception:  # its own run will report it
        return None


def selection_of(split: Split, table: Table, run: Run) -> Selection:
    return run_procedure(study_of(split, table), Runner(), run)


def failure(split: Split, table: Table, run: Run, error: Exception) -> Record:
    """The record of a segment whose work ended in `error`."""
    if isinstance(error, Refused):
        record = error.record
    elif isinstance(error, ParsimonyError):
        record = refusal_for(split.spec, table, finding("refusal", UNUSABLE, cause=str(error)))
    else:
        cause = f"{type(error).__name__}: {error}"[:_LONGEST_CAUSE]
        record = refusal_for(split.spec, table, finding("refusal", CRASH, cause=cause))
    return record.model_copy(update={"run": run})


def _in_run(split: Split, outcome: Outcome, run: Run) -> Outcome:
    """A batch that an earlier attempt finished names that attempt's run."""
    if outcome.run == run.id:
        return outcome
    record = Record.model_validate_json(outcome.files[DECISION])
    record = record.model_copy(update={"run": run, "incumbent": record.incumbent and record.incumbent.in_run(run.id)})
    files = Packed(outcome.files)
    files.add({DECISION: encode(record)})
    return replace(outcome, entry=in_brief(outcome.entry.label, record, split.findings), files=files, run=run.id)


def _outcome(split: Split, label: str, batch: SegmentBatch) -> Outcome:
    table, files, trace = split.table_of(label), Packed(), None
    model: StoredModel | None = None
    try:
        study, decision, record = selection_of(split, table, batch.run)
        if batch.purpose == "review":
            earlier = batch.earlier[label]
            reviewed = review(study, decision, record, earlier.unpacked() if earlier else None)
            record = record.model_copy(update={"incumbent": reviewed.incumbent})
            files.add(reviewed.files())
            model = reviewed.serving
        elif batch.purpose == "fit" or split.standing:
            model = chosen_model(study, decision, record)
        if split.standing and model and model.forecaster:
            is_kept, present = record.incumbent and record.incumbent.carries_over, split.standing.present
            trace = kept_trace(model, present) if is_kept else fresh_trace(study, record, model, present)
    except Exception as error:  # whatever one segment meets, the others go on
        record, files, model = failure(split, table, batch.run, error), Packed(), None
    files.add({DECISION: encode(record)})
    return Outcome(
        in_brief(label, record, split.findings), files, batch.run.id, model if batch.purpose == "fit" else None, trace
    )
