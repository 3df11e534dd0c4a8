"""The flow: from a spec and its data to a run folder."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
from prefect.context import FlowRunContext, get_run_context
from prefect.events import emit_event
from prefect.task_runners import ThreadPoolTaskRunner

from prefect_parsimony import tasks
from prefect_parsimony.core.threads import cores, one_blas_thread
from prefect_parsimony.errors import DataError, ParsimonyError, Refused, SpecError
from prefect_parsimony.flows import batch_cache, events, final_states, progress, server
from prefect_parsimony.flows.arrivals import FolderChanged, settled_source
from prefect_parsimony.flows.cluster import check_cluster
from prefect_parsimony.flows.dispatcher import Dispatcher, dispatching
from prefect_parsimony.flows.flow_call import conclude, private_flow, reveal
from prefect_parsimony.flows.unusable_data import refusal_for
from prefect_parsimony.history import History, Origin, StoredRun
from prefect_parsimony.pipeline.procedure import run_procedure
from prefect_parsimony.pipeline.study import Study
from prefect_parsimony.record import Record, Run
from prefect_parsimony.reports import check_branding
from prefect_parsimony.serving import Review
from prefect_parsimony.spec import Spec
from prefect_parsimony.tasks.privacy import error_message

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
    watched: bool = False,
) -> Record:
    """Choose among a spec's candidate models, and add the decision and its reports to the spec's history.

    Args:
        spec: The spec's path. From Python, also a Spec or its plain values.
        source: A path or URL that replaces the spec's data source. From Python, also a DataFrame.
        out: The folder or fsspec URL that holds a folder of runs for each spec.
        schema: From Python, a pandera schema that the data must meet.
        dask: `local` or a scheduler's address, to run the batches on Dask.
        unattended: Decide nothing if that would change nothing, and report an unreadable file as a refusal.
            By default, true for the runs of a deployment.
        stack: Set by `serve --stack`: `source` is a folder, and this is the version of its files that has settled.
        watched: Set by `serve --watch`: the spec's own source is passed over once newer data have followed it.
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
        try:
            with settled_source(source, stack) as source:
                origin = Origin.of(job, source)
                history.claim(job, origin)
                history.check_writable()
                study = _prepare(dispatcher, job, source, schema, unattended)
            if unattended and (earlier := history.selection_of(job.fingerprint(), study.source.fingerprint)):
                return conclude(final_states.unchanged(earlier, history, deployed=deployed))
            if watched and source is None and history.has_moved_on_from(study.source.fingerprint):
                return conclude(final_states.outdated())
            record, reviewed = _choose(dispatcher, study, history, run)
        except FolderChanged:
            return conclude(final_states.superseded())
        except Refused as refusal:
            record, reviewed = refusal.record.model_copy(update={"run": run}), None
            if (unattended or context.flow_run.run_count > 1) and (earlier := history.same_refusal(record)):
                return conclude(final_states.unchanged(earlier, history, deployed=deployed))
        stored = _store(dispatcher, record, reviewed, history, origin)
        announced = _announce(dispatcher, record, stored)
        return conclude(final_states.decided(record, stored, deployed=deployed), server_lost=not announced)


@contextmanager
def _printing_private_errors(deployed: bool) -> Iterator[None]:
    """A deployment has no caller to catch an error whose text the server is not given. Its process prints it."""
    try:
        yield
    except Exception as error:
        if deployed and error_message(error):
            sys.stderr.write(f"{error}\n" if isinstance(error, ParsimonyError) else traceback.format_exc())
        raise


def _prepare(dispatcher: Dispatcher, spec: Spec, source: Any, schema: Any, unattended: bool) -> Study:
    table = None
    try:
        progress.begin("Reading the data")
        table = dispatcher.run(tasks.read, spec, source, schema)
        progress.begin("Checking the red lines")
        return dispatcher.run(tasks.validate, spec, table, schema)
    except (DataError, SpecError) as error:
        if unattended:  # nobody reads the terminal, so the error gets a report and an event
            raise Refused(refusal_for(spec, table, error)) from None
        raise


def _choose(dispatcher: Dispatcher, study: Study, history: History, run: Run) -> tuple[Record, Review]:
    history.previous()  # a damaged history should stop the run before the long work, not after it
    _, decision, record = run_procedure(study, dispatcher, run)
    reviewed = dispatcher.run(tasks.review, study, decision, record, history)
    return record.model_copy(update={"incumbent": reviewed.incumbent}), reviewed


def _store(
    dispatcher: Dispatcher, record: Record, reviewed: Review | None, history: History, origin: Origin
) -> StoredRun:
    progress.begin("Writing the reports")
    rendering = dispatcher.run(tasks.render, record, Path(origin.folder))
    if rendering.caveat:
        progress.warn(rendering.caveat)
    stored = dispatcher.run(tasks.store, record, rendering.files, reviewed, history, origin)
    batch_cache.clear(history)
    return stored


def _announce(dispatcher: Dispatcher, record: Record, stored: StoredRun) -> bool:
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
            dispatcher.run(tasks.publish, record, stored.place.location)
            return True
    progress.lose_server()
    return False
