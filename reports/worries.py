"""Which findings are worries for page one, and which are listed later.

A worry concerns the chosen model and would change a decision. Any warning is one unless it is named here, so that a
new check is never hidden by mistake.
"""

from collections.abc import Collection

from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding

_OF_THE_CONTEST = (
    "cv-failed",
    "dependent-rows.groups",
    "duplicate-model",
    "not-converged",
    "response-support",
    "rules-disagree",
    "separation",
    "too-few-rows",
)
"""These are about other candidates, or about which rule decided."""
_OF_THE_ESTIMATES = ("aliased", "collinearity", "misspecified", "post-selection", "residual-shape", "singular-fit")
"""These leave the tested predictions as they are, and matter where the goal is to explain."""
_OF_THE_RESIDUALS = ("residual-shape", "residual-spread", "misspecified", "influential-rows", "collinearity")
"""Diagnostics of the fit, which follow whatever was measured on unseen rows."""
_TOLD_ELSEWHERE = ("not-likelihood", "rules-disagree", "screened", "useless-term", "same-rows.by-design")
"""The decision, the candidates or the ledger of rows say these."""


def on_page_one(record: Record) -> list[Finding]:
    """The worries, first those that bear most on the use of the model, or else the causes of a refusal."""
    serious = [found for found in record.findings if found.level != "note"]
    if not record.chosen:
        return serious
    worries = [found for found in serious if _is_worry(record, found)]
    return sorted(worries, key=lambda found: found.code in _OF_THE_RESIDUALS)


def notes(record: Record) -> list[Finding]:
    """Page one has room for few findings and rewords some, so all stand here but those told in another way."""
    return [found for found in record.findings if not (record.chosen and _is_told(record, found))]


def _is_worry(record: Record, found: Finding) -> bool:
    if found.key.endswith(".chosen"):
        return True
    if found.key in ("overdispersion.poisson", "overdispersion.binomial"):
        return record.candidate(record.chosen or "").family == found.key.partition(".")[2]
    if found.code == "unstable-choice":  # earlier records counted whole models, however few the half-samples
        return found.key == "unstable-choice.columns"
    if _is_among(found, _OF_THE_ESTIMATES):
        return record.steps is None or record.steps.choice.goal == "explain"
    return not _is_among(found, _OF_THE_CONTEST)


def _is_told(record: Record, found: Finding) -> bool:
    is_caveat = found.code == "post-selection" and record.holdout is not None and record.holdout.caveat is not None
    is_whole_on_page_one = found.code == "small-sample" and found in on_page_one(record)[:2]
    return is_caveat or is_whole_on_page_one or _is_among(found, _TOLD_ELSEWHERE)


def _is_among(found: Finding, names: Collection[str]) -> bool:
    return found.code in names or found.key in names
