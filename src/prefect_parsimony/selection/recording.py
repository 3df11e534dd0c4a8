"""The record stage: everything that the other stages found, as one frozen value."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from prefect_parsimony.data.times.timeline import spell_time
from prefect_parsimony.engines.groups import whose_error
from prefect_parsimony.engines.model import Model
from prefect_parsimony.evaluation.losses.summary import score_of
from prefect_parsimony.schema import checks
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.choice import CrossValidation, Picks
from prefect_parsimony.schema.record.data import FoldLayout
from prefect_parsimony.schema.record.forecast import Forecast
from prefect_parsimony.selection.assessment.assess import Assessment
from prefect_parsimony.selection.assessment.stricter import optimistic_folds, under_stricter_folds
from prefect_parsimony.selection.decision import account, listing
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.rivals import is_one_path
from prefect_parsimony.selection.decision.verdict import verdict_on
from prefect_parsimony.selection.study import Study

_FOLDS_SHOWN = 50


class ForecastAccount(NamedTuple):
    """It comes from the stored model, so that a record shows the very forecasts that users get."""

    forecast: Forecast | None = None
    findings: tuple[Finding, ...] = ()
    checked: frozenset[str] = frozenset()


def record_of(study: Study, decision: Decision, assessment: Assessment, ahead: ForecastAccount) -> Record:
    names = listing.shown_candidates(decision.board, decision)
    steps = account.steps(study, decision, names, assessment.confidence_set)
    search, chosen = account.search(decision), names[decision.chosen]
    scored, board = search.candidates - search.failed, decision.board
    benchmarks = int((board.benchmark & ~board.fits.failures.any).sum())
    usual = assessment.estimate.mean if assessment.estimate else float(board.cv_mean[decision.chosen])
    stricter = under_stricter_folds(study, decision.model, usual)
    findings = (
        *study.findings,
        *account.findings(study, decision, names),
        *assessment.findings,
        *optimistic_folds(stricter, study.loss.name),
        *ahead.findings,
        *_singular(decision),
    )
    verdict, summary = verdict_on(chosen, scored, steps.choice.rivals, findings, benchmarks, is_one_path(decision))
    checked = study.checked | account.checked(study, decision) | assessment.checked | ahead.checked
    checked |= {"optimistic-folds"} if stricter else set()
    return Record(
        status="selected",
        name=study.spec.name,
        verdict=verdict,
        summary=summary,
        chosen=chosen,
        criterion=decision.by_criteria.criteria.label if decision.by_criteria else None,
        picks=Picks(**{rule: names[pick] for rule, pick in decision.picks.items()}),
        steps=steps,
        findings=checks.worst_first(findings),
        checks=checks.states(findings, checked),
        rows=study.rows,
        response=study.response,
        data=study.source,
        cv=_cross_validation(study, decision.model),
        candidates=listing.candidates(study, decision, names),
        search=search,
        importance=account.importance(decision),
        model=assessment.model,
        explanation=assessment.explanation,
        estimate=assessment.estimate,
        stricter=stricter,
        stability=assessment.stability,
        budget=assessment.budget,
        confidence_set=assessment.confidence_set,
        averaging=assessment.averaging,
        holdout=assessment.holdout,
        cutoff=assessment.cutoff,
        forecast=ahead.forecast,
        spec=study.spec.for_record(),
        spec_fingerprint=study.spec.fingerprint(),
    )


def _singular(decision: Decision) -> Iterator[Finding]:
    """The chosen model has a finding of its own."""
    others = decision.board.fits.singular & decision.board.ranked
    others[decision.chosen] = False
    if others.any():
        yield finding("note", "singular-fit.candidates", names=listing.names_of(decision.board, others))


def _cross_validation(study: Study, chosen: Model) -> CrossValidation:
    folds, sample, loss = study.folds, study.sample, study.loss
    constant = loss.by_fold(folds, sample, loss.baseline_out_of_fold(sample, folds))
    shown = 0 if folds.one_row_each else min(folds.count, _FOLDS_SHOWN)
    return CrossValidation(
        scheme=folds.scheme,
        folds=folds.count,
        repeats=folds.repeats,
        seed=study.spec.cv.seed,
        loss=loss.name,
        constant=score_of(constant, folds.sizes),
        steps_ahead=study.spec.horizon or min((column.lag for column in chosen.columns if column.lag), default=None),
        groups=whose_error(chosen, study.sample, study.folds),
        layout=[_layout(study, fold) for fold in range(shown)],
    )


def _layout(study: Study, fold: int) -> FoldLayout:
    sample, training, testing = study.sample, study.folds.training(0, fold), study.folds.testing(0, fold)
    layout = FoldLayout(
        train_rows=int(training.sum()),
        test_rows=int(testing.sum()),
        test_groups=None if sample.group is None else len(np.unique(sample.group[testing])),
    )
    if study.folds.train_before is None or sample.time is None or study.timeline is None:
        return layout
    train, test = (tuple(sample.time[rows][[0, -1]].tolist()) for rows in (training, testing))
    first, last = (spell_time(study.timeline.distinct[position]) for position in test)
    return layout.model_copy(update={"train_times": train, "test_times": test, "test_from": first, "test_to": last})
