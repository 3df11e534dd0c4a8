"""The explanation of the chosen model, for every kind of model alike."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from prefect_parsimony.engines.protocols import HasFamily
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.evaluation.tested import Tested
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.explanation import Explanation, PlainIntervals
from prefect_parsimony.selection.assessment.monotone import cost_of_directions
from prefect_parsimony.selection.decision import assumptions
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.explanation import coefficients
from prefect_parsimony.selection.explanation.accuracy import accuracy, is_counted, optimism_ratio
from prefect_parsimony.selection.explanation.coverage import narrow_intervals
from prefect_parsimony.selection.explanation.description import Described
from prefect_parsimony.selection.explanation.drivers import drivers
from prefect_parsimony.selection.explanation.risk_groups import risk_groups
from prefect_parsimony.selection.explanation.runner_up import runner_up
from prefect_parsimony.selection.explanation.subgroups import biased_segments
from prefect_parsimony.selection.study import Study

_DOUBTS = ("dependent-rows", "overdispersion", "residual-spread", "misspecified", "miscalibrated")
"""The findings under which a model's own standard errors are not to be believed."""


class Explained(NamedTuple):
    explanation: Explanation
    findings: list[Finding]
    checked: set[str]


def explain(
    study: Study,
    decision: Decision,
    described: Described,
    nested: Tested | None,
    names: Mapping[int, str],
) -> Explained:
    """A part that needs a fit which fails is left out, since the choice stands without it."""
    model, fitted, estimates = decision.model, described.fitted, described.examined.model.coefficients
    counted = is_counted(study, model)
    leading, measured, optimism = None, None, 1.0
    with suppress(Failure), np.errstate(all="ignore"):
        leading = drivers(described.study, described.model, fitted, counted)
    with suppress(Failure):
        measured, optimism = accuracy(study, model, nested), optimism_ratio(study, decision, nested)
    references, findings = coefficients.references(fitted.design, described.study.sample) if estimates else ([], [])
    checked = {"rare-reference"} if references else set()
    checked |= {"not-monotone"} if study.spec.monotone else set()
    if measured and (coverage := measured.coverage):
        findings += narrow_intervals(coverage.level, coverage.share, coverage.rows)
        checked.add("narrow-intervals")
    for part in measured.segments if measured else []:
        findings += biased_segments(part, of_classes=bool(study.sample.target.classes))
        if part.cells:
            checked.add("biased-segment")
    scale = HasFamily.of(model.engine).scale(model) if estimates else None
    explanation = Explanation(
        drivers=leading,
        accuracy=measured,
        flattery=optimism,
        scale=scale,
        ratios=coefficients.ratios(scale, counted, fitted.design, estimates, study.sample.target.classes),
        references=references,
        intervals=_intervals(decision, described),
        runner_up=runner_up(decision, names),
        monotone=cost_of_directions(study, decision),
        risk_groups=risk_groups(study, model),
    )
    return Explained(explanation, findings, checked)


def _intervals(decision: Decision, described: Described) -> PlainIntervals | None:
    """Only where the spec has one candidate, so that nothing was selected."""
    study, model, fitted, examined = described
    board, sample = decision.board, study.sample
    if not examined.model.coefficients or (~board.benchmark).sum() > 1 or fitted.forms(model):
        return None
    if any(pool.search and not pool.whole.is_benchmark for pool in board.lineup.pools):
        return None
    findings = (*decision.doubts, *examined.findings, *assumptions.overdispersion_of(model, model.name, sample))
    is_sound = not any(each.code in _DOUBTS for each in findings)
    return coefficients.plain_intervals(fitted, sample, unit_of(study.folds, sample), is_sound)
