"""A formula checked against the allow-list, with each factor set aside under a stand-in. It needs no data."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.calls import read_call
from prefect_parsimony.schema.formula.expressions import Column, Expression, columns_of
from prefect_parsimony.schema.formula.survival import refuse_surv
from prefect_parsimony.schema.formula.tokens import Token, spell, tokenise

_ALGEBRA = ("+", "-", "*", "/", ":", "^", "**", "%in%", "(", ")", ".")


@dataclass(frozen=True)
class Factor:
    expression: Expression
    label: str = field(compare=False)


@dataclass(frozen=True)
class Scanned:
    left: str
    """As typed; empty when the formula leaves the response out."""
    left_column: str | None
    """The left-hand side, when it is a bare column."""
    left_names: tuple[str, ...]
    right: tuple[str | Factor, ...]
    """Factors, and the signs and numbers between them."""

    @property
    def factors(self) -> list[Factor]:
        return [item for item in self.right if isinstance(item, Factor)]

    @property
    def has_dot(self) -> bool:
        return "." in self.right

    @property
    def has_lags(self) -> bool:
        return any(column.lag for factor in self.factors for column in columns_of(factor.expression))


@lru_cache(maxsize=8192)
def scan(formula: str) -> Scanned:
    tokens = tokenise(formula)
    tildes = [position for position, token in enumerate(tokens) if token.text == "~"]
    if len(tildes) != 1:
        raise SpecError("a formula has exactly one ~, as in `y ~ x + z`.")
    left, right = tokens[: tildes[0]], tokens[tildes[0] + 1 :]
    if not right:
        raise SpecError("nothing follows the ~. Write `~ 1` for a constant.")
    refuse_surv(left)
    # A plain function on the left, such as np.log(y), is for the red lines to refuse. Anything odder is an error here.
    if any(token.kind == "text" or token.text.startswith(("_", "cbind")) for token in left):
        _items(left, left=True)
    names = [
        token.column
        for token, following in pairwise([*left, tokens[tildes[0]]])
        if token.kind in ("name", "quoted") and following.text != "("
    ]
    bare = [token for token in left if token.text not in ("(", ")")]
    return Scanned(spell(left), names[0] if len(bare) == len(names) == 1 else None, tuple(names), _items(right))


def _items(tokens: list[Token], *, left: bool = False) -> tuple[str | Factor, ...]:
    items: list[str | Factor] = []
    position = 0
    while position < len(tokens):
        token, end = tokens[position], position + 1
        if token.kind == "name" and end < len(tokens) and tokens[end].text == "(":
            end = closing(tokens, end) + 1
            call = tokens[position:end]
            if token.text == "cbind":
                raise SpecError("cbind() is not allowed. Put the successes on the left, and declare `trials`.")
            items.append(Factor(read_call(call), spell(call)))
        elif token.kind in ("name", "quoted"):
            items.append(Factor(Column(token.column), token.text))
        elif token.text in ("|", "||"):
            raise misplaced_bar()
        elif token.text in _ALGEBRA or token.kind == "number" or left:
            items.append(token.text)
        else:
            raise SpecError(f"{token.text} cannot stand between terms. Wrap a comparison or arithmetic in I().")
        position = end
    for first, second in pairwise(items):
        if _ends_operand(first) and (second == "(" or (_ends_operand(second) and second != ")")):
            shown = " ".join(item.label if isinstance(item, Factor) else item for item in (first, second))
            raise SpecError(f"an operator is missing in `{shown}`. Put a column name with spaces in backticks.")
    return tuple(items)


def misplaced_bar() -> SpecError:
    return SpecError(
        "a random term stands in brackets of its own and is added to the fixed terms, as in `y ~ x + (1 | site)`. "
        "An entry with a penalty, an estimator or a series model takes none."
    )


def _ends_operand(item: str | Factor) -> bool:
    return isinstance(item, Factor) or item in (")", ".") or item[-1].isdigit()


def closing(tokens: list[Token], opening: int) -> int:
    depth = 0
    for position in range(opening, len(tokens)):
        depth += (tokens[position].text == "(") - (tokens[position].text == ")")
        if not depth:
            return position
    raise SpecError("the ~ cannot stand inside brackets.")
