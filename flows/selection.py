"""The flow: from a spec and its data to a run folder."""

from pathlib import Path
from typing import Any

from prefect.context import FlowRunContext
from prefect.events import emit_event
from prefect.task_runners import ThreadPoolTaskRunner

from prefect_parsimony import stages, tasks
from prefect_parsimony.errors import DataError, Refused, SpecError
from prefect_parsimony.flows import endings, events, progress, resuming
from prefect_parsimony.flows.cluster import check_cluster, cores
from prefect_parsimony.flows.crew import Crew, crew_for
from prefect_parsimony.flows.entry import discreet_flow, reveal
from prefect_parsimony.flows.unusable import refusal_for
from prefect_parsimony.history import History, Origin, StoredRun
from prefect_parsimony.record import Record, Run
from prefect_parsimony.reports import check_branding
from prefect_parsimony.serving import Succession
from prefect_parsimony.spec import Spec


@discreet_flow(name="select-model", task_runner=ThreadPoolTaskRunner(cores()), retries=0, persist_result=False)
def select_model(
    spec: str | Path | Spec | dict[str, Any],
    source: Any = None,
    out: str | Path = "runs",
    schema: Any = None,
    dask: str | None = None,
    unattended: bool | None = None,
) -> Record:
    """Choose among a spec's candidate models, and add the decision and its reports to the spec's history.

    Args:
        spec: The spec's path. From Python, also a Spec or its plain values.
        source: A path or URL that replaces the spec's data source. From Python, also a DataFrame.
        out: The folder or fsspec URL that holds a folder of runs for each spec.
        schema: From Python, a pandera schema that the data must meet.
        dask: `local` or a scheduler's address, to run the batches on Dask.
        unattended: Decide nothing if an earlier run had this spec and data, and report an unreadable file as a
            refusal. By default, true for the runs of a deployment.
    """
    job, source, schema, dask = Spec.load(reveal(spec)), reveal(source), reveal(schema), reveal(dask)
    context = FlowRunContext.get()
    assert context and context.flow_run
    unattended = context.flow_run.deployment_id is not None if unattended is None else unattended
    check_branding(job.report, job.folder)
    if dask:
        check_cluster(dask)
    history = History.of(job.name, reveal(out))
    with (
        crew_for(history, dask) as crew,
        history.locked(lambda: progress.begin("Waiting for another run of this spec")),
        stages.one_blas_thread(),
    ):
        run = Run.begin(str(context.flow_run.id))
        try:
            study = _prepare(crew, job, source, schema, unattended)
            if unattended and (earlier := history.selection_of(job.fingerprint(), study.source.fingerprint)):
                return endings.unchanged(earlier)
            record, succession = _choose(crew, study, history, run)
        except Refused as refusal:
            record, succession = refusal.record.model_copy(update={"run": run}), None
            if (unattended or context.flow_run.run_count > 1) and (earlier := history.same_refusal(record)):
                return endings.unchanged(earlier)
        return endings.decided(record, _leave(crew, record, succession, history, Origin.of(job, source)))


def _prepare(crew: Crew, spec: Spec, source: Any, schema: Any, unattended: bool) -> stages.Study:
    table = None
    try:
        progress.begin("Reading the data")
        table = crew.do(tasks.read, spec, source, schema)
        progress.begin("Checking the red lines")
        return crew.do(tasks.validate, spec, table, schema)
    except (DataError, SpecError) as error:
        if unattended:  # nobody reads the terminal, so the error gets a report and an event
            raise Refused(refusal_for(spec, table, error)) from None
        raise


def _choose(crew: Crew, study: stages.Study, history: History, run: Run) -> tuple[Record, Succession]:
    history.previous()  # a damaged history should stop the run before the long work, not after it
    progress.begin("Lining up the candidates")
    lineup = crew.do(tasks.line_up, study)
    fits, losses = crew.spread(
        "Criteria and cross-validation",
        study,
        (tasks.criteria, stages.criteria_batches(study, lineup)),
        (tasks.cross_validate, stages.cv_batches(study, lineup)),
    )
    while shortlist := stages.shortlist_batches(study, lineup, fits, losses):
        losses += crew.spread("Cross-validating the shortlist", study, (tasks.cross_validate, shortlist))[0]
    progress.begin("Deciding")
    decision = crew.do(tasks.decide, study, crew.do(tasks.confirm, study, lineup, fits, losses))
    plans = stages.plan_replays(study, lineup)
    (replays,) = crew.spread("Repeating the choice on parts of the data", study, (tasks.replay, plans))
    progress.begin("Assessing the choice")
    record = crew.do(tasks.build_record, study, decision, crew.do(tasks.assess, study, decision, replays))
    record = record.model_copy(update={"run": run})
    succession = crew.do(tasks.review, study, decision, record, history)
    return record.model_copy(update={"incumbent": succession.incumbent}), succession


def _leave(crew: Crew, record: Record, succession: Succession | None, history: History, origin: Origin) -> StoredRun:
    progress.begin("Writing the reports")
    rendering = crew.do(tasks.render, record, Path(origin.folder))
    if rendering.caveat:
        progress.warn(rendering.caveat)
    stored = crew.do(tasks.store, record, rendering.files, succession, history, origin)
    resuming.forget(history)
    for event in events.outcomes(record, stored.place.location):
        emit_event(event.event, event.resource.root, payload=event.payload)
    crew.do(tasks.publish, record, stored.place.location)
    return stored
