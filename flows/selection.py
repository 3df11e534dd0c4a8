"""The flow: from a spec and its data to a run folder."""

import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from prefect.context import FlowRunContext, get_run_context
from prefect.events import emit_event
from prefect.task_runners import ThreadPoolTaskRunner

from prefect_parsimony import tasks
from prefect_parsimony.data.reading import Table
from prefect_parsimony.flows import batch_cache, events, final_states, progress, server
from prefect_parsimony.flows.arrivals import FolderChanged, settled_source
from prefect_parsimony.flows.cluster import check_cluster
from prefect_parsimony.flows.dispatcher import Dispatcher, dispatching
from prefect_parsimony.flows.flow_call import conclude, private_flow, reveal
from prefect_parsimony.production.history import History, Origin, StoredRun
from prefect_parsimony.production.history.origin import last_changed
from prefect_parsimony.production.history.turns import joined
from prefect_parsimony.production.review.reviewing import Review
from prefect_parsimony.production.segments.selecting import seconds_for, select_all
from prefect_parsimony.production.segments.splitting import Split
from prefect_parsimony.production.segments.succession import Succession
from prefect_parsimony.production.selecting import run_procedure
from prefect_parsimony.reports import check_branding
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.runtime.threads import cores, one_blas_thread
from prefect_parsimony.schema.errors import DataError, ParsimonyError, Refused, SpecError
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.unusable import refusal_for
from prefect_parsimony.selection.work.cost import roughly, workload
from prefect_parsimony.tasks import privacy
from prefect_parsimony.tasks.assets import declaration

SERVER_WAIT_SECONDS = 30


@private_flow(name="select-model", task_runner=ThreadPoolTaskRunner(cores()), retries=0, persist_result=False)
def select_model(
    spec: str | Path | Spec | dict[str, Any],
    source: Any = None,
    out: str | Path = "runs",
    schema: Any = None,
    dask: str | None = None,
    unattended: bool | None = None,
    stack: str | None = None,
) -> Record:
    """Choose among a spec's candidate models, and add the decision and its reports to the spec's history.

    Args:
        spec: The spec's path. From Python, also a Spec or its plain values.
        source: A path or URL that replaces the spec's data source. From Python, also a DataFrame.
        out: The folder or fsspec URL that holds a folder of runs for each spec.
        schema: From Python, a pandera schema that the data must meet.
        dask: `local` or a scheduler's address, to run the batches on Dask.
        unattended: Decide nothing if that would change nothing or go back to older data, and report an unreadable
            file as a refusal. By default, true for the runs of a deployment.
        stack: Set by `serve --stack`: `source` is a folder, and this is the version of its files that has settled.
    """
    job, source, schema, dask = Spec.load(reveal(spec)), reveal(source), reveal(schema), reveal(dask)
    context = get_run_context()
    assert isinstance(context, FlowRunContext) and context.flow_run
    deployed = context.flow_run.deployment_id is not None
    unattended = deployed if unattended is None else unattended
    check_branding(job.report, job.folder)
    if dask:
        check_cluster(dask)
    history = History.of(job.name, reveal(out))
    with (
        _printing_private_errors(deployed),
        dispatching(context, history, dask) as dispatcher,
        history.locked(lambda: progress.begin("Waiting for another run of this spec")),
        one_blas_thread(),
    ):
        run = Run.begin(str(context.flow_run.id))
        reviewed: Review | None = None
        files: Mapping[str, bytes] = {}
        try:
            with settled_source(source, stack) as source:
                origin = Origin.of(job, source)
                history.claim(job, origin)
                history.check_writable()
                prepared = _prepare(dispatcher, job, source, schema, unattended)
            if isinstance(prepared, Split):
                table, succession = prepared.table.source, Succession.of(prepared, history, unattended=unattended)
                earlier = succession.repeats() if unattended else None
            else:
                table = prepared.source
                earlier = history.selection_of(job.fingerprint(), table.fingerprint) if unattended else None
            if earlier:
                return conclude(final_states.unchanged(earlier, history, deployed=deployed))
            if unattended and source is None and history.has_moved_on_from(table.fingerprint, last_changed(job)):
                return conclude(final_states.outdated())
            if isinstance(prepared, Split):
                record, files = _choose_by_segment(dispatcher, succession, run, origin, unattended)
            else:
                record, reviewed = _choose(dispatcher, prepared, history, run)
        except FolderChanged:
            return conclude(final_states.superseded())
        except Refused as refusal:
            record = refusal.record.model_copy(update={"run": run})
        is_repeatable = record.status == "refused" and (unattended or context.flow_run.run_count > 1)
        if is_repeatable and (earlier := history.same_refusal(record)):
            return conclude(final_states.unchanged(earlier, history, deployed=deployed))
        stored = _store(dispatcher, record, reviewed, files, history, origin)
        if record.segments:  # its segments' records are in the folder now
            record = stored.record()
        announced = _announce(dispatcher, record, stored, history, origin)
        return conclude(final_states.decided(record, stored, deployed=deployed), server_lost=not announced)


@contextmanager
def _printing_private_errors(deployed: bool) -> Iterator[None]:
    """A deployment has no caller to catch an error whose text the server is not given. Its process prints it."""
    try:
        yield
    except Exception as error:
        if deployed and privacy.error_message(error):
            sys.stderr.write(f"{error}\n" if isinstance(error, ParsimonyError) else traceback.format_exc())
        raise


def _prepare(dispatcher: Dispatcher, spec: Spec, source: Any, schema: Any, unattended: bool) -> Study | Split:
    table = None
    try:
        progress.begin("Reading the data")
        table = dispatcher.run(tasks.read, spec, source, schema)
        progress.begin("Checking the red lines")
        if spec.by:
            return dispatcher.run(tasks.split, spec, table, schema)
        return dispatcher.run(tasks.validate, spec, table, schema)
    except (DataError, SpecError) as error:
        if unattended:  # nobody reads the terminal, so the error gets a report and an event
            raise _as_refusal(spec, table, error) from None
        raise


def _as_refusal(spec: Spec, table: Table | None, error: ParsimonyError) -> Refused:
    return Refused(refusal_for(spec, table, finding("refusal", "unusable-data", cause=str(error))))


def _choose_by_segment(
    dispatcher: Dispatcher, succession: Succession, run: Run, origin: Origin, unattended: bool
) -> tuple[Record, Mapping[str, bytes]]:
    split = succession.split
    work = succession.work()
    if seconds := seconds_for(split, list(work)):
        progress.tell(f"The choices should take {roughly(seconds)}.")
    outcomes = select_all(split, dispatcher, run, "review", work)
    try:
        record = succession.summary(run, outcomes)
    except SpecError as error:
        if unattended:
            raise _as_refusal(split.spec, split.table, error) from None
        privacy.mark(error)
        raise
    return record, succession.files(record, outcomes, origin)


def _choose(dispatcher: Dispatcher, study: Study, history: History, run: Run) -> tuple[Record, Review]:
    history.previous()  # a damaged history should stop the run before the long work, not after it
    progress.tell(f"The choice should take {roughly(workload(study).seconds)}.")
    _, decision, record = run_procedure(study, dispatcher, run)
    reviewed = dispatcher.run(tasks.review, study, decision, record, history)
    return record.model_copy(update={"incumbent": reviewed.incumbent}), reviewed


def _store(
    dispatcher: Dispatcher,
    record: Record,
    reviewed: Review | None,
    files: Mapping[str, bytes],
    history: History,
    origin: Origin,
) -> StoredRun:
    progress.begin("Writing the reports")
    rendering = dispatcher.run(tasks.render, record, Path(origin.folder))
    if rendering.caveat:
        progress.warn(rendering.caveat)
    stored = dispatcher.run(tasks.store, record, joined(rendering.files, files), reviewed, history, origin)
    batch_cache.clear(history)
    for fault in refresh_index(history):
        progress.warn(fault)
    return stored


def _announce(dispatcher: Dispatcher, record: Record, stored: StoredRun, history: History, origin: Origin) -> bool:
    """Send the events and the artifacts. False if the server has gone, which takes nothing from the stored run."""
    if not server.answers():
        progress.warn(
            f"The run is stored in {stored.place}, but the Prefect server does not answer. "
            f"Waiting up to {SERVER_WAIT_SECONDS} s to tell it."
        )
    if server.answers(within=SERVER_WAIT_SECONDS):
        for event in events.outcomes(record, stored.place.location):
            emit_event(event.event, event.resource.root, payload=event.payload)
        with suppress(httpx.HTTPError):
            if _renews_a_model(record) and (declare := declaration(record, history, origin)):
                dispatcher.run(declare)
            dispatcher.run(tasks.publish, record, stored.place.location)
            return True
    progress.lose_server()
    return False


def _renews_a_model(record: Record) -> bool:
    if record.segments:
        return any(entry.version == record.run.id for entry in record.segments.entries)
    return record.incumbent is not None and not record.incumbent.carries_over
