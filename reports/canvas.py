"""A matplotlib figure as an image for the page.

Only numbers are drawn here. Titles and keys are set by the template, so a user's text never meets matplotlib's fonts
or its reading of `$...$`.
"""

import io
import threading
from collections.abc import Callable, Sequence

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import Formatter, MaxNLocator

from prefect_parsimony.reports.branding import data_uri
from prefect_parsimony.reports.digits import tick

# The same colours as in the style sheets.
INK, ACCENT, GREY, BAND = "#1d2733", "#14607a", "#7d8894", "#dcecef"
BAND_EDGE = "#c3cad1"
LINES = (ACCENT, "#b5651d", "#7a5aa6", "#5c8a3a", "#b03a6b", "#1d2733")
DASHES = ("solid", "dashed", "dotted", "solid", "dashed", "dotted")
THIRD, HALF, WHOLE = (2.2, 1.4), (3.35, 1.7), (6.9, 1.75)
"""Sizes in inches, by the part of the page's width that a plot takes."""

_FONTS = b"'Report Sans',Arial,'Liberation Sans','DejaVu Sans',sans-serif"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "parsimony",
    "font.family": "DejaVu Sans",  # matplotlib ships it, so the layout is the same on every machine
    "font.size": 7.2,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 1,
    "lines.markersize": 4,
}
_DRAWING = threading.Lock()  # the style is global while it applies


def image(paint: Callable[[Axes], None], size: tuple[float, float] = HALF) -> str:
    """What `paint` draws, as the data URI of an SVG."""
    with _DRAWING, matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=size)
        axes = figure.add_subplot()
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(4 if size == THIRD else 5, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(_Plain())
        paint(axes)
        widest = max(len(label.get_text()) for label in axes.get_yticklabels())
        figure.subplots_adjust(
            left=(0.15 + 0.064 * widest) / size[0], right=1 - 0.2 / size[0], bottom=0.235 / size[1], top=0.97
        )
        figure.savefig(svg := io.BytesIO(), format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return data_uri("image/svg+xml", svg.getvalue().replace(b"'DejaVu Sans'", _FONTS))


def in_percent(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_formatter(lambda value, _: f"{100 * value:z.6g}%")


class _Plain(Formatter):
    """Whole values at every tick, with no offset or common factor for a reader to miss."""

    step = 1.0

    def set_locs(self, locs: Sequence[float]) -> None:
        self.step = float(locs[1] - locs[0]) if len(locs) > 1 else 1

    def __call__(self, x: float, pos: int | None = None) -> str:
        text = tick(float(x), self.step)
        return text.replace(",", "") if abs(x) < 10_000 else text  # these may be years
