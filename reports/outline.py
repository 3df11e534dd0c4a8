"""Which parts of a record the report shows, and in what order. Every list is bounded, so the report is too."""

import io
import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from ruamel.yaml import YAML

from prefect_parsimony.errors import SpecError
from prefect_parsimony.record import Record
from prefect_parsimony.record.basics import Finding
from prefect_parsimony.record.choice import Candidate
from prefect_parsimony.reports.digits import clip
from prefect_parsimony.spec import Spec

LEADERS = 6
LISTED = 50
LISTED_FROM_SEARCH = 20
SPEC_LINES = 60


@dataclass(frozen=True)
class Outline:
    sections: list[str]
    chosen: Candidate | None
    cv_leader: Candidate | None
    scored: list[Candidate]
    """Every listed candidate that did not fail, the best first."""
    leaders: list[Candidate]
    """The few for page one, the simplest first."""
    listed: list[Candidate]
    """Those for the table of candidates, the best first."""
    failures: dict[str, list[Candidate]]
    """By the check that they failed."""
    tried: int
    failed: int
    cautions: list[Finding]
    """Refusals if there are any, else warnings."""
    criterion: str
    spec: str

    @classmethod
    def of(cls, record: Record) -> Self:
        scored = sorted((entry for entry in record.candidates if entry.status != "failed"), key=_merit)
        chosen = next((entry for entry in scored if entry.name == record.chosen), None)
        cv_leader = min((entry for entry in scored if entry.cv), key=_loss, default=None)
        failures = defaultdict(list)
        for entry in record.candidates:
            if entry.status == "failed":
                failures[entry.failure or "failed"].append(entry)
        first = _prominent(record, scored, chosen, cv_leader)
        search = record.search
        most = LISTED_FROM_SEARCH if search and search.kinds and len(scored) > LISTED else LISTED
        level = "refusal" if record.status == "refused" else "warning"
        return cls(
            sections=_sections(record),
            chosen=chosen,
            cv_leader=cv_leader,
            scored=scored,
            leaders=sorted(first[:LEADERS], key=lambda entry: (entry.k is None, entry.k or 0, _merit(entry))),
            listed=sorted(first[:most], key=_merit),
            failures=dict(failures),
            tried=search.candidates if search else len(record.candidates),
            failed=search.failed if search else len(record.candidates) - len(scored),
            cautions=[finding for finding in record.findings if finding.level == level],
            criterion={"aic": "AIC", "aicc": "AICc"}[record.criterion or "aic"],
            spec=_spec_text(record.spec) if record.spec else "",
        )


def _loss(entry: Candidate) -> float:
    return entry.cv.mean if entry.cv else math.inf


def _merit(entry: Candidate) -> tuple[float, float]:
    return math.inf if entry.delta is None else entry.delta, _loss(entry)


def _prominent(
    record: Record, scored: list[Candidate], chosen: Candidate | None, cv_leader: Candidate | None
) -> list[Candidate]:
    """All of `scored`, led by those that explain the choice: the best scorers, the best simpler one, the picks."""
    picks = set(dict(record.picks).values()) | {record.incumbent and record.incumbent.serving}
    size = chosen.k if chosen and chosen.k else 0
    ahead: Iterable[Candidate | None] = (
        chosen,
        cv_leader,
        *scored[:1],
        next((entry for entry in scored if entry.k is not None and entry.k < size), None),
        *(entry for entry in scored if entry.name in picks),
        next((entry for entry in scored if entry.status == "cv_only"), None),
        *scored,
    )
    return list({entry.name: entry for entry in ahead if entry}.values())


def _sections(record: Record) -> list[str]:
    selected = record.status == "selected"
    present = {
        "decision": record.steps,
        "data": True,
        "candidates": record.candidates,
        "trust": selected and record.cv,
        "model": selected,
        "production": record.incumbent,
        "checks": True,
        "limits": selected,
        "reproduce": True,
        "review": selected,
        "glossary": selected,
    }
    return [name for name, shown in present.items() if shown]


def _spec_text(values: dict[str, Any]) -> str:
    """The spec as YAML, without the keys that were left at their defaults."""
    try:
        values = Spec.load(values).model_dump(mode="json", exclude_defaults=True, exclude={"report"}, by_alias=True)
    except SpecError:  # written by another version: show it whole
        values = {key: value for key, value in values.items() if key != "report"}
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style, yaml.width, yaml.sort_base_mapping_type_on_output = None, 100_000, False  # type: ignore[assignment]
    yaml.dump(
        {key: value[:SPEC_LINES] if isinstance(value, list) else value for key, value in values.items()},
        text := io.StringIO(),
    )
    lines = [clip(line, 240) for line in text.getvalue().splitlines()]
    return "\n".join(lines[:SPEC_LINES] + ["…"] * (len(lines) > SPEC_LINES))
