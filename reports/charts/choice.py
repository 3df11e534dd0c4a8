"""Page one's figure: the leading candidates, against both bands."""

import math

from prefect_parsimony.reports.charts.geometry import Chart, Row, Value, dots
from prefect_parsimony.reports.digits import fixed
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.standing import Standings
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Score
from prefect_parsimony.schema.record.choice import Candidate


def leaders(record: Record, outline: Outline, t: Wording, label: ShortNames) -> Chart | None:
    steps, cv, shown, chosen = record.steps, record.cv, outline.leaders, outline.chosen
    if not steps or not chosen or len(shown) < 2:
        return None
    rows = [_row(entry, entry.name == chosen.name, t, label) for entry in shown]
    constant = [cv.constant] if cv and cv.constant and steps.one_se else []
    rows += [Row(t("series.constant"), kind="yardstick") for _ in constant]
    panels = []
    if steps.delta and outline.shows_criterion:
        deltas = [None if entry.delta is None else Value(entry.delta, _delta(entry.delta)) for entry in shown]
        title = t("axis.delta", criterion=outline.criterion)
        ceiling = max(6 * steps.delta.cutoff, chosen.delta or 0)
        panels.append(dots(title, deltas + [None] * len(constant), band=steps.delta.cutoff, ceiling=ceiling))
    if standing := outline.standing:
        step, scores = standing.step, [entry.cv for entry in shown] + constant
        losses = [_standing(standing, loss) if loss else None for loss in scores]
        ceiling = max(step.loss + 6 * step.se, chosen.cv.mean if chosen.cv else -math.inf)
        band, ceiling = standing.position(step.limit), standing.position(ceiling)
        panels.append(dots(t(f"axis.{standing.axis}"), losses, band=band, ceiling=ceiling))
    return Chart(rows, panels) if panels else None


def _row(entry: Candidate, is_chosen: bool, t: Wording, label: ShortNames) -> Row:
    name, bare = label(entry.name), t("names.no_predictors")
    notes = (
        bare if entry.k is not None and entry.formula.endswith("~ 1") and bare not in name else "",
        "" if entry.k is None else f"k\u00a0=\u00a0{round(entry.k, 1)}",
        t("chosen") if is_chosen else t("names.benchmark") if entry.role else "",
    )
    return Row(name, " · ".join(filter(None, notes)), "chosen" if is_chosen else "")


def _standing(standing: Standings, loss: Score) -> Value:
    low, at, high = (standing.position(loss.mean + side * loss.se) for side in (-1, 0, 1))
    return Value(at, standing.text(loss.mean), low, high)


def _delta(delta: float) -> str:
    return fixed(delta, 2 if delta < 10 else 1 if delta < 1000 else 0)
