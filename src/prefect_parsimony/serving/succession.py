"""Which model is in force after a run, and what has changed since the run before."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.errors import DataError, ParsimonyError
from prefect_parsimony.models.fitting import FittedEstimator
from prefect_parsimony.record import Record
from prefect_parsimony.record.messages import statement
from prefect_parsimony.record.succession import Changes, Incumbent, NewRows, PastRun
from prefect_parsimony.sample import Sample
from prefect_parsimony.scoring.losses import mean_loss
from prefect_parsimony.serving import drift
from prefect_parsimony.serving.challenge import Challenge, challenge
from prefect_parsimony.serving.document import Job
from prefect_parsimony.serving.stored import StoredModel, job_of
from prefect_parsimony.study import Study

_RUNS_SHOWN = 36


@dataclass(frozen=True, eq=False)
class Previous:
    record: Record
    """Of the last run that selected a model."""
    model: StoredModel
    """The model in force."""
    history: Sequence[PastRun] = ()


@dataclass(frozen=True, eq=False)
class Succession:
    incumbent: Incumbent
    serving: StoredModel
    pending: StoredModel | None = None


def review(study: Study, decision: Decision, record: Record, previous: Previous | None) -> Succession:
    decision, pick = _contender(study, decision, record)
    chosen, margins = pick.name, dict(study.spec.incumbent)
    if previous is None:
        reason = statement("incumbent.first")
        first = Incumbent(action="first", serving=chosen, serving_identity=pick.identity, reason=reason, **margins)
        return Succession(first, pick)

    before = previous.model
    same_job = _same_job(before.document.job, job_of(study))
    result = challenge(study, decision, before.document.model()) if same_job else Challenge("job")
    if result.replaces and same_job and _can_predict(before) and not _can_predict(pick):
        result = replace(result, outcome="unstorable")
    elif result.outcome == "holds" and _can_predict(pick) and not _can_predict(before):
        result = replace(result, outcome="failed", failure="keeps-rows")
    waits = result.replaces and study.spec.approval == "required"
    if result.outcome == "same" or (result.replaces and not waits):
        serving = pick
    else:  # one that cannot be refitted stays as it was stored
        serving = StoredModel.of(study, result.incumbent, result.incumbent.name) if result.incumbent else before
    flags, basis = drift.new_rows(study, before.document)
    rows = study.complete.take(flags)
    incumbent = Incumbent(
        action="replace" if result.replaces and not waits else "keep",
        serving=serving.name,
        serving_identity=serving.identity,
        reason=statement(f"incumbent.{result.outcome}", chosen=chosen, previous=before.name, code=result.failure),
        pending=chosen if waits else None,
        previous=before.name,
        criterion=result.criterion,
        criterion_gain=result.criterion_gain,
        cv_gain=result.cv_gain,
        changes=_changes(previous.record, record),
        new_rows=NewRows(basis=basis, **_on_new_rows(study, previous, rows)) if same_job else None,
        drift=drift.drifts(study, before.document, rows if len(rows) else study.complete) if same_job else [],
        history=list(previous.history[-_RUNS_SHOWN:]),
        **margins,
    )
    return Succession(incumbent, serving, pick if waits else None)


def _contender(study: Study, decision: Decision, record: Record) -> tuple[Decision, StoredModel]:
    """The chosen model or, if that could not predict once stored, the delta rule's pick."""
    pick = StoredModel.of(study, decision.model, str(record.chosen))
    if isinstance(pick.fitted, FittedEstimator):
        try:
            StoredModel.from_files(pick.files())
        except DataError:  # a file that cannot be loaded would stop every later run
            pick = replace(pick, fitted=replace(pick.fitted, keeps_rows=True))
    if _can_predict(pick) or decision.by_criteria is None:
        return decision, pick
    decision = replace(decision, chosen=decision.by_criteria.delta)
    return decision, StoredModel.of(study, decision.model, str(record.picks.delta))


def _can_predict(model: StoredModel) -> bool:
    return not (isinstance(model.fitted, FittedEstimator) and model.fitted.keeps_rows)


def _same_job(before: Job, after: Job) -> bool:
    """Letter case matters to neither the reader nor the event."""
    return before.model_dump_json().casefold() == after.model_dump_json().casefold()


def _on_new_rows(study: Study, previous: Previous, rows: Sample) -> dict[str, Any]:
    model, record = previous.model, previous.record
    if not len(rows):
        return {"rows": 0, "loss": None, "caveat": statement("new-rows.none")}
    try:
        own = model.sample_of(study.frame).take(rows.rows)
        predicted, unseen = model.means(own), model.unseen(own)[0]
        usable = np.isfinite(predicted) & ~unseen
        loss = mean_loss(study.loss, rows.take(usable), predicted[usable]) if usable.any() else np.nan
    except ParsimonyError:
        loss = np.nan
    if not np.isfinite(loss):
        return {"rows": len(rows), "loss": None, "caveat": statement("new-rows.unusable")}
    comparable = record.cv and record.cv.loss == study.loss
    return {
        "rows": int(usable.sum()),
        "loss": loss,
        "expected": record.estimate.mean if record.estimate and comparable else None,
        "caveat": statement("new-rows.skipped", count=int(unseen.sum())) if unseen.any() else None,
    }


def _changes(before: Record, after: Record) -> Changes:
    old, new = before.run.versions, after.run.versions
    picks = [record.candidate(str(record.chosen)).identity for record in (before, after)]
    return Changes(
        previous_run=before.run.id,
        data=(before.data and before.data.fingerprint) != (after.data and after.data.fingerprint),
        previous_rows=before.rows.used,
        spec=[key for key in _differing(before.spec or {}, after.spec or {}) if key != "data.source"],
        versions={name: (old[name], new[name]) for name in new if old.get(name, new[name]) != new[name]},
        previous_chosen=before.chosen,
        choice=picks[0] != picks[1],
    )


def _differing(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    for key in dict.fromkeys([*after, *before]):
        old, new = before.get(key), after.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from (f"{key}.{inner}" for inner in _differing(old, new))
        elif old != new:
            yield key
