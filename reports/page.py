"""The report as one HTML file."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from jinja2 import Template

from prefect_parsimony.reports.branding import BASE, load_logo, load_template
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.spec import ReportSpec

PAGE_BYTES = 2_000_000
_logger = logging.getLogger(__name__)
Loaded = TypeVar("Loaded")


def render_html(record: Record, folder: Path | None = None) -> str:
    """The same record gives the same page. `folder` is where the paths of the spec's logo and template start."""
    if record.segments:
        from prefect_parsimony.reports.segments import render_summary

        return render_summary(record, folder)

    from prefect_parsimony.reports import charts, effects, forecasts, plots  # they load matplotlib

    report = ReportSpec(**(record.spec or {}).get("report", {}))
    wording, outline = Wording(report.language), Outline.of(record)
    short = ShortNames(record, wording)
    context = {
        "record": record,
        "report": report,
        "t": wording,
        "outline": outline,
        "charts": charts.draw(record, outline, wording, short),
        "plots": plots.draw(record, outline, wording) | forecasts.draw(record, wording),
        "effects": effects.draw(record, wording),
        "short": short,
        "logo": _branding(load_logo, report.logo, folder),
    }
    if template := _branding(load_template, report.template, folder):
        try:
            return _bounded(template, context)
        except Exception as error:  # the user's template must not cost a finished run its report
            _logger.warning("The report is made without %s, which failed: %s", report.template, error)
    return environment().get_template(BASE).render(context)


def load_templates(language: str) -> None:
    """Do now what the first page would have to."""
    from prefect_parsimony.reports import charts, effects, forecasts, plots  # noqa: F401

    Wording(language)
    for name in environment().list_templates(filter_func=lambda name: not name.startswith(("index/", "segments/"))):
        environment().get_template(name)


def _branding(load: Callable[[Path], Loaded], name: str | None, folder: Path | None) -> Loaded | None:
    if not name:
        return None
    if folder is None:
        _logger.warning("The report is made without %s, because the spec's folder is not known.", name)
        return None
    try:
        return load(folder / name)
    except SpecError as error:
        _logger.warning("The report is made without %s. %s", name, error)
        return None


def _bounded(template: Template, context: dict[str, Any]) -> str:
    pieces, size = [], 0
    for piece in template.generate(context):
        size += len(piece.encode())
        if size > PAGE_BYTES:
            raise SpecError(f"the page passed {PAGE_BYTES:,} bytes.")
        pieces.append(piece)
    return "".join(pieces)
