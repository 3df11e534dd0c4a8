"""Which terms are smooths, and the lines, curves and stand-ins that go with them."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from prefect_parsimony.data.formulas import smooths
from prefect_parsimony.data.formulas.terms import Block, Formula, Term, gives_labels
from prefect_parsimony.engines.base import Definition
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.expressions import MANY_COLUMNS, Call, columns_of
from prefect_parsimony.schema.formula.syntax import Factor, scan
from prefect_parsimony.schema.formula.tokens import spell, tokenise

FEWEST_VALUES = 8
_STAND_IN_DF = 3


def check_smooths(definition: Definition) -> None:
    """Raises `SpecError` for an s() in an interaction, or of labels."""
    for term in definition.formulas[0].terms:
        if len(term.factors) > 1 and any(Term((factor,)).smoothed for factor in term.factors):
            raise SpecError(
                f"{term.label} has s() in an interaction. Keep s() as a term of its own, and write the interaction "
                "with the plain column or with ns()."
            )
        if term.smoothed and gives_labels(term.smoothed, definition.label_columns):
            raise SpecError(f"{term.label} needs numbers, and {_line(term).label} gives labels. Write it without s().")


def curves_for(definition: Definition) -> dict[Term, Term]:
    """The smooth that `curves` gives each numeric main effect. A column in several main effects has its shape."""
    mains = [term for term in definition.formulas[0].terms if len(term.factors) == 1]
    uses = Counter(column for term in mains for column in term.columns)
    return {
        term: Term((scan(f"~ s({term.label})").factors[0],))
        for term in mains
        if all(uses[column] == 1 for column in term.columns) and _can_bend(term, definition)
    }


def with_lines_and_curves(formula: Formula, curves: dict[Term, Term]) -> Formula:
    """For a search: each smooth comes right after its line."""
    terms: list[Term] = []
    for term in formula.terms:
        if term.smoothed and (line := _line(term)) not in formula.terms:
            terms.append(line)
        terms.append(term)
        if term in curves:
            terms.append(curves[term])
    return replace(formula, terms=tuple(dict.fromkeys(terms)))


def stand_in(block: Block) -> Block:
    """A smooth as a natural spline of fixed size, under the same label."""
    if not (x := block.term.smoothed):
        return block
    spline = Call("ns", (x,), (("df", min(_STAND_IN_DF, smooths.width(block.term.factors[0].expression))),))
    return replace(block, term=Term((Factor(spline, block.term.label),)))


def _can_bend(term: Term, definition: Definition) -> bool:
    expression, labels = term.factors[0].expression, definition.label_columns
    if gives_labels(expression, labels) or (isinstance(expression, Call) and expression.function in MANY_COLUMNS):
        return False
    names = {column.name for column in columns_of(expression)} - set(labels)
    return any(name in definition.frame and definition.frame[name].nunique() >= FEWEST_VALUES for name in names)


def _line(smooth: Term) -> Term:
    """x for s(x), labelled as a formula would spell it."""
    assert smooth.smoothed
    tokens, depth = tokenise(smooth.label)[2:-1], 0
    for position, token in enumerate(tokens):
        depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
        if token.text == "," and not depth:
            tokens = tokens[:position]
            break
    text = spell(tokens)
    with suppress(SpecError):
        if scan(f"~ {text}").right == (Factor(smooth.smoothed, text),):
            return Term((Factor(smooth.smoothed, text),))
    return Term((Factor(smooth.smoothed, f"I({text})"),))
