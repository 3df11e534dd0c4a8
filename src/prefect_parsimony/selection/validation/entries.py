"""The spec's entries as models, with the defaults that depend on the data filled in."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from prefect_parsimony.data.formulas.design import Design, levels_of
from prefect_parsimony.data.formulas.terms import Block, Term, expand
from prefect_parsimony.data.reading.table import Table
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.data.targets import Classes, Target
from prefect_parsimony.data.targets.coding import Demands
from prefect_parsimony.data.times.timeline import Timeline
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.keeping import carriers, lacking
from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.pool import Pool
from prefect_parsimony.engines.protocols import FitsSeries, FitsSmooths, FitsStrata, HasOwnSearch, ReadsResponse
from prefect_parsimony.engines.registry import engine_for
from prefect_parsimony.engines.search import CandidateSearch, Fixed, pools_of
from prefect_parsimony.evaluation.likelihood import CAN_SEPARATE
from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.formula.expressions import NOT_AVAILABLE, Constant, Expression, walk
from prefect_parsimony.schema.formula.syntax import scan
from prefect_parsimony.schema.spec import CandidateSpec, DataSpec, Spec
from prefect_parsimony.schema.spec.job import RulesSpec
from prefect_parsimony.selection.search.guided import Guided
from prefect_parsimony.selection.search.space import Space
from prefect_parsimony.selection.search.stepwise import Stepwise
from prefect_parsimony.selection.search.tuned import Tuned
from prefect_parsimony.selection.validation.rows import forecasts
from prefect_parsimony.selection.validation.time_terms import on_the_calendar


@dataclass(frozen=True, eq=False)
class Entry:
    """A listed model, or a search and its full model."""

    position: int
    spec: CandidateSpec
    model: Model
    rules: RulesSpec
    goal: str

    @property
    def label(self) -> str:
        return self.spec.name or (self.spec.formula if self.spec.search else self.model.name)


@contextmanager
def blaming(position: int, entry: CandidateSpec) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        raise SpecError(f"candidates[{position}]{f' ({entry.name})' if entry.name else ''}: {error}") from None


def _has(formula: str, constant: Expression) -> bool:
    return any(constant in walk(factor.expression) for factor in scan(formula).factors)


def _dot(spec: Spec, table: Table) -> tuple[str, ...]:
    """Every column without another role, once each, however the spec spells it."""
    headers = {column.name: column.header for column in table.source.columns}
    taken = {headers.get(name) for name in spec.roles.values()}
    return tuple(name for name, header in headers.items() if header not in taken)


def demands_of(spec: Spec) -> Demands:
    engines = [(engine_for(entry), entry) for entry in spec.candidates]
    return Demands(
        needs_classes=any(ReadsResponse.of(engine).asks_for_classes(entry) for engine, entry in engines),
        allows_classes=all(ReadsResponse.of(engine).for_target(entry, Classes) for engine, entry in engines),
        two_values_as=frozenset(ReadsResponse.of(engine).takes_two_values_as(entry) for engine, entry in engines),
        is_forecast=forecasts(spec),
    )


def resolve(spec: Spec, table: Table, target: Target, timeline: Timeline | None) -> list[Entry]:
    dot = _dot(spec, table)
    labels = {name for name, kind in table.frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype)}
    too_many = SpecError(f"Together the formulas expand to more than {limits.SPEC_TERMS:,} terms.")
    if len(dot) * sum(scan(formula).has_dot for formula in spec.formulas()) > limits.SPEC_TERMS:
        raise too_many
    entries, terms = [], 0
    for position, entry in spec.entries():
        with blaming(position, entry):
            if "pi" in table.headers and any(_has(formula, Constant(math.pi)) for formula in entry.formulas):
                raise SpecError("pi could be the number or the column. Write the column `pi`, or the number 3.14159.")
            for word, constant in (("Inf", Constant(math.inf)), ("NA", NOT_AVAILABLE)):
                if word in table.headers and any(_has(formula, constant) for formula in entry.formulas):
                    raise SpecError(
                        f"{word} could be the value or the column. Write the column `{word}`, or rename it."
                    )
            formulas = tuple(on_the_calendar(expand(formula, dot), spec, table, timeline) for formula in entry.formulas)
            model = _model(Definition(spec, position, entry, target, formulas, labels, table.frame))
            entries.append(Entry(position, entry, model, spec.rules, spec.goal))
        if (terms := terms + len(entries[-1].model.blocks)) > limits.SPEC_TERMS:
            raise too_many
    repeated = Counter(entry.model.name for entry in entries if not entry.spec.search)
    usual = next((entry.model.kind for entry in entries if entry.spec.search and not entry.spec.name), None)
    return _keeping(spec, [_told_apart(entry, repeated[entry.model.name] > 1, usual) for entry in entries])


def _keeping(spec: Spec, entries: list[Entry]) -> list[Entry]:
    """A search holds on to the terms under `keep`. An entry without them, or an average of one, is a benchmark."""
    if not spec.keep:
        return entries
    plain = [entry for entry in entries if not entry.spec.own_keys.references()]
    gaps = {entry: lacking(entry.model, spec.keep) for entry in plain}
    barred = {
        name for entry in plain if gaps[entry] for name in (entry.spec.name, *spec.candidates[entry.position].aliases)
    }

    def kept(entry: Entry) -> Entry:
        keys, model = entry.spec, entry.model
        if keys.search:
            keys = keys.model_copy(update={"keep": (*keys.keep, *carriers(model, spec.keep))})
        if gaps.get(entry) or barred.intersection(keys.own_keys.references()):
            model = replace(model, is_benchmark=True)
        return replace(entry, spec=keys, model=model)

    entries = list(map(kept, entries))
    if all(entry.model.is_benchmark for entry in entries):
        name = min(filter(None, gaps.values()), key=len)[0]
        terms = {term for entry in plain for term in entry.model.terms}
        hint = (name not in terms and suggestion(name, terms)) or " Add it to a formula."
        raise SpecError(f"keep: no candidate that may be chosen has every kept term. The nearest lacks {name!r}.{hint}")
    return entries


def _told_apart(entry: Entry, repeated: bool, usual: str | None) -> Entry:
    """Unnamed entries whose names would clash get their engine's qualifier, such as the family, in the name."""
    model = entry.model
    if entry.spec.name or not (model.kind != usual if entry.spec.search else repeated):
        return entry
    qualifier = model.engine.qualifier(model, entry.spec)
    name = f"{qualifier}: " if entry.spec.search else f"{model.name} ({qualifier})"
    return replace(entry, model=replace(model, name=name))


def _model(definition: Definition) -> Model:
    spec, entry, target = definition.spec, definition.entry, definition.target
    engine = engine_for(entry)
    if target.shape:
        if (own := ReadsResponse.of(engine).for_target(entry, type(target))) is None:
            raise SpecError(
                f"{spec.response} is {target.called}, which {entry.keys_type.called} cannot model"
                f"{f' with the {entry.family} family' if entry.family else ''}. {target.remedy}"
            )
        engine = own
    for key in ("exposure", "trials", "weights"):
        if key in spec.roles and key not in engine.honours:
            raise SpecError(f"`{key}` applies to every candidate, and {entry.keys_type.called} cannot allow for it.")
    for key in engine.predicts_from:
        if f"data.{key}" not in spec.roles:
            raise SpecError(f"{entry.keys_type.called} needs `data.{key}`.")
    if isinstance(engine, FitsSeries) and spec.data.group:
        raise SpecError(
            f"{entry.keys_type.called} takes one series, and `data.group` makes several. Write `by: {spec.data.group}` "
            "in its place, for a model of each."
        )
    factors = [factor for formula in definition.formulas for term in formula.terms for factor in term.factors]
    strata = next((each for each in factors if Term((each,)).is_strata), None)
    if strata and not isinstance(engine, FitsStrata):
        raise SpecError(f"{strata.label} needs `family: cox` and a `status`. In any other model, write factor().")
    smooth = next((each for each in factors if Term((each,)).smoothed), None)
    if smooth and not isinstance(engine, FitsSmooths):
        called = f"a model of {target.called}" if target.status else entry.keys_type.called
        raise SpecError(
            f"{smooth.label} is a smooth, which {called} cannot fit. "
            "Write the plain column, or a spline of fixed size such as ns(x, df = 4)."
        )
    model = _with_gaps_and_rare_labels(engine.define(definition), spec.data)
    if entry.search not in (None, "subsets") and engine.likelihood_kind(model, spec.weights is not None) is None:
        cause = f"with `weights`, {engine.qualifier(model, entry)}" if spec.weights else "it"
        raise SpecError(f"{cause} has no likelihood for a stepwise or guided search. Use `search: subsets`.")
    return model


def _with_gaps_and_rare_labels(model: Model, data: DataSpec) -> Model:
    fills, rare_labels = data.incomplete == "fill", data.rare_labels or 0
    if not (fills or rare_labels):
        return model
    can_separate = model.engine.likelihood_kind(model, weighted=False) in CAN_SEPARATE
    return with_blocks_as(model, fills=fills, rare_labels=rare_labels, can_separate=can_separate)


def with_blocks_as(model: Model, **attributes: Any) -> Model:
    blocks = tuple(replace(block, **attributes) for block in model.blocks)
    kept_apart = {key: value for key, value in attributes.items() if key == "fills"}  # shrinkage sees to rare groups
    others = tuple(replace(block, **(kept_apart if block.grouping else attributes)) for block in model.other_blocks)
    return replace(model, blocks=blocks, other_blocks=others)


def _with_columns(model: Model) -> list[Block]:
    return [block for block in model.all_blocks if not block.grouping]


def check_width(entries: list[Entry], sample: Sample) -> None:
    """Refuse a design that is too large before any of it is built."""
    blocks = tuple(dict.fromkeys(block for entry in entries for block in _with_columns(entry.model)))
    design = Design(blocks, False, {}, levels_of(blocks, sample.columns))
    widths = {block: design.width(block) for block in blocks}
    for entry in entries:
        width = sum(widths[block] for block in _with_columns(entry.model)) + entry.model.intercept
        if width > limits.DESIGN_COLUMNS or width * len(sample) > limits.DESIGN_CELLS:
            widest = max(_with_columns(entry.model), key=widths.__getitem__)
            limit = f"The limits are {limits.DESIGN_COLUMNS:,} columns and {limits.DESIGN_CELLS:,} cells."
            with blaming(entry.position, entry.spec):
                if widths[widest] == 1:
                    raise SpecError(f"its design has {width:,} columns. {limit} Leave some predictors out.")
                raise SpecError(
                    f"its design has {width:,} columns, {widths[widest]:,} of them from {widest.term.label}. "
                    f"{limit} Merge rare labels or drop the term. A factor with so many levels is best a random term, "
                    "as in (1 | g); a column that identifies rows or subjects is an id or a `data.group`."
                )


def gather(entries: list[Entry]) -> tuple[CandidateSearch, ...]:
    """Neighbouring listed models share pools."""
    searches: list[CandidateSearch] = []
    listed: list[Model] = []
    for entry in entries:
        with blaming(entry.position, entry.spec):
            if (search := _search_for(entry)) is None:
                listed.append(entry.model)
                continue
            searches, listed = [*searches, *map(Fixed, pools_of(listed)), search], []
            if (count := sum(len(each.guess()) for each in searches if each.is_fixed)) > limits.CANDIDATES:
                raise SpecError(f"the searches make {count:,} candidates, past the limit of {limits.CANDIDATES:,}.")
    return (*searches, *map(Fixed, pools_of(listed)))


def _search_for(entry: Entry) -> CandidateSearch | None:
    model, keys = entry.model, entry.spec
    if keys.is_tuned:
        return Tuned.of(model, keys)
    own = model.engine.own_search(model, keys) if isinstance(model.engine, HasOwnSearch) else None
    if own or not keys.search:
        return own
    space = Space.of(model, keys)
    if keys.search == "subsets":
        return Fixed(Pool(model, space.subsets(), search="subsets"))
    if keys.search == "guided":
        return Guided(space, keys, entry.rules, entry.goal)
    return Stepwise(space, keys.search, keys.by or "aic")
