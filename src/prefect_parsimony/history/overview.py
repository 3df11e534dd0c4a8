"""What an index page says of a history. It opens the latest record, and no other."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from prefect_parsimony.history.documents import Rollback, SegmentRollback
from prefect_parsimony.history.run_folder import StoredRun
from prefect_parsimony.history.segmented import SegmentedHistory
from prefect_parsimony.history.spec_folder import History
from prefect_parsimony.record import FORMAT_VERSION, Record
from prefect_parsimony.record.basics import Part, Statement
from prefect_parsimony.record.segments import Tally

RUNS_IN_DETAIL = 60
_MOST_PROPOSALS = 25
State = Literal["selected", "partial", "held", "refused"]


class Proposal(Part):
    segment: str | None
    model: str
    held: bool
    why: Statement | None


class Point(Part):
    """Under `by`, the error is the median segment's as a share of its baseline's, and drift the share that drifted."""

    run: str
    started: datetime
    state: State
    loss: str | None
    error: float | None
    on_new_rows: float | None
    drift: float | None
    drifted: list[str]


class Card(Part):
    """All that the index of a folder of specs needs of one, so that it reads one file for each."""

    format_version: int = FORMAT_VERSION
    has_page: bool = True
    title: str | None
    language: Literal["en", "zh"]
    points: list[Point]
    """The latest runs, oldest first."""
    serving: str | None
    serving_run: str | None
    rolled_back: bool
    segments: Tally | None
    waiting_run: str | None
    waiting: int
    proposals: list[Proposal]
    """The first of them, the held ones leading."""


@dataclass(frozen=True)
class Step:
    """A run or a rollback."""

    run: StoredRun | None = None
    point: Point | None = None
    rulings: tuple[tuple[str, str, str, int], ...] = ()
    """Who, the verdict, why, and for how many segments."""
    rollback: Rollback | SegmentRollback | None = None


@dataclass(frozen=True)
class Overview:
    card: Card
    steps: list[Step]
    """The latest first."""
    earlier: list[str]
    """The ids of the other runs, the latest first."""

    @classmethod
    def of(cls, history: History) -> "Overview | None":
        """None for a folder that holds no run."""
        if not (runs := history.runs()):
            return None
        recent, tenure = runs[-RUNS_IN_DETAIL:], history.in_force(runs)
        segmented, latest = SegmentedHistory.of(history, runs), runs[-1].record()
        waiting, proposals = _proposals(history, runs, segmented, latest)
        report = (latest.spec or {}).get("report", {})
        card = Card(
            title=report.get("title"),
            language=report.get("language", "en"),
            points=list(map(_point, recent)),
            serving=tenure.name if tenure and not segmented else None,
            serving_run=history.first_with(tenure, recent).id if tenure and not segmented else tenure and tenure.run.id,
            rolled_back=bool(tenure and tenure.rollback),
            segments=segmented.latest.manifest.segments if segmented else None,
            waiting_run=waiting.id if waiting else None,
            waiting=len(proposals),
            proposals=sorted(proposals, key=lambda proposal: not proposal.held)[:_MOST_PROPOSALS],
        )
        steps = {
            run.manifest.number: Step(run, point, _rulings(history, segmented, run))
            for run, point in zip(recent, card.points, strict=True)
        }
        rollbacks: list[Rollback | SegmentRollback] = [*history.rollbacks(), *history.segment_rollbacks()]
        steps |= {each.number: Step(rollback=each) for each in rollbacks if each.number > recent[0].manifest.number}
        earlier = [run.id for run in reversed(runs[:-RUNS_IN_DETAIL])]
        return cls(card, [steps[number] for number in sorted(steps, reverse=True)], earlier)


def _proposals(
    history: History, runs: list[StoredRun], segmented: SegmentedHistory | None, latest: Record
) -> tuple[StoredRun | None, list[Proposal]]:
    labels = segmented.waiting() if segmented else {}
    if (run := segmented.latest if segmented and labels else history.waiting(runs)) is None:
        return None, []
    record = latest if run.id == latest.run.id else run.record()
    if record.segments:
        entries = [entry for entry in record.segments.entries if entry.label in labels]
        return run, [
            Proposal(segment=each.label, model=str(each.pending), held=each.action == "hold", why=each.cause)
            for each in entries
        ]
    why = next(iter([*record.incumbent.holds, record.incumbent.reason])) if record.incumbent else None
    return run, [Proposal(segment=None, model=str(run.manifest.pending), held=run.held, why=why)]


def _rulings(
    history: History, segmented: SegmentedHistory | None, run: StoredRun
) -> tuple[tuple[str, str, str, int], ...]:
    if run.manifest.segments and segmented:
        said = [(each.by, each.verdict, each.reason) for each in segmented.rulings(run.id).values()]
        return tuple((*each, said.count(each)) for each in dict.fromkeys(said))
    ruling = history.ruling(run)
    return ((ruling.by, ruling.verdict, ruling.reason, 0),) if ruling else ()


def _point(run: StoredRun) -> Point:
    summary, readings, tally = run.manifest.summary, run.manifest.readings, run.manifest.segments
    error, drift = summary.cv.mean if summary.cv else None, None
    if readings:
        error, drift = readings.expected, readings.drift
    if tally:
        error, drift = tally.ratio, tally.drifted / tally.compared if tally.compared else None
    return Point(
        run=run.id,
        started=summary.started,
        state=_state(run),
        loss="ratio" if tally else summary.loss,
        error=error,
        on_new_rows=readings.on_new_rows if readings else None,
        drift=drift,
        drifted=readings.drifted if readings else [],
    )


def _state(run: StoredRun) -> State:
    tally = run.manifest.segments
    if not run.selected:
        return "refused"
    if run.held or (tally and tally.held):
        return "held"
    return "partial" if tally and tally.failed else "selected"
