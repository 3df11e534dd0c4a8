"""`compare`: the criteria and rules of a selection, applied to fits made elsewhere."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from prefect_parsimony.comparison.comparability import reference, suspects, violations
from prefect_parsimony.comparison.contents import Contents, contents_of
from prefect_parsimony.decision import assumptions, criteria, reasons, rules
from prefect_parsimony.decision.account import criteria_steps
from prefect_parsimony.decision.listing import criteria_of, unique
from prefect_parsimony.errors import Refused, SpecError
from prefect_parsimony.models import judgement
from prefect_parsimony.models.conditioning import Conditioned
from prefect_parsimony.models.failure import Failure
from prefect_parsimony.models.fitting import loglik_of
from prefect_parsimony.models.irls import maximise
from prefect_parsimony.numerics import one_blas_thread
from prefect_parsimony.record import Record
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.choice import Candidate, ChoiceStep, Picks, Steps
from prefect_parsimony.record.data import Response, Rows
from prefect_parsimony.record.messages import finding, listing, statement
from prefect_parsimony.spec import RulesSpec
from prefect_parsimony.validation import checks
from prefect_parsimony.validation.cautions import SMALL_SAMPLE

_CHECKED = {"same-rows", *checks.FORMULA_CHECKS}
_CHECKED_BY_FITTING = {*checks.FIT_CHECKS, "small-sample", "aliased", "refitted", "post-selection"}


@dataclass(frozen=True, eq=False)
class _Measured:
    candidate: Candidate
    findings: list[Finding] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    """Why criteria would not bind, were this the best fit."""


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
        contents = [contents_of(str(key) if isinstance(fits, Mapping) else None, fit) for key, fit in given]
        contents = [
            replace(fit, name=own) for fit, own in zip(contents, unique(fit.name for fit in contents), strict=True)
        ]
        if broken := list(violations(contents)):
            raise Refused(_refusal(name, reference(contents), broken, _CHECKED))
        return _rank(name, goal, contents, [_measure(fit) for fit in contents])


def _measure(fit: Contents) -> _Measured:
    """Refit from the result's own design, since statsmodels' likelihoods and counts follow other conventions."""
    family, sample = fit.family, fit.sample
    assert family
    identity = hashlib.sha256(repr(family).encode() + fit.design.to_numpy().tobytes()).hexdigest()[:16]
    known: dict[str, Any] = {"name": fit.name, "identity": identity, "formula": fit.formula}
    known |= {"family": family.name, "link": family.link_name}
    constant = ((fit.design == fit.design.iloc[0]).all() & (fit.design.iloc[0] != 0)).to_numpy()
    order = np.argsort(~constant, kind="stable")
    try:
        judgement.require_support(family, sample)
        basis = Conditioned(fit.design.to_numpy()[:, order].copy(), bool(constant.any())).basis()
        solution = maximise(family, basis, sample)
        judgement.judge(family, basis, sample, solution)
        if not fit.converged and family.name != "negative_binomial":
            raise Failure("not-converged")
    except Failure as failure:
        reason = statement(failure.key, names=fit.name, **failure.facts)
        failed = Candidate(status="failed", failure=failure.code, reason=reason, **known)
        return _Measured(failed, [finding("warning", failure.key, names=fit.name, **failure.facts)])
    loglik, found, doubts = loglik_of(family, sample, solution), [], []
    assert fit.own_mean is not None
    deviance = float(sample.mass @ family.deviances(sample.target, fit.own_mean))
    own = loglik_of(family, sample, replace(solution, mean=fit.own_mean, deviance=deviance, alpha=fit.own_alpha))
    if own < loglik - 0.01:
        found.append(finding("warning", "refitted", name=fit.name, loglik=loglik, own=own))
    found += [finding("warning", "response-leak.order", column=name, rows=len(sample)) for name in suspects(fit)]
    if basis.rank < len(order):
        columns = listing(np.delete(fit.design.columns[order], basis.kept))
        found.append(finding("note", "aliased", names=fit.name, example=fit.name, columns=columns))
    if assumptions.may_overdisperse(family, sample):
        residuals = assumptions.pearson_residuals(family, sample, solution)
        doubts = assumptions.overdispersion(fit.name, "fits", float(residuals @ residuals), len(sample) - basis.rank)
    ranked = Candidate(status="ranked", k=basis.rank + family.extra_parameters, loglik=loglik, **known)
    return _Measured(ranked, found, doubts)


def _rank(name: str, goal: Literal["predict", "explain"], fits: list[Contents], measured: list[_Measured]) -> Record:
    first = reference(fits)
    listed, rows, cutoffs = [each.candidate for each in measured], len(first.sample), RulesSpec()
    findings = [found for each in measured for found in each.findings]
    findings += [finding("warning", "small-sample", rows=rows)] * (rows < SMALL_SAMPLE)
    checked = _CHECKED | _CHECKED_BY_FITTING
    k, loglik = np.array([each.k or -1 for each in listed]), np.array([each.loglik for each in listed], dtype=float)
    ranked = np.isfinite(loglik)
    scores = criteria.compute(k, loglik, ranked, np.ones(len(k)), rows, cutoffs.small_sample_ratio)
    ranking = rules.by_criteria(scores, k, ranked, cutoffs.delta, redundant=~ranked) if scores else None
    if ranking is None:
        raise Refused(
            _refusal(name, first, [finding("refusal", "no-candidate"), *findings], checked, candidates=listed)
        )

    names, picks = dict(enumerate(each.name for each in listed)), {"delta": ranking.delta, "bic": ranking.bic}
    rule: Literal["delta", "bic"] = "bic" if goal == "explain" else "delta"
    chosen, doubts = picks[rule], measured[ranking.best].doubts
    close = ranked if doubts else ranking.criteria.bic_delta < cutoffs.delta if rule == "bic" else ranking.inside
    values = ranking.criteria.bic_delta if rule == "bic" else ranking.criteria.delta
    rivals = sum(
        not (values[number] >= values[chosen] - 1e-7 and _spans(fits[number], fits[chosen]))
        for number in np.flatnonzero(close).tolist()
        if number != chosen
    )
    for number in np.flatnonzero(ranked).tolist():
        reason = reasons.on_criteria(ranking, rule, number) or reasons.on_size(
            int(k[number]), int(k[chosen]), "criterion"
        )
        update = criteria_of(ranking, number) | {"reason": None if number == chosen else reason}
        listed[number] = listed[number].model_copy(update=update)
    dissent = {other: names[pick] for other, pick in picks.items() if pick != chosen}
    choice = ChoiceStep(
        goal=goal, rule=rule, because="no_cv", criteria_bind=not doubts, inside_both=0, rivals=rivals, dissent=dissent
    )
    verdict = "only_candidate" if ranked.sum() == 1 else "not_separable" if rivals else "clear_lead"
    return _record(
        name,
        first,
        [*doubts, *findings],
        checked,
        status="selected",
        verdict=verdict,
        summary=statement(f"verdict.{verdict}", name=names[chosen], rivals=rivals),
        chosen=names[chosen],
        criterion=ranking.criteria.name,
        picks=Picks(**{each: names[pick] for each, pick in picks.items()}),
        steps=Steps(**criteria_steps(ranking, names, equal_priors=True), choice=choice),
        candidates=listed,
    )


def _spans(larger: Contents, smaller: Contents) -> bool:
    """Whether one fit only adds columns to the other."""
    if larger.family != smaller.family or not np.array_equal(larger.sample.y, smaller.sample.y):
        return False
    columns = larger.design.to_numpy()
    both = Conditioned(np.column_stack([columns, smaller.design.to_numpy()]), intercept=False)
    return bool((both.basis().kept < columns.shape[1]).all())


def _refusal(name: str, first: Contents, findings: list[Finding], checked: set[str], **parts: Any) -> Record:
    return _record(name, first, findings, checked, **checks.refusal(findings), **parts)


def _record(name: str, first: Contents, findings: list[Finding], checked: set[str], **parts: Any) -> Record:
    sample = first.sample
    kind: Any = "binary" if sample.binary else "number" if sample.trials is None else "successes"
    return Record(
        name=name,
        findings=checks.worst_first(findings),
        checks=checks.states(findings, checked),
        rows=Rows(read=len(sample), used=len(sample)),
        response=Response(name=first.response, kind=kind),
        **parts,
    )
