"""The flow that watches the models between selections."""

from pathlib import Path
from typing import Any

from prefect.events import Event, emit_event
from prefect.runtime import deployment
from prefect.utilities.annotations import quote

from prefect_parsimony.flows import events, progress, server
from prefect_parsimony.flows.final_states import for_a_person
from prefect_parsimony.flows.flow_call import conclude, printing_errors, private_flow, reveal
from prefect_parsimony.production.history import History, links
from prefect_parsimony.production.monitoring.looks import Look, last_look, note_look
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.tasks.monitoring import monitor

DEGRADED = "Degraded"
_MOST_SEGMENTS = 100


@private_flow(name="monitor-model", retries=0, persist_result=False)
def monitor_model(spec: str | Path | Spec | dict[str, Any], source: Any = None, out: str | Path = "runs") -> Look:
    """Measure drift, and compare each version's late outcomes with what its report promised.

    Args:
        spec: The spec's path. From Python, also a Spec or its plain values.
        source: A path or URL that replaces `monitoring.source`. From Python, also a DataFrame.
        out: The folder or fsspec URL that holds a folder of runs for each spec.
    """
    job = Spec.load(reveal(spec))
    history, deployed = History.of(job.name, reveal(out)), deployment.id is not None
    task: Any = monitor
    progress.begin("Looking at the scores and the outcomes")
    with printing_errors(deployed):
        look: Look = task(quote(job), quote(history), quote(reveal(source)))
    for warning in look.warnings:
        progress.warn(warning)
    is_told = server.answers()
    if look.version:
        look = _publish(look, job, history, can_send=is_told)
    if not is_told:
        progress.lose_server()
    outcome = for_a_person(DEGRADED, look.message, look, deployed) if look.is_degraded else look
    return conclude(outcome, server_lost=not is_told)


def _publish(look: Look, spec: Spec, history: History, *, can_send: bool) -> Look:
    """Under the lock, so that two looks at once send an alarm once. One that could not be sent waits for the next."""
    with history.locked(lambda: progress.begin("Waiting for a run of this spec")):
        before = last_look(history.place) or Look(at=look.at)
        sent = before.announced
        if can_send:
            for event in events.as_one_outcome(_news(look, before, spec, history)):
                emit_event(event.event, event.resource.root, payload=event.payload)
            sent = list(dict.fromkeys([*sent, *(each.key for each in look.degraded)]))
        note_look(history.place, look := look.model_copy(update={"announced": sent}))
        for fault in refresh_index(history):
            progress.warn(fault)
    return look


def _news(look: Look, before: Look, spec: Spec, history: History) -> list[Event]:
    report = links.page_url(spec.report.base_url, spec.name, "index.html")
    shared, news = {"version": look.version, "folder": history.place.location, "report": report}, []
    if worse := [each for each in look.degraded if each.key not in before.announced]:
        facts: dict[str, Any] = {"causes": sorted({cause for each in worse for cause in each.causes})}
        facts["rows"] = sum(each.rows for each in worse)
        if look.by:
            segments, versions = map(list, zip(*(each.key for each in worse[:_MOST_SEGMENTS]), strict=True))
            facts |= {"by": look.by, "count": len(worse), "segments": segments, "versions": versions}
        news.append(events.event(events.DEGRADED, spec.name, message=look.message, **shared, **facts))
    if set(look.drifted) - set(before.drifted) or look.predictions_drifted > before.predictions_drifted:
        facts = {"columns": look.drifted, "predictions": look.predictions_drifted}
        news.append(events.event(events.DRIFT, spec.name, message=look.drift_message, **shared, **facts))
    return news
