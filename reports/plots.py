"""The plots of one quantity against another. Each is None where the record has nothing for it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.ticker import FixedLocator, MaxNLocator, NullLocator, StrMethodFormatter

from prefect_parsimony.data.targets import target_of
from prefect_parsimony.reports.canvas import ACCENT, BAND, DASHES, GREY, HALF, INK, LINES, THIRD, image, in_percent
from prefect_parsimony.reports.digits import clip
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.trust import Bin, Curves, Diagnostics

POINTS = 300
SIZES = 100
Size = tuple[float, float]


@dataclass(frozen=True)
class Plot:
    image: str
    x: str
    y: str
    key: Sequence[tuple[str, str]] = ()
    """Pairs of a class in charts.css and what it marks."""


def draw(record: Record, outline: Outline, t: Wording, label: ShortNames) -> dict[str, Plot | None]:
    diagnostics = record.model.diagnostics if record.model else Diagnostics()
    curves = record.model.curves if record.model else None
    has_misses = "misfit" in target_of(record.response).measures  # otherwise calibration says more than residuals do
    residuals = diagnostics.residuals if has_misses or not diagnostics.calibration else []
    ranking, classes = (outline.accuracy.ranking, outline.accuracy.classification) if outline.accuracy else (None, None)
    calibration = outline.accuracy.calibration if outline.accuracy else diagnostics.calibration
    quantiles = diagnostics.quantiles if residuals else []
    size = THIRD if calibration and residuals and quantiles else HALF
    return {
        "roc": _roc(ranking.roc, t) if ranking else None,
        "by_class": _by_class(classes.calibration, record.response.classes, t) if classes else None,
        "criteria": _criteria(record, outline, t) if outline.is_contest else None,
        "losses": _losses(record, outline, t) if outline.is_contest else None,
        "curves": _curves(curves, record.response.name, t, label) if curves and curves.fitted else None,
        "calibration": _calibration(calibration, t, size) if calibration else None,
        "residuals": _residuals(residuals, t, size) if residuals else None,
        "quantiles": _quantiles(quantiles, t, size) if quantiles else None,
    }


def _criteria(record: Record, outline: Outline, t: Wording) -> Plot | None:
    step = record.steps and record.steps.delta
    points = [(entry.k or 0, entry.delta, entry) for entry in _plotted(outline) if entry.delta is not None]
    if not step or len(points) < 2:
        return None
    top = max(2 * step.cutoff, *(delta for _, delta, _ in points))
    compressed = top > 20

    def paint(axes: Axes) -> None:
        axes.axhspan(0, step.cutoff, color=BAND, linewidth=0)
        _candidates(axes, points, record.chosen)
        if compressed:
            powers = range(1, math.ceil(math.log10(top)) + 1, math.ceil(math.log10(top) / 4))
            axes.set_yscale("symlog", linthresh=10, linscale=2)
            axes.yaxis.set_major_locator(FixedLocator([0, 2, 4, *(10.0**power for power in powers)]))
            axes.yaxis.set_minor_locator(NullLocator())
            axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.set_ylim(-min(top, 15) / 20, top * (1.6 if compressed else 1.08))

    key = [("chosen", t("chosen")), ("dot", t("key.others")), ("band", t("key.delta_band"))]
    y = t("axis.delta_compressed" if compressed else "axis.delta", criterion=outline.criterion)
    return Plot(image(paint), t("axis.k"), y, key)


def _losses(record: Record, outline: Outline, t: Wording) -> Plot | None:
    step = record.steps and record.steps.one_se
    scored = [(entry, entry.cv) for entry in _plotted(outline) if entry.cv]
    if not step or not record.cv or len(scored) < 2:
        return None
    by_size = any(entry.k for entry, _ in scored)
    if by_size:
        last = max(entry.k or 0 for entry, _ in scored)
        beside = last + max(1, round(last / 8))
        places = [beside if entry.k is None else entry.k for entry, _ in scored]
    else:
        order = {entry.name: position for position, entry in enumerate(record.candidates, 1)}
        places = [order[entry.name] for entry, _ in scored]
    own = outline.chosen.cv.mean if outline.chosen and outline.chosen.cv else step.loss
    means = sorted(cv.mean for _, cv in scored)
    ceiling = max(step.loss + 8 * step.se, own, means[1] if means[1] < 100 * abs(step.loss) else own)
    room = step.se or abs(ceiling) / 10 or 1
    top = max([step.limit, *(mean for mean in means if mean <= ceiling)]) + 1.5 * room
    points = [(place, cv.mean, entry) for place, (entry, cv) in zip(places, scored, strict=True)]
    beyond = sorted({place for place, mean, _ in points if mean > top})

    def paint(axes: Axes) -> None:
        bottom = step.loss - 1.5 * room
        axes.axhspan(step.loss, step.limit, color=BAND, linewidth=0)
        within = [point for point in points if point[1] <= top]
        if len(points) <= 20:
            for place, mean, entry in within:
                se = entry.cv.se if entry.cv else 0
                axes.plot([place, place], [max(mean - se, bottom), min(mean + se, top)], color=GREY, linewidth=0.7)
        axes.plot(beyond, [top] * len(beyond), "^", color=GREY, clip_on=False)
        _candidates(axes, within, record.chosen)
        if by_size and beside in places:
            ticks = [tick for tick in axes.get_xticks() if min(places) <= tick <= last]
            axes.set_xticks([*ticks, beside], [*(f"{tick:.0f}" for tick in ticks), ""])
        axes.set_ylim(bottom, top)

    key = [("chosen", t("chosen")), ("dot", t("key.others")), ("band", t("key.one_se_band"))]
    if beyond:
        key.append(("above", t("key.beyond")))
    x = t("axis.position" if not by_size else "axis.k_or_estimator" if beside in places else "axis.k")
    return Plot(image(paint), x, t("axis.cv_of", loss=t.name("loss", record.cv.loss)), key)


def _curves(curves: Curves, response: str, t: Wording, label: ShortNames) -> Plot:
    fitted = curves.fitted[: len(LINES)]

    def paint(axes: Axes) -> None:
        axes.plot([each.x for each in curves.observed], [each.y for each in curves.observed], "o", color=GREY, ms=3)
        for position, curve in enumerate(fitted):
            values = [math.nan if value is None else value for value in curve.y]
            look = {"color": LINES[position], "linestyle": DASHES[position], "zorder": 9 - position}
            axes.plot(curves.x, values, linewidth=1 if position else 1.8, **look)  # type: ignore[arg-type]
            if position == 0:  # a wild rival leaves the frame; it does not stretch it
                axes.margins(y=0.15)
                axes.set_ylim(axes.get_ylim())

    key = line_key([label(curve.name) for curve in fitted])
    return Plot(image(paint), clip(curves.predictor, 50), clip(response, 50), [*key, ("dot", t("key.observed"))])


def _calibration(bins: list[Bin], t: Wording, size: Size) -> Plot:
    def paint(axes: Axes) -> None:
        _diagonal(axes, [each.x for each in bins])
        axes.plot([each.x for each in bins], [each.y for each in bins], "o", color=ACCENT)

    return Plot(image(paint, size), t("axis.predicted"), t("axis.observed"))


def _roc(points: list[tuple[float, float]], t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        _diagonal(axes, [0, 1])
        axes.plot(*zip(*points, strict=True), color=ACCENT, linewidth=1.8)
        in_percent(axes.xaxis, axes.yaxis)

    return Plot(image(paint), t("axis.false_alarms"), t("axis.caught"))


def _by_class(classes: list[list[Bin]], labels: list[str], t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        _diagonal(axes, [0, 1])
        for bins, colour, dashes in zip(classes, LINES, DASHES, strict=False):
            axes.plot([each.x for each in bins], [each.y for each in bins], "o", ms=2.5, color=colour, ls=dashes)
        in_percent(axes.xaxis, axes.yaxis)

    return Plot(image(paint), t("axis.predicted"), t("axis.observed"), line_key(labels))


def line_key(labels: Sequence[str]) -> list[tuple[str, str]]:
    return [(f"line-{position}", clip(label, 50)) for position, label in enumerate(labels[: len(LINES)])]


def _residuals(bins: list[Bin], t: Wording, size: Size) -> Plot:
    def paint(axes: Axes) -> None:
        axes.axhline(0, color=GREY, linestyle="dashed", linewidth=0.7)
        x, y, spread = zip(*((each.x, each.y, each.sd) for each in bins), strict=True)
        axes.errorbar(x, y, spread, fmt="o", color=ACCENT, ecolor=GREY, elinewidth=0.7)

    return Plot(image(paint, size), t("axis.fitted"), t("axis.residual"))


def _quantiles(pairs: list[tuple[float, float]], t: Wording, size: Size) -> Plot:
    def paint(axes: Axes) -> None:
        normal, seen = zip(*pairs, strict=True)
        _diagonal(axes, normal)
        axes.plot(normal, seen, "o", color=ACCENT, markersize=2.5)

    return Plot(image(paint, size), t("axis.normal"), t("axis.quantile_residual"))


def _plotted(outline: Outline) -> list[Candidate]:
    """The leading candidates, and the best of every size."""
    best_of_size = {entry.k and round(entry.k): entry for entry in reversed(outline.scored)}
    sizes = sorted(best_of_size, key=lambda k: k or 0)[:SIZES]
    shown = [*outline.listed, *outline.scored[:POINTS], *(best_of_size[k] for k in sizes)]
    return list({entry.name: entry for entry in shown}.values())


def _candidates(axes: Axes, points: Sequence[tuple[float, float, Candidate]], chosen: str | None) -> None:
    others = [(x, y) for x, y, entry in points if entry.name != chosen]
    crowded = len(others) > 40
    if others:
        axes.plot(*zip(*others, strict=True), "o", color=GREY if crowded else INK, ms=2.5 if crowded else 3.5, mew=0)
    for x, y, entry in points:
        if entry.name == chosen:
            axes.plot(x, y, "D", color=ACCENT, markersize=7, markeredgecolor="white", markeredgewidth=0.8, zorder=9)
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _diagonal(axes: Axes, along: Sequence[float]) -> None:
    ends = [min(along), max(along)]
    axes.plot(ends, ends, color=GREY, linestyle="dashed", linewidth=0.7)
