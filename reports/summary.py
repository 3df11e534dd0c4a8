"""Page one's verdict and its cautions."""

import math

from prefect_parsimony.reports.shortlist import rivals
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.explanation import Quality
from prefect_parsimony.schema.record.measured import Measured

ON_PAGE_ONE = 4
"""The drivers that page one names."""


def headline(record: Record, chosen: Candidate | None) -> str:
    """The verdict, qualified where its plain wording would mislead."""
    if record.verdict == "not_separable":
        return _not_separable(record, chosen)
    if record.verdict == "no_better_than_constant" and any(f.key == "no-better-than-constant" for f in record.findings):
        return "not_shown_better"
    if record.summary.key in ("verdict.easy_folds", "verdict.only_path"):
        return record.summary.key.removeprefix("verdict.")
    if record.summary.key == "verdict.unsteady":
        return "clear_lead_unsteady"
    return record.verdict


def has_ties(record: Record) -> bool:
    reasons = {entry.reason.key for entry in record.candidates if entry.reason}
    return any(key.startswith("lost.tie") for key in reasons) and "lost.weaker-penalty" not in reasons


def biased(record: Record) -> list[tuple[str, dict[str, list[str]]]]:
    accuracy = record.explanation and record.explanation.accuracy
    return [(part.column, part.biased) for part in (accuracy.segments if accuracy else []) if part.biased]


def new_group_ratio(record: Record) -> float | None:
    """Giving a row another group's effects adds twice the squared error that giving it none does."""
    found = record.explanation
    if not found or not found.drivers or found.drivers.loss != "squared_error":
        return None
    rises = [driver.rise for driver in found.drivers.columns if driver.grouping]
    misfit = found.accuracy and found.accuracy.misfit
    if len(rises) != 1 or not misfit or not misfit.rmse:
        return None
    return math.sqrt(1 + max(rises[0], 0) / 2 / misfit.rmse / misfit.rmse)


def worse_on_holdout(record: Record, quality: Quality | None) -> Measured | None:
    """The headline's measure on the holdout, if all of its interval is worse than the headline."""
    for held in record.holdout.measures if record.holdout else []:
        if quality and held.name == quality.measure and held.low is not None and held.high is not None:
            is_worse = held.low > quality.value if held.name == "mae" else held.high < quality.value
            return held if is_worse else None
    return None


def is_average_ahead(record: Record) -> bool:
    """Whether an average by Akaike weight predicts clearly better, and by half a percent of the loss or more."""
    averaging = record.averaging
    if not (averaging and averaging.better and averaging.gain and averaging.estimate):
        return False
    return averaging.gain.mean >= abs(averaging.estimate.mean) / 200


def weakest_class(record: Record) -> tuple[str, float] | None:
    found = record.explanation and record.explanation.accuracy and record.explanation.accuracy.classification
    rows = found.confusion if found else []
    shares = [(counts[place] / sum(counts), place) for place, counts in enumerate(rows) if sum(counts)]
    right, place = min(shares, default=(1, 0))
    return (record.response.classes[place], right) if right < 0.5 else None


def _not_separable(record: Record, chosen: Candidate | None) -> str:
    if any(found.code == "outside-confidence-set" for found in record.findings):
        return "outscored"
    if chosen and chosen.k is None:
        return "not_separable_from_rivals"
    if record.steps and record.steps.choice.rule == "bic":
        return "not_separable_by_bic"
    if chosen and _has_simpler_rival(record, chosen):
        return "not_separable_from_rivals"
    return "not_separable_tie" if has_ties(record) else "not_separable"


def _has_simpler_rival(record: Record, chosen: Candidate) -> bool:
    """Where the record names no rival, any candidate inside a band may be one."""
    close = rivals(record, record.candidates) or [e for e in record.candidates if e.in_delta_band or e.in_one_se_band]
    return any(entry.k is not None and round(entry.k) < round(chosen.k or 0) for entry in close)
