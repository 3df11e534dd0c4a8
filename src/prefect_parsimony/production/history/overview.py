"""What an index page says of a history. It opens the latest record, and no other but those of earlier formats."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Literal

from prefect_parsimony.production.history.documents import Readings, Rollback, SegmentRollback
from prefect_parsimony.production.history.ledger import Ledger
from prefect_parsimony.production.history.links import ALL_SEGMENTS, ReviewForm, form_of
from prefect_parsimony.production.history.run_folder import HTML, StoredRun, segment_report
from prefect_parsimony.production.history.snapshot import WHOLE, Snapshot
from prefect_parsimony.production.history.spec_folder import History
from prefect_parsimony.production.monitoring.looks import FEWEST_ROWS, Look, last_look, segment_id
from prefect_parsimony.production.scoring.shadow import Movement, Shadow, read_shadow
from prefect_parsimony.production.storage.place import StorageError
from prefect_parsimony.schema.record import FORMAT_VERSION, Record
from prefect_parsimony.schema.record.basics import Part, Statement
from prefect_parsimony.schema.record.explanation import Quality
from prefect_parsimony.schema.record.segments import Tally
from prefect_parsimony.schema.record.versions import proposal_of, run_of

RUNS_IN_DETAIL = 60
_MOST_PROPOSALS = 25
State = Literal["selected", "waiting", "partial", "held", "refused"]


class Proposal(Part):
    segment: str | None
    model: str
    held: bool
    why: Statement | None
    measure: str | None = None
    """The loss that `why` speaks of."""
    report: str = HTML
    """In its run's folder."""
    form: str | None = None
    """The link to the form that answers it."""
    shadow: Movement | None = None


class RunPoint(Part):
    run: str
    started: datetime
    state: State
    suspect: bool
    """The run was held, or a rollback undid it."""
    error: Quality | None
    """Of the model that the run left in force, which is its proposal only if that was approved."""
    expected: Quality | None
    on_new_rows: Quality | None
    """These two are of the model in force before the run."""
    drift: Quality | None
    drifted: list[str]


class Card(Part):
    """All that the index of a folder of specs needs of one, so that it reads one file for each."""

    format_version: int = FORMAT_VERSION
    has_page: bool = True
    title: str | None
    language: Literal["en", "zh"]
    response: str
    points: list[RunPoint]
    """The latest runs, oldest first."""
    serving: str | None
    version: str | None
    serving_run: str | None
    """The run that fitted the model in force, unless its folder is gone."""
    error: Quality | None
    rolled_back: bool
    segments: Tally | None
    segment_key: str | None
    waiting_run: str | None
    waiting_version: str | None
    waiting: int
    proposals: list[Proposal]
    """The first of them, the held ones leading."""
    form: str | None = None
    """The link to the form that answers all of them."""
    shadow_at: datetime | None = None
    shadow_failed: bool = False
    degraded: int = 0
    """The models in force that monitoring has found worse than promised."""


@dataclass(frozen=True)
class Step:
    """A run or a rollback."""

    run: StoredRun | None = None
    point: RunPoint | None = None
    version: str | None = None
    """Of the model in force when the run ended, or that the rollback put back."""
    proposed: str | None = None
    proposal_error: Quality | None = None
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
    rollbacks: dict[str, str]
    """By version that was in force earlier, the link to the form that puts it back."""
    look: Look | None
    """With the versions that are in force now, which a run since the look may have changed."""

    @classmethod
    def of(cls, history: History) -> "Overview | None":
        """None for a folder that holds no run."""
        snapshot = Snapshot.of(history)
        if not (runs := snapshot.whole.runs):
            return None
        recent, latest, facts = runs[-RUNS_IN_DETAIL:], runs[-1].record(), _Facts(snapshot.whole)
        report, version, only = (latest.spec or {}).get("report", {}), snapshot.version, snapshot.in_force.get(WHOLE)
        form, shadow, look = form_of(history.place), _shadow(snapshot), _look(snapshot)
        proposals = [_to_review(each, snapshot, form, shadow) for each in _proposals(snapshot, latest)]
        card = Card(
            title=report.get("title"),
            language=report.get("language", "en"),
            response=latest.response.name,
            points=[_as_waiting(point, snapshot) for point in map(facts.point, recent)],
            serving=only.name if only else None,
            version=version,
            serving_run=next((run.id for run in runs if version and run.id == run_of(version)), None),
            error=facts.error(version) if version else None,
            rolled_back=bool(only and snapshot.whole.standing_rollback),
            segments=snapshot.segmented.manifest.segments if snapshot.segmented else None,
            segment_key=snapshot.key,
            waiting_run=snapshot.latest.id if proposals else None,
            waiting_version=proposal_of(snapshot.latest.id) if proposals else None,
            waiting=len(proposals),
            proposals=sorted(proposals, key=lambda proposal: not proposal.held)[:_MOST_PROPOSALS],
            form=form.link(proposal_of(snapshot.latest.id), ALL_SEGMENTS) if form and len(proposals) > 1 else None,
            shadow_at=shadow.scored_at if shadow else None,
            shadow_failed=bool(shadow and shadow.fault),
            degraded=len(look.degraded) if look else 0,
        )
        versions = {each.number: each.id for each in snapshot.whole.versions if each.rollback or not each.approved}
        steps = {}
        for run, point in zip(recent, card.points, strict=True):
            number, proposed = run.number, proposal_of(run.id) if run.manifest.pending else None
            error = facts.error(proposed) if proposed else None
            steps[number] = Step(run, point, versions.get(number), proposed, error, _rulings(snapshot, run))
        for each in facts.rollbacks:
            if each.number > recent[0].number:
                steps[each.number] = Step(version=versions.get(each.number), rollback=each)
        earlier = [run.id for run in reversed(runs[:-RUNS_IN_DETAIL])]
        past = [] if snapshot.by else [each.id for each in snapshot.whole.versions if each.id != version]
        rollbacks = {each: form.link(each) for each in past if form}
        return cls(card, [steps[number] for number in sorted(steps, reverse=True)], earlier, rollbacks, look)


def _look(snapshot: Snapshot) -> Look | None:
    if (look := last_look(snapshot.history.place)) is None:
        return None
    now = {(segment_id(label, snapshot.key), each.id) for label, each in snapshot.in_force.items()}
    versions = [each.model_copy(update={"in_force": each.key in now}) for each in look.versions]
    return look.model_copy(update={"versions": versions})


def _proposals(snapshot: Snapshot, latest: Record) -> list[Proposal]:
    if not snapshot.waiting:
        return []
    run = snapshot.latest
    record = latest if run.id == latest.run.id else run.record()
    if record.segments:
        return [
            Proposal(segment=each.label, model=str(each.pending), held=each.action == "hold", why=each.cause)
            for each in record.segments.entries
            if each.label in snapshot.waiting
        ]
    why = next(iter([*record.incumbent.holds, record.incumbent.reason])) if record.incumbent else None
    measure = record.incumbent.new_rows.measure if record.incumbent and record.incumbent.new_rows else None
    return [Proposal(segment=None, model=str(run.manifest.pending), held=run.held, why=why, measure=measure)]


def _shadow(snapshot: Snapshot) -> Shadow | None:
    """Of what waits, against what is still in force."""
    with suppress(StorageError):
        shadow = read_shadow(snapshot.history, proposal_of(snapshot.latest.id)) if snapshot.waiting else None
        return shadow if shadow and (snapshot.by or shadow.against == snapshot.version) else None
    return None


def _to_review(proposal: Proposal, snapshot: Snapshot, form: ReviewForm | None, shadow: Shadow | None) -> Proposal:
    """With what its reviewer needs."""
    label, run = proposal.segment or WHOLE, snapshot.latest
    moved = (shadow.segments.get(label) if label else shadow.overall) if shadow else None
    own = segment_report(label, snapshot.key)
    return proposal.model_copy(
        update={
            "report": own if own in run.manifest.files else HTML,
            "form": form.link(proposal_of(run.id), segment_id(label, snapshot.key) or "") if form else None,
            "shadow": moved if moved and moved.rows >= FEWEST_ROWS else None,
        }
    )


def _rulings(snapshot: Snapshot, run: StoredRun) -> tuple[tuple[str, str, str, int], ...]:
    said = Counter((each.author, each.verdict, each.reason) for each in snapshot.rulings(run).values())
    return tuple((*each, count if run.by else 0) for each, count in said.items())


class _Facts:
    """The figures of a history's runs and models."""

    def __init__(self, ledger: Ledger) -> None:
        self.rollbacks: list[Rollback | SegmentRollback] = [*ledger.rollbacks, *ledger.segment_rollbacks]
        self._undone = {inputs for each in ledger.rollbacks for inputs in each.withdrawn}
        self._runs = {run.id: run for run in (*(each.run for each in ledger.versions), *ledger.runs)}
        self._left = {each.run.id: each.id for each in ledger.versions if not each.rollback}
        self._readings = cache(lambda run_id: _readings(self._runs[run_id]))

    def error(self, version: str) -> Quality | None:
        if (run_id := run_of(version)) not in self._runs:
            return None
        readings = self._readings(run_id)
        is_proposal = version == proposal_of(run_id) and not self._runs[run_id].by
        return readings.pending if is_proposal else readings.serving

    def point(self, run: StoredRun) -> RunPoint:
        readings, state = self._readings(run.id), _state(run)

        def figure(measure: str | None, value: float | None) -> Quality | None:
            return Quality(measure=measure, value=value) if measure and value is not None else None

        return RunPoint(
            run=run.id,
            started=run.manifest.summary.started,
            state=state,
            suspect=run.held or run.inputs in self._undone,
            error=self.error(self._left[run.id]) if run.id in self._left else None,
            expected=figure(readings.loss, readings.expected),
            on_new_rows=figure(readings.loss, readings.on_new_rows),
            drift=figure("share" if run.by else "index", readings.drift),
            drifted=readings.drifted,
        )


def _readings(run: StoredRun) -> Readings:
    """The manifests of formats 1 and 2 have only the chosen model's loss, whichever model came into force."""
    if run.manifest.readings and run.manifest.format_version >= 3:
        return run.manifest.readings
    with suppress(StorageError):
        return Readings.of(run.record()) if run.selected else Readings()
    return Readings()


def _as_waiting(point: RunPoint, snapshot: Snapshot) -> RunPoint:
    """Only until its proposal is answered, or lapses."""
    waits = point.state == "selected" and snapshot.waiting and point.run == snapshot.latest.id
    return point.model_copy(update={"state": "waiting"}) if waits else point


def _state(run: StoredRun) -> State:
    tally = run.manifest.segments
    if not run.selected:
        return "refused"
    if run.held or (tally and tally.held):
        return "held"
    return "partial" if tally and tally.failed else "selected"
