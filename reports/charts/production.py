"""The charts that compare a run with earlier ones."""

from prefect_parsimony.reports.charts.geometry import Chart, Row, Value, bars, column, dots, spread
from prefect_parsimony.reports.digits import clip, fixed, score
from prefect_parsimony.reports.names import ShortNames
from prefect_parsimony.reports.outline import Outline
from prefect_parsimony.reports.wording import Wording
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.production import PastRun

COLUMNS = 8
RUNS = 6


def drift(record: Record, t: Wording) -> Chart | None:
    every = record.incumbent.drift if record.incumbent else []
    if not any(entry.drifted for entry in every):
        return None
    shown = sorted(every, key=lambda entry: (not entry.drifted, -entry.index))[:COLUMNS]
    rows = [
        Row(clip(entry.column, 120), t("production.drifted"), "flagged")
        if entry.drifted
        else Row(clip(entry.column, 120))
        for entry in shown
    ]
    panel = bars(t("axis.drift"), [Value(entry.index, fixed(entry.index, 3)) for entry in shown], line=0)
    return Chart(rows, [panel], len(every) - len(shown))


def history(record: Record, outline: Outline, t: Wording, label: ShortNames) -> Chart | None:
    incumbent, chosen = record.incumbent, outline.chosen
    if not incumbent or not incumbent.history:
        return None
    now = PastRun(
        run=record.run.id,
        started=record.run.started,
        status=record.status,
        rows=record.rows.used,
        chosen=record.chosen,
        serving=incumbent.serving,
        action=incumbent.action,
        loss=record.cv and record.cv.loss,
        cv=chosen and chosen.cv,
    )
    runs = [*incumbent.history[-RUNS:], now]
    rows = [
        Row(f"{run.started:%Y-%m-%d %H:%M}", _outcome(t, run, label), "chosen" if run is now else "") for run in runs
    ]
    like = now.cv.se if now.cv else None
    losses = [spread(run.cv, score(run.cv, like)) if run.cv and run.loss == now.loss else None for run in runs]
    sizes = column(t("axis.rows"), [fixed(run.rows) for run in runs])
    return Chart(rows, [sizes, dots(t("axis.cv"), losses)], len(incumbent.history) + 1 - len(runs))


def _outcome(t: Wording, run: PastRun, label: ShortNames) -> str:
    if run.status == "refused":
        return t("production.run.refused")
    serving, chosen = label(run.serving or run.chosen or ""), label(run.chosen or "")
    action = "overruled" if run.action == "keep" and run.chosen != run.serving else run.action or "first"
    return t(f"production.run.{action}", serving=serving, chosen=chosen)
