"""The plots of a model of censored times."""

from matplotlib.axes import Axes

from prefect_parsimony.reports.canvas import DASHES, GREY, LINES, image, in_percent
from prefect_parsimony.reports.digits import clip
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.plots import Plot, line_key
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.labels import spelled
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.survival import AtTime, RiskGroups

_GROUPS = {1: ("all",), 2: ("lowest", "highest"), 3: ("lowest", "middle", "highest")}


def draw(record: Record, outline: Outline, t: Wording) -> dict[str, Plot | None]:
    """Its calibration at each time takes the place of the plain plot, which has only the last."""
    if not (outline.accuracy and (measured := outline.accuracy.survival)):
        return {}
    groups, times = record.explanation.risk_groups if record.explanation else None, measured.times[-len(LINES) :]
    return {
        "risk_groups": _risk_groups(groups, record.response.name, t) if groups else None,
        "risk_calibration": _calibration(times, t) if any(each.calibration for each in times) else None,
        "calibration": None,
    }


def _risk_groups(found: RiskGroups, time: str, t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        for group, colour, dashes in zip(found.groups, LINES, DASHES, strict=False):
            times = [0, *found.times[: len(group.observed)]]
            axes.plot(times, [0, *group.predicted], color=colour, alpha=0.3, linewidth=2.4)
            axes.step(times, [0, *group.observed], where="post", color=colour, linestyle=dashes)
        in_percent(axes.yaxis)

    names = _GROUPS.get(len(found.groups), ("lowest", "low", "high", "highest"))
    key = line_key([t(f"survival.group.{name}") for name in names])
    return Plot(image(paint), clip(time, 50), t("survival.risk"), key)


def _calibration(times: list[AtTime], t: Wording) -> Plot:
    def paint(axes: Axes) -> None:
        top = max(each.predicted for at in times for each in at.calibration)
        axes.plot([0, top], [0, top], color=GREY, linestyle="dashed", linewidth=0.7)
        for at, colour, dashes in zip(times, LINES, DASHES, strict=False):
            points = [each.predicted for each in at.calibration], [each.observed for each in at.calibration]
            axes.plot(*points, "o", ms=2.5, color=colour, ls=dashes)
        in_percent(axes.xaxis, axes.yaxis)

    key = line_key([t("survival.time", time=spelled(at.time)) for at in times])
    return Plot(image(paint), t("axis.predicted"), t("axis.observed"), key)
