"""A fitted model's tables. Its coefficients come from its own files, so they are those that predict."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from prefect_parsimony.data.formulas.design import INTERCEPT, Design
from prefect_parsimony.engines.protocols import HasFamily
from prefect_parsimony.production.models import record_tables
from prefect_parsimony.production.models.document import Document
from prefect_parsimony.schema.formula.expressions import Call, key_of
from prefect_parsimony.schema.formula.spelling import plain
from prefect_parsimony.schema.record import Record
from prefect_parsimony.schema.record.trust import Coefficient
from prefect_parsimony.selection.explanation.coefficients import ratios

if TYPE_CHECKING:
    from prefect_parsimony.production.models.stored import StoredModel

_ALWAYS = ("candidates", "coefficients")
_RATIO_NAMES = {"odds": "odds_ratio", "hazard": "hazard_ratio", "rate": "relativity", "percent": "relativity"}


def tables_of(model: "StoredModel") -> dict[str, pd.DataFrame]:
    document, record = model.document, model.record
    coefficients = _coefficients(document, record)
    of_choice = dict(record_tables.of_the_choice(record))
    tables = {"candidates": of_choice["candidates"], "coefficients": coefficients}
    tables |= {"ratios": _ratios(document, coefficients), "parts": _parts(document)} | of_choice
    if record.chosen and record.candidate(record.chosen).identity == model.identity:
        tables |= record_tables.of_the_chosen_model(record)
    else:  # the model in force kept its place, or stands in for one that cannot be stored
        identities = {each.name: each.identity for each in record.candidates}
        tables["candidates"]["deployed"] = tables["candidates"]["model"].map(identities) == model.identity
    return {name: table for name, table in tables.items() if name in _ALWAYS or len(table)}


def by_segment(tables: Mapping[str, dict[str, pd.DataFrame]]) -> dict[str, pd.DataFrame]:
    """Each segment's tables, one under the other, with its label in a first column."""
    stacked = {}
    for name in dict.fromkeys(name for own in tables.values() for name in own):
        parts = {label: own[name] for label, own in tables.items() if name in own}
        filled = {label: part for label, part in parts.items() if len(part)} or parts
        table = pd.concat(filled, names=["segment", None]).reset_index("segment").reset_index(drop=True)
        stacked[name] = table[_merged([["segment", *part] for part in filled.values()])]
    return stacked


def _merged(orders: list[list[str]]) -> list[str]:
    """A column that only some segments have, as AICc beside AIC, stands after the one that it follows in theirs."""
    merged = list(orders[0])
    for order in orders:
        for before, name in pairwise(order):
            if name not in merged:
                merged.insert(merged.index(before) + 1, name)
    return merged


def _coefficients(document: Document, record: Record) -> pd.DataFrame:
    """With the record's intervals, if it has any for this very fit. A smooth's coefficients mean nothing singly."""
    design, estimates = document.design(), document.coefficients
    names = design.names()
    smooths = {
        names[column]
        for block, span in zip(design.blocks, design.spans(), strict=True)
        if any(isinstance(each.expression, Call) and each.expression.function == "s" for each in block.term.factors)
        for column in span
    }
    shown = {term: value for term, value in estimates.items() if term not in smooths}
    table = pd.DataFrame({"term": pd.array(list(shown), dtype="str"), "estimate": np.array([*shown.values()], float)})
    own = record.explanation.intervals.coefficients if record.explanation and record.explanation.intervals else []
    if own and all(abs(each.estimate - estimates.get(each.term, np.inf)) <= 1e-4 * each.se for each in own):
        return table.merge(record_tables.table_of(own, ["term", "se", "low", "high", "p_value"]), how="left")
    return table


def _parts(document: Document) -> pd.DataFrame:
    """Of an average."""
    shares = document.model().part_shares if document.parts else ()
    return pd.DataFrame({"model": [part.name for part in document.parts], "share": shares})


def _ratios(document: Document, coefficients: pd.DataFrame) -> pd.DataFrame:
    """With each factor's base level. A column without a coefficient, as a penalty may leave, has a ratio of 1."""
    if coefficients.empty:
        return pd.DataFrame()
    model, design, given = document.model(), document.design(), coefficients.set_index("term")
    prefixes = {label: f"{label}: " for label in document.target.classes}
    prefixes = {label: own for label, own in prefixes.items() if given.index.str.startswith(own).any()} or {"": ""}
    every = [Coefficient(term=prefix + name, estimate=0) for prefix in prefixes.values() for name in design.names()]
    counted = document.job.exposure is not None
    if not (found := ratios(HasFamily.of(model.engine).scale(model), counted, design, every, document.target.classes)):
        return pd.DataFrame()
    ends = [name for name in ("estimate", "low", "high") if name in given]
    values, header = given[ends].to_dict("index"), _RATIO_NAMES.get(found.kind, f"{found.kind}_ratio")
    rows = [
        {"class": label, **row, **values.get(prefix + name, {"estimate": 0.0})}
        for label, prefix in prefixes.items()
        for name, row in _rows_of(document, design)
        if row["base"] or prefix + name in found.values or (name == INTERCEPT and prefix + name in values)
    ]
    totals = [total for levels in document.level_totals.values() for total in levels.values()]
    sizes = [name for name in ("rows", "exposure") if any(getattr(total, name) is not None for total in totals)]
    table = pd.DataFrame(rows, columns=[*([] if "" in prefixes else ["class"]), "term", "level", "base", *ends, *sizes])
    with np.errstate(over="ignore"):
        table[ends] = np.exp(table[ends].astype(float))
    size = "exposure" if counted else "trials" if document.job.trials else "weight"
    table = table.rename(columns={"estimate": header, "exposure": size})
    return table.astype({"level": "str"} | dict.fromkeys(sizes[:1], "Int64"))


def _rows_of(document: Document, design: Design) -> Iterator[tuple[str, dict[str, object]]]:
    """Each column of the design by name, and before those of a factor its base level, which has none."""
    names = design.names()
    if design.intercept:
        yield INTERCEPT, {"term": INTERCEPT, "base": False}
    for block, span in zip(design.blocks, design.spans(), strict=True):
        own, key = [names[column] for column in span], key_of(block.term.factors[0].expression)
        if len(block.term.factors) > 1 or not (levels := design.levels.get(key)):
            yield from ((name, {"term": name, "base": False}) for name in own)
            continue
        totals = document.level_totals.get(key, {})
        for level, name in zip(levels, [""] * block.margins[0] + own, strict=False):
            yield (
                name,
                {"term": plain(block.term.label), "level": level, "base": not name, **dict(totals.get(level, {}))},
            )
