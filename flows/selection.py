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
from prefect_parsimony.flows import batch_cache, events, final_states, names, progress, server
from prefect_parsimony.flows.arrivals import FolderChanged, settled_source
from prefect_parsimony.flows.cluster import check_cluster
from prefect_parsimony.flows.dispatcher import Dispatcher, dispatching
from prefect_parsimony.flows.flow_call import conclude, private_flow, reveal
from prefect_parsimony.flows.review_form import find_form
from prefect_parsimony.production.history import History, Provenance, StoredRun
from prefect_parsimony.production.history.links import Links
from prefect_parsimony.production.segments.succession import SegmentedSuccession
from prefect_parsimony.production.storage.packing import joined
from prefect_parsimony.production.succession import Succession, WholeSuccession, same_refusal
from prefect_parsimony.reports import check_branding
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.runtime.threads import cores, one_blas_thread
from prefect_parsimony.schema.errors import DataError, ParsimonyError, Refused, SpecError
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record import Record, Run
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.unusable import refusal_for
from prefect_parsimony.selection.work.cost import roughly
from prefect_parsimony.tasks import privacy
from prefect_parsimony.tasks.assets import declaration

SERVER_WAIT_SECONDS = 30


@private_flow(name=names.SELECTION, task_runner=ThreadPoolTaskRunner(cores()), retries=0, persist_result=False)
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
        files: Mapping[str, bytes] = {}
        try:
            with settled_source(source, stack) as source:
                provenance = Provenance.of(job, source)
                history.claim(job, provenance)
                history.place.check_writable()
                progress.begin("Reading the data")
                with _as_refusal((DataError, SpecError), job, None, unattended):
                    table = dispatcher.run(tasks.read, job, source, schema)
                progress.begin("Checking the red lines")
                with _as_refusal((DataError, SpecError), job, table, unattended):
                    succession = _succession(dispatcher, history, job, table, schema, unattended)
            if unattended and (earlier := succession.repeats()):
                return conclude(final_states.unchanged(earlier, history, deployed=deployed))
            if unattended and source is None and succession.goes_back():
                return conclude(final_states.outdated())
            if seconds := succession.seconds():
                progress.tell(f"The choice should take {roughly(seconds)}.")
            with _as_refusal((SpecError,), job, table, unattended):
                record, files = succession.choose(dispatcher, run, provenance)
        except FolderChanged:
            return conclude(final_states.superseded())
        except Refused as refusal:
            record = refusal.record.model_copy(update={"run": run})
        is_repeatable = record.status == "refused" and (unattended or context.flow_run.run_count > 1)
        if is_repeatable and (earlier := same_refusal(history, record)):
            return conclude(final_states.unchanged(earlier, history, deployed=deployed))
        links = Links.of(record, find_form(history))
        stored = _store(dispatcher, record, files, history, provenance)
        if record.segments:  # its segments' records are in the folder now
            record = stored.record()
        announced = _announce(dispatcher, record, stored, history, provenance, links)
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


@contextmanager
def _as_refusal(
    kinds: tuple[type[ParsimonyError], ...], spec: Spec, table: Table | None, unattended: bool
) -> Iterator[None]:
    """Nobody reads the terminal of an unattended run, so these kinds of error get a report and an event."""
    try:
        yield
    except kinds as error:
        if unattended:
            raise Refused(refusal_for(spec, table, finding("refusal", "unusable-data", cause=str(error)))) from None
        privacy.mark(error)
        raise


def _succession(
    dispatcher: Dispatcher, history: History, spec: Spec, table: Table, schema: Any, unattended: bool
) -> Succession:
    if spec.by:
        split = dispatcher.run(tasks.split, spec, table, schema)
        return SegmentedSuccession(history, spec, table.source.fingerprint, split, unattended)
    return WholeSuccession(history, spec, table.source.fingerprint, dispatcher.run(tasks.validate, spec, table, schema))


def _store(
    dispatcher: Dispatcher, record: Record, files: Mapping[str, bytes], history: History, provenance: Provenance
) -> StoredRun:
    progress.begin("Writing the reports")
    rendering = dispatcher.run(tasks.render, record, Path(provenance.folder))
    if rendering.caveat:
        progress.warn(rendering.caveat)
    stored = dispatcher.run(tasks.store, record, joined(rendering.files, files), history, provenance)
    batch_cache.clear(history)
    for fault in refresh_index(history):
        progress.warn(fault)
    return stored


def _announce(
    dispatcher: Dispatcher, record: Record, stored: StoredRun, history: History, provenance: Provenance, links: Links
) -> bool:
    """Send the events and the artifacts. False if the server has gone, which takes nothing from the stored run."""
    if not (answers := server.answers()):
        progress.warn(
            f"The run is stored in {stored.place}, but the Prefect server does not answer. "
            f"Waiting up to {SERVER_WAIT_SECONDS} s to tell it."
        )
    if answers or server.answers(within=SERVER_WAIT_SECONDS):
        for event in events.outcomes(record, stored.place.location, links):
            emit_event(event.event, event.resource.root, payload=event.payload)
        with suppress(httpx.HTTPError):
            if record.renews_a_model and (declare := declaration(record, history, provenance)):
                dispatcher.run(declare)
            dispatcher.run(tasks.publish, record, stored.place.location, links)
            return True
    progress.lose_server()
    return False
