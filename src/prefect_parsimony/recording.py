"""The record stage: everything that the other stages found, as one frozen value."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from prefect_parsimony.assessment.stage import Assessment
from prefect_parsimony.decision import account, listing
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.formulas.terms import columns_in
from prefect_parsimony.models.model import Model
from prefect_parsimony.record import Record
from prefect_parsimony.record.choice import CrossValidation, Picks
from prefect_parsimony.record.data import FoldLayout
from prefect_parsimony.record.messages import statement
from prefect_parsimony.scoring.constant import constant_out_of_fold
from prefect_parsimony.scoring.losses import score_of
from prefect_parsimony.study import Study
from prefect_parsimony.validation.outcome import record_of

_FOLDS_SHOWN = 50


def build_record(study: Study, decision: Decision, assessment: Assessment) -> Record:
    names = listing.shown_candidates(decision.board, decision)
    steps, search = account.steps(study, decision, names), account.search(decision)
    if any(found.code == "no-better-than-constant" for found in assessment.findings):
        verdict = "no_better_than_constant"
    elif search.candidates - search.failed == 1:
        verdict = "only_candidate"
    else:
        verdict = "not_separable" if steps.choice.rivals else "clear_lead"
    summary = statement(f"verdict.{verdict}", name=names[decision.chosen], rivals=steps.choice.rivals)
    if verdict == "clear_lead" and any(found.code == "unstable-choice" for found in assessment.findings):
        share = assessment.parts["stability"].chosen_share
        summary = statement("verdict.unsteady", name=names[decision.chosen], share=share)
    if verdict == "no_better_than_constant" and decision.model.blocks:
        summary = statement("verdict.not_shown_better", name=names[decision.chosen])
    findings = (*study.findings, *account.findings(study, decision, names), *assessment.findings)
    checked = study.checked | account.checked(study, decision) | assessment.checked
    return record_of(
        replace(study, findings=findings, checked=checked),
        status="selected",
        verdict=verdict,
        summary=summary,
        chosen=names[decision.chosen],
        criterion=decision.by_criteria and decision.by_criteria.criteria.name,
        picks=Picks(**{rule: names[pick] for rule, pick in decision.picks.items()}),
        steps=steps,
        cv=_cross_validation(study, decision.model),
        candidates=listing.candidates(study, decision, names),
        search=search,
        importance=account.importance(decision),
        **assessment.parts,
    )


def _cross_validation(study: Study, chosen: Model) -> CrossValidation:
    folds, sample = study.folds, study.sample
    constant = folds.losses(study.loss, sample, constant_out_of_fold(sample, folds, study.loss))
    shown = 0 if folds.one_row_each else min(folds.count, _FOLDS_SHOWN)
    scheme: Any = folds.scheme
    return CrossValidation(
        scheme=scheme,
        folds=folds.count,
        repeats=folds.repeats,
        seed=study.spec.cv.seed,
        loss=study.loss,
        constant=score_of(constant, folds.sizes),
        steps_ahead=min((column.lag for column in columns_in(chosen.blocks) if column.lag), default=None),
        layout=[_layout(study, fold) for fold in range(shown)],
    )


def _layout(study: Study, fold: int) -> FoldLayout:
    sample, training, testing = study.sample, study.folds.training(0, fold), study.folds.testing(0, fold)
    fields: dict[str, Any] = {"train_rows": int(training.sum()), "test_rows": int(testing.sum())}
    if sample.group is not None:
        fields["test_groups"] = len(np.unique(sample.group[testing]))
    if study.folds.train_before is not None and sample.time is not None and study.timeline:
        train, test = sample.time[training][[0, -1]], sample.time[testing][[0, -1]]
        fields |= {"train_times": tuple(train.tolist()), "test_times": tuple(test.tolist())}
        fields |= {
            "test_from": _spell(study.timeline.distinct[test[0]]),
            "test_to": _spell(study.timeline.distinct[test[1]]),
        }
    return FoldLayout(**fields)


def _spell(time: Any) -> str:
    return str(time).removesuffix(" 00:00:00") if isinstance(time, pd.Timestamp) else f"{time:.12g}"
