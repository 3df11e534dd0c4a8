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
LISTED_FROM_SEARCH = 15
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
    headline: str
    """The verdict, qualified where its plain wording would mislead."""
    caution: Finding | None
    """The worst warning about a choice."""
    findings: list[Finding]
    """The others for page one: for a refusal, its causes."""
    roles: dict[str, str]
    """The columns that have a job other than predicting, by that job."""
    plain_columns: list[str]
    """Predictors that were read as numbers with nothing to remark, where there are enough to share a line."""
    weighs: bool
    """Whether weights are evidence. Over the few models of a stepwise path they are not."""
    criterion: str
    spec: str

    @classmethod
    def of(cls, record: Record) -> Self:
        scored = sorted((entry for entry in record.candidates if entry.status != "failed"), key=_merit)
        chosen = next((entry for entry in scored if entry.name == record.chosen), None)
        cv_leader = min((entry for entry in scored if entry.cv and not entry.role), key=_loss, default=None)
        failures = defaultdict(list)
        for entry in record.candidates:
            if entry.status == "failed":
                failures[entry.failure or "failed"].append(entry)
        first = _prominent(record, scored, chosen, cv_leader)
        search = record.search
        most = LISTED_FROM_SEARCH if search and search.kinds and len(scored) > LISTED else LISTED
        held = record.incumbent and record.incumbent.holds
        caution = next((found for found in record.findings if chosen and not held and found.level == "warning"), None)
        roles = _roles(record)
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
            headline=_headline(record, chosen),
            caution=caution,
            findings=[found for found in record.findings if found is not caution and (chosen or found.level != "note")],
            roles=roles,
            plain_columns=_plain_columns(record, roles),
            weighs=not search or set(search.kinds) <= {"subsets", "path", "tuned"},
            criterion=(record.criterion or "aic").upper().replace("CC", "Cc"),
            spec=_spec_text(record.spec) if record.spec else "",
        )


def _headline(record: Record, chosen: Candidate | None) -> str:
    if record.verdict == "not_separable" and chosen and chosen.k is None:
        return "not_separable_estimator"
    if record.verdict == "not_separable" and record.steps and record.steps.choice.rule == "bic":
        return "not_separable_by_bic"
    if record.verdict == "no_better_than_constant" and any(f.key == "no-better-than-constant" for f in record.findings):
        return "not_shown_better"
    if record.verdict == "clear_lead" and any(finding.code == "unstable-choice" for finding in record.findings):
        return "clear_lead_unsteady"
    return record.verdict


def _loss(entry: Candidate) -> float:
    return entry.cv.mean + (entry.optimism or 0) if entry.cv else math.inf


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


def _roles(record: Record) -> dict[str, str]:
    spec = record.spec or {}
    named = {role: spec.get(role) for role in ("exposure", "trials", "weights")}
    named |= {role: spec.get("data", {}).get(role) for role in ("id", "group", "time")}
    named |= {"response": record.response.name, "fold": spec.get("cv", {}).get("column")}
    return {role: column for role, column in named.items() if column}


def _plain_columns(record: Record, roles: dict[str, str]) -> list[str]:
    plain = [
        column.name
        for column in (record.data.columns if record.data else [])
        if column.kind == "number" and column.header == column.name and column.name not in roles.values()
        if not column.missing and not column.how
    ]
    return plain if len(plain) > 3 else []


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
    return "\n".join([*lines[:SPEC_LINES], "…"] if len(lines) > SPEC_LINES else lines)
