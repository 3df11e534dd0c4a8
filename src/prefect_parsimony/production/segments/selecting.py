"""The whole procedure for one segment after another, in batches that any thread or worker can take."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Literal

import pandas as pd

from prefect_parsimony.data.reading import Table
from prefect_parsimony.production.review.contender import chosen_model
from prefect_parsimony.production.review.previous import PackedPrevious
from prefect_parsimony.production.review.reviewing import review
from prefect_parsimony.production.segments.splitting import Split
from prefect_parsimony.production.segments.summary import CRASH, UNUSABLE, Outcome, in_brief
from prefect_parsimony.production.selecting import Selection, run_procedure
from prefect_parsimony.production.storage.files import DECISION, digest, encode
from prefect_parsimony.production.storage.packing import Packed
from prefect_parsimony.schema.errors import ParsimonyError, Refused, SpecError
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.unusable import refusal_for
from prefect_parsimony.selection.validation.validate import validate
from prefect_parsimony.selection.work.cost import workload
from prefect_parsimony.selection.work.runners import Runner

Purpose = Literal["select", "fit", "review"]
_BATCHES = 64  # a task costs milliseconds, and a segment tens of them at the least
_MOST_IN_A_BATCH = 25
_LONGEST_CAUSE = 500
Predecessors = Mapping[str, PackedPrevious | None]
"""By label, what each segment's choice has to be compared with."""


class SegmentBatch:
    """No dataclass, so that Prefect does not walk its files."""

    def __init__(self, earlier: Predecessors, purpose: Purpose, run: Run) -> None:
        self.earlier, self.purpose, self.run = earlier, purpose, run

    @property
    def size(self) -> int:
        return len(self.earlier)

    @property
    def key(self) -> str:
        """It holds the models in force, so a batch is not reused after an approval or a rollback."""
        earlier = {label: each and each.fingerprint for label, each in self.earlier.items()}
        return digest(repr((self.purpose, earlier)).encode())[:24]


def select_all(
    split: Split, runner: Runner, run: Run, purpose: Purpose, earlier: Predecessors | None = None
) -> list[Outcome]:
    """Of the segments in `earlier`, or else of all."""
    items = list((dict.fromkeys(split.rows) if earlier is None else earlier).items())
    size = min(max(-(-len(items) // _BATCHES), 1), _MOST_IN_A_BATCH)
    batches = [SegmentBatch(dict(items[first : first + size]), purpose, run) for first in range(0, len(items), size)]
    shared: Any = split
    stage: Any = select_segments
    (done,) = runner.map(f"Choosing for {len(items):,} segments", shared, (stage, batches))
    return [_in_run(split, outcome, run) for outcomes in done for outcome in outcomes]


def select_segments(split: Split, batch: SegmentBatch) -> list[Outcome]:
    return [_outcome(split, label, batch) for label in batch.earlier]


def study_of(split: Split, table: Table) -> Study:
    """With just two of its classes, a response would be taken for an event, and predicted as another kind of thing."""
    study = validate(split.spec, table, is_number=split.has_many_numbers)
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
    table, files, model = split.table_of(label), Packed(), None
    try:
        study, decision, record = selection_of(split, table, batch.run)
        if batch.purpose == "fit":
            model = chosen_model(study, decision, record)
        elif batch.purpose == "review":
            earlier = batch.earlier[label]
            reviewed = review(study, decision, record, earlier.unpacked() if earlier else None)
            record = record.model_copy(update={"incumbent": reviewed.incumbent})
            files.add(reviewed.files())
    except Exception as error:  # whatever one segment meets, the others go on
        record, files = failure(split, table, batch.run, error), Packed()
    files.add({DECISION: encode(record)})
    return Outcome(in_brief(label, record, split.findings), files, batch.run.id, model)
