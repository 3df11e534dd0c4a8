"""The tasks that weigh a choice against the model in force, and leave the run folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from prefect_parsimony.production.history import History, Provenance, StoredRun
from prefect_parsimony.production.history.run_folder import HTML, PDF
from prefect_parsimony.production.review import reviewing
from prefect_parsimony.production.review.previous import Previous
from prefect_parsimony.production.storage.files import DECISION, encode
from prefect_parsimony.production.storage.packing import Packed, joined
from prefect_parsimony.reports import PdfUnavailable, render_html, render_pdf, render_worker
from prefect_parsimony.reports.segments import waiting_records
from prefect_parsimony.schema.record import Record
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.study import Study
from prefect_parsimony.tasks.decorator import stage_task


@dataclass(frozen=True)
class Rendering:
    files: Mapping[str, bytes]
    """decision.json, report.html and report.pdf, and under `by` the report of each segment whose model waits."""
    caveat: str | None = None
    """Why there is no PDF, and what to install."""


@stage_task
def review(study: Study, decision: Decision, record: Record, previous: Previous | None) -> reviewing.Review:
    """Keep or replace the model in force, and refit whichever serves."""
    return reviewing.review(study, decision, record, previous)


@stage_task
def render(record: Record, folder: Path | None = None) -> Rendering:
    """The record as JSON, HTML and PDF. A logo or template is found from `folder`."""
    decision, waiting = encode(record), Packed()
    for name, segment in waiting_records(record):
        waiting.add({name: render_html(segment, folder=folder).encode()})
    files, caveat = {DECISION: decision}, None
    if pages := render_worker.rendered(record, decision, folder):
        files |= {HTML: pages[0].encode(), PDF: pages[1]}
    else:
        html = render_html(record, folder=folder)
        files[HTML] = html.encode()
        try:
            files[PDF] = render_pdf(html, decision)
        except PdfUnavailable as error:
            caveat = str(error)
    return Rendering(joined(files, waiting) if waiting else files, caveat)


@stage_task
def store(record: Record, files: Mapping[str, bytes], history: History, provenance: Provenance) -> StoredRun:
    """Add the run's folder to the history, whole or not at all."""
    return history.append(record, files, provenance)
