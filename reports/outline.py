"""Which parts of a record the report shows, and in what order. Every list is bounded, so the report is too."""

import io
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from ruamel.yaml import YAML

from prefect_parsimony.data.targets import target_of
from prefect_parsimony.reports.digits import clip
from prefect_parsimony.reports.names import event_name
from prefect_parsimony.reports.standing import Standing
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding, Statement
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.explanation import Accuracy, Quality, Ranking
from prefect_parsimony.schema.record.headline import stated_accuracy
from prefect_parsimony.schema.record.trust import Coefficient
from prefect_parsimony.schema.record.whole import merit
from prefect_parsimony.schema.spec import Spec

LEADERS = 6
LISTED = 50
LISTED_FROM_SEARCH = 15
STEPS_OF_A_PATH = 2
SPEC_LINES = 60
_OF_THE_CONTEST = (
    "rules-disagree",
    "unstable-choice",
    "separation",
    "response-support",
    "too-few-rows",
    "cv-failed",
    "overdispersion",
    "dependent-rows.groups",
)
"""The codes or keys of warnings that matter less to someone who uses the predictions, and come last on page one."""
_OF_THE_RESIDUALS = ("residual-shape", "residual-spread", "misspecified", "influential-rows", "collinearity")
"""Diagnostics of the fit, which follow whatever was measured on unseen rows."""


@dataclass(frozen=True)
class Outline:
    sections: list[str]
    chosen: Candidate | None
    cv_leader: Candidate | None
    standing: Standing | None
    scored: list[Candidate]
    """Every listed candidate that did not fail, the best first. Here, `cv` is the loss that the rules compared."""
    optimism: dict[str, float]
    """By name, how much of that loss is optimism, where it is enough to show."""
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
    findings: list[Finding]
    """For page one: the warnings or, for a refusal, its causes."""
    holds: list[Statement]
    """Why the run is held."""
    accuracy: Accuracy | None
    stated: Accuracy | None
    """Page one's, which may come from stricter folds."""
    quality: Quality | None
    usual_quality: Quality | None
    """The same measure under the spec's own folds."""
    is_in_force: bool
    """Whether the fit that the record describes is the one that predicts."""
    compared: int
    """The listed candidates that a criterion ranks together."""
    shows_criterion: bool
    """On page one, where it would mislead if it left out the chosen model or ranked one candidate of several."""
    new_group_ratio: float | None
    """How many times as large the misses are for a group that the model has not seen."""
    has_ties: bool
    """Some candidate as simple as the chosen one passed the same tests."""
    biased: list[tuple[str, dict[str, list[str]]]]
    """Per column of `report.segments`, the values predicted `too_low` and `too_high`, the furthest off first."""
    averaged: list[Coefficient]
    """None where one model holds all the weight."""
    event: str
    has_horizon: bool
    weakest_class: tuple[str, float] | None
    """The class that is most often missed, and the share of its rows that are not, if that is under a half."""
    roles: dict[str, str]
    """The columns that have a job other than predicting, by that job."""
    plain_columns: list[str]
    """Predictors that were read as numbers with nothing to remark, where there are enough to share a line."""
    weighs: bool
    """Whether weights are evidence. Over the few models of a stepwise path they are not."""
    criterion: str
    score: str
    """The field of a candidate that holds the criterion."""
    spec: str

    @classmethod
    def of(cls, record: Record) -> Self:
        scored = sorted((_comparable(entry) for entry in record.candidates if entry.status != "failed"), key=merit)
        chosen = next((entry for entry in scored if entry.name == record.chosen), None)
        cv_leader = min(
            (entry for entry in scored if entry.cv and not entry.role), key=lambda entry: merit(entry)[1], default=None
        )
        failures = defaultdict(list)
        for entry in record.candidates:
            if entry.status == "failed":
                failures[entry.failure or "failed"].append(entry)
        first = _prominent(record, scored, chosen, cv_leader)
        search = record.search
        most = LISTED_FROM_SEARCH if search and search.kinds and len(scored) > LISTED else LISTED
        roles, serious = _roles(record), (found for found in record.findings if found.level != "note")
        compared = sum(entry.delta is not None for entry in scored)
        is_ranked = chosen is not None and chosen.delta is not None and compared >= min(len(scored), 2)
        stated, accuracy = stated_accuracy(record), record.explanation.accuracy if record.explanation else None
        quality, usual = (target_of(record.response).headline(each) if each else None for each in (stated, accuracy))
        return cls(
            sections=_sections(record),
            chosen=chosen,
            cv_leader=cv_leader,
            standing=Standing.of(record),
            scored=scored,
            optimism={
                entry.name: entry.optimism
                for entry in record.candidates
                if entry.cv and entry.optimism and entry.optimism > entry.cv.se / 200
            },
            leaders=sorted(first[:LEADERS], key=lambda entry: (entry.k is None, entry.k or 0, merit(entry))),
            listed=sorted(first[:most], key=merit),
            failures=dict(failures),
            tried=search.candidates if search else len(record.candidates),
            failed=search.failed if search else len(record.candidates) - len(scored),
            headline=_headline(record, chosen),
            findings=sorted(serious, key=_remoteness) if chosen else list(serious),
            accuracy=accuracy,
            stated=stated,
            is_in_force=_is_in_force(record, chosen),
            quality=quality,
            usual_quality=usual if quality and usual and usual.measure == quality.measure else None,
            holds=record.incumbent.holds if record.incumbent else [],
            compared=compared,
            shows_criterion=bool(record.steps and record.steps.delta and (is_ranked or not record.steps.one_se)),
            new_group_ratio=_new_group_ratio(record),
            has_ties=_lost_by(record, "lost.tie"),
            biased=_biased(record),
            averaged=record.averaging.coefficients if record.averaging and len(record.averaging.weights) > 1 else [],
            event=event_name(record.response),
            has_horizon=bool(record.forecast or (record.spec or {}).get("horizon")),
            weakest_class=_weakest_class(record),
            roles=roles,
            plain_columns=_plain_columns(record, roles),
            weighs=not search or set(search.kinds) <= {"subsets", "path", "tuned"},
            criterion=(record.criterion or "aic").upper().replace("CC", "Cc"),
            score=(record.criterion or "aic").removeprefix("q"),
            spec=_spec_text(record.spec) if record.spec else "",
        )

    def constant_auc(self, ranking: Ranking) -> float | None:
        """None where an early record does not say how well the exposure ranks by itself."""
        return ranking.constant_auc if "exposure" in self.roles else 0.5


def _remoteness(finding: Finding) -> tuple[bool, bool]:
    """From the use of the chosen model."""
    is_of_contest = not {finding.code, finding.key}.isdisjoint(_OF_THE_CONTEST) and not finding.key.endswith(".chosen")
    return is_of_contest, finding.code in _OF_THE_RESIDUALS


def _is_in_force(record: Record, chosen: Candidate | None) -> bool:
    if not (chosen and (incumbent := record.incumbent)):
        return True
    return (
        incumbent.coefficients is None and incumbent.action != "hold" and incumbent.serving_identity == chosen.identity
    )


def _headline(record: Record, chosen: Candidate | None) -> str:
    if record.verdict == "not_separable" and any(found.code == "outside-confidence-set" for found in record.findings):
        return "outscored"
    if record.verdict == "not_separable" and chosen and chosen.k is None:
        return "not_separable_from_rivals"
    if record.verdict == "not_separable" and record.steps and record.steps.choice.rule == "bic":
        return "not_separable_by_bic"
    if record.verdict == "not_separable" and chosen and _has_simpler_rival(record, chosen):
        return "not_separable_from_rivals"
    if record.verdict == "not_separable" and _lost_by(record, "lost.tie"):
        return "not_separable_tie"
    if record.verdict == "no_better_than_constant" and any(f.key == "no-better-than-constant" for f in record.findings):
        return "not_shown_better"
    if record.summary.key == "verdict.easy_folds":
        return "easy_folds"
    if record.verdict == "clear_lead" and any(finding.code == "unstable-choice" for finding in record.findings):
        return "clear_lead_unsteady"
    return record.verdict


def _has_simpler_rival(record: Record, chosen: Candidate) -> bool:
    """Where the record names no rival, any candidate inside a band may be one."""
    close = _rivals(record, record.candidates) or [e for e in record.candidates if e.in_delta_band or e.in_one_se_band]
    return any(entry.k is not None and round(entry.k) < round(chosen.k or 0) for entry in close)


def _rivals(record: Record, entries: list[Candidate]) -> list[Candidate]:
    return [entry for entry in entries if record.steps and entry.name in record.steps.choice.rival_names]


def _comparable(entry: Candidate) -> Candidate:
    """As the rules saw it. The criteria of a likelihood of another kind would read as if they ranked with the rest."""
    blank = dict.fromkeys(("aic", "aicc", "bic", "delta", "weight", "bic_weight")) | {"in_delta_band": False}
    return entry.model_copy(update={"cv": entry.compared, "optimism": None} | (blank if entry.apart else {}))


def _biased(record: Record) -> list[tuple[str, dict[str, list[str]]]]:
    accuracy = record.explanation and record.explanation.accuracy
    return [(part.column, part.biased) for part in (accuracy.segments if accuracy else []) if part.biased]


def _new_group_ratio(record: Record) -> float | None:
    """Giving a row another group's effects adds twice the squared error that giving it none does."""
    found = record.explanation
    if not found or not found.drivers or found.drivers.loss != "squared_error":
        return None
    rises = [driver.rise for driver in found.drivers.columns if driver.grouping]
    misfit = found.accuracy and found.accuracy.misfit
    if len(rises) != 1 or not misfit or not misfit.rmse:
        return None
    return math.sqrt(1 + max(rises[0], 0) / 2 / misfit.rmse / misfit.rmse)


def _weakest_class(record: Record) -> tuple[str, float] | None:
    found = record.explanation and record.explanation.accuracy and record.explanation.accuracy.classification
    rows = found.confusion if found else []
    shares = [(counts[place] / sum(counts), place) for place, counts in enumerate(rows) if sum(counts)]
    right, place = min(shares, default=(1, 0))
    return (record.response.classes[place], right) if right < 0.5 else None


def _lost_by(record: Record, key: str) -> bool:
    return any(entry.reason and entry.reason.key.startswith(key) for entry in record.candidates)


def _with_short_paths(entries: list[Candidate]) -> list[Candidate]:
    """Of each penalised path, only the first few steps in this order, since neighbouring steps are nearly one model."""
    seen, kept = Counter[object](), []
    for entry in entries:
        path = entry.family, entry.params.get("penalty"), entry.params.get("alpha"), entry.name.partition(",")[0]
        seen[path] += 1
        if "penalty" not in entry.params or seen[path] <= STEPS_OF_A_PATH:
            kept.append(entry)
    return kept


def _prominent(
    record: Record, scored: list[Candidate], chosen: Candidate | None, cv_leader: Candidate | None
) -> list[Candidate]:
    """Those worth listing, led by what explains the choice: the best scorers, a rival, a simpler one, the picks."""
    picks = set(dict(record.picks).values()) | {record.incumbent and record.incumbent.serving}
    size = chosen.k if chosen and chosen.k else 0
    ahead: Iterable[Candidate | None] = (
        chosen,
        cv_leader,
        *scored[:1],
        *_rivals(record, scored)[:1],
        next((entry for entry in scored if entry.k is not None and entry.k < size), None),
        *(entry for entry in scored if entry.name in picks),
        next((entry for entry in scored if entry.status == "cv_only"), None),
    )
    first = {entry.name: entry for entry in ahead if entry}
    every = list((first | {entry.name: entry for entry in scored}).values())
    is_path = record.search and "path" in record.search.kinds
    return list((first | {entry.name: entry for entry in (_with_short_paths(every) if is_path else every)}).values())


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
    selected, explanation = record.status == "selected", record.explanation
    present = {
        "forecast": record.forecast,
        "effects": explanation and explanation.drivers,
        "accuracy": explanation and explanation.accuracy,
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
