"""The charts of the chosen model: its coefficients, its drivers and its accuracy."""

import math

from prefect_parsimony.reports.charts.geometry import Chart, Row, Value, bars, column, shares
from prefect_parsimony.reports.digits import ABSENT, amount, change, clip, fixed, number, p_value, ratio, score, share
from prefect_parsimony.reports.names import driver_name
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.explanation import Ratios
from prefect_parsimony.schema.record.trust import LEVEL, Coefficient, Interval

DRIVERS = 15
COEFFICIENTS = 40


def coefficients(record: Record, outline: Outline, t: Wording) -> Chart | None:
    every = record.model.coefficients if record.model else []
    if not every:
        return None
    largest = sorted(every, key=lambda entry: -_size(entry))[:COEFFICIENTS]
    shown = [entry for entry in every if entry in largest]
    panels = [column(t("axis.estimate"), [number(entry.estimate) for entry in shown])]
    if ratios := _ratios(record):
        texts = [_ratio(ratios, ratios.values.get(entry.term)) for entry in shown]
        panels.append(column(t(f"ratio.{ratios.kind}.title"), texts))
    if averaged := {entry.term: entry for entry in outline.averaged}:
        panels.append(column(t("axis.averaged"), [_averaged(averaged.get(entry.term)) for entry in shown]))
    sizes = [Value(c.standardised, number(c.standardised, digits=3)) if c.standardised else None for c in shown]
    if any(sizes):
        panels.append(bars(t("axis.standardised"), sizes, line=0))
    return Chart([Row(clip(entry.term, 120)) for entry in shown], panels, len(every) - len(shown))


def in_force(record: Record, t: Wording) -> Chart | None:
    every = list(((record.incumbent and record.incumbent.coefficients) or {}).items())
    if not every:
        return None
    shown = every[:COEFFICIENTS]
    panel = column(t("axis.estimate"), [number(estimate) for _, estimate in shown])
    return Chart([Row(clip(term, 120)) for term, _ in shown], [panel], len(every) - len(shown))


def intervals(record: Record, t: Wording) -> Chart | None:
    holdout, plain = record.holdout, record.explanation and record.explanation.intervals
    every = plain.coefficients if plain else holdout.coefficients if holdout else []
    if not every:
        return None
    shown, level = every[:COEFFICIENTS], share(holdout.level if holdout and not plain else LEVEL)
    columns = {
        t("axis.estimate" if plain else "axis.holdout_estimate"): [number(entry.estimate, entry.se) for entry in shown],
        t("axis.low", level=level): [number(entry.low, entry.se) for entry in shown],
        t("axis.high", level=level): [number(entry.high, entry.se) for entry in shown],
        t("axis.p_value"): [p_value(entry.p_value) for entry in shown],
    }
    if ratios := _ratios(record):
        columns[t(f"ratio.{ratios.kind}.range")] = [_ratio_range(ratios, entry) for entry in shown]
    panels = [column(title, texts) for title, texts in columns.items()]
    return Chart([Row(clip(entry.term, 120)) for entry in shown], panels, len(every) - len(shown))


def drivers(record: Record, t: Wording) -> Chart | None:
    found = record.explanation and record.explanation.drivers
    if not found or len(found.columns) < 2:
        return None
    shown = found.columns[:DRIVERS]
    rises = column(t("axis.rise"), [amount(entry.rise) for entry in shown])
    parts = shares(t("axis.driver_share"), [entry.share for entry in shown])
    rows = [Row(driver_name(entry, t)) for entry in shown]
    return Chart(rows, [rises, parts], len(found.columns) - len(shown))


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


def _averaged(entry: Coefficient | None) -> str:
    if entry is None or not entry.se:
        return number(entry.estimate if entry else None)
    return score(Score(mean=entry.estimate, se=entry.se))


def _size(entry: Coefficient) -> float:
    return math.inf if entry.standardised is None else abs(entry.standardised)
