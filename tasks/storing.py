"""The tasks that weigh a choice against the model in force, and leave the run folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from prefect_parsimony.production.history import History, Provenance, StoredRun
from prefect_parsimony.production.history.run_folder import HTML, PDF
from prefect_parsimony.production.review import reviewing
from prefect_parsimony.production.review.previous import Previous
from prefect_parsimony.production.storage.files import DECISION, encode
from prefect_parsimony.reports import PdfUnavailable, render_html, render_pdf, render_worker
from prefect_parsimony.schema.record import Record
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.study import Study
from prefect_parsimony.tasks.decorator import stage_task


@dataclass(frozen=True)
class Rendering:
    files: dict[str, bytes]
    """decision.json, report.html and report.pdf."""
    caveat: str | None = None
    """Why there is no PDF, and what to install."""


@stage_task
def review(study: Study, decision: Decision, record: Record, previous: Previous | None) -> reviewing.Review:
    """Keep or replace the model in force, and refit whichever serves."""
    return reviewing.review(study, decision, record, previous)


@stage_task
def render(record: Record, folder: Path | None = None) -> Rendering:
    """The record as JSON, HTML and PDF. A logo or template is found from `folder`."""
    files = {DECISION: encode(record)}
    if pages := render_worker.rendered(record, files[DECISION], folder):
        return Rendering(files | {HTML: pages[0].encode(), PDF: pages[1]})
    html = render_html(record, folder=folder)
    files[HTML] = html.encode()
    try:
        return Rendering(files | {PDF: render_pdf(html, files[DECISION])})
    except PdfUnavailable as error:
        return Rendering(files, str(error))


@stage_task
def store(record: Record, files: Mapping[str, bytes], history: History, provenance: Provenance) -> StoredRun:
    """Add the run's folder to the history, whole or not at all."""
    return history.append(record, files, provenance)
