"""`compare`: the criteria and rules of a selection, applied to fits made elsewhere."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from prefect_parsimony.data.conditioning import Conditioned
from prefect_parsimony.engines.foreign import ForeignFit
from prefect_parsimony.engines.protocols import Adopts
from prefect_parsimony.engines.quasi.dispersion import of_the_largest
from prefect_parsimony.evaluation.scores import as_number
from prefect_parsimony.runtime.threads import one_blas_thread
from prefect_parsimony.schema import checks
from prefect_parsimony.schema.errors import Refused, SpecError
from prefect_parsimony.schema.failure import Failure
from prefect_parsimony.schema.messages import finding, statement
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding, Statement
from prefect_parsimony.schema.record.choice import Candidate, ChoiceStep, Picks, Verdict
from prefect_parsimony.schema.record.data import Rows
from prefect_parsimony.schema.spec import RulesSpec
from prefect_parsimony.schema.spec.engine_keys import all_keys
from prefect_parsimony.selection import criteria
from prefect_parsimony.selection.comparison.comparability import reference, suspects, violations
from prefect_parsimony.selection.decision import reasons, rules
from prefect_parsimony.selection.decision.account import criteria_steps
from prefect_parsimony.selection.decision.listing import unique, with_criteria
from prefect_parsimony.selection.decision.rivals import close_by_criteria
from prefect_parsimony.selection.decision.verdict import verdict_on
from prefect_parsimony.selection.validation.cautions import SMALL_SAMPLE

_CHECKED = {"same-rows", *checks.FORMULA_CHECKS}
_CHECKED_BY_FITTING = {*checks.FIT_CHECKS, "small-sample", "aliased", "refitted", "post-selection"}


class _Measured(NamedTuple):
    candidate: Candidate
    findings: list[Finding]
    doubts: list[Finding]
    dispersion: float | None = None


def compare(
    fits: Mapping[str, Any] | Iterable[Any],
    *,
    goal: Literal["predict", "explain"] = "predict",
    name: str = "comparison",
) -> Record:
    """Rank fitted statsmodels results, given by name or as a list.

    There is no cross-validation: `predict` chooses by the delta rule, and `explain` by BIC.
    Raises `Refused` if the fits cannot be compared.
    """
    if goal not in ("predict", "explain"):
        raise SpecError(f"goal: {goal!r} is not valid. Choose 'predict' or 'explain'.")
    if not isinstance(fits, Iterable) or not (
        given := list(fits.items() if isinstance(fits, Mapping) else enumerate(fits))
    ):
        raise SpecError("compare() takes a list or a dict of fitted statsmodels results.")
    with one_blas_thread(), np.errstate(all="ignore"):
        foreign = [_adopted(str(key) if isinstance(fits, Mapping) else None, fit) for key, fit in given]
        foreign = [
            replace(fit, name=own) for fit, own in zip(foreign, unique(fit.name for fit in foreign), strict=True)
        ]
        if broken := list(violations(foreign)):
            raise Refused(_refusal(name, reference(foreign), broken, _CHECKED, []))
        return _rank(name, goal, foreign, [_measure(fit) for fit in foreign])


def _adopted(name: str | None, result: Any) -> ForeignFit:
    """From the first engine that knows such results."""
    for engine in (keys.engine() for keys in all_keys()):
        if isinstance(engine, Adopts) and (adopted := engine.adopt(name, result)):
            return adopted
    raise SpecError(f"{name or type(result).__name__} is not a fitted statsmodels result. Pass what `.fit()` returns.")


def _measure(fit: ForeignFit) -> _Measured:
    identity = hashlib.sha256(fit.kind + fit.design.to_numpy().tobytes()).hexdigest()[:16]
    known = Candidate(
        name=fit.name, status="ranked", identity=identity, formula=fit.formula, family=fit.family, link=fit.link
    )
    try:
        found = fit.measure(fit)
    except Failure as failure:
        reason = statement(failure.key, names=fit.name, **failure.facts)
        failed = known.model_copy(update={"status": "failed", "failure": failure.code, "reason": reason})
        return _Measured(failed, [finding("warning", failure.key, names=fit.name, **failure.facts)], [])
    leaks = [finding("warning", "response-leak.order", column=name, rows=len(fit.sample)) for name in suspects(fit)]
    ranked = known.model_copy(update={"k": as_number(found.k), "loglik": found.loglik})
    return _Measured(ranked, [*found.findings, *leaks], found.doubts, found.dispersion)


def _rank(name: str, goal: Literal["predict", "explain"], fits: list[ForeignFit], measured: list[_Measured]) -> Record:
    first = reference(fits)
    listed, rows, cutoffs = [each.candidate for each in measured], len(first.sample), RulesSpec()
    dispersion = of_the_largest((each.candidate.k or 0, each.dispersion) for each in measured if each.dispersion)
    if dispersion:
        listed = [each.model_copy(update={"loglik": each.loglik and each.loglik / dispersion}) for each in listed]
    findings = [found for each in measured for found in each.findings]
    if rows < SMALL_SAMPLE:
        findings.append(finding("warning", "small-sample", rows=rows))
    checked = _CHECKED | _CHECKED_BY_FITTING
    k, loglik = (
        np.array([each.k for each in listed], dtype=float),
        np.array([each.loglik for each in listed], dtype=float),
    )
    ranked = np.isfinite(loglik)
    scores = criteria.compute(k, loglik, ranked, np.ones(len(k)), rows, cutoffs, dispersion)
    ranking = rules.by_criteria(scores, np.round(k), ranked, cutoffs.delta, redundant=~ranked) if scores else None
    if ranking is None:
        raise Refused(
            _refusal(name, first, [finding("refusal", "no-candidate"), *findings], checked, candidates=listed)
        )

    names, picks = dict(enumerate(each.name for each in listed)), {"delta": ranking.delta, "bic": ranking.bic}
    rule: Literal["delta", "bic"] = "bic" if goal == "explain" else "delta"
    chosen, doubts = picks[rule], measured[ranking.best].doubts
    close = ranked if doubts else close_by_criteria(ranking, rule, chosen)
    values = ranking.criteria.bic_delta if rule == "bic" else ranking.criteria.delta
    rivals = [
        names[number]
        for number in np.argsort(k, kind="stable").tolist()
        if close[number] and number != chosen
        if not (values[number] >= values[chosen] - 1e-7 and _spans(fits[number], fits[chosen]))
    ]
    for number in np.flatnonzero(ranked).tolist():
        reason = reasons.on_criteria(ranking, rule, number) or reasons.on_size(
            round(k[number]), round(k[chosen]), "criterion"
        )
        update = {"reason": None if number == chosen else reason}
        listed[number] = with_criteria(listed[number], ranking, number).model_copy(update=update)
    dissent = {other: names[pick] for other, pick in picks.items() if pick != chosen}
    choice = ChoiceStep(
        goal=goal,
        rule=rule,
        because="no_cv",
        criteria_bind=not doubts,
        inside_both=0,
        rivals=len(rivals),
        rival_names=rivals,
        dissent=dissent,
    )
    verdict, summary = verdict_on(names[chosen], int(ranked.sum()), len(rivals), findings)
    return _record(name, first, verdict, summary, [*doubts, *findings], checked, listed).model_copy(
        update={
            "chosen": names[chosen],
            "criterion": ranking.criteria.label,
            "picks": Picks(delta=names[ranking.delta], bic=names[ranking.bic]),
            "steps": criteria_steps(ranking, names, choice),
        }
    )


def _spans(larger: ForeignFit, smaller: ForeignFit) -> bool:
    """Whether one fit only adds columns to the other."""
    if larger.kind != smaller.kind or not np.array_equal(larger.sample.y, smaller.sample.y):
        return False
    if not smaller.design.shape[1]:  # an ordinal fit may have nothing but its thresholds
        return True
    columns = larger.design.to_numpy()
    both = Conditioned(np.column_stack([columns, smaller.design.to_numpy()]), intercept=False)
    return bool((both.basis().kept < columns.shape[1]).all())


def _refusal(
    name: str, first: ForeignFit, findings: list[Finding], checked: set[str], candidates: list[Candidate]
) -> Record:
    return _record(name, first, "refused", checks.refusal(findings), findings, checked, candidates)


def _record(
    name: str,
    first: ForeignFit,
    verdict: Verdict,
    summary: Statement,
    findings: list[Finding],
    checked: set[str],
    candidates: list[Candidate],
) -> Record:
    sample = first.sample
    return Record(
        status="refused" if verdict == "refused" else "selected",
        name=name,
        verdict=verdict,
        summary=summary,
        findings=checks.worst_first(findings),
        checks=checks.states(findings, checked),
        rows=Rows(read=len(sample), used=len(sample)),
        response=replace(sample.target, name=first.response).described(),
        candidates=candidates,
    )
