"""What the table's values say against a spec: predictors that give the answer away, and folds that may be too kind."""

import re
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefect_parsimony.data.detectors import DriftingDate, Units, find_dependence
from prefect_parsimony.data.detectors.copies import first_equal
from prefect_parsimony.data.detectors.evidence import Evidence, rows_to_examine
from prefect_parsimony.data.detectors.follow_up import find_later_columns
from prefect_parsimony.data.detectors.giveaways import Giveaway, find_giveaways
from prefect_parsimony.data.reading.cells import match_headers
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.reading.unused import Unused
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.evaluation.resampling.folds import Folds
from prefect_parsimony.evaluation.resampling.suggestions import Suggestion
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.messages import finding
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.entries import Entry
from prefect_parsimony.selection.validation.rows import values_of

# Other numbers that look like years, such as the year of a house, mostly describe a row and do not date it.
_NAMED_AS_THE_YEAR = re.compile(r"(?i)((fiscal|calendar|survey|sales?|report)[ _.]?)?(year|yr)|fy|年份?|年度")
_MOST_OF_A_KIND = 2


class Inspected(NamedTuple):
    giveaways: list[Finding]
    suggestions: tuple[Suggestion, ...]


def inspect_structure(spec: Spec, table: Table, entries: list[Entry], sample: Sample, folds: Folds) -> Inspected:
    """Raises `SpecError` if `known_in_advance` names no column."""
    models = [entry.model for entry in entries if not entry.model.is_benchmark]
    used = {column.name for model in models for column in model.columns if not column.lag} - {spec.response}
    follows_time = folds.train_before is not None  # which is as strict as the table could ask for
    unused = Unused.of(table, spec.data)
    evidence = _evidence(spec, table, sample, used, None if follows_time else unused)
    suspects = used - _known_in_advance(spec, table) - {spec.data.time}
    giveaways = find_giveaways(evidence.only(suspects), of_series=bool(sample.context))
    giveaways += _later_columns(table, sample, suspects - {each.column for each in giveaways}, unused)
    findings = [finding("warning", f"response-leak.{each.sign}", column=each.column) for each in giveaways]
    if follows_time or giveaways:
        return Inspected(findings, ())
    units, drifts = find_dependence(replace(evidence, predictors=frozenset(used)))

    def column(name: str, *, is_typed: bool = False) -> pd.Series:
        if name in table.frame:
            return table.frame[name].take(sample.rows)
        own = unused.take(sample.rows, [name])
        return own.typed().get(name, pd.Series(np.nan, range(len(sample)))) if is_typed else own.comparable(name)

    clocks = [each for each in drifts if each.is_date or _NAMED_AS_THE_YEAR.fullmatch(each.column)]
    by_units = [_of_units(each, [column(name) for name in each.columns], spec) for each in units[:_MOST_OF_A_KIND]]
    by_time = [_of_time(each, column(each.column, is_typed=True)) for each in clocks[:_MOST_OF_A_KIND]]
    return Inspected(findings, (*(each for each in by_units if each.is_split_by(folds)), *by_time))


def _later_columns(table: Table, sample: Sample, suspects: set[str], unused: Unused) -> tuple[Giveaway, ...]:
    """Of a censored time. A column that the spec does not name may still show what a predictor is."""
    if sample.status is None:
        return ()
    some = rows_to_examine(len(sample), table.frame.shape[1] + len(unused.names))
    named = table.frame.drop(columns=[sample.target.name, sample.target.status]).take(sample.rows[some])
    frame = pd.concat([named.reset_index(drop=True), unused.take(sample.rows[some]).typed()], axis=1)
    found = find_later_columns(frame.loc[:, ~frame.columns.duplicated()], sample.y[some])
    return tuple(each for each in found if each.column in suspects)


def _known_in_advance(spec: Spec, table: Table) -> set[str]:
    headers, names = list(table.headers), list(table.frame)
    for name in spec.known_in_advance:
        if not match_headers([name], headers):
            raise SpecError(f"known_in_advance: there is no column {name!r}.{suggestion(name, headers)}")
    return {names[place] for places in match_headers(spec.known_in_advance, names).values() for place in places}


def _evidence(spec: Spec, table: Table, sample: Sample, used: set[str], unused: Unused | None) -> Evidence:
    """One row of each set of copies. Without `unused`, only the predictors."""
    roles = {name for key, name in spec.roles.items() if key != "data.id"} - used
    names = [name for name in table.frame if name in used or (unused and name not in roles)]
    distinct = np.arange(len(sample)) if sample.original is None else np.unique(sample.original, return_index=True)[1]
    chosen = distinct[rows_to_examine(len(distinct), len(names) + (len(unused.names) if unused else 0))]
    rows = sample.only(()).take(chosen)
    frame = table.frame[names].take(rows.rows).reset_index(drop=True)
    if unused and unused.names:
        others = unused.take(rows.rows).typed()
        frame = pd.concat([frame, others.loc[:, ~others.columns.isin(table.frame.columns)]], axis=1)
    sizes, has_strata = rows.target.sizes(rows), rows.target.stratum_sizes(rows) is not None
    y = rows.target.strata(rows).astype(float) if has_strata else rows.y
    evidence = Evidence.of(frame, pd.Series(y), has_strata, None if sizes is None else pd.Series(sizes))
    return replace(evidence, share=evidence.share * len(chosen) / len(distinct))


def _of_units(units: Units, columns: list[pd.Series], spec: Spec) -> Suggestion:
    codes = first_equal(columns, len(columns[0]))
    if len(columns) == 1:  # a row without a key is a unit of its own
        codes = np.where(columns[0].isna(), np.arange(len(codes)), codes)
    # `data.group` would take the key out of a formula's dot, and refuse the rows that lack it.
    is_group = units.key is not None and spec.data.group is None and not columns[0].isna().any()
    return Suggestion("group" if is_group else "together", units.columns, codes)


def _of_time(drift: DriftingDate, times: pd.Series) -> Suggestion:
    days = np.asarray(values_of(times if times.dtype.kind in "fM" else pd.Series(np.nan, times.index)))
    return Suggestion("time", (drift.column,), np.where(np.isnan(days), -1, np.unique(days, return_inverse=True)[1]))
