"""The assess stage: all that a record says beyond the choice itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from prefect_parsimony.assessment import diagnostics, nested
from prefect_parsimony.assessment.averaging import averaged_coefficients, averaged_models, averaged_weights
from prefect_parsimony.assessment.confidence import confidence_set
from prefect_parsimony.assessment.holdout import score_holdout
from prefect_parsimony.assessment.planning import BUDGET, effort_for
from prefect_parsimony.assessment.replays import Replayed
from prefect_parsimony.assessment.stability import stability
from prefect_parsimony.assessment.summaries import curves
from prefect_parsimony.decision.choice import Decision
from prefect_parsimony.decision.listing import shown_candidates
from prefect_parsimony.errors import ParsimonyError
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.fitting import Fitted, fit_estimator, work_through
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.messages import finding, statement
from prefect_parsimony.record.trust import Averaging, Budget
from prefect_parsimony.study import Study

_CHECK_OF = {
    "estimate": "no-better-than-constant",
    "stability": "unstable-choice",
    "budget": "assessment-incomplete",
    "confidence_set": "outside-confidence-set",
}


@dataclass(frozen=True, eq=False)
class Assessment:
    parts: dict[str, Any]
    """By the record's key."""
    findings: tuple[Finding, ...]
    checked: frozenset[str]


def assess(study: Study, decision: Decision, replays: Sequence[Replayed]) -> Assessment:
    names, model = shown_candidates(decision.board, decision), decision.model
    try:
        fitted, (described, findings, checked) = _examine(study, decision)
    except Failure as failure:
        raise ParsimonyError(statement(failure.key, names=model.name, **failure.facts).message) from None
    parts: dict[str, Any] = {
        "model": described.model_copy(update={"curves": curves(study.sample, decision, fitted, names)})
    }
    if study.holdout is not None:
        parts["holdout"] = score_holdout(study, fitted)
    if replays:
        parts |= _repeated(study, decision, sorted(replays, key=lambda each: each.plan.index), names)
    checked |= {code for part, code in _CHECK_OF.items() if parts.get(part)}
    if parts.get("estimate") and parts["estimate"].p_value is not None:
        checked.add("small-gain")
    if parts.get("estimate") and parts["estimate"].last_value:
        checked.add("no-better-than-last-value")
    return Assessment(
        parts, (*_verdicts(decision, parts, replays, names[decision.chosen]), *findings), frozenset(checked)
    )


def _examine(study: Study, decision: Decision) -> tuple[Fitted, diagnostics.Examined]:
    model = decision.model
    if model.family is None:
        fitted = fit_estimator(model, study.sample)
        return fitted, diagnostics.examine_estimator(study, model, fitted)
    workings = work_through(model, study.sample)
    return workings.fitted, diagnostics.examine_formula(study, model, workings)


def _repeated(study: Study, decision: Decision, replays: Sequence[Replayed], names: dict[int, str]) -> dict[str, Any]:
    lineup, rows = decision.board.lineup, len(study.sample)
    outer = nested.OuterScores(study, decision, replays)
    by_identity = {lineup.model(number).identity: names[number] for number in [*reversed(names), decision.chosen]}
    parts: dict[str, Any] = {
        "estimate": outer.estimate(),
        "stability": stability(study, decision, [each for each in replays if each.plan.kind == "half"], by_identity),
        "budget": Budget(allowed=BUDGET, spent=effort_for(study, list(lineup.pools)).cost),
        "confidence_set": confidence_set(study, decision, names),
    }
    if decision.board.ranked.sum() > 1:
        weights = averaged_weights(decision, rows)
        covered = sum(weights.values())
        parts["averaging"] = Averaging(
            weights={names[number]: weight / covered for number, weight in weights.items()},
            covered=min(covered, 1.0),
            coefficients=averaged_coefficients(averaged_models(decision, rows), decision.model, study.sample),
            **outer.averaging(),
        )
    return parts


def _verdicts(decision: Decision, parts: dict[str, Any], replays: Sequence[Replayed], name: str) -> Iterator[Finding]:
    estimate, shares, members = parts.get("estimate"), parts.get("stability"), parts.get("confidence_set")
    if not decision.model.blocks:
        yield finding("warning", "no-better-than-constant.chosen")
    elif estimate and not estimate.beats_constant:
        losses = {"loss": estimate.mean, "constant": estimate.constant.mean}
        if estimate.gain.mean > (needed := nested.needed_gain(estimate, estimate.gain)) and needed < 0:
            yield finding("warning", "small-gain", p=estimate.p_value, **losses)
        else:
            yield finding("warning", "no-better-than-constant", **losses)
    if estimate and estimate.last_value and estimate.last_value.mean <= estimate.mean:
        yield finding("warning", "no-better-than-last-value", loss=estimate.mean, last=estimate.last_value.mean)
    if members and name not in members.members:
        yield finding("warning", "outside-confidence-set", name=name, level=members.level)
    if shares and shares.chosen_share < 0.5:
        yield finding("warning", "unstable-choice", name=name, share=shares.chosen_share, samples=shares.samples)
    if undecided := sum(each.chosen is None for each in replays):
        yield finding("warning", "assessment-incomplete", count=undecided, total=len(replays))
    if replays and estimate is None:
        yield finding("warning", "assessment-incomplete.estimate")
