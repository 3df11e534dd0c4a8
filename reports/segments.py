"""The summary report of a run under `by`. Every list is bounded, so its size hardly grows with the segments."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from prefect_parsimony.production.history.run_folder import segment_report
from prefect_parsimony.reports.branding import if_usable, load_logo, report_spec
from prefect_parsimony.reports.digits import clip
from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.planning import Planning
from prefect_parsimony.schema.record.segments import Segment
from prefect_parsimony.schema.segment_names import id_of, option_for

_MOST_LISTED = 100
_MOST_ON_SCREEN = 2_000
_ON_SCREEN = re.compile(r'<table class="grid listing on-screen">.*?</table>', re.DOTALL)
_BINS = 12  # of a tenth each; the last takes all beyond


@dataclass(frozen=True)
class Group:
    name: str
    entries: list[Segment]

    @property
    def ratio(self) -> float | None:
        ratios = [entry.ratio for entry in self.entries if entry.ratio is not None]
        return median(ratios) if ratios else None


def render_summary(record: Record, folder: Path | None = None) -> str:
    assert record.segments is not None
    report, entries = report_spec(record), record.segments.entries
    ratios = {entry.label: entry.ratio for entry in entries if entry.ratio is not None}
    bins = Counter(min(int(10 * ratio), _BINS - 1) for ratio in ratios.values())
    context = {
        "record": record,
        "report": report,
        "t": Wording(report.language),
        "logo": if_usable(load_logo, report.logo, folder),
        "tally": record.segments.tally(),
        "entries": entries,
        "planning": record.segments.planning,
        "outlooks": _outlook_plots(record.segments.planning) if record.segments.planning else [],
        "ratios": ratios,
        "bins": [bins[at] for at in range(_BINS)],
        "choices": _grouped([(entry.chosen, entry) for entry in entries if entry.chosen]),
        "warnings": _grouped([(code, entry) for entry in entries for code in entry.warnings]),
        "waiting": sorted((entry for entry in entries if entry.pending), key=lambda entry: entry.action != "hold"),
        "failed": [entry for entry in entries if entry.failed or entry.status == "absent"],
        "weak": sorted((entry for entry in entries if entry.no_better), key=lambda entry: -(entry.ratio or 0.0)),
        "most": _MOST_LISTED,
        "most_on_screen": _MOST_ON_SCREEN,
        "id_of": partial(id_of, key=record.segments.key),
        "report_of": partial(segment_report, key=record.segments.key),
        "option_for": partial(option_for, key=record.segments.key),
    }
    return environment().get_template("segments/report.html").render(context)


def for_paper(html: str) -> str:
    """Without the table that only a screen shows, which would still cost the PDF its time and memory."""
    return _ON_SCREEN.sub("", html)


def titled_for(record: Record, label: str) -> Record:
    """A segment's record, whose report names the segment in its title."""
    spec = record.spec or {}
    report = spec.get("report", {})
    title = f"{clip(report.get('title') or record.name, 50)} · {clip(spec.get('by'), 20)} {clip(label, 35)}"
    return record.model_copy(update={"spec": spec | {"report": report | {"title": title}}})


def waiting_records(record: Record) -> Iterator[tuple[str, Record]]:
    """Of the segments whose models wait, each with the name of the report to which the summary links."""
    if segments := record.segments:
        for label in (entry.label for entry in segments.entries if entry.pending):
            yield segment_report(label, segments.key), titled_for(segments.record(label), label)


def _outlook_plots(planning: Planning) -> Sequence[object]:
    from prefect_parsimony.reports import outlooks  # matplotlib is slow to load

    return outlooks.draw(planning)


def _grouped(pairs: Sequence[tuple[str, Segment]]) -> list[Group]:
    """The largest first."""
    groups: dict[str, list[Segment]] = {}
    for name, entry in pairs:
        groups.setdefault(name, []).append(entry)
    return sorted((Group(*pair) for pair in groups.items()), key=lambda group: -len(group.entries))
