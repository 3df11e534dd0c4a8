"""Which candidates a report lists. The lists are bounded, so that the report is too."""

from collections.abc import Iterable

from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.choice import Candidate
from prefect_parsimony.schema.record.whole import merit

LEADERS = 6
LISTED = 12
LISTED_FROM_SEARCH = 8


def scored(record: Record) -> list[Candidate]:
    """Every candidate that did not fail, the best first."""
    return sorted((_comparable(entry) for entry in record.candidates if entry.status != "failed"), key=merit)


def leaders_and_listed(
    record: Record, scored: list[Candidate], chosen: Candidate | None, cv_leader: Candidate | None
) -> tuple[list[Candidate], list[Candidate]]:
    """The few for page one, the simplest first, and those for the table, the best first."""
    first = _prominent(record, scored, chosen, cv_leader)
    most = LISTED_FROM_SEARCH if record.search and record.search.kinds and len(scored) > LISTED else LISTED
    leaders = sorted(first[:LEADERS], key=lambda entry: (entry.k is None, entry.k or 0, merit(entry)))
    return leaders, sorted(first[:most], key=merit)


def rivals(record: Record, entries: list[Candidate]) -> list[Candidate]:
    return [entry for entry in entries if record.steps and entry.name in record.steps.choice.rival_names]


def _comparable(entry: Candidate) -> Candidate:
    """As the rules saw it. The criteria of a likelihood of another kind would read as if they ranked with the rest."""
    blank = dict.fromkeys(("aic", "aicc", "bic", "delta", "weight", "bic_weight")) | {"in_delta_band": False}
    return entry.model_copy(update={"cv": entry.compared, "optimism": None} | (blank if entry.apart else {}))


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
        *rivals(record, scored)[:1],
        next(
            (entry for entry in scored if entry.k is not None and entry.k < size and "penalty" not in entry.params),
            None,
        ),
        *(entry for entry in scored if entry.name in picks),
        next((entry for entry in scored if entry.status == "cv_only" and "penalty" not in entry.params), None),
    )
    first = {entry.name: entry for entry in ahead if entry}
    every = list((first | {entry.name: entry for entry in scored}).values())
    is_path = record.search and "path" in record.search.kinds
    return list((first | {entry.name: entry for entry in (_with_short_paths(every) if is_path else every)}).values())


def _with_short_paths(entries: list[Candidate]) -> list[Candidate]:
    """Of each penalised path, only the first step in this order, since neighbouring steps are nearly one model."""
    seen, kept = set[object](), []
    for entry in entries:
        path = entry.family, entry.params.get("penalty"), entry.params.get("alpha"), entry.name.partition(",")[0]
        if "penalty" not in entry.params or path not in seen:
            kept.append(entry)
        seen.add(path)
    return kept
