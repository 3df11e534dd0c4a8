"""The summary report of a run under `by`. Every list is bounded, so its size hardly grows with the segments."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from matplotlib.axes import Axes

from prefect_parsimony.production.history.run_folder import segment_report
from prefect_parsimony.reports.branding import if_usable, load_logo, report_spec
from prefect_parsimony.reports.canvas import INK, LINES, THIRD, WHOLE, image
from prefect_parsimony.reports.digits import clip
from prefect_parsimony.reports.forecasts import label_times, paint_ahead
from prefect_parsimony.reports.sandbox import environment
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.planning import Planning, SeriesOutlook
from prefect_parsimony.schema.record.segments import Segment
from prefect_parsimony.schema.segment_names import id_of, option_for

_MOST_LISTED = 100
_MOST_ON_SCREEN = 2_000
_ON_SCREEN = re.compile(r'<table class="grid listing on-screen">.*?</table>', re.DOTALL)
_SMALL = (THIRD[0], 1.05)
_HORIZONS_IN_SMALL = 3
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
        "outlooks": _outlook_plots(record.segments.planning),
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


class OutlookPlot(NamedTuple):
    outlook: SeriesOutlook
    image: str
    miss: float | None
    """The last run's absolute errors, as a share of what happened."""
    inside: int
    """Its forecasts whose intervals held."""


def _outlook_plots(planning: Planning | None) -> list[OutlookPlot]:
    """The total comes first."""
    if planning is None or planning.total is None or not planning.total.series:
        return []
    recent = max(_HORIZONS_IN_SMALL * planning.horizon, 24)
    small = [_plot(each, recent, _SMALL) for each in planning.largest if each.series]
    return [_plot(planning.total, len(planning.total.series), (WHOLE[0], 1.5)), *small]


def _plot(outlook: SeriesOutlook, count: int, size: tuple[float, float]) -> OutlookPlot:
    shown = outlook.series[-count:]

    def paint(axes: Axes) -> None:
        seen = {point.step: point.value for point in shown}
        steps = range(max(min(seen), max(seen) - 3 * count), max(seen) + 1)
        axes.plot(steps, [seen.get(step, math.nan) for step in steps], color=INK, linewidth=0.8)
        paint_ahead(axes, outlook.ahead)
        if last := outlook.last:
            steps_then, values = zip(*((point.step, point.value) for point in last), strict=True)
            axes.plot(steps_then, values, "o--" if len(values) < 4 else "--", color=LINES[1], markersize=2.5)
        if size != _SMALL:
            return label_times(axes, [*shown, *outlook.ahead], 6)
        axes.locator_params("y", nbins=3)
        marked = [shown[len(shown) // 6], shown[-1]] if len(shown) >= count else shown[-1:]
        axes.set_xticks([point.step for point in marked], [point.time[:10] for point in marked])

    due = [(point, point.actual or 0.0) for point in outlook.last]
    total = sum(abs(actual) for _, actual in due)
    miss = sum(abs(point.value - actual) for point, actual in due) / total if total else None
    inside = sum((point.low or 0.0) <= actual <= (point.high or 0.0) for point, actual in due)
    return OutlookPlot(outlook, image(paint, size), miss, inside)


def _grouped(pairs: Sequence[tuple[str, Segment]]) -> list[Group]:
    """The largest first."""
    groups: dict[str, list[Segment]] = {}
    for name, entry in pairs:
        groups.setdefault(name, []).append(entry)
    return sorted((Group(*pair) for pair in groups.items()), key=lambda group: -len(group.entries))
