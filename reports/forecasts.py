"""The plots of a forecast. Each is None where the record has nothing for it."""

import math
import re
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from prefect_parsimony.reports.canvas import ACCENT, BAND, DASHES, GREY, INK, LINES, WHOLE, image
from prefect_parsimony.reports.digits import clip, share
from prefect_parsimony.reports.plots import Plot, line_key
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.forecast import Ahead, Forecast, LastForecast, Misses, Observed

_MARKED = 30


def draw(record: Record, t: Wording) -> dict[str, Plot | None]:
    forecast, last = record.forecast, record.incumbent.last_forecast if record.incumbent else None
    response = clip(record.response.name, 50)
    return {
        "series": _series(forecast, response, t) if forecast and forecast.series else None,
        "by_step": _by_step(forecast, t) if forecast and len(forecast.by_step) > 1 else None,
        "by_origin": _by_origin(forecast, t) if forecast and len(forecast.by_origin) > 1 else None,
        "autocorrelation": _autocorrelation(forecast, t) if forecast and forecast.autocorrelation else None,
        "last_forecast": _last(last, response, t) if last and last.points else None,
    }


def _series(forecast: Forecast, response: str, t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        seen = {point.step: point.value for point in forecast.series}
        # A gap breaks the line, unless the times are too far apart to be a series with gaps.
        steps = range(min(seen), max(seen) + 1) if max(seen) - min(seen) < 3 * len(seen) else list(seen)
        axes.plot(steps, [seen.get(step, math.nan) for step in steps], color=INK, linewidth=0.8)
        paint_ahead(axes, forecast.ahead)
        label_times(axes, [*forecast.series, *forecast.ahead], 6)

    key = [("line-ink", t("key.actual")), *_ahead_key(forecast.ahead, forecast.level, t)]
    return Plot(image(paint, WHOLE), "", response, key)


def _last(last: LastForecast, response: str, t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        paint_ahead(axes, last.points)
        known = [point for point in last.points if point.actual is not None]
        axes.plot([point.step for point in known], [point.actual or 0 for point in known], "o", color=INK, ms=3)
        label_times(axes, last.points, 3)

    return Plot(image(paint), "", response, [("dot", t("key.actual")), *_ahead_key(last.points, last.level, t)])


def paint_ahead(axes: Axes, points: Sequence[Ahead]) -> None:
    ends = [(each.step, each.low, each.high) for each in points if each.low is not None and each.high is not None]
    if len(ends) > 1:
        times, lows, highs = zip(*ends, strict=True)
        axes.fill_between(times, lows, highs, color=BAND, linewidth=0)
    elif ends:
        axes.vlines(*ends[0], color=BAND, linewidth=5)
    steps, values = [each.step for each in points], [each.value for each in points]
    axes.plot(steps, values, "o-" if len(points) < 4 else "-", color=ACCENT, linewidth=1.5, markersize=3)


def _ahead_key(points: Sequence[Ahead], level: float, t: Wording) -> list[tuple[str, str]]:
    key: list[tuple[str, str]] = [("line-0", t("key.forecast"))] if points else []
    if any(each.low is not None for each in points):
        key.append(("band", t("key.interval", level=share(level))))
    return key


def label_times(axes: Axes, points: Sequence[Observed], most: int) -> None:
    """The starts of years or of months, if there are enough of them."""
    times = {point.step: point.time for point in points}
    for ending in ("-01-01", "-01"):
        if (
            len(starts := {step: time.removesuffix(ending) for step, time in times.items() if time.endswith(ending)})
            > 2
        ):
            return _labelled(axes, starts, most + 2)
    return _labelled(axes, times, most)


def _labelled(axes: Axes, times: dict[int, str], most: int) -> None:
    """The times are dates or numbers as the record spells them, and so no user's text."""
    every = math.ceil(len(times) / most)
    shown = list(times)[min(every // 3, len(times) - 1) :: every]
    labels = [re.sub(r"^(\d{4}\.\d\d)\d+$", r"\1", times[place])[:16] for place in shown]  # a month is 0.08 years
    axes.set_xticks(shown, labels, parse_math=False)


def _by_step(forecast: Forecast, t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        _misses(axes, forecast.by_step)
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))

    return Plot(image(paint), t("axis.step"), t("axis.miss"), _misses_key(forecast.misses, t))


def _by_origin(forecast: Forecast, t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        _misses(axes, dict(enumerate(forecast.by_origin.values())))
        _labelled(axes, dict(enumerate(forecast.by_origin)), 3)

    return Plot(image(paint), t("axis.origin"), t("axis.miss"), _misses_key(forecast.misses, t))


def _misses(axes: Axes, misses: dict[int, Misses]) -> None:
    for place, name in enumerate(("model", "last_value", "last_season")):
        if known := {at: value for at, each in misses.items() if (value := getattr(each, name)) is not None}:
            marker, width = "o" if len(known) <= _MARKED else "", 1 if place else 1.8
            axes.plot(
                *zip(*known.items(), strict=True), marker=marker, ms=2.5, c=LINES[place], ls=DASHES[place], lw=width
            )
    axes.set_ylim(bottom=0)


def _misses_key(misses: Misses, t: Wording) -> list[tuple[str, str]]:
    names = ("model", "last_value") if misses.last_season is None else ("model", "last_value", "last_season")
    return line_key([t.name("key", name) for name in names])


def _autocorrelation(forecast: Forecast, t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        limit, values = forecast.autocorrelation_limit or 0, forecast.autocorrelation
        axes.axhspan(-limit, limit, color=BAND, linewidth=0)
        axes.axhline(0, color=GREY, linewidth=0.6)
        stems = [point for lag, value in enumerate(values, 1) for point in ((lag, 0), (lag, value), (lag, math.nan))]
        axes.plot(*zip(*stems, strict=True), color=ACCENT, linewidth=1.8, solid_capstyle="butt")
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))

    return Plot(image(paint), t("axis.lag"), t("axis.autocorrelation"), [("band", t("key.chance"))])
