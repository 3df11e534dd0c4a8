"""The first spec, as YAML that a person can read and edit."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prefect_parsimony.formulas.tokens import quote
from prefect_parsimony.spec.data import DataSpec
from prefect_parsimony.starter.survey import Survey

_MOST_NAMED = 40
_MOST_COMMENTS = 30
_FEWEST_ROWS_FOR_TREES = 50
_WHY = {
    "id": "it names each row once",
    "group": "its rows belong together, so no fold splits them",
    "time": "it orders the rows, so no fold trains on the future",
    "exposure": "the counts are in proportion to it",
}


@dataclass(frozen=True)
class Wishes:
    goal: str = "predict"
    interpretable: bool = False


def name_for(source: str, response: str) -> str:
    """A spec's name from its file's stem and its response, each short and safe as a folder's name."""
    file = source.rpartition("/")[2]
    stem = Path(re.sub(r"(?i)\.(gz|bz2|xz|zst|zip)$", "", file)).stem
    parts = (re.sub(r"\W+", "-", part)[:24].strip("-") for part in (stem, response))
    return "-".join(filter(None, parts)) or "selection"


def guesses(found: Survey) -> Iterator[str]:
    """A sentence for each thing that the table did not settle."""
    yield f"{found.response} {found.guess.reason}."
    for role, name in found.roles.items():
        yield f"{name} is the {role} column: {_WHY[role]}."
    for role, name in found.hints.items():
        yield f"{name} may be the {role} column. It is a predictor for now; if {_condition(role)}, pass --{role}."
    if found.codes:
        yield f"These numbers were taken for labels: {', '.join(found.codes)}."
    if found.missing:
        yield f"These words were taken for missing values: {', '.join(found.missing)}."


def spec_text(found: Survey, source: str, options: DataSpec, wishes: Wishes, name: str | None = None) -> str:
    lines = ["# A first spec. `parsimony check` tests it and `parsimony run` runs it."]
    if name:
        lines.append(f"name: {_scalar(name)}  # names the folder of its runs")
    lines += ["data:", *(f"  {line}" for line in _data(found, source, options))]
    doubt = f"  # it {found.guess.reason}" if found.guess.is_doubtful else ""
    lines.append(f"response: {_scalar(found.response)}{doubt}")
    if found.guess.event:
        lines.append(f"event: {_scalar(found.guess.event)}  # the value whose probability is modelled")
    lines += _role(found, "exposure")
    lines.append(f"goal: {wishes.goal}  # predict or explain")
    if found.guess.plain_family != "binomial" and "time" not in found.roles:
        lines.append("cap_predictions: true  # an unusual row cannot get a prediction far beyond any response seen")
    lines += ["candidates:", *(f"  {line}" for line in _candidates(found, wishes)), *_folds(found)]
    left_out = list(found.left_out.items())
    lines += [f"# Left out: {_printable(name)}, because {_printable(why)}." for name, why in left_out[:_MOST_COMMENTS]]
    if len(left_out) > _MOST_COMMENTS:
        lines.append(f"# Left out too: {len(left_out) - _MOST_COMMENTS:,} more columns.")
    return "\n".join(lines) + "\n"


def _data(found: Survey, source: str, options: DataSpec) -> Iterator[str]:
    yield f"source: {_scalar(source)}"
    for key, value in options.model_dump(mode="json", exclude_defaults=True).items():
        yield f"{key}: {_scalar(value) if isinstance(value, str) else _json(value)}"
    for role in ("id", "group", "time"):
        yield from _role(found, role)
    if found.codes:
        yield f"categorical: {_json(found.codes)}  # codes, not amounts"
    if found.missing:
        yield f"missing: {_json(found.missing)}"
    yield "incomplete: fill  # a row with a gap is kept, and gets a prediction"
    if found.rare_labels:
        yield f"rare_labels: {found.rare_labels}  # labels with fewer rows are pooled, and new ones join them"
    if found.max_dropped:
        yield f"max_dropped: {found.max_dropped:g}  # nearly this share of the rows lacks what is never filled"


def _role(found: Survey, role: str) -> Iterator[str]:
    if role in found.roles:
        yield f"{role}: {_scalar(found.roles[role])}  # {_WHY[role]}"
    elif role in found.hints:
        yield f"# {role}: {_scalar(found.hints[role])}  # switch on if {_condition(role)}"


def _condition(role: str) -> str:
    return _WHY[role].partition(", so")[0]


def _formula(found: Survey) -> str:
    """Naming the columns keeps a new one in next month's table from slipping in."""
    if len(found.predictors) <= _MOST_NAMED or found.left_out or "time" in found.roles:
        return f"{quote(found.response)} ~ {' + '.join(map(quote, found.predictors)) or '1'}"
    return f"{quote(found.response)} ~ ."


def _candidates(found: Survey, wishes: Wishes) -> Iterator[str]:
    first, *others = found.guess.families
    if not found.predictors:
        yield f"- {{formula: {_json(_formula(found))}, family: {first}}}"
        return
    yield "- name: searched  # a model that can be read: lines, curves and interactions, where they earn their place"
    yield f"  formula: &all {_scalar(_formula(found))}"
    yield from (f"  {line}" for line in (f"family: {first}", "search: guided", "curves: true", "interactions: true"))
    for family in others:
        yield f"- {{name: {family}, formula: *all, family: {family}, search: guided, curves: true, interactions: true}}"
    # BIC decides among models that have a likelihood, so under `explain` the others can only be yardsticks.
    explains, benchmark = wishes.goal == "explain", ", role: benchmark"
    shared = f"formula: *all, family: {found.guess.plain_family}"
    if len(found.predictors) > 1:
        yield f"- {{name: lasso, {shared}, penalty: lasso{benchmark if explains else ''}}}"
    if found.rows < _FEWEST_ROWS_FOR_TREES:
        return
    competes = not (explains or wishes.interpretable)
    for trees in ("boosted", "forest"):
        yield f"- {{name: {trees}, {shared}, trees: {trees}{'' if competes else benchmark}}}"
    if competes:
        yield "- {name: average, average: [searched, boosted, forest]}"


def _folds(found: Survey) -> list[str]:
    """Fewer rows make a shuffle matter more, and make it cheaper."""
    if found.rows < _FEWEST_ROWS_FOR_TREES:
        return []
    repeats = 1 if found.rows > 1_000 else 2 if found.rows > 400 else 3
    folds = "" if found.roles.keys() & {"group", "time"} else "folds: 5, "
    return [f"cv: {{{folds}repeats: {repeats}}}"]


def _scalar(text: str) -> str:
    """Text as YAML, quoted unless it is plainly safe."""
    is_plain = re.fullmatch(r"(?:[^\W\d]|\.\./)[\w./~+ -]*", text) and text == text.strip()
    if is_plain and text.lower() not in ("true", "false", "null", "yes", "no", "on", "off"):
        return text
    return _json(text)


def _json(value: object) -> str:
    return _printable(json.dumps(value, ensure_ascii=False))


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else f"\\U{ord(character):08x}" for character in text)
