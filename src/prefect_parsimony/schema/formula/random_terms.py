"""Random terms in lme4's syntax, set apart from the fixed ones. It needs no data."""

from dataclasses import dataclass
from functools import lru_cache

from prefect_parsimony.schema.errors import SpecError
from prefect_parsimony.schema.formula.syntax import Factor, closing, misplaced_bar, scan
from prefect_parsimony.schema.formula.tokens import Token, spell, tokenise


@dataclass(frozen=True)
class Bar:
    """One `(slopes | groups)`, with each side as a formula."""

    slopes: str
    groups: str
    """Each of its factors is wrapped in factor(), so that numbers are read as labels."""
    correlated: bool


def has_bars(formula: str) -> bool:
    try:
        return "|" in formula and bool(_bars_in(tokenise(formula)))
    except SpecError:  # the formula awaits its grid, or its fault is reported later
        return False


@lru_cache(maxsize=8192)
def split(formula: str) -> tuple[str, tuple[Bar, ...]]:
    """The formula of the fixed terms, and the random terms."""
    tokens = tokenise(formula)
    fixed, bars, position = [], [], 0
    for start, middle, end in _bars_in(tokens):
        before = tokens[start - 1].text if start else ""
        after = tokens[end + 1].text if end + 1 < len(tokens) else "+"
        if before not in ("~", "+") or after not in ("+", "-") or all(token.text != "~" for token in tokens[:start]):
            raise misplaced_bar()
        bars.append(_bar(tokens[start + 1 : middle], tokens[middle], tokens[middle + 1 : end]))
        fixed += tokens[position : start - (before == "+")]
        if before == "~":
            fixed.append(Token("number", "1", spaced=True))
        position = end + 1
    return spell(fixed + tokens[position:]), tuple(bars)


def _bars_in(tokens: list[Token]) -> list[tuple[int, int, int]]:
    """The positions of each one's opening bracket, bar and closing bracket. Inside a function, | means "or"."""
    found, position = [], 0
    while position < len(tokens):
        if tokens[position].text == "(":
            start, end = position, closing(tokens, position)
            if not (start and tokens[start - 1].kind == "name") and (middle := _bar_between(tokens, start, end)):
                found.append((start, middle, end))
            position = end
        position += 1
    return found


def _bar_between(tokens: list[Token], start: int, end: int) -> int | None:
    position = start + 1
    while position < end:
        if tokens[position].text in ("|", "||"):
            return position
        position = closing(tokens, position) + 1 if tokens[position].text == "(" else position + 1
    return None


def _bar(left: list[Token], sign: Token, right: list[Token]) -> Bar:
    if not (left and right):
        raise SpecError("a random term has terms before the bar and groups after it, as in (1 | site).")
    if scan(slopes := f"~ {spell(left)}").has_dot:
        raise SpecError("`.` cannot stand in a random term. Name the slopes, as in (x | site).")
    groups = scan(f"~ {spell(right)}").right
    if any(not isinstance(item, Factor) and item not in (":", "/", "(", ")") for item in groups):
        raise SpecError(
            f"`{spell(right)}` cannot name groups. Write a column, a:b or a/b; crossed groups take a term each, "
            "as in (1 | a) + (1 | b)."
        )
    wrapped = (_as_labels(item) if isinstance(item, Factor) else item for item in groups)
    return Bar(slopes, f"~ {' '.join(wrapped)}", sign.text == "|")


def _as_labels(factor: Factor) -> str:
    return factor.label if factor.label.startswith("factor(") else f"factor({factor.label})"
