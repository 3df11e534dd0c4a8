"""The geometry of charts that have one row per name.

They are set as tables, not drawn as images, so that a long name wraps, any script renders, and a phone can stack them.
Positions are percentages of a panel's width.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from matplotlib.ticker import MaxNLocator

from prefect_parsimony.reports.digits import ABSENT, columns, share, tick
from prefect_parsimony.schema.record.basics import Score


@dataclass(frozen=True)
class Value:
    at: float
    text: str
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Shape:
    kind: str
    """A class in charts.css."""
    left: float
    width: float = 0


@dataclass(frozen=True)
class PanelCell:
    text: str = ABSENT
    shapes: list[Shape] = field(default_factory=list)


@dataclass(frozen=True)
class Panel:
    title: str
    cells: list[PanelCell]
    ticks: list[tuple[float, str]] = field(default_factory=list)
    band: float | None = None
    """Shaded from the left edge to here."""
    line: float | None = None

    @property
    def is_drawn(self) -> bool:
        """Otherwise it is a plain column of numbers."""
        return any(cell.shapes for cell in self.cells)

    @property
    def longest(self) -> int:
        return max((len(cell.text) for cell in self.cells), default=0)


@dataclass(frozen=True)
class Row:
    label: str
    note: str = ""
    kind: str = ""
    """`chosen`, `flagged`, `yardstick` or nothing."""


@dataclass(frozen=True)
class Chart:
    rows: list[Row]
    panels: list[Panel]
    omitted: int = 0

    @property
    def has_short_labels(self) -> bool:
        return all(columns(row.label + row.note) <= 24 for row in self.rows) and all(
            panel.is_drawn for panel in self.panels
        )

    @property
    def longest_value(self) -> int:
        return max((panel.longest for panel in self.panels if panel.is_drawn), default=0)

    @property
    def leaves_scale(self) -> bool:
        return any(shape.kind == "beyond" for panel in self.panels for cell in panel.cells for shape in cell.shapes)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @classmethod
    def around(cls, values: Sequence[float], margin: float = 0.06) -> "Scale":
        low, high = min(values), max(values)
        room = max(high - low, 1e-9 * abs(high)) * margin if high > low else abs(high) / 10 or 1
        return cls(low - room, high + room)

    def place(self, value: float) -> float:
        return round(100 * min(max((value - self.low) / (self.high - self.low), 0), 1), 2)

    def stretch(self, kind: str, start: float, end: float) -> Shape:
        left, right = sorted((self.place(start), self.place(end)))
        return Shape(kind, left, round(right - left, 2))

    def ticks(self) -> list[tuple[float, str]]:
        """Fewer where the numbers are long."""
        for bins in (4, 3, 2):
            values = list(map(float, MaxNLocator(bins, steps=[1, 2, 5, 10]).tick_values(self.low, self.high)))
            shown = [value for value in values if self.low <= value <= self.high]
            ticks = [(self.place(value), tick(value, values[1] - values[0])) for value in shown]
            if sum(len(label) + 2 for _, label in ticks) <= 26:
                return ticks
        return ticks[:: max(len(ticks) - 1, 1)]


def dots(
    title: str,
    values: Sequence[Value | None],
    *,
    band: float | None = None,
    line: float | None = None,
    ceiling: float = math.inf,
) -> Panel:
    """A dot and its interval per row. A value above `ceiling` becomes an arrow, so that it does not crush the rest."""
    within = [value for value in values if value and value.at <= ceiling]
    marks = [band, line, *(edge for value in within for edge in (value.at, value.low, value.high))]
    reach = [mark for mark in marks if mark is not None] or [0]
    if any(value and value.at > ceiling for value in values):
        reach.append(min(ceiling, max(reach) + (max(reach) - min(reach)) / 4))
    scale = Scale.around(reach)

    def cell(value: Value) -> PanelCell:
        if value.at > scale.high:
            return PanelCell(value.text, [Shape("beyond", 100)])
        whisker = [] if value.low is None or value.high is None else [scale.stretch("whisker", value.low, value.high)]
        return PanelCell(value.text, [*whisker, Shape("dot", scale.place(value.at))])

    cells = [cell(value) if value else PanelCell() for value in values]
    return Panel(title, cells, scale.ticks(), _placed(scale, band), _placed(scale, line))


def bars(title: str, values: Sequence[Value | None], *, full: float | None = None, line: float | None = None) -> Panel:
    """A bar from zero per row. With `full`, the values are shares of it and need no axis."""
    reach = [0, line or 0, *(value.at for value in values if value)]
    scale = Scale(0, full) if full else Scale.around(reach)
    track = [Shape("whole", 0, 100)] if full else []
    cells = [
        PanelCell(value.text, [*track, scale.stretch("bar", 0, value.at)]) if value else PanelCell() for value in values
    ]
    return Panel(title, cells, [] if full else scale.ticks(), line=_placed(scale, line))


def shares(title: str, values: Sequence[float | None]) -> Panel:
    return bars(title, [None if value is None else Value(value, share(value)) for value in values], full=1)


def column(title: str, texts: Sequence[str]) -> Panel:
    return Panel(title, [PanelCell(text) for text in texts])


def spread(value: Score, text: str) -> Value:
    """A mean with one standard error on each side."""
    return Value(value.mean, text, value.mean - value.se, value.mean + value.se)


def _placed(scale: Scale, value: float | None) -> float | None:
    return None if value is None else scale.place(value)
