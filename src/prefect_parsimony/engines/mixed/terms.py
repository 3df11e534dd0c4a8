"""A model's random terms. In `other_blocks` each one's slopes are followed by its grouping factor."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from prefect_parsimony.data.formulas.terms import Block, Formula, Term, blocks_of
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.engines.model import Model
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.random_terms import split
from prefect_parsimony.schema.formula.syntax import Factor, scan


@dataclass(frozen=True)
class RandomTerm:
    """Coefficients that vary between groups, with any covariance among them."""

    slopes: tuple[Block, ...]
    intercept: bool
    groups: Term

    @property
    def label(self) -> str:
        labels = [block.term.label for block in self.slopes]
        return f"({' + '.join(labels if self.intercept else ['0', *labels]) or '1'} | {self.groups.label})"

    @property
    def key(self) -> tuple[str, list[str], bool]:
        return self.groups.key, [block.term.key for block in self.slopes], self.intercept

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (*self.slopes, Block(self.groups, (False,) * len(self.groups.factors), grouping=True))


def defined(definition: Definition) -> list[RandomTerm]:
    """With `||` and `a/b` written out, each once, and in an order that does not depend on the formula's."""
    terms, sides = [], definition.formulas[1:]
    for bar, slopes, groups in zip(split(definition.entry.formula)[1], sides[::2], sides[1::2], strict=True):
        for part in [slopes] if bar.correlated else _apart(slopes):
            blocks = blocks_of(part, definition.label_columns, searched=False)
            terms += [RandomTerm(blocks, part.intercept, _unwrapped(term)) for term in groups.terms]
    return sorted({repr(term.key): term for term in terms}.values(), key=lambda term: term.key)


def _apart(slopes: Formula) -> Iterator[Formula]:
    if slopes.intercept:
        yield Formula((), True)
    yield from (Formula((term,), False) for term in slopes.terms)


def _unwrapped(term: Term) -> Term:
    return Term(tuple(Factor(each.expression, each.label[len("factor(") : -1]) for each in term.factors))


def fixed_part(definition: Definition, terms: list[RandomTerm]) -> Formula:
    """`.` does not stand for a column that names groups."""
    fixed = definition.formulas[0]
    typed = {column for factor in scan(definition.entry.formulas[0]).factors for column in Term((factor,)).columns}
    grouping = {column for term in terms for column in term.groups.columns} - typed
    kept = tuple(term for term in fixed.terms if grouping.isdisjoint(term.columns))
    if not (kept or fixed.intercept):
        raise SpecError("it has neither a fixed term nor an intercept.")
    return replace(fixed, terms=kept)


def with_terms(model: Model, terms: list[RandomTerm]) -> Model:
    blocks = tuple(block for term in terms for block in term.blocks)
    return replace(model, other_blocks=blocks, params={"random_intercepts": [term.intercept for term in terms]})


def terms_of(model: Model) -> list[RandomTerm]:
    terms: list[RandomTerm] = []
    slopes: list[Block] = []
    for block in model.other_blocks:
        if block.grouping:
            terms.append(RandomTerm(tuple(slopes), model.params["random_intercepts"][len(terms)], block.term))
            slopes = []
        else:
            slopes.append(block)
    return terms
