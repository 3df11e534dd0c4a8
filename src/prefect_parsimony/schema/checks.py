"""Every check by code, in the order in which a report lists them."""

from collections.abc import Collection, Iterable

from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.basics import Check, CheckState, Finding, Statement

FORMULA_CHECKS = ("same-response", "untransformed-response", "response-leak", "common-support", "not-likelihood")
COLUMN_CHECKS = (
    "missing-column",
    "mixed-column",
    "id-as-predictor",
    "label-looks-missing",
    "similar-labels",
    "zero-padded",
    "totals-row",
)
FIT_CHECKS = ("response-support", "too-few-rows", "separation", "perfect-fit", "not-converged", "no-candidate")

CODES = (
    "same-rows",
    *FORMULA_CHECKS,
    "post-selection",
    *COLUMN_CHECKS,
    "date-serial",
    "encoding-guessed",
    "rows-skipped",
    "ragged-rows",
    "files-differ",
    "duplicate-id",
    "duplicate-time",
    "series-gaps",
    "closed-times",
    "outlier",
    "incomplete-period",
    "negative-size",
    "data-contract",
    "unusable-data",
    "lost-rows-differ",
    "filled",
    "copied-rows",
    "small-sample",
    "known-in-advance",
    "short-series",
    "duplicate-model",
    *FIT_CHECKS,
    "cv-failed",
    "aliased",
    "many-levels",
    "unseen-level",
    "separated-fold",
    "screened",
    "criteria-apart",
    "dependent-rows",
    "optimistic-folds",
    "overdispersion",
    "benchmark-ahead",
    "rules-disagree",
    "useless-term",
    "kept-term",
    "no-better-than-constant",
    "small-gain",
    "no-better-than-last-value",
    "unstable-choice",
    "outside-confidence-set",
    "assessment-incomplete",
    "residual-spread",
    "residual-shape",
    "miscalibrated",
    "biased-segment",
    "narrow-intervals",
    "influential-rows",
    "collinearity",
    "rare-reference",
    "few-events",
    "misspecified",
    "keeps-rows",
    "singular-fit",
    "refitted",
    "segment-failed",
)
_SEVERITY = {"refusal": 0, "warning": 1, "note": 2}
# Among warnings, these come first and in this order, since under them the usual scores are not to be believed.
_FIRST = {"response-leak": 0, "optimistic-folds": 1}
# These say that the choice itself may be worthless.
_GRAVEST = (
    "no-better-than-constant",
    "incomplete-period",
    "outlier",
    "no-better-than-last-value",
    "small-gain",
    "outside-confidence-set",
)

# These only say that some other candidate could not compete.
_MILDEST = ("response-support", "too-few-rows", "not-converged", "cv-failed")


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    def rank(found: Finding) -> tuple[int, ...]:
        code = found.code
        return _SEVERITY[found.level], _FIRST.get(code, len(_FIRST)), code not in _GRAVEST, code in _MILDEST

    return sorted(findings, key=rank)


def refusal(findings: Iterable[Finding]) -> Statement:
    """The summary of a refused run."""
    return statement("verdict.refused", codes=listing(found.code for found in findings if found.level == "refusal"))


def states(findings: Collection[Finding], checked: Collection[str]) -> list[Check]:
    state: dict[str, CheckState] = dict.fromkeys(checked, "passed")
    state |= {found.code: "found" for found in findings}
    state |= {found.code: "broken" for found in findings if found.level == "refusal"}
    return [Check(code=code, state=state.get(code, "not_run")) for code in CODES]
