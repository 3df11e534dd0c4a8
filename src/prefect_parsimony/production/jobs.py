"""`select` and `fit`: the whole job in this process, with no server and no file written."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any

from prefect_parsimony.production.models.segmented import SegmentedModel
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review.contender import chosen_model
from prefect_parsimony.production.segments.planning import plan
from prefect_parsimony.production.segments.selecting import Purpose, forecast_totals, select_all
from prefect_parsimony.production.segments.splitting import split
from prefect_parsimony.production.segments.summary import Outcome, idle_entries, summarise
from prefect_parsimony.production.selecting import Selection, run_procedure
from prefect_parsimony.runtime.threads import cores, one_blas_thread
from prefect_parsimony.schema.errors import Refused
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.procedure import Data, prepare, read
from prefect_parsimony.selection.work.progress import QuietBar
from prefect_parsimony.selection.work.runners import Runner, ThreadRunner

SpecSource = Spec | Mapping[str, Any] | str | PathLike[str]


def select(spec: SpecSource, data: Data = None, *, schema: Any = None) -> Record:
    """Choose among the spec's candidates.

    `data` takes the place of the spec's source, and `schema` is a pandera schema that the table must also meet.
    Raises `Refused` for a broken red line, and another `ParsimonyError` for an unusable spec or unreadable data.
    Under `by` it gives the summary, whose `segments.record(label)` is a segment's, and raises only if all fail.
    """
    spec = Spec.load(spec)
    return _by_segment(spec, data, schema, "select")[0] if spec.by else selection_for(spec, data, schema).record


def fit(spec: SpecSource, data: Data = None, *, schema: Any = None) -> StoredModel | SegmentedModel:
    """`select`, and then the chosen model refitted on all usable rows. Its `record` holds the choice."""
    spec = Spec.load(spec)
    if spec.by:
        record, outcomes = _by_segment(spec, data, schema, "fit")
        return SegmentedModel.of(record, {each.entry.label: each.model for each in outcomes if each.model})
    with in_threads() as runner:
        selection = _select(runner, spec, data, schema)
        runner.begin("Refitting the chosen model")
        return chosen_model(*selection).with_record(selection.record)


def selection_for(
    spec: SpecSource, data: Data = None, schema: Any = None, *, recorded: Record | None = None
) -> Selection:
    """`recorded` is a run to repeat as it was made."""
    with in_threads() as runner:
        return _select(runner, spec, data, schema, recorded)


def _select(runner: Runner, spec: SpecSource, data: Data, schema: Any, recorded: Record | None = None) -> Selection:
    run = Run.begin()
    return run_procedure(replace(prepare(Spec.load(spec), data, schema), recorded=recorded), runner, run)


def _by_segment(spec: Spec, data: Data, schema: Any, purpose: Purpose) -> tuple[Record, list[Outcome]]:
    run, segments = Run.begin(), split(spec, read(spec, data, schema), schema)
    idle = segments.without_work()
    with in_threads() as runner:
        outcomes = select_all(
            segments, runner, run, purpose, {each: None for each in segments.rows if each not in idle}
        )
        traces = {each.entry.label: each.trace for each in outcomes if each.trace}
        new = [label for label, status in idle.items() if status == "new"]
        planning = plan(segments, traces, new, partial(forecast_totals, segments, runner, run))
    record = summarise(segments, run, outcomes, idle_entries(segments, idle), planning)
    if record.status == "refused":
        raise Refused(record)
    return record, outcomes


@contextmanager
def in_threads() -> Iterator[Runner]:
    threads = ThreadPoolExecutor(cores())
    with one_blas_thread(), QuietBar() as bar:
        try:
            yield ThreadRunner(threads, bar)
        finally:
            threads.shutdown(cancel_futures=True)
