"""Whether a model has the terms that a spec keeps, in whatever form."""

from collections.abc import Iterable

from prefect_parsimony.data.formulas.terms import Term, expand
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.expressions import Column
from prefect_parsimony.schema.formula.syntax import Factor


def carriers(model: Model, names: Iterable[str]) -> list[str]:
    """The labels of the fixed terms that stand for those that `names` spell."""
    found = (_carrier(model, term) for name in names for term in _terms(model, name))
    return list(dict.fromkeys(term.label for term in found if term))


def lacking(model: Model, names: Iterable[str]) -> list[str]:
    """An average lacks what any of its parts does. A random term has the column that names its groups."""
    if model.parts:
        return [name for name in names if any(lacking(part, [name]) for part in model.parts)]
    groups = [set(block.term.columns) for block in model.other_blocks if block.grouping]
    return [
        name
        for name in names
        if not all(_carrier(model, term) or term.members in groups for term in _terms(model, name))
    ]


def _terms(model: Model, name: str) -> list[Term]:
    """Trees and estimators find their own curves and interactions, so they need only the columns."""
    terms = [_plain(Column(name))]
    if Column(name) not in model.columns:
        try:
            terms = list(expand(f"~ 0 + {name}").terms)
        except SpecError:  # then it can only be a column that this model does not have
            return terms
    return terms if model.engine.has_size else [_plain(column) for term in terms for column in term.columns]


def _plain(column: Column) -> Term:
    return Term((Factor(column, column.name),))


def _carrier(model: Model, wanted: Term) -> Term | None:
    """The term itself, or a curve that spans it, or for plain columns any function of just those."""
    left = set(model.terms)
    terms = [block.term for block in model.blocks if block.term.label in left]
    same = [term for term in terms if term.members == wanted.members]
    spanning = [term for term in terms if term.contains(wanted)]
    functions = [term for term in terms if set(term.columns) == wanted.members]
    return next(iter([*same, *spanning, *functions]), None)
