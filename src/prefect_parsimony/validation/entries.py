"""The spec's entries as models, with the defaults that depend on the data filled in."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import pandas as pd
from sklearn.base import is_classifier

from prefect_parsimony import limits
from prefect_parsimony.errors import SpecError
from prefect_parsimony.formulas.design import Design, levels_of
from prefect_parsimony.formulas.expressions import Constant, walk
from prefect_parsimony.formulas.syntax import scan
from prefect_parsimony.formulas.terms import Block, blocks_of, expand
from prefect_parsimony.models import estimators
from prefect_parsimony.models.families import Family
from prefect_parsimony.models.model import Model
from prefect_parsimony.models.pool import Pool, pools_of
from prefect_parsimony.reading.table import Table
from prefect_parsimony.record.data import Response
from prefect_parsimony.sample import Sample
from prefect_parsimony.search.space import Space
from prefect_parsimony.search.stepwise import Stepwise
from prefect_parsimony.spec import CandidateSpec, Spec
from prefect_parsimony.spec.candidates import LINKS, FamilyName


@dataclass(frozen=True, eq=False)
class Entry:
    """A listed model, or a search and its full model."""

    position: int
    spec: CandidateSpec
    model: Model

    @property
    def label(self) -> str:
        return self.spec.name or (self.spec.formula if self.spec.search else self.model.name)


@contextmanager
def blaming(position: int, entry: CandidateSpec) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        raise SpecError(f"candidates[{position}]{f' ({entry.name})' if entry.name else ''}: {error}") from None


def _has_pi(formula: str) -> bool:
    return any(Constant(math.pi) in walk(factor.expression) for factor in scan(formula).factors)


def _dot(spec: Spec, table: Table) -> tuple[str, ...]:
    """Every column without another role, once each, however the spec spells it."""
    headers = {column.name: column.header for column in table.source.columns}
    taken = {headers.get(name) for name in spec.roles.values()}
    return tuple(name for name, header in headers.items() if header not in taken)


def resolve(spec: Spec, table: Table, response: Response) -> list[Entry]:
    dot = _dot(spec, table)
    labels = {name for name, kind in table.frame.dtypes.items() if isinstance(kind, pd.CategoricalDtype)}
    too_many = SpecError(f"Together the formulas expand to more than {limits.SPEC_TERMS:,} terms.")
    if len(dot) * sum(scan(entry.formula).has_dot for _, entry in spec.entries()) > limits.SPEC_TERMS:
        raise too_many
    entries, terms = [], 0
    for position, entry in spec.entries():
        with blaming(position, entry):
            if "pi" in table.headers and _has_pi(entry.formula):
                raise SpecError("pi could be the number or the column. Write the column `pi`, or the number 3.14159.")
            entries.append(Entry(position, entry, _model(spec, entry, position, response, dot, labels)))
        if (terms := terms + len(entries[-1].model.blocks)) > limits.SPEC_TERMS:
            raise too_many
    repeated = Counter(entry.model.name for entry in entries if not entry.spec.search)
    usual = next((entry.model.family for entry in entries if entry.spec.search and not entry.spec.name), None)
    return [_told_apart(entry, repeated[entry.model.name] > 1, usual) for entry in entries]


def _told_apart(entry: Entry, repeated: bool, usual: Family | None) -> Entry:
    """Unnamed entries whose names would clash get their family, or an estimator its terms, in the name."""
    model, family = entry.model, entry.model.family
    if entry.spec.name or not (family != usual if entry.spec.search else repeated):
        return entry
    kind = family and f"{family.name}{f', {entry.spec.link}' if entry.spec.link else ''}"
    name = f"{kind}: " if entry.spec.search else f"{model.name} ({kind or model.right_side})"
    return replace(entry, model=replace(model, name=name))


def _model(
    spec: Spec, entry: CandidateSpec, position: int, response: Response, dot: tuple[str, ...], labels: set[str]
) -> Model:
    formula = expand(entry.formula, dot)
    if entry.estimator:
        if not formula.terms:
            raise SpecError("an estimator needs at least one predictor.")
        blocks = tuple(Block(term, (False,) * len(term.factors)) for term in formula.terms)
        ladder = position if entry.simplest_first else None
        name = entry.name or entry.estimator
        model = Model(name, blocks, False, None, entry.estimator, entry.params, spec.cv.seed, ladder=ladder)
        if is_classifier(estimators.build(entry.estimator, entry.params)) and response.kind == "number":
            raise SpecError(f"{entry.estimator} is a classifier, and {spec.response} does not have two values.")
        return model
    blocks = blocks_of(formula, labels, searched=bool(entry.search))
    name = (f"{entry.name}: " if entry.name else "") if entry.search else entry.name or " ".join(entry.formula.split())
    return Model(name, blocks, formula.intercept, _family(spec, entry, response), prior=entry.prior)


def _family(spec: Spec, entry: CandidateSpec, response: Response) -> Family:
    name: FamilyName = entry.family or ("gaussian" if response.kind == "number" else "binomial")
    family = Family(name, entry.link or LINKS[name][0])
    if family.link_name not in LINKS[name]:
        raise SpecError(f"{name} has no {entry.link} link. Choose {', '.join(LINKS[name])}, or set `family`.")
    if spec.trials and name != "binomial":
        raise SpecError(f"`trials` applies to every candidate, and {name} has no trials. Use `family: binomial`.")
    if spec.exposure and name != "lognormal" and family.link_name not in ("log", "cloglog"):
        remedy = "`link: cloglog`" if name == "binomial" else "`link: log`"
        raise SpecError(
            f"`exposure` multiplies the mean, which {name} with the {family.link_name} link cannot do. "
            f"Set {remedy}, or `family: poisson` for counts."
        )
    if entry.search not in (None, "subsets") and spec.weights and name not in ("gaussian", "lognormal"):
        raise SpecError(f"with `weights`, {name} has no likelihood for a stepwise search. Use `search: subsets`.")
    return family


def check_width(entries: list[Entry], sample: Sample) -> None:
    """Refuse a design that is too large before any of it is built."""
    blocks = tuple(dict.fromkeys(block for entry in entries for block in entry.model.blocks))
    design = Design(blocks, False, {}, levels_of(blocks, sample.columns))
    widths = {block: design.width(block) for block in blocks}
    for entry in entries:
        width = sum(widths[block] for block in entry.model.blocks) + entry.model.intercept
        if width > limits.DESIGN_COLUMNS or width * len(sample) > limits.DESIGN_CELLS:
            widest = max(entry.model.blocks, key=widths.__getitem__)
            with blaming(entry.position, entry.spec):
                raise SpecError(
                    f"its design has {width:,} columns, {widths[widest]:,} of them from {widest.term.label}. The "
                    f"limits are {limits.DESIGN_COLUMNS:,} columns and {limits.DESIGN_CELLS:,} cells. Merge rare "
                    "labels or drop the term; a column that identifies rows or subjects is an id or a `data.group`."
                )


def gather(entries: list[Entry]) -> tuple[Pool | Stepwise, ...]:
    gathered: list[Pool | Stepwise] = []
    listed: list[Model] = []
    for entry in entries:
        if not entry.spec.search:
            listed.append(entry.model)
            continue
        gathered, listed = [*gathered, *pools_of(listed)], []
        with blaming(entry.position, entry.spec):
            space = Space.of(entry.model, entry.spec)
            if entry.spec.search != "subsets":
                gathered.append(Stepwise(space, entry.spec.search, entry.spec.by or "aic"))
                continue
            gathered.append(Pool(entry.model, space.subsets(), search="subsets"))
            if (count := sum(len(each) for each in gathered if isinstance(each, Pool))) > limits.CANDIDATES:
                raise SpecError(f"the searches make {count:,} candidates, past the limit of {limits.CANDIDATES:,}.")
    return (*gathered, *pools_of(listed))
