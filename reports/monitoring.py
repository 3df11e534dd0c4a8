"""What the index shows of the latest look: its figures in words, and its plots over the batches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from prefect_parsimony.production.monitoring.looks import Cause, Look, VersionCheck
from prefect_parsimony.reports import digits

_MOST_VERSIONS = 25


class Dot(NamedTuple):
    """In percent of a box, from its top left corner."""

    x: float
    y: float
    at: datetime
    text: str


@dataclass(frozen=True)
class MonitoringPlot:
    name: str
    lines: list[list[Dot]]
    rule: float | None
    """The height of the level to compare with."""
    scale: list[tuple[float, str]]
    """Heights and their labels."""
    first: datetime
    last: datetime


def listed(look: Look) -> list[VersionCheck]:
    """Those in force lead, and among them those that have got worse."""
    return sorted(look.versions, key=lambda each: (not each.in_force, not (each.in_force and each.causes)))[
        :_MOST_VERSIONS
    ]


def figures(check: VersionCheck) -> dict[Cause, tuple[str, str]]:
    """What was found and what was promised. A squared error goes by its root, as in the report."""
    shown = {}
    for cause, each in check.comparisons.items():
        if each.found is None or each.promised is None:
            continue
        power = 0.5 if cause == "loss" and check.loss == "squared_error" else 1
        write = _percent if cause == "coverage" else _number
        shown[cause] = write(each.found**power), write(each.promised**power)
    return shown


def plots(look: Look) -> list[MonitoringPlot]:
    def of_periods(name: str) -> list[tuple[datetime, float | None]]:
        return [(each.scored_at, getattr(each, name)) for each in look.periods]

    drift = [[(each.scored_at, getattr(each, name)) for each in look.drift] for name in ("inputs", "predictions")]
    found = (
        _plot("loss", [of_periods("ratio")], lambda value: f"{digits.number(value, digits=3)}×", rule=1, floor=0),
        _plot("calibration", [of_periods("actual"), of_periods("predicted")], _number),
        _plot("coverage", [of_periods("coverage")], _percent, rule=look.level, ceiling=1),
        _plot("drift", drift, lambda value: digits.fixed(value, 2), rule=0.2, floor=0),
    )
    return [plot for plot in found if plot]


def _plot(
    name: str,
    series: Sequence[Sequence[tuple[datetime, float | None]]],
    write: Callable[[float], str],
    rule: float | None = None,
    floor: float | None = None,
    ceiling: float | None = None,
) -> MonitoringPlot | None:
    """The series have the same times, which are spaced evenly."""
    if not (values := [value for line in series for _, value in line if value is not None]):
        return None
    reach = [*values, *(each for each in (rule, floor, ceiling) if each is not None)]
    top, bottom, steps = max(reach), min(reach), len(series[0]) - 1

    def height(value: float) -> float:
        return round(100 * (top - value) / (top - bottom), 2) if top > bottom else 50.0

    lines = [
        [
            Dot(round(100 * at / steps, 2) if steps else 50.0, height(value), time, write(value))
            for at, (time, value) in enumerate(line)
            if value is not None
        ]
        for line in series
    ]
    # The rule's label takes the place of one that it would touch.
    marked = [each for each in {top, bottom} if rule is None or abs(height(each) - height(rule)) > 10]
    scale = sorted((height(each), write(each)) for each in (*marked, rule) if each is not None)
    return MonitoringPlot(name, lines, None if rule is None else height(rule), scale, series[0][0][0], series[0][-1][0])


def _number(value: float) -> str:
    return digits.number(value, digits=3 if abs(value) < 10 else 4)


def _percent(value: float) -> str:
    return f"{digits.fixed(100 * value, 1)}%"
