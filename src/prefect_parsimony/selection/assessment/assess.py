"""The assess stage: all that a record says beyond the choice itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from prefect_parsimony.engines.fitted import Fitted
from prefect_parsimony.engines.protocols import likeness
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, statement
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.cutoff import Cutoff
from prefect_parsimony.schema.record.explanation import Explanation
from prefect_parsimony.schema.record.trust import (
    Averaging,
    Budget,
    ChosenModel,
    ConfidenceSet,
    Estimate,
    Holdout,
    Stability,
)
from prefect_parsimony.selection.assessment import nested
from prefect_parsimony.selection.assessment.confidence import confidence_set
from prefect_parsimony.selection.assessment.cutoff import cutoff_of
from prefect_parsimony.selection.assessment.holdout import score_holdout
from prefect_parsimony.selection.assessment.stability import stability, unsteady
from prefect_parsimony.selection.averaging import averaged_coefficients, averaged_models, averaged_weights
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.decision.listing import shown_candidates
from prefect_parsimony.selection.decision.spared import spared_entries
from prefect_parsimony.selection.explanation.description import describe
from prefect_parsimony.selection.explanation.explain import explain
from prefect_parsimony.selection.explanation.tested import nested_means
from prefect_parsimony.selection.replays import Replayed
from prefect_parsimony.selection.study import Study
from prefect_parsimony.selection.work.cost import ASSESSMENT_BUDGET, effort_for


@dataclass(frozen=True, eq=False)
class Assessment:
    model: ChosenModel
    holdout: Holdout | None = None
    cutoff: Cutoff | None = None
    explanation: Explanation | None = None
    estimate: Estimate | None = None
    stability: Stability | None = None
    budget: Budget | None = None
    confidence_set: ConfidenceSet | None = None
    averaging: Averaging | None = None
    findings: tuple[Finding, ...] = ()
    checked: frozenset[str] = frozenset()


def assess(study: Study, decision: Decision, replays: Sequence[Replayed]) -> Assessment:
    names, model = shown_candidates(decision.board, decision), decision.model
    try:
        described = describe(study, decision, names)
        # The holdout and the averaged coefficients need a fit to the rows that chose.
        is_needed = described.study is not study and (study.holdout is not None or model.engine.has_size)
        fitted = model.engine.final_fit(model, study.sample) if is_needed else described.fitted
    except Failure as failure:
        raise ParsimonyError(statement(failure.key, names=model.name, **failure.facts).message) from None
    examined = described.examined
    holdout, held, of_holdout = score_holdout(study, decision, fitted)
    assessment = Assessment(examined.model, holdout)
    if replays:
        assessment = _with_replays(
            assessment, study, decision, fitted, sorted(replays, key=lambda each: each.plan.index), names
        )
    tested = nested_means(study, model, replays) if assessment.estimate else None
    explained = explain(study, decision, described, tested, names)
    cutoff, of_cutoff = cutoff_of(study, held, tested)
    findings = _findings(assessment, decision, replays, names[decision.chosen])
    return replace(
        assessment,
        cutoff=cutoff,
        explanation=explained.explanation,
        findings=(*findings, *of_holdout, *of_cutoff, *examined.findings, *explained.findings),
        checked=frozenset(examined.checked | explained.checked | _checked(assessment)),
    )


def _with_replays(
    assessment: Assessment,
    study: Study,
    decision: Decision,
    fitted: Fitted,
    replays: Sequence[Replayed],
    names: dict[int, str],
) -> Assessment:
    lineup, outer = decision.board.lineup, nested.OuterScores(study, decision, replays)
    by_likeness = {likeness(lineup.model(number)): names[number] for number in [*reversed(names), decision.chosen]}
    halves = [each for each in replays if each.plan.kind == "half"]
    effort = effort_for(study, lineup.pools, spared_entries(study, decision))
    return replace(
        assessment,
        estimate=outer.estimate(),
        stability=stability(study, decision, halves, by_likeness) if halves else None,
        budget=Budget(allowed=ASSESSMENT_BUDGET, spent=effort.cost),
        confidence_set=confidence_set(study, decision, names),
        averaging=_averaging(study, decision, fitted, outer, names) if decision.ranked.sum() > 1 else None,
    )


def _averaging(
    study: Study, decision: Decision, fitted: Fitted, outer: nested.OuterScores, names: dict[int, str]
) -> Averaging:
    rows = len(study.sample)
    weights, (estimate, gain, better) = averaged_weights(decision, rows), outer.averaging()
    covered = sum(weights.values())
    return Averaging(
        weights={names[number]: weight / covered for number, weight in weights.items()},
        covered=min(covered, 1.0),
        coefficients=averaged_coefficients(averaged_models(decision, rows), decision.model, fitted, study.sample),
        estimate=estimate,
        gain=gain,
        better=better,
    )


def _checked(assessment: Assessment) -> set[str]:
    estimate = assessment.estimate
    grounds = {
        "no-better-than-constant": estimate,
        "small-gain": estimate.p_value if estimate else None,
        "no-better-than-last-value": estimate.last_value if estimate else None,
        "unstable-choice": assessment.stability if assessment.stability and assessment.stability.columns else None,
        "assessment-incomplete": assessment.budget,
        "outside-confidence-set": assessment.confidence_set,
    }
    return {code for code, ground in grounds.items() if ground is not None}


def _findings(assessment: Assessment, decision: Decision, replays: Sequence[Replayed], name: str) -> Iterator[Finding]:
    estimate, shares, members = assessment.estimate, assessment.stability, assessment.confidence_set
    if decision.model.is_constant:
        yield finding("warning", "no-better-than-constant.chosen")
    elif estimate and estimate.gain and estimate.constant and not estimate.beats_constant:
        losses = {"loss": estimate.mean, "constant": estimate.constant.mean}
        if estimate.p_value is not None and nested.needed_gain(estimate, estimate.gain) < min(estimate.gain.mean, 0):
            yield finding("warning", "small-gain", p=estimate.p_value, **losses)
        else:
            yield finding("warning", "no-better-than-constant", **losses)
    if estimate and estimate.last_value and estimate.last_value.mean <= estimate.mean:
        yield finding("warning", "no-better-than-last-value", loss=estimate.mean, last=estimate.last_value.mean)
    if members and name not in members.members:
        yield finding("warning", "outside-confidence-set", name=name, level=members.level)
    yield from unsteady(shares, decision.model)
    if undecided := sum(each.chosen is None for each in replays):
        yield finding("warning", "assessment-incomplete", count=undecided, total=len(replays))
    if replays and estimate is None:
        yield finding("warning", "assessment-incomplete.estimate")
