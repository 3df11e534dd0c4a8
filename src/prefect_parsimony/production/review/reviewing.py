"""Which model is in force after a run, and what has changed since the run before."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from prefect_parsimony.data.arrays import Flags, Floats
from prefect_parsimony.evaluation.losses.registry import loss_named
from prefect_parsimony.production import drift
from prefect_parsimony.production.fitting.benchmarks import with_benchmarks
from prefect_parsimony.production.fitting.forecasts import last_forecast
from prefect_parsimony.production.fitting.refitting import job_of, refit
from prefect_parsimony.production.models.document import Expectation
from prefect_parsimony.production.models.stored import StoredModel
from prefect_parsimony.production.review import holds
from prefect_parsimony.production.review.challenge import Challenge, challenge, find
from prefect_parsimony.production.review.contender import contender
from prefect_parsimony.production.review.previous import GIVEAWAY, Previous
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import statement
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Statement
from prefect_parsimony.schema.record.production import Changes, Drift, Incumbent, NewRows
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.explanation.accuracy import accuracy
from prefect_parsimony.selection.study import Study

_RUNS_SHOWN = 36


@dataclass(frozen=True, eq=False)
class Review:
    incumbent: Incumbent
    serving: StoredModel | None
    pending: StoredModel | None = None

    def files(self) -> dict[str, bytes]:
        """Of the two models, by their paths in a run's folder."""
        models = {role: model for role, model in (("serving", self.serving), ("pending", self.pending)) if model}
        return {f"{role}/{name}": each for role, model in models.items() for name, each in model.files().items()}


@dataclass(frozen=True)
class _Inspection:
    """This run's data, as the model in force sees them."""

    new_rows: NewRows | None = None
    drift: list[Drift] = field(default_factory=list)
    holds: list[Statement] = field(default_factory=list)
    gone: dict[str, list[str]] = field(default_factory=dict)


def review(study: Study, decision: Decision, record: Record, previous: Previous | None) -> Review:
    decision, pick, stand_in = contender(study, decision, record)
    margins = study.spec.incumbent
    incumbent = Incumbent(
        action="first",
        serving=pick.name,
        serving_identity=pick.identity,
        reason=statement("incumbent.first"),
        stand_in=stand_in,
        criterion_margin=margins.criterion_margin,
        se_margin=margins.se_margin,
    )
    accepted = previous.accepted if previous else []
    giveaways = [statement(GIVEAWAY, column=name) for name in study.giveaways if name not in accepted]
    if previous is None and giveaways:
        held = {"action": "hold", "reason": statement("incumbent.first-held"), "holds": giveaways, "pending": pick.name}
        incumbent = incumbent.model_copy(update=held | {"serving": None, "serving_identity": None, "stand_in": None})
        return _described(study, record, Review(incumbent, None, pick))
    if previous is None:
        return _described(study, record, Review(incumbent, pick))

    before = previous.model
    job = job_of(study)
    same_job = not job.difference(before.document.job)
    result = _contest(study, decision, pick, before) if same_job else Challenge("job")
    changes = [*holds.changed_classes(before.document.job, job), *holds.changed_times(before.document.job, job)]
    inspection = _inspect(study, previous) if same_job else _Inspection(holds=changes)
    inspection = replace(inspection, holds=[*giveaways, *inspection.holds])

    def refitted() -> StoredModel:
        """The incumbent on this run's rows. One that cannot be refitted stays as it was stored."""
        if result.outcome == "same":
            return pick
        if not result.incumbent:
            return before
        return with_benchmarks(refit(study, result.incumbent, result.incumbent.name, result.cv), study, decision)

    action: Literal["keep", "replace", "hold"]
    if inspection.holds or previous.restored:
        action = "hold" if inspection.holds else "keep"
        serving, pending = before, pick if result.replaces or not result.incumbent else refitted()
    elif not result.replaces:
        action, serving, pending = "keep", refitted(), None
    elif study.spec.approval == "required":
        action, serving, pending = "keep", refitted(), pick
    else:
        action, serving, pending = "replace", pick, None
    if serving.identity != pick.identity or (stand_in and not pick.can_predict):
        stand_in = statement("stand-in.incumbent", chosen=str(record.chosen), serving=serving.name)
    if previous.restored and not inspection.holds:
        stand_in = statement("stand-in.restored", serving=serving.name, version=serving.version)
    if not serving.can_predict:
        stand_in = statement("stand-in.unloadable" if serving.fault else "stand-in.none", chosen=serving.name)
    outcome = "held" if inspection.holds else "restored" if previous.restored else result.outcome
    incumbent = Incumbent(
        action=action,
        serving=serving.name,
        serving_identity=serving.identity,
        reason=statement(f"incumbent.{outcome}", chosen=pick.name, previous=before.name, code=result.failure),
        pending=pending.name if pending else None,
        holds=inspection.holds,
        gone=inspection.gone,
        accepted=accepted,
        stand_in=stand_in,
        previous=before.name,
        serving_version=(before.version or None) if serving is before else record.run.id,
        previous_version=before.version or None,
        criterion=result.criterion,
        criterion_gain=result.criterion_gain,
        cv_gain=result.cv_gain,
        criterion_margin=margins.criterion_margin,
        se_margin=margins.se_margin,
        changes=_changes(previous.record, record),
        new_rows=inspection.new_rows,
        last_forecast=last_forecast(study, before) if same_job else None,
        drift=inspection.drift,
        history=list(previous.history[-_RUNS_SHOWN:]),
    )
    return _described(study, record, Review(incumbent, serving, pending))


def _described(study: Study, record: Record, found: Review) -> Review:
    """With the models' versions, and with what the rest of the record gives only for the chosen model."""
    incumbent, chosen = found.incumbent.in_run(record.run.id), record.candidate(str(record.chosen)).identity
    serving = found.serving and replace(found.serving, version=incumbent.serving_version or "")
    pending = found.pending and replace(found.pending, version=str(incumbent.pending_version))
    measured = {}
    for model in filter(None, [None if incumbent.carries_over else serving, pending]):
        if model.identity != chosen and (pool := find(study, model.document.model())):
            with suppress(Failure):
                measured[model.name] = accuracy(study, pool.model(0), None)
    is_chosen = incumbent.serving_identity == chosen and not incumbent.carries_over
    facts = {
        "accuracy": {name: each for name, each in measured.items() if each},
        "coefficients": serving.document.coefficients if serving and not is_chosen else None,
    }
    return Review(incumbent.model_copy(update=facts), serving, pending)


def _contest(study: Study, decision: Decision, pick: StoredModel, before: StoredModel) -> Challenge:
    """A model that cannot be stored neither wins nor keeps its place against one that can."""
    try:
        result = challenge(study, decision, before.document.model())
    except SpecError:  # its engine is no longer installed, so the spec cannot offer it
        result = Challenge("left")
    was_stored = before.can_predict or before.fault is not None
    if result.replaces and was_stored and not pick.can_predict:
        return replace(result, outcome="unstorable")
    if result.outcome == "holds" and pick.can_predict and not was_stored:
        return replace(result, outcome="failed", failure="keeps-rows")
    return result


def _inspect(study: Study, previous: Previous) -> _Inspection:
    document, expected, table = previous.model.document, previous.expected, study.complete
    loss = loss_named(expected.loss, study.complete) if expected else study.loss
    is_new, basis = drift.new_rows(study, document)
    rows = table.take(is_new)
    predicted, unseen = holds.predictions(study, previous.model, loss) or (np.full(len(table), np.nan), 0)
    found = holds.performance(study, loss, rows, predicted[is_new], expected)

    reasons = list(holds.too_few_rows(study, document))
    if expected:
        reasons += islice(_lossy(study, previous, expected, is_new, predicted), 1)
    gone = holds.gone_levels(study, document)
    for name, (labels, share) in gone.items():
        reasons.append(statement("held.levels", column=name, count=len(labels), share=share))
    reasons += holds.changed_columns(study, document)

    caveat = None
    if not len(rows):
        caveat = statement("new-rows.none")
    elif found is None:
        caveat = statement("new-rows.unloadable" if previous.model.fault else "new-rows.unusable")
    elif unseen:
        caveat = statement("new-rows.skipped", count=unseen)
    new_rows = NewRows(
        rows=found.rows if found else len(rows),
        basis=basis,
        loss=found.loss if found else None,
        expected=expected.mean if expected else None,
        expected_se=expected.se if expected else None,
        measure=loss.name,
        caveat=caveat,
    )
    drifts = drift.drifts(study, document, rows if len(rows) else table)
    return _Inspection(new_rows, drifts, reasons, {name: labels for name, (labels, _) in gone.items()})


def _lossy(
    study: Study, previous: Previous, expected: Expectation, is_new: Flags, predicted: Floats
) -> Iterator[Statement]:
    parts = [("held.loss", is_new, expected)]
    # The rows that held the last run are tested alone too, or good rows after them would dilute them in time.
    last = previous.record.incumbent
    for held in last.holds if last and last.serving_identity == previous.model.identity else ():
        if held.key == "held.loss":
            parts.append(("held.loss", is_new & (is_new.cumsum() <= int(held.facts["rows"])), expected))
    # Earlier rows may have been restated. Their yardstick is the model's own fit to them, if that is the looser.
    usual = expected.model_copy(update={"mean": max(expected.mean, expected.training or 0.0)})
    parts = [*reversed(parts), ("held.restated", ~is_new, usual)]
    for key, rows, yardstick in parts:
        found = holds.performance(
            study, loss_named(expected.loss, study.complete), study.complete.take(rows), predicted[rows], expected
        )
        if found and holds.is_too_lossy(found, yardstick, study.spec.hold.loss, previous.model.document.rows):
            yield statement(key, rows=found.rows, loss=found.loss, expected=yardstick.mean)
        yield from holds.wrong_risks(study, study.complete.take(rows), predicted[rows])
    # New rows may stand among the earlier ones, on which the model's loss is known.
    document = previous.model.document
    if expected.training is not None and (share := drift.turnover(study, document)) < 1:
        found = holds.performance(study, loss_named(expected.loss, study.complete), study.complete, predicted, expected)
        found = found and found.of_share(share, expected.training)
        if found and holds.is_too_lossy(found, expected, study.spec.hold.loss, document.rows):
            yield statement("held.scattered", rows=found.rows, loss=found.loss, expected=expected.mean)


def _changes(before: Record, after: Record) -> Changes:
    old, new = before.run.versions, after.run.versions
    picks = [record.candidate(str(record.chosen)).identity for record in (before, after)]
    return Changes(
        previous_run=before.run.id,
        data=(before.data and before.data.fingerprint) != (after.data and after.data.fingerprint),
        previous_rows=before.rows.used,
        spec=[key for key in _differing(_with_every_key(before), after.spec or {}) if key != "data.source"],
        versions={name: (old[name], new[name]) for name in new if old.get(name, new[name]) != new[name]},
        previous_chosen=before.chosen,
        choice=picks[0] != picks[1],
    )


def _with_every_key(record: Record) -> dict[str, Any]:
    """An earlier version's spec lacks the later keys, which is no change."""
    with suppress(SpecError):
        return Spec.load(record.spec or {}).for_record()
    return record.spec or {}


def _differing(before: dict[str, Any], after: dict[str, Any]) -> Iterator[str]:
    for key in dict.fromkeys([*after, *before]):
        old, new = before.get(key), after.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from (f"{key}.{inner}" for inner in _differing(old, new))
        elif old != new:
            yield key
