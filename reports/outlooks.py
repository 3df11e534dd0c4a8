"""The plots of a panel's forecasts, for the summary report."""

import math
from typing import NamedTuple

from matplotlib.axes import Axes

from prefect_parsimony.reports.canvas import INK, LINES, THIRD, WHOLE, image
from prefect_parsimony.reports.forecasts import label_times, paint_ahead
from prefect_parsimony.schema.record.planning import Planning, SeriesOutlook

_SMALL = (THIRD[0], 1.05)
_HORIZONS_IN_SMALL = 3


class OutlookPlot(NamedTuple):
    outlook: SeriesOutlook
    image: str
    miss: float | None
    """The last run's absolute errors, as a share of what happened."""
    inside: int
    """Its forecasts whose intervals held."""


def draw(planning: Planning) -> list[OutlookPlot]:
    """The total comes first."""
    if planning.total is None or not planning.total.series:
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
