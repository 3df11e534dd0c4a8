"""The charts of the chosen model: its coefficients, its drivers and its accuracy."""

import math
import re
from collections.abc import Callable

from prefect_parsimony.reports.charts.geometry import Chart, Panel, Row, Value, bars, column, shares
from prefect_parsimony.reports.digits import ABSENT, change, clip, fixed, number, p_value, ratio, share
from prefect_parsimony.reports.names import driver_name
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.summary import ON_PAGE_ONE
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.formula.spelling import plain
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.explanation import Ratios
from prefect_parsimony.schema.record.trust import LEVEL, Coefficient, Interval

DRIVERS = 12
COEFFICIENTS = 40
_OF_A_SMOOTH = re.compile(r"s\(.*\)\[\d+\]")


def coefficients(record: Record, t: Wording) -> Chart | None:
    """With their intervals, which come from the same fit or, after a choice, from a refit on the holdout."""
    every = record.model.coefficients if record.model else []
    if not every:
        return None
    largest = {entry.term for entry in sorted(every, key=lambda entry: -_size(entry))[:COEFFICIENTS]}
    shown, ratios = [entry for entry in every if entry.term in largest], _ratios(record)
    panels = [column(t("axis.estimate"), [number(entry.estimate) for entry in shown])]
    if ratios:
        texts = [_ratio(ratios, ratios.values.get(entry.term)) for entry in shown]
        panels.append(column(t(f"ratio.{ratios.kind}.title"), texts))
    sizes = [Value(c.standardised, number(c.standardised, digits=3)) if c.standardised else None for c in shown]
    if intervals := _intervals(record, [entry.term for entry in shown], t):
        panels += intervals
    elif any(sizes):
        panels.append(bars(t("axis.standardised"), sizes, line=0))
    return Chart([Row(clip(plain(entry.term), 80)) for entry in shown], panels, len(every) - len(shown))


def _intervals(record: Record, terms: list[str], t: Wording) -> list[Panel]:
    holdout, own = record.holdout, record.explanation and record.explanation.intervals
    by_term = {entry.term: entry for entry in (own.coefficients if own else holdout.coefficients if holdout else [])}
    if by_term.keys().isdisjoint(terms):
        return []
    level, ratios = share(holdout.level if holdout and not own else LEVEL), _ratios(record)
    columns: dict[str, Callable[[Interval], str]] = {}
    if not own:
        columns[t("axis.holdout_estimate")] = lambda each: number(each.estimate, each.se)
    columns[t("axis.interval", level=level)] = lambda each: (
        f"{number(each.low, each.se)} … {number(each.high, each.se)}"
    )
    if ratios and own:
        columns[t(f"ratio.{ratios.kind}.range")] = lambda each: _ratio_range(ratios, each)
    columns[t("axis.p_value")] = lambda each: p_value(each.p_value)
    return [
        column(title, [show(by_term[term]) if term in by_term else ABSENT for term in terms])
        for title, show in columns.items()
    ]


def in_force(record: Record, t: Wording) -> Chart | None:
    """Without the weights of a smooth's basis, which the chosen model's table leaves out too."""
    stored = (record.incumbent and record.incumbent.coefficients) or {}
    every = [(term, estimate) for term, estimate in stored.items() if not _OF_A_SMOOTH.fullmatch(term)]
    if not every:
        return None
    shown = every[:COEFFICIENTS]
    panel = column(t("axis.estimate"), [number(estimate) for _, estimate in shown])
    return Chart([Row(clip(plain(term), 80)) for term, _ in shown], [panel], len(every) - len(shown))


def drivers(record: Record, t: Wording) -> Chart | None:
    found = record.explanation and record.explanation.drivers
    kept = record.stability.columns if record.stability and len(record.candidates) > 1 else {}
    if not found or len(found.columns) <= (1 if kept else ON_PAGE_ONE):
        return None
    shown = found.columns[:DRIVERS]
    panels = [shares(t("axis.importance_share"), [entry.share for entry in shown])]
    if kept:
        panels.append(shares(t("axis.kept_in"), [kept.get(entry.column) for entry in shown]))
    return Chart([Row(driver_name(entry, t)) for entry in shown], panels, len(found.columns) - len(shown))


def bands(outline: Outline, t: Wording) -> Chart | None:
    accuracy = outline.accuracy
    if not accuracy or not accuracy.total or len(accuracy.bands) < 2:
        return None
    shown = [*reversed(accuracy.bands), accuracy.total]
    notes = {0: t("accuracy.highest"), len(accuracy.bands) - 1: t("accuracy.lowest")}
    rows = [Row(str(place + 1), notes.get(place, "")) for place in range(len(accuracy.bands))]
    decimals = 0 if accuracy.total.expected > 5_000 else 1 if accuracy.total.expected > 5 else 4
    columns = {
        "rows": [fixed(band.rows) for band in shown],
        "actual": [fixed(band.actual, decimals if band.actual % 1 else 0) for band in shown],
        "expected": [fixed(band.expected, decimals) for band in shown],
        "actual_expected": [fixed(band.actual / band.expected if band.expected > 0 else None, 2) for band in shown],
    }
    lifts = bars(t("axis.lift"), [Value(band.lift, fixed(band.lift, 2)) for band in shown], line=1)
    panels = [*(column(t(f"axis.{name}"), texts) for name, texts in columns.items()), lifts]
    return Chart([*rows, Row(t("accuracy.all"), kind="yardstick")], panels)


def _ratios(record: Record) -> Ratios | None:
    return record.explanation.ratios if record.explanation else None


def _ratio(ratios: Ratios, value: float | None) -> str:
    return change(value) if ratios.kind == "percent" else ratio(value)


def _ratio_range(ratios: Ratios, interval: Interval) -> str:
    if interval.term not in ratios.values or max(abs(interval.low), abs(interval.high)) > 700:
        return ABSENT
    return f"{_ratio(ratios, math.exp(interval.low))} … {_ratio(ratios, math.exp(interval.high))}"


def _size(entry: Coefficient) -> float:
    return math.inf if entry.standardised is None else abs(entry.standardised)
