"""What the red lines look at: the candidates, the columns and the lost rows, laid out as tables."""

from collections.abc import Iterator

import pandas as pd

from prefect_parsimony.data.formulas.design import label_factors
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.times.timeline import Timeline
from prefect_parsimony.schema.formula.expressions import Column, columns_of
from prefect_parsimony.schema.formula.syntax import scan
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding, Level
from prefect_parsimony.schema.record.data import LostRows
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation import red_lines
from prefect_parsimony.selection.validation.entries import Entry
from prefect_parsimony.selection.validation.request import names_in
from prefect_parsimony.selection.validation.rows import FORGIVEN, SET_ASIDE


def inspect_candidates(spec: Spec, table: Table, entries: list[Entry]) -> Iterator[Finding]:
    def is_response(name: str) -> bool:
        another = name in table.headers and spec.response in table.headers
        return name == spec.response or (name.casefold() == spec.response.casefold() and not another)

    rows = []
    for entry in entries:
        scanned, model = scan(entry.spec.formulas[0]), entry.model
        if not scanned.left or (scanned.left_column and is_response(scanned.left_column)):
            left_is = "response"
        else:
            left_is = "function" if any(map(is_response, scanned.left_names)) else "other"
        leaks = any(is_response(column.name) and not column.lag for column in model.columns)
        measure = model.engine.likelihood_kind(model, spec.weights is not None) or "none"
        rows.append((entry.label, scanned.left, left_is, leaks, measure))
    candidates = pd.DataFrame(rows, columns=["name", "left", "left_is", "leaks", "measure"])
    yield from red_lines.candidate_lines(candidates, spec.response)
    if leaking := [each.label for each in entries if any(c.name == spec.status for c in each.model.columns)]:
        yield finding("refusal", "response-leak.status", status=str(spec.status), names=listing(leaking))
    if len(unranked := candidates["name"][candidates["measure"] == "none"]):
        yield finding("note", "not-likelihood", names=listing(unranked))


def inspect_columns(spec: Spec, table: Table, entries: list[Entry]) -> Iterator[Finding]:
    frame, users = table.frame, dict[str, list[str]]()
    listed = [(f"data.{kind}", name) for kind in ("categorical", "dates") for name in getattr(spec.data, kind)]
    for key, name in [*spec.roles.items(), *listed]:
        users.setdefault(name, []).append(key)
    for entry in entries:
        for name in names_in(factor for formula in entry.spec.formulas for factor in scan(formula).factors):
            users.setdefault(name, []).append(entry.label)
    for key, names in (("report.segments", spec.report.segments), ("cv.together", spec.cv.together)):
        for name in names:
            users.setdefault(name, []).append(key)
    yield from red_lines.presence_line(frame, users, table.headers)

    used = {*spec.roles.values(), *(column.name for entry in entries for column in entry.model.columns)}
    yield from red_lines.stray_line({name: cells for name, cells in table.strays.items() if name in used})
    yield from (found for found in table.findings if found.facts.get("column", spec.response) in used)
    if spec.data.id and spec.data.id in frame:
        ids = frame[spec.data.id].dropna()
        yield from red_lines.unique_line("duplicate-id", spec.data.id, ids, ids)
    sizes = (spec.exposure, spec.trials, spec.weights)
    yield from red_lines.size_line(frame, [name for name in sizes if name and name in frame])


def inspect_times(spec: Spec, table: Table, timeline: Timeline) -> Iterator[Finding]:
    """A lag needs one row per group and time."""
    column = str(spec.data.time)
    yield from red_lines.unique_line(
        "duplicate-time", column, pd.Series(timeline.keys)[timeline.known], table.frame[column]
    )


def inspect_predictors(spec: Spec, blocks: tuple[Block, ...], sample: Sample) -> Iterator[Finding]:
    blocks = tuple(block for block in blocks if not block.grouping)
    labels = label_factors(blocks, sample.columns)
    factors = dict.fromkeys(factor for block in blocks for factor in block.term.factors)
    # An id that is also the time, such as the date of a single series, makes an honest trend.
    declared = Column(spec.data.id) if spec.data.id and spec.data.id != spec.data.time else None
    rows = []
    for factor in factors:
        is_id = declared in columns_of(factor.expression)
        levels = len(pd.unique(labels[factor.expression].codes)) if factor.expression in labels and not is_id else 0
        rows.append((factor.label, levels, is_id))
    if rows:
        yield from red_lines.identifier_line(pd.DataFrame(rows, columns=["name", "levels", "declared"]), len(sample))


def inspect_lost_rows(spec: Spec, lost: list[LostRows], read: int) -> Iterator[Finding]:
    for each in lost:
        if each.cause == "awaited":
            level: Level = "warning" if each.count > 0.01 * read else "note"
            yield finding(level, "same-rows.awaited", count=each.count, read=read, column=each.column)
    read -= sum(each.count for each in lost if each.cause == "awaited")
    if not (lost := [each for each in lost if each.cause not in ("future", "awaited", *SET_ASIDE)]):
        return
    counted = sum(each.first for each in lost if each.cause not in FORGIVEN)
    allowed = red_lines.within_max_dropped(counted / read, spec.data.max_dropped)
    shown = [each for each in lost if each.cause not in FORGIVEN] or lost
    by_column = listing((f"{each.column} {each.count:,}" for each in sorted(shown, key=lambda each: -each.count)), 12)
    if not allowed:
        key = "same-rows.gaps" if any(each.cause == "lag_gap" and each.first for each in lost) else "same-rows.too-many"
    else:
        key = "same-rows" if counted else "same-rows.by-design"
    yield finding(
        "refusal" if not allowed else "warning" if counted > 0.01 * read else "note",
        key,
        count=counted or sum(each.first for each in lost),
        read=read,
        share=counted / read,
        most=spec.data.max_dropped,
        columns=by_column,
    )
