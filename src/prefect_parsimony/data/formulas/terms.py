"""A formula's terms, and how a model codes each of them."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from prefect_parsimony.schema import limits
from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.expressions import (
    CONDITIONS,
    SPLINES,
    Call,
    Column,
    Constant,
    Expression,
    columns_of,
    key_of,
    walk,
)
from prefect_parsimony.schema.formula.syntax import Factor, scan
from prefect_parsimony.schema.formula.tokens import quote


@dataclass(frozen=True)
class Term:
    factors: tuple[Factor, ...]

    @cached_property
    def members(self) -> frozenset[Expression]:
        return frozenset(factor.expression for factor in self.factors)

    def contains(self, other: "Term") -> bool:
        """Whether the two are equal, or this one is a curve, polynomial or run of lags that spans the other."""
        if len(self.factors) > 1 or len(other.factors) > 1:
            return self.members == other.members
        return self._pieces >= other._pieces

    @cached_property
    def _pieces(self) -> set[tuple[Expression, int]]:
        return _pieces_of(self.factors[0].expression)

    @cached_property
    def smoothed(self) -> Expression | None:
        """For the term s(x), x."""
        expression = self.factors[0].expression
        is_smooth = len(self.factors) == 1 and isinstance(expression, Call) and expression.function == "s"
        return expression.arguments[0] if is_smooth and isinstance(expression, Call) else None

    @cached_property
    def is_strata(self) -> bool:
        """Whether it is nothing but strata(), which is a factor that gets a baseline hazard for each level."""
        return all(isinstance(each, Call) and each.option("strata") for each in self.members)

    @cached_property
    def label(self) -> str:
        return ":".join(factor.label for factor in self.factors)

    @cached_property
    def key(self) -> str:
        return ":".join(sorted(map(key_of, self.members)))

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(dict.fromkeys(column for factor in self.factors for column in columns_of(factor.expression)))


def _pieces_of(expression: Expression) -> set[tuple[Expression, int]]:
    """A factor's columns, each as an expression and its power."""
    if isinstance(expression, Call) and expression.function in ("poly", "lags"):
        powers = range(1, expression.option("degree", 1) + 1)
        pieces = {(argument, power) for argument in expression.arguments for power in powers}
        if expression.function == "poly" and len(expression.arguments) > 1:
            products = Call("*", tuple(sorted(expression.arguments, key=key_of)))
            pieces |= {(products, power) for power in powers[1:]}
        return pieces
    if isinstance(expression, Call) and expression.function in SPLINES:
        return {(expression, 1), (expression.arguments[0], 1)}
    return {(expression, 1)}


@dataclass(frozen=True)
class Block:
    """A term as one model codes it."""

    term: Term
    margins: tuple[bool, ...]
    """Per factor, whether the model also spans the term without it. Then a factor of labels drops its first level."""
    fills: bool = False
    """A missing number takes the training median, and its flag ends the block. A missing label is a level."""
    rare_labels: int = 0
    """Labels with fewer training rows share one level, which a new label joins. 0 switches this off."""
    can_separate: bool = False
    """The model has no estimate for a flag or a made-up level whose rows are all events, or hold none."""
    unmarked: frozenset[str] = frozenset()
    """The keys of the columns and factors whose gaps get no flag or level, since beside others it would separate."""
    grouping: bool = False
    """Its labels name a random term's groups. They get no columns, a new one can be scored, and none is shown."""

    @cached_property
    def learns_its_span(self) -> bool:
        """Whether other training rows give other fitted values, and not only other coefficients."""
        for factor, margin in zip(self.term.factors, self.margins, strict=True):
            for node in walk(factor.expression):
                if not isinstance(node, Call) or node.option("raw"):
                    continue
                shifts = node.function in ("poly", "scale")
                places = node.function in SPLINES and not (node.option("knots") and node.option("Boundary.knots"))
                if places or node.option("intervals") or (shifts and not (margin and node is factor.expression)):
                    return True
        return False


@dataclass(frozen=True)
class Formula:
    terms: tuple[Term, ...]
    """Main effects first, as in R."""
    intercept: bool


@lru_cache(maxsize=8192)
def expand(formula: str, dot: tuple[str, ...] = ()) -> Formula:
    """The terms of the right-hand side. `dot` is what `.` stands for."""
    from prefect_parsimony.schema.formula.algebra import multiply_out, too_many_terms  # a prediction needs no parser

    scanned = scan(formula)
    aliases: dict[Factor, str] = {}

    def alias(item: str | Factor) -> str:
        if item == ".":
            if not dot:
                raise SpecError("`.` stands for no column: every column already has another role.")
            return _balanced([alias(Factor(Column(name), quote(name))) for name in dot])
        return aliases.setdefault(item, f"f{len(aliases)}") if isinstance(item, Factor) else item

    if scanned.has_dot and len(dot) * scanned.right.count(".") > 5 * limits.FORMULA_TERMS:
        raise too_many_terms()
    text = " ".join(map(alias, scanned.right))
    factors = {name: factor for factor, name in aliases.items()}
    products, intercept = multiply_out(text, set(factors))
    if len(products) > limits.FORMULA_TERMS:
        raise too_many_terms()
    if not products and not intercept:
        raise SpecError("it has neither a term nor an intercept.")
    order = {name: position for position, name in enumerate(factors)}
    terms = (Term(tuple(factors[name] for name in sorted(names, key=order.__getitem__))) for names in products)
    return Formula(tuple(sorted(terms, key=lambda term: len(term.factors))), intercept)


def _balanced(names: Sequence[str]) -> str:
    """A sum in nested halves, since the parser recurses once per operator in a row."""
    half = len(names) // 2
    return f"({_balanced(names[:half])} + {_balanced(names[half:])})" if half else names[0]


def gives_labels(expression: Expression, label_columns: Collection[str]) -> bool:
    if isinstance(expression, Column):
        return expression.name in label_columns
    if isinstance(expression, Constant):
        return isinstance(expression.value, str)
    if expression.function == "ifelse":
        branches = [branch for branch in expression.arguments[1:] if not _is_condition(branch)]
        return any(gives_labels(branch, label_columns) for branch in branches)
    if expression.function == "cut":
        return expression.option("labels") is not False
    return expression.function in ("factor", "month", "weekday") or _is_condition(expression)


def _is_condition(expression: Expression) -> bool:
    return isinstance(expression, Call) and expression.function in CONDITIONS


def blocks_of(formula: Formula, label_columns: Collection[str], *, searched: bool) -> tuple[Block, ...]:
    """Code each term. Without an intercept, the first main effect of labels takes its place.

    A search may leave that term out, so there every such effect keeps all its levels.
    """
    present = {term.members for term in formula.terms}
    constant = formula.intercept
    blocks = []
    for term in formula.terms:
        if len(term.factors) > 1:
            margins = tuple(term.members - {factor.expression} in present for factor in term.factors)
        else:
            margins = (constant,)
            constant = constant or (not searched and gives_labels(term.factors[0].expression, label_columns))
        blocks.append(Block(term, margins))
    return tuple(blocks)


def columns_in(blocks: Iterable[Block]) -> list[Column]:
    return list(dict.fromkeys(column for block in blocks for column in block.term.columns))
