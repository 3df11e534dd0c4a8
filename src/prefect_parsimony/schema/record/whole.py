"""The record as a whole: what `decision.json` holds."""

import platform
import secrets
from datetime import UTC, datetime
from functools import cache
from html import escape
from importlib.metadata import version
from math import inf
from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from prefect_parsimony.schema.record.basics import Check, Finding, Part, Statement
from prefect_parsimony.schema.record.choice import Candidate, CrossValidation, Picks, Search, Steps, Verdict
from prefect_parsimony.schema.record.cutoff import Cutoff
from prefect_parsimony.schema.record.data import Response, Rows, Source
from prefect_parsimony.schema.record.explanation import Explanation
from prefect_parsimony.schema.record.forecast import Forecast
from prefect_parsimony.schema.record.production import Incumbent
from prefect_parsimony.schema.record.segments import Segments
from prefect_parsimony.schema.record.stricter import StricterFolds
from prefect_parsimony.schema.record.trust import (
    Averaging,
    Budget,
    ChosenModel,
    ConfidenceSet,
    Estimate,
    Holdout,
    Stability,
)

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 3
_PACKAGES = ("prefect-parsimony", "numpy", "scipy", "pandas", "pandera", "statsmodels", "scikit-learn", "arch")


@cache
def _versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {package: version(package) for package in _PACKAGES}


class Run(Part):
    """All that differs between two runs of one spec on one table."""

    id: str
    """Sorts by time, and names the run folder."""
    started: datetime
    versions: dict[str, str]
    flow_run_id: str | None = None

    @classmethod
    def begin(cls, flow_run_id: str | None = None) -> "Run":
        now = datetime.now(UTC)
        name = f"{now:%Y%m%dT%H%M%S}.{now.microsecond // 1000:03}Z-{secrets.token_hex(2)}"
        return cls(id=name, started=now, versions=_versions(), flow_run_id=flow_run_id)


def merit(entry: Candidate) -> tuple[float, float]:
    """Sorts the best first: by criterion, then by the loss that was compared, and the failed last."""
    loss = entry.cv.mean + (entry.optimism or 0) if entry.cv else inf
    return inf if entry.delta is None or entry.apart else entry.delta, loss


class Record(Part):
    format_version: int = FORMAT_VERSION
    status: Literal["selected", "refused"]
    name: str
    run: Run = Field(default_factory=Run.begin)
    verdict: Verdict
    summary: Statement
    """The verdict as one sentence."""
    chosen: str | None = None
    criterion: Literal["aic", "aicc", "qaic", "qaicc"] | None = None
    picks: Picks = Picks()
    steps: Steps | None = None
    findings: list[Finding] = []
    """The worst first."""
    checks: list[Check] = []
    rows: Rows
    response: Response
    data: Source | None = None
    """Absent, as are `spec` and `cv`, when fits were compared."""
    cv: CrossValidation | None = None
    candidates: list[Candidate] = []
    search: Search | None = None
    importance: dict[str, float | None] = {}
    """None for a term whose models all failed."""
    model: ChosenModel | None = None
    explanation: Explanation | None = None
    estimate: Estimate | None = None
    stricter: StricterFolds | None = None
    stability: Stability | None = None
    budget: Budget | None = None
    confidence_set: ConfidenceSet | None = None
    averaging: Averaging | None = None
    holdout: Holdout | None = None
    cutoff: Cutoff | None = None
    forecast: Forecast | None = None
    incumbent: Incumbent | None = None
    segments: Segments | None = None
    spec: dict[str, Any] | None = None
    spec_fingerprint: str | None = None

    @property
    def is_held(self) -> bool:
        """Under `by`, whether any segment is."""
        if self.segments:
            return any(entry.action == "hold" for entry in self.segments.entries)
        return self.incumbent is not None and self.incumbent.action == "hold"

    @property
    def proposes(self) -> bool:
        """Whether the run left a model that waits for approval."""
        if self.segments:
            return any(entry.pending for entry in self.segments.entries)
        return self.incumbent is not None and self.incumbent.pending is not None

    @property
    def is_partial(self) -> bool:
        """Whether some segments failed."""
        return self.segments is not None and any(entry.failed for entry in self.segments.entries)

    @property
    def renews_a_model(self) -> bool:
        """Whether the run put a fit of its own in force."""
        if self.segments:
            return any(entry.version == self.run.id for entry in self.segments.entries)
        return self.incumbent is not None and not self.incumbent.carries_over

    @property
    def model_version(self) -> str | None:
        """Of what the run left in force."""
        if self.segments:
            return self.segments.version
        return self.incumbent.serving_version if self.incumbent else None

    def candidate(self, name: str) -> Candidate:
        return {candidate.name: candidate for candidate in self.candidates}[name]

    def table(self) -> "pd.DataFrame":
        """The candidates as a DataFrame, indexed by name: the chosen one, and then the others from the best down."""
        if self.segments:
            return self.segments.table()
        import pandas as pd

        scores = ["status", "k", "loglik", "aic", "aicc", "bic", "delta", "weight", "bic_weight"]
        rows = [
            [entry.name, entry.name == self.chosen, *(getattr(entry, score) for score in scores)]
            + ([entry.cv.mean, entry.cv.se] if entry.cv else [None, None])
            + [entry.optimism, entry.reason.message if entry.reason else ""]
            for entry in sorted(self.candidates, key=lambda entry: (entry.name != self.chosen, merit(entry)))
        ]
        columns = ["name", "chosen", *scores, "cv", "cv_se", "optimism", "reason"]
        return pd.DataFrame(rows, columns=columns).astype({"optimism": float}).set_index("name")

    def __repr__(self) -> str:
        return f"<Record {self.name}: {self.summary.message}>"

    __str__ = __repr__

    def _repr_html_(self) -> str:
        cautions = "".join(f"<li>{escape(found.message)}</li>" for found in self.findings if found.level != "note")
        table = self.table().drop(columns="reason").to_html(max_rows=20, na_rep="", float_format="{:.6g}".format)
        return f"<p><strong>{escape(self.summary.message)}</strong></p><ul>{cautions}</ul>{table}"
