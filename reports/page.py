"""The report as one HTML file."""

import logging
from collections.abc import Collection
from pathlib import Path
from typing import Any

from jinja2 import Template

from prefect_parsimony.reports.branding import BASE, if_usable, load_logo, load_template, report_spec
from prefect_parsimony.reports.names import ShortNames, described
from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.reports.segments import render_summary
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.record import Record

PAGE_BYTES = 2_000_000
_logger = logging.getLogger(__name__)


def render_html(record: Record, folder: Path | None = None, include: Collection[str] = ()) -> str:
    """The same record gives the same page.

    `folder` is where the paths of the spec's logo and template start, and `include` adds to `report.include`.
    """
    if record.segments:
        return render_summary(record, folder)

    # matplotlib and pandas are slow to load, and the commands that only renew an index need neither.
    from prefect_parsimony.reports import charts, effects, forecasts, measures, plots, survival
    from prefect_parsimony.reports.outline import Outline

    report = report_spec(record)
    template = if_usable(load_template, report.template, folder)
    outline = Outline.of(record, {*report.include, *include, *(template.blocks if template else ())})
    label = ShortNames(record, Wording(report.language))
    wording = Wording(report.language, label.within)
    context = {
        "record": record,
        "report": report,
        "t": wording,
        "outline": outline,
        "charts": charts.draw(record, outline, wording, label),
        "plots": plots.draw(record, outline, wording, label)
        | forecasts.draw(record, wording)
        | survival.draw(record, outline, wording),
        "effects": effects.draw(record, wording),
        "measures": measures.table(record, outline, wording, label),
        "label": label,
        "described": described(record, outline.chosen, wording) if outline.chosen else None,
        "logo": if_usable(load_logo, report.logo, folder),
    }
    if template:
        try:
            return _bounded(template, context)
        except Exception as error:  # the user's template must not cost a finished run its report
            _logger.warning("The report is made without %s, which failed: %s", report.template, error)
    return environment().get_template(BASE).render(context)


def _bounded(template: Template, context: dict[str, Any]) -> str:
    pieces, size = [], 0
    for piece in template.generate(context):
        size += len(piece.encode())
        if size > PAGE_BYTES:
            raise SpecError(f"the page passed {PAGE_BYTES:,} bytes.")
        pieces.append(piece)
    return "".join(pieces)
