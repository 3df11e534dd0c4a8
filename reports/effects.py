"""Each leading predictor's effect: as a sentence for page one, and as a plot or a chart."""

import math
import re
from dataclasses import dataclass
from itertools import pairwise

from markupsafe import Markup
from matplotlib.axes import Axes

from prefect_parsimony.reports.canvas import BAND_EDGE, DASHES, LINES, THIRD, image, in_percent
from prefect_parsimony.reports.charts.geometry import Chart, Row, Scale, Value, bars, column
from prefect_parsimony.reports.digits import amount, clip, percent, share
from prefect_parsimony.reports.names import driver_name, event_name
from prefect_parsimony.reports.outline import predicts_share
from prefect_parsimony.reports.plots import Plot, line_key
from prefect_parsimony.reports.summary import ON_PAGE_ONE
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.labels import spelled
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.explanation import Driver, Effect

_LEAST_SHARE = 0.005
_LONG_TAILS = 4
"""Times the usual values' range."""
_SPREAD = 0.2
"""The part of a plot's height that shows where the rows lie."""


@dataclass(frozen=True)
class Lead:
    name: str
    share: float
    sentence: str


@dataclass(frozen=True)
class Effects:
    leads: list[Lead]
    others: int
    """The drivers that page one leaves out."""
    plots: list[Plot]
    charts: list[tuple[str, Chart]]
    has_tails: bool
    """Records before format 3 have only the usual values."""
    unit: str
    """What the effects are measured in."""
    key: list[tuple[str, str]]


def draw(record: Record, t: Wording) -> Effects | None:
    if not (record.explanation and record.explanation.drivers):
        return None
    drivers, drawing = record.explanation.drivers.columns, _Drawing(record, t)
    effects = [(driver_name(each, t), each.effect) for each in drivers if each.effect]
    shared = [
        mean
        for _, effect in effects
        for curve in (*effect.means, *effect.low, *effect.high)
        for mean in curve[_usual(effect)]
    ]
    leading = [each for each in drivers[:ON_PAGE_ONE] if each.share >= _LEAST_SHARE]
    return Effects(
        leads=[Lead(driver_name(each, t, 44), each.share, drawing.sentence(each)) for each in leading],
        others=len(drivers) - len(leading),
        plots=[drawing.plot(name, effect, shared) for name, effect in effects if effect.x],
        charts=[(name, drawing.chart(effect)) for name, effect in effects if effect.levels],
        has_tails=any(effect.usual for _, effect in effects),
        unit=drawing.unit,
        key=line_key(record.response.classes),
    )


@dataclass(frozen=True)
class _Drawing:
    record: Record
    t: Wording

    @property
    def kind(self) -> str:
        """By which phrases are picked."""
        is_rate = (self.record.spec or {}).get("exposure") and not self.is_share
        return "rate" if is_rate else self.record.response.kind

    @property
    def is_share(self) -> bool:
        return predicts_share(self.record.response)

    @property
    def unit(self) -> Markup:
        return self.t(f"effects.unit.{self.kind}", **self._facts(self.record.response.event))

    def _facts(self, label: str | None) -> dict[str, str]:
        names = {
            "name": self.record.response.name,
            "label": label,
            "time": spelled(times[-1]) if (times := self.record.response.risk_at) else None,
            "exposure": (self.record.spec or {}).get("exposure"),
        }
        return {key: clip(name or 1, 30) for key, name in names.items()}

    def _mean(self, value: float, step: float) -> str:
        return percent(value) if self.is_share else amount(value, step)

    def sentence(self, driver: Driver) -> Markup:
        if (effect := driver.effect) is None:
            if driver.grouping:
                return self.t("effects.grouping")
            is_time = driver.column == (self.record.spec or {}).get("data", {}).get("time")
            return self.t("effects.lagged") if driver.lagged else self.t("effects.time") if is_time else Markup()
        response, whole, usual = self.record.response, effect.means[effect.leading], _usual(effect)
        label = response.classes[effect.leading] if response.classes else event_name(response)
        curve, xs = whole[usual], effect.x[usual]
        lowest, highest, step = curve.index(min(curve)), curve.index(max(curve)), max(curve) - min(curve)
        places = {"first": 0, "last": -1, "lowest": lowest, "highest": highest}
        facts = {name: self._mean(curve[place], step) for name, place in places.items()}
        at = [clip(level, 30) for level in effect.levels] or [_x(x, xs[-1] - xs[0]) for x in xs]
        facts |= {f"at_{name}": at[place] for name, place in places.items()}
        subject = self.t(f"effects.subject.{self.kind}", **self._facts(label))
        shape = "flat" if facts["lowest"] == facts["highest"] else "levels" if effect.levels else effect.shape
        words = [self.t(f"effects.shape.{shape}", subject=subject, **facts)]

        def beyond(mean: float) -> float:
            return max(mean - max(curve), min(curve) - mean)

        def stands_out(mean: float) -> bool:
            """A tail or a gap that moves more than all the usual values do is worth a sentence."""
            return beyond(mean) > step and self._mean(mean, step) not in (facts["lowest"], facts["highest"])

        if stands_out(far := max(whole, key=beyond)):
            at_far = _x(effect.x[whole.index(far)], xs[-1] - xs[0])
            words.append(self.t("effects.tail", at=at_far, mean=self._mean(far, step)))
        if effect.missing is not None and stands_out(effect.missing):
            words.append(self.t("effects.missing", mean=self._mean(effect.missing, step)))
        return Markup(" ").join(words)

    def plot(self, name: str, effect: Effect, shared: list[float]) -> Plot:
        """All span the `shared` means, so that their slopes compare unless a tail needs more room."""
        reach = Scale.around([*shared, *(mean for curve in effect.means for mean in curve)])
        usual, height = _usual(effect), (reach.high - reach.low) * _SPREAD
        axis = _Axis.of(effect)
        xs = list(map(axis.place, effect.x))
        edges = [xs[0], *((before + after) / 2 for before, after in pairwise(xs)), xs[-1]]
        heights = [height * (0.05 + 0.85 * each / max(effect.shares)) if each else 0 for each in effect.shares]

        def paint(axes: Axes) -> None:
            floor = reach.low - height
            axes.stairs([floor + rise for rise in heights], edges, baseline=floor, fill=True, color=BAND_EDGE)
            for low, high, colour in zip(effect.low, effect.high, LINES, strict=False):
                below, above = ([min(max(end, reach.low), reach.high) for end in ends] for ends in (low, high))
                axes.fill_between(xs, below, above, color=colour, alpha=0.16, linewidth=0)
            for curve, colour, dashes in zip(effect.means, LINES, DASHES, strict=False):
                axes.plot(xs, curve, color=colour, linestyle=dashes, linewidth=0.6)
                axes.plot(xs[usual], curve[usual], color=colour, linestyle=dashes, linewidth=1.8)
            axes.set_ylim(reach.low, reach.high)
            ticks = [tick for tick in axes.get_yticks() if reach.low <= tick <= reach.high]
            axes.set_yticks(ticks)
            axes.set_ylim(floor, reach.high)
            if axis.unit:
                marks = axis.marks(effect)
                axes.set_xticks(list(map(axis.place, marks)), [_x(mark, 4 * axis.unit) for mark in marks])
            if self.is_share:
                in_percent(axes.yaxis)

        return Plot(image(paint, THIRD), self.t("effects.compressed", name=name) if axis.unit else name, "")

    def chart(self, effect: Effect) -> Chart:
        """Numbers keep their order, and other labels stand from the highest prediction down."""
        order = list(range(len(effect.levels)))
        if not all(level.isdigit() for level in effect.levels):
            order.sort(key=lambda place: -effect.means[effect.leading][place])
        rows, curves = (
            [Row(clip(effect.levels[at], 60)) for at in order],
            [[own[at] for at in order] for own in effect.means],
        )
        panels = [column(self.t("axis.of_rows"), [share(effect.shares[at]) for at in order])]
        if classes := self.record.response.classes:
            for label, curve in zip(classes[: len(LINES) - 1], curves, strict=False):
                panels.append(column(clip(label, 24), [percent(mean) for mean in curve]))
        else:
            curve, unit = curves[0], 100 if self.is_share else 1
            values = [Value(unit * mean, self._mean(mean, max(curve) - min(curve))) for mean in curve]
            panels.append(bars(self.unit, values, line=0))
        return Chart(rows, panels)


@dataclass(frozen=True)
class _Axis:
    """Where long tails would crush the usual values, distances from their middle are compressed, by asinh."""

    middle: float = 0.0
    unit: float = 0.0
    """Zero for a plain axis."""

    @classmethod
    def of(cls, effect: Effect) -> "_Axis":
        usual = effect.x[_usual(effect)]
        width = usual[-1] - usual[0]
        return cls(usual[0] + width / 2, width / 4) if effect.x[-1] - effect.x[0] > _LONG_TAILS * width else cls()

    def place(self, x: float) -> float:
        return math.asinh((x - self.middle) / self.unit) if self.unit else x

    def marks(self, effect: Effect) -> list[float]:
        """The two ends, and whichever of the usual values' ends stand clear of them."""
        usual, marks = effect.x[_usual(effect)], [effect.x[0], effect.x[-1]]
        room = (self.place(marks[1]) - self.place(marks[0])) / 4
        for x in (usual[-1], usual[0]):
            if all(abs(self.place(x) - self.place(mark)) > room for mark in marks):
                marks.append(x)
        return sorted(marks)


def _usual(effect: Effect) -> slice:
    return slice(effect.usual[0], effect.usual[1] + 1) if effect.usual else slice(None)


def _x(value: float, span: float) -> str:
    text = amount(round(value, 1 - math.floor(math.log10(span / 2))), span / 2)
    text = re.sub(r"(\.\d*[1-9])0+$", r"\1", text)
    return text.replace(",", "") if abs(value) < 10_000 else text  # it may be a year
