"""The flow that scores a batch with the model in force."""

from pathlib import Path
from typing import Any

from prefect.events import Event, emit_event
from prefect.runtime import deployment
from prefect.utilities.annotations import quote

from prefect_parsimony.flows import events, progress, server
from prefect_parsimony.flows.final_states import HELD, for_a_person
from prefect_parsimony.flows.flow_call import conclude, printing_errors, private_flow, reveal
from prefect_parsimony.production.history import History, links
from prefect_parsimony.production.scoring.outcome import Scoring
from prefect_parsimony.reports.index import refresh_index
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.tasks.scoring import score

SCORED = "parsimony.scored"
BATCH_HELD = "parsimony.batch.held"


@private_flow(name="score-model", retries=0, persist_result=False)
def score_model(
    spec: str | Path | Spec | dict[str, Any], source: Any = None, out: str | Path = "runs", force: bool = False
) -> Scoring:
    """Predict or forecast with the model in force, and write the rows to the spec's `scoring.destination`.

    Args:
        spec: The spec's path. From Python, also a Spec or its plain values.
        source: A path or URL that replaces `scoring.source`. From Python, also a DataFrame.
        out: The folder or fsspec URL that holds a folder of runs for each spec.
        force: Write the batch even if its values look broken.
    """
    job = Spec.load(reveal(spec))
    history, deployed = History.of(job.name, reveal(out)), deployment.id is not None
    task: Any = score
    with printing_errors(deployed):
        scoring: Scoring = task(quote(job), quote(history), quote(reveal(source)), force, progress.begin)
    for warning in scoring.warnings:
        progress.warn(warning)
    if is_told := server.answers():
        event = _event(scoring, job, history)
        emit_event(event.event, event.resource.root, payload=event.payload)
    else:
        progress.lose_server()
    if scoring.shadow:  # the index shows it to the reviewer
        with history.locked(lambda: progress.begin("Waiting for another run of this spec")):
            for fault in refresh_index(history):
                progress.warn(fault)
    outcome = for_a_person(HELD, scoring.message, scoring, deployed) if scoring.is_held else scoring
    return conclude(outcome, server_lost=not is_told)


def _event(scoring: Scoring, spec: Spec, history: History) -> Event:
    report = links.page_url(spec.report.base_url, spec.name, "index.html")
    facts = {"message": scoring.message, "version": scoring.version, "folder": history.place.location, "report": report}
    if scoring.is_held:
        codes = sorted({hold.code for hold in scoring.holds})
        columns = sorted({hold.column for hold in scoring.holds if hold.column})
        return events.event(BATCH_HELD, spec.name, **facts, codes=codes, columns=columns)
    counts = {"rows": scoring.rows, "blank": scoring.blank, "filled": scoring.filled, "capped": scoring.capped}
    shadow = scoring.shadow.message if scoring.shadow else None
    return events.event(SCORED, spec.name, **facts, **counts, destination=scoring.destination, shadow=shadow)
