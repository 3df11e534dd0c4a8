"""The first spec, as YAML that a person can read and edit."""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from prefect_parsimony.init.candidates import Wishes, candidates, folds
from prefect_parsimony.init.found import Survey
from prefect_parsimony.init.yaml_text import as_json, printable, scalar
from prefect_parsimony.schema.labels import spelled
from prefect_parsimony.schema.messages import listing
from prefect_parsimony.schema.spec.data import DataSpec, parts_of

_MOST_COMMENTS = 30
_WHY = {
    "id": "it names each row once",
    "group": "its rows belong together",
    "time": "it orders the rows, so no fold trains on the future",
    "exposure": "the response is in proportion to it",
    "weights": "each row counts by it",
    "status": "it says whose time ended with the event, and whose was censored",
    "by": "each of its values gets a model of its own",
}


def name_for(source: str, response: str) -> str:
    """A spec's name from its file's stem and its response, each short and safe as a folder's name."""
    file = source.rpartition("/")[2]
    stem = Path(re.sub(r"(?i)\.(gz|bz2|xz|zst|zip)$", "", file)).stem
    parts = (re.sub(r"\W+", "-", part)[:24].strip("-") for part in (stem, response))
    return "-".join(filter(None, parts)) or "selection"


def guesses(found: Survey, wishes: Wishes) -> Iterator[str]:
    """A sentence for each thing that the table did not settle."""
    yield f"{found.response} {found.guess.reason}."
    for time, status in found.follow_ups:
        yield (
            f"{time} may be a time of follow-up, and {status} may say whose ended with the event. If so, this spec "
            f"ignores the censoring, so pass --response {shlex.quote(time)} --status {shlex.quote(status)}."
        )
    for role, name in found.roles.items():
        subject = f"{name}, made of {listing(parts)}," if (parts := parts_of(name)) else name
        yield f"{subject} is the {role} column: {_WHY[role]}."
    for role, name in found.hints.items():
        remedy = "set data.id and take it out of the formula" if role == "id" else f"pass --{role}"
        yield f"{name} may be the {role} column. It is a predictor for now; if {_condition(role)}, {remedy}."
    if found.together:
        yield f"Rows that agree in {listing(found.together)} seem to be one unit."
    if not found.series and (found.together or "group" in found.roles):
        yield _whose_error(found, wishes)
    for name in found.giveaways:
        yield (
            f"{name} was left out, because {found.left_out[name]}. If it is known before the response is, add it to "
            "the formula and to known_in_advance."
        )
    if found.series:
        season = found.series.season
        yield (
            f"The season is {season} steps." if season > 1 else "No season was found. If there is one, set data.season."
        )
        if any(term.startswith("lag(") for term in found.series.predictors):
            yield "Predictors are lagged by the horizon. To use one that is known in advance, take its lag() away."
    elif "time" in found.roles and found.guess.is_number:
        yield "To forecast the next times, pass --horizon with the number of steps."
    if found.codes:
        yield f"These numbers were taken for labels: {listing(found.codes, _MOST_COMMENTS)}."
    if found.doubtful_codes:
        names = listing(found.doubtful_codes, _MOST_COMMENTS)
        yield f"These were taken for amounts, but may be codes: {names}. List any that are under data.categorical."
    if found.roots:
        yield f"These have long tails, and enter by their square roots: {listing(found.roots, _MOST_COMMENTS)}."
    if found.missing:
        yield f"These words were taken for missing values: {', '.join(found.missing)}."
    if found.sentinels:
        words = ",".join(dict.fromkeys(found.sentinels.values()))
        yield f"If {words} stands for a gap in {listing(found.sentinels)}, pass --missing={words}."


def _whose_error(found: Survey, wishes: Wishes) -> str:
    if "time" not in found.roles or (wishes.goal == "explain" and "group" in found.roles):
        known = " If the model is for these same units, take cv.together out." if found.together else ""
        return f"No fold splits the rows that belong together, so the error will be that for new units.{known}"
    return (
        "The folds follow time, so the error will be that for later rows, whose units may have been seen. If the model "
        "is for new units only, take data.time out."
    )


def spec_text(found: Survey, source: dict[str, str], options: DataSpec, wishes: Wishes, name: str | None = None) -> str:
    lines = ["# A first spec. `parsimony check` tests it and `parsimony run` runs it."]
    if name:
        lines.append(f"name: {scalar(name)}  # names the folder of its runs")
    lines += ["data:", *(f"  {line}" for line in _data(found, source, options))]
    doubt = f"  # it {found.guess.reason}" if found.guess.is_doubtful else ""
    lines.append(f"response: {scalar(found.response)}{doubt}")
    lines += _role(found, "status")
    if found.guess.event:
        lines.append(f"event: {scalar(found.guess.event)}  # the value whose probability is modelled")
    if found.risk_at:
        times = ", ".join(map(spelled, found.risk_at))
        lines.append(f"risk_at: [{times}]  # the times by which the risk is predicted; set those that matter to you")
    if found.guess.order:
        lines.append(f"order: {as_json(found.guess.order)}  # from the lowest class to the highest")
    lines += [*_role(found, "exposure"), *_role(found, "weights"), *_role(found, "by")]
    if found.hierarchy:
        lines.append(f"hierarchy: {as_json(found.hierarchy)}  # the forecasts come with totals that add up")
    if found.series:
        lines.append(f"horizon: {found.series.horizon}  # steps ahead, in every test and in `parsimony forecast`")
    lines.append(f"goal: {wishes.goal}  # predict or explain")
    if found.guess.is_number and "time" not in found.roles:
        lines.append("cap_predictions: true  # an unusual row cannot get a prediction far beyond any response seen")
    if wishes.monotone:
        lines.append(f"monotone: {as_json(wishes.monotone)}  # holds at any value, in whatever is chosen")
    lines += ["candidates:", *(f"  {line}" for line in candidates(found, wishes)), *folds(found, wishes)]
    left_out = sorted(found.left_out.items(), key=lambda pair: pair[0] not in found.giveaways)
    lines += [f"# Left out: {printable(name)}, because {printable(why)}." for name, why in left_out[:_MOST_COMMENTS]]
    if len(left_out) > _MOST_COMMENTS:
        lines.append(f"# Left out too: {len(left_out) - _MOST_COMMENTS:,} more columns.")
    return "\n".join(lines) + "\n"


def _data(found: Survey, source: dict[str, str], options: DataSpec) -> Iterator[str]:
    for key, value in (source | options.model_dump(mode="json", exclude_defaults=True, exclude={"missing"})).items():
        yield f"{key}: {scalar(value) if isinstance(value, str) else as_json(value)}"
    for role in ("id", "group", "time"):
        yield from _role(found, role)
    if found.season:
        yield f"season: {found.season}  # steps in one cycle"
    if found.series and found.series.is_uneven:
        yield "frequency: observed  # the times are unevenly spaced, so each counts as one step"
    if found.date_format and not options.date_format:
        yield f"date_format: {scalar(found.date_format)}  # how the numbers of the time spell dates"
    if found.dates:
        yield f"dates: {as_json(found.dates)}  # dates, not numbers or labels"
    if found.codes:
        yield f"categorical: {as_json(found.codes)}  # codes, not amounts"
    if missing := [*options.missing, *found.missing]:
        yield f"missing: {as_json(missing)}"
    yield "incomplete: fill  # a row with a gap is kept, and gets a prediction"
    if found.rare_labels:
        yield f"rare_labels: {found.rare_labels}  # labels with fewer rows are pooled, and new ones join them"
    if found.max_dropped:
        yield f"max_dropped: {found.max_dropped:g}  # nearly this share of the rows lacks what is never filled"


def _role(found: Survey, role: str) -> Iterator[str]:
    if role in found.roles:
        name = found.roles[role]
        yield f"{role}: {as_json(parts) if (parts := parts_of(name)) else scalar(name)}  # {_WHY[role]}"
    elif role in found.hints and role != "id":
        yield f"# {role}: {scalar(found.hints[role])}  # switch on if {_condition(role)}"


def _condition(role: str) -> str:
    return _WHY[role].partition(", so")[0]
