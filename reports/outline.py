"""Which sections a report has, and what its templates need to know beyond the record."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Self

from prefect_parsimony.data.targets import target_of
from prefect_parsimony.reports import shortlist, summary, worries
from prefect_parsimony.reports.names import event_name
from prefect_parsimony.reports.spec_text import spec_text
from prefect_parsimony.reports.standing import Standings
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.basics import Finding, Statement
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.data import Response
from prefect_parsimony.schema.record.explanation import Accuracy, Quality, Ranking
from prefect_parsimony.schema.record.headline import stated_accuracy
from prefect_parsimony.schema.record.measured import Measured
from prefect_parsimony.schema.record.whole import merit


@dataclass(frozen=True)
class Outline:
    sections: list[str]
    asked: frozenset[str]
    """The parts that the user asked for, by name or by overriding their block."""
    chosen: Candidate | None
    cv_leader: Candidate | None
    standing: Standings | None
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
    is_contest: bool
    """Whether more than one candidate could have been chosen."""
    tried: int
    failed: int
    headline: str
    findings: list[Finding]
    """For page one."""
    notes: list[Finding]
    """The findings that the report gives later, and in full."""
    holds: list[Statement]
    """Why the run is held."""
    accuracy: Accuracy | None
    stated: Accuracy | None
    """Page one's, which may come from stricter folds."""
    quality: Quality | None
    usual_quality: Quality | None
    """The same measure under the spec's own folds."""
    worse_on_holdout: Measured | None
    is_average_ahead: bool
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
    event: str
    predicts_share: bool
    has_horizon: bool
    weakest_class: tuple[str, float] | None
    """The class that is most often missed, and the share of its rows that are not, if that is under a half."""
    roles: dict[str, str]
    """The columns that have a job other than predicting, by that job."""
    weighs: bool
    """Whether weights are evidence. Over the few models of a stepwise path they are not."""
    criterion: str
    score: str
    """The field of a candidate that holds the criterion."""
    spec: str

    @classmethod
    def of(cls, record: Record, asked: Collection[str] = ()) -> Self:
        is_signed = (record.spec or {}).get("approval") == "required"
        asked = frozenset({*asked, *(["signoff"] if is_signed else [])})
        findings, notes = worries.on_page_one(record), worries.notes(record)
        scored = shortlist.scored(record)
        chosen = next((entry for entry in scored if entry.name == record.chosen), None)
        cv_leader = min(
            (entry for entry in scored if entry.cv and not entry.role), key=lambda entry: merit(entry)[1], default=None
        )
        failures = defaultdict(list)
        for entry in record.candidates:
            if entry.status == "failed":
                failures[entry.failure or "failed"].append(entry)
        leaders, listed = shortlist.leaders_and_listed(record, scored, chosen, cv_leader)
        search, roles, target = record.search, _roles(record), target_of(record.response)
        compared = sum(entry.delta is not None for entry in scored)
        is_ranked = chosen is not None and chosen.delta is not None and compared > 1
        stated, accuracy = stated_accuracy(record), record.explanation.accuracy if record.explanation else None
        quality, usual = (target.headline(each) if each else None for each in (stated, accuracy))
        return cls(
            sections=_sections(record, asked, bool(notes)),
            asked=asked,
            chosen=chosen,
            cv_leader=cv_leader,
            standing=Standings.of(record),
            scored=scored,
            optimism={
                entry.name: entry.optimism
                for entry in record.candidates
                if entry.cv and entry.optimism and entry.optimism > entry.cv.se / 200
            },
            leaders=leaders,
            listed=listed,
            failures=dict(failures),
            is_contest=sum(not entry.role for entry in scored) > 1,
            tried=search.candidates if search else len(record.candidates),
            failed=search.failed if search else len(record.candidates) - len(scored),
            headline=summary.headline(record, chosen),
            findings=findings,
            notes=notes,
            accuracy=accuracy,
            stated=stated,
            is_in_force=_is_in_force(record, chosen),
            quality=quality,
            usual_quality=usual if quality and usual and usual.measure == quality.measure else None,
            worse_on_holdout=summary.worse_on_holdout(record, quality),
            is_average_ahead=summary.is_average_ahead(record),
            holds=record.incumbent.holds if record.incumbent else [],
            compared=compared,
            shows_criterion=bool(record.steps and record.steps.delta and (is_ranked or not record.steps.one_se)),
            new_group_ratio=summary.new_group_ratio(record),
            has_ties=summary.has_ties(record),
            biased=summary.biased(record),
            event=event_name(record.response),
            predicts_share=predicts_share(record.response),
            has_horizon=bool(record.forecast or (record.spec or {}).get("horizon")),
            weakest_class=summary.weakest_class(record),
            roles=roles,
            weighs=not search or set(search.kinds) <= {"subsets", "path", "tuned"},
            criterion=(record.criterion or "aic").upper().replace("CC", "Cc"),
            score=(record.criterion or "aic").removeprefix("q"),
            spec=spec_text(record.spec) if record.spec else "",
        )

    def constant_auc(self, ranking: Ranking) -> float | None:
        """None where an early record does not say how well the exposure ranks by itself."""
        return ranking.constant_auc if "exposure" in self.roles else 0.5


def predicts_share(response: Response) -> bool:
    """Whether predictions are probabilities, which are shown in percent."""
    return target_of(response).predicts != "number"


def _is_in_force(record: Record, chosen: Candidate | None) -> bool:
    if not (chosen and (incumbent := record.incumbent)):
        return True
    return (
        incumbent.coefficients is None and incumbent.action != "hold" and incumbent.serving_identity == chosen.identity
    )


def _roles(record: Record) -> dict[str, str]:
    spec = record.spec or {}
    named = {role: spec.get(role) for role in ("status", "exposure", "trials", "weights")}
    named |= {role: spec.get("data", {}).get(role) for role in ("id", "group", "time")}
    named |= {"response": record.response.name, "fold": spec.get("cv", {}).get("column")}
    return {role: column for role, column in named.items() if column}


def _sections(record: Record, asked: Collection[str], has_notes: bool) -> list[str]:
    """A section needs its evidence. One with nothing to add is left out, unless it was asked for."""
    selected, explanation, incumbent = record.status == "selected", record.explanation, record.incumbent
    possible = {
        "forecast": record.forecast,
        "model": selected,
        "effects": explanation and explanation.drivers,
        "accuracy": (explanation and explanation.accuracy) or record.estimate or record.holdout,
        "decision": record.steps,
        "candidates": record.candidates,
        "trust": selected and record.cv,
        "production": incumbent,
        "data": True,
        "checks": True,
        "limits": selected,
        "reproduce": True,
        "review": selected,
        "glossary": selected,
    }
    has_others = len(record.candidates) > 1
    needed = {
        "candidates": has_others or not selected,
        "trust": has_others and (record.confidence_set or record.stability or summary.is_average_ahead(record)),
        "production": incumbent and (incumbent.action != "first" or incumbent.pending or incumbent.holds),
        "checks": has_notes,
        "review": False,
        "glossary": False,
    }
    return [name for name, can in possible.items() if can and (needed.get(name, True) or name in asked)]
