"""Which findings are worries for page one, and which are listed later.

A worry concerns the chosen model and would change a decision. Any warning is one unless it is named here, so that a
new check is never hidden by mistake.
"""

from collections.abc import Collection

from prefect_parsimony.reports.digits import columns
from prefect_parsimony.schema.messages import catalogue
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding

_ALWAYS_SHOWN, _WIDEST_FACT = 2, 60
"""As in front/worries.html."""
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
    """Page one has room for few findings and rewords some, so all stand here but those told in full elsewhere."""
    if not record.chosen:
        return record.findings
    told = [found for found in on_page_one(record)[:_ALWAYS_SHOWN] if _is_shown_whole(found)]
    if record.holdout and record.holdout.caveat:
        told += [found for found in record.findings if found.code == "post-selection"]
    return [found for found in record.findings if found not in told and not _is_among(found, _TOLD_ELSEWHERE)]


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


def _is_shown_whole(found: Finding) -> bool:
    is_reworded = f"plain.{found.key}" in catalogue("en", "report") or found.code == "biased-segment"
    return not is_reworded and all(columns(str(fact)) <= _WIDEST_FACT for fact in found.facts.values())


def _is_among(found: Finding, names: Collection[str]) -> bool:
    return found.code in names or found.key in names
